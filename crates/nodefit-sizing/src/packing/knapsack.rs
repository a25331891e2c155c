//! The heaviest way to fill one node, by branch and bound in integers.

use super::budget::Budget;
use super::problem::{Load, Problem};

pub(super) struct Heaviest {
    pub(super) counts: Vec<u32>,
    pub(super) weight: u128,
    /// Nothing heavier than this fits on a node. It exceeds `weight` only when the budget ran out.
    pub(super) at_most: u128,
}

pub(super) fn heaviest(problem: &Problem, weights: &[u64], available: &[u32], budget: &mut Budget) -> Heaviest {
    let mut order = problem.ranked(&|item| weights[item] as f64 / problem.size(item).max(f64::MIN_POSITIVE));
    order.retain(|&item| weights[item] > 0 && available[item] > 0);
    let by_density = (0..problem.room.len())
        .map(|resource| {
            let mut positions: Vec<usize> = (0..order.len()).collect();
            positions.sort_by(|&a, &b| compare_density(problem, weights, resource, order[b], order[a]));
            positions
        })
        .collect();
    let mut search = Search {
        problem,
        weights,
        available,
        spare: vec![0; order.len()],
        order,
        by_density,
        load: Load::empty(problem),
        best: Heaviest { counts: vec![0; weights.len()], weight: 0, at_most: 0 },
    };
    let relaxed = search.most_to_gain(0);
    search.descend(0, 0, budget);
    Heaviest { at_most: if budget.is_spent() { relaxed } else { search.best.weight }, ..search.best }
}

/// Orders two items by weight per unit of a resource. It is exact, since the bounds rest on this order.
pub(super) fn compare_density(
    problem: &Problem,
    weights: &[u64],
    resource: usize,
    a: usize,
    b: usize,
) -> std::cmp::Ordering {
    let cross = |x: usize, y: usize| u128::from(weights[x]) * u128::from(problem.items[y].demand[resource]);
    cross(a, b).cmp(&cross(b, a))
}

struct Search<'a> {
    problem: &'a Problem,
    weights: &'a [u64],
    available: &'a [u32],
    order: Vec<usize>,
    /// For each resource, positions in `order` from the densest down.
    by_density: Vec<Vec<usize>>,
    /// Scratch: how many pods at each position could still be added.
    spare: Vec<u32>,
    load: Load,
    best: Heaviest,
}

impl Search<'_> {
    fn descend(&mut self, depth: usize, weight: u128, budget: &mut Budget) {
        if weight > self.best.weight {
            self.best.weight = weight;
            self.best.counts.clone_from(&self.load.counts);
        }
        budget.spend(1 + self.order.len() - depth);
        if depth == self.order.len() || weight + self.most_to_gain(depth) <= self.best.weight {
            return;
        }
        let item = self.order[depth];
        for count in (0..=self.spare[depth]).rev() {
            self.load.set(self.problem, item, count);
            self.descend(depth + 1, weight + u128::from(self.weights[item] * u64::from(count)), budget);
            if budget.is_spent() {
                break;
            }
        }
        self.load.set(self.problem, item, 0);
    }

    /// What the items from `depth` on could add if pods could be split and only one resource counted.
    fn most_to_gain(&mut self, depth: usize) -> u128 {
        let mut least = 0;
        for (spare, &item) in self.spare.iter_mut().zip(&self.order).skip(depth) {
            *spare = self.load.spare(self.problem, item).min(self.available[item]);
            least += u128::from(self.weights[item] * u64::from(*spare));
        }
        for (resource, positions) in self.by_density.iter().enumerate() {
            let (mut left, mut gain) = (self.load.left[resource], 0);
            for &position in positions.iter().filter(|&&position| position >= depth) {
                let (item, spare) = (self.order[position], u64::from(self.spare[position]));
                let demand = self.problem.items[item].demand[resource];
                if demand * spare > left {
                    gain += u128::from(self.weights[item]) * u128::from(left) / u128::from(demand);
                    break;
                }
                left -= demand * spare;
                gain += u128::from(self.weights[item] * spare);
            }
            least = least.min(gain);
        }
        least
    }
}
