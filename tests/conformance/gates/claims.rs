//! Volumes and devices in questions that the recordings do not ask, and where the input lacks their objects.

use std::sync::Arc;

use nodefit_core::{CPU, CheckName, CheckState, Edit, Gate, Planner, RemedyKind, Scenario, Verdict};
use serde_json::{Value, json};

use super::objects::{
    ZONE, after, ask, containers, drain, has_warning, manifest, node, object, planner, pod, scenario, summary, with,
};

fn mounting(claim: &str) -> Value {
    json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]})
}

fn database(node: &str, cpu: &str) -> Value {
    with(pod("db-0", "StatefulSet/db", node, cpu), json!({"spec": mounting("data-db-0")}))
}

/// The database's claim, bound to a volume in the zone `east`.
fn bound_in_east() -> Vec<Value> {
    let spec =
        json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}, "volumeName": "disk"});
    let bound = json!({"annotations": {"pv.kubernetes.io/bind-completed": "yes"}});
    let in_east = json!([{"matchExpressions": [{"key": ZONE, "operator": "In", "values": ["east"]}]}]);
    let volume = json!({
        "claimRef": {"namespace": "shop", "name": "data-db-0"},
        "nodeAffinity": {"required": {"nodeSelectorTerms": in_east}},
    });
    vec![
        object(
            "PersistentVolumeClaim",
            "data-db-0",
            json!({"metadata": bound, "spec": spec, "status": {"phase": "Bound"}}),
        ),
        object("PersistentVolume", "disk", json!({"spec": volume, "status": {"phase": "Bound"}})),
    ]
}

#[test]
fn with_no_volumes_in_the_input_a_displaced_pod_stays_in_its_zone() {
    let summary = after(&[node("a", "east"), node("b", "west"), node("c", "east"), database("a", "1")], drain("a"));
    assert_eq!((summary.verdict, summary.displaced.as_ref().unwrap().moved[0].to.as_str()), (Verdict::Fits, "c"));
    assert!(has_warning(&summary, "volumes-unknown"));
    let only_elsewhere = [node("a", "east"), node("b", "west"), database("a", "1")];
    assert_eq!(after(&only_elsewhere, drain("a")).verdict, Verdict::Unverified);
    let resilience = planner(&only_elsewhere)
        .report(&Scenario { edits: vec![Edit::RemoveNode { node: "a".into() }], ..Scenario::default() });
    assert_eq!(resilience.unwrap().summary.verdict, Verdict::Unverified);
}

#[test]
fn a_displaced_pod_keeps_its_volume_and_the_remedy_adds_a_node_there() {
    let items = [vec![node("a", "east"), node("b", "west"), database("a", "1")], bound_in_east()].concat();
    let (planner, scenario) = (planner(&items), Scenario { edits: vec![drain("a")], ..Scenario::default() });
    let report = planner.report(&scenario).unwrap();
    assert!(report.summary.verdict.is_refusal());
    let remedy = report.remedies.iter().find(|remedy| remedy.kind == RemedyKind::AddNodes).unwrap();
    assert!(remedy.label.contains("in east"), "{}", remedy.label);

    let mut losses = planner.resilience(&Scenario::default()).unwrap();
    while !losses.step() {}
    assert_eq!(losses.finish().nodes.survives, Some(false));
}

#[test]
fn a_limit_range_stops_a_statefulset_at_its_first_new_claim() {
    let item = json!({"type": "PersistentVolumeClaim", "max": {"storage": "20Gi"}});
    let range = object("LimitRange", "range", json!({"spec": {"limits": [item]}}));
    let class =
        object("StorageClass", "disk", json!({"provisioner": "disk", "volumeBindingMode": "WaitForFirstConsumer"}));
    let cluster = [vec![node("a", "east"), range, class], bound_in_east()].concat();
    let set = |name, replicas| {
        let claim = json!({"storageClassName": "disk", "resources": {"requests": {"storage": "50Gi"}}});
        let templates = json!([{"metadata": {"name": "data"}, "spec": claim}]);
        let set = manifest("StatefulSet", name, replicas, containers("100m"));
        ask(&cluster, &[with(set, json!({"spec": {"volumeClaimTemplates": templates}}))])
    };
    for (name, replicas, verdict, most, failed_checks) in [
        ("db", 1, Verdict::Fits, 1, vec![]),
        ("db", 2, Verdict::Blocked, 1, vec![CheckName::Admission]),
        ("other", 1, Verdict::Blocked, 0, vec![CheckName::Admission]),
    ] {
        let summary = set(name, replicas);
        let found = (summary.verdict, summary.max_replicas, summary.stopped_by);
        assert_eq!(found, (verdict, Some(most), Some(Gate::LimitRange)), "{replicas} of {name}");
        let failed = summary.checks.iter().filter(|check| check.state == CheckState::Failed).map(|check| check.name);
        assert_eq!(failed.collect::<Vec<_>>(), failed_checks);
    }
    assert!(set("db", 2).detail.contains("the claim data requests 50Gi, and shop/range allows at most 20Gi"));
}

