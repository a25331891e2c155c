//! The lightest set of pods that fits on a node and leaves no place for one more of a given item.

use super::budget::Budget;
use super::knapsack::compare_density;
use super::problem::{Load, Problem};

/// The weight of a blocker that does not exist.
const NEVER: u128 = u128::MAX;

pub(super) struct Lightest {
    pub(super) counts: Vec<u32>,
    pub(super) weight: u128,
    /// No blocker is lighter than this. It is below `weight` only when the budget ran out.
    pub(super) at_least: u128,
}

pub(super) fn lightest(
    problem: &Problem,
    refused: usize,
    weights: &[u64],
    available: &[u32],
    budget: &mut Budget,
) -> Lightest {
    let best = lightest_by_rule(problem, refused, weights, available);
    let mut search =
        Search { problem, weights, available, resource: 0, order: Vec::new(), load: Load::empty(problem), best };
    for (resource, &demand) in problem.items[refused].demand.iter().enumerate().filter(|(_, demand)| **demand > 0) {
        search.resource = resource;
        search.order = (0..weights.len()).filter(|&item| available[item] > 0 && search.demand(item) > 0).collect();
        search.order.sort_by(|&a, &b| compare_density(problem, weights, resource, a, b));
        let to_use = problem.room[resource] - demand + 1;
        let relaxed = search.least_to_add(0, to_use);
        let cut_short = budget.share(2, |budget| {
            search.descend(0, 0, to_use, budget);
            budget.is_spent()
        });
        search.best.at_least = search.best.at_least.min(if cut_short { relaxed } else { search.best.weight });
    }
    search.best
}

/// A node also refuses a pod when it holds its limit of them, or one pod that conflicts.
fn lightest_by_rule(problem: &Problem, refused: usize, weights: &[u64], available: &[u32]) -> Lightest {
    let item = &problem.items[refused];
    let own = (problem.alone(refused) == item.per_node).then_some((refused, item.per_node));
    let blockers = item.conflicts.iter().map(|&other| (other, 1)).chain(own);
    let weighed = blockers
        .filter(|&(other, count)| available[other] >= count)
        .map(|(other, count)| (u128::from(weights[other] * u64::from(count)), other, count));
    let mut counts = vec![0; weights.len()];
    let weight = weighed.min().map_or(NEVER, |(weight, other, count)| {
        counts[other] = count;
        weight
    });
    Lightest { counts, weight, at_least: weight }
}

/// Looks for the lightest pods that use up one resource.
struct Search<'a> {
    problem: &'a Problem,
    weights: &'a [u64],
    available: &'a [u32],
    resource: usize,
    /// From the lightest per unit of the resource.
    order: Vec<usize>,
    load: Load,
    best: Lightest,
}

impl Search<'_> {
    fn demand(&self, item: usize) -> u64 {
        self.problem.items[item].demand[self.resource]
    }

    fn spare(&self, item: usize) -> u64 {
        u64::from(self.load.spare(self.problem, item).min(self.available[item]))
    }

    fn descend(&mut self, depth: usize, weight: u128, to_use: u64, budget: &mut Budget) {
        budget.spend(3);
        if weight.saturating_add(self.least_to_add(depth, to_use)) >= self.best.weight {
            return;
        }
        if to_use == 0 {
            self.best.weight = weight;
            self.best.counts.clone_from(&self.load.counts);
            return;
        }
        let item = self.order[depth];
        let demand = self.demand(item);
        for count in (0..=self.spare(item).min(to_use.div_ceil(demand))).rev() {
            self.load.set(self.problem, item, count as u32);
            let weight = weight + u128::from(self.weights[item] * count);
            self.descend(depth + 1, weight, to_use.saturating_sub(demand * count), budget);
            if budget.is_spent() {
                break;
            }
        }
        self.load.set(self.problem, item, 0);
    }

    /// The least weight with which the items from `depth` on could use `to_use` more, if pods could be split.
    fn least_to_add(&self, depth: usize, mut to_use: u64) -> u128 {
        let mut weight = 0;
        for &item in &self.order[depth..] {
            let (demand, spare) = (self.demand(item), self.spare(item));
            if demand * spare >= to_use {
                return weight + (u128::from(self.weights[item]) * u128::from(to_use)).div_ceil(u128::from(demand));
            }
            to_use -= demand * spare;
            weight += u128::from(self.weights[item] * spare);
        }
        if to_use == 0 { weight } else { NEVER }
    }
}
