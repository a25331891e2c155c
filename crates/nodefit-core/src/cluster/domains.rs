use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Name, Node};

const NO_DOMAIN: u32 = u32::MAX;

/// The nodes, grouped by the value of one label.
pub(crate) struct Domains {
    of_node: Vec<u32>,
    pub names: Vec<Name>,
    /// No two nodes share a domain.
    pub is_per_node: bool,
}

impl Domains {
    /// With no key, each node is its own domain.
    pub(super) fn new(nodes: &[Arc<Node>], key: Option<&Name>) -> Self {
        let (mut names, mut known) = (Vec::new(), FxHashMap::<Name, usize>::default());
        let mut domain_of = |node: &Arc<Node>| {
            let value = match key {
                Some(key) => node.labels.get(key)?,
                None => &node.name,
            };
            Some(*known.entry(value.clone()).or_insert_with(|| {
                names.push(value.clone());
                names.len() - 1
            }))
        };
        let of_node: Vec<_> = nodes.iter().map(|node| domain_of(node).map_or(NO_DOMAIN, |at| at as u32)).collect();
        let is_per_node = of_node.iter().filter(|&&domain| domain != NO_DOMAIN).count() == names.len();
        Self { of_node, names, is_per_node }
    }

    #[inline(always)]
    pub(crate) fn of(&self, node: usize) -> Option<usize> {
        Some(self.of_node[node]).filter(|&domain| domain != NO_DOMAIN).map(|domain| domain as usize)
    }

    /// Each domain's nodes.
    pub(crate) fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.names.len()];
        (0..self.of_node.len())
            .for_each(|node| self.of(node).into_iter().for_each(|domain| members[domain].push(node)));
        members
    }
}
