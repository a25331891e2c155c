use nodefit_core::{DomainLimit, HOSTNAME_LABEL, HostPort, Kind, Labels, PodTerm, Selector, Workload, ZONE_LABEL};
use nodefit_sizing::{Basis, size};

use crate::{best, counts, on_node, workload};

fn labelled(name: &str, replicas: u32) -> Workload {
    let mut workload = workload(name, 100, 100, replicas);
    workload.template.labels = Labels::from_iter([("app", name)]);
    workload
}

fn term(app: &str, topology_key: &str) -> PodTerm {
    let selector = Some(Selector::of(Labels::from_iter([("app", app)])));
    PodTerm { topology_key: topology_key.into(), selector, ..PodTerm::default() }
}

#[test]
fn a_host_port_is_used_once_on_a_node() {
    let mut workloads = vec![labelled("a", 2), labelled("b", 3)];
    workloads.iter_mut().for_each(|w| w.template.host_ports.push(HostPort { port: 80, ..HostPort::default() }));
    assert_eq!(counts(&on_node(4000, 4000, workloads.clone())), [5; 3]);
    workloads[0].kind = Kind::DaemonSet;
    assert!(size(&on_node(4000, 4000, workloads)).unwrap_err().to_string().contains("the DaemonSet \"a\""));
}

#[test]
fn anti_affinity_binds_both_sides_and_only_in_its_namespace() {
    let mut workloads = vec![labelled("a", 2), labelled("b", 3)];
    workloads[0].template.pod_anti_affinity.push(term("b", HOSTNAME_LABEL));
    assert_eq!(counts(&on_node(4000, 4000, workloads.clone())), [2, 2, 4]);
    workloads[1].template.namespace = "other".into();
    assert_eq!(counts(&on_node(4000, 4000, workloads)), [1; 3]);
}

#[test]
fn distinct_hosts_is_a_limit_per_node() {
    let mut group = labelled("a", 5);
    group.template.domain_limits.push(DomainLimit { topology_key: None, limit: 1, selector: Selector::default() });
    assert_eq!(counts(&on_node(4000, 4000, vec![group])), [5; 3]);
}

#[test]
fn anti_affinity_between_zones_sets_the_number_of_zones() {
    let mut etcd = labelled("etcd", 3);
    etcd.keep_apart(ZONE_LABEL);
    let mut scenario = on_node(4000, 4000, vec![etcd]);
    assert_eq!(counts(&scenario), [3; 3]);
    assert_eq!(best(&scenario).layout.iter().map(|nodes| nodes.zone.unwrap()).collect::<Vec<_>>(), [1, 2, 3]);
    scenario.sizing.zones = Some(2);
    assert_eq!(size(&scenario).unwrap().unfit[0].message, "the workloads' rules need 3 zones");
}

#[test]
fn a_spread_constraint_does_not_cost_a_node_for_each_replica() {
    let mut web = labelled("web", 30);
    web.spread_over(HOSTNAME_LABEL);
    let option = best(&on_node(4000, 16_000, vec![web, workload("api", 500, 100, 8)]));
    assert_eq!((option.minimum_nodes, option.basis), (2, Basis::Simulated));
    assert!(option.recommended_nodes <= 3);
}

#[test]
fn a_full_node_that_blocks_a_spread_constraint_raises_the_count() {
    let mut web = labelled("web", 4);
    web.spread_over(HOSTNAME_LABEL);
    assert_eq!(counts(&on_node(4000, 16_000, vec![web, workload("batch", 4000, 100, 1)]))[1..], [5, 5]);
}

#[test]
fn pods_that_must_share_a_node_and_cannot_get_no_recommendation() {
    let mut workloads = vec![labelled("cache", 1), workload("web", 1000, 100, 4)];
    workloads[1].template.pod_affinity.push(term("cache", HOSTNAME_LABEL));
    assert!(
        size(&on_node(4000, 4000, workloads.clone())).unwrap().unfit[0].message.starts_with("no placement was found")
    );
    assert_eq!(counts(&on_node(4100, 4000, workloads)), [1; 3]);
}

#[test]
fn a_rule_that_cannot_be_followed_is_named() {
    let mut web = labelled("web", 3);
    web.keep_apart("rack");
    let report = size(&on_node(4000, 4000, vec![web])).unwrap();
    assert!(report.warnings[0].message.starts_with("web has a rule over rack"));
    assert_eq!(report.options[0].recommended_nodes, 3);
}

#[test]
fn node_selectors_make_pools_and_the_options_add_them_up() {
    let mut workloads = vec![labelled("a", 1), labelled("b", 1), labelled("c", 1), labelled("agent", 1)];
    workloads[0].template.node_selector.insert("disk", "ssd");
    workloads[1].template.node_selector.insert("kubernetes.io/os", "linux");
    workloads[3].template.node_selector.insert("disk", "ssd");
    workloads[3].kind = Kind::DaemonSet;
    let report = size(&on_node(4000, 4000, workloads)).unwrap();
    let pools = report.pools.iter().map(|pool| (pool.name.as_str(), pool.options[0].ledger[0].daemonsets));
    assert_eq!(pools.collect::<Vec<_>>(), [("disk=ssd", 100), ("default", 0)]);
    assert_eq!(report.options[0].recommended_nodes, 2);
}
