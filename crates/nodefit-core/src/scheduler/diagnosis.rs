//! What each node says to one group: whether it takes a replica, how many, and why no more.
//!
//! The groups that come before it are placed first. If everything fits, nodes say why they refuse the first replica.
//! If not, the group first takes all that it can, and nodes say why they take no more: for 5 replicas of 2 CPU on two
//! empty nodes of 5 CPU, each node takes 2 and is then "full", with 1 CPU available and 1 missing.

use super::attempt::scheduling_units;
use super::count::{Fill, ReplicaCounter};
use super::cycle_state::CycleState;
use super::node_reasons::ReasonCollector;
use super::{Arrival, Attempt, Binding, Evicting, Extent, Layout, Order, PodGroup, SchedulingProblem, Simulation};
use crate::framework::{FilterFailure, Ordered, Refusal};
use crate::report::{Code, Gate, Reason, ReasonSet};

pub(crate) struct Diagnosis {
    /// The position of the group that it is about: the first that does not fit, or else the chosen one.
    pub subject: usize,
    /// By node, whether it takes the first replica.
    pub feasible: Vec<bool>,
    /// How many replicas each node takes, in the worst order tried.
    pub by_node: Vec<u64>,
    pub total: u64,
    /// The count in the best order tried.
    pub most: u64,
    pub binding: Option<Binding>,
    /// What refuses one more replica than `total`.
    pub stopped_by: Gate,
    /// By node, in the profile's order of filters.
    pub reasons: ReasonSet,
    /// What the real scheduler's event would list. Present when the nodes are the cause, and none takes a replica.
    pub failures: Option<Vec<FilterFailure>>,
}

/// An attempt that has stopped where the subject's turn comes.
struct BeforeSubject<'a> {
    attempt: Attempt<'a>,
    subject: usize,
    /// What refuses the subject's whole unit before any node is looked at.
    rejection: Option<Reason>,
}

impl SchedulingProblem {
    /// `fits` says whether the whole problem does.
    pub(crate) fn diagnose(&self, chosen: usize, fits: bool) -> Diagnosis {
        let BeforeSubject { attempt, subject, rejection } = self.place_up_to_subject(chosen, fits);
        let (simulation, group) = (&attempt.simulation, &self.groups[subject]);
        let mut cycle = simulation.cycle_state(group);
        let feasible = feasible_nodes(simulation, &mut cycle);
        let fill = if group.layout == Layout::EachNode {
            one_on_each(simulation, &cycle, &feasible)
        } else {
            ReplicaCounter::of_cycle(simulation, cycle.clone()).fill()
        };
        let next_claims = ClaimRefusals::once_filled(simulation, &cycle, &fill);
        // A pod that would be rejected is never submitted if a quota refuses its claim.
        let is_pod_unreached = group.rejections.first().is_some_and(|rejection| !rejection.precedes_pod)
            && simulation.is_out_of_quota_before_pod(group);
        let is_stopped_by_quota =
            is_pod_unreached || matches!(&fill.binding, Some(Binding::Budget(budget)) if budget.is_quota());
        let is_next_claim_refused = next_claims.on_every_node.as_ref().is_some_and(|it| it.code == Code::LimitRange);
        let stopped_by = if let Some(rejection) = group.rejections.first().filter(|_| !is_pod_unreached) {
            rejection.reason.code.gate()
        } else if is_next_claim_refused {
            Gate::LimitRange
        } else if is_stopped_by_quota {
            Gate::Quota
        } else if let Some(refusal) = &next_claims.on_every_node {
            refusal.code.gate()
        } else if group.has_claims {
            let nodes = ReasonCollector::new(simulation, cycle.clone(), next_claims.by_node.clone(), false);
            if group.layout == Layout::EachNode {
                nodes.of_infeasible(&feasible).gate
            } else {
                nodes.once_filled(&fill.by_node).gate
            }
        } else {
            Gate::Nodes
        };

        let is_short = !fits && group.layout != Layout::EachNode;
        let has_room_for_all = fill.total >= group.replicas.into();
        let mut main = rejection.filter(|_| !is_pod_unreached);
        if main.is_none() && !fits && stopped_by == Gate::Quota {
            main = self.short_quota().map(|need| need.budget.shortage(need.needed, need.room));
        }
        if main.is_none() && is_short && has_room_for_all {
            main = layout_reason(group);
        } else if main.is_none() && !fits {
            main = next_claims.on_every_node.as_ref().map(Refusal::reason);
        }
        let (reasons, failures) = if let Some(main) = main {
            let mut reasons = ReasonSet::new(self.context.cluster.names.clone());
            reasons.set_main(main);
            (reasons, None)
        } else {
            let has_event = !feasible.contains(&true);
            let collected = if is_short && !has_room_for_all {
                ReasonCollector::new(simulation, cycle, next_claims.by_node, has_event).once_filled(&fill.by_node)
            } else {
                let claims = ClaimRefusals::of_next(simulation, &cycle, None).by_node;
                ReasonCollector::new(simulation, cycle, claims, has_event).of_infeasible(&feasible)
            };
            (collected.reasons, collected.failures)
        };
        let Fill { by_node, total, most, binding, sequence: _ } = fill;
        Diagnosis { subject, feasible, by_node, total, most, binding, stopped_by, reasons, failures }
    }

