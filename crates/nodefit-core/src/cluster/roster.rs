use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cluster, Target, positions};
use crate::{Name, Node, Pod, Resources, Template};

/// Which of a cluster's pods edits have left where they are.
pub(super) struct Roster<'a> {
    cluster: &'a Cluster,
    node_at: FxHashMap<Name, usize>,
    /// By resident.
    has_left: Vec<bool>,
    pub unbound: Vec<Arc<Pod>>,
}

impl<'a> Roster<'a> {
    pub(super) fn new(cluster: &'a Cluster) -> Self {
        let has_left = vec![false; cluster.residents.len()];
        Self { cluster, node_at: positions(cluster.names.iter()), has_left, unbound: cluster.unbound.clone() }
    }

    pub(super) fn pod(&self, id: u32) -> &'a Arc<Pod> {
        self.cluster.pod_at(id)
    }

    /// The residents still on a node.
    pub(super) fn on(&self, node: &str) -> Vec<u32> {
        let ids = self.node_at.get(node).into_iter().flat_map(|&at| self.cluster.resident_ids(at));
        ids.filter(|&id| !self.has_left[id as usize]).collect()
    }

    /// The residents of the chosen templates that are still there.
    pub(super) fn of_templates(&self, is_chosen: &dyn Fn(&Template) -> bool) -> Vec<u32> {
        let templates = &self.cluster.templates;
        let chosen = (0..templates.len()).filter(|&at| is_chosen(&templates[at]));
        chosen.flat_map(|at| self.cluster.replicas_of(at)).copied().filter(|&id| !self.has_left[id as usize]).collect()
    }

    /// The target's residents that are still there.
    pub(super) fn of(&self, target: &Target) -> Vec<u32> {
        let mut ids = self.of_templates(&|template| target.may_have(template));
        ids.retain(|&id| target.includes(self.pod(id)));
        ids
    }

    pub(super) fn remove(&mut self, ids: &[u32]) {
        ids.iter().for_each(|&id| self.has_left[id as usize] = true);
    }

    /// Removes the target's pods, bound or not.
    pub(super) fn remove_all(&mut self, target: &Target) {
        self.remove(&self.of(target));
        self.unbound.retain(|pod| !target.includes(pod));
    }

    pub(super) fn into_cluster(self, nodes: Vec<Arc<Node>>, unlisted: Vec<Resources>) -> Cluster {
        self.cluster.changed(nodes, unlisted, &self.has_left, &self.unbound)
    }
}
