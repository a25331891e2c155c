//! The figures of the sales engineer's and the docs author's guides.

use nodefit_core::{CPU, HOSTNAME_LABEL, MIB, NodePool, Provider, Resources, Scenario, Workload};
use nodefit_sizing::{Outcome, size};

use crate::{best, counts, on_provider, workload};

fn webservice() -> Workload {
    Workload { name: "webservice".into(), ..Workload::envelope(Resources::cpu_memory(4000, 5_000_000_000), 9) }
}

fn sidekiq() -> Workload {
    Workload { name: "sidekiq".into(), ..Workload::envelope(Resources::cpu_memory(900, 2_000_000_000), 8) }
}

fn reference(provider: Provider, instance: &str, workload: Workload) -> Scenario {
    let mut scenario = on_provider(provider, &[instance], vec![workload]);
    scenario.sizing.planned_nodes = Some(3);
    scenario
}

#[test]
fn gitlabs_reference_holds_exactly_nine_webservice_pods() {
    let option = best(&reference(Provider::Eks, "c5.4xlarge", webservice()));
    assert_eq!((option.allocatable.amount(CPU), option.ledger[0].room), (15_890, 15_695));
    assert_eq!((option.lower_bound, option.minimum_nodes, option.recommended_nodes), (3, 3, 3));
    assert_eq!((option.layout[0].nodes, option.layout[0].pods[0].replicas), (3, 3));
    assert_eq!(option.layout[0].stranded.amount(CPU), 3695);
    assert_eq!(option.density[0].ceiling.amount(CPU), 5231);
    assert_eq!(option.planned.unwrap().outcome, Outcome::Enough);
}

#[test]
fn on_eight_vcpus_it_takes_nine_nodes_unless_the_pods_shrink() {
    let option = best(&on_provider(Provider::Eks, &["c5.2xlarge"], vec![webservice()]));
    assert_eq!((option.ledger[0].room, option.recommended_nodes, option.nodes_by_totals), (7715, 9, 5));
    let fix = &option.near_misses[0];
    assert_eq!((fix.requests.amount(CPU), fix.per_node, fix.recommended_nodes), (3857, 2, 5));
}

#[test]
fn losing_a_node_leaves_six_of_nine_and_a_fourth_restores_them() {
    let mut scenario = on_provider(Provider::Eks, &["c5.4xlarge"], vec![webservice()]);
    assert_eq!(best(&scenario).after_node_loss.unwrap().message, "at most 6 of 9 webservice pods (67%) run");
    scenario.sizing.spare_nodes = 1;
    assert_eq!(counts(&scenario), [4, 4, 4]);
    assert_eq!(best(&scenario).after_node_loss.unwrap().outcome, Outcome::Enough);
}

#[test]
fn sidekiq_survives_a_loss_on_eks_and_not_on_gke() {
    let eks = best(&reference(Provider::Eks, "m5.xlarge", sidekiq()));
    assert_eq!((eks.density[0].per_node, eks.after_node_loss.unwrap().outcome), (4, Outcome::Enough));
    let gke = best(&reference(Provider::Gke, "n1-standard-4", sidekiq()));
    assert_eq!((gke.density[0].per_node, gke.after_node_loss.unwrap().at_most[0].replicas), (3, 6));
}

#[test]
fn each_pool_gets_its_own_instance_type() {
    let mut scenario = on_provider(Provider::Eks, &[], vec![webservice(), sidekiq()]);
    let pool = |name: &str, instance: &str| NodePool {
        name: name.into(),
        workloads: vec![name.into()],
        instances: vec![instance.into()],
        planned_nodes: None,
    };
    scenario.sizing.pools = vec![pool("webservice", "c5.4xlarge"), pool("sidekiq", "m5.xlarge")];
    assert_eq!(size(&scenario).unwrap().headline, "Buy 3 × c5.4xlarge for webservice, 2 × m5.xlarge for sidekiq.");
}

#[test]
fn mimirs_ingester_fits_four_vcpus_on_eks_and_misses_by_34m_on_gke() {
    let mut ingester = workload("ingester", 3500, 8192, 3);
    ingester.keep_apart(HOSTNAME_LABEL);
    let eks = best(&on_provider(Provider::Eks, &["m5.xlarge"], vec![ingester.clone()]));
    assert_eq!((eks.ledger[0].room, eks.recommended_nodes), (3725, 3));

    let mut gke = on_provider(Provider::Gke, &["n2-standard-4"], vec![ingester]);
    let report = size(&gke).unwrap();
    assert_eq!(report.unfit[0].message, "ingester misses by 34m CPU: a node leaves 3466m CPU");
    assert!(!report.is_satisfied());
    gke.sizing.daemonsets = Some(Resources::cpu_memory(218, 320 * MIB));
    assert_eq!(best(&gke).ledger[0].room, 3702);
}
