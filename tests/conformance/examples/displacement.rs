//! Pods that edits displace, and surviving a loss.

use nodefit_core::{
    Edit, HOSTNAME_LABEL, Kind, Labels, Node, Proof, Report, Resources, Scenario, ScenarioError, Verdict, Workload,
    ZONE_LABEL,
};

use crate::support::cluster::{Cluster, PodSpec, envelope, labelled, node, pod, size};

fn three_zones() -> Vec<Node> {
    ["a", "b", "c"].map(|name| labelled(node(name, "4/16Gi"), ZONE_LABEL, &format!("zone-{name}"))).into()
}

/// One replica on each of the nodes named by the letters of `nodes`.
fn replicas(kind: Kind, name: &str, nodes: &str, requests: &str) -> Vec<PodSpec> {
    let replica = |(at, node): (usize, char)| pod(&format!("{name}-{at}"), &node.to_string(), requests).of(kind, name);
    nodes.chars().enumerate().map(replica).collect()
}

fn under(pods: Vec<PodSpec>, rule: impl Fn(&mut Workload)) -> Vec<PodSpec> {
    let add_rule = |pod: &mut PodSpec| {
        let mut workload = Workload { template: pod.template.clone(), ..Workload::default() };
        rule(&mut workload);
        pod.template = workload.template;
    };
    pods.into_iter().map(|pod| pod.with(add_rule)).collect()
}

fn after(cluster: &Cluster, edit: Edit, workloads: impl Into<Vec<Workload>>) -> Report {
    cluster.report(&Scenario { edits: vec![edit], workloads: workloads.into(), ..Scenario::default() })
}

fn moved_and_pending(report: &Report) -> (usize, usize) {
    report.summary.displaced.as_ref().map_or((0, 0), |displaced| (displaced.moved.len(), displaced.pending.len()))
}

fn drain(node: &str) -> Edit {
    Edit::Drain { node: node.into() }
}

#[test]
fn a_displaced_pod_keeps_its_own_rules() {
    let apart = under(replicas(Kind::Deployment, "db", "abc", "1/1Gi"), |db| db.keep_apart(HOSTNAME_LABEL));
    let report = after(&Cluster::new(three_zones(), apart), drain("a"), [envelope("1/1Gi", 1)]);
    assert_eq!((report.summary.verdict, report.summary.verdict_today), (Verdict::Blocked, Verdict::Fits));
    assert_eq!(report.summary.displaced.unwrap().pending, ["default/db-0"]);
    assert_eq!(report.summary.ceiling.side("cpu"), None);
}

#[test]
fn a_drain_that_only_another_order_survives_is_not_called_impossible() {
    // The small pod takes the emptier node, which is the only one that the large pod fits.
    let nodes = [node("old", "8/16Gi"), node("a", "4/16Gi"), node("b", "4/16Gi")];
    let pods = [
        pod("small", "old", "1/1Gi").of(Kind::Deployment, "small"),
        pod("large", "old", "4/1Gi").of(Kind::Deployment, "large"),
        pod("resident", "b", "3/1Gi"),
    ];
    let report = after(&Cluster::new(nodes.clone(), pods.clone()), drain("old"), []);
    assert_eq!((report.summary.verdict, report.summary.proof), (Verdict::OverCommitted, Some(Proof::OrderDependent)));

    let fuller = pods.into_iter().chain([pod("extra", "b", "1/1Gi")]);
    assert_eq!(after(&Cluster::new(nodes, fuller), drain("old"), []).summary.proof, Some(Proof::Impossible));
}

#[test]
fn a_lost_zone_still_counts_in_a_spread_but_a_removed_one_does_not() {
    let spread = under(replicas(Kind::Deployment, "web", "abc", "1/1Gi"), |web| web.spread_over(ZONE_LABEL));
    let cluster = Cluster::new(three_zones(), spread);
    assert_eq!(moved_and_pending(&after(&cluster, Edit::LoseZone { zone: "zone-a".into() }, [])), (0, 1));
    assert_eq!(moved_and_pending(&after(&cluster, Edit::RemoveNode { node: "a".into() }, [])), (1, 0));
}

