//! What the verdict cannot know, and what it leaves out.

mod input;
mod names;
mod reduced;
mod workload;

use std::rc::Rc;

pub(super) use self::names::NO_SUCH_RESOURCE;
use super::outcome::Outcome;
use super::{Explanation, describe_containers};
use crate::model::Platform;
use crate::question::Question;
use crate::report::{Proof, Rehearsals, Stall, Summary, Verdict, Warning};
use crate::scenario::Protection;
use crate::scheduler::{Evicting, ResourceLedger};
use crate::words::{amounts, counted};

/// Whether a warning with this code says why a verdict is unverified.
pub(super) fn leaves_it_open(code: &str) -> bool {
    code.ends_with("-unknown")
        || matches!(code, "incomplete-input" | "rounded-input" | "unknown-runtime-class" | "unknown-priority-class")
}

struct Findings<'a> {
    question: &'a Question,
    explanation: &'a Explanation,
    outcome: &'a Outcome,
    summary: &'a Summary,
    warnings: Vec<Warning>,
}

pub(super) async fn collect(
    question: &Question,
    explanation: &Explanation,
    outcome: &Outcome,
    summary: &Summary,
    without_policy: Verdict,
) -> Vec<Warning> {
    let mut findings = Findings { question, explanation, outcome, summary, warnings: Vec::new() };
    findings.missing_input();
    let doubts = question.notes.doubts.iter().chain(&question.edited.notes.doubts);
    findings.warnings.extend(doubts.map(|doubt| doubt.warning.clone()));
    findings.warnings.extend(question.warnings.iter().chain(&question.edited.warnings).cloned());
    findings.absent_resources();
    findings.unmatched_groups();
    findings.possible_omissions();
    findings.order().await;
    findings.preemption();
    findings.node_autoscaler();
    findings.overcommit(without_policy);
    findings.workloads();
    let context = &question.context;
    findings.warnings.extend(reduced::warnings(&context.snapshot, &context.cluster, &context.scenario.policy));
    for (position, group) in question.groups.iter().enumerate() {
        findings.about_group(position, group);
    }
    findings.warnings.extend(context.profile.warnings());
    let mut unique: Vec<Warning> = Vec::new();
    for warning in findings.warnings.iter().chain(&question.context.snapshot.facts().warnings) {
        if !unique.contains(warning) {
            unique.push(warning.clone());
        }
    }
    unique
}

impl Findings<'_> {
    fn add(&mut self, code: &'static str, message: String) {
        self.warnings.push(Warning::new(code, message));
    }

    fn node_autoscaler(&mut self) {
        let context = &self.question.context;
        let lacks_a_node = matches!(self.summary.stalled_by, Some(Stall::Room | Stall::Placement));
        let autoscales = !context.snapshot.facts().objects.autoscaled_pools.is_empty();
        if lacks_a_node && autoscales && !context.scenario.node_autoscaler {
            let message = "The cluster has a node autoscaler, and the nodes that it would add are not counted.";
            self.add("node-autoscaler", message.into());
        }
    }

    async fn order(&mut self) {
        let (problem, summary) = (&self.explanation.problem, self.summary);
        // A rollout or an upgrade takes the steps that it takes, whatever other placement may exist.
        let is_rehearsed = summary.roll.is_some() || summary.ceiling_once_rolled_out.is_some();
        if let Some(Rehearsals { tried, stalled }) =
            summary.rehearsals.as_ref().filter(|it| (1..it.tried).contains(&it.stalled))
        {
            let message = format!(
                "The result depends on the order of arrival and on how ties fall: it stalls in {stalled} of {tried} \
                 rehearsals, and goes through in the others."
            );
            self.add("order-dependent", message);
        } else if let Some(diagnosis) = &self.explanation.diagnosis
            && diagnosis.most > diagnosis.total
            && problem.groups.len() == 1
        {
            let (least, most) = (diagnosis.total, diagnosis.most);
            let message = format!(
                "How many fit depends on the order of placement: from {least} to {most} in the orders tried. The \
                 least is given."
            );
            self.add("order-dependent", message);
        } else if summary.verdict == Verdict::Fits && problem.needs_its_order().await {
            let message = "It fits in the order listed, but the result depends on the order of arrival: in another, \
                           some pods stay Pending.";
            self.add("order-dependent", message.into());
        } else if summary.proof == Some(Proof::OrderDependent) {
            let message = "The result depends on the order of arrival: a placement exists, but the scheduler does not \
                           reach it in this one.";
            self.add("order-dependent", message.into());
        } else if summary.proof == Some(Proof::NoPlacementFound) && !is_rehearsed {
            self.add("no-placement-found", "No placement was found, but it is not proved that none exists.".into());
        } else if summary.max_replicas.is_some()
            && problem.context.cluster.nodes.len() > 1
            && summary.displaced.as_ref().is_some_and(|displaced| !displaced.moved.is_empty())
        {
            self.add(
                "order-dependent",
                "The room that is left depends on where the displaced pods land, and so on their order of placement."
                    .into(),
            );
        }
    }

    fn preemption(&mut self) {
        let summary = self.summary;
        let broken = summary.preemption.as_ref().map_or(0, |preemption| preemption.budget_violations);
        if broken > 0 {
            self.add(
                "budget-violated",
                format!(
                    "{} would break a disruption budget, which does not stop the scheduler.",
                    counted(broken, "eviction")
                ),
            );
        }
        let protect = &self.question.context.scenario.protect;
        if summary.platform != Platform::Armada && summary.preemption.is_some() && *protect != Protection::default() {
            self.add(
                "protection-not-enforced",
                "The scheduler does not know which pods you protect, and may choose them as victims.".into(),
            );
        }
        let lacks_room = matches!(summary.verdict, Verdict::WaitsForJobs | Verdict::OverCommitted);
        if self.question.context.profile.preemption.has_fair_share()
            && lacks_room
            && self.explanation.problem.fits_evicting(Evicting::UpToEqualPriority)
        {
            self.add(
                "fair-share",
                "It could start now only through fair-share preemption, which is not guaranteed.".into(),
            );
        }
    }

    fn overcommit(&mut self, without_policy: Verdict) {
        let (summary, context) = (self.summary, &self.question.context);
        let raises = |ledger: &Rc<ResourceLedger>| {
            ledger.nodes.iter().any(|line| line.supply.schedulable.get() > line.supply.allocatable.get())
        };
        if context.profile.ledger.overcommits()
            || context.scenario.policy == context.scenario.policy.today()
            || !self.explanation.problem.context.ledgers.iter().any(raises)
        {
            return;
        }
        let advice = match &summary.requests_today {
            Some(_) if !summary.containers_today.is_empty() => {
                format!(
                    " To make it real, shrink {}.",
                    describe_containers(summary.platform, &summary.containers_today)
                )
            }
            Some(requests) => format!(" To make it real, request {}.", amounts(summary.platform, &requests.into())),
            None if summary.verdict == without_policy || summary.verdict.is_refusal() => String::new(),
            None => " To make it real, divide the requests of all pods by the ratio.".into(),
        };
        let (platform, real) = (summary.platform.name(), without_policy.as_str());
        let message = format!(
            "{platform} places nothing beyond allocatable, so the ratio is a what-if: without it the verdict is \
             {real}.{advice}"
        );
        self.add("ratio-what-if", message);
    }
}
