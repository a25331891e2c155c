//! `cargo xtask serve`: the built site on loopback.

use std::fs::File;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

use crate::site::{self, DIST};
use crate::wasm::Build;

pub(crate) fn run(build: Build, port: u16) -> Result<()> {
    // Bound first, so that a port in use is reported before the build and not after it.
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("cannot listen on port {port} ({error}); choose another with --port"))?;
    site::write_site(build, Path::new(DIST))?;
    println!("nodefit is at http://{}/ (Ctrl+C stops it)", server.server_addr());
    for request in server.incoming_requests() {
        // A browser that closes its connection early is no reason to stop.
        std::thread::spawn(move || respond(request).ok());
    }
    Ok(())
}

fn respond(request: Request) -> Result<()> {
    let Some(path) = file_for(request.url()).filter(|path| path.is_file()) else {
        return Ok(request.respond(Response::from_string("Not found").with_status_code(404))?);
    };
    let mut response = Response::from_file(File::open(&path)?);
    // Other origins may load the element, so that an embed can be tried in a docs site's own development server.
    let headers =
        [("Content-Type", media_type(&path)), ("Cache-Control", "no-cache"), ("Access-Control-Allow-Origin", "*")];
    for (name, value) in headers {
        response.add_header(Header::from_bytes(name, value).map_err(|()| anyhow!("bad header {name}"))?);
    }
    Ok(request.respond(response)?)
}

fn file_for(url: &str) -> Option<PathBuf> {
    let path = Path::new(url.split('?').next()?.trim_start_matches('/'));
    let stays_inside = path.components().all(|component| matches!(component, Component::Normal(_)));
    let path = stays_inside.then(|| Path::new(DIST).join(path))?;
    Some(if path.is_dir() { path.join("index.html") } else { path })
}

fn media_type(path: &Path) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_inside_the_site_are_served() {
        assert_eq!(file_for("/nodefit.js?v=2"), Some(Path::new(DIST).join("nodefit.js")));
        assert_eq!(file_for("/../Cargo.toml"), None);
        assert_eq!(file_for("/npm/../../Cargo.toml"), None);
    }
}
