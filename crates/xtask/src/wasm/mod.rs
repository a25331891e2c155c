//! Turns a crate into a wasm module and its JavaScript glue.

mod order;
mod split;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::process::{cargo, is_newer, list, output, read, read_text, run, write};
use crate::tools::{self, WASM_TARGET};

const PLANNER: &str = "nodefit-web";
const STRIP: [&str; 3] = ["--strip-debug", "--strip-producers", "--strip-target-features"];
const REHEARSAL: &str = "web/rehearsal/rehearse.js";
/// LLVM inlines a function of any size into its only caller, which hides from the split that it never ran. Its bonus
/// for that is fixed, so every other cost and threshold is raised forty-fold instead.
const KEEP_LARGE_FUNCTIONS_APART: &str = "target.wasm32-unknown-unknown.rustflags = ['-Cllvm-args=\
    -inline-instr-cost=200 -inline-call-penalty=1000 -inline-threshold=1000 -inlinehint-threshold=13000']";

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

    fn staged(self, file_name: &str) -> PathBuf {
        Path::new("target/web").join(self.profile()).join(file_name)
    }
}

pub(crate) struct Module {
    /// A part of the planner, `engine` or an add-on's name.
    pub(crate) name: String,
    pub(crate) wasm: PathBuf,
    /// The source of a function that gives fresh wasm-bindgen glue. The planner's parts share the first one's.
    pub(crate) glue: Option<String>,
}

impl Module {
    pub(crate) fn file_name(&self) -> String {
        format!("nodefit-{}.wasm", self.name)
    }
}

/// An add-on for each crate in `web/addons`.
pub(crate) fn build_addons(build: Build) -> Result<Vec<Module>> {
    let build_addon = |directory: &PathBuf| {
        let name = directory.file_name().context("an add-on has no name")?.to_string_lossy();
        build_module(&name, &format!("nodefit-addon-{name}"), build)
    };
    list("web/addons")?.iter().filter(|path| path.is_dir()).map(build_addon).collect()
}

pub(crate) fn build_module(name: &str, package: &str, build: Build) -> Result<Module> {
    let mut module = bind(name, package, build)?;
    if build == Build::Release {
        let optimised = build.staged(&module.file_name());
        if !is_newer(&optimised, &module.wasm) {
            tidy(&module.wasm, &optimised)?;
        }
        module.wasm = optimised;
    }
    Ok(module)
}

/// The planner as it is compiled, neither split nor optimised.
pub(crate) fn build_planner(build: Build) -> Result<Module> {
    bind("planner", PLANNER, build)
}

/// Splits the planner for one kind of embed. The rehearsal runs it with `script`.
pub(crate) fn split_planner(whole: &Module, kind: &str, script: &str) -> Result<[Module; 2]> {
    let staged = |name: &str| Build::Release.staged(name);
    let parts = [kind.to_owned(), format!("{kind}-rest")].map(|name| Module {
        wasm: staged(&format!("nodefit-{name}.wasm")),
        glue: whole.glue.clone().filter(|_| name == whole.name),
        name,
    });
    let sources = [whole.wasm.as_path(), Path::new(REHEARSAL)];
    if parts.iter().all(|part| sources.iter().all(|source| is_newer(&part.wasm, source))) {
        return Ok(parts);
    }

    eprintln!("  Rehearsing first verdicts for {kind}");
    let bytes = read(&whole.wasm)?;
    let (instrumented, bundled) = (staged(&format!("{kind}.rehearsal.wasm")), staged(&format!("{kind}.rehearsal.js")));
    write(&instrumented, split::instrument(&bytes)?)?;
    write(&bundled, script)?;
    let ran =
        serde_json::from_str(&output(Command::new("node").args([REHEARSAL, kind]).arg(bundled).arg(instrumented))?)?;
    for ((part, bytes), finish) in parts.iter().zip(split::split(&bytes, &ran)?).zip([squeeze, tidy]) {
        let unoptimised = staged(&format!("{}.split.wasm", part.name));
        write(&unoptimised, bytes)?;
        finish(&unoptimised, &part.wasm)?;
    }
    Ok(parts)
}

fn bind(name: &str, package: &str, build: Build) -> Result<Module> {
    let compiled = compile(package, build)?;
    let wasm = build.staged(&format!("{name}_bg.wasm"));
    if !is_newer(&wasm, &compiled) {
        Bindgen::new()
            .input_path(&compiled)
            .out_name(name)
            .no_modules(true)?
            .omit_default_module_path(true)
            .remove_producers_section(true)
            .generate(build.staged(""))?;
    }
    let mut glue = read_text(build.staged(&format!("{name}.js")))?;
    if name == "planner" {
        glue = split::patch_glue(&glue)?;
    }
    Ok(Module { name: name.to_owned(), wasm, glue: Some(format!("(rest) => {{\n{glue}\nreturn wasm_bindgen;\n}}")) })
}

/// For modules that load on demand: most of the saving, in a fraction of the time.
fn tidy(from: &Path, to: &Path) -> Result<()> {
    eprintln!("  Optimising {}", to.display());
    run(tools::wasm_opt().arg(from).args(["-O1", "--reorder-functions-by-name"]).args(STRIP).arg("-o").arg(to))
}

/// For modules that count towards an embed's budget.
fn squeeze(from: &Path, to: &Path) -> Result<()> {
    eprintln!("  Optimising {}", to.display());
    let partial = to.with_extension("partial");
    // Inlining makes the file smaller, but its gzipped form larger. Rust's stack ends at address 0, so the lowest
    // kilobyte holds nothing, and the module's memory is its own and so starts out zeroed.
    let options = ["-Oz", "--skip-pass=inlining-optimizing", "--low-memory-unused", "--zero-filled-memory", "-o"];
    run(tools::wasm_opt().arg(from).args(options).arg(&partial))?;
    write(&partial, order::name_by_likeness(&read(&partial)?)?)?;
    run(tools::wasm_opt().arg(&partial).arg("--reorder-functions-by-name").args(STRIP).arg("-o").arg(to))
}

fn compile(package: &str, build: Build) -> Result<PathBuf> {
    let packages = match build {
        // Alone, so that it does not gain the features that another asks of a shared dependency.
        Build::Release => vec!["--package", package, "--config", KEEP_LARGE_FUNCTIONS_APART],
        // Together, so that the shared crates are compiled once.
        Build::Dev => vec!["--package", PLANNER, "--package", "nodefit-addon-*"],
    };
    let messages = output(
        cargo()
            .args(["build", "--lib", "--target", WASM_TARGET, "--profile", build.profile()])
            .args(["--message-format", "json-render-diagnostics"])
            .args(packages),
    )?;
    let wanted = format!("{}.wasm", package.replace('-', "_"));
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
        .find_map(|message| {
            let mut files = message["filenames"].as_array()?.iter().filter_map(serde_json::Value::as_str);
            files.find(|file| file.ends_with(&wanted)).map(PathBuf::from)
        })
        .with_context(|| format!("{package} is not a cdylib"))
}
