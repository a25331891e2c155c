//! Placing replicas one at a time, each on the best node that takes it.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::gauge::Test;
use super::neighbours::Neighbours;
use super::score::Scorer;
use super::state::Seat;
use super::{Order, Slot, State, UNBOUNDED};
use crate::Code;

/// A spread constraint with this few domains gets a heap for each, so that a closed domain costs nothing to skip.
const MOST_HEAPS: usize = 64;
/// A rank's bits for the node. No cluster that fits in memory has more nodes.
const NODE_BITS: u32 = 24;
const LAST_NODE: i64 = (1 << NODE_BITS) - 1;

#[derive(Clone, Copy, Eq)]
struct Candidate {
    /// The score, then the earlier node, in one number that is quick to compare.
    rank: i64,
    /// How many replicas the node has taken.
    taken: u32,
}

impl Candidate {
    #[inline(always)]
    fn new(score: i64, node: usize, taken: u32) -> Self {
        Self { rank: score << NODE_BITS | (LAST_NODE - node as i64), taken }
    }

    fn node(self) -> usize {
        (LAST_NODE - (self.rank & LAST_NODE)) as usize
    }
}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank)
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

struct Queue {
    heaps: Vec<BinaryHeap<Candidate>>,
    /// The gauge whose domains the heaps stand for.
    split_by: Option<usize>,
    /// Refused for now by a rule that later replicas may relax.
    parked: Vec<Candidate>,
    parked_at: i64,
}

impl Queue {
    fn new(neighbours: &Neighbours, candidates: Vec<Candidate>) -> Self {
        let domains = |at: usize| neighbours.gauges[at].counts.len();
        let spreads = neighbours.own.iter().copied().filter(|&at| neighbours.gauges[at].code == Code::Spread);
        let split_by = spreads.filter(|&at| domains(at) <= MOST_HEAPS).min_by_key(|&at| domains(at));
        let mut queue = Self { heaps: Vec::new(), split_by, parked: Vec::new(), parked_at: 0 };
        let mut lists = vec![Vec::new(); split_by.map_or(1, domains)];
        match split_by {
            None => lists[0] = candidates,
            Some(_) => candidates.into_iter().for_each(|candidate| {
                queue.heap_of(neighbours, candidate).into_iter().for_each(|at| lists[at].push(candidate))
            }),
        }
        queue.heaps = lists.into_iter().map(BinaryHeap::from).collect();
        queue
    }

    fn heap_of(&self, neighbours: &Neighbours, candidate: Candidate) -> Option<usize> {
        self.split_by.map_or(Some(0), |at| neighbours.gauges[at].domains.of(candidate.node()))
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
        if neighbours.gauges.is_empty() {
            return self.heaps[0].pop();
        }
        let tide = self.tide(neighbours);
        if std::mem::replace(&mut self.parked_at, tide) != tide {
            std::mem::take(&mut self.parked).into_iter().for_each(|candidate| self.push(neighbours, candidate));
        }
        let mut best: Option<(Candidate, usize)> = None;
        for (at, heap) in self.heaps.iter_mut().enumerate() {
            if self.split_by.is_some_and(|gauge| !neighbours.gauges[gauge].is_open(at)) {
                continue;
            }
            while let Some(&top) = heap.peek() {
                let Some((code, _)) = neighbours.refusal(top.node()) else {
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
        let scorer = Scorer::new(self, seat, order);
        let candidate = |state: &Self, node, taken| Candidate::new(scorer.score(state, node, taken), node, taken);
        let open = self.open_slots(seat, scope).into_iter().map(|slot| candidate(self, slot.node, 0));
        let mut queue = Queue::new(&seat.neighbours, open.collect());
        while landed.len() < wanted
            && let Some(best) = queue.pop(&mut seat.neighbours)
        {
            let node = best.node();
            self.bind(seat, node);
            landed.push(node);
            if self.has_room(&seat.needs, node) {
                queue.push(&seat.neighbours, candidate(self, node, best.taken + 1));
            }
        }
        landed
    }

    /// The candidates with room for a replica, and for how many.
    pub(super) fn open_slots(&self, seat: &Seat<'_>, scope: Option<&[usize]>) -> Vec<Slot> {
        let admitted = |scope: &[usize]| {
            scope
                .iter()
                .filter(|&&node| self.admits(seat, node))
                .map(|&node| Slot { node, copies: UNBOUNDED })
                .collect()
        };
        let mut slots = scope.map_or_else(|| self.candidates(seat).to_vec(), admitted);
        seat.needs.iter().for_each(|need| self.narrow(&mut slots, need));
        slots
    }

    pub(crate) fn nodes_in<'s>(&self, scope: Option<&'s [usize]>) -> impl Iterator<Item = usize> + use<'s> {
        (0..scope.map_or(self.ground.cluster.nodes.len(), <[usize]>::len))
            .map(move |at| scope.map_or(at, |scope| scope[at]))
    }
}
