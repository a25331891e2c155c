//! The engine against what Nomad's scheduler really did.

use nodefit_core::{CPU, MEMORY, MIB, Report, Scenario, Snapshot, Verdict};
use serde::Deserialize;

use super::{import, planner, report, warns, workloads};
use crate::hiding::assert_same_answers;
use crate::support::recordings::{self, Recording, test_each};

pub(super) const EXPORTS: [&str; 5] =
    ["nodes.json", "allocations.json", "jobs.json", "scheduler.json", "node-details.json"];

#[derive(Deserialize)]
struct Expected {
    fits: bool,
    max_replicas: u64,
    ceiling: Option<Ceiling>,
}

#[derive(Default, Deserialize, Debug, PartialEq)]
struct Ceiling {
    cpu: Option<i64>,
    memory: Option<i64>,
}

#[derive(Deserialize)]
struct Evidence {
    seen: Seen,
    real_run: RealRun,
}

#[derive(Deserialize)]
struct Seen {
    preemption: Vec<Option<Plan>>,
}

#[derive(Deserialize)]
struct Plan {
    possible: bool,
    victims: Vec<String>,
}

#[derive(Deserialize)]
struct RealRun {
    placed: u32,
    victims: Vec<String>,
}

pub(super) fn snapshot(recording: &Recording, files: &[&str]) -> Snapshot {
    import(&files.iter().map(|file| recording.bytes(file)).collect::<Vec<_>>())
}

pub(super) fn job(recording: &Recording) -> Scenario {
    Scenario { workloads: workloads(recording.bytes("job.nomad.hcl")), ..Scenario::default() }
}

fn assert_fit_count_and_ceiling(recording: &Recording, report: &Report) {
    let (summary, expected) = (&report.summary, recording.json::<Expected>("expected.json"));
    assert_eq!(summary.verdict == Verdict::Fits, expected.fits, "{}", summary.headline);
    assert_ne!(summary.verdict, Verdict::Unverified);
    assert_eq!(summary.max_replicas, Some(expected.max_replicas));
    let side = |resource| summary.container_ceiling.get(resource).copied().flatten();
    let found = Ceiling { cpu: side(CPU), memory: side(MEMORY).map(|bytes| bytes / MIB) };
    assert_eq!(found, expected.ceiling.unwrap_or_default());
}

/// Any plan that was seen is right, unless the real run shows that the plans promised too much.
fn assert_preemption(recording: &Recording, report: &Report, replicas: u32) {
    let Evidence { seen, real_run } = recording.json("evidence.json");
    let plans = seen.preemption.into_iter().flatten().filter(|plan| plan.possible).map(|plan| plan.victims);
    let mut right: Vec<_> = plans.filter(|_| real_run.placed == replicas).collect();
    right.extend((!right.is_empty()).then_some(real_run.victims));
    assert_eq!(report.summary.verdict == Verdict::FitsWithPreemption, !right.is_empty());
    match &report.summary.preemption {
        Some(found) => assert!(right.contains(&found.victims), "{:?} is not among {right:?}", found.victims),
        None => assert!(right.is_empty()),
    }
}

#[test]
fn every_recorded_answer_agrees() {
    test_each(&recordings::nomad(), |recording| {
        let scenario = job(recording);
        let report = report(&snapshot(recording, &EXPORTS), &scenario);
        assert_fit_count_and_ceiling(recording, &report);
        assert_preemption(recording, &report, scenario.workloads[0].replicas);
    });
}

#[test]
fn a_job_in_json_is_the_same_as_in_hcl() {
    test_each(&recordings::nomad(), |recording| {
        assert_eq!(workloads(recording.bytes("job.json")), job(recording).workloads);
    });
}

#[test]
fn the_short_exports_agree_or_say_what_they_lack() {
    test_each(&recordings::nomad(), |recording| {
        let (short, scenario) = (snapshot(recording, &EXPORTS[..2]), job(recording));
        let report = report(&short, &scenario);
        let has_limit =
            snapshot(recording, &EXPORTS).nodes().iter().any(|node| node.size.allocatable().get("pods").is_some());
        let job_file = String::from_utf8(recording.bytes("job.nomad.hcl")).unwrap();
        if warns(&report, "attributes-unknown") {
            assert!(job_file.contains("${attr.") || job_file.contains("${meta."));
            assert_ne!(report.summary.verdict, Verdict::Fits);
        } else if has_limit {
            assert!(warns(&report, "allocation-limit-assumed"));
        } else {
            assert_fit_count_and_ceiling(recording, &report);
        }
    });
}

#[test]
fn status_text_never_overstates_room_and_says_what_it_cannot_know() {
    let with_text: Vec<_> =
        recordings::nomad().into_iter().filter(|recording| recording.has("node-status.txt")).collect();
    test_each(&with_text, |recording| {
        let expected: Expected = recording.json("expected.json");
        let text = report(&snapshot(recording, &["node-status.txt"]), &job(recording));
        assert!(warns(&text, "status-text"));
        assert!(expected.fits || text.summary.verdict != Verdict::Fits);
        assert!(text.summary.max_replicas <= Some(expected.max_replicas));

        let exact = report(&snapshot(recording, &EXPORTS), &job(recording));
        for node in &exact.nodes {
            let same = text.nodes.iter().find(|other| other.name == node.name).unwrap();
            assert_eq!(same.allocatable.amount(CPU), node.allocatable.amount(CPU), "reserved is subtracted once");
        }
    });
}

#[test]
fn status_text_beside_the_exports_changes_nothing() {
    let with_text: Vec<_> =
        recordings::nomad().into_iter().filter(|recording| recording.has("node-status.txt")).collect();
    test_each(&with_text, |recording| {
        for files in [
            ["node-status.txt", "allocations.json", "nodes.json"],
            ["nodes.json", "allocations.json", "node-status.txt"],
        ] {
            assert_fit_count_and_ceiling(recording, &report(&snapshot(recording, &files), &job(recording)));
        }
    });
}

#[test]
fn the_count_is_the_most_that_fit() {
    test_each(&recordings::nomad(), |recording| {
        let (planner, mut scenario) = (planner(&snapshot(recording, &EXPORTS)), job(recording));
        let most = recording.json::<Expected>("expected.json").max_replicas as u32;
        for replicas in [most.max(1), most + 1] {
            scenario.workloads[0].replicas = replicas;
            assert_eq!(planner.verdict(&scenario).unwrap() == Verdict::Fits, replicas <= most, "{replicas} replicas");
        }
    });
}

#[test]
fn hiding_names_changes_no_answer() {
    test_each(&recordings::nomad(), |recording| {
        assert_same_answers(&snapshot(recording, &EXPORTS), &job(recording));
        assert_same_answers(&snapshot(recording, &EXPORTS[..2]), &job(recording));
    });
}
