//! The pools that a node autoscaler may grow.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Node, Requirement};
use crate::{Name, Resources, is_default};

pub(crate) const KARPENTER_POOL_LABEL: &str = "karpenter.sh/nodepool";

/// One of Karpenter's NodePools, or a node group in the cluster autoscaler's status.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct AutoscaledPool {
    /// The cluster autoscaler gives the cloud's name for a group, which has the pool's name in it.
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub karpenter: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub most_nodes: Option<u32>,
    /// The most capacity that its nodes may have together.
    #[serde(skip_serializing_if = "is_default")]
    pub limits: Resources,
    /// What the labels of a new node must meet.
    #[serde(skip_serializing_if = "is_default")]
    pub requirements: Vec<Requirement>,
    /// Karpenter tries the highest first.
    #[serde(skip_serializing_if = "is_default")]
    pub weight: i32,
}

impl AutoscaledPool {
    /// The pool of these nodes that it stands for, and the zone if it is confined to one.
    ///
    /// `eks-general-0ac5` and `aks-general-1234-vmss` both stand for `general`. Where several pools' names are in the
    /// group's, the longest is taken.
    pub(crate) fn pool_and_zone<'a>(&'a self, nodes: &'a [Arc<Node>]) -> (Option<&'a Name>, Option<&'a Name>) {
        if self.karpenter {
            return (Some(&self.name), None);
        }
        let longest_in_name = |of_node: fn(&Node) -> Option<&Name>| {
            let names = nodes.iter().filter_map(|node| of_node(node));
            names.filter(|name| has_part(&self.name, name)).max_by_key(|name| name.len())
        };
        (longest_in_name(Node::pool), longest_in_name(Node::zone))
    }
}

/// Whether `part` stands in `whole` with no letter or digit right beside it.
fn has_part(whole: &str, part: &str) -> bool {
    whole.match_indices(part).any(|(start, _)| {
        !whole[..start].ends_with(char::is_alphanumeric)
            && !whole[start + part.len()..].starts_with(char::is_alphanumeric)
    })
}
