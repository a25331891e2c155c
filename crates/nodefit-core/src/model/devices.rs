//! Dynamic resource allocation: the devices that drivers publish, and the claims on them.

use serde::{Deserialize, Serialize};

use super::NodeTerm;
use crate::{Name, is_default};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DeviceClass {
    pub name: Name,
    /// CEL expressions, which a device must all meet.
    #[serde(skip_serializing_if = "is_default")]
    pub selectors: Vec<Name>,
    /// A request for this resource is served by the class's devices, on nodes that do not list it.
    #[serde(skip_serializing_if = "is_default")]
    pub extended_resource: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ResourceSlice {
    pub name: Name,
    pub driver: Name,
    pub pool: Name,
    /// Only a pool's newest generation counts, and only when all its slices are there.
    #[serde(skip_serializing_if = "is_default")]
    pub generation: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub slices_in_pool: u32,
    /// The one node that has these devices.
    #[serde(skip_serializing_if = "is_default")]
    pub node: Option<Name>,
    /// Otherwise a node must meet one of these terms. With neither, every node can use them.
    #[serde(skip_serializing_if = "is_default")]
    pub node_affinity: Option<Vec<NodeTerm>>,
    #[serde(skip_serializing_if = "is_default")]
    pub devices: Vec<Device>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Device {
    pub name: Name,
    /// By name, which has a domain and a slash unless the domain is the driver's. Capacities are among them.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<(Name, Attribute)>,
    /// It is tainted, shared or partitioned, or it chooses its own nodes. So it may or may not be free to use.
    #[serde(skip_serializing_if = "is_default")]
    pub unmodelled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Attribute {
    Text(Name),
    /// In decimal, since JavaScript cannot hold all 64 bits.
    Integer(Name),
    Boolean(bool),
    Version(Name),
    /// A capacity.
    Quantity(Name),
}

/// A ResourceClaim, or a ResourceClaimTemplate.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DeviceClaim {
    pub namespace: Name,
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub requests: Vec<DeviceRequest>,
    #[serde(skip_serializing_if = "is_default")]
    pub constraints: Vec<MatchAttribute>,
    /// It asks for a share of a device's capacity, or has a constraint of another kind.
    #[serde(skip_serializing_if = "is_default")]
    pub unmodelled: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub allocation: Option<DeviceAllocation>,
    /// The pod that it was made for, from a template.
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DeviceRequest {
    pub name: Name,
    /// The first that a node can serve is taken. A request with `exactly` has one, which has no name.
    pub choices: Vec<DeviceChoice>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DeviceChoice {
    #[serde(skip_serializing_if = "is_default")]
    pub name: Name,
    pub class: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub selectors: Vec<Name>,
    /// Absent for all of the node's matching devices.
    #[serde(skip_serializing_if = "is_default")]
    pub count: Option<u32>,
}

/// The devices of some requests must have one value of an attribute.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct MatchAttribute {
    pub attribute: Name,
    /// As `request` or `request/choice`. Empty for all.
    #[serde(skip_serializing_if = "is_default")]
    pub requests: Vec<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DeviceAllocation {
    #[serde(skip_serializing_if = "is_default")]
    pub devices: Vec<DeviceId>,
    /// A node must meet one of these terms to use the claim.
    #[serde(skip_serializing_if = "is_default")]
    pub node_affinity: Option<Vec<NodeTerm>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DeviceId {
    pub driver: Name,
    pub pool: Name,
    pub device: Name,
}

/// Gives a CEL expression's result for each device, which comes with its driver's name.
///
/// The engine has no CEL of its own, since few clusters need it and it is large. `nodefit-cel` has this function.
pub type SelectorEvaluator = fn(expression: &str, devices: &[(&Name, &Device)]) -> Vec<Selected>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selected {
    Yes,
    No,
    /// It fails as it would in the scheduler, as by reading an attribute that the device lacks.
    Error,
    /// It could not be evaluated.
    Unknown,
}
