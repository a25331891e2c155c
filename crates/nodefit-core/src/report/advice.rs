use serde::Serialize;

use super::{Amounts, Cause, Gate, Verdict};
use crate::{Change, Name, Ratio, Scenario};

/// A change that was tried and makes everything fit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Remedy {
    pub kind: RemedyKind,
    /// An instruction: "Shrink each replica to 4Gi memory".
    pub label: String,
    pub changes: Vec<Change>,
    /// For a shrink, what to write in the manifest. Empty when that is just the replica's total in `changes`.
    pub containers: Vec<ContainerRequests>,
    /// What it adds to the cost, in cents a month. Null when a price that it depends on is unknown.
    pub monthly_cost_change_cents: Option<i64>,
}

/// New requests for one container or Nomad task. Resources that are left out stay as they are.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ContainerRequests {
    /// Null for the pod-level requests.
    pub container: Option<Name>,
    pub requests: Amounts,
}

impl Remedy {
    pub fn apply(&self, scenario: &mut Scenario) {
        self.changes.iter().for_each(|change| scenario.apply(change));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum RemedyKind {
    Wait,
    Reorder,
    Shrink,
    FewerReplicas,
    Tolerate,
    Uncordon,
    Relax,
    GrowPool,
    AddNodes,
    RaiseQuota,
    SetLimits,
    MoreSurge,
    LoosenBudget,
    MoreReplicas,
    AllowUnavailable,
    RaisePoolMaximum,
    DeleteNode,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Ratios {
    pub cpu: Ratio,
    pub memory: Ratio,
}

/// A corner of the CPU-by-memory region that fits. Everything below and left of it fits too, down to
/// the summary's `floor`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Corner {
    pub cpu: i64,
    pub memory: i64,
    /// The node that is tightest there.
    pub node: Option<Name>,
    /// What sets it. It is `nodes` only when room sets both sides.
    pub gate: Gate,
}

/// What a slider changes. Ratios and growth are in percent.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slider {
    /// One resource of the focused workload.
    Request(Name),
    Replicas,
    CpuRatio,
    MemoryRatio,
    Growth,
}

/// A stretch of a slider with one verdict. It starts after the previous one.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Stretch {
    pub up_to: i64,
    pub verdict: Verdict,
}

/// Whether everything still runs after losing any one node, or any one zone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Resilience {
    pub nodes: Survival,
    /// Null when the nodes have no zones.
    pub zones: Option<Survival>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Survival {
    /// Null when missing data leaves it open.
    pub survives: Option<bool>,
    /// The answer as a sentence.
    pub headline: String,
    pub losses_tried: usize,
    /// How many of them leave something Pending or not replaced.
    pub losses_failed: usize,
    /// The loss that leaves most pods out, or else moves most.
    pub worst: Option<Loss>,
    /// Every loss that fails, under each of its causes.
    pub failures: Vec<LossGroup>,
}

/// The nodes or zones that cannot be lost for one cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LossGroup {
    pub cause: Cause,
    pub losses: Vec<Name>,
    /// The workloads that are left short, as `namespace/name`.
    pub workloads: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Loss {
    /// The node or the zone.
    pub name: Name,
    pub displaced: usize,
    pub pending: Vec<String>,
    /// Pods that are lost with nothing created in their place.
    pub not_replaced: Vec<String>,
}

/// A workload that is already in the snapshot.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RunningWorkload {
    /// `namespace/name`.
    pub name: Name,
    pub kind: crate::Kind,
    pub replicas: u32,
    pub requests: Amounts,
}
