//! What a pod's containers ask for, with the API server's defaulting and any resize in its status.

use std::sync::Arc;

use nodefit_core::{Container, Footprint, MEMORY, Pod, Resources, Role, SnapshotBuilder, parse_quantity_exact};

use super::fields::{only_keys, resources};
use crate::error::Result;
use crate::limits;
use crate::tree::Value;

/// Each container of a pod spec with its role, init containers first.
pub(super) fn containers(spec: Value<'_>) -> impl Iterator<Item = (Value<'_>, Role)> {
    let init = spec.get("initContainers").children().map(|container| {
        (container, if container.get("restartPolicy").text() == "Always" { Role::Sidecar } else { Role::Init })
    });
    init.chain(spec.get("containers").children().map(|container| (container, Role::App)))
}

pub(crate) fn footprint(spec: Value) -> Result<Footprint> {
    if !spec.get("containers").has_children() {
        return Err(spec.error("it has no containers"));
    }
    let count = containers(spec).count();
    limits::CONTAINERS.check(count, spec.line())?;
    let mut footprint = Footprint { containers: Vec::with_capacity(count), ..Footprint::default() };
    for (value, role) in containers(spec) {
        footprint.containers.push(container(value, role)?);
    }
    (footprint.pod_requests, footprint.pod_limits) = requests_and_limits(spec)?;
    for (resource, limit) in footprint.pod_limits.iter() {
        // Where containers request the resource, the pod's request defaults to their sum, as it is counted anyway.
        let is_summed = footprint.containers.iter().any(|container| container.requests.get(resource).is_some());
        if footprint.pod_requests.get(resource).is_none() && (!is_summed || resource.starts_with("hugepages-")) {
            footprint.pod_requests.set(resource, limit);
        }
    }
    footprint.overhead = resources(spec.get("overhead"))?;
    Ok(footprint)
}

fn container(value: Value, role: Role) -> Result<Container> {
    let (mut requests, limits) = requests_and_limits(value)?;
    let memory_from = if requests.get(MEMORY).is_some() { "requests" } else { "limits" };
    let memory = value.get("resources").get(memory_from).get(MEMORY).as_str();
    let exact = memory.and_then(|text| parse_quantity_exact(MEMORY, text.trim()).ok());
    for (resource, limit) in limits.iter() {
        if requests.get(resource).is_none() {
            requests.set(resource, limit);
        }
    }
    let memory_rounding = exact.map_or(0, |(_, rounding)| rounding);
    Ok(Container { name: value.get("name").text().into(), role, requests, limits, running: None, memory_rounding })
}

fn requests_and_limits(owner: Value) -> Result<(Resources, Resources)> {
    let both = owner.get("resources");
    only_keys(both, &["requests", "limits", "claims"])?;
    Ok((resources(both.get("requests"))?, resources(both.get("limits"))?))
}

/// Notes what the kubelet has given each running container, where a resize has made that differ from its spec.
pub(super) fn add_resizes(footprint: &mut Footprint, status: Value) -> Result<()> {
    for container in &mut footprint.containers {
        let reports = match container.role {
            Role::App => status.get("containerStatuses"),
            Role::Sidecar => status.get("initContainerStatuses"),
            Role::Init | Role::Prestart | Role::PrestartSidecar | Role::Poststop => continue,
        };
        limits::CONTAINERS.check(reports.children().count(), reports.line())?;
        let report = reports.children().find(|report| report.get("name").text() == container.name);
        if let Some(report) = report.filter(|report| report.get("resources").exists()) {
            let mut running = resources(report.get("resources").get("requests"))?;
            running.raise_to(&resources(report.get("allocatedResources"))?);
            container.running = (running != container.requests).then_some(running);
        }
    }
    if !footprint.pod_requests.is_empty() && status.get("resources").exists() {
        let mut running = resources(status.get("resources").get("requests"))?;
        running.raise_to(&resources(status.get("allocatedResources"))?);
        footprint.pod_running = (running != footprint.pod_requests).then_some(running);
    }
    let is_infeasible = |condition: Value| {
        condition.get("reason").text() == "Infeasible" && condition.get("type").text() == "PodResizePending"
    };
    footprint.resize_infeasible =
        status.get("resize").text() == "Infeasible" || status.get("conditions").children().any(is_infeasible);
    Ok(())
}

/// Marks the pods that are being resized with the rule of the cluster's release. Nodes that state none get the newest.
pub(super) fn settle_resizes(builder: &mut SnapshotBuilder) {
    /// The first in which a resize counts for the pod as a whole.
    const RELEASE: u16 = 37;
    let nodes = builder.nodes();
    if nodes.is_empty() || nodes.iter().filter_map(|node| node.release).max().is_some_and(|newest| newest < RELEASE) {
        return;
    }
    let is_resizing = |pod: &&Arc<Pod>| pod.footprint.containers.iter().any(|container| container.running.is_some());
    let resizing: Vec<_> = builder.pods().iter().filter(is_resizing).cloned().collect();
    for pod in resizing {
        let footprint =
            builder.share_footprint(Footprint { resizes_as_a_whole: true, ..Footprint::clone(&pod.footprint) });
        builder.add_pod(Pod { footprint, ..Pod::clone(&pod) });
    }
}
