//! Volume claims, the volumes that serve them, and what their drivers say of each node.
//!
//! A volume's handle, path, parameters and secrets are never read.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Labels, NodeTerm, Selector, ZONE_LABEL};
use crate::{Name, is_default};

/// The labels of a volume that say where it is.
#[doc(hidden)]
pub const TOPOLOGY_LABELS: [&str; 4] = [
    ZONE_LABEL,
    "topology.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region",
];

/// A PersistentVolumeClaim, or the template of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct VolumeClaim {
    #[serde(skip_serializing_if = "is_default")]
    pub namespace: Name,
    pub name: Name,
    /// Absent for the default class, and empty for none.
    #[serde(skip_serializing_if = "is_default")]
    pub class: Option<Name>,
    /// `spec.volumeAttributesClassName`.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes_class: Option<Name>,
    /// In bytes.
    #[serde(skip_serializing_if = "is_default")]
    pub size: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub access_modes: Vec<AccessMode>,
    /// `volumeMode: Block`.
    #[serde(skip_serializing_if = "is_default")]
    pub block: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub selector: Option<Box<Selector>>,
    /// `spec.volumeName`.
    #[serde(skip_serializing_if = "is_default")]
    pub volume: Option<Name>,
    /// The node that the scheduler chose, while the volume is still being made.
    #[serde(skip_serializing_if = "is_default")]
    pub selected_node: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub terminating: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum AccessMode {
    ReadWriteOnce,
    ReadOnlyMany,
    ReadWriteMany,
    ReadWriteOncePod,
}

/// A PersistentVolume.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Volume {
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub driver: Option<Name>,
    /// A node must meet one of these terms. The volumes of one zone share the list.
    #[serde(skip_serializing_if = "is_default")]
    pub node_affinity: Option<Arc<Vec<NodeTerm>>>,
    /// The zone and region labels, which bind it as node affinity does.
    #[serde(skip_serializing_if = "is_default")]
    pub topology: Labels,
    /// Present while a claim may still take it.
    #[serde(skip_serializing_if = "is_default")]
    pub offer: Option<Box<VolumeOffer>>,
}

/// What a claim is matched against.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct VolumeOffer {
    #[serde(skip_serializing_if = "is_default")]
    pub class: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub attributes_class: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub size: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub access_modes: Vec<AccessMode>,
    #[serde(skip_serializing_if = "is_default")]
    pub block: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Labels,
    /// The one claim that may take it, as `namespace/name`.
    #[serde(skip_serializing_if = "is_default")]
    pub reserved_for: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StorageClass {
    pub name: Name,
    /// The driver that makes its volumes. Absent for `kubernetes.io/no-provisioner`.
    #[serde(skip_serializing_if = "is_default")]
    pub provisioner: Option<Name>,
    /// `volumeBindingMode: WaitForFirstConsumer`.
    #[serde(skip_serializing_if = "is_default")]
    pub waits_for_consumer: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_default: bool,
    /// In seconds since 1970. The newest of several defaults counts.
    #[serde(skip_serializing_if = "is_default")]
    pub created: Option<i64>,
    /// With none, any node will do.
    #[serde(skip_serializing_if = "is_default")]
    pub allowed_topologies: Vec<NodeTerm>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CsiDriver {
    pub name: Name,
    /// `spec.storageCapacity`: the scheduler goes by its [`StorageCapacity`] objects.
    #[serde(skip_serializing_if = "is_default")]
    pub tracks_capacity: bool,
}

/// The storage drivers on the node of this name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CsiNode {
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub drivers: Vec<NodeDriver>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NodeDriver {
    pub name: Name,
    /// The most volumes that can be attached.
    #[serde(skip_serializing_if = "is_default")]
    pub attach_limit: Option<u32>,
    /// A new volume is tied to the node's values of these labels.
    #[serde(skip_serializing_if = "is_default")]
    pub topology_keys: Vec<Name>,
}

/// A CSIStorageCapacity.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StorageCapacity {
    pub namespace: Name,
    pub name: Name,
    pub class: Name,
    /// Absent for no node.
    #[serde(skip_serializing_if = "is_default")]
    pub nodes: Option<Selector>,
    #[serde(skip_serializing_if = "is_default")]
    pub capacity: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub largest_volume: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct VolumeAttachment {
    pub node: Name,
    pub volume: Name,
    pub driver: Name,
}
