//! Pods that are scheduled together. Volcano's and the coscheduling plugin's kind of this name is another.

use nodefit_core::PodGroup;

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{optional_name, required_name};
use crate::kubernetes::template::namespace;
use crate::shape::Shape::Any;
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "PodGroup",
    spec: &[("schedulingPolicy", Any), ("schedulingConstraints", Any)],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.pod_groups, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Setting(|manifests, object, _| push(&mut manifests.objects.pod_groups, read(object)?)),
};

fn read(object: Value) -> Result<PodGroup> {
    let (metadata, spec) = (object.get("metadata"), object.get("spec"));
    let topology = spec.get("schedulingConstraints").get("topology").children().next();
    Ok(PodGroup {
        namespace: namespace(metadata),
        name: required_name(metadata, "name")?,
        min_count: spec.get("schedulingPolicy").get("gang").get("minCount").integer()?.unwrap_or(0),
        topology_key: topology.and_then(|constraint| optional_name(constraint.get("key"))),
    })
}
