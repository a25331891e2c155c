use std::cell::OnceCell;
use std::rc::Rc;

use super::{Basis, Ground, Outlook};
use crate::cluster::Held;
use crate::rules::Supply;
use crate::{CPU, Coverage, DISK, MEMORY, Name, PODS, Ratio, Usage};

/// Stands for "no limit". It leaves headroom so that sums stay exact, and stays below a saturated request.
const NO_LIMIT: i64 = i64::MAX / 4;

/// One resource's ledger on every node, under a scenario's policy.
pub(crate) struct Stock {
    pub resource: Name,
    pub lines: Vec<Line>,
    pub held: Rc<Held>,
    /// Every node's free room is known exactly.
    pub is_exact: bool,
    /// The hot loops read these plain columns and not `lines`. By outlook, then by whether the nodes are empty.
    rooms: [[OnceCell<Vec<i64>>; 2]; 2],
    largest: [OnceCell<Vec<i64>>; 2],
    per_schedulable: OnceCell<Vec<f64>>,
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
        Self::of(resource.clone(), lines, held)
    }

    fn of(resource: Name, lines: Vec<Line>, held: Rc<Held>) -> Self {
        let (rooms, largest, per_schedulable) = Default::default();
        Self { resource, is_exact: lines.iter().all(Line::is_exact), lines, held, rooms, largest, per_schedulable }
    }

    /// The same ledger with one ratio on every node, which is quicker than asking each node again.
    pub(super) fn at_ratio(&self, ratio: Ratio) -> Self {
        let mut lines = self.lines.clone();
        let stated = lines.iter_mut().filter(|line| line.is_stated);
        stated.for_each(|line| line.supply.schedulable = line.supply.allocatable.overcommit(ratio));
        Self::of(self.resource.clone(), lines, self.held.clone())
    }

    /// By node, what replicas may take. Below zero, the node is over-packed.
    pub(crate) fn rooms(&self, basis: Basis) -> &[i64] {
        let column = &self.rooms[basis.outlook as usize][usize::from(basis.empty)];
        column.get_or_init(|| (0..self.lines.len()).map(|node| self.room(node, basis)).collect())
    }

    /// By node, one over the schedulable amount, for scoring.
    pub(super) fn per_schedulable(&self) -> &[f64] {
        let inverse = |line: &Line| 1.0 / line.supply.schedulable.get().max(1) as f64;
        self.per_schedulable.get_or_init(|| self.lines.iter().map(inverse).collect())
    }

    fn room(&self, node: usize, basis: Basis) -> i64 {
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

    /// By node, the most that one replica may ask.
    pub(crate) fn largest(&self, outlook: Outlook) -> &[i64] {
        let of = |line: &Line| {
            line.supply.largest.0.saturating_add(if outlook == Outlook::Hopeful { line.leeway } else { 0 })
        };
        self.largest[outlook as usize].get_or_init(|| self.lines.iter().map(of).collect())
    }

    /// What a node gains when a resident leaves. Nothing, if its total is too large to have been summed exactly.
    pub(crate) fn refund(&self, node: usize, resident: u32) -> i64 {
        if self.held.total[node] >= NO_LIMIT { 0 } else { self.held.by(resident) }
    }
}
