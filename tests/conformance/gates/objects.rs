//! Kubernetes objects in a line each, read by the importer as a user's are. All are in the namespace `shop`.

use nodefit_core::{Edit, Name, Planner, Scenario, Summary};
use nodefit_import::{read_snapshot, read_workloads};
use serde_json::{Value, json};

use crate::support::planner_with_selectors;

pub(super) const ZONE: &str = "topology.kubernetes.io/zone";

pub(super) fn object(kind: &str, name: &str, fields: Value) -> Value {
    with(json!({"kind": kind, "metadata": {"name": name, "namespace": "shop"}}), fields)
}

/// Lays `fields` over `base`, map by map.
pub(super) fn with(mut base: Value, fields: Value) -> Value {
    let (Value::Object(own), Value::Object(others)) = (&mut base, fields.clone()) else { return fields };
    for (key, value) in others {
        let merged = with(own.remove(&key).unwrap_or_default(), value);
        own.insert(key, merged);
    }
    base
}

/// It has 4 CPU and 16Gi.
pub(super) fn node(name: &str, zone: &str) -> Value {
    let labels = json!({"kubernetes.io/hostname": name, ZONE: zone});
    let status = json!({"allocatable": {"cpu": "4", "memory": "16Gi", "pods": "110"}});
    json!({"kind": "Node", "metadata": {"name": name, "labels": labels}, "status": status})
}

pub(super) fn containers(cpu: &str) -> Value {
    json!({"containers": [{"name": "app", "resources": {"requests": {"cpu": cpu}}}]})
}

/// A running pod of the controller `owner`, which is given as `Kind/name`.
pub(super) fn pod(name: &str, owner: &str, node: &str, cpu: &str) -> Value {
    let (kind, owner) = owner.split_once('/').unwrap();
    let metadata = json!({"ownerReferences": [{"kind": kind, "name": owner, "controller": true}]});
    let spec = with(containers(cpu), json!({"nodeName": node}));
    object("Pod", name, json!({"metadata": metadata, "spec": spec, "status": {"phase": "Running"}}))
}

pub(super) fn manifest(kind: &str, name: &str, replicas: u32, pod_spec: Value) -> Value {
    object(kind, name, json!({"spec": {"replicas": replicas, "template": {"spec": pod_spec}}}))
}

pub(super) fn quota(hard: Value, used: Value) -> Value {
    object("ResourceQuota", "team", json!({"spec": {"hard": hard}, "status": {"hard": hard, "used": used}}))
}

fn list(items: &[Value]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

/// The pod list is known to be whole, even if it is empty.
pub(super) fn planner(items: &[Value]) -> Planner {
    let text = list(items) + r#"{"apiVersion": "v1", "kind": "PodList", "items": []}"#;
    planner_with_selectors(read_snapshot("cluster", text.as_bytes()).unwrap().snapshot)
}

pub(super) fn scenario(manifests: &[Value]) -> Scenario {
    let workloads = read_workloads("manifests", list(manifests).as_bytes()).unwrap().workloads;
    Scenario { workloads, ..Scenario::default() }
}

pub(super) fn summary(planner: &Planner, scenario: &Scenario) -> Summary {
    planner.evaluate(scenario).unwrap().summary().clone()
}

pub(super) fn ask(items: &[Value], manifests: &[Value]) -> Summary {
    summary(&planner(items), &scenario(manifests))
}

pub(super) fn after(items: &[Value], edit: Edit) -> Summary {
    summary(&planner(items), &Scenario { edits: vec![edit], ..Scenario::default() })
}

pub(super) fn drain(node: &str) -> Edit {
    Edit::Drain { node: Name::from(node) }
}

pub(super) fn has_warning(summary: &Summary, code: &str) -> bool {
    summary.warnings.iter().any(|warning| warning.code == code)
}
