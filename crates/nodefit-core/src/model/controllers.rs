//! What decides how pods are replaced: a workload's controller, its strategy and its autoscaler.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::{Name, is_default};

/// A number of replicas, or a percentage of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Portion {
    Count(u32),
    Percent(u32),
}

impl Portion {
    pub fn rounded_up(self, replicas: u32) -> u32 {
        self.of(replicas, 99)
    }

    pub fn rounded_down(self, replicas: u32) -> u32 {
        self.of(replicas, 0)
    }

    fn of(self, replicas: u32, hundredths_added: u64) -> u32 {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => {
                u32::try_from((u64::from(percent) * u64::from(replicas) + hundredths_added) / 100).unwrap_or(u32::MAX)
            }
        }
    }
}

impl fmt::Display for Portion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
        }
    }
}

impl FromStr for Portion {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let portion = match text.trim().strip_suffix('%') {
            Some(percent) => percent.parse().map(Self::Percent),
            None => text.trim().parse().map(Self::Count),
        };
        portion.map_err(|_| "expected a whole number or a percentage, such as 1 or 25%")
    }
}

/// How a controller starts and replaces its pods. What it leaves out has Kubernetes' default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Strategy {
    /// `Recreate`: every old pod stops before a new one starts. Absent when no strategy is stated.
    #[serde(skip_serializing_if = "is_default")]
    pub recreates: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_surge: Option<Portion>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_unavailable: Option<Portion>,
    /// A StatefulSet leaves its first replicas, this many, as they are.
    #[serde(skip_serializing_if = "is_default")]
    pub partition: u32,
    /// `podManagementPolicy: Parallel`: a StatefulSet's pod does not wait for those before it.
    #[serde(skip_serializing_if = "is_default")]
    pub parallel: bool,
    /// Nomad starts this many new allocations while all the old ones run.
    #[serde(skip_serializing_if = "is_default")]
    pub canaries: u32,
}

impl Strategy {
    /// This one, with what it leaves open taken from the running workload's.
    pub(crate) fn over(&self, running: &Self) -> Self {
        if self.recreates.is_some() {
            return self.clone();
        }
        // Asking for either figure asks for a rolling update.
        let is_rolling = self.max_surge.is_some() || self.max_unavailable.is_some();
        Self {
            recreates: if is_rolling { Some(false) } else { running.recreates },
            max_surge: self.max_surge.or(running.max_surge),
            max_unavailable: self.max_unavailable.or(running.max_unavailable),
            partition: running.partition,
            parallel: self.parallel || running.parallel,
            canaries: self.canaries,
        }
    }

    /// For a Deployment, how many replicas may run beyond the count, and how many fewer may be available.
    pub(crate) fn surge_and_unavailable(&self, replicas: u32) -> (u32, u32) {
        const DEFAULT: Portion = Portion::Percent(25);
        if self.recreates == Some(true) {
            return (0, replicas);
        }
        let surge = self.max_surge.unwrap_or(DEFAULT).rounded_up(replicas).min(replicas);
        let unavailable = self.max_unavailable.unwrap_or(DEFAULT).rounded_down(replicas).min(replicas);
        // With neither, no update could ever start.
        if surge == 0 && unavailable == 0 { (0, 1) } else { (surge, unavailable) }
    }
}

/// A running Deployment, StatefulSet, DaemonSet or Job. Its pods name it as their owner.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Controller {
    pub kind: Kind,
    pub namespace: Name,
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub strategy: Strategy,
    /// How many more of a Job's pods may be evicted before it fails. Absent when evictions do not count.
    #[serde(skip_serializing_if = "is_default")]
    pub retries_left: Option<u32>,
    /// `podReplacementPolicy: Failed`: a Job replaces a pod only once that has ended.
    #[serde(skip_serializing_if = "is_default")]
    pub waits_for_failure: bool,
}

/// A HorizontalPodAutoscaler or a ScaledObject of a running workload.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Autoscaler {
    pub namespace: Name,
    /// The workload that it scales.
    pub workload: Name,
    pub most: u32,
    /// The resources whose use it compares with the request, so that a smaller request would add replicas.
    #[serde(skip_serializing_if = "is_default")]
    pub by_utilisation: Vec<Name>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(surge: Option<&str>, unavailable: Option<&str>, replicas: u32) -> (u32, u32) {
        let [max_surge, max_unavailable] = [surge, unavailable].map(|text| text.map(|text| text.parse().unwrap()));
        Strategy { max_surge, max_unavailable, ..Strategy::default() }.surge_and_unavailable(replicas)
    }

    #[test]
    fn surge_rounds_up_and_unavailable_down() {
        assert_eq!([3, 4, 5].map(|replicas| limits(None, None, replicas)), [(1, 0), (1, 1), (2, 1)]);
        assert_eq!(limits(Some("50%"), Some("30%"), 3), (2, 0));
    }

    #[test]
    fn one_pod_may_stop_when_both_come_to_zero() {
        assert_eq!(limits(Some("0%"), Some("10%"), 3), (0, 1));
    }

    #[test]
    fn a_portion_is_whole_and_not_negative() {
        for text in ["", "%", "-1", "1.5", "12.5%", "one"] {
            assert!(text.parse::<Portion>().is_err(), "{text}");
        }
    }
}
