//! How drains, outages, upgrades, rollouts and installs end.

use serde::Serialize;

use crate::Name;

/// What a change that does not complete is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Stall {
    /// An eviction is refused, and its workload has no Pending pod to wait for.
    Budget,
    /// A pod is Pending, and some node refuses it for lack of a resource.
    Room,
    /// A pod is Pending for any other reason.
    Placement,
}

/// Why some pods keep a change from completing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// A disruption budget allows no eviction.
    Budget,
    /// The pod is under more than one budget, which the API server refuses to evict.
    SeveralBudgets,
    Room,
    Placement,
    /// Admission or a quota refuses the new pod.
    NotAdmitted,
    /// A Job has run out of retries.
    JobFails,
    /// A StatefulSet does not create the pod while one before it is not Ready.
    WaitsForOrdinal,
    /// A StatefulSet does not replace a pod on an unreachable node.
    StatefulSet,
    /// The pod tolerates an unreachable node for good, so it is never evicted.
    ToleratesOutage,
    /// A Job waits for its pod on an unreachable node to end.
    JobWaits,
    /// The pod's volume stays attached to an unreachable node.
    VolumeAttached,
}

impl Cause {
    /// As a heading.
    pub fn label(self) -> &'static str {
        match self {
            Self::Budget => "A disruption budget allows no eviction",
            Self::SeveralBudgets => "A pod is under two disruption budgets",
            Self::Room => "No node has room",
            Self::Placement => "Placement rules leave no node",
            Self::NotAdmitted => "A new pod is not admitted",
            Self::JobFails => "A Job fails",
            Self::WaitsForOrdinal => "A StatefulSet waits for an earlier pod",
            Self::StatefulSet => "A StatefulSet's pod is not replaced",
            Self::ToleratesOutage => "A pod tolerates the outage",
            Self::JobWaits => "A Job waits for its pod to end",
            Self::VolumeAttached => "A volume stays attached",
        }
    }

    /// Whether deleting the unreachable Node ends it.
    pub fn ends_with_the_node(self) -> bool {
        matches!(self, Self::StatefulSet | Self::ToleratesOutage | Self::JobWaits | Self::VolumeAttached)
    }

    pub(crate) fn is_lack_of_a_node(self) -> bool {
        matches!(self, Self::Room | Self::Placement | Self::NotAdmitted)
    }

    pub(crate) fn stall(self) -> Option<Stall> {
        match self {
            Self::Budget | Self::SeveralBudgets => Some(Stall::Budget),
            Self::Room => Some(Stall::Room),
            Self::Placement => Some(Stall::Placement),
            _ => None,
        }
    }
}

/// One thing that keeps a change from completing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Blocker {
    pub cause: Cause,
    /// As `namespace/name`, as is `budget`.
    pub workload: Name,
    /// The disruption budget that refuses an eviction, or that waits for the Pending pods.
    pub budget: Option<Name>,
    /// For a drain or an upgrade, the nodes at which it holds.
    pub nodes: Vec<Name>,
    pub pods: Vec<String>,
    /// A clause, with no capital or full stop: "the budget data/kafka allows no eviction".
    pub message: String,
}

/// An upgrade, node by node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Roll {
    pub completes: bool,
    /// The first node at which it stalls.
    pub stalled_at: Option<Name>,
    /// Every node. The steps after a stall are rehearsed as if that had been forced through.
    pub steps: Vec<RollStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RollStep {
    pub node: Name,
    pub outcome: StepOutcome,
    /// Why it stalls or waits, as a clause.
    pub reason: Option<String>,
    /// How many pods leave the node.
    pub evicted: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum StepOutcome {
    Replaced,
    /// It is replaced, but some pods are Pending until its copy arrives.
    Waits,
    Stalls,
}

/// How often a change was tried, with ties and the order of pods left to chance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rehearsals {
    pub tried: u32,
    /// The answer is that of one which stalled, if any did.
    pub stalled: u32,
}

/// What the node autoscaler would do. It is an estimate, and the verdict is that of the cluster with these nodes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AutoscalerEstimate {
    pub nodes_added: Vec<NodesAdded>,
    /// The first limit or quota that leaves pods without a node, as a clause.
    pub limit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NodesAdded {
    pub pool: Name,
    pub zone: Option<Name>,
    pub instance: Option<Name>,
    pub count: u32,
}
