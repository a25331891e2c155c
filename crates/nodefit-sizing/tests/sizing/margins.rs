use nodefit_core::{CPU, Kind, PODS, Ratio, Resources, Scenario, Workload};
use nodefit_sizing::{Outcome, SizingError, size};

use crate::{best, counts, on_node, workload};

/// Seven nodes' worth, at 75% of their CPU.
fn seven() -> Scenario {
    on_node(4000, 16_000, vec![workload("web", 1500, 100, 14)])
}

#[test]
fn small_pods_that_arrive_first_can_block_a_large_one() {
    let scenario = on_node(4000, 16_000, vec![workload("small", 1000, 100, 4), workload("large", 4000, 100, 1)]);
    assert_eq!(counts(&scenario), [2, 2, 5]);
}

#[test]
fn spares_and_zones_are_in_all_three_counts() {
    let mut scenario = seven();
    scenario.sizing.spare_nodes = 1;
    assert_eq!(counts(&scenario), [8; 3]);
    scenario.sizing.zones = Some(3);
    assert_eq!(counts(&scenario), [9; 3]);
    scenario.sizing.survive_zone_loss = true;
    assert_eq!(counts(&scenario), [12; 3]);
}

#[test]
fn the_utilisation_target_counts_daemonsets() {
    let mut scenario = seven();
    scenario.sizing.utilisation = Some(75);
    assert_eq!(counts(&scenario), [7; 3]);
    scenario.sizing.daemonsets = Some(Resources::cpu_memory(1, 0));
    assert_eq!(counts(&scenario), [8; 3]);
    scenario.sizing.daemonsets = Some(Resources::cpu_memory(1000, 0));
    scenario.sizing.utilisation = Some(25);
    assert_eq!(size(&scenario).unwrap().unfit[0].message, "its DaemonSets alone reach the utilisation target");
}

#[test]
fn an_installs_daemonset_runs_on_every_node() {
    let mut scenario = seven();
    scenario.workloads.push(Workload { kind: Kind::DaemonSet, ..workload("agent", 1001, 10, 1) });
    assert_eq!(counts(&scenario), [14; 3]);
    let ledger = best(&scenario).ledger;
    let taken = |resource| ledger.iter().find(|line| line.resource == resource).unwrap().daemonsets;
    assert_eq!((taken(CPU), taken(PODS)), (1001, 1));
}

#[test]
fn growth_autoscaling_and_surge_add_replicas() {
    let mut scenario = seven();
    scenario.workloads[0].autoscaler_max = Some(20);
    scenario.workloads[0].surge = 2;
    (scenario.autoscale, scenario.growth) = (true, Ratio::percent(150));
    assert_eq!(counts(&scenario), [16; 3]);
}

#[test]
fn a_planned_count_is_told_apart_by_what_is_proved() {
    let mut scenario = on_node(4000, 16_000, vec![workload("small", 1000, 100, 4), workload("large", 4000, 100, 1)]);
    for (nodes, outcome) in [(1, Outcome::ProvedImpossible), (4, Outcome::DependsOnOrder), (5, Outcome::Enough)] {
        scenario.sizing.planned_nodes = Some(nodes);
        assert_eq!(best(&scenario).planned.unwrap().outcome, outcome);
        assert_eq!(size(&scenario).unwrap().is_satisfied(), nodes == 5);
    }
    scenario.sizing.spare_nodes = 1;
    assert_eq!(best(&scenario).planned.unwrap().message, "every pod runs, but the margins asked for take 6");
    assert!(!size(&scenario).unwrap().is_satisfied());
}

#[test]
fn a_million_replicas_are_sized_and_more_are_refused() {
    let mut scenario =
        on_node(4000, 16_000, vec![workload("a", 1500, 100, 600_000), workload("b", 1000, 900, 400_000)]);
    assert_eq!(counts(&scenario)[..2], [325_000; 2]);
    scenario.workloads[1].replicas += 1;
    assert!(size(&scenario).unwrap_err().to_string().contains("1000000 replicas"));
}

#[test]
fn extreme_settings_are_refused_or_sized_without_overflow() {
    let with = |change: fn(&mut Scenario)| {
        let mut scenario = seven();
        change(&mut scenario);
        size(&scenario).map(|report| report.options.len())
    };
    assert_eq!(with(|s| s.sizing.zones = Some(0)), Err(SizingError::Zones));
    assert_eq!(with(|s| s.sizing.utilisation = Some(0)), Err(SizingError::Utilisation));
    assert_eq!(with(|s| s.workloads.clear()), Err(SizingError::NoWorkloads));
    assert_eq!(with(|s| s.sizing.node = None), Err(SizingError::NoNodes));
    assert_eq!(with(|s| s.sizing.spare_nodes = u32::MAX), Ok(1));
    assert_eq!(with(|s| s.workloads[0].requests = Resources::cpu_memory(i64::MAX, i64::MAX)), Ok(0));
    assert_eq!(with(|s| s.workloads[0].requests = Resources::default()), Ok(1));
    assert_eq!(with(|s| s.sizing.daemonsets = Some(Resources::cpu_memory(i64::MAX, 0))), Ok(0));
    assert_eq!(with(|s| s.sizing.node = Some(Resources::cpu_memory(1 << 59, 1 << 59).with(PODS, 1 << 59))), Ok(1));
}
