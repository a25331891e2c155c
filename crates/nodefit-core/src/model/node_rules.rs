use super::{HostPort, Labels, NodeTerm, NomadJob, Template, Toleration};
use crate::Name;

/// The part of a [`Template`] that chooses nodes, whatever the nodes hold.
///
/// Static filters see this and not the template, and their results are cached by it. So a filter cannot read a field
/// that the cache's key leaves out, and the many workloads that choose nodes alike share one result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NodeRules {
    pub node_name: Option<Name>,
    pub node_selector: Labels,
    pub node_affinity: Option<Vec<NodeTerm>>,
    pub tolerations: Vec<Toleration>,
    pub host_ports: Vec<HostPort>,
    pub os: Option<Name>,
    pub node_features: Vec<Name>,
    pub nomad: Option<Box<NomadJob>>,
}

impl NodeRules {
    pub(crate) fn of(template: &Template) -> Self {
        // There is no `..`, so that a new field does not compile until someone has decided whether it chooses nodes.
        let Template {
            node_name,
            node_selector,
            node_affinity,
            tolerations,
            host_ports,
            os,
            node_features,
            nomad,
            host_network: _,
            has_deadline: _,
            pod_group: _,
            namespace: _,
            labels: _,
            owner: _,
            batch: _,
            opaque: _,
            priority: _,
            priority_class: _,
            never_preempts: _,
            runtime_class: _,
            pod_affinity: _,
            pod_anti_affinity: _,
            spread: _,
            domain_limits: _,
            unmodelled: _,
            armada: _,
        } = template;
        Self {
            node_name: node_name.clone(),
            node_selector: node_selector.clone(),
            node_affinity: node_affinity.clone(),
            tolerations: tolerations.clone(),
            host_ports: host_ports.clone(),
            os: os.clone(),
            node_features: node_features.clone(),
            nomad: nomad.clone(),
        }
    }
}
