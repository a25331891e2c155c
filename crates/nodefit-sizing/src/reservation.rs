//! What each platform keeps back from a new node. `docs/sizing.md` has the rules and their sources.

use nodefit_core::{CPU, GIB, MEMORY, MIB, Reservation, SizingOptions};

use crate::catalogue::{Cloud, Shape};

/// When these rules were last compared with their sources.
pub(crate) const CHECKED: &str = "2026-10";
pub(crate) const KUBELET_MAX_PODS: i64 = 110;

pub(crate) struct HeldBack {
    /// Millicores.
    pub(crate) cpu: i64,
    /// Bytes, as is `eviction`.
    pub(crate) memory: i64,
    pub(crate) eviction: i64,
    pub(crate) pod_limit: i64,
}

/// `capacity` is the memory that the kernel reports.
pub(crate) fn held_back(rule: Reservation, shape: &Shape, capacity: i64, options: &SizingOptions) -> HeldBack {
    let (vcpus, advertised) = (shape.vcpus().max(1), shape.size.amount(MEMORY) / MIB);
    let pod_limit = pod_limit(rule, shape, options);
    let gke_cpu = |cap: i64| if shape.shared_core { 1060 } else { cpu_ladder(vcpus).min(cap) };
    let gke_memory = if advertised < 1024 { 255 } else { memory_ladder(advertised, 1000) };
    let aks_cpu = if vcpus == 1 {
        60
    } else if vcpus == 2 {
        100
    } else {
        100 + 10 * vcpus
    };
    let (cpu, mib, eviction) = match rule {
        Reservation::Al2023 => (cpu_ladder(vcpus), 255 + 11 * address_limit(shape, 0, 1).unwrap_or(pod_limit), 100),
        Reservation::Bottlerocket => {
            (cpu_ladder(vcpus), 255 + 11 * options.max_pods.map_or(KUBELET_MAX_PODS, i64::from), 100)
        }
        Reservation::Gke136 => (gke_cpu(i64::MAX), gke_memory, 100),
        Reservation::Gke137 => (gke_cpu(1000), gke_memory.min(15 * pod_limit + 500), 100),
        Reservation::Gke137Ubuntu => (gke_cpu(1000), gke_memory.min(15 * pod_limit + 700), 100),
        Reservation::Aks128 => (aks_cpu, memory_ladder(advertised, 1024), 750),
        Reservation::Aks129 => (aks_cpu, (20 * pod_limit + 50).min(advertised / 4), 100),
        Reservation::AksWindows => (aks_cpu, memory_ladder(advertised, 1024) + 2048, 0),
        Reservation::OpenshiftAuto => (((53 + 12 * vcpus) / 10 * 10).max(500), openshift_memory(capacity / GIB), 100),
        Reservation::OpenshiftFixed => (500, 1024, 100),
        Reservation::Kubeadm => (0, 0, 100),
    };
    HeldBack { cpu: cpu.min(shape.size.amount(CPU)), memory: mib * MIB, eviction: eviction * MIB, pod_limit }
}

fn pod_limit(rule: Reservation, shape: &Shape, options: &SizingOptions) -> i64 {
    let per_slot = if options.prefix_delegation { 16 } else { 1 };
    let addresses = address_limit(shape, options.custom_networking.into(), per_slot).unwrap_or(KUBELET_MAX_PODS);
    let default = match rule {
        Reservation::Al2023 if shape.vcpus() > 30 => addresses.min(250),
        Reservation::Al2023 | Reservation::Bottlerocket => addresses.min(KUBELET_MAX_PODS),
        Reservation::OpenshiftAuto | Reservation::OpenshiftFixed => 250,
        _ => KUBELET_MAX_PODS,
    };
    shape.size.get(nodefit_core::PODS).or(options.max_pods.map(i64::from)).unwrap_or(default)
}

/// The pods that the VPC CNI has addresses for.
fn address_limit(shape: &Shape, lost_interfaces: i64, per_slot: i64) -> Option<i64> {
    shape.network.map(|(interfaces, addresses)| (interfaces - lost_interfaces) * (addresses - 1) * per_slot + 2)
}

fn cpu_ladder(vcpus: i64) -> i64 {
    60 + 10 * (vcpus - 1).min(1) + 5 * (vcpus - 2).clamp(0, 2) + (vcpus - 4).max(0) * 5 / 2
}

/// In MiB. GKE's documentation puts the steps at 1024, but its nodes put them at 1000.
fn memory_ladder(mib: i64, unit: i64) -> i64 {
    let steps = [(0, 4, 25), (4, 8, 20), (8, 16, 10), (16, 128, 6), (128, i64::MAX / unit, 2)];
    steps.iter().map(|(from, to, percent)| (mib.min(to * unit) - from * unit).max(0) * percent).sum::<i64>() / 100
}

