//! Quotas in questions that the recordings do not ask: resizes, rollouts, installs and what-ifs.

use nodefit_core::{CPU, Edit, Gate, Resources, Scenario, Verdict};
use serde_json::{Value, json};

use super::objects::{after, ask, containers, manifest, node, object, planner, pod, quota, scenario, summary, with};

/// Two replicas of 1 CPU run under a quota of 3, on nodes with room to spare.
fn cluster() -> Vec<Value> {
    vec![
        node("a", "east"),
        node("b", "east"),
        pod("web-0", "StatefulSet/web", "a", "1"),
        pod("web-1", "StatefulSet/web", "b", "1"),
        quota(json!({"requests.cpu": "3"}), json!({"requests.cpu": "2"})),
    ]
}

#[test]
fn a_resized_workload_gets_its_own_quota_back_but_a_surge_does_not() {
    let planner = planner(&cluster());
    let resized = |cpu, surge| {
        let mut workload = planner.workload_of("shop/web").unwrap();
        workload.requests.set(CPU, cpu);
        workload.surge = surge;
        summary(&planner, &Scenario::of(workload))
    };
    assert_eq!(resized(1500, 0).verdict, Verdict::Fits);
    assert_eq!(resized(1000, 0).ceiling.side(CPU), Some(1500));
    assert_eq!(resized(1501, 0).verdict, Verdict::Blocked);
    assert_eq!(resized(1000, 1).verdict, Verdict::Fits);
    assert_eq!(resized(1001, 1).verdict, Verdict::Blocked);
}

#[test]
fn what_ifs_are_charged_and_refunded() {
    let scale = |replicas| after(&cluster(), Edit::ScaleWorkload { workload: "shop/web".into(), replicas }).verdict;
    assert_eq!([scale(3), scale(4)], [Verdict::Fits, Verdict::Blocked]);
    let resize = |cpu| {
        let requests = Resources::default().with(CPU, cpu);
        after(&cluster(), Edit::ResizeWorkload { workload: "shop/web".into(), requests }).verdict
    };
    assert_eq!([resize(1500), resize(1600)], [Verdict::Fits, Verdict::Blocked]);

    let mut scenario = scenario(&[manifest("Deployment", "api", 1, containers("1"))]);
    assert_eq!(summary(&planner(&cluster()), &scenario).max_replicas, Some(1));
    scenario.edits.push(Edit::Finish { workloads: vec!["shop/web".into()] });
    assert_eq!(summary(&planner(&cluster()), &scenario).max_replicas, Some(3));
}

#[test]
fn an_installs_workloads_share_the_quota() {
    let install = |cpu| ["api", "worker"].map(|name| manifest("Deployment", name, 1, containers(cpu)));
    assert_eq!(ask(&cluster(), &install("500m")).verdict, Verdict::Fits);
    let refused = ask(&cluster(), &install("600m"));
    assert_eq!((refused.verdict, refused.ceiling.side(CPU)), (Verdict::Blocked, Some(400)));
}

#[test]
fn a_daemonset_is_charged_for_each_node() {
    let verdict = |cpu| ask(&cluster(), &[manifest("DaemonSet", "agent", 1, containers(cpu))]).verdict;
    assert_eq!([verdict("500m"), verdict("501m")], [Verdict::Fits, Verdict::Blocked]);
}

#[test]
fn a_ratio_or_a_priority_does_not_get_past_a_quota() {
    let mut scenario = scenario(&[manifest("Deployment", "api", 2, with(containers("1"), json!({"priority": 1000})))]);
    scenario.policy.cpu_ratio = Some(nodefit_core::Ratio::percent(400));
    let summary = summary(&planner(&cluster()), &scenario);
    assert_eq!((summary.verdict, summary.stopped_by), (Verdict::Blocked, Some(Gate::Quota)));
}

#[test]
fn a_quota_in_the_manifests_counts_the_pods_that_already_run() {
    let own = object("ResourceQuota", "chart", json!({"spec": {"hard": {"pods": "3"}}}));
    let summary = ask(&cluster()[..4], &[own, manifest("Deployment", "api", 2, containers("100m"))]);
    assert_eq!((summary.verdict, summary.max_replicas), (Verdict::Blocked, Some(1)));
}

#[test]
fn a_quota_on_limits_is_met_by_setting_them() {
    let items = [node("a", "east"), quota(json!({"limits.cpu": "3"}), json!({"limits.cpu": "0"}))];
    let (planner, mut scenario) = (planner(&items), scenario(&[manifest("Deployment", "api", 1, containers("1"))]));
    assert_eq!(summary(&planner, &scenario).max_replicas, Some(0));
    let remedies = planner.remedies(&scenario);
    remedies.iter().find(|remedy| remedy.kind == nodefit_core::RemedyKind::SetLimits).unwrap().apply(&mut scenario);
    assert_eq!(summary(&planner, &scenario).max_replicas, Some(3));
}

#[test]
fn other_objects_are_charged_once_and_leave_no_name() {
    let key = "count/gadgets.acme.example";
    let gadget = |name| object("Gadget", name, json!({"apiVersion": "acme.example/v1"}));
    let planner = planner(&[node("a", "east"), quota(json!({key: "2"}), json!({key: "1"}))]);
    let [api, worker] = ["api", "worker"].map(|name| manifest("Deployment", name, 1, containers("1")));
    let secret = object("Secret", "root-login", json!({"stringData": {"password": "hunter2"}}));

    let repeated = scenario(&[gadget("one"), api.clone(), gadget("one"), worker, secret]);
    assert_eq!(summary(&planner, &repeated).verdict, Verdict::Fits);
    let saved = serde_json::to_string(&repeated).unwrap();
    assert!(!saved.contains("root-login") && !saved.contains("hunter2"), "{saved}");

    let two = scenario(&[gadget("one"), gadget("two"), api]);
    assert_eq!(summary(&planner, &two).verdict, Verdict::Blocked);
    let (snapshot, hidden) = planner.hide_names(&two);
    let saved = serde_json::to_string(&(snapshot.to_part(), &hidden)).unwrap();
    assert!(!saved.contains("acme"), "{saved}");
    assert_eq!(summary(&nodefit_core::Planner::new(snapshot.into()), &hidden).verdict, Verdict::Blocked);
}
