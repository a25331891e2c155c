//! How many replicas fit, without placing them one by one wherever the order cannot matter.

use std::rc::Rc;

use super::gauge::{Gauge, Test};
use super::state::{Need, Seat};
use super::{Order, State};
use crate::{Code, MAX_REPLICAS, Name};

/// A count that stands for "nothing limits it".
pub(crate) const UNBOUNDED: u64 = 1 << 40;
/// Node visits to spend on trying other first nodes.
const SHUFFLE_BUDGET: usize = 2000;

/// A node and how many replicas it can take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub node: usize,
    pub copies: u64,
}

/// Counts one ask's replicas on one state.
pub(crate) struct Counter<'c> {
    pub state: &'c State<'c>,
    pub seat: Seat<'c>,
    /// What each node takes by the rules that concern it alone.
    by_rules: Rc<[Slot]>,
    /// The gauges through which replicas on different nodes affect each other.
    coupled: Vec<usize>,
    /// Every order of placement gives the same count, which is then `bound`.
    pub is_exact: bool,
}

/// The limit that the replicas reach first.
pub(crate) enum Binding {
    Resource(Name),
    /// With its port or topology key.
    Rule(Code, Name),
    Pool,
}

/// The replicas that fit in the worst order tried.
pub(crate) struct Fill {
    pub by_node: Vec<u64>,
    pub total: u64,
    /// In the best order tried.
    pub most: u64,
    pub binding: Option<Binding>,
}

impl<'c> Counter<'c> {
    pub(crate) fn new(state: &'c State<'c>, seat: Seat<'c>) -> Self {
        let neighbours = &seat.neighbours;
        let is_first = neighbours.is_first_of_kind();
        let is_coupling = |gauge: &Gauge| match gauge.test {
            Test::Below { .. } => !gauge.domains.is_per_node,
            Test::Skew(_) => true,
            Test::Present => false,
        };
        let coupled: Vec<_> =
            neighbours.own.iter().copied().filter(|&at| is_coupling(&neighbours.gauges[at])).collect();
        let copies = |node: usize| {
            let by_gauge = |(at, gauge): (usize, &Gauge)| match (&gauge.test, gauge.domains.of(node)) {
                (Test::Skew(_), Some(_)) if coupled.contains(&at) => UNBOUNDED,
                _ if gauge.refusal(node, is_first).is_some() => 0,
                (Test::Below { limit, .. }, Some(domain)) if neighbours.own.contains(&at) => {
                    (limit.on(node) - gauge.counts[domain]) as u64
                }
                _ => UNBOUNDED,
            };
            neighbours.gauges.iter().enumerate().map(by_gauge).min().unwrap_or(UNBOUNDED)
        };
        let candidates = state.candidates(&seat);
        let by_rules = match neighbours.gauges.is_empty() {
            true => candidates,
            false => {
                let slots = candidates.iter().map(|&Slot { node, .. }| Slot { node, copies: copies(node) });
                slots.filter(|slot| slot.copies > 0).collect()
            }
        };
        let is_exact = coupled.len() <= 1 && !is_first && neighbours.nominated.is_empty();
        Self { state, seat, by_rules, coupled, is_exact }
    }

    /// What each node takes by its own rules and its room for `needs`.
    pub(crate) fn slots(&self, needs: &[Need]) -> Vec<Slot> {
        let mut slots = self.by_rules.to_vec();
        needs.iter().for_each(|need| self.state.narrow(&mut slots, need));
        slots
    }

    /// No order places more than this.
    pub(crate) fn bound(&self, slots: &[Slot]) -> u64 {
        let plain = sum_of(slots);
        let by_gauge = |&at: &usize| {
            let gauge = &self.seat.neighbours.gauges[at];
            let outside = slots.iter().filter(|slot| gauge.domains.of(slot.node).is_none()).map(|slot| slot.copies);
            outside.chain(quotas(gauge, slots)).fold(0, |sum, copies| (sum + copies).min(UNBOUNDED))
        };
        self.coupled.iter().map(by_gauge).fold(plain, u64::min).min(self.state.copies_by_pools(self.seat.ask))
    }

    /// Whether `wanted` replicas with these needs fit in every order tried.
    pub(crate) fn holds(&self, needs: &[Need], wanted: u64) -> bool {
        if self.is_exact && self.coupled.is_empty() {
            return self.reaches(needs, wanted);
        }
        let slots = self.slots(needs);
        self.bound(&slots) >= wanted
            && (self.is_exact
                || self
                    .orders(&slots)
                    .into_iter()
                    .all(|order| self.simulate(needs, wanted, order).len() as u64 >= wanted))
    }

    /// Whether the nodes' own counts add up to `wanted`. The first few nodes often settle that.
    fn reaches(&self, needs: &[Need], wanted: u64) -> bool {
        let mut missing = wanted;
        for chunk in self.by_rules.chunks(256) {
            let mut slots = chunk.to_vec();
            needs.iter().for_each(|need| self.state.narrow(&mut slots, need));
            missing = missing.saturating_sub(sum_of(&slots));
            if missing == 0 {
                break;
            }
        }
        missing == 0 && self.state.copies_by_pools(self.seat.ask) >= wanted
    }

