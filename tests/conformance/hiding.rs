//! Hiding names changes no answer and leaves no name.

use std::collections::BTreeSet;

use nodefit_core::{Document, Edit, Report, Scenario, Snapshot, hide_names};
use serde_json::Value;

use crate::support::recordings::{self, test_each};
use crate::support::{planner_with_selectors, seeded};

/// Fields that hold a name or a sentence.
const WORDS: [&str; 25] = [
    "name",
    "node",
    "pool",
    "zone",
    "pod",
    "container",
    "from",
    "to",
    "headline",
    "detail",
    "message",
    "label",
    "changes",
    "classes",
    "ceiling_nodes",
    "feasible_nodes",
    "scheduler_message",
    "working",
    "quota",
    "key",
    "workload",
    "budget",
    "stalled_at",
    "reason",
    "limit",
];

/// Everything in a report but its names and sentences. Lists of names keep their length.
fn figures(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|field, _| !WORDS.contains(&field.as_str()));
            // A quota's key may start with the name of a storage class or a device class.
            if let Some(Value::String(key)) = fields.get_mut("resource")
                && let Some(end) = key.find(".storageclass.").or_else(|| key.find(".deviceclass."))
            {
                key.replace_range(..end, "");
            }
            fields.values_mut().for_each(figures);
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| if item.is_string() { *item = Value::Null } else { figures(item) })
        }
        _ => {}
    }
}

/// The victims, as positions in the snapshot.
fn victims(snapshot: &Snapshot, report: &Report) -> Vec<usize> {
    let names = report.summary.preemption.iter().flat_map(|preemption| &preemption.victims).collect::<Vec<_>>();
    (0..snapshot.pods().len()).filter(|&at| names.contains(&&snapshot.pods()[at].full_name())).collect()
}

pub(crate) fn assert_same_answers(snapshot: &Snapshot, scenario: &Scenario) {
    let answer = |snapshot: &Snapshot, scenario: &Scenario| {
        let report = planner_with_selectors(snapshot.clone()).report(scenario).unwrap();
        let mut json = serde_json::to_value(&report).unwrap();
        figures(&mut json);
        (json, victims(snapshot, &report))
    };
    let (hidden_snapshot, hidden_scenario) = planner_with_selectors(snapshot.clone()).hide_names(scenario);
    let ((hidden, hidden_victims), (plain, plain_victims)) =
        (answer(&hidden_snapshot, &hidden_scenario), answer(snapshot, scenario));
    for (field, value) in plain.as_object().unwrap() {
        assert_eq!(hidden[field].to_string(), value.to_string(), "{field}");
    }
    assert_eq!(hidden_victims, plain_victims);
}

fn strings(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => {
            found.extend(text.split('/').filter(|_| !text.contains("kubernetes.io/")).map(str::to_owned))
        }
        Value::Array(items) => items.iter().for_each(|item| strings(item, found)),
        Value::Object(fields) => fields.values().for_each(|field| strings(field, found)),
        _ => {}
    }
}

pub(crate) fn assert_no_name_is_left(snapshot: &Snapshot, scenario: &Scenario) {
    let (hidden_snapshot, hidden_scenario) = hide_names(snapshot, scenario);
    let mut left = BTreeSet::new();
    strings(&serde_json::to_value(Document::new(hidden_scenario, Some(hidden_snapshot.to_part()))).unwrap(), &mut left);
    let pods = snapshot.pods().iter().flat_map(|pod| {
        let labels = pod.template.labels.iter().map(|(_, value)| value);
        let containers = pod.footprint.containers.iter().map(|container| &container.name);
        [&pod.name, pod.workload_name(), &pod.template.namespace].into_iter().chain(labels).chain(containers)
    });
    let nodes = snapshot.nodes().iter().flat_map(|node| std::iter::once(&node.name).chain(node.zone()));
    for name in pods.chain(nodes).chain(scenario.workloads.iter().map(|workload| &workload.name)) {
        // These are also words of the document's own, or may be an alias by chance.
        let is_vocabulary = [
            "", "app", "init", "sidecar", "job", "pod", "batch", "default", "running", "pending", "finished", "other",
            "udp",
        ]
        .contains(&name.as_str())
            || name.starts_with(|first: char| first.is_ascii_digit())
            || name
                .split_once('-')
                .is_some_and(|(sort, number)| ["node", "app", "zone"].contains(&sort) && number.parse::<u32>().is_ok());
        assert!(is_vocabulary || !left.contains(name.as_str()), "{name} is left");
    }
}

#[test]
fn recordings_give_the_same_answers_and_keep_no_name() {
    test_each(&recordings::kubernetes(), |recording| {
        let snapshot = recording.snapshot("snapshot.json");
        let mut scenario = recording.scenario("workload.yaml", &snapshot);
        assert_same_answers(&snapshot, &scenario);
        scenario.workloads[0].replicas = 2;
        scenario.edits.push(Edit::Drain { node: snapshot.nodes()[0].name.clone() });
        assert_same_answers(&snapshot, &scenario);
        assert_no_name_is_left(&snapshot, &scenario);
    });
}

#[test]
fn describe_text_gives_the_same_answers_on_added_nodes() {
    let described: Vec<_> = recordings::kubernetes().into_iter().filter(|it| it.has("describe.txt")).collect();
    test_each(&described, |recording| {
        let snapshot = recording.snapshot("describe.txt");
        let mut scenario = recording.scenario("workload.yaml", &snapshot);
        let (like, allocatable, labels) =
            (Some(snapshot.nodes()[0].name.clone()), Default::default(), Default::default());
        scenario.edits =
            vec![Edit::AddNodes { count: 2, like, allocatable, labels }, Edit::Cordon { node: "new-node-1".into() }];
        assert_same_answers(&snapshot, &scenario);
        assert_no_name_is_left(&snapshot, &scenario);
    });
}

#[test]
fn what_ifs_give_the_same_answers_and_keep_no_name() {
    seeded::for_each_case(60, |case| {
        let (snapshot, scenario) = (case.cluster.snapshot(), case.any_scenario());
        assert_same_answers(&snapshot, &scenario);
        assert_no_name_is_left(&snapshot, &scenario);
    });
}
