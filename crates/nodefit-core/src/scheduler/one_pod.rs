//! Choosing a node for one pod, with kube-scheduler's own whole-number scores, so that nodes tie where they really do.
//!
//! A node scores up to 100 for the share of CPU and memory left, up to 100 for how even those shares are, and up to 200
//! for having few of the controller's other replicas on it and in its zone. With the first two equal, a node with no
//! such replica beats one that has one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cycle_state::CycleState;
use super::{PodGroup, SchedulingContext, Simulation};
use crate::Name;
use crate::cluster::Domains;
use crate::framework::Scoring;
use crate::model::ZONE_LABEL;
use crate::report::Cause;

/// In a large cluster the scheduler scores only the first nodes that pass.
pub(super) const SAMPLE: usize = 100;
/// Where few pass, a smaller sample will do once this many nodes have been asked.
const MOST_ASKED: usize = 4 * SAMPLE;
/// The `maxSkew` of the scheduler's default spread over nodes, and over zones.
const DEFAULT_SKEWS: [f64; 2] = [3.0, 5.0];

/// What is left to chance in one rehearsal. Run 0 leaves nothing: it always takes the first of the choices.
#[derive(Clone)]
pub(crate) struct Chance {
    generator: Option<fastrand::Rng>,
    /// Where the next sample of nodes starts.
    next_node: usize,
    /// The fewest nodes that any pod could choose from.
    pub fewest_choices: usize,
    pub(super) preemptions: usize,
}

impl Chance {
    pub(crate) fn of_run(run: u32) -> Self {
        let generator = (run > 0).then(|| fastrand::Rng::with_seed(run.into()));
        Self { generator, next_node: 0, fewest_choices: usize::MAX, preemptions: 0 }
    }

    pub(crate) fn is_first_run(&self) -> bool {
        self.generator.is_none()
    }

    /// It draws no `usize`, which would differ between wasm and native code.
    pub(crate) fn below(&mut self, choices: u32) -> u32 {
        self.generator.as_mut().map_or(0, |generator| generator.u32(..choices))
    }

    pub(super) fn go_on_from(&mut self, node: usize) {
        self.next_node = node;
    }

    pub(super) fn sample_start(&self, nodes: usize) -> usize {
        if nodes <= SAMPLE { 0 } else { self.next_node % nodes }
    }
}

/// Where a controller's replicas run.
#[derive(Clone, Default)]
pub(crate) struct Siblings {
    /// Where they ran at the start, which many runs share. The counts here are then the changes since.
    pub at_start: Option<Rc<Self>>,
    by_node: FxHashMap<usize, i32>,
    by_zone: FxHashMap<usize, i32>,
}

impl Siblings {
    /// One arrives, with a `delta` of 1, or leaves, with -1.
    pub(crate) fn add(&mut self, zones: &Domains, node: usize, delta: i32) {
        *self.by_node.entry(node).or_default() += delta;
        if let Some(zone) = zones.of(node) {
            *self.by_zone.entry(zone).or_default() += delta;
        }
    }

    fn on_node(&self, node: usize) -> i32 {
        self.by_node.get(&node).unwrap_or(&0) + self.at_start.as_ref().map_or(0, |start| start.on_node(node))
    }

    fn in_zone(&self, zone: usize) -> i32 {
        self.by_zone.get(&zone).unwrap_or(&0) + self.at_start.as_ref().map_or(0, |start| start.in_zone(zone))
    }

    /// For each of `nodes`, out of 100.
    fn scores(&self, zones: &Domains, nodes: &[usize]) -> Vec<i64> {
        let mut distinct_zones = Vec::new();
        for zone in nodes.iter().map(|&node| zones.of(node)) {
            if !distinct_zones.contains(&zone) {
                distinct_zones.push(zone);
            }
        }
        let weights = [nodes.len(), distinct_zones.len()].map(|domains| (domains as f64 + 2.0).ln());
        let crowding = |part: usize, count: i32| f64::from(count.max(0)) * weights[part] + DEFAULT_SKEWS[part] - 1.0;
        let of_zone = |zone: &Option<usize>| (*zone, zone.map_or(0.0, |zone| crowding(1, self.in_zone(zone))));
        let by_zone: Vec<_> = distinct_zones.iter().map(of_zone).collect();
        let mut scores = Vec::with_capacity(nodes.len());
        for &node in nodes {
            let in_zone = by_zone.iter().find(|(zone, _)| *zone == zones.of(node)).map_or(0.0, |(_, score)| *score);
            scores.push((crowding(0, self.on_node(node)) + in_zone + 0.5) as i64);
        }
        let (least, most) = (scores.iter().copied().min().unwrap_or(0), scores.iter().copied().max().unwrap_or(1));
        for score in &mut scores {
            *score = (100.0 * (most + least - *score) as f64 / most as f64) as i64;
        }
        scores
    }
}

