//! Nodes that an edit adds, and the pods that every node gets.

use std::sync::Arc;

use super::running::model_replica;
use crate::rules::{Rules, Screening};
use crate::{
    CPU, DISK, HOSTNAME_LABEL, Kind, Labels, MEMORY, Name, Node, NodeSize, PODS, Phase, Pod, Resources, Usage,
};

/// A healthy, empty node. Whatever `allocatable` changes keeps the reservation of the node it is like.
pub(super) fn new_node(
    name: Name,
    like: Option<&Node>,
    allocatable: &Resources,
    labels: &Labels,
    is_known: bool,
) -> Node {
    let mut node = Node { name, cordoned: false, not_ready: false, ..like.cloned().unwrap_or_default() };
    node.size = resized(&node.size, allocatable);
    node.taints.retain(|taint| !taint.key.starts_with("node.kubernetes.io/"));
    node.labels.insert(HOSTNAME_LABEL, node.name.clone());
    labels.iter().for_each(|(key, value)| node.labels.insert(key.clone(), value.clone()));
    (node.reported_limits, node.live) = Default::default();
    let stated = node.size.allocatable().iter().map(|(name, _)| name.as_str()).chain([CPU, MEMORY, DISK, PODS]);
    let nothing = stated.map(|name| (name, 0)).collect();
    (node.usage, node.reported_held) = match is_known {
        true => (Usage::Reported, nothing),
        false => (Usage::FromPods, Resources::default()),
    };
    node
}

pub(super) fn resized(size: &NodeSize, changes: &Resources) -> NodeSize {
    let (mut allocatable, mut capacity) = (size.allocatable().clone(), size.capacity().clone());
    for (name, amount) in changes.iter() {
        let reserved = (capacity.amount(name) - allocatable.amount(name)).max(0);
        allocatable.set(name, amount);
        capacity.set(name, amount.saturating_add(reserved));
    }
    NodeSize::from_allocatable(allocatable, capacity)
}

/// One pod of each DaemonSet that takes `node`, and the static pods of the node it is like.
pub(super) fn node_agents(
    pods: &[&Arc<Pod>],
    nodes: usize,
    node: &Node,
    like: Option<&Name>,
    rules: &dyn Rules,
) -> Vec<Arc<Pod>> {
    let is_on_like = |pod: &Pod| like.is_some() && pod.status.node.as_ref() == like;
    let mut members = Vec::new();
    let mut agents = Vec::new();
    for &pod in pods.iter().filter(|pod| pod.status.phase != Phase::Finished && !pod.status.terminating) {
        match &pod.template.owner {
            Some(owner) if owner.kind == Kind::StaticPod && is_on_like(pod) => agents.push(pod.clone()),
            Some(owner) if owner.kind == Kind::DaemonSet => {
                members.push(((&pod.template.namespace, owner.name.as_str()), pod))
            }
            // Describe text names no owners, but a DaemonSet's pods share all of their name except its last part.
            None if pod.template.opaque => {
                let stem = pod.name.rsplit_once('-').map_or(pod.name.as_str(), |(stem, _)| stem);
                members.push(((&pod.template.namespace, stem), pod));
            }
            _ => {}
        }
    }
    crate::sort_by(&mut members, |left, right| left.0.cmp(&right.0));
    for set in members.chunk_by(|left, right| left.0 == right.0) {
        let pods = || set.iter().map(|(_, pod)| *pod);
        let model = pods().find(|pod| is_on_like(pod)).or_else(|| model_replica(pods()));
        agents.extend(model.cloned().filter(|pod| match pod.template.opaque {
            true => set.len() >= nodes,
            false => !matches!(rules.screen(nodes, node, &pod.template), Screening::Refuse(..)),
        }));
    }
    agents
}
