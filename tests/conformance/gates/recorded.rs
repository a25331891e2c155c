//! The engine against what a real control plane did.

use flate2::read::GzDecoder;
use nodefit_core::{CPU, CheckState, Document, Edit, MEMORY, Name, Planner, Scenario, Snapshot, Summary, Verdict};
use serde::Deserialize;
use serde_json::Value;

use crate::hiding::{assert_no_name_is_left, assert_same_answers};
use crate::support::planner_with_selectors;
use crate::support::recordings::{Recording, kubernetes_gates, test_each};
use crate::support::seeded::assert_often;

#[derive(Deserialize)]
struct Expected {
    feasible_nodes: Vec<String>,
    max_replicas: Option<u64>,
    stopped_by: Option<String>,
    message: Option<String>,
    requests: Option<Requests>,
    drain: Option<Name>,
    left_pending: Option<usize>,
}

#[derive(Deserialize)]
struct Requests {
    cpu: i64,
    memory: i64,
}

/// The recorder stops binding replicas past this many.
const MOST_RECORDED: u64 = 120;

pub(super) fn open(recording: &Recording) -> (Planner, Scenario) {
    let snapshot = recording.snapshot("snapshot.json");
    let scenario = recording.scenario("workload.yaml", &snapshot);
    (planner_with_selectors(snapshot), scenario)
}

#[test]
fn every_recorded_answer_agrees() {
    test_each(&kubernetes_gates(), |recording| {
        let (planner, mut scenario) = open(recording);
        let report = planner.report(&scenario).unwrap();
        let (summary, expected) = (&report.summary, recording.json::<Expected>("expected.json"));
        assert_ne!(summary.verdict, Verdict::Unverified, "{}", summary.detail);
        let mut feasible: Vec<_> = report.feasible_nodes.iter().map(ToString::to_string).collect();
        feasible.sort();
        assert_eq!(feasible, expected.feasible_nodes, "feasible nodes");
        assert_count(summary, &expected, recording);
        if let Some(stopped_by) = &expected.stopped_by {
            assert_eq!(serde_json::to_value(summary.stopped_by).unwrap(), *stopped_by, "stopped by");
        }
        if let Some(Requests { cpu, memory }) = expected.requests {
            let requests = &summary.workloads[0].requests;
            assert_eq!([requests.amount(CPU), requests.amount(MEMORY)], [cpu, memory], "requests");
        }
        let has_failed_check = summary.checks.iter().any(|check| check.state == CheckState::Failed);
        assert_eq!(has_failed_check, summary.verdict.is_refusal(), "{:?}", summary.checks);

        // The verdict, the landing and the count come by different routes.
        if let Some(most) = expected.max_replicas {
            for replicas in [most.max(1), most + 1] {
                scenario.workloads[0].replicas = replicas as u32;
                let fits = planner.verdict(&scenario).unwrap() == Verdict::Fits;
                assert_eq!(fits, replicas <= most, "{replicas} replicas");
                let summary = planner.evaluate(&scenario).unwrap().summary().clone();
                if summary.preemption.is_none() && summary.waits_for.is_empty() {
                    assert_eq!(u64::from(summary.workloads[0].placed), most, "landed, of {replicas}");
                }
            }
        }
    });
}

fn assert_count(summary: &Summary, expected: &Expected, recording: &Recording) {
    let found = summary.max_replicas.expect("a count");
    if let Some(recorded) = expected.max_replicas {
        return assert_eq!(found, recorded, "most replicas");
    }
    let details: Value = recording.json("details.json");
    let by_order = details["replicas_by_order"].as_object().unwrap().values();
    match by_order.filter_map(Value::as_u64).min() {
        // The orders are a sample, so a worse one may exist.
        Some(least) => assert!(found <= least, "{found} replicas, and one order placed only {least}"),
        None => assert!(found > MOST_RECORDED, "{found}"),
    }
}

#[test]
fn the_schedulers_message_is_the_recorded_one() {
    let mut compared = 0;
    test_each(&kubernetes_gates(), |recording| {
        let message = recording.json::<Expected>("expected.json").message;
        // Only a message that counts nodes by their reasons is reproduced.
        let counts_nodes = |message: &String| {
            message.split_once(" nodes are available: ").is_some_and(|(_, rest)| rest.starts_with(char::is_numeric))
        };
        let Some(message) = message.filter(counts_nodes) else { return };
        let (planner, scenario) = open(recording);
        let found = planner.evaluate(&scenario).unwrap().summary().scheduler_message.clone();
        assert_eq!(found.as_deref(), message.split_inclusive(". ").next().map(str::trim_end));
        compared += 1;
    });
    assert_often("messages", compared, 5);
}