impl SchedulingContext {
    pub(crate) fn zones(&self) -> Rc<Domains> {
        self.domains(Some(&Name::new_static(ZONE_LABEL)))
    }
}

impl Simulation<'_> {
    /// Whether the API server would create one more of the group's pods.
    pub(crate) fn admits(&self, group: &PodGroup) -> bool {
        !group.is_rejected() && self.replicas_by_budgets(group) > 0
    }

    /// The node that the scheduler gives the group's next pod, with nobody evicted.
    pub(crate) fn choose_node(
        &self,
        cycle: &mut CycleState<'_>,
        siblings: &Siblings,
        chance: &mut Chance,
    ) -> Option<usize> {
        if !self.admits(cycle.group) {
            return None;
        }
        let feasible = self.sample_of_feasible_nodes(cycle, chance);
        chance.fewest_choices = chance.fewest_choices.min(feasible.len());
        if feasible.len() <= 1 {
            return feasible.first().copied();
        }
        let mut scores = self.scores_by_room(cycle, &feasible);
        // A pod's own constraints take the place of the default ones.
        if cycle.group.prefers_apart && cycle.group.template().spread.is_empty() {
            for (score, apart) in scores.iter_mut().zip(siblings.scores(&self.context.zones(), &feasible)) {
                *score += 2 * apart;
            }
        }
        let top = scores.iter().copied().max()?;
        let mut best = feasible.iter().zip(&scores).filter(|(_, score)| **score == top);
        let choice = chance.below(best.clone().count() as u32);
        best.nth(choice as usize).map(|(&node, _)| node)
    }

    /// Whether this one node takes the group's next pod, with nobody evicted.
    pub(crate) fn takes_pod(&self, cycle: &mut CycleState<'_>, node: usize) -> bool {
        self.admits(cycle.group)
            && self.is_candidate(cycle, node)
            && self.has_room(&cycle.needs, node)
            && cycle.inter_pod.passes(node)
            && self.claim_filters(cycle).passes(node)
    }

    fn sample_of_feasible_nodes(&self, cycle: &mut CycleState<'_>, chance: &mut Chance) -> Vec<usize> {
        let (claims, candidates) = (self.claim_filters(cycle), cycle.candidates.nodes.clone());
        let (earlier, later) = candidates.split_at(chance.sample_start(candidates.len()));
        let mut feasible = Vec::with_capacity(SAMPLE);
        for (asked, candidate) in later.iter().chain(earlier).enumerate() {
            if feasible.len() == SAMPLE || (asked >= MOST_ASKED && !feasible.is_empty()) {
                chance.next_node = earlier.len() + asked;
                break;
            }
            let node = candidate.node;
            if self.has_room(&cycle.needs, node) && cycle.inter_pod.passes(node) && claims.passes(node) {
                feasible.push(node);
            }
        }
        feasible
    }

    fn scores_by_room(&self, cycle: &CycleState<'_>, nodes: &[usize]) -> Vec<i64> {
        // Keeps a share that is a whole percentage from being rounded down to the one below.
        const ROUNDING: f64 = 1e-9;
        let percent = |share: f64| (share * 100.0 + ROUNDING) as i64;
        let needs = [0, 1].map(|column| cycle.needs.iter().find(|need| need.column == column));
        let packs = self.context.profile.scoring == Scoring::MostAllocated;
        let mut scores = Vec::with_capacity(nodes.len());
        for &node in nodes {
            let (cpu, memory) = (self.share_left(0, needs[0], node), self.share_left(1, needs[1], node));
            scores.push(if packs {
                -percent((cpu + memory) * 100.0)
            } else {
                (percent(cpu) + percent(memory)) / 2 + percent(1.0 - (cpu - memory).abs() / 2.0)
            });
        }
        scores
    }

    /// Why the group's next pod has no node among those of `scope`, or among any. It is room if the scheduler's event
    /// would name a shortage on some node.
    pub(crate) fn cause_of_refusal(&self, group: &PodGroup, scope: Option<&[usize]>) -> Cause {
        if !self.admits(group) {
            return Cause::NotAdmitted;
        }
        let mut cycle = self.cycle_state(group);
        let resources_position = group.capacity.iter().map(|ordered| ordered.position).min();
        for node in self.nodes_in(scope) {
            if self.is_candidate(&cycle, node)
                && !self.has_room(&cycle.needs, node)
                && cycle.inter_pod.first_failure(node).is_none_or(|failed| Some(failed.position) > resources_position)
            {
                return Cause::Room;
            }
        }
        Cause::Placement
    }
}
