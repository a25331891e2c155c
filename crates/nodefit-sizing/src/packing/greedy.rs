//! Quick packings, which are often already as tight as the bound allows.

use super::budget::Budget;
use super::problem::{Fill, Load, Problem, node_count, take};

/// The better of two heuristics for the pods in `wanted`.
pub(super) fn pack(problem: &Problem, wanted: &[u32], budget: &mut Budget) -> Vec<Fill> {
    let order = problem.ranked(&|item| problem.size(item));
    let first_fit = node_by_node(wanted, &mut |left| largest_first(problem, &order, left));
    budget.spend(first_fit.len() * order.len());
    if budget.is_spent() {
        return first_fit;
    }
    let matched = node_by_node(wanted, &mut |left| matching_room(problem, &order, left, budget));
    if node_count(&matched) < node_count(&first_fit) { matched } else { first_fit }
}

fn node_by_node(wanted: &[u32], fill_one: &mut dyn FnMut(&[u32]) -> Load) -> Vec<Fill> {
    let (mut left, mut fills) = (wanted.to_vec(), Vec::new());
    loop {
        let pattern = fill_one(&left).counts;
        let Some(repeats) = left.iter().zip(&pattern).filter_map(|(left, &count)| left.checked_div(count)).min() else {
            return fills;
        };
        take(&mut fills, &mut left, &pattern, repeats);
    }
}

fn largest_first(problem: &Problem, order: &[usize], left: &[u32]) -> Load {
    let mut load = Load::empty(problem);
    top_up(problem, order, left, &mut load);
    load
}

fn top_up(problem: &Problem, order: &[usize], left: &[u32], load: &mut Load) {
    for &item in order.iter().filter(|&&item| left[item] > 0) {
        load.set(problem, item, (load.counts[item] + load.spare(problem, item)).min(left[item]));
    }
}

/// Starts with the pods that need many nodes, then keeps adding the pod shaped most like the room that is left.
fn matching_room(problem: &Problem, order: &[usize], left: &[u32], budget: &mut Budget) -> Load {
    let mut load = Load::empty(problem);
    while !budget.is_spent() {
        budget.spend(order.len());
        let merit = |item: usize| {
            let pod = &problem.items[item];
            let likeness: f64 = problem.shares(&pod.demand).zip(problem.shares(&load.left)).map(|(a, b)| a * b).sum();
            likeness + f64::from(left[item] - load.counts[item]) / f64::from(pod.per_node)
        };
        let open =
            order.iter().copied().filter(|&item| load.counts[item] < left[item] && load.spare(problem, item) > 0);
        let Some(item) = open.max_by(|&a, &b| merit(a).total_cmp(&merit(b))) else { break };
        load.set(problem, item, load.counts[item] + 1);
    }
    top_up(problem, order, left, &mut load);
    load
}
