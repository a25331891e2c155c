//! For each claim, the node of each pod that mounts it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::plugins::lookup::{Key, Lookup};

/// Every simulation starts from a copy, so the snapshot's many mounts are kept small, and shared until one changes.
#[derive(Clone)]
pub(super) struct Mounts {
    lookup: Rc<Lookup>,
    /// Sorted by claim.
    at_start: Rc<Vec<Mount>>,
    /// Those that came later, and those of claims that have no id.
    others: FxHashMap<Key, Vec<usize>>,
}

#[derive(Clone, Copy)]
struct Mount {
    claim: u32,
    /// `None` once its pod has gone.
    node: Option<usize>,
}

/// The nodes of one claim's pods.
#[derive(Clone, Copy)]
pub(super) struct MountsOfClaim<'a> {
    at_start: &'a [Mount],
    others: &'a [usize],
}

impl MountsOfClaim<'_> {
    pub(super) fn includes(self, node: usize) -> bool {
        self.at_start.iter().any(|mount| mount.node == Some(node)) || self.others.contains(&node)
    }

    pub(super) fn is_empty(self) -> bool {
        self.others.is_empty() && self.at_start.iter().all(|mount| mount.node.is_none())
    }
}

impl Mounts {
    pub(super) fn new(lookup: Rc<Lookup>) -> Self {
        Self { lookup, at_start: Rc::default(), others: FxHashMap::default() }
    }

    pub(super) fn start_with(&mut self, running: Vec<(Key, usize)>) {
        let mut at_start = Vec::with_capacity(running.len());
        for (key, node) in running {
            match self.lookup.storage().claim_id(&key) {
                Some(claim) => at_start.push(Mount { claim, node: Some(node) }),
                None => self.add(key, node),
            }
        }
        at_start.sort_unstable_by_key(|mount| mount.claim);
        self.at_start = Rc::new(at_start);
    }

    pub(super) fn of(&self, key: &Key) -> MountsOfClaim<'_> {
        let others = self.others.get(key).map_or(&[][..], Vec::as_slice);
        MountsOfClaim { at_start: &self.at_start[self.range_at_start(key)], others }
    }

    fn range_at_start(&self, key: &Key) -> std::ops::Range<usize> {
        let Some(claim) = self.lookup.storage().claim_id(key) else { return 0..0 };
        let first = self.at_start.partition_point(|mount| mount.claim < claim);
        first..self.at_start.partition_point(|mount| mount.claim <= claim)
    }

    pub(super) fn add(&mut self, key: Key, node: usize) {
        self.others.entry(key).or_default().push(node);
    }

    /// Takes away one pod's mount, and returns whether there was one.
    pub(super) fn remove(&mut self, key: &Key, node: usize) -> bool {
        if let Some(position) = self.range_at_start(key).find(|&it| self.at_start[it].node == Some(node)) {
            Rc::make_mut(&mut self.at_start)[position].node = None;
            return true;
        }
        let Some(nodes) = self.others.get_mut(key) else { return false };
        let Some(position) = nodes.iter().position(|&it| it == node) else { return false };
        nodes.swap_remove(position);
        true
    }
}
