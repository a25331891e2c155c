//! What the API server would refuse in a manifest's resources, with the line of each fault.

use nodefit_core::{Claim, Fault, Footprint, Workload, is_extended, parse_quantity_exact};

use super::footprint::containers;
use crate::tree::Value;

/// `footprint` is what `spec` was read as.
pub(super) fn faults(spec: Value, footprint: &Footprint) -> Vec<Fault> {
    let containers: Vec<_> = containers(spec).map(|(container, _)| container).collect();
    let mut faults = Vec::new();
    let mut add = |place: Value, resource: &str, cause: String| {
        faults.push(Fault { resource: Some(resource.into()), message: format!("on line {}, {cause}", place.line()) });
    };
    for container in &containers {
        let (name, resources) = (container.get("name").text(), container.get("resources"));
        let (requests, limits) = (resources.get("requests"), resources.get("limits"));
        for amount in requests.children().chain(limits.children()).filter(|amount| is_extended(amount.key())) {
            if parse_quantity_exact(amount.key(), amount.text().trim()).is_ok_and(|(_, rounding)| rounding > 0) {
                let cause = format!(
                    "container {name} asks for {} of {}, which must be a whole number",
                    amount.text(),
                    amount.key()
                );
                add(amount, amount.key(), cause);
            }
        }
        // These cannot be overcommitted.
        let is_exclusive =
            |amount: &Value| amount.exists() && (is_extended(amount.key()) || amount.key().starts_with("hugepages-"));
        for request in requests.children().filter(is_exclusive) {
            let (resource, limit) = (request.key(), limits.get(request.key()));
            let amount_of = |value: Value| parse_quantity_exact(resource, value.text().trim()).ok();
            if !limit.exists() {
                add(
                    request,
                    resource,
                    format!("container {name} requests {resource} with no limit, which it must have"),
                );
            } else if amount_of(request) < amount_of(limit) {
                add(
                    request,
                    resource,
                    format!("container {name} requests less {resource} than its limit, and the two must be equal"),
                );
            }
        }
    }
    for fault in footprint.faults() {
        let resources = fault.container.map_or(spec, |position| containers[position]).get("resources");
        let mut places = ["requests", "limits"].into_iter().map(|side| resources.get(side).get(&fault.resource));
        add(places.find(|place| place.exists()).unwrap_or(resources), &fault.resource, fault.message);
    }
    faults.dedup();
    faults
}

/// A claim must ask for some storage, whether it comes with the workload or is made from its template.
pub(super) fn add_faults_of_claims(workload: &mut Workload) {
    let templates = workload.claims.iter().filter_map(|claim| match claim {
        Claim::VolumeTemplate(spec) | Claim::EphemeralVolume(spec) => Some(&**spec),
        _ => None,
    });
    for claim in templates.chain(&workload.objects.volume_claims).filter(|claim| claim.size == 0) {
        let message = format!("the claim {} requests no storage, which it must", claim.name);
        workload.faults.push(Fault { resource: None, message });
    }
}
