//! What a scenario's edits do to the cost. They are taken to go through, so this needs no rehearsal.

use rustc_hash::FxHashMap;

use super::{Bill, Prices};
use crate::Name;
use crate::amount::Resources;
use crate::model::{Labels, Node};
use crate::report::Cost;
use crate::scenario::Edit;

impl Prices {
    /// `None` when no node has a price, before the edits or after.
    pub(crate) fn cost(&self, edits: &[Edit]) -> Option<Cost> {
        let (today, after) = (self.bill_after(&[]), self.bill_after(edits));
        today.known().or(after.known())?;
        Some(Cost {
            monthly_cents_today: today.cents,
            monthly_cents: after.cents,
            unpriced_nodes_today: today.unpriced,
            unpriced_nodes: after.unpriced,
            currency: self.currency(),
            price_basis: self.basis.clone(),
        })
    }

    /// `None` when the two differ by a node that has no price, or when no node has one.
    pub(crate) fn change_between(&self, before: &[Edit], after: &[Edit]) -> Option<i64> {
        let (before, after) = (self.bill_after(before), self.bill_after(after));
        (before.unpriced == after.unpriced).then_some(after.known()? - before.cents)
    }

    pub(crate) fn bill_after(&self, edits: &[Edit]) -> Bill {
        // The nodes that edits name. Each has its new price, or `None` once it has gone.
        let mut changed = FxHashMap::<&Name, Option<Option<i64>>>::default();
        let mut added = Vec::new();
        for edit in edits {
            match edit {
                Edit::AddNodes { count, like, allocatable, labels } => {
                    let price = self.of(&self.changed_copy(like.as_ref(), allocatable, labels));
                    added.push((price, *count as usize));
                }
                Edit::ResizeNode { node, allocatable } => {
                    let price = self.of(&self.changed_copy(Some(node), allocatable, &Labels::default()));
                    changed.entry(node).or_insert(Some(price));
                }
                Edit::RemoveNode { node } => drop(changed.insert(node, None)),
                Edit::RetireNodes { nodes } => changed.extend(nodes.iter().map(|node| (node, None))),
                _ => {}
            }
        }
        let mut bill = Bill::default();
        for (node, &price) in self.snapshot.nodes().iter().zip(&self.today) {
            let now = if changed.is_empty() { None } else { changed.remove(&node.name) };
            if let Some(price) = now.unwrap_or(Some(price)) {
                bill.add(price, 1);
            }
        }
        // What is left names added nodes, which are numbered from 1 in the order of their edits.
        let mut first = 1;
        for (price, count) in added {
            let mut untouched = count;
            for (name, now) in &changed {
                let number = name.strip_prefix("new-node-").and_then(|number| number.parse::<usize>().ok());
                if number.is_some_and(|number| (first..first + count).contains(&number)) {
                    untouched = untouched.saturating_sub(1);
                    bill.add(now.flatten(), usize::from(now.is_some()));
                }
            }
            bill.add(price, untouched);
            first += count;
        }
        bill
    }

    /// As much of a new or resized node as its price depends on.
    fn changed_copy(&self, model: Option<&Name>, allocatable: &Resources, labels: &Labels) -> Node {
        let model = model.and_then(|name| self.node_position.get(name)).map(|&at| &*self.snapshot.nodes()[at]);
        let mut node = Node { not_ready: false, ..model.cloned().unwrap_or_default() };
        node.size = node.size.resized(allocatable);
        for (key, value) in labels.iter() {
            node.labels.insert(key.clone(), value.clone());
        }
        node
    }
}
