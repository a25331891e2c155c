use std::rc::Rc;

use super::Stock;
use crate::Name;
use crate::cluster::{Cache, Cluster};

/// The residents that may be taken away: all jobs, or all below a priority.
pub(crate) struct Movable {
    /// By template.
    pub includes: Vec<bool>,
    /// By node, and on a node most important first.
    residents: Vec<u32>,
    first_resident: Vec<usize>,
    held: Cache<Name, Vec<i64>>,
}

impl Movable {
    pub(super) fn new(cluster: &Cluster, includes: Vec<bool>) -> Self {
        let (mut residents, mut first_resident) = (Vec::new(), vec![0]);
        for node in 0..cluster.nodes.len() {
            let is_included = |id: &u32| includes[cluster.residents[*id as usize].template as usize];
            residents.extend(cluster.resident_ids(node).filter(is_included));
            first_resident.push(residents.len());
        }
        Self { includes, residents, first_resident, held: Cache::new(8) }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.residents.is_empty()
    }

    pub(super) fn on(&self, node: usize) -> &[u32] {
        &self.residents[self.first_resident[node]..self.first_resident[node + 1]]
    }

    /// By node, the room that they would give back.
    pub(super) fn held(&self, stock: &Stock) -> Rc<Vec<i64>> {
        let on = |node: usize| self.on(node).iter().map(|&id| stock.refund(node, id)).fold(0, i64::saturating_add);
        self.held.get_or(&stock.resource, || (0..self.first_resident.len() - 1).map(on).collect())
    }
}
