//! How many of some pods may be evicted now.

use nodefit_core::{DisruptionBudget, Facts};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::{Cluster, keep_last, push};
use crate::kubernetes::controllers::portion;
use crate::kubernetes::fields::required_name;
use crate::kubernetes::shape::SELECTOR;
use crate::kubernetes::template::{namespace, selector};
use crate::output::Output;
use crate::shape::Shape::{Any, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "PodDisruptionBudget",
    // A Service has a `selector` of another form, so this one is checked as it is read.
    spec: &[
        ("selector", Any),
        ("minAvailable", Scalar),
        ("maxUnavailable", Scalar),
        ("unhealthyPodEvictionPolicy", Scalar),
    ],
    status: &[("disruptionsAllowed", Scalar), ("disruptedPods", Scalars)],
    recognise: Some(|object| object.get("status").get("disruptionsAllowed").exists()),
    report_misspelling: false,
    namesakes: Namesakes::Read,
    in_snapshot: InSnapshot::Object { add, finish: Some(finish) },
    in_manifests: InManifests::Skipped,
};

fn add(_: &mut Cluster, object: Value, output: &mut Output) -> Result<()> {
    push(&mut output.builder.facts.budgets, read(object)?)
}

fn finish(facts: &mut Facts) {
    keep_last(&mut facts.budgets, |budget| (budget.namespace.clone(), budget.name.clone()));
}

fn read(object: Value) -> Result<DisruptionBudget> {
    let (metadata, spec, status) = (object.get("metadata"), object.get("spec"), object.get("status"));
    let pods = spec.get("selector");
    SELECTOR.check(pods)?;
    Ok(DisruptionBudget {
        namespace: namespace(metadata),
        name: required_name(metadata, "name")?,
        selector: selector(pods)?,
        allowed: status.get("disruptionsAllowed").integer()?.unwrap_or(0),
        disrupted: status.get("disruptedPods").children().map(|pod| pod.key().into()).collect(),
        unreported: !status.get("disruptionsAllowed").exists(),
        min_available: portion(spec.get("minAvailable"))?,
        max_unavailable: portion(spec.get("maxUnavailable"))?,
        evicts_unready: spec.get("unhealthyPodEvictionPolicy").text() == "AlwaysAllow",
    })
}
