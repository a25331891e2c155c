//! Placing replicas one at a time, each on the best node that takes it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::State;
use super::gauge::Test;
use super::neighbours::Neighbours;
use super::state::Seat;
use crate::Code;

/// A spread constraint with this few domains gets a heap for each, so that a closed domain costs nothing to skip.
const MOST_HEAPS: usize = 64;
/// What a node loses for each replica it already has. The scheduler's default spreading is about this strong.
const APART_PENALTY: f64 = 60.0;

/// How to choose among the nodes that pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    /// As the platform's scheduler would.
    Scheduler,
    /// The least allocated node, with no wish to keep replicas apart.
    Emptiest,
    Fullest,
    First,
    Last,
    /// This node first, then as a hash decides.
    Shuffled(usize),
}

/// Score, then the earlier node, then how many replicas it has taken.
type Candidate = (i64, Reverse<usize>, u32);

struct Queue {
    heaps: Vec<BinaryHeap<Candidate>>,
    /// The gauge whose domains the heaps stand for.
    split_by: Option<usize>,
    /// Refused for now by a rule that later replicas may relax.
    parked: Vec<Candidate>,
    parked_at: i64,
}

impl Queue {
    fn new(neighbours: &Neighbours, candidates: impl Iterator<Item = Candidate>) -> Self {
        let domains = |at: usize| neighbours.gauges[at].counts.len();
        let spreads = neighbours.own.iter().copied().filter(|&at| neighbours.gauges[at].code == Code::Spread);
        let split_by = spreads.filter(|&at| domains(at) <= MOST_HEAPS).min_by_key(|&at| domains(at));
        let mut queue = Self { heaps: Vec::new(), split_by, parked: Vec::new(), parked_at: 0 };
        let mut lists = vec![Vec::new(); split_by.map_or(1, domains)];
        candidates.for_each(|candidate| {
            queue.heap_of(neighbours, candidate).into_iter().for_each(|at| lists[at].push(candidate))
        });
        queue.heaps = lists.into_iter().map(BinaryHeap::from).collect();
        queue
    }

    fn heap_of(&self, neighbours: &Neighbours, (_, Reverse(node), _): Candidate) -> Option<usize> {
        self.split_by.map_or(Some(0), |at| neighbours.gauges[at].domains.of(node))
    }

    fn push(&mut self, neighbours: &Neighbours, candidate: Candidate) {
        self.heap_of(neighbours, candidate).into_iter().for_each(|at| self.heaps[at].push(candidate));
    }

    /// Changes whenever a parked node may have opened.
    fn tide(&self, neighbours: &Neighbours) -> i64 {
        let others = neighbours
            .gauges
            .iter()
            .enumerate()
            .filter(|(at, _)| Some(*at) != self.split_by || !neighbours.nominated.is_empty());
        others.map(|(_, gauge)| if let Test::Skew(skew) = &gauge.test { i64::from(skew.least()) } else { 0 }).sum()
    }

    fn pop(&mut self, neighbours: &mut Neighbours) -> Option<Candidate> {
        let tide = self.tide(neighbours);
        if std::mem::replace(&mut self.parked_at, tide) != tide {
            std::mem::take(&mut self.parked).into_iter().for_each(|candidate| self.push(neighbours, candidate));
        }
        let mut best: Option<(Candidate, usize)> = None;
        for (at, heap) in self.heaps.iter_mut().enumerate() {
            if self.split_by.is_some_and(|gauge| !neighbours.gauges[gauge].is_open(at)) {
                continue;
            }
            while let Some(&top @ (_, Reverse(node), _)) = heap.peek() {
                let Some((code, _)) = neighbours.refusal(node) else {
                    best = best.max(Some((top, at)));
                    break;
                };
                self.parked.extend(heap.pop().filter(|_| code == Code::Spread));
            }
        }
        self.heaps[best?.1].pop()
    }
}

impl State<'_> {
    /// Places up to `wanted` replicas on the nodes of `scope`, or on any. Returns each one's node.
    pub(crate) fn place(
        &mut self,
        seat: &mut Seat<'_>,
        wanted: u64,
        order: Order,
        scope: Option<&[usize]>,
    ) -> Vec<usize> {
        let wanted = wanted.min(self.copies_by_pools(seat.ask)) as usize;
        let mut landed = Vec::new();
        if wanted == 0 {
            return landed;
        }
        let mut queue =
            Queue::new(&seat.neighbours, self.open_nodes(seat, scope).map(|node| self.candidate(seat, order, node, 0)));
        while landed.len() < wanted
            && let Some((_, Reverse(node), taken)) = queue.pop(&mut seat.neighbours)
        {
            self.bind(seat, node);
            landed.push(node);
            if self.has_room(&seat.needs, node) {
                queue.push(&seat.neighbours, self.candidate(seat, order, node, taken + 1));
            }
        }
        landed
    }

    /// The candidates with room for one replica.
    pub(super) fn open_nodes<'s>(
        &'s self,
        seat: &'s Seat<'_>,
        scope: Option<&'s [usize]>,
    ) -> impl Iterator<Item = usize> + 's {
        self.nodes_in(scope).filter(move |&node| self.admits(seat, node) && self.has_room(&seat.needs, node))
    }

    pub(crate) fn nodes_in<'s>(&self, scope: Option<&'s [usize]>) -> impl Iterator<Item = usize> + use<'s> {
        (0..scope.map_or(self.ground.cluster.nodes.len(), <[usize]>::len))
            .map(move |at| scope.map_or(at, |scope| scope[at]))
    }

    fn candidate(&self, seat: &Seat<'_>, order: Order, node: usize, taken: u32) -> Candidate {
        let points = |score: f64| (score * 1000.0) as i64;
        let score = match order {
            Order::Scheduler if self.ground.rules.packs() => {
                points(-self.shares_left(seat, node).iter().sum::<f64>() * 100.0)
            }
            Order::Scheduler if seat.ask.prefers_apart => {
                points(self.default_score(seat, node) - APART_PENALTY * f64::from(taken))
            }
            Order::Scheduler | Order::Emptiest => points(self.default_score(seat, node)),
            Order::Fullest => points(-self.shares_left(seat, node).iter().sum::<f64>() * 100.0),
            Order::First => 0,
            Order::Last => node as i64,
            Order::Shuffled(first) if first == node && taken == 0 => i64::MAX,
            Order::Shuffled(first) => {
                let mixed =
                    (first as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ (node as u64) << 20 ^ u64::from(taken);
                ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 2) as i64
            }
        };
        (score, Reverse(node), taken)
    }

    /// kube-scheduler's LeastAllocated and BalancedAllocation scores together.
    fn default_score(&self, seat: &Seat<'_>, node: usize) -> f64 {
        let [cpu, memory] = self.shares_left(seat, node);
        (cpu + memory) * 50.0 + (1.0 - (cpu - memory).abs() / 2.0) * 100.0
    }

    /// The shares of CPU and memory that would be free with one more replica.
    fn shares_left(&self, seat: &Seat<'_>, node: usize) -> [f64; 2] {
        [0, 1].map(|column| {
            let need = seat.needs.iter().find(|need| need.column == column).map_or(0, |need| need.on(node));

            self.room[column][node].saturating_sub(need).max(0) as f64 * self.per_schedulable[column][node]
        })
    }
}
