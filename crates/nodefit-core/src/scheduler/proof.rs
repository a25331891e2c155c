//! Whether a refusal is proved, or only what the scheduler's order led to.
//!
//! Packing is too hard to settle in general, so a refusal is called impossible only when a simple bound shows it. Two
//! nodes have 3 CPU free each, and the groups are two pods of 2 CPU and one more of 2 CPU. Each group fits alone, and
//! 6 CPU in all is enough. But each node holds only one pod of that size, and three are wanted.

use super::count::ReplicaCounter;
use super::cycle_state::CycleState;
use super::problem::OTHER_ARRIVALS;
use super::{BudgetNeed, Layout, SchedulingProblem, Simulation};
use crate::report::Proof;

impl SchedulingProblem {
    /// For groups that were not placed now.
    pub(crate) async fn proof(&self) -> Proof {
        let simulation = self.simulation();
        if let Some(group) = self.countable_group() {
            let counter = ReplicaCounter::new(&simulation, group);
            let wanted = u64::from(group.replicas);
            return if counter.upper_bound() < wanted {
                Proof::Impossible
            } else if counter.fill().most >= wanted {
                Proof::OrderDependent
            } else {
                Proof::NoPlacementFound
            };
        }
        if self.short_quota().is_some() || self.groups.iter().any(|group| group.is_rejected() && group.replicas > 0) {
            return Proof::Impossible;
        }
        // A rollout frees room as it goes, so no bound on the room that is free now holds for it.
        if self.groups.iter().all(|group| group.rollout.is_none()) {
            let has_no_order =
                matches!(self.groups.as_slice(), [only] if !only.may_gain_from_others() && !only.has_claims);
            if has_no_order || Bounds::new(self, &simulation).is_one_exceeded() {
                return Proof::Impossible;
            }
        }
        for (arrival, order) in OTHER_ARRIVALS {
            if self.fits_arriving(arrival, order).await {
                return Proof::OrderDependent;
            }
        }
        if self.has_a_placement().await { Proof::OrderDependent } else { Proof::NoPlacementFound }
    }
}

struct Bounds<'a> {
    simulation: &'a Simulation<'a>,
    /// By group, as is `wanted`.
    cycles: Vec<CycleState<'a>>,
    wanted: Vec<u64>,
}

impl<'a> Bounds<'a> {
    fn new(problem: &'a SchedulingProblem, simulation: &'a Simulation<'a>) -> Self {
        let cycles: Vec<_> = problem.groups.iter().map(|group| simulation.cycle_state(group)).collect();
        let wanted_of = |cycle: &CycleState<'_>| match cycle.group.layout {
            Layout::EachNode => simulation.candidates(cycle).len() as u64,
            Layout::Anywhere | Layout::PerNode(_) => cycle.group.replicas.into(),
        };
        Self { simulation, wanted: cycles.iter().map(wanted_of).collect(), cycles }
    }

    fn is_one_exceeded(&self) -> bool {
        let groups: Vec<_> = self.cycles.iter().map(|cycle| cycle.group).collect();
        self.simulation.budget_needs(&groups).iter().any(BudgetNeed::is_short)
            || (0..self.simulation.room.len()).any(|column| self.exceeds_total(column))
            || (0..groups.len()).any(|group| self.is_short_alone(group) || self.has_too_many_as_large(group))
    }

    /// The free room of one resource on each node that any of these groups could use.
    fn usable_room(&self, groups: &[usize], column: usize) -> impl Iterator<Item = i64> {
        let simulation = self.simulation;
        let is_usable =
            move |&node: &usize| groups.iter().any(|&group| simulation.is_candidate(&self.cycles[group], node));
        simulation.nodes_in(None).filter(is_usable).map(move |node| simulation.room[column][node].max(0))
    }

    /// All groups together need more of one resource than their nodes have.
    fn exceeds_total(&self, column: usize) -> bool {
        let resource = &self.simulation.context.ledgers[column].resource;
        let mut needed = 0_i64;
        for (cycle, &wanted) in self.cycles.iter().zip(&self.wanted) {
            needed = needed.saturating_add(cycle.group.demand.amount(resource).saturating_mul(wanted as i64));
        }
        let all: Vec<_> = (0..self.cycles.len()).collect();
        needed > self.usable_room(&all, column).fold(0, i64::saturating_add)
    }

    /// The group would not fit even if it came first.
    fn is_short_alone(&self, group: usize) -> bool {
        let cycle = &self.cycles[group];
        if cycle.group.may_gain_from_others() {
            return false;
        }
        let counter = ReplicaCounter::of_cycle(self.simulation, cycle.clone());
        let mut counts = counter.node_counts(&cycle.needs);
        if cycle.group.layout == Layout::EachNode {
            for count in &mut counts {
                count.replicas = 1;
            }
        }
        counter.upper_bound_of(&counts) < self.wanted[group]
    }

    /// Measured in this group's replicas of one resource, the replicas that are at least as large need more than the
    /// nodes hold. One that is 2.5 times as large counts as 2.
    fn has_too_many_as_large(&self, group: usize) -> bool {
        for need in self.cycles[group].needs.iter().filter(|need| need.extra.is_none()) {
            let resource = &self.simulation.context.ledgers[need.column].resource;
            let mut as_large = Vec::new();
            let mut needed = 0_u64;
            for (other, cycle) in self.cycles.iter().enumerate() {
                let times_as_large = (cycle.group.demand.amount(resource) / need.amount) as u64;
                if times_as_large > 0 {
                    as_large.push(other);
                    needed = needed.saturating_add(self.wanted[other].saturating_mul(times_as_large));
                }
            }
            let by_node = self.usable_room(&as_large, need.column).map(|room| (room / need.amount) as u64);
            if needed > by_node.fold(0, u64::saturating_add) {
                return true;
            }
        }
        false
    }
}
