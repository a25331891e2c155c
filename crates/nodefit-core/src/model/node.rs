use serde::{Deserialize, Serialize};

use super::{
    CubeNode, DoNotDisrupt, INSTANCE_TYPE_LABEL, KARPENTER_POOL_LABEL, Labels, NomadNode, POOL_LABEL, ZONE_LABEL,
};
use crate::ledger::{Allocatable, Capacity};
use crate::{Name, Resources, is_default};

pub(crate) const POOL_LABELS: [&str; 8] = [
    POOL_LABEL,
    "eks.amazonaws.com/nodegroup",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
    KARPENTER_POOL_LABEL,
    "alpha.eksctl.io/nodegroup-name",
    "kops.k8s.io/instancegroup",
];

/// Each has one of the values `spot` and `true`, in either case, on a node that the cloud may take back.
pub(crate) const SPOT_LABELS: [&str; 7] = [
    "karpenter.sh/capacity-type",
    "eks.amazonaws.com/capacityType",
    "cloud.google.com/gke-spot",
    "cloud.google.com/gke-preemptible",
    "kubernetes.azure.com/scalesetpriority",
    "kubernetes.azure.com/priority",
    "attr.platform.aws.instance-life-cycle",
];

const INSTANCE_TYPE_LABELS: [&str; 2] = [INSTANCE_TYPE_LABEL, "beta.kubernetes.io/instance-type"];
const REGION_LABELS: [&str; 2] = ["topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    pub name: Name,
    pub size: NodeSize,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Labels,
    #[serde(skip_serializing_if = "is_default")]
    pub taints: Vec<Taint>,
    #[serde(skip_serializing_if = "is_default")]
    pub cordoned: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub not_ready: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub usage: Usage,
    /// Totals that the input states. The node holds the larger of these and its listed pods' requests.
    #[serde(skip_serializing_if = "is_default")]
    pub reported_held: Resources,
    /// Totals of limits that the input states.
    #[serde(skip_serializing_if = "is_default")]
    pub reported_limits: Resources,
    /// How far free room may be off, either way, because the input was rounded.
    #[serde(skip_serializing_if = "is_default")]
    pub leeway: Resources,
    /// Measured load. The scheduler does not look at it.
    #[serde(skip_serializing_if = "is_default")]
    pub live: Resources,
    /// The minor release of its kubelet: 34 for v1.34.3.
    #[serde(skip_serializing_if = "is_default")]
    pub release: Option<u16>,
    /// `status.declaredFeatures`.
    #[serde(skip_serializing_if = "is_default")]
    pub features: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub do_not_disrupt: Option<DoNotDisrupt>,
    /// For a node that a what-if adds, the node whose storage drivers and devices it has too.
    #[serde(skip)]
    pub copy_of: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub nomad: Option<Box<NomadNode>>,
    #[serde(skip_serializing_if = "is_default")]
    pub cube: Option<Box<CubeNode>>,
}

impl Node {
    pub fn new(name: impl Into<Name>, size: NodeSize) -> Self {
        Self { name: name.into(), size, ..Self::default() }
    }

    /// The node by whose name its storage drivers and devices are found.
    pub(crate) fn model_name(&self) -> &Name {
        self.copy_of.as_ref().unwrap_or(&self.name)
    }

    pub fn zone(&self) -> Option<&Name> {
        self.labels.get(ZONE_LABEL).or_else(|| self.labels.get("failure-domain.beta.kubernetes.io/zone"))
    }

    pub fn instance_type(&self) -> Option<&Name> {
        INSTANCE_TYPE_LABELS.iter().find_map(|key| self.labels.get(key))
    }

    /// Its region, or else its zone, whose name begins with the region's in every cloud.
    pub(crate) fn location(&self) -> Option<&Name> {
        REGION_LABELS.iter().find_map(|key| self.labels.get(key)).or_else(|| self.zone())
    }

    pub fn is_spot(&self) -> bool {
        let mut values = SPOT_LABELS.iter().filter_map(|key| self.labels.get(key));
        values.any(|value| value.eq_ignore_ascii_case("spot") || value == "true")
    }

    /// The pool, by whichever label the provider uses for it.
    pub fn pool(&self) -> Option<&Name> {
        POOL_LABELS.iter().find_map(|key| self.labels.get(key))
    }

    /// The label that gives [`Self::pool`].
    #[doc(hidden)]
    pub fn pool_label(&self) -> Option<&'static str> {
        POOL_LABELS.into_iter().find(|key| self.labels.get(key).is_some())
    }

    /// The pool that the node autoscaler counts it in. Nodes with no label for theirs make one pool.
    #[doc(hidden)]
    pub fn autoscaled_pool(&self) -> &Name {
        static UNNAMED: Name = Name::new_static("default");
        self.pool().unwrap_or(&UNNAMED)
    }
}

/// A node's size. The constructors make an importer say which stage of the ledger its numbers are at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NodeSize {
    allocatable: Resources,
    #[serde(skip_serializing_if = "is_default")]
    capacity: Resources,
}

impl NodeSize {
    /// From amounts that are already net of the reservation. `capacity` holds whichever totals are known.
    pub fn from_allocatable(allocatable: Resources, capacity: Resources) -> Self {
        Self { allocatable, capacity }
    }

    /// From totals, with the reservation still to subtract.
    pub fn from_capacity(capacity: Resources, reserved: &Resources) -> Self {
        let net =
            |(name, total): (&Name, i64)| (name.clone(), Capacity::new(total).reserve(reserved.amount(name)).get());
        Self { allocatable: capacity.iter().map(net).collect(), capacity }
    }

    pub fn allocatable(&self) -> &Resources {
        &self.allocatable
    }

    /// The totals that are known.
    pub fn capacity(&self) -> &Resources {
        &self.capacity
    }

    /// With other allocatable amounts. Each resource that changes keeps its reservation.
    pub(crate) fn resized(&self, changes: &Resources) -> Self {
        let Self { mut allocatable, mut capacity } = self.clone();
        for (name, amount) in changes.iter() {
            let reserved = (capacity.amount(name) - allocatable.amount(name)).max(0);
            allocatable.set(name, amount);
            capacity.set(name, amount.saturating_add(reserved));
        }
        Self { allocatable, capacity }
    }

    /// The total, which is the allocatable amount when nothing more is known.
    pub(crate) fn capacity_of(&self, resource: &str) -> Option<Capacity> {
        self.capacity.get(resource).or_else(|| self.allocatable.get(resource)).map(Capacity::new)
    }

    /// What is allocatable as the node stands, or with `reserved` in place of its own reservation.
    pub(crate) fn allocatable_of(&self, resource: &str, reserved: Option<i64>) -> Option<Allocatable> {
        match reserved {
            Some(reserved) => self.capacity_of(resource).map(|capacity| capacity.reserve(reserved)),
            None => self.allocatable.get(resource).map(Allocatable::reported),
        }
    }
}

/// Where knowledge of what a node holds comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Usage {
    /// The snapshot's pods, so it is known only when their list is complete.
    #[default]
    FromPods,
    /// `reported_held`. A resource that it leaves out is unknown.
    Reported,
    /// `reported_held` is only a lower bound.
    AtLeast,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Taint {
    pub key: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub value: Name,
    pub effect: TaintEffect,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum TaintEffect {
    #[default]
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

impl TaintEffect {
    pub const ALL: [Self; 3] = [Self::NoSchedule, Self::PreferNoSchedule, Self::NoExecute];
    /// In the order of [`Self::ALL`].
    pub const NAMES: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// In any case, as people type it.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effect| effect.name().eq_ignore_ascii_case(name))
    }
}
