//! Rules that keep state for each replica: which volume or device it has taken, and so which the next cannot have.

use super::{Refusal, Replica};
use crate::model::Pod;

/// One plugin's volumes or devices, part-way through a placement. A workload's replicas are numbered from 0.
pub(crate) trait Allocator {
    fn boxed_clone(&self) -> Box<dyn Allocator>;

    /// Works out once what one replica needs, as the scheduler's PreFilter does. `candidates` has, by node, whether it
    /// passes the static filters.
    fn next_replica<'a>(&'a self, replica: Replica<'a>, number: u32, candidates: &[bool]) -> NextReplica<'a>;

    /// Takes what the replica needs on a node, or as much of that as there is.
    fn reserve(&mut self, replica: Replica<'_>, number: u32, node: usize);

    /// Gives back what a running pod holds.
    fn release(&mut self, pod: &Pod, node: usize);
}

pub(crate) enum NextReplica<'a> {
    NeedsNothing,
    /// No node could take it.
    Refused(Refusal),
    Filter(Box<dyn ClaimFilter + 'a>),
}

pub(crate) trait ClaimFilter {
    /// If the node takes fewer than `most` more replicas, how many and why no more. Beyond the first replica it may
    /// count too many, unless the replicas are [`Coupling::Independent`].
    fn limit(&self, node: usize, most: u64) -> Option<Limit>;

    fn coupling(&self) -> Coupling;
}

pub(crate) struct Limit {
    pub replicas: u64,
    pub refusal: Refusal,
}

/// How one replica's placement bears on the others'. The later, the more the scheduler has to place them one by one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Coupling {
    /// A replica affects only its own node, so the nodes' counts add up.
    Independent,
    /// Nodes draw on the same volumes or devices. A node that refuses one replica refuses the rest.
    Competing,
    /// A later replica may need something else than this one, and so suit other nodes.
    Differing,
}

/// The assumptions under which an allocator starts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct AllocatorBasis {
    /// What the input leaves unknown can be had.
    pub is_hopeful: bool,
    /// The running pods hold no devices and no attachments.
    pub is_empty: bool,
}
