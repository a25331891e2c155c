//! What a namespace allows its pods: limit ranges and quotas.

use serde::{Deserialize, Serialize};

use super::Requirement;
use crate::amount::{CPU, DISK, MEMORY, STORAGE};
use crate::{Name, Resources, is_default};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct LimitRange {
    pub namespace: Name,
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub items: Vec<LimitItem>,
}

/// With the API server's defaulting: `max` stands in for the default limit, and that for the default request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct LimitItem {
    pub scope: LimitScope,
    #[serde(skip_serializing_if = "is_default")]
    pub min: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub max: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub default_requests: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub default_limits: Resources,
    /// By resource, the most that a limit may be, in thousandths of its request.
    #[serde(skip_serializing_if = "is_default")]
    pub max_ratios: Vec<(Name, i64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum LimitScope {
    #[default]
    Container,
    Pod,
    VolumeClaim,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ResourceQuota {
    pub namespace: Name,
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub items: Vec<QuotaItem>,
    /// A pod is charged only if it meets them all. Each key is a scope's name, such as `BestEffort`.
    #[serde(skip_serializing_if = "is_default")]
    pub scopes: Vec<Requirement>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct QuotaItem {
    /// As in `spec.hard`: `requests.cpu`, `pods`, `count/jobs.batch`.
    pub key: Name,
    pub hard: i64,
    /// Absent for a quota that has no status, as in a manifest.
    #[serde(skip_serializing_if = "is_default")]
    pub used: Option<i64>,
}

/// Follows a storage class's name in a quota's key.
pub(crate) const BY_STORAGE_CLASS: &str = ".storageclass.storage.k8s.io/";
/// Follows a device class's name in a quota's key.
pub(crate) const BY_DEVICE_CLASS: &str = ".deviceclass.resource.k8s.io/";

/// The resource in whose unit a quota's key is counted: `cpu` for `limits.cpu`. A count's is its own key.
#[doc(hidden)]
pub fn unit_of_quota(key: &str) -> &str {
    let key = key.split_once(BY_STORAGE_CLASS).map_or(key, |(_, rest)| rest);
    match key.strip_prefix("requests.").or(key.strip_prefix("limits.")) {
        Some(resource) if [CPU, MEMORY, DISK, STORAGE].contains(&resource) || resource.starts_with("hugepages-") => {
            resource
        }
        _ => key,
    }
}
