//! Some of the devices that a driver publishes.

use nodefit_core::{Attribute, Device, Name, ResourceSlice};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{flag, optional_name, required_name};
use crate::kubernetes::template::{each, node_selector_terms};
use crate::limits;
use crate::shape::Shape::{Any, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "ResourceSlice",
    spec: &[
        ("driver", Scalar),
        ("pool", Scalars),
        ("nodeName", Scalar),
        ("nodeSelector", Any),
        ("allNodes", Scalar),
        ("devices", Any),
    ],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.resource_slices, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Skipped,
};

fn read(object: Value) -> Result<ResourceSlice> {
    let (spec, pool) = (object.get("spec"), object.get("spec").get("pool"));
    let mut slice = ResourceSlice {
        name: required_name(object.get("metadata"), "name")?,
        driver: required_name(spec, "driver")?,
        pool: required_name(pool, "name")?,
        generation: pool.get("generation").integer::<u64>()?.unwrap_or(0).try_into().unwrap_or(u32::MAX),
        slices_in_pool: pool.get("resourceSliceCount").integer()?.unwrap_or(1),
        node: optional_name(spec.get("nodeName")),
        node_affinity: node_selector_terms(spec.get("nodeSelector"))?,
        devices: each(spec.get("devices"), device)?,
    };
    let has_nodes = slice.node.is_some() || slice.node_affinity.is_some() || flag(spec.get("allNodes"))?;
    for device in &mut slice.devices {
        device.unmodelled |= !has_nodes;
    }
    Ok(slice)
}

fn device(value: Value) -> Result<Device> {
    let name = required_name(value, "name")?;
    // In v1beta1 all but the name is one level down.
    let value = if value.get("basic").exists() { value.get("basic") } else { value };
    limits::LABELS
        .check(value.get("attributes").children().chain(value.get("capacity").children()).count(), value.line())?;
    let is_tainted = value.get("taints").children().any(|taint| taint.get("effect").text() != "None");
    let mut unmodelled =
        is_tainted || value.get("consumesCounters").has_children() || flag(value.get("allowMultipleAllocations"))?;
    let mut attributes = Vec::new();
    for entry in value.get("attributes").children() {
        match attribute(entry)? {
            Some(attribute) => attributes.push((entry.key().into(), attribute)),
            None => unmodelled = true,
        }
    }
    for entry in value.get("capacity").children() {
        attributes.push((entry.key().into(), Attribute::Quantity(required_name(entry, "value")?)));
    }
    Ok(Device { name, attributes, unmodelled })
}

/// `None` for a type that is newer than these.
fn attribute(entry: Value) -> Result<Option<Attribute>> {
    let text = |key| entry.get(key).as_str().map(Name::from);
    let integer = entry.get("int").integer::<i64>()?.map(|number| Attribute::Integer(number.to_string().into()));
    let boolean = entry.get("bool").boolean()?.map(Attribute::Boolean);
    Ok(integer.or(boolean).or(text("string").map(Attribute::Text)).or(text("version").map(Attribute::Version)))
}
