//! One group's topology counters, and which pods move each.
//!
//! Pods are matched by template and not one by one. For a group with anti-affinity to `app=db`, the template index
//! gives the few templates that may be labelled so, each is tested once, and then only those templates' pods are
//! counted. Later arrivals and departures are looked up by their template too.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::InterPodKey;
use super::node_changes::NodeChanges;
use super::topology_counter::{Test, TopologyCounter};
use super::{EvictablePods, PodGroup, SchedulingContext};
use crate::cluster::{BoundPod, Cluster};
use crate::framework::{Ordered, TopologyConstraint};
use crate::model::Template;

#[derive(Clone)]
pub(super) struct InterPodState {
    incoming: Arc<Template>,
    constraints: Rc<[Ordered<TopologyConstraint>]>,
    /// One for each of `constraints`, then one for each way in which other pods exclude the incoming one.
    pub counters: Vec<TopologyCounter>,
    /// The positions of the counters that its own replicas move.
    pub own_counters: Vec<usize>,
    /// Those of the cluster's templates that move any counter, in order.
    counted: Rc<[CountedTemplate]>,
    /// The nominated pods that it must leave room for and that move a counter.
    nominated: Rc<[BoundPod]>,
    /// The sum of the counts of all [`Test::Present`] counters.
    present: i32,
    /// Its own replicas move such a counter.
    satisfies_itself: bool,
}

struct CountedTemplate {
    template: usize,
    counters: Vec<usize>,
}

impl SchedulingContext {
    /// For the cluster as it stands.
    pub(super) fn inter_pod_state(&self, group: &PodGroup) -> Rc<InterPodState> {
        let key = InterPodKey {
            template: group.template().clone(),
            assumes_neighbours: group.assumes_neighbours,
            profile: self.profile.key.clone(),
        };
        self.cluster.inter_pod_states.get_or(&key, || InterPodState::new(self, group, &NodeChanges::default()))
    }
}

impl InterPodState {
    /// With the cluster's bound pods counted.
    pub(super) fn new(context: &SchedulingContext, group: &PodGroup, nodes: &NodeChanges) -> Self {
        let (cluster, incoming) = (&context.cluster, group.template());
        let mut state = Self {
            incoming: incoming.clone(),
            constraints: group.topology.clone(),
            counters: group.topology.iter().map(|each| TopologyCounter::new(context, each, nodes)).collect(),
            own_counters: Vec::new(),
            counted: Rc::default(),
            nominated: Rc::default(),
            present: 0,
            satisfies_itself: false,
        };
        state.own_counters = state.counters_moved_by(context, incoming);
        state.satisfies_itself =
            state.own_counters.iter().any(|&own| matches!(state.counters[own].test, Test::Present));

        let lookups: Vec<_> = group.topology.iter().map(|ordered| &ordered.constraint.pods.lookup).collect();
        let mut counted = Vec::new();
        for template in cluster.related_templates(incoming, &lookups) {
            let counters = state.counters_moved_by(context, &cluster.templates[template]);
            if !counters.is_empty() {
                counted.push(CountedTemplate { template, counters });
            }
        }
        state.counted = counted.into();
        state.add_all(cluster, &|_| true, 1);

        let ahead = cluster.nominated_ahead_of(group.priority());
        state.nominated = ahead.filter(|pod| state.position_in_counted(pod).is_some()).copied().collect();
        state
    }

    /// The positions of the counters that count `other`. It adds a counter for each new way in which `other` excludes
    /// the incoming pod.
    fn counters_moved_by(&mut self, context: &SchedulingContext, other: &Template) -> Vec<usize> {
        let mut moved = Vec::new();
        for (position, ordered) in self.constraints.iter().enumerate() {
            if ordered.constraint.pods.matches(other) {
                moved.push(position);
            }
        }
        // Its own constraints already keep it from its own replicas.
        if std::ptr::eq(other, &*self.incoming) {
            return moved;
        }
        for exclusion in context.profile.exclusions(other, &self.incoming) {
            let mut of_exclusions = self.constraints.len()..self.counters.len();
            match of_exclusions.find(|&known| self.counters[known].refusal == exclusion.refusal) {
                Some(known) => moved.push(known),
                None => {
                    moved.push(self.counters.len());
                    self.counters.push(TopologyCounter::of_exclusion(context, exclusion));
                }
            }
        }
        moved
    }

    fn position_in_counted(&self, pod: &BoundPod) -> Option<usize> {
        self.counted.binary_search_by_key(&(pod.template as usize), |counted| counted.template).ok()
    }

