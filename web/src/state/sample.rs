//! The cluster that the page opens on: a made-up shop on twelve EKS-like nodes in three zones.

use nodefit_core::{
    CPU, Container, Coverage, DISK, Footprint, GIB, GPU, HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, Kind, Labels, MEMORY,
    MIB, Node, NodeSize, Owner, PODS, POOL_LABEL, Phase, Pod, PodReading, PodStatus, PriorityClass, Resources,
    Snapshot, SnapshotBuilder, Taint, Template, Toleration, Workload, ZONE_LABEL,
};

const REGION: &str = "eu-west-1";
const SPOT_NODES: [&str; 2] = ["general-7", "general-8"];
const ZONES: [&str; 3] = ["eu-west-1a", "eu-west-1b", "eu-west-1c"];
/// Name, instance type, node count, cores and GiB.
const POOLS: [(&str, &str, usize, i64, i64); 3] =
    [("general", "m6i.2xlarge", 8, 8, 32), ("memory", "r6i.2xlarge", 3, 8, 64), ("gpu", "g5.2xlarge", 1, 8, 32)];
const CLASSES: [(&str, i32); 3] =
    [("best-effort", -100), ("production", 1000), ("system-node-critical", 2_000_001_000)];
const EVERY_NODE: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];

/// Namespace, name, kind, position in `CLASSES`, millicores, MiB, and the position of each replica's node.
type Row = (&'static str, &'static str, Kind, usize, i64, i64, &'static [usize]);

const RUNNING: [Row; 12] = [
    ("kube-system", "kube-proxy", Kind::DaemonSet, 2, 100, 128, EVERY_NODE),
    ("monitoring", "log-agent", Kind::DaemonSet, 2, 100, 256, EVERY_NODE),
    ("kube-system", "coredns", Kind::Deployment, 2, 100, 128, &[0, 4]),
    ("shop", "storefront", Kind::Deployment, 1, 1000, 3072, &[0, 0, 1, 2, 3, 4, 5, 7]),
    ("shop", "checkout", Kind::Deployment, 1, 1500, 4096, &[0, 1, 2, 4, 6]),
    ("shop", "search", Kind::StatefulSet, 1, 1000, 10_240, &[1, 3, 5, 7]),
    ("data", "postgres", Kind::StatefulSet, 1, 4000, 20_480, &[8, 9]),
    ("data", "redis", Kind::StatefulSet, 1, 1000, 8192, &[8, 9, 10]),
    ("monitoring", "prometheus", Kind::StatefulSet, 1, 3000, 10_240, &[10]),
    ("analytics", "nightly-report", Kind::Job, 1, 2000, 4096, &[2, 6, 10]),
    ("previews", "branch-preview", Kind::Deployment, 0, 750, 2048, &[0, 3, 4, 4, 5, 7]),
    ("ml", "ranker", Kind::Deployment, 1, 4000, 16_384, &[11]),
];

/// What each row of `RUNNING` uses of its CPU and memory requests, in percent.
const USE: [(i64, i64); 12] = [
    (20, 45),
    (60, 70),
    (30, 40),
    (35, 50),
    (20, 40),
    (125, 75),
    (55, 85),
    (25, 60),
    (40, 80),
    (90, 70),
    (5, 25),
    (70, 65),
];

/// The first has the same requests, but no region, spot nodes, large limits or readings of use.
#[derive(Clone, Copy, PartialEq)]
enum Edition {
    First,
    Current,
}

pub(crate) fn workload() -> Workload {
    Workload::envelope(Resources::cpu_memory(1000, 4 * GIB), 1)
}

pub(crate) fn snapshot() -> Snapshot {
    let mut builder = nodes_and_pods(Edition::Current);
    for (&(namespace, name, _, _, cpu, mebibytes, nodes), (cpu_percent, memory_percent)) in RUNNING.iter().zip(USE) {
        for replica in 0..nodes.len() {
            builder.facts.objects.pod_readings.push(PodReading {
                namespace: namespace.into(),
                pod: format!("{name}-{replica}").into(),
                container: name.into(),
                cpu: cpu * cpu_percent / 100,
                memory: mebibytes * memory_percent / 100 * MIB,
            });
        }
    }
    builder.finish()
}

/// Links and files may hold the sample as it first was.
pub(crate) fn is_sample(other: &Snapshot) -> bool {
    *other == snapshot() || *other == nodes_and_pods(Edition::First).finish()
}

fn nodes_and_pods(edition: Edition) -> SnapshotBuilder {
    let mut builder = SnapshotBuilder::default();
    builder.facts.pod_list = Coverage::Complete;
    let class = |&(name, value): &(&str, i32)| PriorityClass { name: name.into(), value, ..PriorityClass::default() };
    builder.facts.priority_classes = CLASSES.iter().map(class).collect();
    for (pool, instance_type, count, cores, gibibytes) in POOLS {
        for at in 0..count {
            let mut node = node(pool, at, instance_type, Resources::cpu_memory(cores * 1000, gibibytes * GIB));
            if edition == Edition::Current {
                node.labels.insert("topology.kubernetes.io/region", REGION);
                let capacity_type = if SPOT_NODES.contains(&node.name.as_str()) { "SPOT" } else { "ON_DEMAND" };
                node.labels.insert("eks.amazonaws.com/capacityType", capacity_type);
            }
            builder.add_node(node);
        }
    }
    RUNNING.iter().for_each(|row| add_replicas(&mut builder, row, edition));
    builder
}

fn node(pool: &str, at: usize, instance_type: &str, machine: Resources) -> Node {
    let mut capacity = machine.with(DISK, 100 * GIB).with(PODS, 58);
    let mut taints = Vec::new();
    if pool == "gpu" {
        capacity.set(GPU, 1);
        taints.push(Taint { key: GPU.into(), ..Taint::default() });
    }
    let reserved = Resources::cpu_memory(90, 2 * GIB).with(DISK, 10 * GIB);
    let name = format!("{pool}-{}", at + 1);
    let labels = [
        (HOSTNAME_LABEL, &*name),
        (POOL_LABEL, pool),
        (INSTANCE_TYPE_LABEL, instance_type),
        (ZONE_LABEL, ZONES[at % 3]),
    ];
    Node {
        labels: labels.into_iter().collect(),
        taints,
        ..Node::new(&name, NodeSize::from_capacity(capacity, &reserved))
    }
}

fn add_replicas(
    builder: &mut SnapshotBuilder,
    &(namespace, name, kind, class, cpu, mebibytes, nodes): &Row,
    edition: Edition,
) {
    let mut requests = Resources::cpu_memory(cpu, mebibytes * MIB);
    let mut limits = Resources::default().with(CPU, 2 * cpu).with(MEMORY, mebibytes * MIB);
    if namespace == "previews" && edition == Edition::Current {
        limits.set(MEMORY, 24 * GIB);
    }
    let mut template = Template {
        namespace: namespace.into(),
        labels: Labels::from_iter([("app", name)]),
        owner: Some(Owner { kind, name: name.into() }),
        batch: kind == Kind::Job,
        priority: Some(CLASSES[class].1),
        priority_class: Some(CLASSES[class].0.into()),
        ..Template::default()
    };
    if namespace == "ml" {
        requests.set(GPU, 1);
    }
    if namespace == "ml" || kind == Kind::DaemonSet {
        template.tolerations.push(Toleration { key: GPU.into(), any_value: true, ..Toleration::default() });
    }
    let containers = vec![Container { name: name.into(), requests, limits, ..Container::default() }];
    let footprint = builder.share_footprint(Footprint { containers, ..Footprint::default() });
    let template = builder.share_template(template);
    for (replica, &at) in nodes.iter().enumerate() {
        let node = Some(builder.nodes()[at].name.clone());
        builder.add_pod(Pod {
            name: format!("{name}-{replica}").into(),
            id: "".into(),
            claims: Vec::new(),
            template: template.clone(),
            footprint: footprint.clone(),
            status: PodStatus { node, phase: Phase::Running, ..PodStatus::default() },
        });
    }
}
