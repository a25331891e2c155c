//! One pod on each node that it selects.

use nodefit_core::{Kind, Workload};

use super::pod::POD_TEMPLATE;
use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::controllers::add_controller;
use crate::kubernetes::workload::from_template;
use crate::shape::Shape::Any;
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "DaemonSet",
    spec: &[("template", POD_TEMPLATE), ("updateStrategy", Any)],
    status: &[],
    recognise: None,
    report_misspelling: true,
    namesakes: Namesakes::Read,
    in_snapshot: InSnapshot::Hint(|_, object, output| add_controller(Kind::DaemonSet, object, output)),
    in_manifests: InManifests::Workload { kind: Kind::DaemonSet, read },
};

fn read(object: Value) -> Result<Workload> {
    from_template(object.get("metadata"), object.get("spec"))
}
