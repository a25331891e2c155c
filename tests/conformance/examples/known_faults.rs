//! Answers that are known to be wrong. Each test states the right answer and is expected to fail, so that fixing the
//! fault fails the test until its `should_panic` is removed.

use nodefit_core::{GIB, HOSTNAME_LABEL, PodTerm, Scenario, Selector, Verdict, ZONE_LABEL};

use crate::support::cluster::{Cluster, PodSpec, envelope, labelled, node, pod};

/// A pending pod of priority 0 that waits for this node.
pub(super) fn nominee(node: &str, requests: &str) -> PodSpec {
    pod("nominee", "", requests).pending_for(10).with(|pod| pod.status.nominated_node = Some(node.into()))
}

/// The nominated pod keeps the first replica off `a`. Once that is on `b`, the skew allows the second on `a`.
#[test]
#[should_panic(expected = "one on each node")]
fn a_node_that_a_nominated_pod_closes_to_a_spread_opens_again() {
    let nominee = nominee("a", "1/1Gi").with(|pod| pod.template.labels.insert("app", "web"));
    let mut workload = envelope("1/1Gi", 2);
    workload.template.labels.insert("app", "web");
    workload.spread_over(HOSTNAME_LABEL);
    let cluster = Cluster::new([node("a", "4/8Gi"), node("b", "4/8Gi")], [nominee]);
    assert_eq!(cluster.verdict(&Scenario::of(workload)), Verdict::Fits, "one on each node");
}

/// A first replica of 1Gi may go to the small node, and then holds the second to that zone. One of 2Gi cannot.
#[test]
#[should_panic(expected = "inside the frontier")]
fn requests_inside_the_frontier_fit_under_affinity_to_the_workloads_own_kind() {
    let nodes = [labelled(node("a", "4/8Gi"), ZONE_LABEL, "east"), labelled(node("b", "4/1Gi"), ZONE_LABEL, "west")];
    let mut workload = envelope("1/1Gi", 2);
    workload.template.labels.insert("app", "web");
    let selector = Some(Selector::of(workload.template.labels.clone()));
    workload.template.pod_affinity.push(PodTerm { topology_key: ZONE_LABEL.into(), selector, ..PodTerm::default() });
    let (planner, scenario) = (Cluster::new(nodes, []).planner(), Scenario::of(workload));
    let is_inside = planner.frontier(&scenario).iter().any(|corner| corner.cpu >= 1000 && corner.memory >= GIB);
    assert!(!is_inside || planner.verdict(&scenario) == Ok(Verdict::Fits), "refused inside the frontier");
}
