//! Placing replicas one at a time, each on the best node that takes it.
//!
//! A replica changes the score of its own node and of no other, so the nodes with room wait in a heap by score. The
//! best is taken, scored again and put back. Nodes A and B score 90 and 70 and lose 15 with each replica: three
//! replicas go to A (now 75), A (60) and B.
//!
//! A topology constraint may refuse the node at the top. If only a spread's skew refuses it, it is set aside until the
//! lowest count of some spread rises. Any other refusal lasts, since replicas only add to the counts.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::allocators::ClaimFilters;
use super::cycle_state::CycleState;
use super::inter_pod::InterPodState;
use super::score::Scorer;
use super::topology_counter::Test;
use super::{Order, Simulation};
use crate::framework::Coupling;

/// A spread constraint with this few domains gets a heap for each, so that a closed domain costs nothing to skip.
const MOST_HEAPS: usize = 64;
/// A rank's bits for the node. No cluster that fits in memory has more nodes.
const NODE_BITS: u32 = 24;
const LAST_NODE: i64 = (1 << NODE_BITS) - 1;

impl Simulation<'_> {
    /// Places up to `wanted` replicas on the nodes of `scope`, or on any. Returns each one's node.
    pub(crate) fn place(
        &mut self,
        cycle: &mut CycleState<'_>,
        wanted: u64,
        order: Order,
        scope: Option<&[usize]>,
    ) -> Vec<usize> {
        let wanted = wanted.min(self.replicas_by_budgets(cycle.group)) as usize;
        let mut placed = Vec::new();
        if wanted == 0 {
            return placed;
        }
        let scorer = Scorer::new(self, cycle, order);
        let scored =
            |simulation: &Self, node, taken| ScoredNode::new(scorer.score(simulation, node, taken), node, taken);
        let with_room = self.candidates_with_room(cycle, scope).into_iter().map(|count| scored(self, count.node, 0));
        let mut queue = NodeQueue::new(&cycle.inter_pod, with_room.collect());
        while placed.len() < wanted {
            let Some(best) = queue.pop_with_claims(&self.claim_filters(cycle), &mut cycle.inter_pod) else { break };
            let node = best.node();
            self.bind(cycle, node);
            placed.push(node);
            if self.has_room(&cycle.needs, node) {
                queue.push(&cycle.inter_pod, scored(self, node, best.taken + 1));
            }
        }
        placed
    }

    /// The nodes that [`Self::place`] would give, with the simulation left as it is.
    ///
    /// Nothing is placed after these replicas, so nothing is charged for them. Where their claims are independent, each
    /// node is asked once how many it can serve, and no volume or device is chosen.
    pub(super) fn preview(&self, mut cycle: CycleState<'_>, wanted: u64, order: Order) -> Vec<usize> {
        let mut copy = self.clone();
        let claims = self.claim_filters(&cycle);
        if claims.coupling() != Coupling::Independent {
            return copy.place(&mut cycle, wanted, order, None);
        }
        let wanted = wanted.min(self.replicas_by_budgets(cycle.group));
        let scorer = Scorer::new(self, &cycle, order);
        let scored =
            |simulation: &Self, node, taken| ScoredNode::new(scorer.score(simulation, node, taken), node, taken);
        let mut most_by_node = vec![0; self.context.cluster.nodes.len()];
        let mut with_room = Vec::new();
        for count in self.candidates_with_room(&cycle, None) {
            most_by_node[count.node] = count.replicas.min(wanted);
            with_room.push(scored(self, count.node, 0));
        }
        let mut queue = NodeQueue::new(&cycle.inter_pod, with_room);
        let mut placed = Vec::new();
        while (placed.len() as u64) < wanted {
            let Some(best) = queue.pop(&mut cycle.inter_pod) else { break };
            let node = best.node();
            let most = &mut most_by_node[node];
            if best.taken == 0
                && let Some(limit) = claims.limit(node, *most)
            {
                *most = limit.constraint.replicas;
            }
            if *most == 0 {
                continue;
            }
            copy.take_room(&cycle.needs, node);
            cycle.inter_pod.add_own(node, 1);
            placed.push(node);
            if u64::from(best.taken) + 1 < *most {
                queue.push(&cycle.inter_pod, scored(&copy, node, best.taken + 1));
            }
        }
        placed
    }
}

struct NodeQueue {
    heaps: Vec<BinaryHeap<ScoredNode>>,
    /// The position of the spread's counter whose domains the heaps stand for. With none, there is one heap.
    split_by: Option<usize>,
    /// Refused for now by a skew.
    set_aside: Vec<ScoredNode>,
    /// What [`Self::sum_of_lowest_counts`] was when they were refused.
    lowest_counts: i64,
}

