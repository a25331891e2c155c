//! `cargo xtask dist`: the static site, the offline file and the npm package.

mod budget;
mod offline;
mod package;
mod scripts;

use std::path::Path;

use anyhow::Result;

pub(crate) use self::budget::check as check_budget;
pub(crate) use self::package::write_types;
use crate::process::{self, copy_files, read, read_text};
use crate::tools;
use crate::wasm::{self, Build};

pub(crate) const DIST: &str = "dist";

/// What `serve` serves: the planner, its iframe form and the examples.
pub(crate) fn write_site(build: Build, directory: &Path) -> Result<Vec<wasm::Module>> {
    tools::ensure_wasm_target()?;
    tools::ensure_node_packages()?;
    let (planner, linked) = wasm::build_planner(build)?;
    let (mut modules, mut split) = (vec![planner], wasm::Split::default());
    modules.extend(wasm::build_addons(build)?);
    if build == Build::Release {
        scripts::generate(&modules, &split)?;
        let script = scripts::bundle("script")?;
        let (whole, parts) = std::thread::scope(|scope| {
            let whole = scope.spawn(|| wasm::finish_planner(&modules[0]));
            let parts = wasm::split_planner(&modules[0], &linked, &script);
            (whole.join().expect("the optimiser's thread panicked"), parts)
        });
        (modules[0].wasm, split) = (whole?, parts?);
        modules.extend(split.modules());
    }
    scripts::generate(&modules, &split)?;

    process::write(directory.join("nodefit.js"), scripts::bundle("script")?)?;
    for module in &modules {
        process::write(directory.join(module.file_name()), read(&module.wasm)?)?;
    }
    let page = read_text("index.html")?;
    let without_trunk = page.lines().filter(|line| !line.contains("data-trunk")).collect::<Vec<_>>().join("\n");
    process::write(directory.join("index.html"), without_trunk)?;
    process::write(directory.join("embed.html"), read("web/pages/embed.html")?)?;
    copy_files("examples", &directory.join("examples"))?;
    Ok(modules)
}

pub(crate) fn write_all(build: Build) -> Result<()> {
    let dist = Path::new(DIST);
    if dist.exists() {
        std::fs::remove_dir_all(dist)?;
    }
    let modules = write_site(build, dist)?;
    if build == Build::Dev {
        return Ok(());
    }
    process::write(dist.join("nodefit-offline.html"), offline::page(&modules)?)?;
    package::write(dist, &modules, build)?;
    budget::print()
}
