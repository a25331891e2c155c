//! Inputs shaped like what people have pasted and misread, each with its answer worked out in `case.json`.

use std::collections::BTreeMap;
use std::path::Path;

use nodefit_core::{CPU, MEMORY, Planner, Resources, Scenario, Verdict, Workload, parse_typed};
use nodefit_import::{Importer, read_workloads};
use serde::Deserialize;

use crate::support::recordings::repository;

#[derive(Deserialize)]
struct Case {
    files: Vec<String>,
    workload: Option<String>,
    cpu: Option<String>,
    memory: Option<String>,
    expect: Expected,
}

#[derive(Deserialize)]
struct Expected {
    fits: Option<bool>,
    max_replicas: Option<u64>,
    free: Option<BTreeMap<String, BTreeMap<String, i64>>>,
    unverified: bool,
}

#[test]
fn every_field_case_gives_its_answer() {
    let entries = std::fs::read_dir(repository().join("tests/samples/field")).unwrap();
    let folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert_eq!(folders.len(), 9);
    folders.iter().for_each(|folder| check(folder));
}

fn check(folder: &Path) {
    let read = |file: &str| std::fs::read(folder.join(file)).unwrap();
    let case: Case = serde_json::from_slice(&read("case.json")).unwrap();
    let mut importer = Importer::for_snapshot();
    case.files.iter().for_each(|file| importer.read(file, &read(file)).unwrap());
    let snapshot = importer.finish().unwrap().snapshot;
    let workload = match &case.workload {
        Some(file) => read_workloads(file, &read(file)).unwrap().workloads.remove(0),
        None => {
            let amount = |(resource, text): (&'static str, &Option<String>)| {
                Some((resource, parse_typed(resource, text.as_ref()?, snapshot.platform()).unwrap()))
            };
            let requests: Resources =
                [(CPU, &case.cpu), (MEMORY, &case.memory)].into_iter().filter_map(amount).collect();
            Workload::envelope(requests, 1)
        }
    };
    let report = Planner::new(snapshot.into()).report(&Scenario::of(workload)).unwrap();

    let (name, verdict) = (folder.display(), report.summary.verdict);
    assert_eq!(verdict == Verdict::Unverified, case.expect.unverified, "{name}: {verdict:?}");
    assert_eq!(verdict == Verdict::Fits, case.expect.fits == Some(true), "{name}: {verdict:?}");
    assert_eq!(report.summary.max_replicas, case.expect.max_replicas, "{name}");
    for node in &report.nodes {
        let free = |resource: &str| node.free.as_ref().and_then(|free| free.get(resource));
        match &case.expect.free {
            Some(nodes) => {
                for (resource, amount) in &nodes[node.name.as_str()] {
                    assert_eq!(free(resource), Some(amount), "{name}: {resource}");
                }
            }
            None => assert_eq!(free(MEMORY), None, "{name}"),
        }
    }
}
