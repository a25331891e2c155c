//! ExtendedResourceToleration: a pod that requests an extended resource tolerates the taint of that name.
//!
//! The plugin is off by default. GKE, EKS and AKS turn it on, and their nodes' labels give them away.

use std::rc::Rc;
use std::sync::Arc;

use super::lookup::Lookup;
use super::taint_toleration::is_tolerated;
use crate::Name;
use crate::framework::{Admission, Doubt, Plugin};
use crate::model::{Node, Pod, TaintEffect, Toleration};
use crate::report::{CheckName, Warning};
use crate::scenario::{Assumption, Workload};

const MANAGED_LABELS: [&str; 5] = [
    "cloud.google.com/gke-nodepool",
    "eks.amazonaws.com/nodegroup",
    "eks.amazonaws.com/compute-type",
    "alpha.eksctl.io/nodegroup-name",
    "kubernetes.azure.com/agentpool",
];

pub(crate) struct ExtendedResourceToleration {
    pub lookup: Rc<Lookup>,
}

impl Plugin for ExtendedResourceToleration {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        if admission.exists {
            return;
        }
        let nodes = self.lookup.snapshot().nodes();
        for (resource, _) in admission.requests().iter().filter(|(name, amount)| is_extended(name) && *amount > 0) {
            let is_kept_off = |node: &Arc<Node>| {
                let mut own = node
                    .taints
                    .iter()
                    .filter(|taint| taint.key == *resource && taint.effect == TaintEffect::NoSchedule);
                own.any(|taint| !is_tolerated(taint, &admission.template.tolerations))
            };
            if !nodes.iter().any(is_kept_off) {
                continue;
            }
            let effect = Some(TaintEffect::NoSchedule);
            let toleration = Toleration { key: resource.clone(), any_value: true, effect, ..Toleration::default() };
            let is_assumed = self.lookup.assumes(Assumption::ExtendedResourceToleration);
            if !is_assumed && self.has_pod_without(resource, &toleration) {
                continue;
            }
            let is_managed = |node: &Arc<Node>| MANAGED_LABELS.iter().any(|key| node.labels.get(key).is_some());
            if is_assumed || nodes.iter().any(is_managed) {
                admission.template.tolerations.push(toleration);
                admission.note(format!("The API server adds a toleration of {resource} to the pods that request it."));
            } else {
                admission.hoped_tolerations.push(toleration);
                admission.notes.doubts.push(doubt(workload, resource));
            }
        }
    }
}

impl ExtendedResourceToleration {
    /// A running pod that requests the resource and lacks the toleration shows that the plugin is off.
    fn has_pod_without(&self, resource: &Name, toleration: &Toleration) -> bool {
        let lacks_it = |pod: &&Arc<Pod>| {
            !pod.template.opaque
                && pod.footprint.request(resource) > 0
                && !pod.template.tolerations.contains(toleration)
        };
        self.lookup.find_pod("extended resource", resource, &|pods| pods.iter().find(lacks_it)).is_some()
    }
}

#[doc(hidden)]
pub fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/")
}

fn doubt(workload: &Workload, resource: &Name) -> Doubt {
    let message = format!(
        "{} does not tolerate the taint {resource}. Some API servers add that toleration to a pod that requests \
         {resource}, and the input does not show whether this one does.",
        workload.name
    );
    let warning = Warning::new("toleration-unknown", message);
    Doubt { assumptions: &[Assumption::ExtendedResourceToleration], ..Doubt::new(CheckName::Admission, warning) }
}
