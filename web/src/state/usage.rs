//! The cluster's requests, summed. Unlike the overview, they are there as soon as the answer is.

use nodefit_core::{Answer, CPU, MEMORY, Name, NodeUsage, ResourceUsage};

pub(crate) struct Usage {
    pub total: Nodes,
    /// Every resource that some node has, CPU and memory first.
    pub resources: Vec<(Name, Share)>,
    /// How many nodes are cordoned or not Ready.
    pub unschedulable: usize,
}

/// Some nodes, summed.
#[derive(Default)]
pub(crate) struct Nodes {
    pub nodes: usize,
    pub cpu: Share,
    pub memory: Share,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Share {
    /// `None` when it is unknown on any of the nodes.
    pub requested: Option<i64>,
    /// What can be scheduled, which is allocatable unless a ratio applies.
    pub whole: i64,
}

impl Default for Share {
    fn default() -> Self {
        Self { requested: Some(0), whole: 0 }
    }
}

impl Share {
    fn add(&mut self, usage: &ResourceUsage) {
        self.requested = self.requested.zip(usage.requested).map(|(sum, more)| sum.saturating_add(more));
        self.whole = self.whole.saturating_add(usage.schedulable);
    }
}

impl Nodes {
    fn add(&mut self, node: &NodeUsage) {
        self.nodes += 1;
        self.cpu.add(&node.cpu);
        self.memory.add(&node.memory);
    }
}

impl Usage {
    pub(crate) fn new(answer: &Answer) -> Self {
        let (mut total, mut unschedulable) = (Nodes::default(), 0);
        for node in answer.node_usage() {
            total.add(&node);
            unschedulable += usize::from(!node.is_schedulable);
        }
        let mut resources = vec![(Name::new_static(CPU), total.cpu), (Name::new_static(MEMORY), total.memory)];
        let every_node: Vec<_> = (0..answer.node_count()).collect();
        for line in answer.totals(&every_node) {
            if line.schedulable > 0 && line.resource != CPU && line.resource != MEMORY {
                let requested =
                    line.free.map(|_| line.steady.saturating_add(line.batch).saturating_add(line.preemptible));
                resources.push((line.resource, Share { requested, whole: line.schedulable }));
            }
        }
        Self { total, resources, unschedulable }
    }
}

#[cfg(test)]
mod tests {
    use nodefit_core::Scenario;

    use super::*;
    use crate::state::Cluster;

    #[test]
    fn the_nodes_add_up_to_the_total() {
        let usage = Usage::new(&Cluster::sample().planner.evaluate(&Scenario::default()).unwrap());
        assert_eq!((usage.total.nodes, usage.total.cpu.whole), (12, 12 * 7910));
        assert_eq!(usage.total.cpu.requested, Some(50_600));
    }
}
