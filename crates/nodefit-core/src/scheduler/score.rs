//! Which of the nodes that pass is taken first.
//!
//! The spreading score adds two parts, each out of 100: the mean share of CPU and memory that would be left, and how
//! even those two shares are. A node that would have 50% of its CPU and 70% of its memory left scores 60 + 90.

use super::Simulation;
use super::cycle_state::{CycleState, Need};
use crate::framework::Scoring;

/// What a node loses for each replica it already has. The scheduler's default spreading is about this strong.
const APART_PENALTY: f64 = 60.0;
/// Scores lie within this of zero, which leaves a rank's low bits for the node.
const TOP_SCORE: i64 = (1 << 38) - 1;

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

/// An order, made ready for one group.
pub(super) struct Scorer {
    order: Order,
    penalty: f64,
    /// Of CPU and memory.
    needs: [Option<Need>; 2],
}

impl Scorer {
    pub(super) fn new(simulation: &Simulation<'_>, cycle: &CycleState<'_>, order: Order) -> Self {
        let packs = simulation.context.profile.scoring == Scoring::MostAllocated;
        Self {
            order: if order == Order::Scheduler && packs { Order::Fullest } else { order },
            penalty: if order == Order::Scheduler && cycle.group.prefers_apart { APART_PENALTY } else { 0.0 },
            needs: [0, 1].map(|column| cycle.needs.iter().find(|need| need.column == column).cloned()),
        }
    }

    /// For a node that has `taken` replicas already.
    #[inline(always)]
    pub(super) fn score(&self, simulation: &Simulation<'_>, node: usize, taken: u32) -> i64 {
        let points = |score: f64| ((score * 1000.0) as i64).clamp(-TOP_SCORE, TOP_SCORE);
        let shares = || {
            (
                simulation.share_left(0, self.needs[0].as_ref(), node),
                simulation.share_left(1, self.needs[1].as_ref(), node),
            )
        };
        match self.order {
            // The LeastAllocated and BalancedAllocation scores together.
            Order::Scheduler | Order::Emptiest => {
                let (cpu, memory) = shares();
                let score = (cpu + memory) * 50.0 + (1.0 - (cpu - memory).abs() / 2.0) * 100.0;
                points(score - self.penalty * f64::from(taken))
            }
            Order::Fullest => {
                let (cpu, memory) = shares();
                points(-(cpu + memory) * 100.0)
            }
            Order::First => 0,
            Order::Last => node as i64,
            Order::Shuffled(first) if first == node && taken == 0 => TOP_SCORE,
            Order::Shuffled(first) => {
                let mixed =
                    (first as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ (node as u64) << 20 ^ u64::from(taken);
                ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 27) as i64
            }
        }
    }
}

impl Simulation<'_> {
    /// The share of CPU or memory that would be free with one more replica, which has this need of it.
    #[inline(always)]
    pub(super) fn share_left(&self, column: usize, need: Option<&Need>, node: usize) -> f64 {
        let need = need.map_or(0, |need| need.on(node));
        self.room[column][node].saturating_sub(need).max(0) as f64 * self.per_schedulable[column][node]
    }
}
