//! What the summary says of a change: who is displaced, what stalls it, and the headline for that.

use super::Explanation;
use super::outcome::Outcome;
use crate::changes::EditedCluster;
use crate::question::Question;
use crate::report::{Cause, Code, Gate, Stall, Summary, Verdict};
use crate::scenario::Edit;
use crate::words::{counted, listed, unit_of_work};

/// Fills in `displaced`, `blockers`, `stalled_by`, `rehearsals` and `roll`.
pub(super) fn fill_in(summary: &mut Summary, question: &Question, explanation: &Explanation, outcome: &Outcome) {
    let edited = &question.edited;
    let victims = if outcome.victims.is_empty() { None } else { question.victims() };
    summary.displaced.clone_from(&edited.displaced);
    summary.blockers.clone_from(&edited.blockers);
    summary.roll.clone_from(&edited.roll);
    if let Some(EditedCluster { displaced: Some(more), blockers, .. }) = victims {
        let displaced = summary.displaced.get_or_insert_default();
        displaced.moved.extend_from_slice(&more.moved);
        displaced.pending.extend_from_slice(&more.pending);
        displaced.not_replaced.extend_from_slice(&more.not_replaced);
        if question.is_change() {
            summary.blockers.extend_from_slice(blockers);
        }
    }
    let of_workloads = if edited.stalls() { None } else { explanation.problem.rehearsals() };
    summary.rehearsals = of_workloads.or(edited.rehearsals.clone());
    summary.stalled_by = if !summary.verdict.is_refusal() {
        None
    } else if edited.stalls() {
        edited.stalled_by()
    } else if let Some(victims) = victims.filter(|victims| victims.stalls()) {
        victims.stalled_by()
    } else if outcome.causes.is_empty() {
        stall_of_lone_workload(explanation)
    } else {
        outcome.causes.iter().filter_map(|cause| cause.stall()).min()
    };
}

/// It is room if that is the first thing for which some node refuses a replica.
fn stall_of_lone_workload(explanation: &Explanation) -> Option<Stall> {
    let diagnosis = explanation.diagnosis.as_ref()?;
    if matches!(diagnosis.stopped_by, Gate::Admission | Gate::LimitRange | Gate::Quota) {
        return None;
    }
    let mut previous_node = None;
    for (node, reason) in diagnosis.reasons.iter() {
        if previous_node.replace(node) != Some(node) && reason.resource.is_some() && reason.code != Code::AttachLimit {
            return Some(Stall::Room);
        }
    }
    Some(Stall::Placement)
}

/// For edits that stall, and for an upgrade with no workload. `None` otherwise.
pub(super) fn headline(question: &Question, summary: &Summary) -> Option<String> {
    let edited = &question.edited;
    let unit = unit_of_work(summary.platform);
    if !summary.verdict.is_refusal() || !edited.stalls() {
        let roll = summary.roll.as_ref().filter(|_| summary.workloads.is_empty())?;
        let nodes = counted(roll.steps.len(), "node");
        return match summary.verdict {
            Verdict::Fits => Some(format!("The upgrade goes through, and replaces {nodes}.")),
            Verdict::FitsWithPreemption => {
                let victims = summary.preemption.as_ref().map_or(0, |preemption| preemption.victims.len());
                Some(format!("The upgrade replaces {nodes}, but only by preempting {}.", counted(victims, unit)))
            }
            _ => Some("The input cannot show whether the upgrade goes through.".into()),
        };
    }
    let first = edited.blockers.first()?;
    let cause = &first.message;
    let stalled_step = summary.roll.as_ref().and_then(|roll| {
        let position = roll.steps.iter().position(|step| Some(&step.node) == first.nodes.first())?;
        Some((position + 1, roll.steps.len()))
    });
    let pending = edited.displaced.as_ref().map_or(&[][..], |displaced| &displaced.pending);
    Some(match (first.nodes.first(), stalled_step) {
        (Some(node), Some((step, steps))) => format!("The upgrade stalls at node {step} of {steps}, {node}: {cause}."),
        (Some(node), None) => format!("The drain of {node} never ends: {cause}."),
        (None, _) if pending.is_empty() => format!("After these changes {cause}."),
        (None, _) => {
            format!("After these changes {} would be left Pending: {}.", counted(pending.len(), unit), listed(pending))
        }
    })
}

/// For a stall that no node's reasons explain, and for evictions that met no budget. `None` otherwise.
pub(super) fn detail(question: &Question, summary: &Summary) -> Option<String> {
    let context = &question.context;
    let drains = |edit: &Edit| !edit.drained_nodes().is_empty() || matches!(edit, Edit::RollNodes { .. });
    let evicts = context.scenario.edits.iter().any(drains);
    let has_no_budgets = context.profile.has_controllers && context.snapshot.facts().budgets.is_empty();
    if summary.verdict == Verdict::Fits && summary.workloads.is_empty() && evicts && has_no_budgets {
        return Some("The input has no disruption budgets, so none was checked.".into());
    }
    let (first, others) = summary.blockers.split_first().filter(|_| summary.verdict.is_refusal())?;
    if !question.edited.pending.is_empty() && first.cause.is_lack_of_a_node() {
        return None;
    }
    let advice = match first.cause {
        Cause::Budget => "A budget allows an eviction only while it has more Ready pods than it needs. ",
        cause if cause.ends_with_the_node() => {
            "Kubernetes cannot tell whether a pod on an unreachable node still runs. "
        }
        _ => "",
    };
    let more = if others.is_empty() {
        String::new()
    } else {
        format!("It has {} in all.", counted(summary.blockers.len(), "blocker"))
    };
    Some(format!("{advice}{more}").trim_end().to_owned())
}
