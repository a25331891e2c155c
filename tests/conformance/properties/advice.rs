//! Every ceiling and remedy is applied, and judged by a fresh planner.

use nodefit_core::{CPU, Edit, GIB, MEMORY, MIB, Ratio, RemedyKind, Resources, Scenario, Search, Slider, Verdict};

use crate::support::seeded::{Case, assert_often, for_each_case};

fn fits_with(case: &Case, scenario: &Scenario, change: impl FnOnce(&mut Scenario)) -> bool {
    let mut changed = scenario.clone();
    change(&mut changed);
    case.cluster.verdict(&changed) == Verdict::Fits
}

#[test]
fn each_ceiling_fits_and_one_unit_more_does_not() {
    let mut ceilings = 0;
    for_each_case(250, |case| {
        let scenario = case.any_scenario();
        let summary = case.cluster.summary(&scenario);
        for resource in [CPU, MEMORY] {
            let fits_at = |amount| fits_with(case, &scenario, |it| it.workloads[0].requests.set(resource, amount));
            match summary.ceiling.side(resource) {
                Some(ceiling) => {
                    assert!(fits_at(ceiling), "{resource} does not fit at its ceiling, {ceiling}");
                    assert!(!fits_at(ceiling + 1), "{resource} fits above its ceiling, {ceiling}");
                    ceilings += 1;
                }
                None => assert!(summary.verdict != Verdict::Fits || !fits_at(1), "no {resource} ceiling"),
            }
        }
    });
    assert_often("ceilings", ceilings, 50);
}

#[test]
fn each_corner_of_the_frontier_fits_and_cannot_grow() {
    let mut inside = 0;
    for_each_case(200, |case| {
        let scenario = Scenario::of(case.workload("new"));
        let fits_at = |cpu, memory| {
            fits_with(case, &scenario, |it| it.workloads[0].requests.overlay(&Resources::cpu_memory(cpu, memory)))
        };
        let corners = case.cluster.planner().frontier(&scenario);
        for corner in &corners {
            assert!(fits_at(corner.cpu, corner.memory), "{corner:?}");
            assert!(!fits_at(corner.cpu + 1, corner.memory) && !fits_at(corner.cpu, corner.memory + MIB), "{corner:?}");
        }
        // With pod affinity a smaller request can fit less: see `examples::known_faults`.
        if !scenario.workloads[0].template.pod_affinity.is_empty() {
            return;
        }
        for (cpu, memory) in [(100, GIB), (1000, 2 * GIB), (1500, 5 * GIB), (3000, GIB)] {
            let is_inside = corners.iter().any(|corner| cpu <= corner.cpu && memory <= corner.memory);
            assert_eq!(is_inside, fits_at(cpu, memory), "{cpu} and {memory} in {corners:?}");
            inside += usize::from(is_inside);
        }
    });
    assert_often("requests inside the frontier", inside, 100);
}

#[test]
fn a_sliders_track_shows_the_verdict_at_each_mark() {
    for_each_case(100, |case| {
        let scenario = Scenario::of(case.plain_workload("new"));
        for stretch in case.cluster.planner().track(&scenario, &Slider::Request(CPU.into()), 1, 10_000) {
            let mut moved = scenario.clone();
            moved.workloads[0].requests.set(CPU, stretch.up_to);
            assert_eq!(case.cluster.verdict(&moved), stretch.verdict, "{stretch:?}");
        }
    });
}

#[test]
fn every_remedy_fits_once_applied() {
    let mut kinds = Vec::new();
    for_each_case(400, |case| {
        let scenario = case.any_scenario();
        let report = case.cluster.report(&scenario);
        assert!(report.summary.verdict != Verdict::Fits || report.remedies.is_empty());
        for remedy in &report.remedies {
            assert!(fits_with(case, &scenario, |it| remedy.apply(it)), "{}", remedy.label);
            let resizes = matches!(remedy.kind, RemedyKind::Shrink | RemedyKind::AddNodes);
            assert!(report.summary.verdict != Verdict::WaitsForJobs || !resizes, "waiting is enough: {}", remedy.label);
            kinds.push(remedy.kind);
        }
    });
    for kind in
        [RemedyKind::Wait, RemedyKind::Shrink, RemedyKind::FewerReplicas, RemedyKind::Tolerate, RemedyKind::AddNodes]
    {
        assert!(kinds.contains(&kind), "{kind:?} was never offered");
    }
}

