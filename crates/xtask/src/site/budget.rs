//! How much an embed downloads.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::DIST;
use crate::process::{list, read};

const BUDGET_BYTES: usize = 450_000;
/// All that an embed needs for its first verdict. A browser test shows that it asks for nothing else.
const BEFORE_FIRST_VERDICT: [&str; 2] = ["nodefit.js", "nodefit-planner.wasm"];

pub(super) fn print() -> Result<()> {
    println!("\nGzipped sizes in {DIST}/");
    for path in list(DIST)?.iter().filter(|path| path.is_file()) {
        let name = path.strip_prefix(DIST)?.to_string_lossy();
        if name.starts_with("nodefit") {
            println!("  {name:<28}{:>6} KB", gzipped_size(&name)?.div_ceil(1000));
        }
    }
    let (size, budget) = (first_download()?.div_ceil(1000), BUDGET_BYTES / 1000);
    println!("An embed downloads {size} KB gzipped before its first verdict. The budget is {budget} KB.");
    Ok(())
}

pub(crate) fn check() -> Result<()> {
    let size = first_download()?;
    ensure!(size <= BUDGET_BYTES, "an embed downloads {size} bytes gzipped, over the budget of {BUDGET_BYTES}");
    Ok(())
}

fn first_download() -> Result<usize> {
    BEFORE_FIRST_VERDICT.into_iter().map(gzipped_size).sum()
}

fn gzipped_size(name: &str) -> Result<usize> {
    Ok(gzip(&read(Path::new(DIST).join(name))?)?.len())
}

pub(super) fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}
