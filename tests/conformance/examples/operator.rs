//! An operator's job: how large can a notebook server be, and will the cluster survive a change?

use nodefit_core::{CPU, Edit, Kind, MEMORY, MIB, PODS, RemedyKind, Scenario, Verdict, manifest_floor};

use crate::support::cluster::{Cluster, envelope, node, pod, size};

/// A GKE n2-highmem-16 whose DaemonSets take 472m and 654Mi.
fn highmem() -> Cluster {
    let agents = [("logging", "100m/200Mi"), ("network", "372m/454Mi")];
    let pods = agents.map(|(name, requests)| pod(&format!("{name}-a"), "a", requests).of(Kind::DaemonSet, name));
    Cluster::new([node("a", "15890m/125132800000")], pods)
}

/// CPU in millicores, and memory in Mi as a manifest would have it.
fn ceiling(scenario: &Scenario) -> (i64, i64) {
    let ceiling = highmem().report(scenario).summary.ceiling;
    (ceiling.side(CPU).unwrap(), manifest_floor(MEMORY, ceiling.side(MEMORY).unwrap()) / MIB)
}

#[test]
fn the_largest_server_is_what_the_daemon_sets_leave() {
    let one = Scenario::of(envelope("1/1Gi", 1));
    assert_eq!(highmem().report(&one).summary.ceiling.side(MEMORY), Some(124_447_031_296));
    assert_eq!(ceiling(&one), (15_418, 118_681));
    assert_eq!(ceiling(&Scenario::of(envelope("1/1Gi", 4))), (3854, 29_670));
}

#[test]
fn growing_a_daemon_set_costs_the_fourth_server() {
    let mut scenario = Scenario::of(envelope("3854m/29670Mi", 4));
    scenario.edits.push(Edit::ResizeWorkload { workload: "default/logging".into(), requests: size("100m/300Mi") });
    let summary = highmem().report(&scenario).summary;
    assert_eq!((summary.verdict, summary.verdict_today), (Verdict::OverCommitted, Verdict::Fits));
    assert_eq!(summary.max_replicas, Some(3));
    assert_eq!(manifest_floor(MEMORY, summary.ceiling.side(MEMORY).unwrap()), 29_645 * MIB);
}

#[test]
fn a_pod_pending_on_an_idle_node_is_explained_by_pod_slots() {
    let stuck = pod("stuck", "", "50m/256Mi").pending_for(600);
    let cluster = Cluster::new(
        [node("a", "15890m/116Gi pods=59")],
        pod("user", "a", "50m/256Mi").times(59).into_iter().chain([stuck]),
    );
    let report = cluster.ask(cluster.planner().workload_of("default/stuck").unwrap());
    assert_eq!(report.summary.scheduler_message.unwrap(), "0/1 nodes are available: 1 Too many pods.");
    assert_eq!(report.nodes[0].reasons.iter().map(|it| it.resource.as_deref()).collect::<Vec<_>>(), [Some(PODS)]);
    assert!(report.summary.detail.contains("pod slots"), "{}", report.summary.detail);
    assert_eq!(report.remedies.iter().map(|remedy| remedy.kind).collect::<Vec<_>>(), [RemedyKind::AddNodes]);
}

#[test]
fn a_drain_moves_pods_but_not_daemon_sets_and_a_rollout_needs_room_for_two() {
    let agents = ["a", "b"].map(|node| pod(&format!("agent-{node}"), node, "1/1Gi").of(Kind::DaemonSet, "agent"));
    let hub = pod("hub-x", "a", "2/4Gi").of(Kind::Deployment, "hub");
    let cluster = Cluster::new([node("a", "4/16Gi"), node("b", "4/16Gi")], agents.into_iter().chain([hub]));
    let mut scenario = Scenario { edits: vec![Edit::Drain { node: "a".into() }], ..Scenario::default() };
    let drained = cluster.report(&scenario).summary;
    assert_eq!(drained.verdict, Verdict::Fits);
    let moved = drained.displaced.unwrap().moved;
    assert_eq!(
        moved.iter().map(|step| (step.pod.as_str(), step.to.as_str())).collect::<Vec<_>>(),
        [("default/hub-x", "b")]
    );

    scenario.workloads.push(cluster.planner().workload_of("default/hub").unwrap());
    assert_eq!(cluster.report(&scenario).summary.verdict, Verdict::Fits);
    scenario.workloads[0].surge = 1;
    let rolled_out = cluster.report(&scenario).summary;
    assert_eq!((rolled_out.verdict, rolled_out.verdict_today), (Verdict::OverCommitted, Verdict::Fits));
    assert!(rolled_out.headline.contains("(with a surge of 1) stalls"), "{}", rolled_out.headline);
}
