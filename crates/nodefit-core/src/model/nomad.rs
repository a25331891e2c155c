use serde::{Deserialize, Serialize};

use super::{HOSTNAME_LABEL, POOL_LABEL, Template, ZONE_LABEL};
use crate::{Name, is_default};

/// The pool of a node or job that names none.
pub const NOMAD_DEFAULT_POOL: &str = "default";
/// The priority of a job that names none.
pub const NOMAD_DEFAULT_PRIORITY: i32 = 50;
/// Prints each node's attributes and metadata, which the node list lacks.
#[doc(hidden)]
pub const NOMAD_DETAILS_COMMAND: &str =
    "for id in $(nomad node status -quiet); do nomad operator api -X GET /v1/node/$id; done";

/// The node label that holds a Nomad variable such as `${meta.rack}`; `None` for plain text.
pub fn nomad_label(target: &str) -> Option<&str> {
    Some(match target.strip_prefix("${")?.strip_suffix('}')? {
        "node.datacenter" => ZONE_LABEL,
        "node.pool" => POOL_LABEL,
        "node.unique.name" => HOSTNAME_LABEL,
        other => other,
    })
}

/// What only a Nomad node has. Its attributes and metadata are labels: see [`nomad_label`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NomadNode {
    #[serde(skip_serializing_if = "is_default")]
    pub id: Name,
    /// The input gave its attributes, metadata and allocation limit.
    #[serde(skip_serializing_if = "is_default")]
    pub detailed: bool,
    /// Its figures are the API's, so they are exact and its ports, devices and volumes are known.
    #[serde(skip_serializing_if = "is_default")]
    pub exact: bool,
    /// The healthy task drivers. Absent when unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub drivers: Option<Vec<Name>>,
    /// A static port can be claimed once on each address.
    #[serde(skip_serializing_if = "is_default")]
    pub addresses: u32,
    /// Inclusive ranges that the node reserves or has handed out as dynamic ports.
    #[serde(skip_serializing_if = "is_default")]
    pub closed_ports: Vec<[u16; 2]>,
    /// The MHz that go with a whole core: the fastest one's, if they differ.
    #[serde(skip_serializing_if = "is_default")]
    pub core_mhz: i64,
}

/// What only a Nomad job or allocation has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NomadJob {
    #[serde(skip_serializing_if = "is_default")]
    pub scheduler: NomadScheduler,
    /// Patterns in which `*` is a wildcard. Empty for every datacenter.
    #[serde(skip_serializing_if = "is_default")]
    pub datacenters: Vec<Name>,
    /// Absent for `default`; `all` is any pool.
    #[serde(skip_serializing_if = "is_default")]
    pub pool: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub drivers: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub constraints: Vec<NomadConstraint>,
    /// It is a running allocation's, whose CPU already includes the MHz of its cores.
    #[serde(skip_serializing_if = "is_default")]
    pub allocated: bool,
    /// It is a running allocation's, and has its job's constraints.
    #[serde(skip_serializing_if = "is_default")]
    pub inspected: bool,
}

/// A job's `type`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum NomadScheduler {
    #[default]
    Service,
    Batch,
    System,
    Sysbatch,
}

/// A `constraint` block as the job writes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NomadConstraint {
    pub attribute: Name,
    pub operator: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub value: Name,
    /// Nomad adds it by itself, as for a Consul service. A node from a table is taken to meet it.
    #[serde(skip_serializing_if = "is_default")]
    pub implied: bool,
}

/// Nomad's scheduler configuration, and what the job list says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NomadConfig {
    /// The job types that may preempt. Absent for Nomad's default, which is system jobs alone.
    #[serde(skip_serializing_if = "is_default")]
    pub preempting: Option<Vec<NomadScheduler>>,
    /// The `spread` algorithm, in place of `binpack`.
    #[serde(skip_serializing_if = "is_default")]
    pub spread: bool,
    /// Kept for allocations that a later piece brings.
    #[serde(skip_serializing_if = "is_default")]
    pub jobs: Vec<ListedJob>,
}

/// What the job list adds to a job's allocations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ListedJob {
    pub namespace: Name,
    pub id: Name,
    pub priority: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub datacenters: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub pool: Option<Name>,
    /// Each group's rules, if the input has the whole job.
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Vec<Template>,
}
