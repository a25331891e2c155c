//! Whether the scheduler goes by a storage driver's published capacity.

use nodefit_core::CsiDriver;

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{flag, required_name};
use crate::shape::Shape::Scalar;
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "CSIDriver",
    spec: &[("storageCapacity", Scalar)],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.csi_drivers, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Skipped,
};

fn read(object: Value) -> Result<CsiDriver> {
    let tracks_capacity = flag(object.get("spec").get("storageCapacity"))?;
    Ok(CsiDriver { name: required_name(object.get("metadata"), "name")?, tracks_capacity })
}
