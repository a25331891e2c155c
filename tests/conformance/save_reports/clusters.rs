//! Adds to a seeded cluster what the slow model does not cover, and turns it into one of each platform.

use nodefit_core::{
    ArmadaClass, ArmadaConfig, ArmadaJob, CORES, CPU, Container, Coverage, CubeConfig, CubeMaster, CubeNode,
    CubeRatios, CubeTypeSettings, Cubelet, DISK, DisruptionBudget, Envelope, FloatingResource, Footprint, GIB,
    HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, Kind, Labels, LargeSandboxes, MEMORY, MIB, Name, Namespace, Node, NodeSize,
    NomadConfig, NomadJob, NomadNode, NomadScheduler, Owner, PODS, POOL_LABEL, Phase, Platform, Pod, PriorityClass,
    Ratio, Resources, RuntimeClass, Selector, Snapshot, SnapshotBuilder, Taint, TaintEffect, Template, Toleration,
    Usage, Warning, ZONE_LABEL,
};

use crate::support::cluster::{NOW, PodSpec, pod};
use crate::support::seeded::{Case, GPU, RACK_LABEL};
use crate::templates::{self, Vocabulary};

pub(crate) const LICENCES: &str = "example.com/licence";

pub(crate) fn vary(case: &mut Case, platform: Platform) -> Snapshot {
    let mut nodes = std::mem::take(&mut case.cluster.nodes);
    let mut pods = std::mem::take(&mut case.cluster.pods);
    // Reports list at most 50 nodes, and at most 32 are tried as the first.
    if case.chance(2) && platform != Platform::CubeSandbox {
        let copies = 70usize.div_ceil(nodes.len());
        multiply(&mut nodes, &mut pods, copies);
    } else if nodes.len() < 4 && case.chance(50) {
        multiply(&mut nodes, &mut pods, 2);
    }
    for node in &mut nodes {
        vary_node(case, node);
    }
    add_fillers(case, &nodes, &mut pods);
    let vocabulary = Vocabulary::of(nodes.iter(), pods.iter().map(|pod| &pod.template));
    for replicas in pods.chunk_by_mut(|left, right| left.template == right.template) {
        vary_replicas(case, replicas, &vocabulary, platform);
    }
    match platform {
        Platform::Kubernetes => add_kubernetes_objects(case, &pods),
        Platform::Armada => make_armada(case),
        Platform::Nomad => make_nomad(case, &mut nodes),
        Platform::CubeSandbox => make_cube(case, &mut nodes, &mut pods),
    }
    if case.chance(22) {
        hide_something(case, &mut nodes, &mut pods);
    }

    let mut builder = SnapshotBuilder::default();
    builder.facts = case.cluster.facts.clone();
    for node in nodes {
        builder.add_node(node);
    }
    for PodSpec { name, template, requests, status } in pods {
        let mut footprint = Footprint::of(requests);
        if case.chance(20) {
            let Container { requests, limits, .. } = &mut footprint.containers[0];
            *limits = requests.iter().map(|(resource, amount)| (resource.clone(), amount * 2)).collect();
        }
        let (template, footprint) = (builder.share_template(template), builder.share_footprint(footprint));
        builder.add_pod(Pod { name: name.into(), template, footprint, status, ..Pod::default() });
    }
    builder.finish()
}

fn multiply(nodes: &mut Vec<Node>, pods: &mut Vec<PodSpec>, copies: usize) {
    let (first_nodes, first_pods) = (nodes.clone(), pods.clone());
    for copy in 1..copies {
        let renamed = |name: &Name| Name::from(format!("{name}-{copy}"));
        for mut node in first_nodes.iter().cloned() {
            node.name = renamed(&node.name);
            node.labels.insert(HOSTNAME_LABEL, node.name.clone());
            nodes.push(node);
        }
        for mut pod in first_pods.iter().cloned() {
            pod.name = format!("{}-{copy}", pod.name);
            pod.status.node = pod.status.node.as_ref().map(renamed);
            pod.status.nominated_node = pod.status.nominated_node.as_ref().map(renamed);
            pods.push(pod);
        }
    }
}

