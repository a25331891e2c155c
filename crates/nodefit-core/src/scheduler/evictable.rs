//! The bound pods that may be taken away: all jobs, or all below a priority.

use std::rc::Rc;

use super::cache::{EvictableKey, EvictableRoomKey, PreemptionKey};
use super::{ResourceLedger, SchedulingContext};
use crate::cluster::Cluster;
use crate::framework::NEVER_PREEMPTED;
use crate::model::Template;

pub(crate) struct EvictablePods {
    pub(super) key: EvictableKey,
    /// By template.
    pub includes: Vec<bool>,
    /// By node, and on a node most important first.
    ids: Vec<u32>,
    /// By node, where its pods start in `ids`. One more entry closes the last node's range.
    first_of_node: Vec<usize>,
}

impl EvictablePods {
    fn new(cluster: &Cluster, key: EvictableKey, includes: Vec<bool>) -> Self {
        let mut ids = Vec::new();
        let mut first_of_node = vec![0];
        for node in 0..cluster.nodes.len() {
            ids.extend(cluster.pod_ids(node).filter(|&id| includes[cluster.template_of(id)]));
            first_of_node.push(ids.len());
        }
        Self { key, includes, ids, first_of_node }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub(super) fn on(&self, node: usize) -> &[u32] {
        &self.ids[self.first_of_node[node]..self.first_of_node[node + 1]]
    }
}

impl SchedulingContext {
    /// For each of the cluster's templates, the highest priority against which its pods hold their room.
    pub(crate) fn preemption_priorities(&self) -> Rc<Vec<i32>> {
        self.cluster.preemption_priorities.get_or(&self.preemption_key(), || {
            self.cluster.templates.iter().map(|template| self.preemption_priority(template)).collect()
        })
    }

    fn preemption_priority(&self, template: &Template) -> i32 {
        let protect = &self.scenario.protect;
        let is_protected = protect.namespaces.contains(&template.namespace)
            || template.priority_class.as_ref().is_some_and(|class| protect.priority_classes.contains(class));
        if is_protected { NEVER_PREEMPTED } else { self.profile.preemption.preemption_priority(template) }
    }

    fn preemption_key(&self) -> PreemptionKey {
        PreemptionKey { profile: self.profile.key.clone(), protect: self.scenario.protect.clone() }
    }

    /// The pods that a workload of this priority may evict.
    pub(crate) fn pods_below(&self, priority: i32) -> Rc<EvictablePods> {
        let key = EvictableKey::Below { priority, preemption: self.preemption_key() };
        self.cluster.evictable_pods.get_or(&key, || {
            let includes = self.preemption_priorities().iter().map(|&theirs| theirs < priority).collect();
            EvictablePods::new(&self.cluster, key.clone(), includes)
        })
    }

    /// The pods that end by themselves.
    pub(super) fn jobs(&self) -> Rc<EvictablePods> {
        self.cluster.evictable_pods.get_or(&EvictableKey::Jobs, || {
            let includes = self.cluster.templates.iter().map(|template| template.batch).collect();
            EvictablePods::new(&self.cluster, EvictableKey::Jobs, includes)
        })
    }

    /// By node, the room that these pods would give back.
    pub(super) fn room_held_by(&self, pods: &EvictablePods, ledger: &ResourceLedger) -> Rc<Vec<i64>> {
        let key = EvictableRoomKey { resource: ledger.resource.clone(), pods: pods.key.clone() };
        self.cluster.evictable_room.get_or(&key, || {
            let on_node = |node| pods.on(node).iter().map(|&id| ledger.refund(node, id)).fold(0, i64::saturating_add);
            (0..self.cluster.nodes.len()).map(on_node).collect()
        })
    }
}
