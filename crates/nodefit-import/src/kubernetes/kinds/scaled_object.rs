//! KEDA's autoscaler.

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::controllers::add_autoscaler;
use crate::kubernetes::manifest::Manifests;
use crate::output::Output;
use crate::shape::Shape::{Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "ScaledObject",
    spec: &[("scaleTargetRef", Scalars), ("minReplicaCount", Scalar), ("maxReplicaCount", Scalar)],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Read,
    in_snapshot: InSnapshot::Hint(|_, object, output| add_autoscaler(object, "maxReplicaCount", output)),
    in_manifests: InManifests::Setting(add),
};

fn add(manifests: &mut Manifests, object: Value, _: &mut Output) -> Result<()> {
    manifests.add_autoscaler(object, ["minReplicaCount", "maxReplicaCount"])
}