impl NodeQueue {
    fn new(inter_pod: &InterPodState, nodes: Vec<ScoredNode>) -> Self {
        let domains = |counter: usize| inter_pod.counters[counter].counts.len();
        let spreads = inter_pod.own_counters.iter().copied().filter(|&own| inter_pod.counters[own].is_skew());
        let split_by = spreads.filter(|&own| domains(own) <= MOST_HEAPS).min_by_key(|&own| domains(own));
        let lists = match split_by {
            None => vec![nodes],
            Some(counter) => {
                let mut by_domain = vec![Vec::new(); domains(counter)];
                for scored in nodes {
                    if let Some(domain) = inter_pod.counters[counter].domains.of(scored.node()) {
                        by_domain[domain].push(scored);
                    }
                }
                by_domain
            }
        };
        Self {
            heaps: lists.into_iter().map(BinaryHeap::from).collect(),
            split_by,
            set_aside: Vec::new(),
            lowest_counts: 0,
        }
    }

    fn push(&mut self, inter_pod: &InterPodState, scored: ScoredNode) {
        let heap = match self.split_by {
            None => Some(0),
            Some(counter) => inter_pod.counters[counter].domains.of(scored.node()),
        };
        if let Some(heap) = heap {
            self.heaps[heap].push(scored);
        }
    }

    /// The best node that passes the topology constraints and can serve the replica's claims.
    fn pop_with_claims(&mut self, claims: &ClaimFilters<'_>, inter_pod: &mut InterPodState) -> Option<ScoredNode> {
        if claims.is_empty() {
            return self.pop(inter_pod);
        }
        let mut refused = Vec::new();
        let mut best = self.pop(inter_pod)?;
        while !claims.passes(best.node()) {
            refused.push(best);
            best = self.pop(inter_pod)?;
        }
        if claims.coupling() == Coupling::Differing {
            for scored in refused {
                self.push(inter_pod, scored);
            }
        }
        Some(best)
    }

    /// The best node that the topology constraints pass.
    fn pop(&mut self, inter_pod: &mut InterPodState) -> Option<ScoredNode> {
        if inter_pod.counters.is_empty() {
            return self.heaps[0].pop();
        }
        let lowest_counts = self.sum_of_lowest_counts(inter_pod);
        if lowest_counts != self.lowest_counts {
            self.lowest_counts = lowest_counts;
            for scored in std::mem::take(&mut self.set_aside) {
                self.push(inter_pod, scored);
            }
        }
        let mut best: Option<(ScoredNode, usize)> = None;
        for (position, heap) in self.heaps.iter_mut().enumerate() {
            if self.split_by.is_some_and(|counter| !inter_pod.counters[counter].is_within_skew(position)) {
                continue;
            }
            while let Some(&top) = heap.peek() {
                let Some(failed) = inter_pod.first_failure(top.node()) else {
                    best = best.max(Some((top, position)));
                    break;
                };
                heap.pop();
                if failed.is_skew() && failed.domains.of(top.node()).is_some() {
                    self.set_aside.push(top);
                }
            }
        }
        let (_, heap) = best?;
        self.heaps[heap].pop()
    }

    /// Changes whenever a node that is set aside may have opened. The spread that splits the heaps sets no node aside,
    /// unless a nominated pod counts against that node alone.
    fn sum_of_lowest_counts(&self, inter_pod: &InterPodState) -> i64 {
        let mut sum = 0;
        for (position, counter) in inter_pod.counters.iter().enumerate() {
            if let Test::Skew(skew) = &counter.test
                && (Some(position) != self.split_by || inter_pod.counts_nominated_pods())
            {
                sum += i64::from(skew.lowest());
            }
        }
        sum
    }
}

#[derive(Clone, Copy, Eq)]
struct ScoredNode {
    /// The score, then the earlier node, in one number that is quick to compare.
    rank: i64,
    /// How many replicas the node has taken.
    taken: u32,
}

impl ScoredNode {
    #[inline(always)]
    fn new(score: i64, node: usize, taken: u32) -> Self {
        Self { rank: score << NODE_BITS | (LAST_NODE - node as i64), taken }
    }

    fn node(self) -> usize {
        (LAST_NODE - (self.rank & LAST_NODE)) as usize
    }
}

impl Ord for ScoredNode {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank)
    }
}

impl PartialOrd for ScoredNode {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for ScoredNode {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}
