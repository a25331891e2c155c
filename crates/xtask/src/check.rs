//! `cargo xtask test`: the linters, the Rust tests and the browser tests.

use anyhow::{Result, bail};

use crate::process::{self, cargo, node_tool};
use crate::site;
use crate::tools::{self, WASM_TARGET};
use crate::wasm::Build;

type Step = (&'static str, fn() -> Result<()>);

const STEPS: [Step; 3] = [("lint", lint), ("rust", rust_tests), ("browser", browser_tests)];

pub(crate) fn run(chosen: &[&str]) -> Result<()> {
    if let Some(unknown) = chosen.iter().find(|name| STEPS.iter().all(|(step, _)| step != *name)) {
        bail!("there is no step `{unknown}`; choose from {}", STEPS.map(|(name, _)| name).join(", "));
    }
    tools::ensure_wasm_target()?;
    tools::ensure_node_packages()?;
    for (name, step) in STEPS {
        if chosen.is_empty() || chosen.contains(&name) {
            eprintln!("\n== {name}");
            step()?;
        }
    }
    Ok(())
}

fn lint() -> Result<()> {
    process::run(cargo().args(["fmt", "--all", "--check"]))?;
    process::run(node_tool("biome").args(["ci", "--error-on-warnings"]))?;
    process::run(&mut node_tool("tsc"))?;
    let deny_warnings = ["--", "--deny", "warnings"];
    process::run(cargo().args(["clippy", "--workspace", "--all-targets", "--all-features"]).args(deny_warnings))?;
    process::run(cargo().args(["clippy", "--package", "nodefit-web", "--target", WASM_TARGET]).args(deny_warnings))
}

fn rust_tests() -> Result<()> {
    process::run(cargo().args(["test", "--workspace", "--all-features"]))
}

fn browser_tests() -> Result<()> {
    site::write(Build::Release)?;
    process::run(node_tool("playwright").arg("test"))
}
