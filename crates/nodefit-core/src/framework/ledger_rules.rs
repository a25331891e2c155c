//! How a platform gets from a node's size to what it may schedule there.

use crate::Name;
use crate::amount::Ratio;
use crate::amount::ledger::{Allocatable, Capacity, Schedulable};
use crate::model::{Node, Template};
use crate::report::Code;
use crate::scenario::Setting;

/// By default a node schedules what is allocatable, times any what-if ratio.
pub(crate) trait LedgerRules {
    /// One resource's ledger down to schedulable, or `None` when the node does not state it.
    fn supply(&self, _position: usize, node: &Node, resource: &str, setting: Setting) -> Option<Supply> {
        Supply::plain(node, resource, setting)
    }

    fn set_aside(&self, _resource: &str) -> Option<SetAside> {
        None
    }

    /// Whether the scheduler looks at this resource at all.
    fn counts(&self, _resource: &str) -> bool {
        true
    }

    /// A resource is requested in whole multiples of this.
    fn step(&self, _resource: &str) -> i64 {
        1
    }

    /// The resources by which the scheduler sorts nodes, in order, each with the step that it rounds free room down to.
    fn index(&self) -> &[(Name, i64)] {
        &[]
    }

    /// Whether a ratio only scales its own resource. Where it does more, a higher one may fit less.
    fn has_plain_ratios(&self) -> bool {
        true
    }

    /// Whether the scheduler really places beyond allocatable, so that a ratio is no what-if.
    fn overcommits(&self) -> bool {
        false
    }
}

/// Room that each node keeps for pods which another scheduler places. What they request already counts towards it.
#[derive(Clone, Copy)]
pub(crate) struct SetAside {
    pub at_least: i64,
    /// Whether a pod is this scheduler's own.
    pub is_own: fn(&Template) -> bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Supply {
    pub capacity: Capacity,
    pub allocatable: Allocatable,
    pub schedulable: Schedulable,
    /// The most that one replica may request.
    pub largest_request: i64,
    /// The reason's code for requesting more than that.
    pub too_large: Code,
    /// Room that must stay free, where an exact fit is refused.
    pub margin: i64,
}

impl Supply {
    /// No ratio lets one replica exceed the node.
    pub(crate) fn plain(node: &Node, resource: &str, setting: Setting) -> Option<Self> {
        let allocatable = node.size.allocatable_of(resource, setting.reserved)?;
        Some(Self {
            capacity: node.size.capacity_of(resource)?,
            allocatable,
            schedulable: allocatable.overcommit(setting.ratio.unwrap_or_default()),
            largest_request: allocatable.get(),
            too_large: Code::TooSmall,
            margin: 0,
        })
    }

    /// A node with this much and nothing reserved.
    pub(crate) fn whole(amount: i64) -> Self {
        let capacity = Capacity::new(amount);
        let allocatable = capacity.reserve(0);
        let schedulable = allocatable.overcommit(Ratio::ONE);
        Self { capacity, allocatable, schedulable, largest_request: amount, too_large: Code::TooSmall, margin: 0 }
    }
}
