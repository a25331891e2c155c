//! The room that a storage class has for new volumes on some nodes.

use nodefit_core::{STORAGE, StorageCapacity};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{exact_quantity, required_name};
use crate::kubernetes::template::{namespace, selector};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "CSIStorageCapacity",
    spec: &[],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.storage_capacities, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Skipped,
};

fn read(object: Value) -> Result<StorageCapacity> {
    let metadata = object.get("metadata");
    Ok(StorageCapacity {
        namespace: namespace(metadata),
        name: required_name(metadata, "name")?,
        class: required_name(object, "storageClassName")?,
        nodes: selector(object.get("nodeTopology"))?,
        capacity: exact_quantity(STORAGE, object.get("capacity"))?,
        largest_volume: exact_quantity(STORAGE, object.get("maximumVolumeSize"))?,
    })
}
