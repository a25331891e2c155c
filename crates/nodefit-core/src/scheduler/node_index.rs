//! A scheduler that looks nodes up in a sorted index of their rounded free room misses some that have enough.
//!
//! With CPU in steps of 100m, a node with 6990m free is filed under 6900m, so a search that starts at 6950m passes it
//! by. A later resource of the index matters only where the earlier ones are filed under exactly the request.

use super::SchedulingContext;
use super::cycle_state::Need;
use super::ledger::Basis;

/// Gives each need the room that must be free beyond its amount, on the nodes where rounding hides that room.
pub(super) fn add_margins(context: &SchedulingContext, needs: &mut [Need]) {
    let index = context.profile.ledger.index();
    if index.is_empty() {
        return;
    }
    let nodes = &context.cluster.nodes;
    let room = |need: &Need, node: usize| context.ledgers[need.column].rooms(Basis::CAUTIOUS)[node];
    let position_of = |resource| needs.iter().position(|need| context.ledgers[need.column].resource == resource);
    let positions: Vec<_> = index.iter().map(|(resource, _)| position_of(resource.clone())).collect();
    let mut margins = vec![vec![0; nodes.len()]; needs.len()];
    for node in 0..nodes.len() {
        // Only the last replica that the node has room for can be missed.
        let counts = needs.iter().filter_map(|need| room(need, node).checked_div(need.on(node)));
        let earlier_replicas = counts.min().unwrap_or(0).max(1) - 1;
        for ((resource, step), position) in index.iter().zip(&positions) {
            let step = (*step).max(1);
            let Some(position) = *position else {
                // A resource that is not asked for may be all in use, unless the node runs nothing.
                if context.cluster.pod_ids(node).is_empty() && nodes[node].size.allocatable().amount(resource) >= step {
                    break;
                }
                continue;
            };
            let amount = needs[position].on(node);
            margins[position][node] = (step - amount % step) % step;
            let free = room(&needs[position], node).saturating_sub(amount.saturating_mul(earlier_replicas));
            if free / step * step > amount {
                break;
            }
        }
    }
    for (need, margins) in needs.iter_mut().zip(margins) {
        need.margins = margins.iter().any(|&margin| margin > 0).then(|| margins.into());
    }
}
