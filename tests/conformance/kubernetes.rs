//! The engine against what kube-scheduler really did.

use std::collections::BTreeMap;
use std::sync::Arc;

use nodefit_core::{Assumption, Planner, Report, Scenario, Verdict, Warning};
use serde::Deserialize;

use crate::support::recordings::{self, Recording, test_each};
use crate::support::seeded::assert_often;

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

impl Details {
    /// The least and the most replicas that a recorded order placed. An order that never stopped counts as the limit.
    fn replica_range(&self) -> (u64, u64) {
        let counts = || self.replicas_by_order.values().map(|count| count.unwrap_or(MOST_RECORDED + 1));
        (counts().min().unwrap(), counts().max().unwrap())
    }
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
    let mut order_dependent = 0;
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
        let (least, most) = details.replica_range();
        order_dependent += usize::from(least < most);
    });
    assert_often("recordings whose orders disagree", order_dependent, 2);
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
    let (least, most) = details.replica_range();
    match expected.max_replicas {
        Some(recorded) => assert_eq!(found, recorded, "most replicas"),
        None if least > MOST_RECORDED => assert!(found > MOST_RECORDED, "{found}"),
        None => {
            assert_eq!(found, least, "the least count of any order");
            let (warnings, range) = (&report.summary.warnings, format!("from {least} to {most} "));
            let gives_range = |warning: &Warning| warning.code == "order-dependent" && warning.message.contains(&range);
            assert!(warnings.iter().any(gives_range), "no range {range}in {warnings:?}");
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

/// Describe text hides pod-level requests, nominated pods, and pods' labels and ports. Only the first two may make
/// the count too high, under a warning that names them. A workload that depends on the others is unverified.
#[test]
fn describe_text_gives_the_recorded_count_unless_it_hides_what_decides_it() {
    let (mut exact, mut too_high) = (0, 0);
    test_each(&with_file("describe.txt"), |recording| {
        let (planner, mut scenario) = open(recording, "describe.txt");
        let template = &scenario.workloads[0].template;
        if template.priority_class.is_some() && template.runtime_class.is_none() {
            // The text lists no classes.
            scenario.assume(Assumption::Classes);
        }
        let summary = planner.report(&scenario).unwrap().summary;
        let (recorded, _) = recording.json::<Details>("details.json").replica_range();
        let Some(found) = summary.max_replicas.map(|found| found.min(MOST_RECORDED + 1)) else {
            let template = &scenario.workloads[0].template;
            let rules = template.pod_affinity.len() + template.pod_anti_affinity.len() + template.spread.len();
            assert!(rules + template.host_ports.len() > 0 || template.runtime_class.is_some(), "no count");
            assert_eq!(summary.verdict, Verdict::Unverified);
            return;
        };
        assert_eq!(summary.verdict == Verdict::Fits, found > 0);
        if found == recorded {
            exact += 1;
            return;
        }
        let whole = recording.snapshot("snapshot.json");
        let has_hidden_requests = whole
            .pods()
            .iter()
            .any(|pod| !pod.footprint.pod_requests.is_empty() || pod.status.nominated_node.is_some());
        assert!(found > recorded && has_hidden_requests, "{found} replicas, and the scheduler placed {recorded}");
        assert!(summary.warnings.iter().any(|warning| warning.code == "describe-text"), "{:?}", summary.warnings);
        too_high += 1;
    });
    assert_often("exact counts", exact, 25);
    assert_often("counts that hidden requests made too high", too_high, 1);
}
