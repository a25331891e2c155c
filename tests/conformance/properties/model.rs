//! The engine against the slow model, and against itself.

use nodefit_core::{Coverage, Resources, Scenario, Verdict, Workload};

use crate::support::oracle::World;
use crate::support::seeded::{Case, for_each_case};

#[test]
fn counts_and_feasible_nodes_agree_with_the_slow_model() {
    for_each_case(300, |case| {
        let workload = case.workload("new");
        let mut scenario = Scenario::of(workload.clone());
        scenario.policy = case.any_scenario().policy;
        let (report, world) = (case.cluster.report(&scenario), World::of(&case.cluster, &scenario));
        assert_eq!(report.feasible_nodes, world.feasible_nodes(&workload.template, &workload.requests));
        let most = world.fill(&workload.template, &workload.requests);
        let depends_on_order = report.summary.warnings.iter().any(|warning| warning.code.contains("order"));
        if !depends_on_order {
            assert_eq!(report.summary.max_replicas, Some(most));
        }
        assert_eq!(
            report.summary.verdict == Verdict::Fits,
            report.summary.max_replicas >= Some(workload.replicas.into())
        );
        assert_eq!(report.nodes.iter().map(|node| node.replicas).sum::<Option<u64>>(), report.summary.max_replicas);
    });
}

/// The first verdict that holds, each tried by filling a copy of the cluster.
fn obvious_verdict(case: &Case, workload: &Workload) -> Option<Verdict> {
    let fits_without = |is_gone: &dyn Fn(&crate::support::cluster::PodSpec) -> bool| {
        let mut world = World::of(&case.cluster, &Scenario::default());
        world.pods.retain(|pod| !is_gone(pod));
        world.fill(&workload.template, &workload.requests) >= workload.replicas.into()
    };
    let is_outranked = |priority| priority < workload.template.priority;
    if fits_without(&|_| false) {
        Some(Verdict::Fits)
    } else if fits_without(&|pod| is_outranked(pod.template.priority)) {
        Some(Verdict::FitsWithPreemption)
    } else if fits_without(&|pod| pod.template.batch) {
        Some(Verdict::WaitsForJobs)
    } else if fits_without(&|pod| pod.template.batch || is_outranked(pod.template.priority)) {
        // It needs both waiting and eviction, which has no verdict of its own.
        None
    } else if fits_without(&|_| true) {
        Some(Verdict::OverCommitted)
    } else {
        Some(Verdict::TooLarge)
    }
}

#[test]
fn verdicts_agree_with_the_slow_model() {
    let mut seen = Vec::new();
    for_each_case(600, |case| {
        let mut workload = case.plain_workload("new");
        (workload.template.node_selector, workload.template.host_ports) = Default::default();
        case.cluster.nodes.iter_mut().for_each(|node| (node.taints, node.cordoned) = Default::default());
        let verdict = case.cluster.verdict(&Scenario::of(workload.clone()));
        match obvious_verdict(case, &workload) {
            Some(obvious) => assert_eq!(verdict, obvious),
            None => assert!(matches!(verdict, Verdict::WaitsForJobs | Verdict::OverCommitted), "{verdict:?}"),
        }
        seen.push(verdict);
    });
    seen.sort();
    seen.dedup();
    assert_eq!(seen.len(), 5, "{seen:?}");
}

#[test]
fn the_order_of_pods_is_irrelevant() {
    for_each_case(60, |case| {
        let scenario = case.any_scenario();
        let before = case.cluster.report(&scenario);
        case.rng.shuffle(&mut case.cluster.pods);
        assert_eq!(case.cluster.report(&scenario), before);
    });
}

#[test]
fn a_planner_that_has_answered_other_questions_gives_the_same_answer() {
    for_each_case(50, |case| {
        let used = case.cluster.planner();
        let mut scenario = case.any_scenario();
        for _ in 0..6 {
            let other = case.any_scenario();
            match case.rng.u8(0..5) {
                0 => scenario.policy = other.policy,
                1 => scenario.edits = other.edits,
                2 => scenario.workloads = other.workloads,
                3 => scenario.workloads[0].template = other.workloads[0].template.clone(),
                _ => scenario.workloads[0].requests = other.workloads[0].requests.clone(),
            }
            let fresh = case.cluster.summary(&scenario);
            assert_eq!(used.verdict(&scenario), Ok(fresh.verdict));
            assert_eq!(used.evaluate(&scenario).unwrap().summary(), &fresh);
        }
    });
}

#[test]
fn the_verdict_today_ignores_ratios_and_edits() {
    for_each_case(200, |case| {
        let scenario = case.any_scenario();
        let today = Scenario { workloads: scenario.workloads.clone(), ..Scenario::default() };
        assert_eq!(case.cluster.summary(&scenario).verdict_today, case.cluster.verdict(&today));
    });
}

#[test]
fn partial_input_never_fits() {
    for_each_case(300, |case| {
        let mut scenario = case.any_scenario();
        scenario.workloads.retain(|workload| workload.resize.is_none());
        if scenario.workloads.is_empty() {
            scenario.workloads.push(Workload::envelope(Resources::cpu_memory(1, 1), 1));
        }
        let whole = case.cluster.verdict(&scenario);
        case.cluster.pods.truncate(case.rng.usize(0..=case.cluster.pods.len()));
        match case.rng.u8(0..3) {
            0 => case.cluster = case.cluster.clone().without_pod_list(),
            1 => case.cluster.facts.pod_list = Coverage::Partial,
            _ => case.cluster.facts.gaps.push("A pod could not be read.".into()),
        }
        let summary = case.cluster.summary(&scenario);
        assert!(!matches!(summary.verdict, Verdict::Fits | Verdict::FitsWithPreemption));
        assert!(summary.ceiling.iter().all(|(_, side)| side.is_none()), "{:?}", summary.ceiling);
        if let [Workload { template, .. }] = scenario.workloads.as_slice()
            && template.spread.is_empty()
        {
            assert!(whole != Verdict::Fits || !summary.verdict.is_refusal(), "{:?}", summary.verdict);
        }
    });
}
