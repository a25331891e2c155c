//! Input that shows only part of a cluster.

use nodefit_core::{Kind, Proof, Verdict};

use crate::support::cluster::{Cluster, envelope, node, pod};

fn two_nodes() -> Cluster {
    Cluster::new([node("a", "4/16Gi"), node("b", "4/16Gi")], [])
}

#[test]
fn a_refusal_is_not_proved_when_the_input_was_cut_short() {
    let mut cluster = two_nodes();
    cluster.facts.gaps.push("The file ends early.".into());
    let summary = cluster.ask(envelope("5/1Gi", 1)).summary;
    assert_eq!((summary.verdict, summary.proof), (Verdict::TooLarge, Some(Proof::NoPlacementFound)));
}

#[test]
fn a_pod_list_that_skips_a_node_is_pointed_out() {
    let warns = |nodes: &[&str]| {
        let agents = nodes.iter().map(|node| pod(node, node, "100m/1Gi").of(Kind::DaemonSet, "logs"));
        let report = Cluster { pods: agents.collect(), ..two_nodes() }.ask(envelope("1/1Gi", 1));
        report.summary.warnings.iter().any(|warning| warning.code == "nodes-without-pods")
    };
    assert_eq!((warns(&["a"]), warns(&["a", "b"])), (true, false));
}

#[test]
fn a_selector_may_match_a_node_that_was_not_read() {
    let (mut cluster, mut workload) = (two_nodes(), envelope("1/1Gi", 1));
    workload.template.node_selector.insert("pool", "gpu");
    assert_eq!(cluster.ask(workload.clone()).summary.verdict, Verdict::Blocked);
    cluster.facts.gaps.push("The file ends early.".into());
    let summary = cluster.ask(workload).summary;
    assert_eq!((summary.verdict, summary.max_replicas), (Verdict::Unverified, None));
}
