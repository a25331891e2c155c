use serde::{Deserialize, Serialize};

use crate::{Name, Ratio, Resources, is_default};

/// What to buy for the workloads. The verdict does not read it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SizingOptions {
    #[serde(skip_serializing_if = "is_default")]
    pub provider: Option<Provider>,
    /// One node's room for workloads. It takes the place of the provider's catalogue.
    #[serde(skip_serializing_if = "is_default")]
    pub node: Option<Resources>,
    /// The instance types to compare. Empty for the provider's current families and `shapes`.
    #[serde(skip_serializing_if = "is_default")]
    pub instances: Vec<Name>,
    /// Ranks only instance types with this many vCPUs.
    #[serde(skip_serializing_if = "is_default")]
    pub vcpus: Option<u32>,
    /// The images also run on Arm, so Arm instance types are ranked too.
    #[serde(skip_serializing_if = "is_default")]
    pub arm: bool,
    /// The user's own prices and machines.
    #[serde(skip_serializing_if = "is_default")]
    pub shapes: Vec<OwnShape>,
    /// What per-node agents request together; `pods` is their number. Absent for the provider's usual ones.
    #[serde(skip_serializing_if = "is_default")]
    pub daemonsets: Option<Resources>,
    /// Nodes that each pool may lose.
    #[serde(skip_serializing_if = "is_default")]
    pub spare_nodes: u32,
    /// Each zone gets the same number of nodes. Absent for as few as the workloads' rules need.
    #[serde(skip_serializing_if = "is_default")]
    pub zones: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub survive_zone_loss: bool,
    /// The percentage of a pool's allocatable CPU and memory that may be requested.
    #[serde(skip_serializing_if = "is_default")]
    pub utilisation: Option<u32>,
    /// A count to confirm, such as a vendor's reference, for each pool that gives none of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub planned_nodes: Option<u32>,
    /// Workloads that no pool lists are pooled by their node selectors.
    #[serde(skip_serializing_if = "is_default")]
    pub pools: Vec<NodePool>,
    /// Absent for the provider's default.
    #[serde(skip_serializing_if = "is_default")]
    pub reservation: Option<Reservation>,
    /// The kubelet's pod limit. Absent for the provider's default.
    #[serde(skip_serializing_if = "is_default")]
    pub max_pods: Option<u32>,
    /// EKS: each address slot holds a prefix of 16.
    #[serde(skip_serializing_if = "is_default")]
    pub prefix_delegation: bool,
    /// EKS: the first network interface holds no pods.
    #[serde(skip_serializing_if = "is_default")]
    pub custom_networking: bool,
}

impl SizingOptions {
    /// Moves to a provider's catalogue, and drops the choices that made sense only for another.
    pub fn choose_provider(&mut self, provider: Provider) {
        self.node = None;
        if self.provider.replace(provider).is_some_and(|before| before != provider) {
            self.instances.clear();
            self.pools.iter_mut().for_each(|pool| pool.instances.clear());
            self.reservation = None;
        }
    }

    /// The settings of a pool, which are added if it has none.
    pub fn pool_mut(&mut self, name: &Name) -> &mut NodePool {
        let at = self.pools.iter().position(|pool| pool.name == *name).unwrap_or(self.pools.len());
        if at == self.pools.len() {
            self.pools.push(NodePool { name: name.clone(), ..NodePool::default() });
        }
        &mut self.pools[at]
    }

    /// Puts a workload in a pool. With `None`, its node selector decides.
    pub fn assign(&mut self, workload: &Name, pool: Option<&Name>) {
        self.pools.iter_mut().for_each(|pool| pool.workloads.retain(|listed| listed != workload));
        if let Some(pool) = pool {
            self.pool_mut(pool).workloads.push(workload.clone());
        }
        self.pools
            .retain(|pool| !pool.workloads.is_empty() || !pool.instances.is_empty() || pool.planned_nodes.is_some());
    }

    /// The pool that lists a workload.
    pub fn pool_of(&self, workload: &Name) -> Option<&Name> {
        self.pools.iter().find(|pool| pool.workloads.contains(workload)).map(|pool| &pool.name)
    }
}

/// A price for an instance type, or a machine that the catalogue lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct OwnShape {
    pub name: Name,
    /// As advertised, before any reservation. Each amount replaces the catalogue's.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub hourly_price: Option<Ratio>,
}

/// Nodes of one instance type that run only the pool's workloads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NodePool {
    pub name: Name,
    /// By name. They join those whose node selectors name this pool.
    #[serde(skip_serializing_if = "is_default")]
    pub workloads: Vec<Name>,
    /// Empty for the same instance types as the rest.
    #[serde(skip_serializing_if = "is_default")]
    pub instances: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub planned_nodes: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    Eks,
    Gke,
    Aks,
    Openshift,
    Kubeadm,
}

impl Provider {
    pub const ALL: [Self; 5] = [Self::Eks, Self::Gke, Self::Aks, Self::Openshift, Self::Kubeadm];

    pub fn title(self) -> &'static str {
        match self {
            Self::Eks => "EKS",
            Self::Gke => "GKE",
            Self::Aks => "AKS",
            Self::Openshift => "OpenShift",
            Self::Kubeadm => "kubeadm",
        }
    }

    /// The default comes first.
    pub fn reservations(self) -> &'static [Reservation] {
        match self {
            Self::Eks => &[Reservation::Al2023, Reservation::Bottlerocket],
            Self::Gke => &[Reservation::Gke136, Reservation::Gke137, Reservation::Gke137Ubuntu],
            Self::Aks => &[Reservation::Aks129, Reservation::Aks128, Reservation::AksWindows],
            Self::Openshift => &[Reservation::OpenshiftAuto, Reservation::OpenshiftFixed],
            Self::Kubeadm => &[Reservation::Kubeadm],
        }
    }
}

/// The rule by which a node keeps CPU and memory back from pods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Reservation {
    Al2023,
    Bottlerocket,
    #[serde(rename = "gke-1.36")]
    Gke136,
    #[serde(rename = "gke-1.37")]
    Gke137,
    #[serde(rename = "gke-1.37-ubuntu")]
    Gke137Ubuntu,
    #[serde(rename = "aks-1.28")]
    Aks128,
    #[serde(rename = "aks-1.29")]
    Aks129,
    AksWindows,
    OpenshiftAuto,
    OpenshiftFixed,
    Kubeadm,
}

impl Reservation {
    pub fn title(self) -> &'static str {
        match self {
            Self::Al2023 => "Amazon Linux 2023",
            Self::Bottlerocket => "Bottlerocket",
            Self::Gke136 => "Pool created on 1.36 or earlier",
            Self::Gke137 => "Pool created on 1.37 or later",
            Self::Gke137Ubuntu => "Ubuntu pool created on 1.37 or later",
            Self::Aks128 => "1.28 or earlier",
            Self::Aks129 => "1.29 or later",
            Self::AksWindows => "Windows",
            Self::OpenshiftAuto => "Auto-sized",
            Self::OpenshiftFixed => "Fixed",
            Self::Kubeadm => "Kubelet defaults",
        }
    }
}
