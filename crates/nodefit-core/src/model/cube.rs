use serde::{Deserialize, Serialize};

use crate::{Name, Ratio, Resources, is_default};

/// What only a node from a CubeSandbox node list has. Its allocatable amounts are the quota that it reported.
///
/// A node without this is a bare host, whose quota is derived from its size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CubeNode {
    /// `MemMBTotal` in bytes, when it is not the quota.
    #[serde(skip_serializing_if = "is_default")]
    pub memory_total: Option<i64>,
    /// `CpuUtil`, in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub cpu_percent: Option<Ratio>,
    /// The fullest of its three disks, in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub disk_percent: Option<Ratio>,
    /// `MetricUpdateAt`, in seconds since 1970.
    #[serde(skip_serializing_if = "is_default")]
    pub metrics_at: Option<i64>,
}

/// The master's and the Cubelets' configuration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CubeConfig {
    #[serde(skip_serializing_if = "is_default")]
    pub master: Option<CubeMaster>,
    #[serde(skip_serializing_if = "is_default")]
    pub cubelets: Vec<Cubelet>,
}

/// The `scheduler` section of the master's configuration. What is absent takes CubeSandbox's default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CubeMaster {
    /// The settings for every instance type.
    #[serde(skip_serializing_if = "is_default")]
    pub all: CubeTypeSettings,
    #[serde(skip_serializing_if = "is_default")]
    pub by_type: Vec<(Name, CubeTypeSettings)>,
    /// `filter.enable_filters`.
    #[serde(skip_serializing_if = "is_default")]
    pub filters: Option<Vec<Name>>,
    /// `ignore_redis_allocation`.
    #[serde(skip_serializing_if = "is_default")]
    pub ignore_booked: bool,
    /// `max_mvm_cpu` and `max_mvm_memory`.
    #[serde(skip_serializing_if = "is_default")]
    pub request_limit: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub max_cpu_percent: Option<Ratio>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_disk_percent: Option<Ratio>,
    /// `metric_update_timeout`, in seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub metrics_timeout: Option<i64>,
    /// `profiles` has filters that nodefit cannot evaluate.
    #[serde(skip_serializing_if = "is_default")]
    pub has_unknown_filters: bool,
}

/// The master's settings that an instance type may have for itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CubeTypeSettings {
    /// A type's pair replaces the global one whole.
    #[serde(skip_serializing_if = "is_default")]
    pub ratios: Option<CubeRatios>,
    /// What the memory load guard keeps back, in bytes.
    #[serde(skip_serializing_if = "is_default")]
    pub reserve: Option<i64>,
    /// The same as a share of the quota.
    #[serde(skip_serializing_if = "is_default")]
    pub reserve_share: Option<Ratio>,
    /// The cap of a node that reports none.
    #[serde(skip_serializing_if = "is_default")]
    pub sandbox_cap: Option<i64>,
    /// The share of the cap that may be used.
    #[serde(skip_serializing_if = "is_default")]
    pub cap_share: Option<Ratio>,
    /// `large_size_affinity_conf`.
    #[serde(skip_serializing_if = "is_default")]
    pub large: Option<LargeSandboxes>,
}

/// A side that is absent was missing or invalid, and takes the built-in default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CubeRatios {
    #[serde(skip_serializing_if = "is_default")]
    pub cpu: Option<Ratio>,
    #[serde(skip_serializing_if = "is_default")]
    pub memory: Option<Ratio>,
}

/// A sandbox at or above a mark goes only to nodes whose size label is at or above it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct LargeSandboxes {
    pub marks: Resources,
    /// The operator is `Lt`, so the label must be at or below the mark.
    #[serde(skip_serializing_if = "is_default")]
    pub below: bool,
}

/// A Cubelet's `host.quota`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Cubelet {
    /// `mcpu_limit`, `mem_limit` and, as `pods`, `mvm_limit`. One that is absent is derived.
    #[serde(skip_serializing_if = "is_default")]
    pub limits: Resources,
    /// The ratios of the design that applies them at the node.
    #[serde(skip_serializing_if = "is_default")]
    pub ratios: CubeRatios,
    /// What a host's size is multiplied by when no limit is set.
    #[serde(skip_serializing_if = "is_default")]
    pub factors: CubeRatios,
}
