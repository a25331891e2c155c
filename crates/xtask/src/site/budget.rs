//! How much an embed downloads.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::DIST;
use crate::process::{list, read};
use crate::wasm::{EMBEDS, Split};

const BUDGET_BYTES: usize = 450_000;
const SCRIPT: &str = "nodefit.js";

pub(super) fn print() -> Result<()> {
    println!("\nGzipped sizes in {DIST}/");
    for path in list(DIST)?.iter().filter(|path| path.is_file()) {
        let name = path.strip_prefix(DIST)?.to_string_lossy();
        if name.starts_with("nodefit") {
            println!("  {name:<36}{:>6} KB", gzipped_size(&name)?.div_ceil(1000));
        }
    }
    println!("What an embed downloads first, gzipped. The budget is {} KB.", BUDGET_BYTES / 1000);
    for (answer, size) in first_downloads()? {
        println!("  {answer:<36}{:>6} KB", size.div_ceil(1000));
    }
    Ok(())
}

pub(crate) fn check() -> Result<()> {
    for (answer, size) in first_downloads()? {
        ensure!(size <= BUDGET_BYTES, "{answer} takes {size} bytes gzipped, over the budget of {BUDGET_BYTES}");
    }
    Ok(())
}

/// All that each kind of embed needs for its first answer. Browser tests weigh what it really asks for.
fn first_downloads() -> Result<Vec<(&'static str, usize)>> {
    let split = Split::last_built()?;
    let parts = split.modules().iter().map(|part| gzipped_size(&part.file_name())).collect::<Result<Vec<_>>>()?;
    let script = gzipped_size(SCRIPT)?;
    let size = |name| script + split.embeds[name].iter().map(|&part| parts[part]).sum::<usize>();
    Ok(EMBEDS.iter().map(|embed| (embed.first_answer, size(embed.name))).collect())
}

fn gzipped_size(name: &str) -> Result<usize> {
    Ok(gzip(&read(Path::new(DIST).join(name))?)?.len())
}

pub(super) fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}
