use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Name;
use crate::amount::{CPU, MEMORY, PODS};
use crate::model::{Pod, Snapshot};

/// A pod on a node. It holds no pointer, since following or counting those of 150,000 pods takes longer than a frame.
#[derive(Clone, Copy)]
pub(crate) struct BoundPod {
    /// Positions in the cluster's [`PodTable`].
    pod: u32,
    pub(super) size: u32,
    pub node: u32,
    pub template: u32,
    pub started: i64,
    pub terminating: bool,
    /// It requests something besides CPU and memory.
    pub has_other_resources: bool,
    pub has_claims: bool,
}

/// The node of a pod that a rehearsal has yet to place.
pub(super) const NO_NODE: usize = u32::MAX as usize;

impl BoundPod {
    pub(crate) fn on(self, node: usize) -> Self {
        Self { node: node as u32, ..self }
    }

    pub(crate) fn has_node(&self) -> bool {
        self.node as usize != NO_NODE
    }
}

/// What the pods of one footprint request.
#[derive(Clone, Copy)]
struct Size {
    /// One of those pods.
    pod: u32,
    /// Of CPU and memory, as is `limits`.
    requests: [i64; 2],
    limits: [i64; 2],
    has_other_resources: bool,
}

/// The pods that [`BoundPod`]s stand for: the snapshot's, then those that edits have made or moved.
#[derive(Clone)]
pub(super) struct PodTable {
    snapshot: Arc<Snapshot>,
    added: Vec<Arc<Pod>>,
    sizes: Vec<Size>,
}

/// Positions of sizes by a footprint's address, since replicas share one.
pub(super) type KnownSizes = FxHashMap<usize, u32>;

impl PodTable {
    pub(super) fn of(snapshot: &Arc<Snapshot>) -> Self {
        Self { snapshot: snapshot.clone(), added: Vec::new(), sizes: Vec::new() }
    }

    /// Gives the position of the first.
    pub(super) fn add(&mut self, pods: &[Arc<Pod>]) -> usize {
        let first = self.len();
        self.added.extend_from_slice(pods);
        first
    }

    pub(super) fn len(&self) -> usize {
        self.snapshot.pods().len() + self.added.len()
    }

    pub(super) fn at(&self, position: usize) -> &Arc<Pod> {
        let own = self.snapshot.pods();
        own.get(position).unwrap_or_else(|| &self.added[position - own.len()])
    }

    pub(super) fn pod(&self, bound: &BoundPod) -> &Arc<Pod> {
        self.at(bound.pod as usize)
    }

    pub(super) fn is_from_snapshot(&self, bound: &BoundPod) -> bool {
        (bound.pod as usize) < self.snapshot.pods().len()
    }

    pub(super) fn bind(&mut self, position: usize, node: usize, template: usize, known: &mut KnownSizes) -> BoundPod {
        let pod = self.at(position);
        let (started, terminating) = (pod.status.started.unwrap_or(i64::MAX), pod.status.terminating);
        let has_claims = !pod.claims.is_empty();
        let size = *known.entry(Arc::as_ptr(&pod.footprint).addr()).or_insert_with(|| {
            let footprint = &self.at(position).footprint;
            let size = Size {
                pod: position as u32,
                requests: [CPU, MEMORY].map(|resource| footprint.request(resource)),
                limits: [CPU, MEMORY].map(|resource| footprint.limit(resource)),
                has_other_resources: footprint.resources().any(|name| name != CPU && name != MEMORY),
            };
            self.sizes.push(size);
            self.sizes.len() as u32 - 1
        });
        let has_other_resources = self.sizes[size as usize].has_other_resources;
        let (pod, node, template) = (position as u32, node as u32, template as u32);
        BoundPod { pod, size, node, template, started, terminating, has_other_resources, has_claims }
    }

    pub(super) fn request(&self, bound: &BoundPod, resource: &str) -> i64 {
        self.request_of(&self.sizes[bound.size as usize], resource)
    }

    /// By size.
    pub(super) fn requests(&self, resource: &str) -> Vec<i64> {
        self.sizes.iter().map(|size| self.request_of(size, resource)).collect()
    }

    /// By size. Only CPU and memory can be used beyond their request.
    pub(super) fn limits(&self, resource: &str) -> Option<Vec<i64>> {
        let column = [CPU, MEMORY].iter().position(|&name| name == resource)?;
        Some(self.sizes.iter().map(|size| size.limits[column]).collect())
    }

    fn request_of(&self, size: &Size, resource: &str) -> i64 {
        match resource {
            CPU => size.requests[0],
            MEMORY => size.requests[1],
            PODS => 1,
            _ if size.has_other_resources => self.at(size.pod as usize).footprint.request(resource),
            _ => 0,
        }
    }
}

/// Sorts the most important pod first. Names settle ties, so that the order of the input plays no part.
pub(crate) fn importance(pod: &Pod) -> (i64, i64, &Name, &Name, &Name) {
    let priority = i64::from(pod.template.priority.unwrap_or(0));
    (-priority, pod.status.started.unwrap_or(i64::MAX), &pod.template.namespace, &pod.name, &pod.id)
}
