//! Ceilings and remedies obey every gate. The clusters are the recorded ones, and the questions are seeded.

use fastrand::Rng;
use nodefit_core::{CPU, Edit, GIB, Gate, MEMORY, MIB, Planner, RemedyKind, Resources, Scenario, Slider, Verdict};

use super::recorded::open;
use crate::support::planner_with_selectors;
use crate::support::recordings::{kubernetes_gates, test_each};
use crate::support::seeded::assert_often;

fn for_each_question(mut test: impl FnMut(&Planner, &Scenario)) {
    let mut rng = Rng::with_seed(14);
    test_each(&kubernetes_gates(), |recording| {
        let (planner, recorded) = open(recording);
        for replicas in [1, rng.u32(2..=4), rng.u32(5..=12)] {
            let mut scenario = recorded.clone();
            scenario.workloads[0].replicas = replicas;
            if rng.bool() {
                scenario.workloads[0].requests.set(CPU, rng.i64(1..=12) * 250);
            }
            if rng.bool() {
                scenario.workloads[0].requests.set(MEMORY, rng.i64(1..=12) * GIB / 2);
            }
            if rng.u8(0..4) == 0 {
                let node = rng.choice(planner.snapshot().nodes()).unwrap().name.clone();
                scenario.edits.push(Edit::Drain { node });
            }
            test(&planner, &scenario);
        }
    });
}

/// A fresh planner judges it, so that nothing remembered can.
fn verdict_with(planner: &Planner, scenario: &Scenario, change: impl FnOnce(&mut Scenario)) -> Verdict {
    let mut changed = scenario.clone();
    change(&mut changed);
    planner_with_selectors((**planner.snapshot()).clone()).verdict(&changed).unwrap()
}

#[test]
fn each_ceiling_fits_and_one_unit_more_does_not() {
    let mut gates = Vec::new();
    for_each_question(|planner, scenario| {
        let summary = planner.evaluate(scenario).unwrap().summary().clone();
        for resource in [CPU, MEMORY] {
            let fits_at = |amount| {
                verdict_with(planner, scenario, |it| it.workloads[0].requests.set(resource, amount)) == Verdict::Fits
            };
            let Some(ceiling) = summary.ceiling.side(resource) else {
                assert!(summary.verdict != Verdict::Fits || !fits_at(1), "no {resource} ceiling for {scenario:?}");
                continue;
            };
            assert!(fits_at(ceiling), "{resource} does not fit at its ceiling, {ceiling}, for {scenario:?}");
            assert!(!fits_at(ceiling + 1), "{resource} fits above its ceiling, {ceiling}, for {scenario:?}");
            gates.extend(summary.ceiling_gates.get(resource).copied());
        }
    });
    for gate in [Gate::Nodes, Gate::Quota, Gate::LimitRange] {
        assert_often(gate.label(), gates.iter().filter(|&&it| it == gate).count(), 5);
    }
}

#[test]
fn each_corner_of_the_frontier_fits_and_cannot_grow() {
    let mut corners = 0;
    for_each_question(|planner, scenario| {
        let fits_at = |cpu, memory| {
            let size = Resources::cpu_memory(cpu, memory);
            verdict_with(planner, scenario, |it| it.workloads[0].requests.overlay(&size)) == Verdict::Fits
        };
        for corner in planner.frontier(scenario) {
            assert!(fits_at(corner.cpu, corner.memory), "{corner:?} for {scenario:?}");
            let can_grow = fits_at(corner.cpu + 1, corner.memory) || fits_at(corner.cpu, corner.memory + MIB);
            assert!(!can_grow, "{corner:?} can grow for {scenario:?}");
            corners += 1;
        }
    });
    assert_often("corners", corners, 50);
}

#[test]
fn a_sliders_track_shows_the_verdict_at_each_mark() {
    for_each_question(|planner, scenario| {
        for (slider, most) in [(Slider::Request(CPU.into()), 10_000), (Slider::Replicas, 30)] {
            for stretch in planner.track(scenario, &slider, 1, most) {
                let verdict = verdict_with(planner, scenario, |it| slider.set(it, stretch.up_to));
                assert_eq!(verdict, stretch.verdict, "{stretch:?} of {slider:?}");
            }
        }
    });
}

#[test]
fn every_remedy_fits_once_applied() {
    let mut kinds = Vec::new();
    for_each_question(|planner, scenario| {
        for remedy in planner.remedies(scenario) {
            assert_eq!(verdict_with(planner, scenario, |it| remedy.apply(it)), Verdict::Fits, "{}", remedy.label);
            kinds.push(remedy.kind);
        }
    });
    for kind in [RemedyKind::Shrink, RemedyKind::FewerReplicas, RemedyKind::AddNodes, RemedyKind::RaiseQuota] {
        assert_often(&format!("{kind:?}"), kinds.iter().filter(|&&it| it == kind).count(), 5);
    }
}
