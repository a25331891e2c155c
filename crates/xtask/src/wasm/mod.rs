//! Turns a crate into a wasm module and its JavaScript glue.

mod constants;
mod order;
mod panics;
mod parts;
mod plan;
mod planner;
mod split;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

pub(crate) use self::parts::EMBEDS;
pub(crate) use self::planner::{Split, compile_for_parts, split_planner, whole_planner};
use crate::process::{cargo, is_newer, list, output, read, read_text, run, write};
use crate::tools::{self, WASM_TARGET};

const PLANNER: &str = "nodefit-web";
const STRIP: [&str; 3] = ["--strip-debug", "--strip-producers", "--strip-target-features"];

/// LLVM inlines a function of any size into its only caller, which hides from the split that it never ran. Its bonus
/// for that is fixed, so every other cost and threshold is raised forty-fold instead.
const KEEP_LARGE_FUNCTIONS_APART: &str = "target.wasm32-unknown-unknown.rustflags = ['-Cllvm-args=\
    -inline-instr-cost=200 -inline-call-penalty=1000 -inline-threshold=1000 -inlinehint-threshold=13000']";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Build {
    Dev,
    /// Tuned for size.
    Release,
    /// Tuned for speed.
    Quick,
}

impl Build {
    fn profile(self) -> &'static str {
        match self {
            Self::Dev => "preview",
            Self::Release => "wasm",
            Self::Quick => "wasm-quick",
        }
    }

    fn staged(self, file_name: &str) -> PathBuf {
        Path::new("target/web").join(self.profile()).join(file_name)
    }
}

pub(crate) struct Module {
    /// `planner`, one of its parts, `engine` or an add-on's name.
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
    let mut module = bind(name, &compile(package, build)?, build)?;
    if build != Build::Dev {
        let optimised = build.staged(&module.file_name());
        if !is_newer(&optimised, &module.wasm) {
            tidy(&module.wasm, &optimised)?;
        }
        module.wasm = optimised;
    }
    Ok(module)
}

fn bind(name: &str, compiled: &Path, build: Build) -> Result<Module> {
    let wasm = build.staged(&format!("{name}_bg.wasm"));
    if !is_newer(&wasm, compiled) {
        Bindgen::new()
            .input_path(compiled)
            .out_name(name)
            .no_modules(true)?
            .omit_default_module_path(true)
            .remove_producers_section(true)
            .generate(build.staged(""))?;
        write(&wasm, without_relocations(&read(&wasm)?)?)?;
    }
    let mut glue = read_text(build.staged(&format!("{name}.js")))?;
    if name == "planner" {
        glue = split::patch_glue(&glue)?;
    }
    Ok(Module { name: name.to_owned(), wasm, glue: Some(format!("(part) => {{\n{glue}\nreturn wasm_bindgen;\n}}")) })
}

/// They describe the linker's output, which wasm-bindgen has rewritten.
fn without_relocations(wasm: &[u8]) -> Result<Vec<u8>> {
    const HEADER: usize = 8;
    let (mut kept, mut start) = (wasm[..HEADER].to_vec(), HEADER);
    for payload in wasmparser::Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let Some((_, section)) = payload.as_section() else { continue };
        let is_stale = |name: &str| name == "linking" || name.starts_with("reloc.");
        if !matches!(&payload, wasmparser::Payload::CustomSection(custom) if is_stale(custom.name())) {
            kept.extend(&wasm[start..section.end]);
        }
        start = section.end;
    }
    Ok(kept)
}

/// For modules that no budget holds: most of the saving, in a fraction of the time.
fn tidy(from: &Path, to: &Path) -> Result<()> {
    eprintln!("  Optimising {}", to.display());
    run(tools::wasm_opt().arg(from).args(["-O1", "--reorder-functions-by-name"]).args(STRIP).arg("-o").arg(to))
}

/// For modules that count towards an embed's budget.
fn squeeze(from: &Path, to: &Path) -> Result<()> {
    eprintln!("  Optimising {}", to.display());
    let partial = to.with_extension("partial");
    // Inlining makes the file smaller, but its gzipped form larger. Rust's stack ends at address 0, so the lowest
    // kilobyte holds nothing.
    let options = ["-Oz", "--skip-pass=inlining-optimizing", "--low-memory-unused", "-o"];
    run(tools::wasm_opt().arg(from).args(options).arg(&partial))?;
    write(&partial, order::name_by_likeness(&read(&partial)?)?)?;
    run(tools::wasm_opt().arg(&partial).arg("--reorder-functions-by-name").args(STRIP).arg("-o").arg(to))
}

fn compile(package: &str, build: Build) -> Result<PathBuf> {
    let (command, packages) = match build {
        // Alone, so that it does not gain the features that another asks of a shared dependency.
        Build::Release => {
            let linker = if package == PLANNER { &["--", "-Clink-arg=--emit-relocs"][..] } else { &[] };
            ("rustc", [&["--package", package, "--config", KEEP_LARGE_FUNCTIONS_APART], linker].concat())
        }
        Build::Quick => ("build", vec!["--package", package]),
        // Together, so that the shared crates are compiled once.
        Build::Dev => ("build", vec!["--package", PLANNER, "--package", "nodefit-addon-*"]),
    };
    let messages = output(
        cargo()
            .args([command, "--lib", "--target", WASM_TARGET, "--profile", build.profile()])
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
