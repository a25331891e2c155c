use std::rc::Rc;

use super::inter_pod::InterPodState;
use super::static_filter::{Candidates, StaticFilter};
use super::{PodGroup, SchedulingContext};

/// One group's view of a simulation. It must be told of every change to the simulation while it is in use.
#[derive(Clone)]
pub(crate) struct CycleState<'g> {
    pub(super) group: &'g PodGroup,
    pub(super) needs: Vec<Need>,
    pub(super) static_filter: Rc<StaticFilter>,
    /// The nodes that pass the static filters under the simulation's outlook.
    pub(super) candidates: Rc<Candidates>,
    pub(super) inter_pod: InterPodState,
}

impl CycleState<'_> {
    /// Whether the topology constraints let this many more replicas onto one node.
    pub(super) fn allows_together(&mut self, node: usize, replicas: u64) -> bool {
        let mut added = 0;
        while added < replicas && self.inter_pod.passes(node) {
            self.inter_pod.add_own(node, 1);
            added += 1;
        }
        for _ in 0..added {
            self.inter_pod.add_own(node, -1);
        }
        added == replicas
    }
}

/// What a replica takes from one of the context's ledgers.
#[derive(Clone)]
pub(super) struct Need {
    pub column: usize,
    pub amount: i64,
    /// By node, what it takes there on top of `amount`.
    pub extra: Option<Rc<[i64]>>,
    /// By node, what must be free beyond what it takes. See `node_index.rs`.
    pub margins: Option<Rc<[i64]>>,
}

impl Need {
    /// One for each ledger that the group takes from, in the ledgers' order.
    pub(super) fn all_of(context: &SchedulingContext, group: &PodGroup) -> Vec<Self> {
        let mut needs = Vec::new();
        for (column, ledger) in context.ledgers.iter().enumerate() {
            let amount = group.demand.amount(&ledger.resource);
            if group.varies_by_node(&ledger.resource) {
                let extra = context.cluster.nodes.iter().map(|node| group.demand_on(node, &ledger.resource) - amount);
                needs.push(Self { column, amount, extra: Some(extra.collect()), margins: None });
            } else if amount > 0 {
                needs.push(Self { column, amount, extra: None, margins: None });
            }
        }
        super::node_index::add_margins(context, &mut needs);
        needs
    }

    /// The part of a node's free room that counts towards this need.
    #[inline(always)]
    pub(super) fn usable(&self, room: i64, node: usize) -> i64 {
        match &self.margins {
            Some(margins) => room.saturating_sub(margins[node]),
            None => room,
        }
    }

    #[inline(always)]
    pub(super) fn on(&self, node: usize) -> i64 {
        match &self.extra {
            Some(extra) => self.amount.saturating_add(extra[node]),
            None => self.amount,
        }
    }
}