    fn place_up_to_subject(&self, chosen: usize, fits: bool) -> BeforeSubject<'_> {
        let failed = (!fits && (self.groups.len() > 1 || self.groups[0].rollout.is_some()))
            .then(|| self.attempt(Evicting::Nobody, Extent::Whole))
            .filter(|attempt| !attempt.is_complete());
        let is_subject = |&group: &usize| failed.as_ref().map_or(group == chosen, |failed| failed.is_short(group));
        let mut attempt = Attempt::new(self.simulation(), &self.groups, Order::Scheduler, Evicting::Nobody);
        for unit in scheduling_units(&self.groups, Arrival::Listed) {
            let Some(mut subject) = unit.iter().copied().find(is_subject) else {
                attempt.place_unit(&unit);
                continue;
            };
            let members: Vec<_> = unit.iter().map(|&member| &self.groups[member]).collect();
            let rejected = members.iter().find_map(|member| Some(member.rejections.first()?.reason.clone()));
            let rejection = rejected.or_else(|| attempt.simulation.short_pool(&members));
            if !fits && rejection.is_none() {
                subject = place_members_that_fit(&mut attempt, &unit);
            }
            // A rollout is diagnosed where it stalls, and so is a group that is short only because of later ones.
            if let Some(failed) = &failed
                && (self.groups[subject].rollout.is_some() || (unit.len() == 1 && attempt.clone().place_unit(&unit)))
            {
                return BeforeSubject { attempt: failed.clone(), subject, rejection };
            }
            attempt.simulation.set_priority(self.groups[subject].priority());
            attempt.skip_to_last_step(subject);
            return BeforeSubject { attempt, subject, rejection };
        }
        BeforeSubject { attempt, subject: chosen, rejection: None }
    }
}

/// By node, whether it takes the group's next replica.
fn feasible_nodes(simulation: &Simulation<'_>, cycle: &mut CycleState<'_>) -> Vec<bool> {
    let mut feasible = vec![false; simulation.context.cluster.nodes.len()];
    if simulation.replicas_by_budgets(cycle.group) > 0 {
        let claims = simulation.claim_filters(cycle);
        for count in simulation.candidates_with_room(cycle, None) {
            feasible[count.node] = cycle.inter_pod.passes(count.node) && claims.passes(count.node);
        }
    }
    feasible
}

/// A DaemonSet's pods: one on each feasible node, for as long as the budgets last.
fn one_on_each(simulation: &Simulation<'_>, cycle: &CycleState<'_>, feasible: &[bool]) -> Fill {
    let tightest = simulation.tightest_budget(cycle.group);
    let mut by_node = Vec::with_capacity(feasible.len());
    let mut total = 0;
    for &is_feasible in feasible {
        let replicas = u64::from(is_feasible && tightest.is_none_or(|(allowed, _)| total < allowed));
        by_node.push(replicas);
        total += replicas;
    }
    let selected = cycle.candidates.nodes.len() as u64;
    let short = tightest.filter(|(allowed, _)| total >= *allowed && *allowed < selected);
    Fill {
        by_node,
        sequence: None,
        total,
        most: total,
        binding: short.map(|(_, budget)| Binding::Budget(budget.clone())),
    }
}

/// Why one replica's claims cannot be served.
#[derive(Default)]
struct ClaimRefusals {
    on_every_node: Option<Refusal>,
    /// Empty for a replica that has no claims.
    by_node: Vec<Option<Ordered<Refusal>>>,
}

impl ClaimRefusals {
    /// For the replica after those of `fill`.
    fn once_filled(simulation: &Simulation<'_>, cycle: &CycleState<'_>, fill: &Fill) -> Self {
        if !cycle.group.has_claims {
            return Self::default();
        }
        let Some(sequence) = &fill.sequence else { return Self::of_next(simulation, cycle, Some(&fill.by_node)) };
        let (mut filled, mut cycle) = (simulation.clone(), cycle.clone());
        for &node in sequence {
            filled.bind(&mut cycle, node);
        }
        Self::of_next(&filled, &cycle, None)
    }

    /// `taken` has, by node, the replicas that were counted without being placed.
    fn of_next(simulation: &Simulation<'_>, cycle: &CycleState<'_>, taken: Option<&[u64]>) -> Self {
        let claims = simulation.claim_filters(cycle);
        if claims.is_empty() {
            return Self::default();
        }
        let refusal_of = |node: usize| {
            let limit = claims.limit(node, taken.map_or(0, |taken| taken[node]) + 1)?;
            Some(Ordered { position: limit.position, constraint: limit.constraint.refusal })
        };
        let by_node = simulation.nodes_in(None).map(refusal_of).collect();
        Self { on_every_node: claims.refusal.map(|refusal| refusal.constraint), by_node }
    }
}

/// For a unit that fails: returns the first member left without room, or else the last, with those before it placed.
fn place_members_that_fit(attempt: &mut Attempt<'_>, unit: &[usize]) -> usize {
    let last = unit.len() - 1;
    for &member in &unit[..last] {
        let mut further = attempt.clone();
        if !further.place_group(member, None) {
            return member;
        }
        *attempt = further;
    }
    unit[last]
}

/// Why a group fails although the nodes have room for all its replicas between them.
fn layout_reason(group: &PodGroup) -> Option<Reason> {
    if let Layout::PerNode(_) = group.layout {
        return Some(Reason::rule(Code::TasksPerNode, None));
    }
    let label = group.gang.as_ref()?.uniform_by.clone()?;
    Some(Reason::rule(Code::Uniformity, Some(label)))
}
