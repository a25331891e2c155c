//! What a cluster can give back. Money is in cents a month.

use serde::Serialize;

use super::{Amounts, ContainerRequests, Warning};
use crate::{Edit, Name, Platform, Recommender};

/// Everything that `nodefit savings` says. The plan has three steps, each made on the cluster that the one before has
/// left: `resize`, `remove_nodes` and `replace`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Savings {
    pub version: u32,
    pub platform: Platform,
    pub headline: String,
    pub currency: Name,
    /// Where the prices are from, in sentences.
    pub price_basis: String,
    pub today: ClusterSize,
    pub plan: ClusterSize,
    /// Today's cost less the plan's. Null when no node has a price.
    pub monthly_saving_cents: Option<i64>,
    /// Empty unless the plan right-sizes.
    pub resize: Vec<Resize>,
    /// They are cordoned together, and drained in this order.
    pub remove_nodes: Vec<Name>,
    /// The part of the saving that they give. Null when none of them has a price.
    pub removal_saving_cents: Option<i64>,
    /// What cordons and drains them, for a shell.
    pub commands: Vec<String>,
    /// Every other node.
    pub kept: Vec<KeptNode>,
    pub replace: Vec<Replacement>,
    /// The pools that have nodes left, and are not replaced.
    pub kept_pools: Vec<KeptPool>,
    /// Each workload whose use is known, whether or not the plan right-sizes. Those that use more than they request
    /// come first, and then those that would give back the most.
    pub usage: Vec<WorkloadUse>,
    /// The whole plan as what-ifs. A scenario with these edits fits.
    pub edits: Vec<Edit>,
    pub assumptions: Vec<String>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClusterSize {
    pub nodes: usize,
    /// CPU and memory, as is `requested`.
    pub schedulable: Amounts,
    /// Null when unknown.
    pub requested: Option<Amounts>,
    /// Of the nodes that have a price. Null when no node has one today.
    pub monthly_cost_cents: Option<i64>,
    pub unpriced_nodes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct KeptNode {
    pub node: Name,
    /// The pod or rule that holds it, as a clause.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct KeptPool {
    pub pool: Name,
    /// A clause.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Resize {
    /// As `namespace/name`.
    pub workload: Name,
    /// One replica's CPU and memory, as is `to`.
    pub from: Amounts,
    pub to: Amounts,
    pub containers: Vec<ContainerRequests>,
    /// The `kubectl patch` that does it. Null when an operator owns the pods, or on another platform.
    pub command: Option<String>,
}

/// New nodes of one instance type, in place of all that is left of a pool.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Replacement {
    pub pool: Name,
    pub instance: Name,
    pub nodes: u32,
    /// One new node's, as estimated.
    pub allocatable: Amounts,
    /// The old nodes, in the order in which they are drained.
    pub replaces: Vec<Name>,
    pub monthly_cost_cents: i64,
    /// Beyond what `remove_nodes` saves.
    pub monthly_saving_cents: i64,
}

/// One workload's requests beside its use. Amounts are one replica's CPU and memory.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WorkloadUse {
    pub workload: Name,
    pub replicas: usize,
    pub requested: Amounts,
    /// Each container's highest reading, summed. Null when there are only recommendations.
    pub used: Option<Amounts>,
    pub recommended_by: Option<Recommender>,
    /// Null when the requests are best left as they are.
    pub suggestion: Option<Resize>,
    /// The resources of which it uses more than it requests.
    pub exceeds_request: Vec<Name>,
    /// The resources whose request its autoscaler depends on.
    pub autoscaled_by: Vec<Name>,
    /// Sentences.
    pub notes: Vec<String>,
}
