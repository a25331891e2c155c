//! Every crate we depend on has a licence that Apache-2.0 users can accept, and every one we name is used.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::{cargo, list, output, read_text};

const PERMISSIVE: [&str; 12] = [
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "MIT-0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
];

pub(super) fn check() -> Result<()> {
    let metadata: Value =
        serde_json::from_str(&output(cargo().args(["metadata", "--format-version", "1", "--all-features"]))?)?;
    let mut faults = Vec::new();
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let [name, licence] = ["name", "license"].map(|field| package[field].as_str().unwrap_or("none"));
        if !is_permissive(licence)? {
            faults.push(format!("{name} has the licence {licence}"));
        }
        if package["source"].is_null() {
            faults.extend(unused(package, &metadata)?.iter().map(|unused| format!("{name} does not use {unused}")));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

fn is_permissive(expression: &str) -> Result<bool> {
    let expression = spdx::Expression::parse_mode(expression, spdx::ParseMode::LAX)?;
    Ok(expression.evaluate(|required| required.license.id().is_some_and(|id| PERMISSIVE.contains(&id.name))))
}

fn unused(package: &Value, metadata: &Value) -> Result<Vec<String>> {
    let manifest = Path::new(package["manifest_path"].as_str().context("a package has no manifest")?);
    let source = rust_source(manifest.parent().context("a manifest has no directory")?)?;
    let nodes = metadata["resolve"]["nodes"].as_array().context("cargo resolved nothing")?;
    let node = nodes.iter().find(|node| node["id"] == package["id"]).context("a package is not resolved")?;
    // These are the names that the code uses, which may differ from the packages'.
    let libraries = node["deps"].as_array().into_iter().flatten().filter_map(|dependency| dependency["name"].as_str());
    Ok(libraries.filter(|library| !mentions(&source, library)).map(String::from).collect())
}

fn mentions(source: &str, library: &str) -> bool {
    source
        .match_indices(&format!("{library}::"))
        .any(|(at, _)| !source[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
}

/// The text of a crate's Rust files and of those they include by `#[path]`, leaving out any crate inside it.
fn rust_source(directory: &Path) -> Result<String> {
    let mut source = String::new();
    for path in list(directory)? {
        if path.is_dir() && !path.join("Cargo.toml").exists() {
            source += &rust_source(&path)?;
        } else if path.extension().is_some_and(|kind| kind == "rs") {
            let text = read_text(path)?;
            for included in text.lines().filter_map(|line| line.strip_prefix("#[path = \"")?.strip_suffix("\"]")) {
                source += &read_text(directory.join(included))?;
            }
            source += &text;
        }
    }
    Ok(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_needs_one_permissive_licence_and_a_combination_needs_all() {
        assert!(is_permissive("MIT/Apache-2.0").unwrap());
        assert!(is_permissive("MIT OR LGPL-2.1-or-later").unwrap());
        assert!(!is_permissive("(MIT OR Apache-2.0) AND GPL-3.0-only").unwrap());
    }

    #[test]
    fn a_longer_name_is_no_mention() {
        assert!(mentions("use serde::Serialize;", "serde"));
        assert!(!mentions("use serde_wasm_bindgen::to_value;", "wasm_bindgen"));
    }
}
