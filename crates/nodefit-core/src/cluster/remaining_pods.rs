use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cluster, Target, positions};
use crate::Name;
use crate::amount::Resources;
use crate::model::{Node, Pod, Template};

/// Which of a cluster's pods edits have left where they are.
pub(crate) struct RemainingPods<'a> {
    cluster: &'a Cluster,
    node_position: FxHashMap<Name, usize>,
    /// By id.
    has_left: Vec<bool>,
    pub unbound: Vec<Arc<Pod>>,
}

impl<'a> RemainingPods<'a> {
    pub(crate) fn new(cluster: &'a Cluster) -> Self {
        let has_left = vec![false; cluster.bound_pods.len()];
        Self { cluster, node_position: positions(cluster.names.iter()), has_left, unbound: cluster.unbound.clone() }
    }

    pub(crate) fn pod(&self, id: u32) -> &'a Arc<Pod> {
        self.cluster.pod_at(id)
    }

    /// The ids of the pods still on a node.
    pub(crate) fn on(&self, node: &str) -> Vec<u32> {
        let ids = self.node_position.get(node).into_iter().flat_map(|&at| self.cluster.pod_ids(at));
        ids.filter(|&id| !self.has_left[id as usize]).collect()
    }

    /// The bound pods of the chosen templates that are still there.
    pub(crate) fn of_templates(&self, is_chosen: &dyn Fn(&Template) -> bool) -> Vec<u32> {
        let templates = &self.cluster.templates;
        let chosen = (0..templates.len()).filter(|&at| is_chosen(&templates[at]));
        chosen.flat_map(|at| self.cluster.replicas_of(at)).copied().filter(|&id| !self.has_left[id as usize]).collect()
    }

    /// The target's bound pods that are still there.
    pub(crate) fn of(&self, target: &Target) -> Vec<u32> {
        let mut ids = self.cluster.pods_of(target);
        ids.retain(|&id| !self.has_left[id as usize]);
        ids
    }

    pub(crate) fn remove(&mut self, ids: &[u32]) {
        for &id in ids {
            self.has_left[id as usize] = true;
        }
    }

    /// Removes the target's pods, bound or not.
    pub(crate) fn remove_all(&mut self, target: &Target) {
        self.remove(&self.of(target));
        self.unbound.retain(|pod| !target.includes(pod));
    }

    /// With the bound pods of `arriving` as well.
    pub(crate) async fn to_cluster(
        &self,
        nodes: Vec<Arc<Node>>,
        unlisted: Vec<Resources>,
        arriving: &[Arc<Pod>],
    ) -> Cluster {
        self.cluster.changed(nodes, unlisted, &self.has_left, &[arriving, &self.unbound].concat()).await
    }
}
