use super::State;
use super::evict::Evictor;
use super::state::Seat;
use crate::{Code, Name, Pod, Template};

/// One node on which a platform's rules try out victims. Pods are named by their place among the residents.
pub(crate) struct Site<'a, 's> {
    state: &'a State<'a>,
    seat: &'a mut Seat<'s>,
    evictor: &'a Evictor,
    node: usize,
    /// For each of the seat's needs, how much is still missing.
    missing: Vec<i64>,
    removed: Vec<u32>,
}

impl<'a, 's> Site<'a, 's> {
    pub(super) fn new(state: &'a State<'a>, seat: &'a mut Seat<'s>, evictor: &'a Evictor, node: usize) -> Self {
        let missing =
            seat.needs.iter().map(|need| need.on(node).saturating_sub(state.room[need.column][node])).collect();
        Self { state, seat, evictor, node, missing, removed: Vec::new() }
    }

    /// Undoes the trial and returns its victims.
    pub(super) fn finish(self) -> Vec<u32> {
        if self.evictor.is_felt {
            self.removed.iter().for_each(|&id| self.seat.hear_of(self.state.ground, id, 1));
        }
        self.removed
    }

    /// The pods that may be evicted, most important first.
    pub(crate) fn candidates(&self) -> Vec<u32> {
        let mut ids = self.evictor.movable.on(self.node).to_vec();
        if !self.state.departed.is_empty() {
            ids.retain(|&id| !self.state.has_departed(id));
        }
        ids
    }

    pub(crate) fn removed(&self) -> &[u32] {
        &self.removed
    }

    pub(crate) fn remove(&mut self, id: u32) {
        self.removed.push(id);
        self.shift(id, -1);
    }

    pub(crate) fn restore(&mut self, id: u32) {
        if let Some(at) = self.removed.iter().position(|&removed| removed == id) {
            self.removed.swap_remove(at);
            self.shift(id, 1);
        }
    }

    fn shift(&mut self, id: u32, delta: i32) {
        let stocks = &self.state.ground.stocks;
        for (need, missing) in self.seat.needs.iter().zip(&mut self.missing) {
            *missing = missing.saturating_add(stocks[need.column].refund(self.node, id) * i64::from(delta));
        }
        if self.evictor.is_felt {
            self.seat.hear_of(self.state.ground, id, delta);
        }
    }

    /// Removes all of `ids` and puts back, in order, each that still leaves room. `None` if even all are too few.
    pub(crate) fn spare_in_order(&mut self, ids: &[u32]) -> Option<()> {
        let stocks = &self.state.ground.stocks;
        let mut short = self.seat.needs.iter().zip(&mut self.missing).filter(|(_, missing)| **missing > 0);
        // Most often one resource is short and no rule cares, and this runs for every node.
        if let (Some((need, missing)), None, false) = (short.next(), short.next(), self.evictor.is_felt) {
            let held = &stocks[need.column].held;
            *missing = ids.iter().fold(*missing, |missing, &id| missing.saturating_sub(held.by(id)));
            for &id in ids {
                match missing.saturating_add(held.by(id)) {
                    spared if spared <= 0 => *missing = spared,
                    _ => self.removed.push(id),
                }
            }
            return self.fits().then_some(());
        }
        ids.iter().for_each(|&id| self.shift(id, -1));
        if !self.fits() {
            self.removed.extend(ids);
            return None;
        }
        for &id in ids {
            self.shift(id, 1);
            if !self.fits() {
                self.remove(id);
            }
        }
        Some(())
    }

    /// Whether the replica fits with the removed pods gone.
    pub(crate) fn fits(&mut self) -> bool {
        self.missing.iter().all(|&missing| missing <= 0) && self.seat.neighbours.refusal(self.node).is_none()
    }

    /// The rule that refuses the replica, unless room does first.
    pub(crate) fn first_refusal(&mut self) -> Option<Code> {
        let has_room = self.missing.iter().all(|&missing| missing <= 0);
        has_room.then(|| self.seat.neighbours.refusal(self.node)).flatten().map(|(code, _)| code)
    }

    /// The rule about other pods that refuses the replica, whatever room there is.
    pub(crate) fn rule_refusal(&mut self) -> Option<Code> {
        self.seat.neighbours.refusal(self.node).map(|(code, _)| code)
    }

    pub(crate) fn template(&self) -> &Template {
        &self.seat.ask.template
    }

    /// The resources that are still missing.
    pub(crate) fn short_of(&self) -> Vec<Name> {
        let short = self.seat.needs.iter().zip(&self.missing).filter(|(_, missing)| **missing > 0);
        short.map(|(need, _)| self.state.ground.stocks[need.column].resource.clone()).collect()
    }

    /// What the replica takes of a resource on this node.
    pub(crate) fn need(&self, resource: &str) -> i64 {
        let column = self.state.ground.column(resource);
        self.seat.needs.iter().find(|need| Some(need.column) == column).map_or(0, |need| need.on(self.node))
    }

    /// The share of the node that would be left with the replica on it and nobody evicted. It may be below zero.
    pub(crate) fn share_left(&self, resource: &str) -> f64 {
        self.state.ground.column(resource).map_or(0.0, |column| {
            let whole = self.state.ground.stocks[column].lines[self.node].supply.schedulable.get().max(1);
            self.state.room[column][self.node].saturating_sub(self.need(resource)) as f64 / whole as f64
        })
    }

    pub(crate) fn pod(&self, id: u32) -> &Pod {
        self.state.ground.cluster.pod_at(id)
    }

    pub(crate) fn started(&self, id: u32) -> i64 {
        self.state.ground.cluster.residents[id as usize].started
    }

    pub(crate) fn cutoff(&self, id: u32) -> i32 {
        self.evictor.cutoffs[self.state.ground.cluster.residents[id as usize].template as usize]
    }

    /// Lowest first, and within one cutoff the least important first.
    pub(crate) fn sort_by_cutoff(&self, ids: &mut Vec<u32>) {
        crate::sort_by(ids, |&left, &right| (self.cutoff(left), right).cmp(&(self.cutoff(right), left)));
    }

    /// Those of `ids` whose eviction, in that order, would break a disruption budget.
    pub(crate) fn budget_breakers(&self, ids: &[u32]) -> Vec<u32> {
        self.evictor.budget_breakers(self.state.ground, ids)
    }
}
