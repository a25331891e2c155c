//! What all manifests of workloads have in common.

use nodefit_core::{Name, Workload};

use super::fields::optional_name;
use super::footprint::footprint;
use super::template::{namespace, template};
use super::{claims, mesh, validation};
use crate::error::Result;
use crate::tree::Value;

pub(super) fn name(metadata: Value) -> Name {
    let name = optional_name(metadata.get("name")).or(optional_name(metadata.get("generateName")));
    name.map_or(Workload::default().name, |name| name.trim_end_matches('-').into())
}

/// One replica of `pod`, which is a Pod or a pod template, under the name in `metadata`.
pub(super) fn one_replica(metadata: Value, pod: Value) -> Result<Workload> {
    let footprint = footprint(pod.get("spec"))?;
    let mut template = template(pod.get("metadata"), pod.get("spec"))?;
    template.namespace = namespace(metadata);
    template.node_name = optional_name(pod.get("spec").get("nodeName"));
    Ok(Workload {
        name: name(metadata),
        replicas: 1,
        claims: claims::of_pod(pod.get("spec"))?,
        sidecars: mesh::of_pod(pod.get("metadata"))?,
        faults: validation::faults(pod.get("spec"), &footprint),
        footprint,
        template,
        ..Workload::default()
    })
}

/// One replica of the pod template in a controller's `spec`.
pub(super) fn from_template(metadata: Value, spec: Value) -> Result<Workload> {
    one_replica(metadata, spec.get("template"))
}

/// A controller with `spec.template` and `spec.replicas`.
pub(super) fn replicated(object: Value) -> Result<Workload> {
    let spec = object.get("spec");
    let mut workload = from_template(object.get("metadata"), spec)?;
    workload.replicas = count(spec.get("replicas"))?.unwrap_or(1);
    Ok(workload)
}

/// A count too large to hold is still named as being over the limit.
pub(super) fn count(value: Value) -> Result<Option<u32>> {
    let is_digits = !value.text().is_empty() && value.text().bytes().all(|byte| byte.is_ascii_digit());
    value.integer().or_else(|error| if is_digits { Ok(Some(u32::MAX)) } else { Err(error) })
}
