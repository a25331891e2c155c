//! How much an embed downloads.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::DIST;
use crate::process::{list, read};

const BUDGET_BYTES: usize = 450_000;
/// All that each kind of embed needs for its first answer. Browser tests show that it asks for nothing else.
const EMBEDS: [(&str, &[&str]); 2] = [
    ("A planner", &["nodefit.js", "nodefit-planner.wasm"]),
    ("A calculator", &["nodefit.js", "nodefit-calculator.wasm", "nodefit-sizing.wasm"]),
];

pub(super) fn print() -> Result<()> {
    println!("\nGzipped sizes in {DIST}/");
    for path in list(DIST)?.iter().filter(|path| path.is_file()) {
        let name = path.strip_prefix(DIST)?.to_string_lossy();
        if name.starts_with("nodefit") {
            println!("  {name:<32}{:>6} KB", gzipped_size(&name)?.div_ceil(1000));
        }
    }
    for (embed, files) in EMBEDS {
        let (size, budget) = (total(files)?.div_ceil(1000), BUDGET_BYTES / 1000);
        println!("{embed} embed downloads {size} KB gzipped before its first verdict. The budget is {budget} KB.");
    }
    Ok(())
}

pub(crate) fn check() -> Result<()> {
    for (embed, files) in EMBEDS {
        let size = total(files)?;
        ensure!(
            size <= BUDGET_BYTES,
            "{embed} embed downloads {size} bytes gzipped, over the budget of {BUDGET_BYTES}"
        );
    }
    Ok(())
}

fn total(files: &[&str]) -> Result<usize> {
    files.iter().copied().map(gzipped_size).sum()
}

fn gzipped_size(name: &str) -> Result<usize> {
    Ok(gzip(&read(Path::new(DIST).join(name))?)?.len())
}

pub(super) fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}
