//! The least and the most replicas of a workload.

use nodefit_core::{CPU, Name};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::controllers::add_autoscaler;
use crate::kubernetes::manifest::Manifests;
use crate::output::Output;
use crate::shape::Shape::{Any, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "HorizontalPodAutoscaler",
    spec: &[("scaleTargetRef", Scalars), ("minReplicas", Scalar), ("maxReplicas", Scalar), ("metrics", Any)],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Read,
    in_snapshot: InSnapshot::Hint(|_, object, output| {
        add_autoscaler(object, "maxReplicas", by_utilisation(object), output)
    }),
    in_manifests: InManifests::Setting(add),
};

fn add(manifests: &mut Manifests, object: Value, _: &mut Output) -> Result<()> {
    manifests.add_autoscaler(object, ["minReplicas", "maxReplicas"])
}

/// With no metric, as in `autoscaling/v1`, it goes by CPU utilisation.
fn by_utilisation(object: Value) -> Vec<Name> {
    let metrics = object.get("spec").get("metrics");
    if !metrics.has_children() {
        return vec![CPU.into()];
    }
    let mut resources = Vec::new();
    for source in metrics.children().flat_map(|metric| ["resource", "containerResource"].map(|key| metric.get(key))) {
        let name = Name::from(source.get("name").text());
        if source.get("target").get("averageUtilization").exists() && !resources.contains(&name) {
            resources.push(name);
        }
    }
    resources
}
