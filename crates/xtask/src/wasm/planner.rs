//! The planner in its two forms: whole for the standalone page, and in parts for embeds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::constants::Constants;
use super::parts::{self, EMBEDS};
use super::plan::Plan;
use super::split;
use super::{Build, Module, PLANNER, bind, build_module, compile, squeeze, tidy};
use crate::process::{is_newer, list, output, read, write};

const REHEARSAL: &str = "web/rehearsal/rehearse.js";
const RECORD: &str = "split.json";

/// A development build has no parts.
#[derive(Default)]
pub(crate) struct Split {
    pub(crate) part_count: usize,
    /// The parts that each of [`EMBEDS`] needs.
    pub(crate) embeds: BTreeMap<String, Vec<usize>>,
    /// Tells this cut from any other. Parts of two cuts, as a cache may mix them, could give wrong answers.
    pub(crate) stamp: String,
}

impl Split {
    pub(crate) fn last_built() -> Result<Self> {
        let (part_count, embeds, stamp) = serde_json::from_slice(&read(staged(RECORD))?)?;
        Ok(Self { part_count, embeds, stamp })
    }

    pub(crate) fn modules(&self) -> Vec<Module> {
        let module = |name: String| Module { wasm: staged(&format!("nodefit-{name}.wasm")), name, glue: None };
        (0..self.part_count).map(|number| module(format!("part-{number}"))).collect()
    }
}

pub(crate) fn whole_planner(build: Build) -> Result<Module> {
    build_module("planner", PLANNER, if build == Build::Dev { build } else { Build::Quick })
}

/// The planner as it is before it is cut, and the linker's output that it was made from.
pub(crate) fn compile_for_parts() -> Result<(Module, PathBuf)> {
    let linked = compile(PLANNER, Build::Release)?;
    Ok((bind("planner", &linked, Build::Release)?, linked))
}

/// The rehearsal runs the planner with `script`.
pub(crate) fn split_planner(whole: &Module, linked: &Path, script: &str) -> Result<Split> {
    let sources = [list("web/rehearsal")?, vec![whole.wasm.clone(), std::env::current_exe()?]].concat();
    if sources.iter().all(|source| is_newer(staged(RECORD), source)) {
        return Split::last_built();
    }

    eprintln!("  Rehearsing first answers");
    let bytes = read(&whole.wasm)?;
    let (instrumented, functions) = split::instrument(&bytes)?;
    let inputs = [staged("rehearsal.js"), staged("rehearsal.wasm")];
    write(&inputs[0], script)?;
    write(&inputs[1], instrumented)?;
    let ran = serde_json::from_str(&output(Command::new("node").arg(REHEARSAL).args(inputs))?)?;

    let parts = parts::group(&ran, &functions)?;
    let needs = |embed: usize| (0..parts.len()).filter(|&part| parts[part].is_for(embed)).collect();
    let embeds = EMBEDS.iter().enumerate().map(|(at, embed)| (embed.name.to_owned(), needs(at))).collect();
    let grouping = serde_json::to_vec(&parts.iter().map(|part| &part.functions).collect::<Vec<_>>())?;
    let stamp = BASE64_STANDARD.encode(&Sha256::new().chain_update(&bytes).chain_update(grouping).finalize()[..9]);
    let split = Split { part_count: parts.len(), embeds, stamp };

    let constants = Constants::read(&read(linked)?)?;
    let (plan, modules) = (Plan::new(&split::load(&bytes)?, &constants, &parts)?, split.modules());
    let finish = |number: usize| {
        let unoptimised = modules[number].wasm.with_extension("cut");
        write(&unoptimised, split::cut(&bytes, &plan, number, &split.stamp)?)?;
        (if parts[number].is_for_any() { squeeze } else { tidy })(&unoptimised, &modules[number].wasm)
    };
    std::thread::scope(|scope| {
        let odd = scope.spawn(|| (1..modules.len()).step_by(2).try_for_each(finish));
        (0..modules.len()).step_by(2).try_for_each(finish).and(odd.join().expect("a part's thread panicked"))
    })?;
    write(staged(RECORD), serde_json::to_vec(&(split.part_count, &split.embeds, &split.stamp))?)?;
    Ok(split)
}

fn staged(file_name: &str) -> PathBuf {
    Build::Release.staged(file_name)
}
