//! The few named rules in which platforms differ. The fit loop is the same for all.

mod armada;
mod cube;
pub(crate) mod kubernetes;
pub(crate) mod nomad;

use std::rc::Rc;
use std::sync::Arc;

pub(crate) use armada::takes_workloads as armada_takes;

use crate::fit::Site;
use crate::ledger::{Allocatable, Capacity, Schedulable};
use crate::{
    Code, Container, Footprint, Name, Node, Platform, Reason, Resources, Scenario, Setting, Snapshot, Template,
    Warning, Workload,
};

/// The cutoff of a pod that nothing may evict.
pub(crate) const IMMOVABLE: i32 = i32::MAX;

pub(crate) fn rules_for(platform: Platform, snapshot: &Arc<Snapshot>, scenario: &Scenario) -> Rc<dyn Rules> {
    match platform {
        Platform::Armada => Rc::new(armada::Armada::new(snapshot, scenario)),
        Platform::Nomad => Rc::new(nomad::Nomad::new(snapshot)),
        Platform::CubeSandbox => Rc::new(cube::Cube::new(snapshot, &scenario.policy)),
        Platform::Kubernetes => Rc::new(kubernetes::Kubernetes::new(snapshot)),
    }
}

/// The defaults are Kubernetes' answers. `at` is a node's position in the cluster.
pub(crate) trait Rules {
    fn platform(&self) -> Platform;

    /// Fills in what the platform adds to a workload before scheduling it, its priority above all.
    fn admit(&self, workload: &Workload, admission: &mut Admission);

    /// Whether a node is a candidate, whatever it holds. `template` has only the fields that choose nodes.
    fn screen(&self, at: usize, node: &Node, template: &Template) -> Screening;

    /// The highest priority against which a running pod still holds its room.
    fn cutoff(&self, template: &Template) -> i32;

    /// Removes from `site` the pods that must go for one replica. The node with the lowest rank is taken.
    fn choose_victims(&self, site: &mut Site<'_, '_>) -> Option<Rank>;

    /// One resource's ledger down to schedulable, or `None` when the node does not state it.
    fn supply(&self, _at: usize, node: &Node, resource: &str, setting: Setting) -> Option<Supply> {
        Supply::plain(node, resource, setting)
    }

    /// What a node keeps back beyond `others`, the requests of pods that are not Armada's.
    fn set_aside(&self, _resource: &str, _others: i64) -> i64 {
        0
    }

    /// Whether the scheduler looks at this resource at all.
    fn counts(&self, _resource: &str) -> bool {
        true
    }

    /// Whether a shortage of this resource is a reason to evict.
    fn evicts_for(&self, _resource: &str) -> bool {
        true
    }

    /// The step in which a resource is requested.
    fn granule(&self, _resource: &str) -> i64 {
        1
    }

    /// The least and the most that may be written in this container, whatever room there is.
    fn container_range(&self, _container: &Container, resource: &str) -> (i64, i64) {
        (self.granule(resource), i64::MAX)
    }

    /// CPU that a request for whole cores takes on this node.
    fn cpu_for_cores(&self, _node: &Node, _cores: i64) -> i64 {
        0
    }

    /// How many pods may hold one host port.
    fn port_addresses(&self, _node: &Node) -> i32 {
        1
    }

    /// Whether a ratio only scales its own resource. Where it does more, a higher one may fit less.
    fn has_plain_ratios(&self) -> bool {
        true
    }

    /// Whether the scheduler really places beyond allocatable, so that a ratio is no what-if.
    fn overcommits(&self) -> bool {
        false
    }

    /// Whether a higher priority can be given more room.
    fn has_priorities(&self) -> bool {
        true
    }

    /// Whether the scheduler fills nodes up instead of spreading the load.
    fn packs(&self) -> bool {
        false
    }

    /// The running workload, as `namespace/name`, that submitting this one replaces if it is there.
    fn replaces(&self, _workload: &Workload) -> Option<Name> {
        None
    }

    /// What the user should know whatever the workload is.
    fn warn(&self, _warnings: &mut Vec<Warning>) {}
}

/// Compared in order; lower is better.
pub(crate) type Rank = [i64; 5];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Screening {
    Pass,
    /// The input does not say.
    Unknown,
    /// With the taint, label or rule at fault.
    Refuse(Code, Option<Name>),
}

/// A workload on its way to the scheduler.
pub(crate) struct Admission {
    pub template: Template,
    pub footprint: Footprint,
    /// Why the platform refuses it outright.
    pub rejected: Option<Reason>,
    /// Something it depends on is not in the snapshot, so it cannot be said to fit. A warning says what.
    pub unsure: bool,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Supply {
    pub capacity: Capacity,
    pub allocatable: Allocatable,
    pub schedulable: Schedulable,
    /// The most that one replica may ask, and the code for asking more.
    pub largest: (i64, Code),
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
            largest: (allocatable.get(), Code::TooSmall),
            margin: 0,
        })
    }

    /// A node with this much and nothing reserved.
    pub(crate) fn whole(amount: i64) -> Self {
        let capacity = Capacity::new(amount);
        let allocatable = capacity.reserve(0);
        let schedulable = allocatable.overcommit(crate::Ratio::ONE);
        Self { capacity, allocatable, schedulable, largest: (amount, Code::TooSmall), margin: 0 }
    }
}

impl Admission {
    pub(crate) fn of(workload: &Workload) -> Self {
        // An envelope is one container, so that a runtime's overhead goes on top of it.
        let mut footprint = workload.footprint.clone();
        if footprint.containers.is_empty() {
            footprint.containers = Footprint::of(workload.requests.clone()).containers;
        }
        Self { template: workload.template.clone(), footprint, rejected: None, unsure: false, warnings: Vec::new() }
    }

    /// One replica's requests as the scheduler counts them.
    pub(crate) fn requests(&self, workload: &Workload) -> Resources {
        let mut requests = self.footprint.requests();
        if !workload.footprint.containers.is_empty() {
            requests.overlay(&workload.requests);
        }
        requests
    }
}
