//! A nominated pod keeps its room only against the pods that do not outrank it.

use nodefit_core::{Edit, Kind, Scenario, Verdict, Workload};

use super::known_faults::nominee;
use crate::support::cluster::{Cluster, envelope, node, pod};

fn with_priority(name: &str, requests: &str, priority: i32) -> Workload {
    let mut workload = Workload { name: name.into(), ..envelope(requests, 1) };
    workload.template.priority = Some(priority);
    workload
}

#[test]
fn a_displaced_pod_takes_the_room_of_a_nominated_pod_that_it_outranks() {
    let web = pod("web", "a", "1/1Gi").of(Kind::Deployment, "web").with(|pod| pod.template.priority = Some(100));
    let cluster = Cluster::new([node("a", "1/4Gi"), node("b", "1/4Gi")], [web, nominee("b", "1/1Gi")]);
    let summary = cluster.summary(&Scenario { edits: vec![Edit::Drain { node: "a".into() }], ..Scenario::default() });
    assert_eq!((summary.verdict, summary.displaced.unwrap().pending), (Verdict::Fits, Vec::new()), "web moves to b");
}

#[test]
fn a_nominated_pod_keeps_no_room_against_the_higher_of_two_workloads() {
    let cluster = Cluster::new([node("a", "2/4Gi"), node("b", "1/4Gi")], [nominee("a", "2/1Gi")]);
    let workloads = vec![with_priority("high", "2/1Gi", 100), with_priority("low", "1/1Gi", 0)];
    let verdict = cluster.verdict(&Scenario { workloads, ..Scenario::default() });
    assert_eq!(verdict, Verdict::Fits, "`high` takes the nominated pod's room, and `low` goes to b");
}
