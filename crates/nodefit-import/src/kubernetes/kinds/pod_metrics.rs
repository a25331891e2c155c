//! The metrics API's form of a pod's rows in `kubectl top pods --containers`.

use nodefit_core::{CPU, MEMORY, PodReading};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::Cluster;
use crate::kubernetes::fields::{required_name, resources};
use crate::kubernetes::template::namespace;
use crate::output::Output;
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "PodMetrics",
    spec: &[],
    status: &[],
    recognise: Some(|object| object.get("window").exists() && object.get("containers").exists()),
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Hint(add),
    in_manifests: InManifests::Skipped,
};

fn add(_: &mut Cluster, object: Value, output: &mut Output) -> Result<bool> {
    let metadata = object.get("metadata");
    for container in object.get("containers").children() {
        let usage = resources(container.get("usage"))?;
        let Some((cpu, memory)) = usage.get(CPU).zip(usage.get(MEMORY)) else {
            return Err(container.error("a container's usage needs both cpu and memory"));
        };
        let (pod, container) = (required_name(metadata, "name")?, required_name(container, "name")?);
        output.add_pod_reading(PodReading { namespace: namespace(metadata), pod, container, cpu, memory })?;
    }
    Ok(true)
}
