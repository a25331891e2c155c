//! How much an embed downloads.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::DIST;
use crate::process::{list, read};

const BUDGET_BYTES: usize = 450_000;
const SCRIPT: &str = "nodefit.js";
/// All that each kind of embed needs for its first answer. Browser tests show that it asks for nothing else.
const EMBEDS: [(&str, &str); 3] = [
    ("a verdict on JSON", "nodefit-planner.wasm"),
    ("a verdict on manifests or YAML", "nodefit-yaml.wasm"),
    ("a calculator's working and pods", "nodefit-calculator.wasm"),
];

pub(super) fn print() -> Result<()> {
    println!("\nGzipped sizes in {DIST}/");
    for path in list(DIST)?.iter().filter(|path| path.is_file()) {
        let name = path.strip_prefix(DIST)?.to_string_lossy();
        if name.starts_with("nodefit") {
            println!("  {name:<36}{:>6} KB", gzipped_size(&name)?.div_ceil(1000));
        }
    }
    println!("What an embed downloads first, gzipped. The budget is {} KB.", BUDGET_BYTES / 1000);
    for (answer, module) in EMBEDS {
        println!("  {answer:<36}{:>6} KB", first_download(module)?.div_ceil(1000));
    }
    let with_sizing = first_download("nodefit-calculator.wasm")? + gzipped_size("nodefit-sizing.wasm")?;
    println!("  {:<36}{:>6} KB (not held to the budget)", "and then its nodes to buy", with_sizing.div_ceil(1000));
    Ok(())
}

pub(crate) fn check() -> Result<()> {
    for (answer, module) in EMBEDS {
        let size = first_download(module)?;
        ensure!(size <= BUDGET_BYTES, "{answer} takes {size} bytes gzipped, over the budget of {BUDGET_BYTES}");
    }
    Ok(())
}

fn first_download(module: &str) -> Result<usize> {
    Ok(gzipped_size(SCRIPT)? + gzipped_size(module)?)
}

fn gzipped_size(name: &str) -> Result<usize> {
    Ok(gzip(&read(Path::new(DIST).join(name))?)?.len())
}

pub(super) fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}
