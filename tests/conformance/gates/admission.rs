//! Admission that no recording covers: meshes, managed clusters, releases, and kinds that were not listed.

use nodefit_core::{Assumption, CPU, MEMORY, MIB, Verdict};
use serde_json::{Value, json};

use super::objects::{ask, containers, has_warning, manifest, node, object, planner, pod, scenario, summary, with};

fn namespace(metadata: Value) -> Value {
    with(json!({"kind": "Namespace", "metadata": {"name": "shop"}}), json!({"metadata": metadata}))
}

fn web(pod_metadata: Value) -> [Value; 1] {
    [with(manifest("Deployment", "web", 1, containers("1")), json!({"spec": {"template": {"metadata": pod_metadata}}}))]
}

fn with_istio() -> Vec<Value> {
    vec![node("a", "east"), namespace(json!({"labels": {"istio-injection": "enabled"}}))]
}

#[test]
fn a_sidecar_of_unknown_size_is_unverified_until_one_is_assumed() {
    let (planner, mut scenario) = (planner(&with_istio()), scenario(&web(json!({}))));
    assert_eq!(summary(&planner, &scenario).verdict, Verdict::Unverified);
    scenario.assume(Assumption::DefaultSidecar);
    assert_eq!(summary(&planner, &scenario).max_replicas, Some(3));
    scenario.assume(Assumption::NoSidecar);
    assert_eq!((summary(&planner, &scenario).max_replicas, scenario.assumptions.len()), (Some(4), 1));
}

#[test]
fn annotations_size_a_sidecar_or_turn_it_off() {
    let sized = json!({"sidecar.istio.io/proxyCPU": "500m", "sidecar.istio.io/proxyMemory": "64Mi"});
    let requests = ask(&with_istio(), &web(json!({"annotations": sized}))).workloads[0].requests.clone();
    assert_eq!([requests.amount(CPU), requests.amount(MEMORY)], [1500, 64 * MIB]);
    assert_eq!(ask(&with_istio(), &web(json!({"labels": {"sidecar.istio.io/inject": "false"}}))).max_replicas, Some(4));

    let linkerd = [node("a", "east"), namespace(json!({"annotations": {"linkerd.io/inject": "enabled"}}))];
    let sized = json!({"config.linkerd.io/proxy-cpu-request": "1", "config.linkerd.io/proxy-memory-request": "20Mi"});
    assert_eq!(ask(&linkerd, &web(json!({"annotations": sized}))).max_replicas, Some(2));
    assert_eq!(ask(&linkerd, &web(json!({}))).verdict, Verdict::Unverified);
}

#[test]
fn a_manifest_that_replaces_a_running_workload_gets_its_sidecar_again() {
    let mut running = pod("web-0", "StatefulSet/web", "a", "1");
    let proxy = json!({"name": "istio-proxy", "resources": {"requests": {"cpu": "250m"}}});
    running["spec"]["containers"].as_array_mut().unwrap().push(proxy);
    let planner = planner(&[with_istio(), vec![running]].concat());
    let mut replacing = scenario(&web(json!({})));
    replacing.workloads[0].resize = Some("shop/web".into());
    let as_it_runs = nodefit_core::Scenario::of(planner.workload_of("shop/web").unwrap());
    for scenario in [replacing, as_it_runs] {
        assert_eq!(summary(&planner, &scenario).workloads[0].requests.amount(CPU), 1250);
    }
}

#[test]
fn a_namespace_among_the_manifests_asks_for_its_sidecar_too() {
    let manifests = [&web(json!({}))[..], &with_istio()[1..]].concat();
    assert_eq!(ask(&[node("a", "east")], &manifests).verdict, Verdict::Unverified);
}

#[test]
fn a_limit_range_among_the_manifests_gives_defaults_and_a_floor() {
    let item = json!({"type": "Container", "defaultRequest": {"cpu": "2"}, "min": {"cpu": "500m"}});
    let range = object("LimitRange", "range", json!({"spec": {"limits": [item]}}));
    let summary =
        ask(&[node("a", "east")], &[range, manifest("Deployment", "web", 1, json!({"containers": [{"name": "app"}]}))]);
    assert_eq!((summary.max_replicas, summary.floor.amount(CPU)), (Some(2), 500));
}

#[test]
fn memory_in_thousandths_of_a_byte_is_questioned() {
    let spec = json!({"containers": [{"name": "app", "resources": {"requests": {"memory": "400m"}}}]});
    assert!(has_warning(&ask(&[node("a", "east")], &[manifest("Deployment", "web", 1, spec)]), "tiny-memory"));
}

#[test]
fn a_release_newer_than_the_rules_is_named() {
    let is_warned = |release: &str| {
        let node = with(node("a", "east"), json!({"status": {"nodeInfo": {"kubeletVersion": release}}}));
        has_warning(&ask(&[node], &web(json!({}))), "newer-release")
    };
    assert_eq!(["v1.28.3-eks-e71965b", "v1.37.0", "v1.38.1-gke.100"].map(is_warned), [false, false, true]);
}

#[test]
fn a_kind_that_may_not_be_listed_spoils_nothing_else() {
    let list = json!({"kind": "List", "items": [node("a", "east"), pod("web-0", "StatefulSet/web", "a", "1")]});
    let verdict = |kind: &str| {
        let error = format!(
            "Error from server (Forbidden): {kind} is forbidden: User \"dev\" cannot list resource \"{kind}\" in API group \"\" at the cluster scope"
        );
        let snapshot =
            nodefit_import::read_snapshot("paste", format!("{list:#}\n{error}\n").as_bytes()).unwrap().snapshot;
        let summary = summary(&crate::support::planner_with_selectors(snapshot), &scenario(&web(json!({}))));
        (summary.verdict, has_warning(&summary, "kind-not-listed"))
    };
    assert_eq!(verdict("resourcequotas"), (Verdict::Fits, true));
    assert_eq!(verdict("pods"), (Verdict::Unverified, false));
}
