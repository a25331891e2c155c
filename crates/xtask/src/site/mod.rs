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
use crate::wasm::{self, Build, Module, Split};

pub(crate) const DIST: &str = "dist";

/// What `serve` serves: the planner, its iframe form and the examples.
pub(crate) fn write_site(build: Build, directory: &Path) -> Result<Vec<Module>> {
    tools::ensure_wasm_target()?;
    tools::ensure_node_packages()?;
    let ((split, mut modules), others) = match build {
        Build::Dev => (Default::default(), whole_and_addons(build)?),
        _ => {
            let (planner, linked) = wasm::compile_for_parts()?;
            // Each of the two keeps about one core busy.
            std::thread::scope(|scope| {
                let others = scope.spawn(|| whole_and_addons(build));
                let parts = cut_into_parts(planner, &linked)?;
                anyhow::Ok((parts, others.join().expect("a build's thread panicked")?))
            })?
        }
    };
    modules.extend(others);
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

fn whole_and_addons(build: Build) -> Result<Vec<Module>> {
    Ok([wasm::whole_planner(build)?].into_iter().chain(wasm::build_addons(build)?).collect())
}

fn cut_into_parts(planner: Module, linked: &Path) -> Result<(Split, Vec<Module>)> {
    scripts::generate(std::slice::from_ref(&planner), &Split::default())?;
    let split = wasm::split_planner(&planner, linked, &scripts::bundle("script")?)?;
    let mut parts = split.modules();
    parts[0].glue = planner.glue;
    Ok((split, parts))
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
    package::write(dist, &modules)?;
    budget::print()
}
