//! The volumes and devices that a pod claims, and the parts that claims and volumes have in common.

use nodefit_core::{AccessMode, Claim, Name, STORAGE, VolumeClaim};

use super::fields::{choice, exact_quantity, optional_name, required_name};
use super::shape::{BETA_STORAGE_CLASS, RESOURCES, SELECTOR};
use super::template::{each, selector};
use crate::error::Result;
use crate::limits;
use crate::shape::Fields;
use crate::shape::Shape::{Any, List, Scalar};
use crate::tree::Value;

pub(super) const CLAIM_SPEC: Fields = &[
    ("accessModes", List(&Scalar)),
    ("storageClassName", Scalar),
    ("volumeAttributesClassName", Scalar),
    ("volumeMode", Scalar),
    ("volumeName", Scalar),
    ("resources", RESOURCES),
    ("selector", Any),
];

/// A volume plugin that was part of Kubernetes, and whose disks a CSI driver now attaches.
pub(super) struct InTreeDriver {
    /// In a PersistentVolume's `spec`.
    pub field: &'static str,
    pub provisioner: &'static str,
    pub name: &'static str,
}

/// From kubernetes/csi-translation-lib.
pub(super) const IN_TREE_DRIVERS: [InTreeDriver; 5] = [
    InTreeDriver { field: "awsElasticBlockStore", provisioner: "kubernetes.io/aws-ebs", name: "ebs.csi.aws.com" },
    InTreeDriver { field: "azureDisk", provisioner: "kubernetes.io/azure-disk", name: "disk.csi.azure.com" },
    InTreeDriver { field: "cinder", provisioner: "kubernetes.io/cinder", name: "cinder.csi.openstack.org" },
    InTreeDriver { field: "gcePersistentDisk", provisioner: "kubernetes.io/gce-pd", name: "pd.csi.storage.gke.io" },
    InTreeDriver {
        field: "vsphereVolume",
        provisioner: "kubernetes.io/vsphere-volume",
        name: "csi.vsphere.vmware.com",
    },
];

pub(super) fn of_pod(spec: Value) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    for volume in spec.get("volumes").children() {
        let (named, template) =
            (volume.get("persistentVolumeClaim"), volume.get("ephemeral").get("volumeClaimTemplate"));
        let claim = if named.exists() {
            Claim::Volume(required_name(named, "claimName")?)
        } else if template.exists() {
            Claim::EphemeralVolume(Box::new(volume_claim(required_name(volume, "name")?, template)?))
        } else {
            continue;
        };
        // One claim may be mounted as two volumes.
        if !claims.contains(&claim) {
            claims.push(claim);
        }
        limits::CLAIMS.check(claims.len(), volume.line())?;
    }
    for claim in spec.get("resourceClaims").children() {
        // Until 1.31 the two names were under `source`.
        let source = if claim.get("source").exists() { claim.get("source") } else { claim };
        claims.push(match optional_name(source.get("resourceClaimName")) {
            Some(name) => Claim::Devices(name),
            None => Claim::DeviceTemplate(required_name(source, "resourceClaimTemplateName")?),
        });
        limits::CLAIMS.check(claims.len(), claim.line())?;
    }
    claims.shrink_to_fit();
    Ok(claims)
}

/// `object` is a claim or a template of one.
pub(super) fn volume_claim(name: Name, object: Value) -> Result<VolumeClaim> {
    let spec = object.get("spec");
    SELECTOR.check(spec.get("selector"))?;
    Ok(VolumeClaim {
        name,
        class: class_name(object),
        attributes_class: optional_name(spec.get("volumeAttributesClassName")),
        size: exact_quantity(STORAGE, spec.get("resources").get("requests").get(STORAGE))?.unwrap_or(0),
        access_modes: access_modes(spec)?,
        block: spec.get("volumeMode").text() == "Block",
        selector: selector(spec.get("selector"))?.map(Box::new),
        volume: optional_name(spec.get("volumeName")),
        ..VolumeClaim::default()
    })
}

/// The old annotation outranks the field.
pub(super) fn class_name(object: Value) -> Option<Name> {
    let annotated = object.get("metadata").get("annotations").get(BETA_STORAGE_CLASS).as_str();
    annotated.or(object.get("spec").get("storageClassName").as_str()).map(Name::from)
}

pub(super) fn access_modes(spec: Value) -> Result<Vec<AccessMode>> {
    use AccessMode::{ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod};
    each(spec.get("accessModes"), |mode| {
        let position = choice(mode, &["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"])?;
        let position = position.ok_or_else(|| mode.expected("an access mode"))?;
        Ok([ReadWriteOnce, ReadOnlyMany, ReadWriteMany, ReadWriteOncePod][position])
    })
}
