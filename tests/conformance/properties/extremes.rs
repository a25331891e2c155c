//! Huge values never wrap or panic. Tests are built with overflow checks, so a wrap is a panic here.

use nodefit_core::{CPU, MAX_REPLICAS, MEMORY, NodeSize, PODS, Ratio, Resources, Scenario, ScenarioError, Verdict};

use crate::support::cluster::{Cluster, envelope, node, pod};
use crate::support::seeded::for_each_case;

const HUGE: [i64; 4] = [i64::MAX, i64::MAX - 1, i64::MAX / 2 + 1, 1 << 53];

#[test]
fn huge_amounts_anywhere_give_an_answer_with_no_negative_figure() {
    for_each_case(100, |case| {
        let mut scenario = case.any_scenario();
        for _ in 0..3 {
            let (resource, amount) = (case.pick(&[CPU, MEMORY]), case.pick(&HUGE));
            match case.rng.u8(0..6) {
                0 => case.cluster.pods.iter_mut().for_each(|pod| pod.requests.set(resource, amount)),
                1 => scenario.workloads[0].requests.set(resource, amount),
                2 => scenario.policy.reserved.set(resource, amount),
                3 => scenario.policy.memory_ratio = Some(case.pick(&["1000000", "0.000001"]).parse().unwrap()),
                4 => scenario.workloads[0].template.priority = Some(case.pick(&[i32::MAX, i32::MIN])),
                _ => case.cluster.nodes.iter_mut().for_each(|node| {
                    node.size = NodeSize::from_allocatable(
                        node.size.allocatable().clone().with(resource, amount),
                        Resources::default(),
                    );
                }),
            }
        }
        let planner = case.cluster.planner();
        let report = planner.report(&scenario).unwrap();
        for node in &report.nodes {
            let amounts = [Some(&node.schedulable), node.requested.as_ref(), node.free.as_ref(), Some(&node.limits)];
            assert!(amounts.into_iter().flatten().flat_map(|all| all.iter()).all(|(_, &amount)| amount >= 0));
        }
        let answer = planner.evaluate(&scenario).unwrap();
        let totals = answer.totals(&(0..answer.node_count()).collect::<Vec<_>>());
        assert!(totals.iter().all(|line| line.capacity >= 0 && line.steady >= 0 && line.workload >= 0));
        assert!(planner.frontier(&scenario).iter().all(|corner| corner.cpu >= 0 && corner.memory >= 0));
        planner.readiness(&scenario).unwrap();
    });
}

#[test]
fn requests_whose_sum_would_wrap_leave_no_room() {
    let hogs = pod("hog", "a", "0/7Ei").times(3);
    assert_ne!(Cluster::new([node("a", "4/16Gi")], hogs).ask(envelope("1/1Gi", 1)).summary.verdict, Verdict::Fits);
    assert_eq!(Cluster::new([node("a", "4/7Ei")], []).ask(envelope("1m/6Ei", 3)).summary.verdict, Verdict::TooLarge);
}

#[test]
fn a_count_that_would_wrap_is_never_small() {
    let slots = format!("4/16Gi {PODS}={}", i64::MAX);
    let summary =
        Cluster::new(["a", "b", "c"].map(|name| node(name, &slots)), []).summary(&Scenario::of(envelope("0/0", 1000)));
    assert_eq!(summary.verdict, Verdict::Fits);
    assert!(summary.max_replicas.is_none_or(|most| most >= MAX_REPLICAS.into()));
}

#[test]
fn too_many_replicas_are_refused_by_name() {
    let planner = Cluster::new([node("a", "4/16Gi")], []).planner();
    let mut surging = envelope("1/1Gi", 1);
    surging.surge = u32::MAX;
    let grown = Scenario { growth: Ratio::percent(u32::MAX / 100), ..Scenario::of(envelope("1/1Gi", 100_000)) };
    for scenario in [Scenario::of(envelope("1/1Gi", u32::MAX)), Scenario::of(surging), grown] {
        assert_eq!(planner.verdict(&scenario), Err(ScenarioError::TooManyReplicas));
    }
}
