use serde::{Deserialize, Serialize};

use crate::{CPU, Labels, MEMORY, Name, Node, Preset, Ratio, Resources, is_default};

/// Overcommit and reservations. What is absent stays as the cluster has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    #[serde(skip_serializing_if = "is_default")]
    pub cpu_ratio: Option<Ratio>,
    #[serde(skip_serializing_if = "is_default")]
    pub memory_ratio: Option<Ratio>,
    /// Gives the ratios that `cpu_ratio` and `memory_ratio` leave out.
    #[serde(skip_serializing_if = "is_default")]
    pub preset: Option<Preset>,
    /// Takes the place of each node's own reservation, so it is subtracted from capacity.
    #[serde(skip_serializing_if = "is_default")]
    pub reserved: Resources,
    /// Settings for some nodes. The last group that covers a node and sets a value wins.
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Vec<PolicyGroup>,
    /// Where CubeSandbox applies its ratios.
    #[serde(skip_serializing_if = "is_default")]
    pub ratio_at: Option<RatioAt>,
    /// During a CubeSandbox upgrade, how many nodes, from the first, run the new design. Absent for all.
    #[serde(skip_serializing_if = "is_default")]
    pub upgraded_nodes: Option<u32>,
}

/// It covers the nodes that meet all of `pool`, `instance_type` and `labels`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PolicyGroup {
    #[serde(skip_serializing_if = "is_default")]
    pub pool: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub instance_type: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Labels,
    #[serde(skip_serializing_if = "is_default")]
    pub cpu_ratio: Option<Ratio>,
    #[serde(skip_serializing_if = "is_default")]
    pub memory_ratio: Option<Ratio>,
    #[serde(skip_serializing_if = "is_default")]
    pub reserved: Resources,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum RatioAt {
    /// Design R: no ratio.
    #[default]
    None,
    /// Design S.
    Scheduler,
    /// Design N.
    Node,
    /// An S master over N nodes, which multiplies twice.
    Both,
}

/// The policy for one resource on one node.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Setting {
    pub ratio: Option<Ratio>,
    pub reserved: Option<i64>,
}

impl Setting {
    fn new(resource: &str, cpu: Option<Ratio>, memory: Option<Ratio>, reserved: &Resources) -> Self {
        let ratio = match resource {
            CPU => cpu,
            MEMORY => memory,
            _ => None,
        };
        Self { ratio, reserved: reserved.get(resource) }
    }
}

impl PolicyGroup {
    pub fn covers(&self, node: &Node) -> bool {
        self.pool.as_ref().is_none_or(|pool| node.pool() == Some(pool))
            && self.instance_type.as_ref().is_none_or(|kind| node.instance_type() == Some(kind))
            && node.labels.contains_all(&self.labels)
    }
}

impl Policy {
    /// For a node that no group covers.
    pub(crate) fn for_all(&self, resource: &str) -> Setting {
        let setting = Setting::new(resource, self.cpu_ratio, self.memory_ratio, &self.reserved);
        Setting { ratio: setting.ratio.or_else(|| self.preset?.ratio(resource)), ..setting }
    }

    pub(crate) fn setting(&self, node: &Node, resource: &str) -> Setting {
        let mut setting = self.for_all(resource);
        for group in &self.groups {
            let own = Setting::new(resource, group.cpu_ratio, group.memory_ratio, &group.reserved);
            if (own.ratio.is_some() || own.reserved.is_some()) && group.covers(node) {
                setting = Setting { ratio: own.ratio.or(setting.ratio), reserved: own.reserved.or(setting.reserved) };
            }
        }
        setting
    }

    /// Without the what-ifs. Which CubeSandbox design runs is a fact about the cluster, so it stays.
    pub fn today(&self) -> Self {
        Self { ratio_at: self.ratio_at, upgraded_nodes: self.upgraded_nodes, ..Self::default() }
    }
}