fn vary_node(case: &mut Case, node: &mut Node) {
    let mut allocatable = node.size.allocatable().clone();
    if case.chance(75) {
        allocatable.set(DISK, case.pick(&[20, 100]) * GIB);
    }
    if case.chance(5) {
        allocatable.remove(PODS);
    }
    let mut capacity = Resources::default();
    if case.chance(50) {
        capacity = allocatable.clone();
        capacity.add(&Resources::cpu_memory(100, GIB / 2));
    }
    node.labels.insert(INSTANCE_TYPE_LABEL, if allocatable.amount(CPU) > 4000 { "large" } else { "small" });
    node.size = NodeSize::from_allocatable(allocatable, capacity);
    if case.chance(70) {
        node.labels.insert(POOL_LABEL, case.pick(&["default", "default", "default", "batch"]));
    }
    if case.chance(4) {
        node.labels.remove(ZONE_LABEL);
    }
    if case.chance(6) {
        node.taints.push(Taint { key: "spot".into(), value: "yes".into(), effect: case.pick(&TaintEffect::ALL) });
    }
    node.not_ready = case.chance(5);
    if case.chance(15) {
        node.live = Resources::cpu_memory(case.pick(&[100, 1900]), case.pick(&[1, 3]) * GIB);
    }
}

/// Pods with no rules, placed without a look at the room, so that some nodes are crowded and a few over-packed.
fn add_fillers(case: &mut Case, nodes: &[Node], pods: &mut Vec<PodSpec>) {
    for at in 0..case.pick(&[0, 0, 1, 2, 3]) {
        let (name, requests) = (format!("filler{at}"), case.pick(&["100m/256Mi", "500m/1Gi", "1/1Gi", "750m/2Gi"]));
        let (kind, priority) = (case.pick(&[Kind::Job, Kind::StatefulSet]), case.pick(&[-10, 0, 0, 100]));
        for replica in 0..case.rng.usize(1..=nodes.len() + 1) {
            let mut filler = pod(&format!("{name}-{replica}"), &case.pick(nodes).name, requests).of(kind, &name);
            filler.template.labels.insert("app", name.as_str());
            filler.template.priority = Some(priority);
            filler.status.started = Some(NOW - case.rng.i64(0..5) * 3600);
            pods.push(filler);
        }
    }
    if case.chance(12) {
        pods.push(pod("waiting", "", case.pick(&["1/1Gi", "32/1Gi"])).pending_for(case.pick(&[5, 7200])));
    }
    if case.chance(10) {
        pods.push(pod("proxy", &nodes[0].name, "100m/128Mi").of(Kind::StaticPod, "proxy"));
    }
    if case.chance(4) {
        let mut machine = pod("virt-launcher-vm", &nodes[0].name, "100m/1Gi");
        machine.template.labels.insert("kubevirt.io", "virt-launcher");
        pods.push(machine);
    }
    if case.chance(3) {
        pods.push(pod("stray", "gone", "1/1Gi"));
    }
}

fn vary_replicas(case: &mut Case, replicas: &mut [PodSpec], vocabulary: &Vocabulary, platform: Platform) {
    let mut template = replicas[0].template.clone();
    let mut extra = Resources::default();
    if case.chance(30) {
        template.namespace = case.pick(&["shop", "kube-system"]).into();
    }
    if case.chance(40) {
        template.labels.insert("version", case.pick(&["1", "2"]));
    }
    if case.chance(6) && !template.is_node_bound() {
        template.owner = None;
    }
    match platform {
        Platform::Kubernetes | Platform::CubeSandbox => {
            if case.chance(30) {
                template.priority_class = Some(case.pick(&["low", "high"]).into());
            }
            if case.chance(3) {
                template.priority = None;
            }
            if case.chance(15) {
                templates::add_kubernetes_rule(case, &mut template, vocabulary);
            }
        }
        Platform::Armada if case.chance(65) && !template.is_node_bound() => {
            let gang = case.chance(25).then(|| "queue/running".into());
            let preemptible = case.pick(&[None, Some(true), Some(true), Some(false)]);
            template.armada = Some(Box::new(ArmadaJob {
                preemptible,
                pool: case.chance(30).then(|| "cpu".into()),
                gang,
                ..ArmadaJob::default()
            }));
            template.priority_class =
                case.pick(&[None, Some("armada-default"), Some("low"), Some("middle")]).map(Name::from);
            template.batch = true;
        }
        Platform::Armada => {}
        Platform::Nomad => {
            template = as_allocation(case, template, vocabulary);
            if case.chance(12) {
                extra.set(CORES, 1);
            }
        }
    }
    for replica in replicas {
        replica.template = template.clone();
        replica.requests.add(&extra);
        replica.status.terminating = case.chance(6);
        replica.status.crash_looping = case.chance(2);
        replica.status.restarts = case.pick(&[0, 0, 0, 0, 0, 0, 1, 12]);
        if case.chance(3) {
            replica.status.phase = Phase::Pending;
        }
    }
}

