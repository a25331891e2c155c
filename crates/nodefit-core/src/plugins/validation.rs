//! The API server's validation of the manifest as it is written.

use crate::Name;
use crate::framework::{Admission, Bound, Plugin, Rejection};
use crate::report::Code;
use crate::scenario::Workload;

pub(crate) struct Validation;

impl Plugin for Validation {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        if admission.exists {
            return;
        }
        let mut faults: Vec<(Option<Name>, String)> = Vec::new();
        for fault in &workload.faults {
            faults.push((fault.resource.clone(), fault.message.clone()));
        }
        // The importer has found these too, with their lines, unless the workload was made in some other way.
        for fault in workload.footprint.faults() {
            if workload.faults.iter().all(|known| known.resource.as_ref() != Some(&fault.resource)) {
                faults.push((Some(fault.resource), fault.message));
            }
        }
        for (resource, message) in faults {
            if resource.as_ref().is_none_or(|resource| admission.totals.get(resource).is_none()) {
                admission
                    .rejections
                    .push(Rejection::new(Code::Invalid, message, resource.map(Bound::Unset)).preceding_pod());
            }
        }
    }
}