#[test]
fn the_nodes_offered_are_the_fewest_of_their_kind() {
    let mut offered = 0;
    for_each_case(200, |case| {
        let mut workload = case.workload("new");
        workload.replicas *= 7;
        let scenario = Scenario::of(workload);
        for remedy in case.cluster.planner().remedies(&scenario) {
            let mut fewer = scenario.clone();
            remedy.apply(&mut fewer);
            let counts = fewer.edits.iter_mut().filter_map(|edit| match edit {
                Edit::AddNodes { count, .. } => Some(count),
                _ => None,
            });
            // Zones are dealt nodes in turn, so the last of the fullest got the last node.
            if let Some(last) = counts.max_by_key(|count| **count) {
                *last -= 1;
                assert_ne!(case.cluster.verdict(&fewer), Verdict::Fits, "{}", remedy.label);
                offered += 1;
            }
        }
    });
    assert!(offered > 50);
}

#[test]
fn a_search_in_steps_finds_what_it_finds_at_once() {
    fn in_steps<T>(mut search: Search<T>, steps: &mut usize) -> T {
        std::iter::repeat_with(|| search.step()).inspect(|_| *steps += 1).flatten().next().unwrap()
    }
    let (mut slider_steps, mut remedy_steps) = (0, 0);
    for_each_case(100, |case| {
        let (scenario, planner) = (case.any_scenario(), case.cluster.planner());
        let track = in_steps(planner.track_search(&scenario, &Slider::CpuRatio, 100, 1600), &mut slider_steps);
        assert_eq!(track, planner.track(&scenario, &Slider::CpuRatio, 100, 1600));
        let ratio = in_steps(planner.smallest_ratio_search(&scenario), &mut slider_steps);
        assert_eq!(ratio, planner.smallest_ratio(&scenario));
        let mut search = planner.remedy_search(&scenario);
        remedy_steps += std::iter::repeat_with(|| search.step()).take_while(|is_over| !is_over).count();
        assert_eq!(search.finish(), planner.remedies(&scenario));

        // Two pieces of work that take turns share a planner's caches, as the page's answer and its report do.
        let other = case.cluster.planner();
        let (mut preparation, mut work) = (other.preparation(&scenario), other.report_in_steps(&scenario));
        let (mut answer, mut report) = (None, None);
        while answer.is_none() || report.is_none() {
            answer = answer.or_else(|| preparation.step());
            report = report.or_else(|| work.step());
        }
        assert_eq!(report.unwrap(), planner.report(&scenario));
        let summary = |answer: nodefit_core::Answer| answer.summary().clone();
        assert_eq!(answer.unwrap().map(summary), planner.evaluate(&scenario).map(summary));
    });
    assert!(slider_steps > 400 && remedy_steps > 400, "{slider_steps} and {remedy_steps} steps");
}

#[test]
fn a_plain_envelope_that_is_refused_gets_a_remedy() {
    let mut refused = 0;
    for_each_case(300, |case| {
        let mut workload = case.plain_workload("new");
        workload.requests.remove(crate::support::seeded::GPU);
        workload.template = Default::default();
        let report = case.cluster.ask(workload);
        let has_open_node = case.cluster.nodes.iter().any(|node| !node.cordoned && node.taints.is_empty());
        if report.summary.verdict.is_refusal() && has_open_node {
            assert!(!report.remedies.is_empty());
            refused += 1;
        }
    });
    assert_often("refusals", refused, 40);
}

#[test]
fn the_smallest_ratio_and_the_growth_ceiling_fit() {
    let (mut with_ratios, mut with_growth) = (0, 0);
    for_each_case(150, |case| {
        let scenario = case.any_scenario();
        let report = case.cluster.report(&scenario);
        if let Some(ratios) = report.smallest_ratio {
            let set = |it: &mut Scenario| {
                (it.policy.cpu_ratio, it.policy.memory_ratio) = (Some(ratios.cpu), Some(ratios.memory))
            };
            assert!(fits_with(case, &scenario, set), "{ratios:?}");
            with_ratios += 1;
        }
        if let Some(growth) = report.growth_ceiling {
            assert!(fits_with(case, &scenario, |it| it.growth = growth), "{growth}");
            assert!(report.summary.verdict != Verdict::Fits || growth >= Ratio::ONE, "{growth}");
            with_growth += 1;
        }
    });
    assert_often("smallest ratios", with_ratios, 10);
    assert_often("growth ceilings", with_growth, 10);
}

#[test]
fn the_requests_offered_in_place_of_a_ratio_fit_today() {
    let mut offered = 0;
    for_each_case(300, |case| {
        let today = Scenario::of(case.workload("new"));
        let mut scenario = today.clone();
        (scenario.policy.cpu_ratio, scenario.policy.memory_ratio) =
            (Some(Ratio::percent(200)), Some(Ratio::percent(150)));
        if let Some(requests) = case.cluster.summary(&scenario).requests_today {
            let requests: Resources = requests.iter().map(|(resource, &amount)| (resource, amount)).collect();
            assert!(fits_with(case, &today, |it| it.workloads[0].requests.overlay(&requests)), "{requests:?}");
            offered += 1;
        }
    });
    assert_often("requests offered", offered, 10);
}
