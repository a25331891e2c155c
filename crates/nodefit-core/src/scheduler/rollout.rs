//! The rest of a rolling update, once its surge runs: an old replica stops only so that one new one may start.
//!
//! The controller does not choose the old replica for the room it frees, so the least helpful goes first. Take old
//! replicas of 1 CPU on two nodes, one full and one with 1 CPU free, and new ones of 2 CPU. Stopping the second would
//! make room, but the first is taken to stop, and the update stalls.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::cycle_state::CycleState;
use super::stall::{Step, stalling_pods};
use super::{Attempt, Evicting, Simulation};

impl Attempt<'_> {
    /// Places the group's replicas until they are all up or the update stalls.
    pub(super) fn roll_out(&mut self, group: usize, scope: Option<&[usize]>) {
        let total = self.groups[group].replicas;
        let mut old = self.old_replicas(group);
        loop {
            let started = self.placed[group].len() as u32;
            self.stop_for(group, &mut old, started + 1);
            // Room that is free now stays free, so replicas that need no eviction are placed ahead of their turn.
            self.place_without_evicting(group, total, scope);
            if self.evicting != Evicting::Nobody {
                self.place_up_to(group, total.min(started + 1), scope);
            }
            if self.placed[group].len() as u32 == started {
                return;
            }
        }
    }

    /// Stops the old replicas that are gone by the update's last step.
    pub(super) fn skip_to_last_step(&mut self, group: usize) {
        self.stop_for(group, &mut self.old_replicas(group), self.groups[group].replicas);
    }

    /// How many of `old` replicas still run when the group's `nth` replica starts. The first is 1.
    fn still_running(&self, group: usize, old: usize, nth: u32) -> usize {
        let group = &self.groups[group];
        let surge = group.rollout.as_ref().map_or(0, |rollout| rollout.surge);
        old.min(surge.saturating_add(group.replicas.saturating_sub(nth)) as usize)
    }

    /// Stops old replicas, the last first, until the `nth` new one may start.
    fn stop_for(&mut self, group: usize, old: &mut Vec<u32>, nth: u32) {
        let staying = self.still_running(group, old.len(), nth);
        for id in old.drain(staying..) {
            self.simulation.delete_pod(id);
        }
    }

    /// Those whose room would hold most new replicas come first, and any that together stall the update come last.
    fn old_replicas(&self, position: usize) -> Vec<u32> {
        let (simulation, group) = (&self.simulation, &self.groups[position]);
        let Some(rollout) = &group.rollout else { return Vec::new() };
        let cluster = &simulation.context.cluster;
        let mut old = Vec::new();
        for id in 0..cluster.bound_pods.len() as u32 {
            if rollout.old.includes(cluster.pod_at(id)) && !simulation.is_removed(id) {
                old.push(id);
            }
        }
        let cycle = simulation.cycle_state(group);
        let started = self.placed[position].len() as u32;
        let steps = (started + 1..=group.replicas).map(|next| Step {
            stopped: old.len() - self.still_running(position, old.len(), next),
            started: (next - started).into(),
        });
        let stalling: FxHashSet<_> = stalling_pods(simulation, &cycle, &old, steps).into_iter().collect();
        old.sort_by_cached_key(|id| (stalling.contains(id), Reverse(helpfulness(simulation, &cycle, *id))));
        old
    }
}

/// Zero for a pod on a node that new replicas cannot use. Otherwise 1, plus the new replicas that its room would add.
fn helpfulness(simulation: &Simulation<'_>, cycle: &CycleState<'_>, id: u32) -> u64 {
    let node = simulation.context.cluster.bound_pods[id as usize].node as usize;
    if !simulation.is_candidate(cycle, node) {
        return 0;
    }
    let mut now = u64::MAX;
    let mut once_stopped = u64::MAX;
    for need in &cycle.needs {
        let room = simulation.room[need.column][node];
        let refund = simulation.context.ledgers[need.column].refund(node, id);
        let replicas_in = |room: i64| (room.max(0) / need.on(node).max(1)) as u64;
        now = now.min(replicas_in(room));
        once_stopped = once_stopped.min(replicas_in(room.saturating_add(refund)));
    }
    1 + (once_stopped - now)
}
