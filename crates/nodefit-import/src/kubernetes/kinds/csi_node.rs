//! A node's storage drivers, and how many volumes each can attach.

use nodefit_core::{CsiNode, NodeDriver};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{names, required_name};
use crate::kubernetes::template::each;
use crate::shape::Shape::{List, Only, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "CSINode",
    spec: &[("drivers", List(&Only(&[("name", Scalar), ("allocatable", Scalars), ("topologyKeys", List(&Scalar))])))],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.csi_nodes, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Skipped,
};

fn read(object: Value) -> Result<CsiNode> {
    let drivers = each(object.get("spec").get("drivers"), driver)?;
    Ok(CsiNode { name: required_name(object.get("metadata"), "name")?, drivers })
}

fn driver(value: Value) -> Result<NodeDriver> {
    Ok(NodeDriver {
        name: required_name(value, "name")?,
        attach_limit: value.get("allocatable").get("count").integer()?,
        topology_keys: names(value.get("topologyKeys")),
    })
}
