//! P3 to P12: preemption and gangs under Armada and under Kubernetes. Node sizes are Armada's `base` unless stated.

use std::sync::Arc;

use nodefit_core::{
    ArmadaClass, ArmadaConfig, ArmadaJob, Code, FloatingResource, Gang, Kind, Node, PODS, Planner, Resources, Scenario,
    SharedPool, Summary, Template, Verdict, Workload,
};
use nodefit_import::{Importer, read_workloads};

use crate::support::cluster::{Cluster, PodSpec, cpu_memory, envelope, labelled, node, pod, size};
use crate::support::recordings::repository;

const RACK: &str = "example.com/rack";

fn class_name(priority: i32, preemptible: bool) -> String {
    format!("{priority}-{}", if preemptible { "preemptible" } else { "firm" })
}

fn armada(nodes: impl IntoIterator<Item = Node>, pods: impl IntoIterator<Item = PodSpec>) -> Cluster {
    let class =
        |priority, preemptible| ArmadaClass { name: class_name(priority, preemptible).into(), priority, preemptible };
    let mut cluster = Cluster::new(nodes, pods);
    cluster.facts.armada = Some(ArmadaConfig {
        priority_classes: [2, 3, 100, 1000].iter().flat_map(|&at| [class(at, true), class(at, false)]).collect(),
        default_class: class_name(2, false).into(),
        class_override: None,
        indexed_labels: vec![RACK.into()],
        floating: vec![FloatingResource { name: "lic".into(), pool: "default".into(), quantity: 1000 }],
        non_armada_minimum: Resources::default(),
        ..ArmadaConfig::default()
    });
    cluster
}

fn template(priority: i32, preemptible: bool) -> Template {
    let armada = Some(Box::new(ArmadaJob { preemptible: Some(preemptible), ..ArmadaJob::default() }));
    Template {
        priority_class: Some(class_name(priority, preemptible).into()),
        armada,
        batch: true,
        ..Template::default()
    }
}

fn running(name: &str, requests: &str, priority: i32, preemptible: bool) -> PodSpec {
    pod(name, "a", requests).with(|pod| pod.template = template(priority, preemptible))
}

fn job(requests: &str, priority: i32) -> Workload {
    Workload { kind: Kind::ArmadaJob, template: template(priority, false), ..envelope(requests, 1) }
}

fn gang(requests: &str, members: u32, uniform_by: Option<&str>) -> Workload {
    let gang = Some(Gang { id: "run".into(), uniform_by: uniform_by.map(Into::into) });
    Workload { replicas: members, gang, ..job(requests, 2) }
}

/// How many are evicted to start it now; `None` when it cannot start now.
fn victims(summary: &Summary) -> Option<usize> {
    let count = summary.preemption.as_ref().map_or(0, |preemption| preemption.victims.len());
    assert_eq!(count > 0, summary.verdict == Verdict::FitsWithPreemption);
    matches!(summary.verdict, Verdict::Fits | Verdict::FitsWithPreemption).then_some(count)
}

fn warns_of(summary: &Summary, words: &str) -> bool {
    summary.warnings.iter().any(|warning| warning.message.contains(words))
}

fn full_node(preemptible: bool) -> Cluster {
    armada([node("a", "5/64Gi")], running("job", "1/1Gi", 2, preemptible).times(5))
}

#[test]
fn p3_a_higher_priority_never_over_packs_a_node() {
    let report = full_node(false).ask(job("1/1Gi", 3));
    assert_eq!(victims(&report.summary), None);
    assert_eq!(report.nodes[0].reasons[0].code, Code::HeldByNonPreemptible);
}

#[test]
fn p4_preemptible_jobs_give_way() {
    assert_eq!(victims(&full_node(true).ask(job("1/1Gi", 3)).summary), Some(1));
}

#[test]
fn p5_fair_share_preemption_is_never_a_fit() {
    let summary = full_node(true).ask(job("1/1Gi", 2)).summary;
    assert_eq!(victims(&summary), None);
    assert!(warns_of(&summary, "fair"), "{:?}", summary.warnings);

    let equals = pod("equal", "a", "1/1Gi").times(5);
    assert_eq!(victims(&Cluster::new([node("a", "5/64Gi")], equals).ask(envelope("1/1Gi", 1)).summary), None);
}

#[test]
fn p6_only_preemptible_room_can_be_had() {
    let pods = running("soft", "1/1Gi", 100, true).times(4).into_iter().chain([running("firm", "3/1Gi", 100, false)]);
    let cluster = armada([node("a", "8/64Gi")], pods);
    let found = ["1/1Gi", "5/1Gi", "6/1Gi"].map(|requests| victims(&cluster.ask(job(requests, 1000)).summary));
    assert_eq!(found, [Some(0), Some(4), None]);
}

