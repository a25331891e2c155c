//! The engine against what kube-scheduler really did.

use std::collections::BTreeMap;
use std::sync::Arc;

use nodefit_core::{Planner, Report, Scenario, Verdict};
use serde::Deserialize;

use crate::support::recordings::{self, Recording, test_each};

type ByNode<T> = BTreeMap<String, BTreeMap<String, T>>;

#[derive(Deserialize)]
struct Expected {
    feasible_nodes: Vec<String>,
    max_replicas: Option<u64>,
    per_node: Option<BTreeMap<String, u64>>,
    message: Option<String>,
    preemption: Option<ExpectedPreemption>,
    requested: ByNode<f64>,
}

#[derive(Deserialize)]
struct ExpectedPreemption {
    node: Option<String>,
    victims: Vec<String>,
}

#[derive(Deserialize)]
struct Details {
    scheduler_requested: ByNode<i64>,
    replicas_by_order: BTreeMap<String, Option<u64>>,
}

/// The recorder stops binding replicas past this many.
const MOST_RECORDED: u64 = 120;

fn open(recording: &Recording, file: &str) -> (Planner, Scenario) {
    let snapshot = recording.snapshot(file);
    let scenario = recording.scenario("workload.yaml", &snapshot);
    (Planner::new(Arc::new(snapshot)), scenario)
}

fn report(recording: &Recording, file: &str) -> Report {
    let (planner, scenario) = open(recording, file);
    planner.report(&scenario).unwrap()
}

fn with_file(file: &str) -> Vec<Recording> {
    recordings::kubernetes().into_iter().filter(|recording| recording.has(file)).collect()
}

fn sorted<T: ToString>(items: &[T]) -> Vec<String> {
    let mut items: Vec<_> = items.iter().map(T::to_string).collect();
    items.sort();
    items
}

#[test]
fn every_recorded_answer_agrees() {
    test_each(&recordings::kubernetes(), |recording| {
        let (planner, scenario) = open(recording, "snapshot.json");
        let report = planner.report(&scenario).unwrap();
        let (expected, details): (Expected, Details) =
            (recording.json("expected.json"), recording.json("details.json"));
        assert_eq!(sorted(&report.feasible_nodes), sorted(&expected.feasible_nodes), "feasible nodes");
        assert_requested(&report, &details);
        assert_message(&report, &expected);
        assert_preemption(&report, &expected);
        assert_count(&report, &expected, &details);
        assert_count_is_the_limit(&planner, scenario, &expected);
    });
}

fn assert_requested(report: &Report, details: &Details) {
    assert_eq!(report.nodes.len(), details.scheduler_requested.len());
    for node in &report.nodes {
        for (resource, &amount) in &details.scheduler_requested[node.name.as_str()] {
            assert_eq!(node.requested.as_ref().unwrap().amount(resource), amount, "{resource} on {}", node.name);
        }
    }
}

fn assert_message(report: &Report, expected: &Expected) {
    let first_sentence = |message: &str| message.split_inclusive(". ").next().unwrap().trim_end().to_owned();
    assert_eq!(report.summary.scheduler_message, expected.message.as_deref().map(first_sentence));
}

fn assert_preemption(report: &Report, expected: &Expected) {
    let recorded = expected.preemption.as_ref().and_then(|it| Some((it.node.clone()?, sorted(&it.victims))));
    let found = report.summary.preemption.as_ref().map(|it| (it.node.to_string(), it.victims.clone()));
    assert_eq!(found, recorded, "preemption");
    assert_eq!(report.summary.verdict == Verdict::FitsWithPreemption, recorded.is_some());
    assert_eq!(report.summary.verdict == Verdict::Fits, !expected.feasible_nodes.is_empty());
}

fn assert_count(report: &Report, expected: &Expected, details: &Details) {
    let found = report.summary.max_replicas.expect("a count");
    let mut by_order = details.replicas_by_order.values().map(|count| count.unwrap_or(u64::MAX));
    match expected.max_replicas {
        Some(recorded) => assert_eq!(found, recorded, "most replicas"),
        None if by_order.clone().all(|count| count > MOST_RECORDED) => assert!(found > MOST_RECORDED, "{found}"),
        None => {
            assert!(by_order.any(|count| found <= count), "{found} is more than any order gave");
            let warnings = &report.summary.warnings;
            assert!(warnings.iter().any(|warning| warning.code.contains("order")), "no warning in {warnings:?}");
        }
    }
    if let Some(recorded) = &expected.per_node {
        let counts = report.nodes.iter().map(|node| (node.name.to_string(), node.replicas.unwrap()));
        assert_eq!(&counts.filter(|&(_, count)| count > 0).collect::<BTreeMap<_, _>>(), recorded, "replicas by node");
    }
}

/// The verdict and the count come by different routes, so ask for the count, and for one more.
fn assert_count_is_the_limit(planner: &Planner, mut scenario: Scenario, expected: &Expected) {
    let Some(most) = expected.max_replicas.filter(|&most| most > 0) else { return };
    for (replicas, fits) in [(most, true), (most + 1, false)] {
        scenario.workloads[0].replicas = replicas as u32;
        assert_eq!(planner.verdict(&scenario).unwrap() == Verdict::Fits, fits, "{replicas} replicas");
    }
}

#[test]
fn yaml_gives_the_same_report_as_json() {
    test_each(&with_file("snapshot.yaml"), |recording| {
        assert_eq!(report(recording, "snapshot.yaml"), report(recording, "snapshot.json"));
    });
}

#[test]
fn describe_text_gives_the_requested_amounts() {
    test_each(&with_file("describe.txt"), |recording| {
        let (report, expected) = (report(recording, "describe.txt"), recording.json::<Expected>("expected.json"));
        assert_eq!(report.nodes.len(), expected.requested.len());
        for node in &report.nodes {
            for (resource, amount) in &expected.requested[node.name.as_str()] {
                let found = node.requested.as_ref().unwrap().amount(resource);
                assert_eq!(found, amount.ceil() as i64, "{resource} on {}", node.name);
            }
        }
    });
}

#[test]
fn describe_text_never_fits_silently_where_the_scheduler_refused() {
    test_each(&with_file("describe.txt"), |recording| {
        let (summary, expected) =
            (report(recording, "describe.txt").summary, recording.json::<Expected>("expected.json"));
        let overstates = expected.max_replicas.is_some_and(|most| summary.max_replicas > Some(most));
        assert!(!overstates || !summary.warnings.is_empty(), "{:?} with no warning", summary.max_replicas);
    });
}
