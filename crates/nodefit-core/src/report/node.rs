use serde::Serialize;

use super::{Amounts, Reason};
use crate::{Name, Phase, Role};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NodeReport {
    pub name: Name,
    pub pool: Option<Name>,
    pub zone: Option<Name>,
    /// It takes the first replica now.
    pub feasible: bool,
    /// Its share of `max_replicas`. Null when its free room is unknown.
    pub replicas: Option<u64>,
    /// How many of the replicas asked land here.
    pub placed: u32,
    /// Why it takes no replica; when the workload does not fit, why it takes no more.
    pub reasons: Vec<Reason>,
    pub capacity: Amounts,
    pub allocatable: Amounts,
    pub schedulable: Amounts,
    /// Null when unknown.
    pub requested: Option<Amounts>,
    /// Never below zero. Null when unknown.
    pub free: Option<Amounts>,
    /// The sum of its pods' limits, for CPU and memory.
    pub limits: Amounts,
    /// Measured load, where the input has it.
    pub live: Amounts,
}

/// One resource's ledger on one node, or summed over several. `steady + batch + preemptible` is what is requested.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LedgerLine {
    pub resource: Name,
    /// The physical size.
    pub capacity: i64,
    pub reserved: i64,
    pub allocatable: i64,
    pub schedulable: i64,
    pub steady: i64,
    pub batch: i64,
    /// Held by pods that the workload may evict. They are in neither `steady` nor `batch`.
    pub preemptible: i64,
    /// Kept for nominated pods, or by Armada for pods that are not its own.
    pub set_aside: i64,
    /// What the replicas asked would take.
    pub workload: i64,
    /// Before the workload, and never below zero. `None` when unknown.
    pub free: Option<i64>,
    pub limits: i64,
    pub live: Option<i64>,
}

/// A pod on a node, down to its containers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PodLine {
    pub name: String,
    /// Its workload, as edits and `resize` name it.
    pub workload: Name,
    pub phase: Phase,
    pub priority: Option<i32>,
    pub batch: bool,
    pub preemptible: bool,
    /// It goes with its node, as DaemonSet and static pods do.
    pub node_bound: bool,
    pub nominated: bool,
    pub terminating: bool,
    /// The workload would evict it.
    pub victim: bool,
    pub requests: Amounts,
    pub containers: Vec<ContainerLine>,
    pub overhead: Amounts,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ContainerLine {
    pub name: Name,
    pub role: Role,
    pub requests: Amounts,
}

/// The room that a workload of one priority could have, evicting all it may.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Level {
    pub priority: i32,
    /// The priority classes at this level.
    pub classes: Vec<Name>,
    /// Summed over the nodes that the workload may use.
    pub available: Amounts,
    /// The most on any one of them, resource by resource.
    pub largest: Amounts,
}
