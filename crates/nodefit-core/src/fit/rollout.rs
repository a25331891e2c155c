//! The rest of a rolling update, once its surge runs: an old replica stops only so that one new one may start.
//!
//! The controller does not choose the old replica for the room it frees, so the least helpful goes first.

use super::{Attempt, Evicting, UNBOUNDED};

impl Attempt<'_> {
    /// Places the ask's replicas until they are all up or the update stalls.
    pub(super) fn roll_out(&mut self, at: usize, scope: Option<&[usize]>) {
        let (total, mut old) = (self.asks[at].replicas, self.old_replicas(at));
        loop {
            let placed = self.landed[at].len() as u32;
            self.stop_all_but(at, &mut old, (total - placed).saturating_sub(1));
            // Room that is free now stays free, so replicas that need no eviction are placed ahead of their turn.
            let evicting = std::mem::replace(&mut self.evicting, Evicting::Nobody);
            self.place_up_to(at, total, scope);
            self.evicting = evicting;
            if evicting != Evicting::Nobody {
                self.place_up_to(at, total.min(placed + 1), scope);
            }
            if self.landed[at].len() as u32 == placed {
                return;
            }
        }
    }

    /// Stops the old replicas that are gone by the update's last step.
    pub(super) fn skip_to_last_step(&mut self, at: usize) {
        self.stop_all_but(at, &mut self.old_replicas(at), 0);
    }

    /// Leaves the surge and `more` running.
    fn stop_all_but(&mut self, at: usize, old: &mut Vec<u32>, more: u32) {
        let surge = self.asks[at].release.as_ref().map_or(0, |(_, surge)| *surge);
        for id in old.split_off(old.len().min(surge.saturating_add(more) as usize)) {
            self.state.depart(id);
        }
    }

    /// Those whose room would hold most new replicas come first.
    fn old_replicas(&self, at: usize) -> Vec<u32> {
        let (state, ask) = (&self.state, &self.asks[at]);
        let Some((target, _)) = &ask.release else { return Vec::new() };
        let seat = state.seat(ask);
        let gain = |id: u32, node: usize| {
            let copies = |is_stopped: bool| {
                let by_need = seat.needs.iter().map(|need| {
                    let refund = if is_stopped { state.ground.stocks[need.column].refund(node, id) } else { 0 };
                    (state.room[need.column][node].saturating_add(refund).max(0) / need.on(node).max(1)) as u64
                });
                by_need.min().unwrap_or(UNBOUNDED)
            };
            if state.admits(&seat, node) { 1 + copies(true) - copies(false) } else { 0 }
        };
        let residents = state.ground.cluster.residents.iter().zip(0..);
        let running =
            residents.filter(|&(each, id)| target.includes(state.ground.cluster.pod(each)) && !state.has_departed(id));
        let mut old: Vec<_> = running.map(|(each, id)| (gain(id, each.node as usize), id)).collect();
        crate::sort_by(&mut old, |left, right| right.0.cmp(&left.0));
        old.into_iter().map(|(_, id)| id).collect()
    }
}
