//! The gates that a pod must pass before it runs, and how it fares at each.

use serde::Serialize;

use crate::{Assumption, Name};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Check {
    pub name: CheckName,
    pub state: CheckState,
    /// How it came to that, a sentence each.
    pub working: Vec<String>,
    /// What prints the objects that the input lacks for this check.
    pub command: Option<String>,
    /// Any one of these would settle something that the input leaves open.
    pub assumptions: Vec<Assumption>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum CheckName {
    Manifest,
    Admission,
    Quota,
    Nodes,
    Volumes,
    Devices,
}

impl CheckName {
    pub const ALL: [Self; 6] =
        [Self::Manifest, Self::Admission, Self::Quota, Self::Nodes, Self::Volumes, Self::Devices];

    pub fn label(self) -> &'static str {
        match self {
            Self::Manifest => "Manifest",
            Self::Admission => "Admission",
            Self::Quota => "Quota",
            Self::Nodes => "Nodes",
            Self::Volumes => "Volumes",
            Self::Devices => "Devices",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum CheckState {
    Passed,
    Failed,
    /// The gate applies, but the input cannot decide it.
    Unknown,
    /// The input shows no sign of the gate.
    NotInInput,
    /// The workload asks nothing of it.
    NotNeeded,
}

impl CheckState {
    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
            Self::NotInInput => "none in the input",
            Self::NotNeeded => "not needed",
        }
    }
}

/// What stops a replica, or a larger request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Gate {
    /// The API server refuses the pod, for another cause than the next two.
    Admission,
    LimitRange,
    Quota,
    Volumes,
    Devices,
    Nodes,
}

impl Gate {
    /// To follow "stopped by" or "set by".
    pub fn label(self) -> &'static str {
        match self {
            Self::Admission => "admission",
            Self::LimitRange => "a limit range",
            Self::Quota => "a quota",
            Self::Volumes => "volumes",
            Self::Devices => "devices",
            Self::Nodes => "the nodes",
        }
    }
}

/// One key of a quota that the workloads draw on. Amounts are millicores, bytes or counts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct QuotaLine {
    /// `namespace/name`.
    pub quota: Name,
    pub key: Name,
    pub hard: i64,
    /// After the what-ifs. Null when unknown.
    pub used: Option<i64>,
    /// The most that the workloads add to it at any moment.
    pub needed: i64,
}
