//! How controllers replace their pods, in a manifest or in a snapshot.

use nodefit_core::{Autoscaler, Controller, Kind, Name, Portion, Strategy};

use super::cluster::push;
use super::fields::{choice, optional_name, required_name};
use super::template::namespace;
use super::{about, kinds};
use crate::error::Result;
use crate::limits;
use crate::output::{Holds, Output};
use crate::shape::Shape::{self, Only, Scalar, Scalars};
use crate::tree::Value;

const STRATEGY: Shape = Only(&[("type", Scalar), ("rollingUpdate", Scalars)]);

/// KEDA's default. A HorizontalPodAutoscaler must state its own.
pub(super) const MOST_AUTOSCALED: u32 = 100;

/// `None` when the value is absent.
pub(super) fn portion(value: Value) -> Result<Option<Portion>> {
    let read = || value.text().parse().map_err(|_| value.expected("a whole number or a percentage"));
    value.exists().then(read).transpose()
}

/// The strategy in the `spec` of a controller of this kind.
pub(super) fn strategy(kind: Kind, spec: Value) -> Result<Strategy> {
    let (stated, types) = match kind {
        Kind::Deployment => (spec.get("strategy"), ["RollingUpdate", "Recreate"]),
        Kind::StatefulSet | Kind::DaemonSet => (spec.get("updateStrategy"), ["RollingUpdate", "OnDelete"]),
        _ => return Ok(Strategy::default()),
    };
    // Custom resources have a `strategy` of other forms, so this one is checked as it is read.
    STRATEGY.check(stated)?;
    // Pods that are deleted by hand need the same room as those that the controller deletes one by one.
    let recreates = choice(stated.get("type"), &types)? == Some(1) && kind == Kind::Deployment;
    let rolling = stated.get("rollingUpdate");
    Ok(Strategy {
        recreates: stated.has_children().then_some(recreates),
        max_surge: portion(rolling.get("maxSurge"))?,
        max_unavailable: portion(rolling.get("maxUnavailable"))?,
        partition: rolling.get("partition").integer()?.unwrap_or(0),
        parallel: choice(spec.get("podManagementPolicy"), &["OrderedReady", "Parallel"])? == Some(1),
        canaries: 0,
    })
}

/// Adds a running controller to the snapshot. Returns whether it could be read.
pub(super) fn add_controller(kind: Kind, object: Value, output: &mut Output) -> Result<bool> {
    // With nothing of a cluster beside it, it is a manifest.
    output.note(Holds::Workloads);
    match controller(kind, object) {
        Ok(Some(controller)) => push(&mut output.builder.facts.objects.controllers, controller).map(|()| true),
        Ok(None) => Ok(false),
        Err(error) => {
            let error = about(object.get("kind").text(), object, error);
            output.gap(error.place.line, "unreadable-object", &error.message);
            Ok(true)
        }
    }
}

fn controller(kind: Kind, object: Value) -> Result<Option<Controller>> {
    let (metadata, spec) = (object.get("metadata"), object.get("spec"));
    let Some(name) = optional_name(metadata.get("name")) else { return Ok(None) };
    let mut controller = Controller {
        kind,
        namespace: namespace(metadata),
        name,
        strategy: strategy(kind, spec)?,
        ..Default::default()
    };
    if kind == Kind::Job {
        controller.retries_left = retries_left(spec, object.get("status"))?;
        controller.waits_for_failure =
            spec.get("podReplacementPolicy").text() == "Failed" || spec.get("podFailurePolicy").exists();
    }
    Ok(Some(controller))
}

fn retries_left(spec: Value, status: Value) -> Result<Option<u32>> {
    const DEFAULT_LIMIT: u32 = 6;
    let is_about_eviction = |rule: &Value| {
        rule.get("onPodConditions").children().any(|condition| condition.get("type").text() == "DisruptionTarget")
    };
    let rule = spec.get("podFailurePolicy").get("rules").children().find(is_about_eviction);
    match rule.map(|rule| rule.get("action").text()) {
        Some("Ignore") => return Ok(None),
        Some("FailJob" | "FailIndex") => return Ok(Some(0)),
        _ => {}
    }
    // The status does not say how often each index has failed.
    if let Some(per_index) = spec.get("backoffLimitPerIndex").integer::<u32>()? {
        return Ok((per_index == 0).then_some(0));
    }
    let limit = spec.get("backoffLimit").integer()?.unwrap_or(DEFAULT_LIMIT);
    Ok(Some(limit.saturating_sub(status.get("failed").integer()?.unwrap_or(0))))
}

/// Adds the autoscaler of a running workload to the snapshot. `most` is the key of its maximum.
pub(super) fn add_autoscaler(
    object: Value,
    most: &str,
    by_utilisation: Vec<Name>,
    output: &mut Output,
) -> Result<bool> {
    let (spec, namespace) = (object.get("spec"), namespace(object.get("metadata")));
    let target = spec.get("scaleTargetRef");
    if kinds::controller_kind(target.get("kind").as_str().unwrap_or("Deployment")).is_none() {
        return Ok(false);
    }
    let most = spec.get(most).integer()?.unwrap_or(MOST_AUTOSCALED);
    limits::REPLICAS.check(most as usize, spec.line())?;
    let autoscaler = Autoscaler { namespace, workload: required_name(target, "name")?, most, by_utilisation };
    push(&mut output.builder.facts.objects.autoscalers, autoscaler)?;
    Ok(true)
}
