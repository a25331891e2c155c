//! What the API server's validation refuses in a pod's resources.

use serde::{Deserialize, Serialize};

use super::Footprint;
use crate::amount::format_quantity;
use crate::{Name, is_default};

/// Something in a manifest for which the API server refuses it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Fault {
    /// The resource that it is about. A slider or a flag that sets this resource writes it anew, which mends the fault.
    #[serde(skip_serializing_if = "is_default")]
    pub resource: Option<Name>,
    /// The place and the cause.
    pub message: String,
}

#[doc(hidden)]
pub struct ResourceFault {
    /// The container's position. Absent for the pod-level resources.
    pub container: Option<usize>,
    pub resource: Name,
    pub message: String,
}

impl Footprint {
    /// The requests and limits that contradict each other.
    #[doc(hidden)]
    pub fn faults(&self) -> Vec<ResourceFault> {
        let mut faults = Vec::new();
        let mut check = |container, resource: &Name, (what, amount): (&dyn Fn() -> String, i64), bound, most| {
            if let Some(most) = most
                && amount > most
            {
                let [amount, most] = [amount, most].map(|amount| format_quantity(resource, amount));
                let message = format!("{} {amount} of {resource}, which is above {bound} of {most}", what());
                faults.push(ResourceFault { container, resource: resource.clone(), message });
            }
        };
        for (position, container) in self.containers.iter().enumerate() {
            for (resource, request) in container.requests.iter() {
                let what = || format!("{} requests", container.title());
                check(Some(position), resource, (&what, request), "its limit", container.limits.get(resource));
            }
            for (resource, limit) in container.limits.iter() {
                let what = || format!("{} has a limit of", container.title());
                check(Some(position), resource, (&what, limit), "the pod-level limit", self.pod_limits.get(resource));
            }
        }
        for (resource, request) in self.pod_requests.iter() {
            let sum = self.containers_request(resource);
            check(None, resource, (&|| "the containers request".into(), sum), "the pod-level request", Some(request));
        }
        for (resource, limit) in self.pod_limits.iter() {
            let request = self.pod_requests.get(resource).unwrap_or_else(|| self.containers_request(resource));
            check(None, resource, (&|| "the pod requests".into(), request), "the pod-level limit", Some(limit));
        }
        faults
    }
}
