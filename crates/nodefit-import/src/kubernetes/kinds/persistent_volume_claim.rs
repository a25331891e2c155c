//! A claim on a volume.

use nodefit_core::VolumeClaim;

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::claims::{CLAIM_SPEC, volume_claim};
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{optional_name, required_name};
use crate::kubernetes::shape::SELECTED_NODE;
use crate::kubernetes::template::namespace;
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "PersistentVolumeClaim",
    spec: CLAIM_SPEC,
    status: &[],
    recognise: Some(|object| {
        object.get("spec").get("accessModes").exists() && object.get("spec").get("resources").exists()
    }),
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.volume_claims, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Setting(|manifests, object, _| {
        push(&mut manifests.objects.volume_claims, read(object)?)
    }),
};

fn read(object: Value) -> Result<VolumeClaim> {
    let metadata = object.get("metadata");
    let mut claim = volume_claim(required_name(metadata, "name")?, object)?;
    claim.namespace = namespace(metadata);
    claim.terminating = metadata.get("deletionTimestamp").exists();
    if claim.volume.is_none() {
        claim.selected_node = optional_name(metadata.get("annotations").get(SELECTED_NODE));
    }
    Ok(claim)
}