#[test]
fn every_recorded_drain_agrees_on_whether_pods_are_left_pending() {
    let mut compared = 0;
    test_each(&kubernetes_gates(), |recording| {
        let Expected { drain: Some(node), left_pending, .. } = recording.json("expected.json") else { return };
        let Some(left_pending) = left_pending else { return };
        let scenario = Scenario { edits: vec![Edit::Drain { node }], ..Scenario::default() };
        let summary = open(recording).0.evaluate(&scenario).unwrap().summary().clone();
        assert_ne!(summary.verdict, Verdict::Unverified, "{}", summary.detail);
        assert_eq!(summary.verdict == Verdict::Fits, left_pending == 0, "{}", summary.headline);
        let pending = summary.displaced.map(|displaced| displaced.pending).unwrap_or_default();
        assert_eq!(pending.is_empty(), left_pending == 0, "{pending:?}");
        compared += 1;
    });
    assert_often("drains", compared, 8);
}

#[test]
fn hiding_names_keeps_the_answers_and_no_name() {
    test_each(&kubernetes_gates(), |recording| {
        let (planner, mut scenario) = open(recording);
        let snapshot = planner.snapshot();
        assert_same_answers(snapshot, &scenario);
        scenario.workloads[0].replicas = 2;
        scenario.edits.push(Edit::Drain { node: snapshot.nodes()[0].name.clone() });
        assert_same_answers(snapshot, &scenario);
        assert_no_name_is_left(snapshot, &scenario);

        let (hidden_snapshot, hidden_scenario) = planner.hide_names(&scenario);
        let left = serde_json::to_string(&Document::new(hidden_scenario, Some(hidden_snapshot.to_part()))).unwrap();
        let objects = &snapshot.facts().objects;
        let mut names: Vec<&Name> = objects.quotas.iter().map(|it| &it.name).collect();
        names.extend(objects.limit_ranges.iter().map(|it| &it.name));
        names.extend(objects.volume_claims.iter().map(|it| &it.name));
        names.extend(objects.volumes.iter().map(|it| &it.name));
        names.extend(objects.storage_classes.iter().map(|it| &it.name));
        names.extend(objects.csi_drivers.iter().map(|it| &it.name));
        names.extend(objects.device_classes.iter().flat_map(|it| it.selectors.iter().chain([&it.name])));
        names.extend(objects.resource_slices.iter().flat_map(|it| [&it.name, &it.driver, &it.pool]));
        names.extend(objects.device_claims.iter().chain(&objects.device_templates).map(|it| &it.name));
        for name in names {
            assert!(!left.contains(&format!(":{name:?}")) && !left.contains(&format!("[{name:?}]")), "{name} is left");
        }
    });
}

#[test]
fn a_saved_scenario_gives_the_same_report_and_holds_no_volume_handle() {
    let mut handles = 0;
    test_each(&kubernetes_gates(), |recording| {
        let (planner, scenario) = open(recording);
        let saved =
            serde_json::to_string(&Document::new(scenario.clone(), Some(planner.snapshot().to_part()))).unwrap();
        let opened: Document = serde_json::from_str(&saved).unwrap();
        let reopened = planner_with_selectors(Snapshot::from_part(opened.cluster.unwrap()).unwrap());
        assert_eq!(reopened.report(&opened.scenario).unwrap(), planner.report(&scenario).unwrap());

        let stored = recording.bytes("snapshot.json");
        let mut input: Value =
            serde_json::from_slice(&stored).or_else(|_| serde_json::from_reader(GzDecoder::new(&stored[..]))).unwrap();
        for item in input["items"].as_array_mut().unwrap() {
            if let Some(handle) = item.pointer_mut("/spec/csi/volumeHandle") {
                *handle = "secret-handle".into();
                handles += 1;
            }
        }
        let snapshot = nodefit_import::read_snapshot("snapshot.json", input.to_string().as_bytes()).unwrap().snapshot;
        assert!(!serde_json::to_string(&snapshot.to_part()).unwrap().contains("secret-handle"));
    });
    assert_often("volume handles", handles, 10);
}
