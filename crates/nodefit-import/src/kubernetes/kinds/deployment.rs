//! A Deployment is a workload. In a snapshot it gives its strategy, and a jobs manager's gives its envelope.

use nodefit_core::Kind;

use super::pod::POD_TEMPLATE;
use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::Cluster;
use crate::kubernetes::controllers::add_controller;
use crate::kubernetes::jobs_manager::{envelope, is_jobs_manager};
use crate::kubernetes::template::namespace;
use crate::kubernetes::workload::replicated;
use crate::output::{Holds, Output};
use crate::shape::Shape::{Any, Scalar};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "Deployment",
    spec: &[("template", POD_TEMPLATE), ("replicas", Scalar), ("strategy", Any)],
    status: &[],
    recognise: None,
    report_misspelling: true,
    namesakes: Namesakes::Read,
    in_snapshot: InSnapshot::Hint(add),
    in_manifests: InManifests::Workload { kind: Kind::Deployment, read: replicated },
};

fn add(cluster: &mut Cluster, object: Value, output: &mut Output) -> Result<bool> {
    let metadata = object.get("metadata");
    let name = metadata.get("name").text();
    if is_jobs_manager(name) {
        let pod_spec = object.get("spec").get("template").get("spec");
        output.builder.facts.envelope = Some(envelope(&namespace(metadata), name, pod_spec));
        output.note(Holds::Cluster);
        cluster.has_declared_envelope = true;
    }
    add_controller(Kind::Deployment, object, output)
}