fn as_allocation(case: &mut Case, template: Template, vocabulary: &Vocabulary) -> Template {
    let is_system = template.is_node_bound();
    let scheduler = match (is_system, template.batch) {
        (true, _) => NomadScheduler::System,
        (false, true) => NomadScheduler::Batch,
        (false, false) => NomadScheduler::Service,
    };
    let kind = if is_system { Kind::DaemonSet } else { Kind::NomadGroup };
    let mut allocation = Template {
        namespace: template.namespace,
        labels: template.labels,
        owner: template.owner.map(|owner| Owner { kind, ..owner }),
        batch: template.batch,
        priority: case.pick(&[None, Some(10), Some(20), Some(20), Some(41), Some(50), Some(80)]),
        host_ports: template.host_ports,
        nomad: Some(Box::new(NomadJob { scheduler, allocated: true, pool: Some("all".into()), ..NomadJob::default() })),
        ..Template::default()
    };
    if case.chance(25) {
        templates::add_nomad_rule(case, &mut allocation, vocabulary);
    }
    allocation
}

fn add_kubernetes_objects(case: &mut Case, pods: &[PodSpec]) {
    let mut facts = case.cluster.facts.clone();
    if case.chance(70) {
        for (name, value) in [("low", -5), ("middle", 500), ("high", 2000), ("polite", 2000)] {
            let global_default = name == "middle" && case.chance(30);
            let never_preempts = name == "polite";
            facts.priority_classes.push(PriorityClass { name: name.into(), value, global_default, never_preempts });
        }
    }
    if case.chance(70) {
        facts.runtime_classes.push(RuntimeClass {
            name: "sandbox".into(),
            overhead: Resources::cpu_memory(250, 120 * MIB),
            node_selector: if case.chance(50) { Labels::from_iter([("disk", "ssd")]) } else { Labels::default() },
            tolerations: vec![Toleration { key: "dedicated".into(), any_value: true, ..Toleration::default() }],
        });
    }
    if case.chance(60) {
        for (name, team) in [("default", "web"), ("shop", "web"), ("kube-system", "platform")] {
            facts.namespaces.push(Namespace {
                name: name.into(),
                labels: Labels::from_iter([("team", team)]),
                ..Namespace::default()
            });
        }
    }
    for (at, pod) in pods.iter().enumerate() {
        if case.chance(15) {
            facts.budgets.push(DisruptionBudget {
                namespace: pod.template.namespace.clone(),
                name: format!("budget{at}").into(),
                selector: case.chance(95).then(|| Selector::of(pod.template.labels.clone())),
                allowed: case.pick(&[0, 0, 1, 2]),
                disrupted: if case.chance(15) { vec![pod.name.as_str().into()] } else { Vec::new() },
                ..DisruptionBudget::default()
            });
        }
    }
    if case.chance(10) {
        let requests = case.chance(80).then(|| Resources::cpu_memory(1000, 2 * GIB));
        facts.envelope = Some(Envelope { source: "shop/jobs-manager".into(), requests });
    }
    case.cluster.facts = facts;
}

