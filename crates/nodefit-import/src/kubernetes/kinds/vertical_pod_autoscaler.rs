//! The requests that the vertical autoscaler recommends for a workload's containers.

use nodefit_core::{CPU, MEMORY, Recommendation, Recommender};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::Cluster;
use crate::kubernetes::fields::{required_name, resources};
use crate::kubernetes::template::namespace;
use crate::output::Output;
use crate::shape::Shape::Any;
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "VerticalPodAutoscaler",
    spec: &[("targetRef", Any)],
    status: &[("recommendation", Any)],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Hint(add),
    in_manifests: InManifests::Skipped,
};

fn add(_: &mut Cluster, object: Value, output: &mut Output) -> Result<bool> {
    let containers = object.get("status").get("recommendation").get("containerRecommendations");
    for container in containers.children() {
        // `maxAllowed` can hold the target below what is used, and then the uncapped one is higher.
        let mut target = resources(container.get("target"))?;
        target.raise_to(&resources(container.get("uncappedTarget"))?);
        output.add_recommendation(Recommendation {
            namespace: namespace(object.get("metadata")),
            workload: required_name(object.get("spec").get("targetRef"), "name")?,
            container: required_name(container, "containerName")?,
            by: Recommender::VerticalPodAutoscaler,
            cpu: target.get(CPU),
            memory: target.get(MEMORY),
        })?;
    }
    Ok(containers.has_children())
}
