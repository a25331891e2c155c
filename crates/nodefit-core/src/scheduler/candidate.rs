//! One node on which a platform's preemption tries out victims.

use super::Simulation;
use super::cycle_state::CycleState;
use super::preempt::Preemptor;
use crate::Name;
use crate::framework::PreemptionCandidate;
use crate::model::{Pod, Template};
use crate::report::Code;

pub(super) struct CandidateNode<'a, 'g> {
    simulation: &'a Simulation<'a>,
    cycle: &'a mut CycleState<'g>,
    preemptor: &'a Preemptor,
    node: usize,
    /// For each of the cycle's needs, how much is still missing.
    missing: Vec<i64>,
    victims: Vec<u32>,
}

impl<'a, 'g> CandidateNode<'a, 'g> {
    pub(super) fn new(
        simulation: &'a Simulation<'a>,
        cycle: &'a mut CycleState<'g>,
        preemptor: &'a Preemptor,
        node: usize,
    ) -> Self {
        let missing = cycle
            .needs
            .iter()
            .map(|need| need.on(node).saturating_sub(need.usable(simulation.room[need.column][node], node)))
            .collect();
        Self { simulation, cycle, preemptor, node, missing, victims: Vec::new() }
    }

    /// Puts the cycle's counts back as they were, and returns the victims.
    pub(super) fn finish(self) -> Vec<u32> {
        if self.preemptor.victims_are_counted {
            for &id in &self.victims {
                self.cycle.inter_pod.add_pod(&self.simulation.context.cluster.bound_pods[id as usize].on(self.node), 1);
            }
        }
        self.victims
    }

    /// A pod leaves the node, with a `delta` of -1, or comes back, with 1.
    fn add_pod(&mut self, id: u32, delta: i32) {
        let context = self.simulation.context;
        for (need, missing) in self.cycle.needs.iter().zip(&mut self.missing) {
            *missing = missing.saturating_add(context.ledgers[need.column].refund(self.node, id) * i64::from(delta));
        }
        if self.preemptor.victims_are_counted {
            self.cycle.inter_pod.add_pod(&context.cluster.bound_pods[id as usize].on(self.node), delta);
        }
    }

    /// The position among the needs of the one resource that is short, if exactly one is.
    fn only_shortage(&self) -> Option<usize> {
        let mut short = (0..self.missing.len()).filter(|&need| self.missing[need] > 0);
        let first = short.next()?;
        if short.next().is_some() { None } else { Some(first) }
    }

    /// [`PreemptionCandidate::evict_all_then_reprieve`] with only one sum to keep.
    fn evict_for_one_resource(&mut self, need: usize, ids: &[u32]) {
        let requested = &self.simulation.context.ledgers[self.cycle.needs[need].column].requested;
        let missing = &mut self.missing[need];
        for &id in ids {
            *missing = missing.saturating_sub(requested.by_pod(id));
        }
        for &id in ids {
            let with_it_back = missing.saturating_add(requested.by_pod(id));
            if with_it_back <= 0 {
                *missing = with_it_back;
            } else {
                self.victims.push(id);
            }
        }
    }
}

impl PreemptionCandidate for CandidateNode<'_, '_> {
    fn evictable(&self) -> Vec<u32> {
        let mut ids = self.preemptor.evictable.on(self.node).to_vec();
        ids.retain(|&id| !self.simulation.is_removed(id));
        let arrived = self.simulation.arrived_on(self.node);
        if !arrived.is_empty() {
            let cluster = &self.simulation.context.cluster;
            ids.extend(arrived.iter().filter(|&&id| self.preemptor.evictable.includes[cluster.template_of(id)]));
            ids.sort_by_key(|&id| std::cmp::Reverse(self.preemption_priority(id)));
        }
        ids
    }

    fn victims(&self) -> &[u32] {
        &self.victims
    }

    fn evict(&mut self, id: u32) {
        self.victims.push(id);
        self.add_pod(id, -1);
    }

    fn reprieve(&mut self, id: u32) {
        if let Some(position) = self.victims.iter().position(|&victim| victim == id) {
            self.victims.swap_remove(position);
            self.add_pod(id, 1);
        }
    }

    fn evict_all_then_reprieve(&mut self, ids: &[u32]) -> bool {
        // Most often one resource is short and no constraint counts the victims, and this runs for every node.
        if !self.preemptor.victims_are_counted
            && let Some(need) = self.only_shortage()
        {
            self.evict_for_one_resource(need, ids);
            return self.fits();
        }
        for &id in ids {
            self.add_pod(id, -1);
        }
        if !self.fits() {
            self.victims.extend(ids);
            return false;
        }
        for &id in ids {
            self.add_pod(id, 1);
            if !self.fits() {
                self.evict(id);
            }
        }
        true
    }

    fn has_room(&self) -> bool {
        self.missing.iter().all(|&missing| missing <= 0)
    }

    fn topology_refusal(&mut self) -> Option<Code> {
        Some(self.cycle.inter_pod.first_failure(self.node)?.refusal_of(self.node).code)
    }

    fn short_resources(&self) -> Vec<Name> {
        let short = self.cycle.needs.iter().zip(&self.missing).filter(|(_, missing)| **missing > 0);
        short.map(|(need, _)| self.simulation.context.ledgers[need.column].resource.clone()).collect()
    }

    fn incoming(&self) -> &Template {
        self.cycle.group.template()
    }

    fn need(&self, resource: &str) -> i64 {
        self.cycle.group.demand_on(&self.simulation.context.cluster.nodes[self.node], resource)
    }

    fn share_left(&self, resource: &str) -> f64 {
        let context = self.simulation.context;
        let Some(column) = context.column(resource) else { return 0.0 };
        let schedulable = context.ledgers[column].nodes[self.node].supply.schedulable.get().max(1);
        self.simulation.room[column][self.node].saturating_sub(self.need(resource)) as f64 / schedulable as f64
    }

    fn pod(&self, id: u32) -> &Pod {
        self.simulation.context.cluster.pod_at(id)
    }

    fn started(&self, id: u32) -> i64 {
        if self.simulation.has_moved(id) {
            return i64::MAX;
        }
        self.simulation.context.cluster.bound_pods[id as usize].started
    }

    fn preemption_priority(&self, id: u32) -> i32 {
        self.preemptor.priorities[self.simulation.context.cluster.template_of(id)]
    }

    fn disruption_budget_violators(&self, ids: &[u32]) -> Vec<u32> {
        self.preemptor.disruptions.violators(self.simulation.context, ids)
    }
}
