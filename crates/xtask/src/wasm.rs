//! Turns a crate into a wasm module and its JavaScript glue.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::process::{cargo, is_newer, list, output, read_text, run, write};
use crate::tools::{self, WASM_TARGET};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Build {
    Dev,
    Release,
}

impl Build {
    fn profile(self) -> &'static str {
        match self {
            Self::Dev => "preview",
            Self::Release => "wasm",
        }
    }
}

pub(crate) struct Module {
    /// `planner`, or an add-on's name.
    pub(crate) name: String,
    pub(crate) wasm: PathBuf,
    /// A classic script that declares `wasm_bindgen`.
    pub(crate) glue: String,
}

impl Module {
    pub(crate) fn file_name(&self) -> String {
        format!("nodefit-{}.wasm", self.name)
    }
}

/// The planner, then an add-on for each crate in `web/addons`.
pub(crate) fn build_page_modules(build: Build) -> Result<Vec<Module>> {
    let mut modules = vec![build_module("planner", Path::new("web"), build)?];
    for directory in list("web/addons")?.iter().filter(|path| path.is_dir()) {
        let name = directory.file_name().context("an add-on has no name")?.to_string_lossy();
        modules.push(build_module(&name, directory, build)?);
    }
    Ok(modules)
}

pub(crate) fn build_module(name: &str, directory: &Path, build: Build) -> Result<Module> {
    let compiled = compile(directory, build)?;
    let staging = Path::new("target/web").join(build.profile());
    let (wasm, glue) = (staging.join(format!("{name}_bg.wasm")), staging.join(format!("{name}.js")));
    let finished = staging.join(format!("{name}.finished"));
    if !is_newer(&finished, &compiled) {
        Bindgen::new()
            .input_path(&compiled)
            .out_name(name)
            .no_modules(true)?
            .omit_default_module_path(true)
            .remove_name_section(build == Build::Release)
            .remove_producers_section(true)
            .generate(&staging)?;
        if build == Build::Release {
            eprintln!("  Optimising {name}");
            run(tools::wasm_opt().arg("-Oz").arg(&wasm).arg("-o").arg(&wasm))?;
        }
        write(&finished, "")?;
    }
    Ok(Module { name: name.to_owned(), wasm, glue: read_text(glue)? })
}

/// Each crate is built alone, so that it does not gain the features that another asks of a shared dependency.
fn compile(directory: &Path, build: Build) -> Result<PathBuf> {
    let messages = output(
        cargo()
            .args(["build", "--lib", "--target", WASM_TARGET, "--profile", build.profile()])
            .args(["--message-format", "json-render-diagnostics", "--manifest-path"])
            .arg(directory.join("Cargo.toml")),
    )?;
    messages
        .lines()
        .rev()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
        .find_map(|message| {
            let mut files = message["filenames"].as_array()?.iter().filter_map(serde_json::Value::as_str);
            files.find(|file| file.ends_with(".wasm")).map(PathBuf::from)
        })
        .with_context(|| format!("{} is not a cdylib", directory.display()))
}
