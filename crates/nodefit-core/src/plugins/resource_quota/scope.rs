//! Which pods and claims a quota's scopes cover.

use crate::amount::{CPU, MEMORY, Resources};
use crate::model::{Footprint, Requirement, Template, VolumeClaim};

pub(super) fn covers(scopes: &[Requirement], template: &Template, footprint: &Footprint) -> bool {
    scopes.iter().all(|scope| match scope.key.as_str() {
        "Terminating" => template.has_deadline,
        "NotTerminating" => !template.has_deadline,
        "BestEffort" => is_best_effort(footprint),
        "NotBestEffort" => !is_best_effort(footprint),
        "PriorityClass" => scope.accepts(template.priority_class.as_ref()),
        "CrossNamespacePodAffinity" => {
            let mut terms = template.pod_affinity.iter().chain(&template.pod_anti_affinity);
            terms.any(|term| !term.namespaces.is_empty() || term.namespace_selector.is_some())
        }
        // A pod is charged for its claims, each of which is tested by itself.
        _ => is_of_claims(scope),
    })
}

pub(super) fn is_of_claims(scope: &Requirement) -> bool {
    scope.key == "VolumeAttributesClass"
}

pub(super) fn covers_claim(scopes: &[Requirement], claim: &VolumeClaim) -> bool {
    scopes.iter().all(|scope| scope.accepts(claim.attributes_class.as_ref()))
}

fn is_best_effort(footprint: &Footprint) -> bool {
    let asks = |amounts: &Resources| amounts.amount(CPU) > 0 || amounts.amount(MEMORY) > 0;
    let mut of_containers = footprint.containers.iter().flat_map(|container| [&container.requests, &container.limits]);
    !asks(&footprint.pod_requests) && !asks(&footprint.pod_limits) && !of_containers.any(asks)
}
