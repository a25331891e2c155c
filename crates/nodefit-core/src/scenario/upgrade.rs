use serde::{Deserialize, Serialize};

use super::{Policy, RatioAt};
use crate::is_default;

/// An upgrade of CubeSandbox away from a ratio at the scheduler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Upgrade {
    /// The new design applies the ratio at the node. Otherwise it has none, as in released versions.
    #[serde(skip_serializing_if = "is_default")]
    pub to_node: bool,
    /// The nodes are upgraded before the master.
    #[serde(skip_serializing_if = "is_default")]
    pub nodes_first: bool,
    /// How many nodes, from the first, are upgraded so far. Absent for half of them.
    #[serde(skip_serializing_if = "is_default")]
    pub upgraded_nodes: Option<u32>,
}

impl Upgrade {
    /// The policy once this many nodes, and perhaps the master, run the new design.
    pub(crate) fn policy(self, today: &Policy, has_new_master: bool, upgraded_nodes: u32) -> Policy {
        let ratio_at = match (has_new_master, self.to_node) {
            (false, false) => RatioAt::Scheduler,
            (false, true) => RatioAt::Both,
            (true, false) => RatioAt::None,
            (true, true) => RatioAt::Node,
        };
        Policy { ratio_at: Some(ratio_at), upgraded_nodes: Some(upgraded_nodes), ..today.clone() }
    }
}
