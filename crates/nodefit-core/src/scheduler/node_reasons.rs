//! Why each node refuses one more replica of a group.

use std::rc::Rc;

use super::cycle_state::{CycleState, Need};
use super::{Basis, Simulation};
use crate::Name;
use crate::amount::PODS;
use crate::framework::{FilterFailure, NEVER_PREEMPTED, Ordered, Refusal};
use crate::report::{Code, Gate, Reason, ReasonSet};

pub(super) struct Collected {
    pub reasons: ReasonSet,
    /// For the scheduler's event, if they are wanted.
    pub failures: Option<Vec<FilterFailure>>,
    /// Devices if they are any node's first reason, or else volumes if they are, or else the nodes.
    pub gate: Gate,
}

pub(super) struct ReasonCollector<'a> {
    simulation: &'a Simulation<'a>,
    cycle: CycleState<'a>,
    /// For each of the cycle's needs, its plugin's position in the profile and its message.
    need_filters: Vec<(usize, Name)>,
    /// By template. Present on a platform whose jobs say whether they may be preempted.
    preemption_priorities: Option<Rc<Vec<i32>>>,
    reasons: ReasonSet,
    /// Whether `failures` are wanted.
    has_event: bool,
    failures: Vec<FilterFailure>,
    /// The position of the first plugin that has refused the current node.
    first_refuser: Option<usize>,
    /// By node, why it cannot serve the replica's claims. Empty for a replica that has none.
    claim_refusals: Vec<Option<Ordered<Refusal>>>,
    gate: Gate,
}

impl<'a> ReasonCollector<'a> {
    pub(super) fn new(
        simulation: &'a Simulation<'a>,
        cycle: CycleState<'a>,
        claim_refusals: Vec<Option<Ordered<Refusal>>>,
        has_event: bool,
    ) -> Self {
        let context = simulation.context;
        let filter_of = |need: &Need| {
            let resource = &context.ledgers[need.column].resource;
            let ordered = cycle.group.capacity.iter().find(|ordered| ordered.constraint.resource == *resource);
            let ordered = ordered.expect("a need comes from a capacity constraint");
            (ordered.position, (ordered.constraint.message)(resource).into())
        };
        let has_non_preemptible_jobs = context.profile.preemption.has_non_preemptible_jobs();
        Self {
            simulation,
            need_filters: cycle.needs.iter().map(filter_of).collect(),
            cycle,
            preemption_priorities: has_non_preemptible_jobs.then(|| context.preemption_priorities()),
            reasons: ReasonSet::new(context.cluster.names.clone()),
            has_event,
            failures: Vec::new(),
            first_refuser: None,
            claim_refusals,
            gate: Gate::Nodes,
        }
    }

    /// Why nodes refuse the first replica.
    pub(super) fn of_infeasible(mut self, feasible: &[bool]) -> Collected {
        for (node, &is_feasible) in feasible.iter().enumerate() {
            if !is_feasible {
                self.add_node(node, 0);
            }
        }
        self.finish()
    }

    /// Why nodes take no more, once each has the replicas that `by_node` gives it.
    pub(super) fn once_filled(mut self, by_node: &[u64]) -> Collected {
        if !self.cycle.inter_pod.own_counters.is_empty() {
            for (node, &replicas) in by_node.iter().enumerate() {
                for _ in 0..replicas {
                    self.cycle.inter_pod.add_own(node, 1);
                }
            }
        }
        for (node, &replicas) in by_node.iter().enumerate() {
            self.add_node(node, replicas as i64);
        }
        self.finish()
    }

