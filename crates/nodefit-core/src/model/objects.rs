//! Cluster-wide Kubernetes objects that bear on placement.

use serde::{Deserialize, Serialize};

use super::{
    AutoscaledPool, Autoscaler, Controller, CsiDriver, CsiNode, DeviceClaim, DeviceClass, Labels, LimitRange,
    PodReading, Portion, Recommendation, ResourceQuota, ResourceSlice, Selector, StorageCapacity, StorageClass,
    Toleration, Volume, VolumeAttachment, VolumeClaim,
};
use crate::{Name, Resources, is_default};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PriorityClass {
    pub name: Name,
    pub value: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub global_default: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub never_preempts: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct RuntimeClass {
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub overhead: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub node_selector: Labels,
    #[serde(skip_serializing_if = "is_default")]
    pub tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Namespace {
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Labels,
    /// What admission adds to each pod's node selector.
    #[serde(skip_serializing_if = "is_default")]
    pub node_selector: Labels,
    /// The service mesh that injects its sidecar into the namespace's pods.
    #[serde(skip_serializing_if = "is_default")]
    pub mesh: Option<Mesh>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Mesh {
    #[default]
    Istio,
    Linkerd,
}

impl Mesh {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Istio => "Istio",
            Self::Linkerd => "Linkerd",
        }
    }

    /// The name of its sidecar.
    pub(crate) fn container(self) -> &'static str {
        match self {
            Self::Istio => "istio-proxy",
            Self::Linkerd => "linkerd-proxy",
        }
    }
}

/// What a pod's own labels and annotations say to one service mesh.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SidecarSettings {
    pub mesh: Mesh,
    /// Absent to leave it to the namespace.
    #[serde(skip_serializing_if = "is_default")]
    pub inject: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub requests: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub limits: Resources,
}

/// Pods that are scheduled all together or not at all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PodGroup {
    pub namespace: Name,
    pub name: Name,
    /// None starts until this many exist.
    #[serde(skip_serializing_if = "is_default")]
    pub min_count: u32,
    /// They must share one value of this node label.
    #[serde(skip_serializing_if = "is_default")]
    pub topology_key: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DisruptionBudget {
    pub namespace: Name,
    pub name: Name,
    pub selector: Option<Selector>,
    /// `status.disruptionsAllowed`.
    pub allowed: i32,
    /// The pods in `status.disruptedPods`, which `allowed` already accounts for.
    #[serde(skip_serializing_if = "is_default")]
    pub disrupted: Vec<Name>,
    /// It has no status, so `allowed` says nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub unreported: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub min_available: Option<Portion>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_unavailable: Option<Portion>,
    /// `unhealthyPodEvictionPolicy: AlwaysAllow`.
    #[serde(skip_serializing_if = "is_default")]
    pub evicts_unready: bool,
}

impl DisruptionBudget {
    /// `namespace/name`.
    pub fn path(&self) -> Name {
        smol_str::format_smolstr!("{}/{}", self.namespace, self.name)
    }
}

/// The size of run that a platform's jobs manager is set to start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Envelope {
    /// The Deployment it was read from, as `namespace/name`.
    pub source: Name,
    /// Absent when the setting could not be read.
    pub requests: Option<Resources>,
}

/// The objects behind admission, quotas, volumes, devices, changes and right-sizing. They come with a snapshot, or with a
/// workload's manifests.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Objects {
    #[serde(skip_serializing_if = "is_default")]
    pub limit_ranges: Vec<LimitRange>,
    #[serde(skip_serializing_if = "is_default")]
    pub quotas: Vec<ResourceQuota>,
    #[serde(skip_serializing_if = "is_default")]
    pub pod_groups: Vec<PodGroup>,
    #[serde(skip_serializing_if = "is_default")]
    pub volume_claims: Vec<VolumeClaim>,
    #[serde(skip_serializing_if = "is_default")]
    pub volumes: Vec<Volume>,
    #[serde(skip_serializing_if = "is_default")]
    pub storage_classes: Vec<StorageClass>,
    #[serde(skip_serializing_if = "is_default")]
    pub csi_drivers: Vec<CsiDriver>,
    #[serde(skip_serializing_if = "is_default")]
    pub csi_nodes: Vec<CsiNode>,
    #[serde(skip_serializing_if = "is_default")]
    pub storage_capacities: Vec<StorageCapacity>,
    #[serde(skip_serializing_if = "is_default")]
    pub attachments: Vec<VolumeAttachment>,
    #[serde(skip_serializing_if = "is_default")]
    pub device_classes: Vec<DeviceClass>,
    #[serde(skip_serializing_if = "is_default")]
    pub resource_slices: Vec<ResourceSlice>,
    #[serde(skip_serializing_if = "is_default")]
    pub device_claims: Vec<DeviceClaim>,
    #[serde(skip_serializing_if = "is_default")]
    pub device_templates: Vec<DeviceClaim>,
    #[serde(skip_serializing_if = "is_default")]
    pub controllers: Vec<Controller>,
    #[serde(skip_serializing_if = "is_default")]
    pub autoscalers: Vec<Autoscaler>,
    #[serde(skip_serializing_if = "is_default")]
    pub autoscaled_pools: Vec<AutoscaledPool>,
    #[serde(skip_serializing_if = "is_default")]
    pub pod_readings: Vec<PodReading>,
    #[serde(skip_serializing_if = "is_default")]
    pub recommendations: Vec<Recommendation>,
}
