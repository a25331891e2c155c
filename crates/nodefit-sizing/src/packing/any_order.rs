//! A node count at which no pod can be left Pending, whatever the order of arrival and whichever node is picked.
//!
//! A pod stays Pending only if every node refuses it. So take each workload in turn, and ask how many nodes the
//! other pods could block against its last replica. Give each pod a weight: if every blocked node holds at least
//! weight `w`, and the pods weigh `W` together, at most `W / w` nodes are blocked. One more node is always enough.
//!
//! Nothing is assumed about scoring, so the count also holds after preemption and after pods move off a lost node.

use super::blocker;
use super::budget::Budget;
use super::problem::Problem;
use super::simplex::{MAX_ROWS, NOISE, Simplex, WHOLE, weigh};

/// `None` when some pod does not fit on an empty node.
pub fn nodes_for_any_order(problem: &Problem, mut budget: Budget) -> Option<u64> {
    if !problem.is_placeable() {
        return None;
    }
    let problem = &problem.reduced();
    let mut cases: Vec<(u64, usize)> = (0..problem.items.len())
        .filter(|&item| problem.items[item].count > 0 && !is_easier_than_another(problem, item))
        .map(|item| (blocked_by_shares(problem, item), item))
        .collect();
    cases.sort_unstable_by(|a, b| b.cmp(a));
    let mut nodes = 0;
    for (done, &(rough, item)) in cases.iter().enumerate() {
        let parts = (cases.len() - done).min(3) as u64;
        nodes = nodes.max(1 + budget.share(parts, |budget| most_blocked(problem, item, rough, nodes, budget)));
    }
    Some(nodes)
}

/// If a pod with no rules can be refused everywhere, so can any pod at least as large: swap the two.
fn is_easier_than_another(problem: &Problem, index: usize) -> bool {
    let item = &problem.items[index];
    let is_harder = |(other_index, other): (usize, &super::Item)| {
        other.count > 0
            && item.demand.iter().zip(&other.demand).all(|(own, theirs)| own <= theirs)
            && (item.demand != other.demand || other_index < index)
    };
    item.per_node >= item.count && item.conflicts.is_empty() && problem.items.iter().enumerate().any(is_harder)
}

fn others(problem: &Problem, refused: usize) -> Vec<u32> {
    let mut available = problem.counts();
    available[refused] -= 1;
    available
}

/// A quick bound: each pod weighs the largest share it contributes to any one way of blocking a node.
fn blocked_by_shares(problem: &Problem, refused: usize) -> u64 {
    let target = &problem.items[refused];
    let share = |part: u64, whole: u64| (u128::from(part.min(whole)) * u128::from(WHOLE)).div_ceil(whole.into()) as u64;
    let mut weights: Vec<u64> = (problem.items.iter())
        .map(|item| {
            let wanted = (0..problem.room.len()).filter(|&resource| target.demand[resource] > 0);
            let shares = wanted.map(|at| share(item.demand[at], problem.room[at] - target.demand[at] + 1));
            shares.max().unwrap_or(0)
        })
        .collect();
    target.conflicts.iter().for_each(|&other| weights[other] = WHOLE);
    if target.per_node < target.count {
        weights[refused] = weights[refused].max(share(1, target.per_node.into()));
    }
    (weigh(&weights, &others(problem, refused)) / u128::from(WHOLE)) as u64
}

/// Tightens `bound` on the nodes that can refuse an item, until it is below `enough` or as low as it can go.
fn most_blocked(problem: &Problem, refused: usize, mut bound: u64, enough: u64, budget: &mut Budget) -> u64 {
    if bound < enough || problem.items.len() > MAX_ROWS {
        return bound;
    }
    let available = others(problem, refused);
    let mut program = Simplex::most_nodes(&available);
    while bound >= enough && bound as f64 > program.nodes() + 1e-6 && !budget.is_spent() {
        let weights = program.weights(budget);
        let found = budget.share(16, |budget| blocker::lightest(problem, refused, &weights, &available, budget));
        if let Some(blocked) = weigh(&weights, &available).checked_div(found.at_least) {
            bound = blocked.min(bound.into()) as u64;
        }
        if found.weight >= u128::from(WHOLE - NOISE) || !program.enter(&found.counts) {
            break;
        }
    }
    bound
}
