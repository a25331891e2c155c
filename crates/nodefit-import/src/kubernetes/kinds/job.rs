//! Pods that run to completion.

use nodefit_core::{Kind, Workload};

use super::pod::POD_TEMPLATE;
use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::controllers::add_controller;
use crate::kubernetes::workload::{count, from_template};
use crate::shape::Fields;
use crate::shape::Shape::{Any, Scalar};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "Job",
    spec: SPEC,
    status: &[("failed", Any)],
    recognise: None,
    report_misspelling: true,
    namesakes: Namesakes::ReadIf(|object| object.get("spec").get("template").exists()),
    in_snapshot: InSnapshot::Hint(|_, object, output| add_controller(Kind::Job, object, output)),
    in_manifests: InManifests::Workload {
        kind: Kind::Job,
        read: |object| read(object.get("metadata"), object.get("spec")),
    },
};

pub(super) const SPEC: Fields = &[
    ("template", POD_TEMPLATE),
    ("parallelism", Scalar),
    ("completions", Scalar),
    ("backoffLimit", Scalar),
    ("backoffLimitPerIndex", Scalar),
    ("podReplacementPolicy", Scalar),
    ("podFailurePolicy", Any),
];

/// Its replicas are the pods that run at once.
pub(super) fn read(metadata: Value, spec: Value) -> Result<Workload> {
    let mut workload = from_template(metadata, spec)?;
    workload.template.batch = true;
    let parallelism = count(spec.get("parallelism"))?.unwrap_or(1);
    workload.replicas = parallelism.min(count(spec.get("completions"))?.unwrap_or(u32::MAX));
    Ok(workload)
}
