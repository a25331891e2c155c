use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Facts, Footprint, Node, NodeTerm, Pod, Snapshot, Template};
use crate::Name;

/// Collects nodes and pods from any number of pieces. One given twice is kept once.
#[derive(Default)]
pub struct SnapshotBuilder {
    pub facts: Facts,
    nodes: Vec<Arc<Node>>,
    node_at: FxHashMap<Name, usize>,
    pods: Vec<Arc<Pod>>,
    pod_at: HashTable<u32>,
    templates: FxHashSet<Arc<Template>>,
    footprints: FxHashSet<Arc<Footprint>>,
    terms: FxHashSet<Arc<Vec<NodeTerm>>>,
}

impl SnapshotBuilder {
    /// Adds a node, or replaces the one of that name in its place.
    pub fn add_node(&mut self, node: Node) {
        self.add_shared_node(Arc::new(node));
    }

    pub(super) fn add_shared_node(&mut self, node: Arc<Node>) {
        let at = *self.node_at.entry(node.name.clone()).or_insert(self.nodes.len());
        match self.nodes.get_mut(at) {
            Some(known) => *known = node,
            None => self.nodes.push(node),
        }
    }

    /// A node added earlier, for a later piece to fill in. Its name must stay.
    pub fn node_mut(&mut self, name: &str) -> Option<&mut Node> {
        Some(Arc::make_mut(&mut self.nodes[*self.node_at.get(name)?]))
    }

    pub fn nodes(&self) -> &[Arc<Node>] {
        &self.nodes
    }

    pub fn pods(&self) -> &[Arc<Pod>] {
        &self.pods
    }

    /// The name, as the copy that its node holds if that was added already.
    #[doc(hidden)]
    pub fn share_node_name(&self, name: &str) -> Name {
        self.node_at.get_key_value(name).map_or_else(|| name.into(), |(name, _)| name.clone())
    }

    /// The one copy of this template.
    pub fn share_template(&mut self, template: Template) -> Arc<Template> {
        share(&mut self.templates, template)
    }

    /// The one copy of this footprint.
    pub fn share_footprint(&mut self, footprint: Footprint) -> Arc<Footprint> {
        share(&mut self.footprints, footprint)
    }

    /// The one copy of a volume's node affinity.
    #[doc(hidden)]
    pub fn share_terms(&mut self, terms: Vec<NodeTerm>) -> Arc<Vec<NodeTerm>> {
        share(&mut self.terms, terms)
    }

    /// Adds a pod, or replaces the same pod. An opaque one never replaces one that is fully known.
    pub fn add_pod(&mut self, pod: Pod) {
        self.add_shared_pod(Arc::new(pod));
    }

    #[doc(hidden)]
    pub fn add_shared_pod(&mut self, pod: Arc<Pod>) {
        let pods = &mut self.pods;
        let hash = FxBuildHasher.hash_one(identity(&pod));
        match self.pod_at.find(hash, |&at| identity(&pods[at as usize]) == identity(&pod)) {
            Some(&at) if pod.template.opaque && !pods[at as usize].template.opaque => {}
            Some(&at) => pods[at as usize] = pod,
            None => {
                pods.push(pod);
                let rehash = |&at: &u32| FxBuildHasher.hash_one(identity(&pods[at as usize]));
                self.pod_at.insert_unique(hash, pods.len() as u32 - 1, rehash);
            }
        }
    }

    pub fn finish(self) -> Snapshot {
        Snapshot { nodes: self.nodes, pods: self.pods, facts: self.facts }
    }
}

/// Carries on from an earlier snapshot, so that more pieces merge into it.
impl From<&Snapshot> for SnapshotBuilder {
    fn from(snapshot: &Snapshot) -> Self {
        let mut builder = Self { facts: snapshot.facts.clone(), ..Self::default() };
        snapshot.nodes.iter().for_each(|node| builder.add_shared_node(node.clone()));
        snapshot.pods.iter().for_each(|pod| builder.add_shared_pod(pod.clone()));
        builder
    }
}

fn identity(pod: &Pod) -> (&str, &str, &str) {
    (&pod.template.namespace, &pod.name, &pod.id)
}

fn share<T: Eq + Hash>(known: &mut FxHashSet<Arc<T>>, value: T) -> Arc<T> {
    if let Some(shared) = known.get(&value) {
        return shared.clone();
    }
    let shared = Arc::new(value);
    known.insert(shared.clone());
    shared
}
