//! Drains and installs whose answer or advice could mislead.

use nodefit_core::{Edit, Kind, Ratio, Scenario, Strategy, Summary, Verdict, Workload};

use crate::support::cluster::{Cluster, envelope, node, pod, size};

fn draining(node: &str) -> Scenario {
    Scenario { edits: vec![Edit::Drain { node: node.into() }], ..Scenario::default() }
}

fn warning<'a>(summary: &'a Summary, code: &str) -> Option<&'a str> {
    summary.warnings.iter().find(|warning| warning.code == code).map(|warning| warning.message.as_str())
}

fn two_busy_nodes() -> Cluster {
    let pods = ["a", "b"].map(|node| pod(&format!("web-{node}"), node, "3/1Gi").of(Kind::Deployment, "web"));
    Cluster::new([node("a", "4/16Gi"), node("b", "4/16Gi")], pods)
}

#[test]
fn a_drain_that_works_only_under_a_ratio_says_so() {
    let mut scenario = draining("a");
    scenario.policy.cpu_ratio = Some(Ratio::percent(200));
    let summary = two_busy_nodes().summary(&scenario);
    assert_eq!(summary.verdict, Verdict::Fits);
    assert!(warning(&summary, "ratio-what-if").unwrap().contains("without it the verdict is over-committed"));
}

#[test]
fn a_displaced_pod_preempts_and_its_victim_is_left_pending() {
    let mut cluster = two_busy_nodes();
    cluster.pods[0].template.priority = Some(10);
    let summary = cluster.summary(&draining("a"));
    assert_eq!(summary.preemption.unwrap().victims, ["default/web-b"]);
    let displaced = summary.displaced.unwrap();
    assert_eq!((displaced.moved[0].to.as_str(), displaced.pending), ("b", vec!["default/web-b".into()]));
    assert_eq!(summary.verdict, Verdict::OverCommitted);
}

#[test]
fn draining_the_only_node_of_its_kind_advises_one_like_it() {
    let nodes = [node("plain", "4/16Gi"), node("gpu", "4/16Gi nvidia.com/gpu=1")];
    let mut trainer = pod("train", "gpu", "1/1Gi nvidia.com/gpu=1").of(Kind::Deployment, "train");
    trainer.template.node_selector.insert("accelerator", "a10");
    let mut cluster = Cluster::new(nodes, [trainer]);
    cluster.nodes[1].labels.insert("accelerator", "a10");
    let remedies = cluster.report(&draining("gpu")).remedies;
    assert_eq!(remedies.iter().map(|remedy| remedy.label.as_str()).collect::<Vec<_>>(), ["Add 1 node like gpu"]);
}

#[test]
fn a_daemon_set_that_selects_no_node_does_not_block_its_chart() {
    let mut windows = Workload { name: "windows".into(), kind: Kind::DaemonSet, ..envelope("100m/1Gi", 1) };
    windows.template.node_selector.insert("kubernetes.io/os", "windows");
    let mut scenario = Scenario::of(windows);
    assert_eq!(two_busy_nodes().verdict(&scenario), Verdict::Blocked);
    scenario.workloads.push(envelope("1/1Gi", 2));
    let summary = two_busy_nodes().summary(&scenario);
    assert_eq!(summary.verdict, Verdict::Fits);
    assert!(warning(&summary, "no-node-selected").is_some());
    scenario.workloads[1].replicas = 9;
    assert_eq!(two_busy_nodes().verdict(&scenario), Verdict::TooLarge);
}

#[test]
fn a_manifest_of_a_running_workload_is_counted_on_top_and_says_so() {
    let mut web = Workload { name: "web".into(), kind: Kind::Deployment, ..envelope("3/1Gi", 2) };
    let on_top = two_busy_nodes().summary(&Scenario::of(web.clone()));
    assert_eq!((on_top.verdict, warning(&on_top, "already-running").is_some()), (Verdict::OverCommitted, true));
    web.resize = Some("default/web".into());
    web.strategy.recreates = Some(true);
    let replaced = two_busy_nodes().summary(&Scenario::of(web));
    assert_eq!((replaced.verdict, warning(&replaced, "already-running")), (Verdict::Fits, None));
}

