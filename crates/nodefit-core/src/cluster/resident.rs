use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{CPU, MEMORY, Name, PODS, Pod};

/// A pod on a node. What is summed or compared for every pod is copied here, side by side, since following pointers to
/// 150,000 pods takes longer than a frame.
#[derive(Clone)]
pub(crate) struct Resident {
    pub pod: Arc<Pod>,
    pub node: u32,
    pub template: u32,
    pub started: i64,
    pub terminating: bool,
    /// Of CPU and memory, as is `limits`.
    requests: [i64; 2],
    limits: [i64; 2],
    /// It asks for something besides CPU and memory.
    pub asks_for_more: bool,
}

/// Requests, limits and `asks_for_more` by a footprint's address, since replicas share one.
type Sizes = FxHashMap<usize, ([i64; 2], [i64; 2], bool)>;

impl Resident {
    pub(super) fn new(pod: &Arc<Pod>, node: usize, template: usize, sizes: &mut Sizes) -> Self {
        let footprint = &pod.footprint;
        let (requests, limits, asks_for_more) = *sizes.entry(Arc::as_ptr(footprint).addr()).or_insert_with(|| {
            (
                [CPU, MEMORY].map(|resource| footprint.request(resource)),
                [CPU, MEMORY].map(|resource| footprint.limit(resource)),
                footprint.resources().any(|name| name != CPU && name != MEMORY),
            )
        });
        Self {
            pod: pod.clone(),
            node: node as u32,
            template: template as u32,
            started: pod.status.started.unwrap_or(i64::MAX),
            terminating: pod.status.terminating,
            requests,
            limits,
            asks_for_more,
        }
    }

    pub(super) fn on(self, node: usize) -> Self {
        Self { node: node as u32, ..self }
    }

    pub(crate) fn request(&self, resource: &str) -> i64 {
        match resource {
            CPU => self.requests[0],
            MEMORY => self.requests[1],
            PODS => 1,
            _ if self.asks_for_more => self.pod.footprint.request(resource),
            _ => 0,
        }
    }

    /// Zero for all but CPU and memory, which alone can be used beyond their request.
    pub(crate) fn limit(&self, resource: &str) -> i64 {
        match resource {
            CPU => self.limits[0],
            MEMORY => self.limits[1],
            _ => 0,
        }
    }
}

/// Sorts the most important pod first. Names settle ties, so that the order of the input plays no part.
pub(super) fn importance(pod: &Pod) -> (i64, i64, &Name, &Name, &Name) {
    let priority = i64::from(pod.template.priority.unwrap_or(0));
    (-priority, pod.status.started.unwrap_or(i64::MAX), &pod.template.namespace, &pod.name, &pod.id)
}