    /// What stops more replicas on most of the nodes that take any.
    fn binding(&self, slots: &[Slot], total: u64) -> Option<Binding> {
        let (needs, gauges) = (&self.seat.needs, &self.seat.neighbours.gauges);
        let rule = |at: &usize| Binding::Rule(gauges[*at].code, gauges[*at].label.clone());
        if total >= self.state.copies_by_pools(self.seat.ask) {
            return (total < UNBOUNDED).then_some(Binding::Pool);
        }
        if total < sum_of(slots) {
            return self.coupled.first().or(self.seat.neighbours.own.first()).map(rule);
        }
        // The last entry counts the nodes that a rule, and no resource, fills.
        let mut nodes = vec![0; needs.len() + 1];
        for slot in slots {
            nodes[needs
                .iter()
                .position(|need| self.state.copies_by(need, slot.node, slot.copies + 1) == slot.copies)
                .unwrap_or(needs.len())] += 1;
        }
        match needs.get((0..nodes.len()).rev().max_by_key(|&at| nodes[at]).filter(|&at| nodes[at] > 0)?) {
            Some(need) => Some(Binding::Resource(self.state.ground.stocks[need.column].resource.clone())),
            None => self.seat.neighbours.own.iter().find(|at| !self.coupled.contains(at)).map(rule),
        }
    }

    pub(crate) fn fill(&self) -> Fill {
        let slots = self.slots(&self.seat.needs);
        let bound = self.bound(&slots);
        let mut by_node = vec![0; self.state.ground.cluster.nodes.len()];
        if self.is_exact || bound == 0 {
            let binding = self.binding(&slots, bound);
            self.share_out(slots, bound, &mut by_node);
            return Fill { by_node, total: bound, most: bound, binding };
        }
        let limit = bound.min(MAX_REPLICAS.into());
        let (mut worst, mut most) = (None::<Vec<usize>>, 0);
        for order in self.orders(&slots) {
            let landed = self.simulate(&self.seat.needs, limit, order);
            most = most.max(landed.len() as u64);
            worst = worst.filter(|worst| worst.len() <= landed.len()).or(Some(landed));
        }
        let worst = worst.unwrap_or_default();
        worst.iter().for_each(|&node| by_node[node] += 1);
        Fill { by_node, total: worst.len() as u64, most, binding: self.binding(&slots, worst.len() as u64) }
    }

    fn simulate(&self, needs: &[Need], wanted: u64, order: Order) -> Vec<usize> {
        self.state.clone().place(&mut Seat { needs: needs.to_vec(), ..self.seat.clone() }, wanted, order, None)
    }

    /// The scheduler's order, both ends of the list, and then each node going first, the tightest before the rest.
    fn orders(&self, slots: &[Slot]) -> Vec<Order> {
        let mut starts: Vec<Slot> = Vec::new();
        let most = (SHUFFLE_BUDGET / self.state.ground.cluster.nodes.len().max(1)).clamp(1, 32);
        for slot in slots {
            starts.insert(starts.partition_point(|start| start.copies <= slot.copies), *slot);
            starts.truncate(most);
        }
        [Order::Scheduler, Order::First, Order::Last]
            .into_iter()
            .chain(starts.iter().map(|slot| Order::Shuffled(slot.node)))
            .collect()
    }

    /// Deals `total` replicas over the slots, within each domain's quota.
    fn share_out(&self, mut slots: Vec<Slot>, mut total: u64, by_node: &mut [u64]) {
        let gauge = self.coupled.first().map(|&at| &self.seat.neighbours.gauges[at]);
        let mut quotas = gauge.map(|gauge| quotas(gauge, &slots)).unwrap_or_default();
        if sum_of(&slots) == total {
            return slots.iter().for_each(|slot| by_node[slot.node] = slot.copies);
        }
        // Each round deals an even share, so that the outcome looks like the scheduler's spreading.
        while total > 0 && !slots.is_empty() {
            let share = (total / slots.len() as u64 / 2).max(1);
            slots.retain_mut(|slot| {
                let mut no_quota = UNBOUNDED;
                let quota = gauge
                    .and_then(|gauge| gauge.domains.of(slot.node))
                    .map_or(&mut no_quota, |domain| &mut quotas[domain]);
                let dealt = share.min(slot.copies).min(*quota).min(total);
                by_node[slot.node] += dealt;
                (slot.copies, *quota, total) = (slot.copies - dealt, *quota - dealt, total - dealt);
                slot.copies > 0 && *quota > 0
            });
        }
    }
}

fn sum_of(slots: &[Slot]) -> u64 {
    slots.iter().fold(0, |sum, slot| (sum + slot.copies).min(UNBOUNDED))
}

/// How many replicas each domain ends up with when this gauge is the only link between nodes.
fn quotas(gauge: &Gauge, slots: &[Slot]) -> Vec<u64> {
    let mut room = vec![0; gauge.counts.len()];
    for slot in slots {
        let Some(domain) = gauge.domains.of(slot.node) else { continue };
        let allowed = match &gauge.test {
            Test::Below { limit, .. } => (limit.on(slot.node) - gauge.counts[domain]).max(0) as u64,
            _ => UNBOUNDED,
        };
        room[domain] = (room[domain] + slot.copies).min(allowed);
    }
    if let Test::Skew(skew) = &gauge.test {
        // Filling stops when the emptiest domain is full and every other is `max_skew` above it, or full too.
        let when_full = (0..room.len())
            .filter(|&domain| skew.live[domain])
            .map(|domain| gauge.counts[domain] as u64 + room[domain]);
        let top = when_full.min().filter(|_| !skew.pinned_at_zero).unwrap_or(0) + skew.max_skew as u64;
        room.iter_mut()
            .zip(&gauge.counts)
            .for_each(|(room, &count)| *room = top.saturating_sub(count as u64).min(*room));
    }
    room
}
