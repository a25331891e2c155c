//! Cluster-wide Kubernetes objects that bear on placement.

use serde::{Deserialize, Serialize};

use super::{Labels, Selector, Toleration};
use crate::{Name, Resources, is_default};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PriorityClass {
    pub name: Name,
    pub value: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub global_default: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub never_preempts: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct RuntimeClass {
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub overhead: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub node_selector: Labels,
    #[serde(skip_serializing_if = "is_default")]
    pub tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Namespace {
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Labels,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DisruptionBudget {
    pub namespace: Name,
    pub name: Name,
    pub selector: Option<Selector>,
    /// `status.disruptionsAllowed`.
    pub allowed: i32,
    /// The pods in `status.disruptedPods`, which `allowed` already accounts for.
    #[serde(skip_serializing_if = "is_default")]
    pub disrupted: Vec<Name>,
}

/// The size of run that a platform's jobs manager is set to start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Envelope {
    /// The Deployment it was read from, as `namespace/name`.
    pub source: Name,
    /// Absent when the setting could not be read.
    pub requests: Option<Resources>,
}