#[test]
fn a_rolling_update_must_survive_stopping_its_least_helpful_replica_first() {
    // One new replica fits on `spare`. Stopping the old one on `full` frees too little for the next.
    let verdict = |names: [&str; 3]| {
        let old = names.map(|node| pod(&format!("web-{node}"), node, "2/1Gi").of(Kind::Deployment, "web"));
        let nodes = names.map(|name| node(name, if name == "full" { "2/16Gi" } else { "4/16Gi" }));
        let cluster = Cluster::new(nodes.into_iter().chain([node("spare", "3/16Gi")]), old);
        let mut web = cluster.planner().workload_of("default/web").unwrap();
        web.requests.set("cpu", 3000);
        let recreated = Workload { strategy: Strategy { recreates: Some(true), ..Strategy::default() }, ..web.clone() };
        [recreated, web].map(|web| cluster.verdict(&Scenario::of(web)) == Verdict::Fits)
    };
    assert_eq!(verdict(["full", "b", "c"]), [true, false]);
    assert_eq!(verdict(["b", "c", "full"]), [true, false]);
    assert_eq!(verdict(["a", "b", "c"]), [true, true]);
}

/// The surge leaves 750m on `a`. If both old replicas there stop first, they make room for only one new one.
#[test]
fn a_rolling_update_allows_for_two_old_replicas_of_one_node_stopping_first() {
    let verdict = |size_of_a| {
        let old = |name, node| pod(name, node, "500m/1Gi").of(Kind::Deployment, "web");
        let pods = [old("web-0", "a"), old("web-1", "a"), old("web-2", "b")];
        let cluster = Cluster::new([node("a", size_of_a), node("b", "1/8Gi")], pods);
        let mut web = cluster.planner().workload_of("default/web").unwrap();
        web.requests.set("cpu", 1000);
        cluster.verdict(&Scenario::of(Workload { surge: 1, ..web }))
    };
    assert_eq!(verdict("2750m/8Gi"), Verdict::OverCommitted);
    assert_eq!(verdict("3500m/8Gi"), Verdict::Fits);
}

#[test]
fn nothing_is_said_to_bind_when_nothing_limits_the_count() {
    let mut cluster = Cluster::new([node("a", "4/16Gi")], []);
    cluster.nodes[0].size =
        nodefit_core::NodeSize::from_allocatable(crate::support::cluster::size("4/16Gi"), Default::default());
    assert_eq!(cluster.summary(&Scenario::of(envelope("0/0", 1))).detail, "");
}

#[test]
fn a_job_that_ends_takes_its_terminating_pods_and_spares_a_deployment_of_its_name() {
    let ending = pod("etl-1", "a", "2/1Gi").of(Kind::Job, "etl").with(|pod| pod.status.terminating = true);
    let pods =
        [pod("etl-0", "a", "1/1Gi").of(Kind::Job, "etl"), ending, pod("api", "a", "1/1Gi").of(Kind::Deployment, "etl")];
    let cluster = Cluster::new([node("a", "4/16Gi")], pods);
    let mut scenario = Scenario::of(envelope("1/1Gi", 3));
    assert_eq!(cluster.report(&scenario).remedies[0].label, "Wait for default/etl to finish");
    scenario.edits.push(Edit::Finish { workloads: vec!["default/etl".into()] });
    assert_eq!(cluster.summary(&scenario).max_replicas, Some(3));
}

#[test]
fn resizing_the_workload_that_is_replaced_is_said_to_have_no_effect() {
    let cluster = Cluster::new([node("a", "4/16Gi")], [pod("etl-0", "a", "1/1Gi").of(Kind::Job, "etl")]);
    let mut scenario = Scenario::of(cluster.planner().workload_of("default/etl").unwrap());
    scenario.edits.push(Edit::ResizeWorkload { workload: "default/etl".into(), requests: size("9/1Gi") });
    assert!(warning(&cluster.summary(&scenario), "edit-replaced").is_some());
}
