use serde::Serialize;

use super::{Amounts, Warning};
use crate::{Name, Verdict};

/// A CubeSandbox cluster before, during and after an upgrade away from a ratio at the scheduler.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct UpgradeReport {
    pub version: u32,
    /// How many nodes, from the first, are upgraded in `during`.
    pub upgraded_nodes: u32,
    /// Over the nodes that take work.
    pub total: Stages<UpgradeFigures>,
    /// For the scenario's workloads. Null when it has none.
    pub verdict: Option<Stages<Verdict>>,
    pub nodes: Vec<UpgradeNode>,
    /// Capacity that is multiplied twice or lost, sandboxes beyond the new quota, and labels that change.
    pub hazards: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Stages<T> {
    pub before: T,
    pub during: T,
    pub after: T,
}

impl<T> Stages<T> {
    /// In order, with the names that people read.
    pub fn named(&self) -> [(&'static str, &T); 3] {
        [("Before", &self.before), ("During", &self.during), ("After", &self.after)]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct UpgradeFigures {
    /// Schedulable millicores.
    pub cpu: i64,
    /// Schedulable bytes.
    pub memory: i64,
    /// The most sandboxes.
    pub sandboxes: i64,
    /// Running sandboxes that this would not have admitted, taking each to be of the node's average size.
    pub beyond_quota: i64,
    /// Copies of the focused workload that can be placed. Null when unknown, or when there is no workload.
    pub replicas: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct UpgradeNode {
    pub name: Name,
    /// It is upgraded in `during`.
    pub upgraded: bool,
    pub booked: Amounts,
    #[serde(flatten)]
    pub stages: Stages<UpgradeFigures>,
    /// The size labels that differ after the upgrade.
    pub labels: Vec<LabelChange>,
    /// What to set in its `host.quota`, once the master is upgraded, to keep today's capacity. Null when it keeps it.
    pub limits: Option<CubeletLimits>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LabelChange {
    pub key: Name,
    pub before: Name,
    pub after: Name,
}

/// Under the Cubelet's own keys.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CubeletLimits {
    pub mcpu_limit: i64,
    /// A quantity such as `96Gi`.
    pub mem_limit: String,
    pub mvm_limit: i64,
}
