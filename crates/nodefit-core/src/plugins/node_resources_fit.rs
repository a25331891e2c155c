//! NodeResourcesFit: a node must have each resource that a pod requests free, and a pod slot.
//!
//! [`Footprint::requests`](crate::model::Footprint::requests) has the rule for what a pod requests.

use std::rc::Rc;

use super::dynamic_resources::class_serving;
use super::lookup::Lookup;
use crate::Name;
use crate::amount::PODS;
use crate::framework::{Amount, CapacityConstraint, LedgerRules, Plugin, Replica};
use crate::model::Node;

pub(crate) struct NodeResourcesFit {
    ledger: Rc<dyn LedgerRules>,
    /// Whether a device class serves the resource, on the nodes that do not list it.
    is_served_by_devices: Box<dyn Fn(&str) -> bool>,
}

impl NodeResourcesFit {
    pub(crate) fn new(ledger: Rc<dyn LedgerRules>) -> Self {
        Self { ledger, is_served_by_devices: Box::new(|_| false) }
    }

    pub(crate) fn with_device_classes(ledger: Rc<dyn LedgerRules>, lookup: Rc<Lookup>) -> Self {
        Self { ledger, is_served_by_devices: Box::new(move |resource| class_serving(&lookup, resource).is_some()) }
    }
}

impl Plugin for NodeResourcesFit {
    fn capacity(&self, replica: Replica<'_>) -> Vec<CapacityConstraint> {
        let constraint = |resource, amount| CapacityConstraint { resource, amount: Amount::Fixed(amount), message };
        let mut constraints = Vec::new();
        for (resource, amount) in replica.requests.iter() {
            // A resource requested as zero is not checked, so such a pod fits a node that is over-full of it.
            if amount > 0 && (self.is_served_by_devices)(resource) {
                let name = resource.clone();
                let on_node = move |node: &Node| if node.size.allocatable().amount(&name) > 0 { amount } else { 0 };
                constraints.push(CapacityConstraint {
                    resource: resource.clone(),
                    amount: Amount::ByNode(Rc::new(on_node)),
                    message,
                });
            } else if amount > 0 && resource != PODS && self.ledger.counts(resource) {
                let step = self.ledger.step(resource);
                let whole_steps = (amount - 1) / step + 1;
                constraints.push(constraint(resource.clone(), whole_steps.saturating_mul(step)));
            }
        }
        if self.ledger.counts(PODS) {
            constraints.push(constraint(Name::new_static(PODS), replica.requests.amount(PODS).max(1)));
        }
        constraints
    }
}

pub(crate) fn message(resource: &str) -> String {
    if resource == PODS { "Too many pods".into() } else { format!("Insufficient {resource}") }
}

#[cfg(test)]
mod tests {
    use crate::amount::{GIB, GPU, Resources};
    use crate::model::Template;
    use crate::scenario::Workload;
    use crate::testing::{cluster, evaluate, event, node, pod};

    #[test]
    fn every_resource_that_is_short_is_reported() {
        let cluster = cluster([node("a")], [pod("big", "a", 3500, Template::default())]);
        let answer = evaluate(cluster, Workload::envelope(Resources::cpu_memory(1000, GIB).with(GPU, 1), 1));
        assert_eq!(event(&answer), "0/1 nodes are available: 1 Insufficient cpu, 1 Insufficient nvidia.com/gpu.");
    }

    #[test]
    fn a_pod_that_requests_nothing_needs_only_a_slot() {
        let over_full = cluster([node("a")], [pod("big", "a", 5000, Template::default())]);
        let nothing = || Workload::envelope(Resources::cpu_memory(0, 0), 1);
        assert_eq!(evaluate(over_full, nothing()).summary().max_replicas, Some(109));

        let pods = (0..110).map(|number| pod(&format!("small-{number}"), "a", 0, Template::default()));
        let answer = evaluate(cluster([node("a")], pods), nothing());
        assert_eq!(event(&answer), "0/1 nodes are available: 1 Too many pods.");
    }
}
