//! A claim on devices, and the devices that it has been given.

use nodefit_core::{DeviceAllocation, DeviceClaim, DeviceId};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::devices::device_claim;
use crate::kubernetes::fields::{flag, optional_name, required_name};
use crate::kubernetes::template::node_selector_terms;
use crate::shape::Shape::{Any, Only};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "ResourceClaim",
    spec: &[("devices", Any)],
    status: &[("allocation", Only(&[("devices", Only(&[("results", Any)])), ("nodeSelector", Any)]))],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.device_claims, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Setting(|manifests, object, _| {
        push(&mut manifests.objects.device_claims, read(object)?)
    }),
};

fn read(object: Value) -> Result<DeviceClaim> {
    let (metadata, allocation) = (object.get("metadata"), object.get("status").get("allocation"));
    let owner = metadata.get("ownerReferences").children().find(|owner| owner.get("kind").text() == "Pod");
    let mut claim = device_claim(metadata, object.get("spec"))?;
    claim.owner = owner.and_then(|owner| optional_name(owner.get("name")));
    if allocation.exists() {
        let mut devices = Vec::new();
        for result in allocation.get("devices").get("results").children() {
            // A claim with admin access looks at a device and leaves it free.
            if !flag(result.get("adminAccess"))? {
                let [driver, pool, device] = ["driver", "pool", "device"].map(|key| required_name(result, key));
                devices.push(DeviceId { driver: driver?, pool: pool?, device: device? });
            }
        }
        claim.allocation =
            Some(DeviceAllocation { devices, node_affinity: node_selector_terms(allocation.get("nodeSelector"))? });
    }
    Ok(claim)
}