#[test]
fn p7_pod_slots_are_a_resource_only_when_the_config_says_so() {
    let mut cluster = armada([node("a", "64/256Gi")], running("job", "100m/1Gi", 2, false).times(110));
    let unlimited = cluster.ask(job("1/1Gi", 3)).summary;
    assert_eq!(unlimited.verdict, Verdict::Fits);
    assert!(warns_of(&unlimited, "pod"), "{:?}", unlimited.warnings);

    cluster.facts.armada.as_mut().unwrap().respect_pod_limits = true;
    let limited = cluster.ask(job("1/1Gi", 3));
    assert_eq!((victims(&limited.summary), limited.nodes[0].reasons[0].resource.as_deref()), (None, Some(PODS)));
}

#[test]
fn p8_other_pods_take_their_requests_or_the_minimum() {
    let mut cluster = armada([node("a", "16/64Gi")], [pod("agent", "a", "300m/1Gi")]);
    cluster.facts.armada.as_mut().unwrap().non_armada_minimum = ArmadaConfig::default().non_armada_minimum;
    assert_eq!(cluster.ask(job("1/1Gi", 1000)).nodes[0].free.as_ref().map(cpu_memory), Some(size("15/63Gi")));
}

fn racks(last_cpu: u32) -> Cluster {
    let nodes = [("a1", 10), ("a2", 6), ("b1", 8), ("b2", last_cpu)];
    armada(nodes.map(|(name, cpu)| labelled(node(name, &format!("{cpu}/64Gi")), RACK, &name[..1])), [])
}

#[test]
fn p9_a_gang_lands_in_one_rack() {
    let summary = racks(8).ask(gang("4/1Gi", 4, Some(RACK))).summary;
    let landings: Vec<_> = summary.workloads[0].nodes.iter().map(|at| (at.node.as_str(), at.replicas)).collect();
    assert_eq!((summary.verdict, landings), (Verdict::Fits, vec![("b1", 2), ("b2", 2)]));
}

#[test]
fn p10_no_rack_holds_it_though_the_cluster_would() {
    let uniform = racks(7).ask(gang("4/1Gi", 4, Some(RACK))).summary;
    assert_eq!((victims(&uniform), uniform.max_replicas), (None, Some(3)));
    let anywhere = racks(7).ask(gang("4/1Gi", 4, None)).summary;
    assert_eq!((anywhere.verdict, anywhere.max_replicas), (Verdict::Fits, Some(6)));
}

#[test]
fn p11_a_floating_resource_limits_the_whole_gang() {
    let ask = |members, used| {
        let pools = vec![SharedPool { name: "lic".into(), total: None, used }];
        racks(8).report(&Scenario { pools, ..Scenario::of(gang("1/1Gi lic=10", members, None)) }).summary
    };
    assert_eq!(ask(3, Some(970)).verdict, Verdict::Fits);
    assert!(ask(4, Some(970)).verdict.is_refusal());
    assert_eq!(ask(3, None).verdict, Verdict::Unverified);
}

#[test]
fn p12_never_preempting_protects_nobody() {
    let pods =
        pod("old", "a", "1/1Gi").with(|pod| (pod.template.priority, pod.template.never_preempts) = (Some(100), true));
    let cluster = Cluster::new([node("a", "4/16Gi")], pods.times(4));
    let mut workload = envelope("1/1Gi", 1);
    workload.template.priority = Some(1000);
    assert_eq!(victims(&cluster.ask(workload.clone()).summary), Some(1));
    workload.template.never_preempts = true;
    assert_eq!(victims(&cluster.ask(workload).summary), None);
}

#[test]
fn the_armada_sample_fits_in_rack_b_by_preempting_one_job() {
    let read = |file: &str| std::fs::read(repository().join("tests/samples/armada").join(file)).unwrap();
    let mut importer = Importer::for_snapshot();
    for file in ["snapshot.json", "scheduler-config.yaml"] {
        importer.read(file, &read(file)).unwrap();
    }
    let snapshot = Arc::new(importer.finish().unwrap().snapshot);
    let workloads = read_workloads("gang-job.yaml", &read("gang-job.yaml")).unwrap().workloads;
    let pools = vec![SharedPool { name: "solver-licences".into(), total: None, used: Some(0) }];
    let summary =
        Planner::new(snapshot.clone()).report(&Scenario { workloads, pools, ..Scenario::default() }).unwrap().summary;
    assert_eq!(victims(&summary), Some(1));
    assert_eq!((summary.pools[0].needed, summary.pools[0].total), (30, 40));
    for landing in summary.workloads.iter().flat_map(|workload| &workload.nodes) {
        let node = snapshot.nodes().iter().find(|node| node.name == landing.node).unwrap();
        assert_eq!(node.labels.get(RACK).unwrap(), "b");
    }
}
