//! One resource's ledger on every node, at both ends of what the input leaves unknown.
//!
//! A node of 4 CPU whose pods request 1 has 3 of room. If the input rounded that to within 0.1, the room is 2.9 at
//! the cautious outlook and 3.1 at the hopeful one. If the pod list is missing, there is none at the cautious outlook.

use std::cell::OnceCell;
use std::rc::Rc;

use super::SchedulingContext;
use crate::Name;
use crate::amount::{CPU, DISK, MEMORY, PODS, Ratio};
use crate::cluster::Requested;
use crate::framework::Supply;
use crate::model::{Coverage, Node, Usage};
use crate::scenario::Policy;

/// Stands for "no limit". It leaves headroom so that sums stay exact, and stays below a saturated request.
const NO_LIMIT: i64 = i64::MAX / 4;

/// Which end of what is unknown to take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outlook {
    Cautious,
    Hopeful,
}

/// The assumptions under which room is worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Basis {
    pub outlook: Outlook,
    /// The pods hold no room, though their ports and rules still count.
    pub empty: bool,
}

impl Basis {
    pub(crate) const CAUTIOUS: Self = Self { outlook: Outlook::Cautious, empty: false };
}

pub(crate) struct ResourceLedger {
    pub resource: Name,
    pub nodes: Vec<NodeLedger>,
    pub requested: Rc<Requested>,
    /// Every node's free room is known exactly.
    pub is_exact: bool,
    /// The hot loops read these plain columns and not `nodes`. By outlook, then by whether the nodes are empty.
    rooms: [[OnceCell<Vec<i64>>; 2]; 2],
    largest_requests: [OnceCell<Vec<i64>>; 2],
    per_schedulable: OnceCell<Vec<f64>>,
}

#[derive(Clone, Copy)]
pub(crate) struct NodeLedger {
    pub supply: Supply,
    pub set_aside: i64,
    set_aside_when_empty: i64,
    /// How far free room may be off, either way, because the input was rounded.
    pub leeway: i64,
    /// The node states this resource.
    pub is_stated: bool,
    pub knows_size: bool,
    pub knows_usage: bool,
}

impl NodeLedger {
    pub(crate) fn is_exact(&self) -> bool {
        self.knows_size && self.knows_usage && self.leeway == 0
    }
}

impl ResourceLedger {
    pub(super) fn new(context: &SchedulingContext, policy: &Policy, resource: &Name) -> Self {
        let (cluster, rules) = (&context.cluster, &context.profile.ledger);
        let requested = context.requested(resource);
        let set_aside = rules.set_aside(resource);
        let set_aside_when_empty = set_aside.map_or(0, |set_aside| set_aside.at_least);
        let own_requests = set_aside.map(|set_aside| requested.by_templates(cluster, set_aside.is_own));
        // A device that a node does not list is one it lacks, but every machine has CPU, memory and a disk.
        let is_everywhere = matches!(resource.as_str(), CPU | MEMORY | DISK);
        let if_unstated = Supply::whole(if is_everywhere || resource == PODS { NO_LIMIT } else { 0 });

        let mut nodes = Vec::with_capacity(cluster.nodes.len());
        for (position, node) in cluster.nodes.iter().enumerate() {
            let stated = rules.supply(position, node, resource, policy.setting(node, resource));
            let set_aside = match &own_requests {
                Some(own) => (set_aside_when_empty - (requested.total[position] - own[position])).max(0),
                None => 0,
            };
            let has_nothing_to_use_up = stated.is_none() && !is_everywhere;
            nodes.push(NodeLedger {
                supply: stated.unwrap_or(if_unstated),
                set_aside,
                set_aside_when_empty,
                leeway: node.leeway.amount(resource),
                is_stated: stated.is_some(),
                knows_size: stated.is_some() || !is_everywhere,
                knows_usage: has_nothing_to_use_up || knows_usage(context, node, resource),
            });
        }
        Self::of(resource.clone(), nodes, requested)
    }

    fn of(resource: Name, nodes: Vec<NodeLedger>, requested: Rc<Requested>) -> Self {
        Self {
            resource,
            is_exact: nodes.iter().all(NodeLedger::is_exact),
            nodes,
            requested,
            rooms: Default::default(),
            largest_requests: Default::default(),
            per_schedulable: OnceCell::new(),
        }
    }

    /// The same ledger with one ratio on every node.
    pub(super) fn at_ratio(&self, ratio: Ratio) -> Self {
        let mut nodes = self.nodes.clone();
        for node in &mut nodes {
            if node.is_stated {
                node.supply.schedulable = node.supply.allocatable.overcommit(ratio);
            }
        }
        Self::of(self.resource.clone(), nodes, self.requested.clone())
    }

    /// Zero on a node that does not state the resource.
    pub(crate) fn stated_schedulable(&self, node: usize) -> i64 {
        let line = &self.nodes[node];
        if line.is_stated { line.supply.schedulable.get() } else { 0 }
    }

    /// By node, what replicas may take. Below zero, the node is over-packed.
    pub(crate) fn rooms(&self, basis: Basis) -> &[i64] {
        let column = &self.rooms[basis.outlook as usize][usize::from(basis.empty)];
        column.get_or_init(|| (0..self.nodes.len()).map(|node| self.room(node, basis)).collect())
    }

    fn room(&self, position: usize, basis: Basis) -> i64 {
        let node = &self.nodes[position];
        let held = if basis.empty {
            node.set_aside_when_empty
        } else {
            self.requested.total[position].saturating_add(node.set_aside)
        };
        let free = node.supply.schedulable.hold(held).get().clamp(-NO_LIMIT, NO_LIMIT) - node.supply.margin;
        let is_known = node.knows_size && (node.knows_usage || basis.empty);
        match basis.outlook {
            Outlook::Hopeful => free.saturating_add(node.leeway),
            Outlook::Cautious if is_known => free.saturating_sub(node.leeway),
            Outlook::Cautious => -NO_LIMIT,
        }
    }

    /// By node, the most that one replica may request.
    pub(super) fn largest_requests(&self, outlook: Outlook) -> &[i64] {
        let of_node = |node: &NodeLedger| match outlook {
            Outlook::Cautious => node.supply.largest_request,
            Outlook::Hopeful => node.supply.largest_request.saturating_add(node.leeway),
        };
        self.largest_requests[outlook as usize].get_or_init(|| self.nodes.iter().map(of_node).collect())
    }

    /// By node, one over the schedulable amount, for scoring.
    pub(super) fn per_schedulable(&self) -> &[f64] {
        let inverse = |node: &NodeLedger| 1.0 / node.supply.schedulable.get().max(1) as f64;
        self.per_schedulable.get_or_init(|| self.nodes.iter().map(inverse).collect())
    }

    /// What a node gains when one of its pods leaves. Nothing, if its total is too large to have been summed exactly.
    pub(super) fn refund(&self, node: usize, id: u32) -> i64 {
        if self.requested.total[node] >= NO_LIMIT { 0 } else { self.requested.by_pod(id) }
    }
}

fn knows_usage(context: &SchedulingContext, node: &Node, resource: &str) -> bool {
    let pod_list = context.snapshot.facts().pod_list;
    if pod_list == Coverage::Complete {
        return true;
    }
    match node.usage {
        Usage::FromPods => context.scenario.empty && pod_list == Coverage::Missing,
        Usage::Reported => context.scenario.empty || node.reported_held.get(resource).is_some(),
        Usage::AtLeast => false,
    }
}