fn make_armada(case: &mut Case) {
    if case.chance(25) {
        return;
    }
    let mut config = ArmadaConfig::default();
    for (name, priority, preemptible) in [("low", 10, true), ("middle", 500, true), ("high", 30_000, false)] {
        config.priority_classes.push(ArmadaClass { name: name.into(), priority, preemptible });
    }
    if case.chance(50) {
        config.class_override = None;
    }
    if case.chance(50) {
        config.non_armada_minimum = Resources::cpu_memory(case.pick(&[0, 250]), 0);
    }
    if case.chance(20) {
        config.supported_resources.retain(|resource| resource != GPU);
    }
    if case.chance(10) {
        config.unmodelled.push("awayNodeTypes".into());
    }
    for pool in ["cpu", "gpu"] {
        if case.chance(45) {
            let quantity = case.pick(&[2, 8]);
            config.floating.push(FloatingResource { name: LICENCES.into(), pool: pool.into(), quantity });
        }
    }
    config.respect_pod_limits = case.chance(50);
    config.indexed_labels = vec![ZONE_LABEL.into(), case.pick(&[RACK_LABEL, "disk"]).into()];
    config.largest_gang = case.pick(&[4, 1000, 1000]);
    case.cluster.facts.armada = Some(config);
}

fn make_nomad(case: &mut Case, nodes: &mut [Node]) {
    let (exact, detailed) = (case.chance(88), case.chance(75));
    for node in nodes {
        node.taints.clear();
        let mut allocatable = node.size.allocatable().clone();
        let core_mhz = if exact { case.pick(&[500, 1000]) } else { 0 };
        if exact {
            allocatable.set(CORES, allocatable.amount(CPU) / core_mhz);
        }
        node.size = NodeSize::from_allocatable(allocatable, node.size.capacity().clone());
        if detailed {
            node.labels.insert("attr.kernel.version", case.pick(&["5.15.0", "6.1.0-rc1", "6.8.2"]));
            if case.chance(85) {
                node.labels.insert("meta.tags", case.pick(&["ssd,fast", "ssd", "hdd"]));
            }
        }
        let drivers = if case.chance(85) { vec!["docker".into(), "exec".into()] } else { vec!["exec".into()] };
        node.nomad = Some(Box::new(NomadNode {
            id: format!("id-{}", node.name).into(),
            detailed,
            exact,
            drivers: (exact || detailed).then_some(drivers),
            addresses: case.pick(&[1, 1, 2]),
            closed_ports: if case.chance(15) { vec![[22, 22], [8000, 8090]] } else { Vec::new() },
            core_mhz,
        }));
    }
    let all = vec![NomadScheduler::Service, NomadScheduler::Batch, NomadScheduler::System];
    let preempting = case.pick(&[None, Some(all.clone()), Some(all.clone()), Some(all), Some(Vec::new())]);
    case.cluster.facts.platform = Platform::Nomad;
    case.cluster.facts.nomad = Some(NomadConfig { preempting, spread: case.chance(30), jobs: Vec::new() });
}

fn make_cube(case: &mut Case, nodes: &mut [Node], pods: &mut Vec<PodSpec>) {
    let are_bare_hosts = case.chance(35);
    pods.clear();
    for node in nodes {
        node.taints.clear();
        let (cpu, memory) = (case.pick(&[8000, 16_000, 64_000]), case.pick(&[8, 32, 128]) * GIB);
        let mut size = Resources::cpu_memory(cpu, memory);
        if case.chance(50) {
            size.set(PODS, case.pick(&[4, 100]));
        }
        let host = if case.chance(60) { Resources::cpu_memory(cpu / 2, memory / 5 * 4) } else { Resources::default() };
        node.size = NodeSize::from_allocatable(size, if are_bare_hosts { Resources::default() } else { host });
        let quarters = case.rng.i64(0..=5);
        node.usage = Usage::Reported;
        node.reported_held = Resources::cpu_memory(cpu * quarters / 4, memory * quarters / 4).with(PODS, quarters);
        if !are_bare_hosts {
            node.cube = Some(Box::new(CubeNode {
                memory_total: case.chance(30).then_some(memory / 2),
                cpu_percent: Some(Ratio::percent(case.pick(&[1000, 1000, 1000, 7900, 8000]))),
                disk_percent: Some(Ratio::percent(case.pick(&[1000, 1000, 9000]))),
                metrics_at: Some(NOW - case.pick(&[0, 0, 0, 0, 100, 7200])),
            }));
        }
    }
    let master = CubeMaster {
        all: cube_settings(case),
        by_type: if case.chance(40) { vec![("small".into(), cube_settings(case))] } else { Vec::new() },
        filters: case
            .chance(30)
            .then(|| case.pick(&["cpu mem disk", "cpu", "mem"]).split(' ').map(Name::from).collect()),
        has_unknown_filters: false,
        ignore_booked: case.chance(8),
        request_limit: if case.chance(15) { Resources::cpu_memory(4000, 16 * GIB) } else { Resources::default() },
        max_cpu_percent: case.chance(20).then_some(Ratio::percent(9000)),
        max_disk_percent: case.chance(20).then_some(Ratio::percent(9500)),
        metrics_timeout: case.chance(15).then_some(60),
    };
    let mut config = CubeConfig { master: case.chance(75).then_some(master), cubelets: Vec::new() };
    for _ in 0..case.pick(&[0, 1, 1, 2]) {
        let limits = if case.chance(40) { Resources::cpu_memory(16_000, 32 * GIB) } else { Resources::default() };
        config.cubelets.push(Cubelet { limits, ratios: cube_ratios(case), factors: cube_ratios(case) });
    }
    case.cluster.facts.pod_list = Coverage::Missing;
    if are_bare_hosts && case.chance(50) {
        case.cluster.facts.tabular = true;
    } else {
        case.cluster.facts.platform = Platform::CubeSandbox;
        case.cluster.facts.cube = Some(config);
    }
}

