//! Nodes and the cluster-wide objects that bear on placement.

use nodefit_core::{
    CPU, DisruptionBudget, Envelope, MEMORY, Namespace, Node, NodeSize, PriorityClass, Resources, RuntimeClass, Taint,
    parse_quantity,
};

use super::fields::{flag, labels, required_name, resources};
use super::shape::SELECTOR;
use super::template::{each, effect, namespace, never_preempts, selector, toleration};
use crate::error::Result;
use crate::limits;
use crate::tree::Value;

pub(super) fn node(object: Value) -> Result<Node> {
    let (metadata, spec, status) = (object.get("metadata"), object.get("spec"), object.get("status"));
    let allocatable = resources(status.get("allocatable"))?;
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
        ..Node::new(required_name(metadata, "name")?, size)
    })
}

fn taint(value: Value) -> Result<Taint> {
    let effect = effect(value)?.ok_or_else(|| value.error("a taint has no effect"))?;
    Ok(Taint { key: required_name(value, "key")?, value: value.get("value").text().into(), effect })
}

pub(super) fn priority_class(object: Value) -> Result<PriorityClass> {
    Ok(PriorityClass {
        name: required_name(object.get("metadata"), "name")?,
        value: object.get("value").integer()?.unwrap_or(0),
        global_default: flag(object.get("globalDefault"))?,
        never_preempts: never_preempts(object)?,
    })
}

pub(super) fn runtime_class(object: Value) -> Result<RuntimeClass> {
    let scheduling = object.get("scheduling");
    Ok(RuntimeClass {
        name: required_name(object.get("metadata"), "name")?,
        overhead: resources(object.get("overhead").get("podFixed"))?,
        node_selector: labels(scheduling.get("nodeSelector"))?,
        tolerations: each(scheduling.get("tolerations"), toleration)?,
    })
}

pub(super) fn namespace_object(object: Value) -> Result<Namespace> {
    let metadata = object.get("metadata");
    Ok(Namespace { name: required_name(metadata, "name")?, labels: labels(metadata.get("labels"))? })
}

pub(super) fn budget(object: Value) -> Result<DisruptionBudget> {
    let (metadata, status, pods) = (object.get("metadata"), object.get("status"), object.get("spec").get("selector"));
    SELECTOR.check(pods)?;
    Ok(DisruptionBudget {
        namespace: namespace(metadata),
        name: required_name(metadata, "name")?,
        selector: selector(pods)?,
        allowed: status.get("disruptionsAllowed").integer()?.unwrap_or(0),
        disrupted: status.get("disruptedPods").children().map(|pod| pod.key().into()).collect(),
    })
}

pub(super) fn is_jobs_manager(deployment: &str) -> bool {
    deployment == "jobs-manager" || deployment.ends_with("-jobs-manager")
}

/// The size of run that a jobs manager is set to start. Only the amounts are kept, never the variables' text.
pub(super) fn envelope(namespace: &str, deployment: &str, spec: Value) -> Envelope {
    let requests = spec.get("containers").children().next().and_then(|container| {
        let variable = |name| container.get("env").children().filter(|each| each.get("name").text() == name).last();
        let mut requests = amounts(variable("RESOURCE_REQUESTS")?.get("value").text())?;
        requests.get(CPU).and(requests.get(MEMORY))?;
        requests.overlay(&amounts(variable("GPU_REQUESTS").map_or("", |gpus| gpus.get("value").text()))?);
        Some(requests)
    });
    Envelope { source: format!("{namespace}/{deployment}").into(), requests }
}

/// Reads `cpu=2,memory=8Gi`.
fn amounts(list: &str) -> Option<Resources> {
    let pairs = list.split(',').map(str::trim).filter(|pair| !pair.is_empty());
    limits::RESOURCES.check_total(pairs.clone().count()).ok()?;
    pairs
        .map(|pair| {
            let (resource, amount) = pair.split_once('=')?;
            Some((resource.trim(), parse_quantity(resource.trim(), amount.trim()).ok()?))
        })
        .collect()
}