#[test]
fn a_claim_that_states_no_size_is_refused() {
    let item = json!({"type": "PersistentVolumeClaim", "min": {"storage": "1Gi"}});
    let range = object("LimitRange", "range", json!({"spec": {"limits": [item]}}));
    let claim = object("PersistentVolumeClaim", "data", json!({"spec": {"accessModes": ["ReadWriteOnce"]}}));
    let web = manifest("Deployment", "web", 1, with(containers("100m"), mounting("data")));
    for cluster in [vec![node("a", "east")], vec![node("a", "east"), range]] {
        let summary = ask(&cluster, &[claim.clone(), web.clone()]);
        assert_eq!((summary.verdict, summary.stopped_by), (Verdict::Blocked, Some(Gate::Admission)));
        assert!(summary.detail.contains("the claim data requests no storage"), "{}", summary.detail);
    }
}

#[test]
fn a_resized_statefulset_must_fit_where_its_volume_is() {
    let filler = pod("other-0", "StatefulSet/other", "a", "2");
    let cluster = vec![node("a", "east"), node("b", "west"), database("a", "1"), filler];
    let resized = |items: &[Value], cpu| {
        let planner = planner(items);
        let mut workload = planner.workload_of("shop/db").unwrap();
        workload.requests.set(CPU, cpu);
        summary(&planner, &Scenario::of(workload)).verdict
    };
    let with_volumes = [cluster.clone(), bound_in_east()].concat();
    assert_eq!([resized(&with_volumes, 2000), resized(&with_volumes, 3000)], [Verdict::Fits, Verdict::OverCommitted]);
    assert_eq!([resized(&cluster, 2000), resized(&cluster, 3000)], [Verdict::Fits, Verdict::Unverified]);
}

#[test]
fn replicas_on_several_nodes_that_share_a_disk_are_warned_about() {
    let items = [vec![node("a", "east"), node("b", "east")], bound_in_east()].concat();
    let is_warned = |replicas| {
        let summary =
            ask(&items, &[manifest("Deployment", "web", replicas, with(containers("3"), mounting("data-db-0")))]);
        summary.warnings.iter().any(|warning| warning.message.contains("ReadWriteOnce"))
    };
    assert_eq!([is_warned(1), is_warned(2)], [false, true]);
}

fn gpus_on(node: &str) -> Vec<Value> {
    let devices = json!([{"name": "gpu-0", "attributes": {"model": {"string": "L4"}}}]);
    let pool = json!({"name": node, "generation": 1, "resourceSliceCount": 1});
    let slice = json!({"spec": {"driver": "gpu.example.com", "nodeName": node, "pool": pool, "devices": devices}});
    vec![object("DeviceClass", "gpu", json!({"spec": {}})), object("ResourceSlice", node, slice)]
}

fn asking_for(expression: &str, replicas: u32) -> [Value; 2] {
    let request = json!({"name": "gpu", "exactly": {"deviceClassName": "gpu", "selectors": [{"cel": {"expression": expression}}]}});
    let claims = json!({"resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "one"}]});
    [
        object("ResourceClaimTemplate", "one", json!({"spec": {"spec": {"devices": {"requests": [request]}}}})),
        manifest("Deployment", "train", replicas, with(containers("1"), claims)),
    ]
}

const IS_L4: &str = "device.attributes['gpu.example.com'].model == 'L4'";

#[test]
fn a_selector_that_cannot_be_evaluated_is_unverified() {
    let items = [vec![node("a", "east")], gpus_on("a")].concat();
    assert_eq!(ask(&items, &asking_for(IS_L4, 1)).verdict, Verdict::Fits);
    assert_eq!(ask(&items, &asking_for("url(device.driver).getHost() == ''", 1)).verdict, Verdict::Unverified);
    let without_cel = Planner::new(Arc::clone(planner(&items).snapshot()));
    assert_eq!(summary(&without_cel, &scenario(&asking_for(IS_L4, 1))).verdict, Verdict::Unverified);
}

#[test]
fn a_resource_claim_with_no_devices_in_the_input_is_unverified_unless_room_refuses_it() {
    let summary = ask(&[node("a", "east")], &asking_for(IS_L4, 1));
    assert_eq!(summary.verdict, Verdict::Unverified);
    assert!(summary.checks.iter().any(|check| check.command.as_ref().is_some_and(|it| it.contains("resourceslices"))));
    assert_eq!(ask(&[node("a", "east")], &asking_for(IS_L4, 5)).verdict, Verdict::TooLarge);
}

#[test]
fn a_node_that_is_added_has_the_devices_of_the_one_it_copies() {
    let planner = planner(&[vec![node("a", "east"), node("b", "east")], gpus_on("a")].concat());
    let remedies = planner.remedies(&scenario(&asking_for(IS_L4, 3)));
    assert!(remedies.iter().any(|remedy| remedy.label.starts_with("Add 2 nodes like a")), "{remedies:?}");
}
