//! Several workloads at once.

use nodefit_core::{HOSTNAME_LABEL, Kind, Proof, Ratio, RemedyKind, Report, Scenario, Verdict, Workload};

use crate::support::cluster::{Cluster, envelope, node};

fn two_nodes() -> Cluster {
    Cluster::new([node("a", "4/16Gi"), node("b", "4/16Gi")], [])
}

fn install(workloads: impl IntoIterator<Item = Workload>) -> Scenario {
    let named = |(at, workload)| Workload { name: format!("w{at}").into(), ..workload };
    Scenario { workloads: workloads.into_iter().enumerate().map(named).collect(), ..Scenario::default() }
}

fn placed(report: &Report) -> Vec<u32> {
    report.summary.workloads.iter().map(|workload| workload.placed).collect()
}

fn depends_on_order(report: &Report) -> bool {
    report.summary.warnings.iter().any(|warning| warning.code == "order-dependent")
}

#[test]
fn spreading_small_pods_first_can_shut_out_a_large_one() {
    let (small, large) = (envelope("1/1Gi", 2), envelope("4/1Gi", 1));
    let small_first = two_nodes().report(&install([small.clone(), large.clone()]));
    assert!(small_first.summary.verdict.is_refusal());
    assert_eq!((small_first.summary.proof, placed(&small_first)), (Some(Proof::OrderDependent), vec![2, 0]));
    assert_eq!(small_first.remedies[0].kind, RemedyKind::Reorder);

    let large_first = two_nodes().report(&install([large, small]));
    assert_eq!((large_first.summary.verdict, depends_on_order(&large_first)), (Verdict::Fits, true));
}

#[test]
fn an_install_with_room_to_spare_does_not_depend_on_order() {
    let report = two_nodes().report(&install([envelope("1/1Gi", 2), envelope("2/1Gi", 1)]));
    assert_eq!((report.summary.verdict, depends_on_order(&report)), (Verdict::Fits, false));
}

#[test]
fn a_refusal_is_proved_where_totals_would_allow_it() {
    // 7.6 of 8 CPUs, but no node holds two of these.
    let report = two_nodes().report(&install([envelope("2500m/1Gi", 2), envelope("2600m/1Gi", 1)]));
    assert_eq!((report.summary.verdict, report.summary.proof), (Verdict::TooLarge, Some(Proof::Impossible)));
}

#[test]
fn a_daemon_set_takes_its_room_on_every_node_first() {
    let agent = Workload { kind: Kind::DaemonSet, ..envelope("500m/1Gi", 1) };
    let report = two_nodes().report(&install([envelope("1/1Gi", 1), agent]));
    assert_eq!((placed(&report), report.summary.max_replicas), (vec![1, 2], Some(6)));
    assert_eq!(report.summary.ceiling.side("cpu"), Some(3500));
}

#[test]
fn a_pod_waits_for_the_neighbour_that_arrives_after_it() {
    let mut cache = envelope("1/1Gi", 1);
    cache.keep_apart(HOSTNAME_LABEL);
    let mut client = envelope("1/1Gi", 1);
    client.template.pod_affinity = cache.template.pod_anti_affinity.clone();
    let report = two_nodes().report(&install([client, cache]));
    assert_eq!(report.summary.verdict, Verdict::Fits);
    assert_eq!(report.summary.workloads[0].nodes, report.summary.workloads[1].nodes);
}

#[test]
fn growth_and_the_autoscalers_maximum_scale_the_replicas() {
    let scenario = install([Workload { autoscaler_max: Some(7), ..envelope("1/1Gi", 2) }, envelope("1/1Gi", 2)]);
    assert_eq!(two_nodes().report(&scenario).growth_ceiling, Some(Ratio::percent(200)));
    assert_eq!(placed(&two_nodes().report(&Scenario { growth: Ratio::percent(110), ..scenario.clone() })), [3, 3]);
    assert_eq!(placed(&two_nodes().report(&Scenario { autoscale: true, ..scenario })), [7, 1]);
}

#[test]
fn tasks_per_node_means_whole_shares_and_one_remainder() {
    let cluster = Cluster::new([node("a", "4/16Gi"), node("b", "2/16Gi"), node("c", "2/16Gi")], []);
    let job = |tasks| cluster.ask(Workload { tasks_per_node: Some(3), ..envelope("1/1Gi", tasks) }).summary;
    assert_eq!((job(5).verdict, job(5).max_replicas), (Verdict::Fits, Some(5)));
    assert!(job(6).verdict.is_refusal());
}