    fn add(&mut self, counters: &[usize], node: usize, delta: i32, is_terminating: bool) {
        for &position in counters {
            let counter = &mut self.counters[position];
            if counter.add(node, delta, is_terminating) && matches!(counter.test, Test::Present) {
                self.present += delta;
            }
        }
    }

    /// One of its own replicas arrives, with a `delta` of 1, or leaves, with -1.
    pub(super) fn add_own(&mut self, node: usize, delta: i32) {
        let own = std::mem::take(&mut self.own_counters);
        self.add(&own, node, delta, false);
        self.own_counters = own;
    }

    /// One of the cluster's pods comes back or leaves.
    pub(super) fn add_pod(&mut self, pod: &BoundPod, delta: i32) {
        if let Some(position) = self.position_in_counted(pod) {
            self.add(&self.counted.clone()[position].counters, pod.node as usize, delta, pod.terminating);
        }
    }

    /// All bound pods of the chosen templates arrive or leave.
    pub(super) fn add_all(&mut self, cluster: &Cluster, is_chosen: &dyn Fn(usize) -> bool, delta: i32) {
        for counted in self.counted.clone().iter() {
            if is_chosen(counted.template) {
                for &id in cluster.replicas_of(counted.template) {
                    let pod = &cluster.bound_pods[id as usize];
                    self.add(&counted.counters, pod.node as usize, delta, pod.terminating);
                }
            }
        }
    }

    /// Counts more pods of the cluster's templates, on the nodes that `nodes_by_template` gives for each.
    pub(super) fn add_by_template(&mut self, nodes_by_template: &FxHashMap<usize, Vec<usize>>, are_terminating: bool) {
        for counted in self.counted.clone().iter() {
            for &node in nodes_by_template.get(&counted.template).into_iter().flatten() {
                self.add(&counted.counters, node, 1, are_terminating);
            }
        }
    }

    /// Pods of a template that the cluster does not have arrive on these nodes.
    pub(super) fn add_newcomers(&mut self, context: &SchedulingContext, template: &Template, nodes: &[usize]) {
        let counters = self.counters_moved_by(context, template);
        if !counters.is_empty() {
            for &node in nodes {
                self.add(&counters, node, 1, false);
            }
        }
    }

    /// The bound pods with these ids leave.
    pub(super) fn remove_pods(&mut self, cluster: &Cluster, removed: &FxHashSet<u32>) {
        if removed.is_empty() || self.counters.is_empty() {
            return;
        }
        let counted = self.counted.clone();
        let counted_pods = || counted.iter().map(|counted| cluster.replicas_of(counted.template));
        // When a zone has gone, it is quicker to look among the few pods that count.
        if counted_pods().map(<[u32]>::len).sum::<usize>() < removed.len() {
            for &id in counted_pods().flatten().filter(|id| removed.contains(id)) {
                self.add_pod(&cluster.bound_pods[id as usize], -1);
            }
        } else {
            for &id in removed {
                self.add_pod(&cluster.bound_pods[id as usize], -1);
            }
        }
    }

    /// Whether any of these pods moves one of its counters.
    pub(super) fn counts_any_of(&self, pods: &EvictablePods) -> bool {
        self.counted.iter().any(|counted| pods.includes[counted.template])
    }

    pub(super) fn counts_nominated_pods(&self) -> bool {
        !self.nominated.is_empty()
    }

    /// It needs a pod like itself nearby and there is none yet, so its first replica decides where the rest may go.
    pub(super) fn may_start_anywhere(&self) -> bool {
        self.satisfies_itself && self.present == 0
    }

    /// The first counter that refuses the node. A node must pass both with its nominated pods, which may come, and
    /// without them, since they may not.
    pub(super) fn first_failure(&mut self, node: usize) -> Option<&TopologyCounter> {
        let mut failed = None;
        if self.nominated.iter().any(|pod| pod.node as usize == node) {
            self.add_nominated(node, 1);
            failed = self.position_of_failure(node);
            self.add_nominated(node, -1);
        }
        Some(&self.counters[failed.or_else(|| self.position_of_failure(node))?])
    }

    #[inline(always)]
    pub(super) fn passes(&mut self, node: usize) -> bool {
        self.counters.is_empty() || self.first_failure(node).is_none()
    }

    fn add_nominated(&mut self, node: usize, delta: i32) {
        for pod in self.nominated.clone().iter() {
            if pod.node as usize == node
                && let Some(position) = self.position_in_counted(pod)
            {
                self.add(&self.counted.clone()[position].counters, node, delta, false);
            }
        }
    }

    fn position_of_failure(&self, node: usize) -> Option<usize> {
        let may_start_anywhere = self.may_start_anywhere();
        self.counters.iter().position(|counter| !counter.passes(node, may_start_anywhere))
    }
}
