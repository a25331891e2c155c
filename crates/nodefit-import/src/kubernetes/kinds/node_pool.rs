//! One of Karpenter's NodePools: which nodes it may add, and how much of them.

use nodefit_core::AutoscaledPool;

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{required_name, resources};
use crate::kubernetes::template::{each, requirement};
use crate::shape::Shape::{Any, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "NodePool",
    // `template` has the shape of a pod's, which keeps `requirements` for this kind.
    spec: &[("limits", Any), ("weight", Scalar)],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::ReadIf(|object| object.get("apiVersion").text().starts_with("karpenter.sh/")),
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.autoscaled_pools, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Skipped,
};

fn read(object: Value) -> Result<AutoscaledPool> {
    const NODES: &str = "nodes";
    let spec = object.get("spec");
    Scalars.check(spec.get("limits"))?;
    let mut limits = resources(spec.get("limits"))?;
    let most_nodes = limits.get(NODES).map(|nodes| u32::try_from(nodes).unwrap_or(u32::MAX));
    limits.remove(NODES);
    Ok(AutoscaledPool {
        name: required_name(object.get("metadata"), "name")?,
        karpenter: true,
        most_nodes,
        limits,
        requirements: each(spec.get("template").get("spec").get("requirements"), pool_requirement)?,
        weight: spec.get("weight").integer()?.unwrap_or(0),
    })
}

/// Karpenter has two operators that Kubernetes lacks. On whole numbers, each is a strict one with its bound moved.
fn pool_requirement(value: Value) -> Result<nodefit_core::Requirement> {
    use nodefit_core::Operator::{Gt, Lt};
    let (operator, shift) = match value.get("operator").text() {
        "Gte" => (Gt, -1),
        "Lte" => (Lt, 1),
        _ => return requirement(value),
    };
    let bound = value.get("values").children().next().ok_or_else(|| value.error("\"values\" is missing"))?;
    let bound = i64::from(bound.integer::<i32>()?.unwrap_or(0)) + shift;
    Ok(nodefit_core::Requirement {
        key: required_name(value, "key")?,
        operator,
        values: vec![bound.to_string().into()],
    })
}
