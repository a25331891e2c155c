//! KEDA's autoscaler.

use nodefit_core::{CPU, MEMORY, Name};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::controllers::add_autoscaler;
use crate::kubernetes::manifest::Manifests;
use crate::output::Output;
use crate::shape::Shape::{Any, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "ScaledObject",
    spec: &[("scaleTargetRef", Scalars), ("minReplicaCount", Scalar), ("maxReplicaCount", Scalar), ("triggers", Any)],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Read,
    in_snapshot: InSnapshot::Hint(|_, object, output| {
        add_autoscaler(object, "maxReplicaCount", by_utilisation(object), output)
    }),
    in_manifests: InManifests::Setting(add),
};

fn add(manifests: &mut Manifests, object: Value, _: &mut Output) -> Result<()> {
    manifests.add_autoscaler(object, ["minReplicaCount", "maxReplicaCount"])
}

/// Earlier releases have the metric's type in the trigger's metadata.
fn by_utilisation(object: Value) -> Vec<Name> {
    let is_by_utilisation = |trigger: Value, resource: &str| {
        let metric_types = [trigger.get("metricType"), trigger.get("metadata").get("type")];
        trigger.get("type").text() == resource && metric_types.iter().any(|it| it.text() == "Utilization")
    };
    let triggers = || object.get("spec").get("triggers").children();
    let resources = [CPU, MEMORY].into_iter().filter(|resource| triggers().any(|it| is_by_utilisation(it, resource)));
    resources.map(Name::from).collect()
}
