//! The claim on devices that each pod gets a copy of.

use nodefit_core::DeviceClaim;

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::devices::device_claim;
use crate::shape::Shape::{Any, Only};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "ResourceClaimTemplate",
    spec: &[("spec", Only(&[("devices", Any)]))],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.device_templates, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Setting(|manifests, object, _| {
        push(&mut manifests.objects.device_templates, read(object)?)
    }),
};

fn read(object: Value) -> Result<DeviceClaim> {
    device_claim(object.get("metadata"), object.get("spec").get("spec"))
}
