//! What real controllers did, in `tests/recordings/kubernetes-changes` and in `NODEFIT_MORE_CHANGE_RECORDINGS`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Desk, repository};

/// It goes through only because the stand-in kubelet stops pods at once. With a grace period, a displaced pod preempts
/// a DaemonSet's while its own old pod is still terminating, and nodefit says so.
const REFUSED_WITH_CAUSE: [&str; 1] = ["random-109"];

fn folders_in(directory: &Path) -> Vec<PathBuf> {
    let folders = std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    folders.filter(|folder| folder.join("expected.json").exists()).collect()
}

/// What a recording and a report must agree on.
fn essence(outcome: &Value) -> Value {
    json!([outcome["completes"], outcome["stalled_by"], outcome["not_replaced"], outcome["stalled_at"]])
}

/// Gives how the report disagrees with the runs, if it does.
fn disagreement(desk: &Desk, arguments: &str, runs: &[&Value], may_refuse: bool) -> Option<String> {
    let snapshot = if desk.path("snapshot.json").exists() { "snapshot.json" } else { "snapshot.json.gz" };
    let (code, report) = desk.json(&format!("check {snapshot} {arguments}"));
    let found = essence(&json!({
        "completes": code == 0 && report["verdict"] != "unverified",
        "stalled_by": report["stalled_by"],
        "not_replaced": report["displaced"]["not_replaced"].as_array().map_or(0, Vec::len),
        "stalled_at": report["roll"]["stalled_at"],
    }));
    let is_stable = runs.iter().all(|run| essence(run) == essence(runs[0]));
    let is_false_fit = report["verdict"] == "fits" && runs.iter().any(|run| run["completes"] == false);
    let differs = is_stable && found != essence(runs[0]) && !(may_refuse && code == 2);
    (is_false_fit || differs)
        .then(|| format!("{arguments}: {} and {found}, not {}", report["verdict"], essence(runs[0])))
}

#[test]
fn every_stable_recording_agrees_and_none_that_can_stall_fits() {
    let mut folders = folders_in(&repository().join("tests/recordings/kubernetes-changes"));
    assert!(folders.len() >= 174, "only {} recordings were found", folders.len());
    folders
        .extend(std::env::var_os("NODEFIT_MORE_CHANGE_RECORDINGS").iter().flat_map(|more| folders_in(more.as_ref())));
    let mut faults = Vec::new();
    for folder in folders {
        let (desk, name) = (Desk::with(&folder), folder.file_name().unwrap().to_str().unwrap());
        let expected: Value = serde_json::from_str(&desk.read("expected.json")).unwrap();
        let arguments: Vec<_> =
            expected["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
        let runs: Vec<_> =
            [&expected].into_iter().chain(expected["other_outcomes"].as_array().into_iter().flatten()).collect();
        let mut found = vec![disagreement(&desk, &arguments.join(" "), &runs, REFUSED_WITH_CAUSE.contains(&name))];
        if let ["--fail-node", node] = arguments[..] {
            let runs: Vec<_> = runs.iter().map(|run| &run["once_deleted"]).collect();
            found.push(disagreement(&desk, &format!("--remove-node {node}"), &runs, false));
        }
        faults.extend(found.into_iter().flatten().map(|fault| format!("{name} {fault}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
