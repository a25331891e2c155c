//! Static filters' results, and capacity constraints.

use std::rc::Rc;

use crate::Name;
use crate::amount::Resources;
use crate::model::{Claim, Footprint, Node, Pod, Template};
use crate::report::{Code, Reason};
use crate::scenario::Workload;

/// Why a rule refuses a node. A refusal cannot be made without its message.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Refusal {
    pub code: Code,
    /// The taint, label, port or rule at fault.
    pub detail: Option<Name>,
    /// What the real scheduler's event says of such nodes, with a line for each reason that it counts.
    pub message: &'static str,
}

impl Refusal {
    /// For a rule of a platform whose scheduler's event nodefit does not reproduce.
    pub(crate) fn without_event(code: Code, detail: Option<Name>) -> Self {
        Self { code, detail, message: code.label() }
    }

    pub(crate) fn reason(&self) -> Reason {
        Reason::rule(self.code, self.detail.clone())
    }
}

/// What a static filter says of a node.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Status {
    Pass,
    /// The input does not say.
    Unknown,
    Refuse(Refusal),
}

impl Status {
    pub(crate) fn refusal(&self) -> Option<&Refusal> {
        match self {
            Self::Refuse(refusal) => Some(refusal),
            Self::Pass | Self::Unknown => None,
        }
    }
}

/// One replica, after admission.
#[derive(Clone, Copy)]
pub(crate) struct Replica<'a> {
    pub template: &'a Template,
    pub requests: &'a Resources,
    pub footprint: &'a Footprint,
    pub claims: &'a [Claim],
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// With its position in the scenario.
    Workload(usize, &'a Workload),
    /// A running pod, or the pod that replaces it.
    Pod(&'a Pod),
}

impl<'a> Replica<'a> {
    /// `requests` are the pod's.
    pub(crate) fn of_pod(pod: &'a Pod, requests: &'a Resources) -> Self {
        let (template, footprint, claims) = (&*pod.template, &*pod.footprint, &*pod.claims);
        Self { template, requests, footprint, claims, origin: Origin::Pod(pod) }
    }

    /// For a message.
    pub(crate) fn name(&self) -> String {
        match self.origin {
            Origin::Workload(_, workload) => workload.name.to_string(),
            Origin::Pod(pod) => pod.full_name(),
        }
    }
}

/// Each replica takes an amount of a resource from its node. Several constraints on one resource add up.
#[derive(Clone)]
pub(crate) struct CapacityConstraint {
    pub resource: Name,
    pub amount: Amount,
    /// What the real scheduler's event says of nodes that are short of the resource.
    pub message: fn(&str) -> String,
}

#[derive(Clone)]
pub(crate) enum Amount {
    /// Above zero.
    Fixed(i64),
    ByNode(Rc<dyn Fn(&Node) -> i64>),
}
