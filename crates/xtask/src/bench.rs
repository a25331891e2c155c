//! `cargo xtask bench`: builds what is measured and the inputs, then runs `bench/` and the crates' own benchmarks.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::process::{self, cargo, is_newer};
use crate::wasm::Build;
use crate::{site, tools};

const GENERATOR: &str = "tools/scale-snapshot.py";
const INPUTS: &str = "target/bench";
/// Name, nodes and pods.
const SNAPSHOTS: [(&str, &str, &str); 3] =
    [("medium", "300", "3000"), ("large", "1000", "10000"), ("largest", "5000", "150000")];

/// With groups named, only those of `bench/main.js` are run.
pub(crate) fn run(groups: &[&str]) -> Result<()> {
    site::write_all(Build::Release)?;
    process::run(cargo().args(["build", "--release", "--package", "nodefit-cli"]))?;
    std::fs::create_dir_all(INPUTS)?;
    for (name, nodes, pods) in SNAPSHOTS {
        let path = Path::new(INPUTS).join(format!("{name}.json"));
        if !is_newer(&path, GENERATOR) {
            eprintln!("  Generating {}", path.display());
            let partial = path.with_extension("partial");
            let arguments = [GENERATOR, "--nodes", nodes, "--pods", pods, "--seed", "1"];
            process::run(tools::python().args(arguments).stdout(File::create(&partial)?))?;
            std::fs::rename(partial, path)?;
        }
    }
    let rows = process::run(Command::new("node").arg("bench/main.js").args(groups));
    if groups.is_empty() {
        process::run(cargo().args(["bench", "--workspace", "--exclude", "nodefit-web", "--bench", "*"]))?;
    }
    rows
}
