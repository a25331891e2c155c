//! Placing several asks in turn: DaemonSets, gangs and plain replicas.

use std::cmp::Reverse;

use super::evict::{Evictor, Toll};
use super::{Ask, Evicting, Layout, Order, State};
use crate::{CPU, MEMORY};

/// The order in which workloads reach the scheduler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Arrival {
    Listed,
    Reversed,
    SmallestFirst,
    LargestFirst,
}

/// One try at placing everything.
#[derive(Clone)]
pub(crate) struct Attempt<'a> {
    pub state: State<'a>,
    pub(super) asks: &'a [Ask],
    order: Order,
    pub(super) evicting: Evicting,
    /// For each ask, each replica's node.
    pub landed: Vec<Vec<usize>>,
    /// For each ask, how many must be placed. A DaemonSet's depends on the nodes.
    pub wanted: Vec<u32>,
    pub toll: Toll,
}

/// Asks that are placed together: a gang, largest member first, or one ask alone.
pub(crate) fn units(asks: &[Ask], arrival: Arrival) -> Vec<Vec<usize>> {
    let mut units: Vec<Vec<usize>> = Vec::new();
    for (at, ask) in asks.iter().enumerate() {
        let is_mate = |unit: &&mut Vec<usize>| {
            asks[unit[0]].gang.as_ref().zip(ask.gang.as_ref()).is_some_and(|(left, right)| left.id == right.id)
        };
        match units.iter_mut().find(is_mate) {
            Some(unit) => unit.push(at),
            None => units.push(vec![at]),
        }
    }
    // Weighs a core against 4Gi, as general-purpose machines come.
    let size = |at: usize| asks[at].demand.amount(CPU).max(asks[at].demand.amount(MEMORY) >> 22);
    units.iter_mut().for_each(|unit| crate::sort_by(unit, |&left, &right| size(right).cmp(&size(left))));
    let key = |unit: &[usize]| {
        let (first, ask) = (unit[0], &asks[unit[0]]);
        // A rolling update's two steps share their size and workload, so they keep their order.
        let position = ask.workload.map_or(0, |position| position as i64);
        let turn = match arrival {
            Arrival::Listed => 0,
            Arrival::Reversed => -position,
            Arrival::SmallestFirst => size(first),
            Arrival::LargestFirst => -size(first),
        };
        (Reverse(ask.workload.is_none()), Reverse(ask.layout == Layout::EachNode), turn)
    };
    crate::sort_by(&mut units, |left, right| key(left).cmp(&key(right)));
    units
}

impl<'a> Attempt<'a> {
    pub(super) fn new(state: State<'a>, asks: &'a [Ask], order: Order, evicting: Evicting) -> Self {
        let wanted = asks.iter().map(|ask| ask.replicas).collect();
        Self { state, asks, order, evicting, landed: vec![Vec::new(); asks.len()], wanted, toll: Toll::default() }
    }

    pub(crate) fn is_short(&self, ask: usize) -> bool {
        self.landed[ask].len() < self.wanted[ask] as usize
    }

    pub(crate) fn is_complete(&self) -> bool {
        !(0..self.asks.len()).any(|ask| self.is_short(ask))
    }

    /// With `to_the_end`, later asks are still placed after one has failed, and jobs take their extra tasks.
    pub(super) fn run(mut self, arrival: Arrival, to_the_end: bool) -> Self {
        let mut waiting = units(self.asks, arrival);
        loop {
            let (before, mut retry) = (self.landed.iter().map(Vec::len).sum::<usize>(), Vec::new());
            for unit in waiting {
                match self.place_unit(&unit) {
                    true => {}
                    false if unit.iter().any(|&ask| self.asks[ask].may_gain_from_others()) => retry.push(unit),
                    false if to_the_end => {}
                    false => return self,
                }
            }
            // The scheduler tries a Pending pod again, which helps one that was waiting for a neighbour.
            if retry.is_empty() || self.asks.len() == 1 || self.landed.iter().map(Vec::len).sum::<usize>() == before {
                break;
            }
            waiting = retry;
        }
        if to_the_end && self.is_complete() {
            self.take_extra_tasks();
        }
        self
    }

    fn take_extra_tasks(&mut self) {
        let evicting = std::mem::replace(&mut self.evicting, Evicting::Nobody);
        for (at, ask) in self.asks.iter().enumerate().filter(|(_, ask)| ask.most > ask.replicas) {
            let key = ask.gang.as_ref().and_then(|gang| gang.uniform_by.as_ref());
            let domain = key.zip(self.landed[at].first()).and_then(|(key, &node)| {
                let domains = self.state.ground.cluster.domains(Some(key));
                Some(domains.members().swap_remove(domains.of(node)?))
            });
            self.place_up_to(at, ask.most, domain.as_deref());
        }
        self.evicting = evicting;
    }