    /// A static filter's refusal stands alone. Otherwise the node gives every shortage, the first topology
    /// constraint that fails and the first claim that it cannot serve, in the order of their plugins.
    fn add_node(&mut self, node: usize, taken: i64) {
        self.first_refuser = None;
        if let Some(refusal) = self.cycle.static_filter.statuses[node].refusal().cloned() {
            return self.add_refusal(node, 0, &refusal);
        }
        let failed = self.cycle.inter_pod.first_failure(node);
        let mut topology = failed.map(|counter| (counter.position, counter.refusal_of(node).clone()));
        for need in 0..self.cycle.needs.len() {
            let Some(shortage) = self.shortage(&self.cycle.needs[need], node, taken) else { continue };
            let position = self.need_filters[need].0;
            if let Some((earlier, refusal)) = topology.take_if(|(other, _)| *other < position) {
                self.add_refusal(node, earlier, &refusal);
            }
            self.reasons.insert(node, shortage);
            if self.goes_in_event(position) {
                self.failures.push(FilterFailure { node, message: self.need_filters[need].1.clone() });
            }
        }
        // Claims are always asked about after resources.
        if let Some(claim) = self.claim_refusals.get_mut(node).and_then(Option::take) {
            if let Some((earlier, refusal)) = topology.take_if(|(other, _)| *other < claim.position) {
                self.add_refusal(node, earlier, &refusal);
            }
            if self.first_refuser.is_none() && self.gate != Gate::Devices {
                self.gate = claim.constraint.code.gate();
            }
            self.add_refusal(node, claim.position, &claim.constraint);
        }
        if let Some((position, refusal)) = topology {
            self.add_refusal(node, position, &refusal);
        }
    }

    fn add_refusal(&mut self, node: usize, position: usize, refusal: &Refusal) {
        self.reasons.insert(node, refusal.reason());
        if self.goes_in_event(position) {
            self.failures.push(FilterFailure { node, message: Name::new_static(refusal.message) });
        }
    }

    /// The event names only the first plugin that refuses a node.
    fn goes_in_event(&mut self, position: usize) -> bool {
        *self.first_refuser.get_or_insert(position) == position && self.has_event
    }

    fn finish(self) -> Collected {
        Collected { reasons: self.reasons, failures: self.has_event.then_some(self.failures), gate: self.gate }
    }

    /// Why one resource stops one more replica on a node that has `taken` already.
    fn shortage(&self, need: &Need, node: usize, taken: i64) -> Option<Reason> {
        let simulation = self.simulation;
        let ledger = &simulation.context.ledgers[need.column];
        let needed = need.on(node);
        let taken_by_own = needed.saturating_mul(taken);
        let room = need.usable(simulation.room[need.column][node], node).saturating_sub(taken_by_own);
        let largest_request = simulation.largest_request[need.column][node];
        let available = room.min(largest_request);
        if needed == 0 || needed <= available {
            return None;
        }
        let when_empty = ledger.rooms(Basis { empty: true, ..simulation.basis })[node];
        let when_empty = need.usable(when_empty, node).saturating_sub(taken_by_own);
        let after_jobs = room.saturating_add(ledger.requested.batch[node]);
        let code = if ledger.resource == PODS {
            Code::CountCap
        } else if needed > largest_request && (needed <= when_empty || taken == 0) {
            ledger.nodes[node].supply.too_large
        } else if needed > when_empty {
            if taken == 0 { Code::TooSmall } else { Code::Full }
        } else if needed > after_jobs {
            Code::OverCommitted
        } else if let Some(held) = self.held_by_non_preemptible_jobs(need, node)
            && needed > after_jobs - held
        {
            let shown = simulation.context.profile.platform().show(&ledger.resource, held);
            let reason = Reason::shortage(Code::HeldByNonPreemptible, ledger.resource.clone(), needed, room);
            return Some(Reason { detail: Some(format!("{shown} held by non-preemptible jobs").into()), ..reason });
        } else {
            Code::HeldByJob
        };
        Some(Reason::shortage(code, ledger.resource.clone(), needed, available))
    }

    fn held_by_non_preemptible_jobs(&self, need: &Need, node: usize) -> Option<i64> {
        let priorities = self.preemption_priorities.as_ref()?;
        let context = self.simulation.context;
        let mut held = 0_i64;
        for id in context.cluster.pod_ids(node) {
            let template = context.cluster.template_of(id);
            if context.cluster.templates[template].batch && priorities[template] == NEVER_PREEMPTED {
                held = held.saturating_add(context.ledgers[need.column].requested.by_pod(id));
            }
        }
        Some(held)
    }
}
