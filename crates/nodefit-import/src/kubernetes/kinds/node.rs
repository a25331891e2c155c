//! A node's size, labels and taints.

use nodefit_core::{CPU, MEMORY, Node, NodeSize, Taint};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::{Result, quote};
use crate::kubernetes::cluster::Cluster;
use crate::kubernetes::describe::capacity_only;
use crate::kubernetes::fields::{do_not_disrupt, flag, labels, names, required_name, resources};
use crate::kubernetes::shape::{CONDITION, SET_BY_KUBELET};
use crate::kubernetes::template::{each, effect};
use crate::output::Output;
use crate::shape::Shape::{List, Only, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "Node",
    spec: &[("taints", List(&Scalars)), ("unschedulable", Scalar)],
    status: &[
        ("conditions", List(&CONDITION)),
        ("allocatable", Scalars),
        ("capacity", Scalars),
        ("nodeInfo", Only(&[("kubeletVersion", Scalar)])),
        ("declaredFeatures", List(&Scalar)),
    ],
    recognise: Some(recognise),
    report_misspelling: true,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object { add, finish: None },
    in_manifests: InManifests::Skipped,
};

fn recognise(object: Value) -> bool {
    let status = object.get("status");
    let is_claim = object.get("spec").get("accessModes").exists();
    !is_claim && (status.get("allocatable").exists() || status.get("capacity").exists())
}

/// A node's object says nothing of its use, so what another piece said of that stays.
fn add(cluster: &mut Cluster, object: Value, output: &mut Output) -> Result<()> {
    let mut node = read(object)?;
    cluster.lists.note_node(&node.name);
    let status = object.get("status");
    output.scope.has_real_nodes |= object.get("metadata").get("annotations").get(SET_BY_KUBELET).exists();
    if !status.get("allocatable").exists() {
        output.gap(Some(status.line()), "estimated-size", &capacity_only(&format!("node {}", quote(&node.name))));
    }
    if let Some(known) = output.builder.node_mut(&node.name) {
        let Node { usage, reported_held, reported_limits, live, .. } = std::mem::take(known);
        node = Node { usage, reported_held, reported_limits, live, ..node };
    }
    output.add_node(node)
}

fn read(object: Value) -> Result<Node> {
    let (metadata, spec, status) = (object.get("metadata"), object.get("spec"), object.get("status"));
    let allocatable =
        resources(status.get(if status.get("allocatable").exists() { "allocatable" } else { "capacity" }))?;
    if let Some(resource) = [CPU, MEMORY].iter().find(|resource| allocatable.get(resource).is_none()) {
        return Err(status.error(format!("it has no {resource} in status.allocatable")));
    }
    let ready = status.get("conditions").children().find(|condition| condition.get("type").text() == "Ready");
    let size = NodeSize::from_allocatable(allocatable, resources(status.get("capacity"))?);
    Ok(Node {
        labels: labels(metadata.get("labels"))?,
        taints: each(spec.get("taints"), taint)?,
        cordoned: flag(spec.get("unschedulable"))?,
        not_ready: ready.is_some_and(|ready| !ready.get("status").text().eq_ignore_ascii_case("true")),
        release: minor_release(status.get("nodeInfo").get("kubeletVersion").text()),
        features: names(status.get("declaredFeatures")),
        do_not_disrupt: do_not_disrupt(metadata),
        ..Node::new(required_name(metadata, "name")?, size)
    })
}

/// 34 for `v1.34.3-eks-a737599`.
fn minor_release(version: &str) -> Option<u16> {
    version.strip_prefix("v1.")?.split('.').next()?.parse().ok()
}

fn taint(value: Value) -> Result<Taint> {
    let effect = effect(value)?.ok_or_else(|| value.error("a taint has no effect"))?;
    Ok(Taint { key: required_name(value, "key")?, value: value.get("value").text().into(), effect })
}
