//! A volume, for where it is and which driver it has. Its handle, path and secrets are never parsed.

use nodefit_core::{Name, STORAGE, SnapshotBuilder, TOPOLOGY_LABELS, Volume, VolumeOffer};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::claims::{IN_TREE_DRIVERS, access_modes, class_name};
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{exact_quantity, labels, optional_name, required_name};
use crate::kubernetes::shape::NODE_SELECTOR;
use crate::kubernetes::template::node_selector_terms;
use crate::shape::Shape::{List, Only, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "PersistentVolume",
    spec: &[
        ("accessModes", List(&Scalar)),
        ("storageClassName", Scalar),
        ("volumeAttributesClassName", Scalar),
        ("volumeMode", Scalar),
        ("capacity", Scalars),
        ("claimRef", Only(&[("namespace", Scalar), ("name", Scalar), ("uid", Scalar)])),
        ("csi", Only(&[("driver", Scalar)])),
        ("nodeAffinity", Only(&[("required", NODE_SELECTOR)])),
        ("awsElasticBlockStore", Only(&[])),
        ("azureDisk", Only(&[])),
        ("cinder", Only(&[])),
        ("gcePersistentDisk", Only(&[])),
        ("vsphereVolume", Only(&[])),
    ],
    status: &[("phase", Scalar)],
    recognise: Some(|object| {
        object.get("spec").get("accessModes").exists() && object.get("spec").get("capacity").exists()
    }),
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| {
            let volume = read(object, &mut output.builder)?;
            push(&mut output.builder.facts.objects.volumes, volume)
        },
        finish: None,
    },
    in_manifests: InManifests::Setting(|manifests, object, output| {
        push(&mut manifests.objects.volumes, read(object, &mut output.builder)?)
    }),
};

fn read(object: Value, builder: &mut SnapshotBuilder) -> Result<Volume> {
    let (metadata, spec) = (object.get("metadata"), object.get("spec"));
    let in_tree = || IN_TREE_DRIVERS.iter().find(|driver| spec.get(driver.field).exists());
    let topology = metadata.get("labels").children().filter(|label| TOPOLOGY_LABELS.contains(&label.key()));
    Ok(Volume {
        name: required_name(metadata, "name")?,
        driver: optional_name(spec.get("csi").get("driver")).or_else(|| Some(Name::new_static(in_tree()?.name))),
        node_affinity: node_selector_terms(spec.get("nodeAffinity").get("required"))?
            .map(|terms| builder.share_terms(terms)),
        topology: topology.map(|label| (label.key(), label.text())).collect(),
        offer: offer(object)?.map(Box::new),
    })
}

/// A `claimRef` with no UID only reserves the volume for a claim that is still to come.
fn offer(object: Value) -> Result<Option<VolumeOffer>> {
    let (metadata, spec) = (object.get("metadata"), object.get("spec"));
    let claim = spec.get("claimRef");
    let is_available = matches!(object.get("status").get("phase").text(), "" | "Available");
    if !is_available || claim.get("uid").exists() || metadata.get("deletionTimestamp").exists() {
        return Ok(None);
    }
    Ok(Some(VolumeOffer {
        class: class_name(object).unwrap_or_default(),
        attributes_class: optional_name(spec.get("volumeAttributesClassName")),
        size: exact_quantity(STORAGE, spec.get("capacity").get(STORAGE))?.unwrap_or(0),
        access_modes: access_modes(spec)?,
        block: spec.get("volumeMode").text() == "Block",
        labels: labels(metadata.get("labels"))?,
        reserved_for: claim
            .exists()
            .then(|| format!("{}/{}", claim.get("namespace").text(), claim.get("name").text()).into()),
    }))
}
