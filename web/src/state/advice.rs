//! Answers that are too slow for a frame. They are worked out one at a time, and only when their inputs change.

use std::rc::{Rc, Weak};

use nodefit_core::{
    CPU, Ceilings, Corner, MEMORY, Planner, Ratio, Ratios, Readiness, Remedy, Resources, Scenario, Slider, Stretch,
    Verdict, manifest_floor,
};

use super::{Cluster, Work, sliders};

#[derive(Default)]
pub(crate) struct Advice {
    pub fixes: Cached<Fixes>,
    pub frontier: Cached<Vec<Corner>>,
    pub largest: Cached<Option<Largest>>,
    pub growth_ceiling: Cached<Option<Ratio>>,
    pub readiness: Cached<Option<Readiness>>,
    /// In the order of [`sliders::ALL`].
    tracks: [Cached<Vec<Stretch>>; sliders::ALL.len()],
}

#[derive(Default)]
pub(crate) struct Fixes {
    pub remedies: Vec<Remedy>,
    pub smallest_ratio: Option<Ratios>,
}

/// The corner of the frontier that is nearest the workload in shape.
pub(crate) struct Largest {
    pub corner: Corner,
    /// What to write in the first container. At a corner, both sides hold together.
    pub container: Ceilings,
}

/// A value that stays on show, out of date, until its successor is ready.
#[derive(Default)]
pub(crate) struct Cached<T> {
    pub value: T,
    inputs: Inputs,
}

#[derive(Default)]
struct Inputs {
    cluster: Weak<Cluster>,
    scenario: Scenario,
}

impl Inputs {
    fn are(&self, cluster: &Rc<Cluster>, scenario: &Scenario) -> bool {
        self.cluster.as_ptr() == Rc::as_ptr(cluster) && self.scenario == *scenario
    }
}

impl<T> Cached<T> {
    pub(crate) fn is_for(&self, work: &Work) -> bool {
        self.inputs.are(&work.cluster, &work.scenario)
    }

    /// Works the value out unless it is up to date, and says whether it did.
    fn refresh(&mut self, cluster: &Rc<Cluster>, scenario: &Scenario, work_out: &dyn Fn(&Planner) -> T) -> bool {
        let is_stale = !self.inputs.are(cluster, scenario);
        if is_stale {
            self.value = work_out(&cluster.planner);
            self.inputs = Inputs { cluster: Rc::downgrade(cluster), scenario: scenario.clone() };
        }
        is_stale
    }
}

impl Advice {
    pub(crate) fn track(&self, slider: &Slider) -> &[Stretch] {
        sliders::ALL.iter().position(|known| known == slider).map_or(&[], |at| &self.tracks[at].value)
    }

    /// Brings one answer up to date, the most wanted first. False when all of them were.
    pub(crate) fn step(&mut self, Work { cluster, scenario }: &Work, with_readiness: bool) -> bool {
        let is_install = scenario.workloads.len() > 1;
        let any_size = sliders::without(scenario, &[sliders::CPU_REQUEST, sliders::MEMORY_REQUEST]);
        let any_growth = sliders::without(scenario, &[Slider::Growth]);
        let mut tracks =
            sliders::ALL.iter().zip(&mut self.tracks).filter(|(slider, _)| **slider != Slider::Growth || is_install);

        self.fixes.refresh(cluster, scenario, &|planner| fixes(planner, scenario))
            || (with_readiness
                && self.readiness.refresh(cluster, scenario, &|planner| planner.readiness(scenario).ok()))
            || self.frontier.refresh(cluster, &any_size, &|planner| planner.frontier(scenario))
            || self.largest.refresh(cluster, scenario, &|planner| largest(planner, scenario, &self.frontier.value))
            || (is_install
                && self.growth_ceiling.refresh(cluster, &any_growth, &|planner| planner.growth_ceiling(scenario)))
            || tracks.any(|(slider, track)| {
                let scale = sliders::scale(cluster, slider);
                let others = sliders::without(scenario, std::slice::from_ref(slider));
                track.refresh(cluster, &others, &|planner| planner.track(scenario, slider, scale.low(), scale.high()))
            })
    }
}

fn fixes(planner: &Planner, scenario: &Scenario) -> Fixes {
    match planner.verdict(scenario) {
        Ok(Verdict::Fits) | Err(_) => Fixes::default(),
        Ok(_) => Fixes { remedies: planner.remedies(scenario), smallest_ratio: planner.smallest_ratio(scenario) },
    }
}

fn largest(planner: &Planner, scenario: &Scenario, frontier: &[Corner]) -> Option<Largest> {
    let asked = scenario.focused()?.effective_requests();
    let times = |amount: i64, resource| amount as f64 / asked.amount(resource).max(1) as f64;
    let scaled = |corner: &Corner| times(corner.cpu, CPU).min(times(corner.memory, MEMORY));
    let corner = frontier.iter().max_by(|a, b| scaled(a).total_cmp(&scaled(b)))?.clone();

    let mut there = scenario.clone();
    there.focused_mut()?.requests.overlay(&Resources::cpu_memory(corner.cpu, corner.memory));
    let answer = planner.evaluate(&there).ok().filter(|answer| answer.summary().verdict == Verdict::Fits)?;
    let summary = answer.summary();
    // A ceiling there may lie beyond the corner, but the rest of the pod takes the same share of both.
    let in_container = |resource, amount: i64| {
        let rest = summary.ceiling.side(resource)? - summary.container_ceiling.side(resource)?;
        Some(manifest_floor(resource, amount - rest))
    };
    let sides = [(CPU, corner.cpu), (MEMORY, corner.memory)];
    let container =
        sides.into_iter().map(|(resource, amount)| (resource.into(), in_container(resource, amount))).collect();
    Some(Largest { corner, container })
}
