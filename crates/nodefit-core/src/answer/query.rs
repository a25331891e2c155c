//! Filtering, sorting and grouping the nodes of an answer.

use super::Answer;
use crate::fit::Basis;
use crate::{CPU, MEMORY, Name, Node};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeQuery {
    /// Part of a node's name or of a label's value, or a whole `key=value`.
    pub text: String,
    pub only: NodeFilter,
    pub sort: NodeSort,
    pub descending: bool,
    pub group: NodeGrouping,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeFilter {
    #[default]
    All,
    Feasible,
    Refusing,
    /// Some of the replicas asked land there.
    Used,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeSort {
    #[default]
    Input,
    Name,
    Replicas,
    FreeCpu,
    FreeMemory,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeGrouping {
    #[default]
    None,
    Pool,
    Zone,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeGroup {
    /// `None` for the nodes that have no pool or zone, and when nothing is grouped.
    pub name: Option<Name>,
    /// Positions in the answer.
    pub nodes: Vec<usize>,
}

fn mentions(node: &Node, text: &str) -> bool {
    let contains =
        |name: &str| name.as_bytes().windows(text.len()).any(|part| part.eq_ignore_ascii_case(text.as_bytes()));
    match text.split_once('=') {
        _ if text.is_empty() => true,
        Some((key, value)) => node.labels.get(key.trim()).is_some_and(|own| own == value.trim()),
        None => contains(&node.name) || node.labels.iter().any(|(_, value)| contains(value)),
    }
}

impl Answer {
    /// The groups that have a matching node, by name.
    pub fn nodes(&self, query: &NodeQuery) -> Vec<NodeGroup> {
        let nodes = &self.question.ground.cluster.nodes;
        let passes = |&at: &usize| match query.only {
            NodeFilter::All => true,
            NodeFilter::Feasible => self.counts.feasible[at],
            NodeFilter::Refusing => !self.counts.feasible[at],
            NodeFilter::Used => self.placed_on(at) > 0,
        };
        let mut chosen: Vec<_> =
            (0..nodes.len()).filter(passes).filter(|&at| mentions(&nodes[at], query.text.trim())).collect();
        let stock = self.stock(&Name::new_static(if query.sort == NodeSort::FreeCpu { CPU } else { MEMORY }));
        let amount = |at: usize| match query.sort {
            NodeSort::Input | NodeSort::Name => at as i64,
            NodeSort::Replicas => self.counts.replicas[at].map_or(-1, |replicas| replicas as i64),
            NodeSort::FreeCpu | NodeSort::FreeMemory => stock.rooms(Basis::CAUTIOUS)[at],
        };
        let keys: Vec<_> = (0..nodes.len()).map(amount).collect();
        crate::sort_by(&mut chosen, |&left, &right| {
            let order = if query.sort == NodeSort::Name {
                nodes[left].name.cmp(&nodes[right].name)
            } else {
                keys[left].cmp(&keys[right])
            };
            if query.descending { order.reverse() } else { order }
        });

        let mut groups: Vec<NodeGroup> = Vec::new();
        for at in chosen {
            let name = match query.group {
                NodeGrouping::None => None,
                NodeGrouping::Pool => nodes[at].pool(),
                NodeGrouping::Zone => nodes[at].zone(),
            };
            match groups.binary_search_by(|group| group.name.as_ref().cmp(&name)) {
                Ok(group) => groups[group].nodes.push(at),
                Err(group) => groups.insert(group, NodeGroup { name: name.cloned(), nodes: vec![at] }),
            }
        }
        groups
    }
}
