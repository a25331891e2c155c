use std::rc::Rc;

use super::{Basis, Ground, Outlook};
use crate::cluster::Held;
use crate::rules::Supply;
use crate::{CPU, Coverage, DISK, MEMORY, Name, PODS, Usage};

/// Stands for "no limit". It leaves headroom so that sums stay exact, and stays below a saturated request.
const NO_LIMIT: i64 = i64::MAX / 4;

/// One resource's ledger on every node, under a scenario's policy.
pub(crate) struct Stock {
    pub resource: Name,
    pub lines: Vec<Line>,
    pub held: Rc<Held>,
    /// Every node's free room is known exactly.
    pub is_exact: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub supply: Supply,
    pub set_aside: i64,
    set_aside_when_empty: i64,
    pub leeway: i64,
    /// The node states this resource.
    pub is_stated: bool,
    pub knows_size: bool,
    pub knows_usage: bool,
}

impl Line {
    pub(crate) fn is_exact(&self) -> bool {
        self.knows_size && self.knows_usage && self.leeway == 0
    }
}

impl Stock {
    pub(super) fn new(ground: &Ground, resource: &Name) -> Self {
        let (held, rules) = (ground.cluster.held(resource), &ground.rules);
        let (pod_list, empty) = (ground.snapshot.facts().pod_list, ground.scenario.empty);
        let set_aside_when_empty = rules.set_aside(resource, 0);
        // A device that a node does not list is one it lacks, but every machine has CPU, memory and a disk.
        let (is_everywhere, is_slots) = (matches!(resource.as_str(), CPU | MEMORY | DISK), resource == PODS);
        let line = |(at, node): (usize, &std::sync::Arc<crate::Node>)| {
            let stated = rules.supply(at, node, resource, ground.scenario.policy.setting(node, resource));
            let supply = stated.unwrap_or_else(|| Supply::whole(if is_everywhere || is_slots { NO_LIMIT } else { 0 }));
            let is_listed = pod_list == Coverage::Complete;
            let is_reported = node.reported_held.get(resource).is_some();
            let knows_usage = match node.usage {
                _ if stated.is_none() && !is_everywhere => true,
                Usage::FromPods => is_listed || (empty && pod_list == Coverage::Missing),
                Usage::Reported => is_listed || is_reported || empty,
                Usage::AtLeast => is_listed,
            };
            Line {
                supply,
                set_aside: rules.set_aside(resource, held.total[at] - held.armada[at]),
                set_aside_when_empty,
                leeway: node.leeway.amount(resource),
                is_stated: stated.is_some(),
                knows_size: stated.is_some() || !is_everywhere,
                knows_usage,
            }
        };
        let lines: Vec<_> = ground.cluster.nodes.iter().enumerate().map(line).collect();
        Self { resource: resource.clone(), is_exact: lines.iter().all(Line::is_exact), lines, held }
    }

    /// What replicas may take on a node. Below zero, it is over-packed.
    pub(crate) fn room(&self, node: usize, basis: Basis) -> i64 {
        let line = &self.lines[node];
        let held =
            if basis.empty { line.set_aside_when_empty } else { self.held.total[node].saturating_add(line.set_aside) };
        let free = line.supply.schedulable.hold(held).get().clamp(-NO_LIMIT, NO_LIMIT) - line.supply.margin;
        match basis.outlook {
            Outlook::Hopeful => free.saturating_add(line.leeway),
            Outlook::Cautious if line.knows_size && (line.knows_usage || basis.empty) => {
                free.saturating_sub(line.leeway)
            }
            Outlook::Cautious => -NO_LIMIT,
        }
    }

    /// The most that one replica may ask of a node.
    pub(crate) fn largest(&self, node: usize, outlook: Outlook) -> i64 {
        let line = &self.lines[node];
        line.supply.largest.0.saturating_add(if outlook == Outlook::Hopeful { line.leeway } else { 0 })
    }

    /// What a node gains when a resident leaves. Nothing, if its total is too large to have been summed exactly.
    pub(crate) fn refund(&self, node: usize, resident: u32) -> i64 {
        if self.held.total[node] >= NO_LIMIT { 0 } else { self.held.by_resident[resident as usize] }
    }
}