fn cube_ratios(case: &mut Case) -> CubeRatios {
    let mut ratio = || case.chance(50).then(|| Ratio::percent(case.pick(&[100, 150, 300])));
    CubeRatios { cpu: ratio(), memory: ratio() }
}

fn cube_settings(case: &mut Case) -> CubeTypeSettings {
    let marks = Resources::cpu_memory(16_000, 32 * GIB);
    CubeTypeSettings {
        ratios: case.chance(50).then(|| cube_ratios(case)),
        reserve: case.chance(40).then_some(GIB),
        reserve_share: case.chance(20).then_some(Ratio::percent(20)),
        sandbox_cap: case.chance(20).then_some(6),
        cap_share: case.chance(20).then_some(Ratio::percent(80)),
        large: case.chance(40).then(|| LargeSandboxes { marks, below: case.chance(30) }),
    }
}

/// Leaves out one of the things that real inputs leave out.
fn hide_something(case: &mut Case, nodes: &mut [Node], pods: &mut Vec<PodSpec>) {
    match case.rng.u8(0..9) {
        0 => {
            pods.clear();
            case.cluster.facts.pod_list = Coverage::Missing;
            case.cluster.facts.tabular |= case.chance(40) && case.cluster.facts.platform == Platform::Kubernetes;
        }
        1 => {
            pods.truncate(pods.len() / 2);
            case.cluster.facts.pod_list = Coverage::Partial;
        }
        2 => case.cluster.facts.gaps.push("A pod could not be read.".into()),
        3 => case.cluster.facts.warnings.push(Warning::new("skipped", "host0 has a field that was not read.")),
        4 | 5 => {
            for pod in pods.iter_mut() {
                let Template { namespace, owner, .. } = pod.template.clone();
                pod.template = Template { namespace, owner, opaque: true, ..Template::default() };
            }
            report_totals(case, nodes, pods);
        }
        6 | 7 => {
            report_totals(case, nodes, pods);
            pods.truncate(case.pick(&[0, pods.len() / 2]));
            case.cluster.facts.pod_list = Coverage::Missing;
        }
        _ => {
            for node in nodes {
                node.leeway = Resources::cpu_memory(case.pick(&[0, 10, 500]), case.pick(&[MIB, GIB / 2]));
            }
        }
    }
}

fn report_totals(case: &mut Case, nodes: &mut [Node], pods: &[PodSpec]) {
    for node in nodes {
        node.usage = case.pick(&[Usage::Reported, Usage::Reported, Usage::Reported, Usage::Reported, Usage::AtLeast]);
        node.reported_held.add(&Resources::cpu_memory(case.pick(&[0, 0, 300]), 0).with(PODS, 0));
        for pod in pods.iter().filter(|pod| pod.status.node.as_ref() == Some(&node.name)) {
            node.reported_held.add(&pod.requests.clone().with(PODS, 1));
        }
        node.reported_limits.set(MEMORY, node.reported_held.amount(MEMORY) * 3);
    }
}
