//! Which pods a quota's scopes cover.

use crate::amount::{CPU, MEMORY, Resources};
use crate::model::{Footprint, Requirement, Template};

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
        // `VolumeAttributesClass` is about claims.
        _ => false,
    })
}

fn is_best_effort(footprint: &Footprint) -> bool {
    let asks = |amounts: &Resources| amounts.amount(CPU) > 0 || amounts.amount(MEMORY) > 0;
    let mut of_containers = footprint.containers.iter().flat_map(|container| [&container.requests, &container.limits]);
    !asks(&footprint.pod_requests) && !asks(&footprint.pod_limits) && !of_containers.any(asks)
}