    pub(super) fn place_unit(&mut self, unit: &[usize]) -> bool {
        let Some(gang) = &self.asks[unit[0]].gang else { return self.place_ask(unit[0], None) };
        let members: Vec<_> = unit.iter().map(|&at| &self.asks[at]).collect();
        if self.state.short_pool(&members).is_some() {
            return false;
        }
        let scopes: Vec<Option<Vec<usize>>> = match &gang.uniform_by {
            None => vec![None],
            Some(key) => {
                let domains = self.state.ground.cluster.domains(Some(key));
                let mut named: Vec<_> =
                    domains.names.iter().zip(domains.members()).filter(|(name, _)| !name.is_empty()).collect();
                crate::sort_by(&mut named, |left, right| left.0.cmp(right.0));
                named.into_iter().map(|(_, nodes)| Some(nodes)).collect()
            }
        };
        // Each domain is tried on a clean copy, and the one that preempts at the lowest level wins.
        let mut best: Option<Self> = None;
        for scope in scopes.iter().map(Option::as_deref).filter(|scope| self.could_hold(&members, *scope)) {
            let placed = [self.order, Order::Fullest].into_iter().find_map(|order| {
                let mut copy = Self { order, ..self.clone() };
                unit.iter().all(|&at| copy.place_ask(at, scope)).then_some(Self { order: self.order, ..copy })
            });
            best = best.into_iter().chain(placed).min_by_key(|attempt| attempt.toll.levels);
            if best.as_ref().is_some_and(|best| best.toll.victims.len() == self.toll.victims.len()) {
                break;
            }
        }
        best.map(|best| *self = best).is_some()
    }

    /// A quick test of totals, which spares most hopeless domains a copy of the state.
    fn could_hold(&self, members: &[&Ask], scope: Option<&[usize]>) -> bool {
        self.state.ground.stocks.iter().zip(&self.state.room).all(|(stock, room)| {
            let needed =
                members.iter().map(|ask| ask.demand.amount(&stock.resource).saturating_mul(ask.replicas.into()));
            let held = |node: usize| if self.evicting == Evicting::Nobody { 0 } else { stock.held.total[node] };
            let available = self.state.nodes_in(scope).map(|node| room[node].saturating_add(held(node)).max(0));
            members.iter().any(|ask| ask.release.is_some())
                || needed.fold(0, i64::saturating_add) <= available.fold(0, i64::saturating_add)
        })
    }

    pub(super) fn place_ask(&mut self, at: usize, scope: Option<&[usize]>) -> bool {
        let ask = &self.asks[at];
        if ask.layout == Layout::EachNode {
            self.place_on_each_node(at);
        } else if ask.release.is_some() {
            self.roll_out(at, scope);
        } else {
            self.place_up_to(at, ask.replicas, scope);
        }
        !self.is_short(at)
    }

    pub(super) fn place_up_to(&mut self, at: usize, total: u32, scope: Option<&[usize]>) {
        let ask = &self.asks[at];
        if let Layout::PerNode(tasks) = ask.layout {
            return self.place_in_shares(at, total as usize, tasks as usize, scope);
        }
        let (mut seat, landed) = (self.state.seat(ask), &mut self.landed[at]);
        let missing = |landed: &[usize]| u64::from(total).saturating_sub(landed.len() as u64);
        landed.extend(self.state.place(&mut seat, missing(landed), self.order, scope));
        if missing(landed) > 0
            && let Some(mut evictor) = Evictor::new(&self.state, &seat, self.evicting, &self.toll)
        {
            landed.extend(evictor.place(&mut self.state, &mut seat, missing(landed), scope, &mut self.toll));
        }
    }

    fn place_on_each_node(&mut self, at: usize) {
        let ask = &self.asks[at];
        let mut seat = self.state.seat(ask);
        let mut evictor = Evictor::new(&self.state, &seat, self.evicting, &self.toll);
        let is_selected = |node: &usize| !matches!(seat.screen.nodes[*node], crate::rules::Screening::Refuse(..));
        let selected: Vec<_> = self.state.nodes_in(None).filter(is_selected).collect();
        // Asked about alone, a DaemonSet that selects no node is refused. In a chart it just has no pods.
        let is_alone = self.asks.iter().all(|other| other.workload.is_none() || other.workload == ask.workload);
        self.wanted[at] = selected.len().max(is_alone.into()) as u32;
        let done = self.landed[at].clone();
        for node in selected.into_iter().filter(|node| !done.contains(node)) {
            let mut landed = self.state.place(&mut seat, 1, Order::First, Some(&[node]));
            if let Some(evictor) = evictor.as_mut().filter(|_| landed.is_empty()) {
                landed = evictor.place(&mut self.state, &mut seat, 1, Some(&[node]), &mut self.toll);
            }
            self.landed[at].append(&mut landed);
        }
    }

    /// Gives whole shares to the nodes with least to spare, and the remainder to one more. It does not preempt.
    fn place_in_shares(&mut self, at: usize, total: usize, share: usize, scope: Option<&[usize]>) {
        let ask = &self.asks[at];
        let mut seat = self.state.seat(ask);
        let mut open: Vec<_> =
            self.state.open_slots(&seat, scope).iter().map(|slot| (slot.copies, slot.node)).collect();
        open.retain(|(_, node)| !self.landed[at].contains(node));
        crate::sort_by(&mut open, Ord::cmp);
        while self.landed[at].len() < total && self.landed[at].len().is_multiple_of(share) {
            let tasks = share.min(total - self.landed[at].len()) as u64;
            let Some(next) = open.iter().position(|&(copies, node)| copies >= tasks && seat.takes(node, tasks)) else {
                return;
            };
            let landed = self.state.place(&mut seat, tasks, Order::First, Some(&[open.remove(next).1]));
            self.landed[at].extend(landed);
        }
    }
}
