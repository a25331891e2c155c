//! A kind of device, as selectors.

use nodefit_core::DeviceClass;

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::devices::selectors;
use crate::kubernetes::fields::{optional_name, required_name};
use crate::shape::Shape::{Any, Scalar};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "DeviceClass",
    spec: &[("selectors", Any), ("extendedResourceName", Scalar)],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.device_classes, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Setting(|manifests, object, _| {
        push(&mut manifests.objects.device_classes, read(object)?)
    }),
};

fn read(object: Value) -> Result<DeviceClass> {
    let spec = object.get("spec");
    Ok(DeviceClass {
        name: required_name(object.get("metadata"), "name")?,
        selectors: selectors(spec)?,
        extended_resource: optional_name(spec.get("extendedResourceName")),
    })
}
