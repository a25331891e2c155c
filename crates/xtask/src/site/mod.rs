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
/// The planner is split once for each kind of embed. Every split holds all of it.
const OTHER_SPLITS: [&str; 2] = ["yaml", "calculator"];

/// What `serve` serves: the planner, its iframe form and the examples.
pub(crate) fn write_site(build: Build, directory: &Path) -> Result<Vec<wasm::Module>> {
    tools::ensure_wasm_target()?;
    tools::ensure_node_packages()?;
    let mut modules = vec![wasm::build_planner(build)?];
    modules.extend(wasm::build_addons(build)?);
    if build == Build::Release {
        scripts::generate(&modules)?;
        let (whole, script) = (modules.remove(0), scripts::bundle("script")?);
        std::thread::scope(|scope| {
            let (whole, script) = (&whole, &script);
            let start = |kind| scope.spawn(move || wasm::split_planner(whole, kind, script));
            for split in ["planner"].into_iter().chain(OTHER_SPLITS).map(start).collect::<Vec<_>>() {
                modules.extend(split.join().expect("a split panicked")?);
            }
            anyhow::Ok(())
        })?;
    }
    scripts::generate(&modules)?;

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
