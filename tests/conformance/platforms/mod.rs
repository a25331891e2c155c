//! Nomad, CubeSandbox, presets and tables, from the input to the report.

mod cube;
mod cube_upgrade;
mod nomad_jobs;
mod nomad_pieces;
mod nomad_recordings;
mod presets;
mod table_rows;
mod tables;

use std::sync::Arc;

use nodefit_core::{MIB, Planner, Report, Resources, Scenario, Snapshot, Workload};
use nodefit_import::{ImportError, Imported, Importer, read_workloads};

use crate::support::recordings::repository;

fn try_import(pieces: &[impl AsRef<[u8]>]) -> Result<Imported, ImportError> {
    let mut importer = Importer::for_snapshot();
    pieces.iter().try_for_each(|piece| importer.read("piece", piece.as_ref()))?;
    importer.finish()
}

#[track_caller]
fn import(pieces: &[impl AsRef<[u8]>]) -> Snapshot {
    try_import(pieces).unwrap().snapshot
}

#[track_caller]
fn import_error(pieces: &[impl AsRef<[u8]>]) -> String {
    try_import(pieces).map(|imported| imported.summary).unwrap_err().to_string()
}

#[track_caller]
fn workloads(file: impl AsRef<[u8]>) -> Vec<Workload> {
    read_workloads("piece", file.as_ref()).unwrap().workloads
}

#[track_caller]
fn workload_error(file: &str) -> String {
    read_workloads("piece", file.as_bytes()).map(|imported| imported.workloads).unwrap_err().to_string()
}

fn sample(path: &str) -> Vec<u8> {
    std::fs::read(repository().join("tests/samples").join(path)).unwrap()
}

/// One replica of this much CPU and this many MiB.
fn envelope(cpu: i64, mebibytes: i64) -> Scenario {
    Scenario::of(Workload::envelope(Resources::cpu_memory(cpu, mebibytes * MIB), 1))
}

fn planner(snapshot: &Snapshot) -> Planner {
    Planner::new(Arc::new(snapshot.clone()))
}

#[track_caller]
fn report(snapshot: &Snapshot, scenario: &Scenario) -> Report {
    planner(snapshot).report(scenario).unwrap()
}

fn warns(report: &Report, code: &str) -> bool {
    report.summary.warnings.iter().any(|warning| warning.code == code)
}
