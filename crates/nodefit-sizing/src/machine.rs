//! One kind of node that does not exist yet, from its advertised size down to allocatable.

use nodefit_core::ledger::Capacity;
use nodefit_core::{CPU, MEMORY, MIB, Name, NodeSize, PODS, Provider, Reservation, Resources, SizingOptions};

use crate::SizingError;
use crate::catalogue::{Shape, require_cpu_and_memory};
use crate::reservation::{KUBELET_MAX_PODS, held_back, kernel_share};

#[derive(Clone)]
pub(crate) struct Machine {
    pub(crate) shape: Shape,
    /// At the cautious end: the kernel takes the most it has been seen to.
    pub(crate) size: NodeSize,
    pub(crate) eviction: i64,
    /// How much more memory the node may turn out to have.
    pub(crate) leeway: i64,
    pub(crate) is_estimate: bool,
}

impl Machine {
    pub(crate) fn estimate(shape: &Shape, rule: Reservation, options: &SizingOptions) -> Self {
        let (least, most) = kernel_share(shape);
        let memory = Capacity::new(shape.size.amount(MEMORY) - most).get();
        let held = held_back(rule, shape, memory, options);
        let capacity = shape.size.clone().with(MEMORY, memory).with(PODS, held.pod_limit);
        let size = NodeSize::from_capacity(capacity, &Resources::cpu_memory(held.cpu, held.memory + held.eviction));
        Self { shape: shape.clone(), size, eviction: held.eviction, leeway: most - least, is_estimate: true }
    }

    /// A node whose room the user states.
    pub(crate) fn stated(room: &Resources, options: &SizingOptions) -> Result<Self, SizingError> {
        let name = Name::new_static("custom");
        require_cpu_and_memory(&name, room)?;
        let pods = room.get(PODS).or(options.max_pods.map(i64::from)).unwrap_or(KUBELET_MAX_PODS);
        let size = room.clone().with(PODS, pods);
        let hourly_price = options.shapes.iter().find(|own| own.name == name).and_then(|own| own.hourly_price);
        let shape = Shape { name, size: size.clone(), hourly_price, own_price: true, ..Shape::default() };
        let size = NodeSize::from_allocatable(size.clone(), size);
        Ok(Self { shape, size, eviction: 0, leeway: 0, is_estimate: false })
    }

    pub(crate) fn allocatable(&self) -> &Resources {
        self.size.allocatable()
    }

    /// What DaemonSets leave.
    pub(crate) fn room(&self, daemonsets: &Resources) -> Resources {
        self.allocatable().iter().map(|(name, amount)| (name, amount - daemonsets.amount(name))).collect()
    }
}

/// The DaemonSets that the options state, or else those measured on the provider's clusters.
pub(crate) fn platform_daemonsets(options: &SizingOptions) -> Resources {
    let usual = |cpu, mib, pods| Resources::cpu_memory(cpu, mib * MIB).with(PODS, pods);
    match (&options.daemonsets, options.provider.filter(|_| options.node.is_none())) {
        (Some(stated), _) => {
            let runs_something = stated.amount(CPU) > 0 || stated.amount(MEMORY) > 0;
            stated.clone().with(PODS, stated.get(PODS).unwrap_or(runs_something.into()))
        }
        (None, Some(Provider::Eks)) => usual(195, 250, 5),
        (None, Some(Provider::Gke)) => usual(454, 656, 7),
        // AKS's CPU was not measured, so it borrows GKE's, the highest that was.
        (None, Some(Provider::Aks)) => usual(454, 716, 7),
        (None, Some(Provider::Openshift | Provider::Kubeadm) | None) => Resources::default(),
    }
}
