//! Replicas that may each claim volumes of their own.

use nodefit_core::{Claim, Kind, Workload};

use super::pod::POD_TEMPLATE;
use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::claims::{CLAIM_SPEC, volume_claim};
use crate::kubernetes::controllers::add_controller;
use crate::kubernetes::fields::required_name;
use crate::kubernetes::shape::METADATA;
use crate::kubernetes::workload::replicated;
use crate::limits;
use crate::shape::Shape::{Any, List, Only, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "StatefulSet",
    spec: &[
        ("template", POD_TEMPLATE),
        ("replicas", Scalar),
        ("volumeClaimTemplates", List(&Only(&[("metadata", METADATA), ("spec", Only(CLAIM_SPEC))]))),
        ("ordinals", Scalars),
        ("updateStrategy", Any),
        ("podManagementPolicy", Scalar),
    ],
    status: &[],
    recognise: None,
    report_misspelling: true,
    namesakes: Namesakes::Read,
    in_snapshot: InSnapshot::Hint(|_, object, output| add_controller(Kind::StatefulSet, object, output)),
    in_manifests: InManifests::Workload { kind: Kind::StatefulSet, read },
};

fn read(object: Value) -> Result<Workload> {
    let spec = object.get("spec");
    let mut workload = replicated(object)?;
    workload.first_ordinal = spec.get("ordinals").get("start").integer()?.unwrap_or(0);
    for template in spec.get("volumeClaimTemplates").children() {
        let name = required_name(template.get("metadata"), "name")?;
        // A template takes the place of the pod's volume of the same name.
        for volume in
            spec.get("template").get("spec").get("volumes").children().filter(|it| it.get("name").text() == name)
        {
            let shadowed = Claim::Volume(volume.get("persistentVolumeClaim").get("claimName").text().into());
            workload.claims.retain(|claim| *claim != shadowed);
        }
        workload.claims.push(Claim::VolumeTemplate(Box::new(volume_claim(name, template)?)));
        limits::CLAIMS.check(workload.claims.len(), template.line())?;
    }
    Ok(workload)
}