#[test]
fn new_nodes_get_the_daemon_sets_that_select_them() {
    let mut pods = replicas(Kind::DaemonSet, "logs", "abc", "500m/1Gi");
    pods.extend(under(replicas(Kind::DaemonSet, "only-b", "b", "1/1Gi"), |agent| {
        agent.template.node_selector.insert(ZONE_LABEL, "zone-b");
    }));
    let add = Edit::AddNodes {
        count: 2,
        like: Some("a".into()),
        allocatable: Resources::default(),
        labels: Labels::default(),
    };
    let report = after(&Cluster::new(three_zones(), pods), add, [envelope("1/1Gi", 1)]);
    let requested: Vec<_> = report.nodes.iter().map(|node| node.requested.as_ref().unwrap().amount("cpu")).collect();
    assert_eq!(requested, [500, 1500, 500, 500, 500]);
}

#[test]
fn a_new_node_is_not_known_to_be_empty_without_the_pod_list() {
    let add = Edit::AddNodes {
        count: 1,
        like: Some("a".into()),
        allocatable: Resources::default(),
        labels: Labels::default(),
    };
    let report = after(&Cluster::new(three_zones(), []).without_pod_list(), add, [envelope("4/1Gi", 1)]);
    assert_eq!(report.summary.verdict, Verdict::Unverified);
}

#[test]
fn a_smaller_node_keeps_its_most_important_pods() {
    let important = pod("important", "a", "2/1Gi").with(|pod| pod.template.priority = Some(10));
    let cluster = Cluster::new(three_zones(), [pod("plain", "a", "2/1Gi"), important]);
    let report = after(&cluster, Edit::ResizeNode { node: "a".into(), allocatable: size("3/16Gi") }, []);
    let moved = report.summary.displaced.unwrap().moved;
    assert_eq!(moved.iter().map(|each| each.pod.as_str()).collect::<Vec<_>>(), ["default/plain"]);
}

#[test]
fn scaling_counts_the_replicas_that_already_run() {
    let cluster = Cluster::new(three_zones(), replicas(Kind::Deployment, "web", "ab", "2/1Gi"));
    let scale = |replicas| Edit::ScaleWorkload { workload: "default/web".into(), replicas };
    assert_eq!(moved_and_pending(&after(&cluster, scale(6), [])), (4, 0));
    assert_eq!(moved_and_pending(&after(&cluster, scale(7), [])), (4, 1));
    assert_eq!(after(&cluster, scale(1), [envelope("2/1Gi", 1)]).summary.max_replicas, Some(5));
}

#[test]
fn a_surge_needs_room_beside_the_old_size_and_not_the_new() {
    let cluster = Cluster::new([node("a", "4/16Gi")], replicas(Kind::Deployment, "web", "a", "1/1Gi"));
    let rollout = |cpu: &str, surge| {
        let running = cluster.planner().workload_of("default/web").unwrap();
        cluster.ask(Workload { requests: size(&format!("{cpu}/1Gi")), surge, ..running }).summary
    };
    assert_eq!(rollout("4", 0).verdict, Verdict::OverCommitted, "one replica surges by default");
    assert_eq!(rollout("4", 0).ceiling_once_rolled_out.unwrap().side("cpu"), Some(4000));
    assert_eq!((rollout("3", 1).verdict, rollout("3", 1).ceiling.side("cpu")), (Verdict::Fits, Some(3000)));
    assert_eq!(rollout("3001m", 1).verdict, Verdict::OverCommitted);
}

#[test]
fn the_worst_loss_is_named_with_what_it_leaves_pending() {
    let mut pods = replicas(Kind::Deployment, "web", "bc", "2/1Gi");
    pods.push(pod("large", "a", "3/1Gi").of(Kind::Deployment, "large"));
    let resilience = Cluster::new(three_zones(), pods).planner().resilience(&Scenario::default()).unwrap().finish();
    let worst = resilience.nodes.worst.unwrap();
    assert_eq!((resilience.nodes.survives, resilience.nodes.losses_failed), (Some(false), 1));
    assert_eq!((worst.name.as_str(), worst.pending), ("a", vec!["default/large".to_owned()]));
    assert_eq!(resilience.zones.unwrap().worst.unwrap().name, "zone-a");
}

#[test]
fn survival_is_unknown_without_the_pods() {
    let planner = Cluster::new(three_zones(), []).without_pod_list().planner();
    assert_eq!(planner.resilience(&Scenario::default()).unwrap().finish().nodes.survives, None);
}

#[test]
fn an_edit_that_names_nothing_is_an_error() {
    let scenario = Scenario { edits: vec![drain("z")], ..Scenario::default() };
    let verdict = Cluster::new(three_zones(), []).planner().verdict(&scenario);
    assert_eq!(verdict, Err(ScenarioError::UnknownNode("z".into())));
}
