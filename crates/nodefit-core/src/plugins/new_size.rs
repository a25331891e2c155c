//! Writes the totals that a slider or a flag has set into the containers, where limit ranges and quotas look for them.

use crate::amount::{CPU, MEMORY, format_quantity};
use crate::framework::{Admission, Plugin};
use crate::model::{Container, Footprint};
use crate::report::Warning;
use crate::scenario::Workload;

pub(crate) struct NewSize;

impl Plugin for NewSize {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        if admission.totals.is_empty() && !workload.sets_limits {
            return;
        }
        let mut footprint = admission.footprint.clone();
        let written: Vec<_> = footprint.containers.iter().map(|container| as_written(workload, container)).collect();
        for (resource, total) in admission.totals.iter() {
            footprint.write_total(resource, total);
            // A limit range's default is not the user's to raise. A request above it makes the pod invalid.
            let is_own = |position: usize| written[position].is_some_and(|own| own.limits.get(resource).is_some());
            if let Some(limit) = footprint.raise_limits(resource, &is_own) {
                let message = format!(
                    "The {resource} request of {} is above the limit in its manifest, so raise that limit to {} too.",
                    workload.name,
                    format_quantity(resource, limit)
                );
                admission.warnings.push(Warning::new("limit-raised", message));
            }
        }
        if workload.sets_limits {
            set_limits(&mut footprint, &written, workload.footprint.containers.is_empty());
            admission
                .note(format!("Each container of {} that has no limit gets one equal to its request.", workload.name));
        }
        admission.resized = Some(footprint);
    }
}

/// `None` for a container that admission has added, and for an envelope's.
fn as_written<'a>(workload: &'a Workload, container: &Container) -> Option<&'a Container> {
    workload.footprint.containers.iter().find(|own| own.name == container.name)
}

fn set_limits(footprint: &mut Footprint, written: &[Option<&Container>], is_envelope: bool) {
    for (container, written) in footprint.containers.iter_mut().zip(written) {
        for resource in [CPU, MEMORY] {
            let lacks_limit = match written {
                Some(own) => own.limits.get(resource).is_none(),
                None => is_envelope && container.name.is_empty(),
            };
            if lacks_limit && let Some(request) = container.requests.get(resource) {
                container.limits.set(resource, request);
            }
        }
    }
}