fn openshift_memory(gib: i64) -> i64 {
    let hundredths = if gib <= 128 { 100 + 6 * (gib - 8).max(0) } else { 772 + 2 * (gib - 120) };
    (hundredths + 50) / 100 * 1024
}

/// The least and the most of the advertised memory that firmware and the kernel take, in bytes.
pub(crate) fn kernel_share(shape: &Shape) -> (i64, i64) {
    let advertised = shape.size.amount(MEMORY);
    let (least, most) = match shape.cloud {
        // No node this small was observed, nor any outside the three clouds, so those ranges are wide.
        _ if advertised < 3 * GIB => (35, 100),
        None => (15, 75),
        Some(Cloud::Aws) if advertised <= 16 * GIB => (42, 68),
        Some(Cloud::Aws) => (26, 43),
        Some(Cloud::Gcp | Cloud::Azure) if advertised < 16 * GIB => (20, 41),
        Some(Cloud::Gcp | Cloud::Azure) => (15, 25),
    };
    let mib = advertised / MIB;
    (mib * least / 1000 * MIB, (mib * most + 999) / 1000 * MIB)
}

#[cfg(test)]
mod tests {
    use nodefit_core::Provider;

    use super::*;
    use crate::catalogue::Catalogue;

    const OBSERVED: &str = include_str!("../tests/data/observed-nodes.csv");

    fn shape(name: &str) -> Shape {
        let catalogue = Catalogue::new(Provider::Kubeadm, &[], &Default::default()).unwrap();
        catalogue.shapes[catalogue.position(&name.into()).unwrap()].clone()
    }

    #[test]
    fn the_rules_reproduce_21_observed_nodes() {
        let rows: Vec<Vec<&str>> =
            OBSERVED.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(',').collect()).collect();
        assert_eq!(rows.len(), 21);
        for row in rows {
            let [rule, instance, max_pods, cpu, capacity, allocatable] = row[..] else { panic!("{row:?}") };
            let bytes = |text: &str| nodefit_core::parse_quantity(MEMORY, text).unwrap();
            let mut shape = match instance.split_once('/') {
                Some((cpu, memory)) => {
                    let size = nodefit_core::Resources::cpu_memory(cpu.parse::<i64>().unwrap() * 1000, bytes(memory));
                    Shape { size, ..Shape::default() }
                }
                None => shape(instance),
            };
            let options = SizingOptions { max_pods: max_pods.parse().ok(), ..SizingOptions::default() };
            let held = held_back(serde_json::from_value(rule.into()).unwrap(), &shape, bytes(capacity), &options);
            assert_eq!(shape.size.amount(CPU) - held.cpu, cpu.parse::<i64>().unwrap(), "{row:?}");
            let error = (bytes(capacity) - held.memory - held.eviction - bytes(allocatable)).abs();
            assert!(error <= if capacity.ends_with("Gi") { MIB } else { 0 }, "{row:?} is {error} bytes off");

            shape.cloud = shape.cloud.or(rule.starts_with("aks").then_some(Cloud::Azure));
            let (least, most) = kernel_share(&shape);
            let taken = shape.size.amount(MEMORY) - bytes(capacity);
            assert!(taken <= most && (least <= taken || rule == "aks-windows"), "{row:?} is outside the range");
        }
    }

    #[test]
    fn eks_pod_limits() {
        let limit = |name, options| pod_limit(Reservation::Al2023, &shape(name), &options);
        let default = SizingOptions::default;
        assert_eq!(limit("m5.large", default()), 29);
        assert_eq!(limit("m5.large", SizingOptions { custom_networking: true, ..default() }), 20);
        assert_eq!(limit("m5.large", SizingOptions { prefix_delegation: true, ..default() }), 110);
        assert_eq!(limit("c5.4xlarge", default()), 110);
        assert_eq!(limit("r5.16xlarge", default()), 250);
    }

    #[test]
    fn rules_with_no_observed_node() {
        let held = |rule, name| {
            let held = held_back(rule, &shape(name), shape(name).size.amount(MEMORY) * 98 / 100, &Default::default());
            (held.cpu, held.memory / MIB)
        };
        assert_eq!(held(Reservation::Bottlerocket, "m5.large"), (70, 1465));
        assert_eq!(held(Reservation::Gke137, "n2-standard-64"), (230, 2150));
        assert_eq!(held(Reservation::Gke137Ubuntu, "n2-standard-64"), (230, 2350));
        assert_eq!(held(Reservation::Gke137, "e2-medium"), (1060, 1019));
        assert_eq!(held(Reservation::OpenshiftAuto, "m5.xlarge"), (500, 1024));
        assert_eq!(held(Reservation::OpenshiftAuto, "m5.8xlarge"), (500, 8192));
        assert_eq!(held(Reservation::OpenshiftAuto, "m5.16xlarge"), (820, 10240));
    }
}
