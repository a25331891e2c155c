//! A volume that is attached to a node, which counts against the node's limit even if no pod uses it.

use nodefit_core::VolumeAttachment;

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{optional_name, required_name};
use crate::shape::Shape::{Only, Scalar};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "VolumeAttachment",
    spec: &[("attacher", Scalar), ("nodeName", Scalar), ("source", Only(&[("persistentVolumeName", Scalar)]))],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.attachments, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Skipped,
};

fn read(object: Value) -> Result<VolumeAttachment> {
    let spec = object.get("spec");
    // A pod's inline volume has no name, so the attachment's own stands in.
    let volume = match optional_name(spec.get("source").get("persistentVolumeName")) {
        Some(volume) => volume,
        None => required_name(object.get("metadata"), "name")?,
    };
    Ok(VolumeAttachment { node: required_name(spec, "nodeName")?, volume, driver: required_name(spec, "attacher")? })
}
