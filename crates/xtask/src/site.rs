//! `cargo xtask dist`: the static site.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use crate::process::{self, list, node_tool, output, read, read_text};
use crate::tools;
use crate::wasm::{self, Build, Module};

pub(crate) const DIST: &str = "dist";

pub(crate) fn write(build: Build) -> Result<()> {
    tools::ensure_wasm_target()?;
    tools::ensure_node_packages()?;
    let modules = wasm::build_page_modules(build)?;
    process::write("target/web/generated.js", generated_source(&modules)?)?;
    let script = bundle("web/js/main.ts")?;

    let dist = Path::new(DIST);
    if dist.exists() {
        std::fs::remove_dir_all(dist)?;
    }
    process::write(dist.join("nodefit.js"), &script)?;
    for module in &modules {
        process::write(dist.join(module.file_name()), read(&module.wasm)?)?;
    }
    process::write(dist.join("index.html"), read("index.html")?)?;
    Ok(())
}

/// What `web/js/generated.d.ts` declares.
fn generated_source(modules: &[Module]) -> Result<String> {
    let mut source =
        format!("export const styles = {};\nexport const glues = {{\n", serde_json::to_string(&styles()?)?);
    for Module { name, glue, .. } in modules {
        writeln!(source, "\"{name}\": () => {{\n{glue}\nreturn wasm_bindgen;\n}},")?;
    }
    Ok(source + "};\n")
}

/// Every sheet in `web/styles`, in name order.
fn styles() -> Result<String> {
    let sheets = list("web/styles")?.into_iter().filter(|path| path.extension().is_some_and(|kind| kind == "css"));
    process::write("target/web/styles.css", sheets.map(read_text).collect::<Result<String>>()?)?;
    output(node_tool("esbuild").args(["target/web/styles.css", "--minify", "--log-level=warning"]))
}

/// Workers are started from the text of functions, so the target must need none of esbuild's helpers.
fn bundle(entry: &str) -> Result<String> {
    output(node_tool("esbuild").args([entry, "--bundle", "--minify", "--target=esnext", "--log-level=warning"]))
}
