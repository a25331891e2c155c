//! What pods use, as opposed to what they request. The scheduler looks at none of it.

use serde::{Deserialize, Serialize};

use crate::{Name, is_default};

/// What one container was using at one moment, by `kubectl top pods` or the metrics API.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PodReading {
    /// Empty when the input did not show it.
    #[serde(skip_serializing_if = "is_default")]
    pub namespace: Name,
    pub pod: Name,
    /// Empty for the whole pod.
    #[serde(skip_serializing_if = "is_default")]
    pub container: Name,
    /// Millicores.
    pub cpu: i64,
    /// Bytes.
    pub memory: i64,
}

/// The requests that a tool recommends for one container of a workload, from its history.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Recommendation {
    pub namespace: Name,
    pub workload: Name,
    pub container: Name,
    pub by: Recommender,
    /// Millicores.
    #[serde(skip_serializing_if = "is_default")]
    pub cpu: Option<i64>,
    /// Bytes.
    #[serde(skip_serializing_if = "is_default")]
    pub memory: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Recommender {
    #[default]
    VerticalPodAutoscaler,
    Krr,
}

impl Recommender {
    pub fn label(self) -> &'static str {
        match self {
            Self::VerticalPodAutoscaler => "VPA",
            Self::Krr => "KRR",
        }
    }
}
