//! The plugins' allocators in one simulation, asked as one.

use std::rc::Rc;

use super::cache::AllocatorsKey;
use super::cycle_state::CycleState;
use super::{Basis, EvictablePods, Outlook, PodGroup, SchedulingContext, Simulation};
use crate::cluster::{BoundPod, Cluster};
use crate::framework::{
    Allocator, AllocatorBasis, ClaimFilter, Coupling, Limit, NextReplica, Ordered, Refusal, Replica,
};

#[derive(Default)]
pub(super) struct Allocators(Vec<Ordered<Box<dyn Allocator>>>);

impl Clone for Allocators {
    fn clone(&self) -> Self {
        let clone = |each: &Ordered<Box<dyn Allocator>>| Ordered {
            position: each.position,
            constraint: each.constraint.boxed_clone(),
        };
        Self(self.0.iter().map(clone).collect())
    }
}

impl Allocators {
    pub(super) fn reserve(&mut self, replica: Replica<'_>, number: u32, node: usize) {
        for allocator in &mut self.0 {
            allocator.constraint.reserve(replica, number, node);
        }
    }

    pub(super) fn release(&mut self, cluster: &Cluster, bound: &BoundPod) {
        if bound.has_claims || bound.has_other_resources {
            for allocator in &mut self.0 {
                allocator.constraint.release(cluster.pod(bound), bound.node as usize);
            }
        }
    }
}

impl SchedulingContext {
    /// For the cluster as it stands.
    pub(super) fn allocators(&self, basis: Basis) -> Rc<Allocators> {
        let key = self.allocators_key(basis);
        let (cluster, basis) = (&self.cluster, key.basis);
        cluster.allocators.get_or(&key, || {
            let mut allocators = Allocators(self.profile.allocators(cluster, basis));
            for bound in &cluster.bound_pods {
                let may_have_claims = bound.has_claims || bound.has_other_resources;
                if may_have_claims && bound.has_node() && !basis.is_empty && !cluster.is_as_in_snapshot(bound) {
                    let pod = cluster.pod(bound);
                    allocators.reserve(Replica::of_pod(pod, &pod.footprint.requests()), 0, bound.node as usize);
                }
            }
            allocators
        })
    }

    /// The same once these pods have gone.
    pub(super) fn allocators_without(&self, basis: Basis, pods: &EvictablePods) -> Rc<Allocators> {
        let key = AllocatorsKey { without: Some(pods.key.clone()), ..self.allocators_key(basis) };
        self.cluster.allocators.get_or(&key, || {
            let mut allocators = Allocators::clone(&self.allocators(basis));
            for bound in self.cluster.bound_pods.iter().filter(|bound| pods.includes[bound.template as usize]) {
                allocators.release(&self.cluster, bound);
            }
            allocators
        })
    }

    fn allocators_key(&self, basis: Basis) -> AllocatorsKey {
        let basis = AllocatorBasis { is_hopeful: basis.outlook == Outlook::Hopeful, is_empty: basis.empty };
        AllocatorsKey { objects: self.objects_key(), basis, without: None }
    }
}

/// What the allocators say of a group's next replica.
#[derive(Default)]
pub(super) struct ClaimFilters<'a> {
    /// It holds for every node.
    pub refusal: Option<Ordered<Refusal>>,
    filters: Vec<Ordered<Box<dyn ClaimFilter + 'a>>>,
    ignores_room: bool,
}

impl ClaimFilters<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.refusal.is_none() && self.filters.is_empty()
    }

    /// If the node takes fewer than `most` more replicas, the lowest limit. The first plugin wins a tie.
    pub(super) fn limit(&self, node: usize, mut most: u64) -> Option<Ordered<Limit>> {
        if let Some(Ordered { position, constraint }) = &self.refusal {
            return Some(Ordered {
                position: *position,
                constraint: Limit { replicas: 0, refusal: constraint.clone() },
            });
        }
        let mut lowest = None;
        for filter in &self.filters {
            if most > 0
                && let Some(limit) = filter.constraint.limit(node, most)
                && !(self.ignores_room && limit.refusal.code.is_lack_of_claimed_room())
            {
                most = limit.replicas;
                lowest = Some(Ordered { position: filter.position, constraint: limit });
            }
        }
        lowest
    }

    #[inline(always)]
    pub(super) fn passes(&self, node: usize) -> bool {
        self.is_empty() || self.limit(node, 1).is_none()
    }

    pub(super) fn coupling(&self) -> Coupling {
        self.filters.iter().map(|filter| filter.constraint.coupling()).max().unwrap_or(Coupling::Independent)
    }
}

impl Simulation<'_> {
    pub(super) fn claim_filters<'s, 'g: 's>(&'s self, cycle: &CycleState<'g>) -> ClaimFilters<'s> {
        let group: &'g PodGroup = cycle.group;
        let mut found = ClaimFilters { ignores_room: group.ignores_room, ..ClaimFilters::default() };
        if !group.has_claims {
            return found;
        }
        for Ordered { position, constraint: allocator } in &self.allocators.0 {
            let position = *position;
            match allocator.next_replica(group.replica(), self.next_number(group), &cycle.candidates.includes) {
                NextReplica::NeedsNothing => {}
                NextReplica::Refused(constraint) => {
                    found.refusal.get_or_insert(Ordered { position, constraint });
                }
                NextReplica::Filter(constraint) => found.filters.push(Ordered { position, constraint }),
            }
        }
        found
    }
}
