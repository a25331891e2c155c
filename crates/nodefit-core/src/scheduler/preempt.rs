//! Making room by taking pods away: preemption, or waiting for jobs.
//!
//! The platform ranks each node by what evicting there would cost, and the ranks wait in a heap. For each replica the
//! cheapest node is ranked again, since earlier evictions may have used up a disruption budget. If it has become
//! dearer it goes back in the heap. Otherwise its victims go, and it takes as many replicas as now fit. With ranks of
//! 1 for node A and 2 for node B, the first replica evicts on A. If A's next victim then ranks 3, the second goes to B.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::candidate::CandidateNode;
use super::cycle_state::{CycleState, Need};
use super::disruption::Disruptions;
use super::one_pod::SAMPLE;
use super::{Chance, EvictablePods, Order, PodGroup, SchedulingContext, Simulation};
use crate::cluster::Cluster;
use crate::framework::{PreemptionCandidate, Rank};

/// Up to this many nodes, all are ranked again after each eviction that may affect other nodes.
const EXACT_UP_TO: usize = 200;
/// Makes each eviction add to [`Evictions::levels`], even at the priorities down to -2 that a platform may give.
const LEVEL_OFFSET: i64 = 3;

/// Who may be taken away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evicting {
    Nobody,
    LowerPriority,
    /// Fair share may also take equal priority.
    UpToEqualPriority,
    Jobs,
}

impl Evicting {
    /// `None` when the group may take nobody away.
    pub(super) fn pods(self, context: &SchedulingContext, group: &PodGroup) -> Option<Rc<EvictablePods>> {
        let pods = match self {
            Self::Nobody => return None,
            Self::Jobs => context.jobs(),
            _ if group.template().never_preempts => return None,
            Self::LowerPriority => context.pods_below(group.priority()),
            Self::UpToEqualPriority => context.pods_below(group.priority().saturating_add(1)),
        };
        if pods.is_empty() { None } else { Some(pods) }
    }
}

/// What making room has cost so far.
#[derive(Clone, Default)]
pub(crate) struct Evictions {
    pub victims: Vec<u32>,
    pub budget_violations: u32,
    /// The sum, over the replicas that evicted, of the highest priority that each evicted.
    pub(super) levels: i64,
}

/// Evicts for one group.
pub(super) struct Preemptor {
    mode: Evicting,
    pub evictable: Rc<EvictablePods>,
    /// By the context's ledger, what `evictable` holds on each node.
    evictable_room: Vec<Rc<Vec<i64>>>,
    /// By template, the preemption priority.
    pub priorities: Rc<Vec<i32>>,
    /// Whether the group's topology constraints count any pod in `evictable`.
    pub victims_are_counted: bool,
    pub disruptions: Disruptions,
}

/// Ranking a node's victims is slow. So after this many preemptions in one run, the rest choose among fewer nodes.
const CAREFUL_PREEMPTIONS: usize = 200;
const HASTY_SAMPLE: usize = 10;

struct Choice {
    rank: Rank,
    victims: Vec<u32>,
}

impl Preemptor {
    /// `None` when the group may take nobody away.
    pub(super) fn new(
        context: &SchedulingContext,
        cycle: &CycleState<'_>,
        mode: Evicting,
        so_far: &Evictions,
    ) -> Option<Self> {
        let evictable = mode.pods(context, cycle.group)?;
        let mut disruptions = Disruptions::new(context);
        for &id in &so_far.victims {
            disruptions.record_eviction(context, id);
        }
        Some(Self {
            mode,
            evictable_room: context.ledgers.iter().map(|ledger| context.room_held_by(&evictable, ledger)).collect(),
            priorities: context.preemption_priorities(),
            victims_are_counted: cycle.inter_pod.counts_any_of(&evictable),
            evictable,
            disruptions,
        })
    }

    /// Places up to `wanted` more replicas, evicting for each one that has no room. Returns each one's node.
    pub(super) fn place(
        &mut self,
        simulation: &mut Simulation<'_>,
        cycle: &mut CycleState<'_>,
        wanted: u64,
        scope: Option<&[usize]>,
        evictions: &mut Evictions,
    ) -> Vec<usize> {
        let wanted = wanted.min(simulation.replicas_by_budgets(cycle.group)) as usize;
        let missing = |placed: &[usize]| (wanted - placed.len()) as u64;
        // With topology constraints, what happens on one node can open or close others.
        let nodes_interact = !cycle.inter_pod.counters.is_empty();
        let is_small = simulation.nodes_in(scope).nth(EXACT_UP_TO).is_none();
        let mut placed = Vec::new();
        let mut cheapest = BinaryHeap::new();
        let mut is_worth_ranking_all = true;
        while placed.len() < wanted {
            let Some(Reverse((rank, node))) = cheapest.pop() else {
                if !is_worth_ranking_all {
                    break;
                }
                if nodes_interact && !placed.is_empty() {
                    placed.extend(simulation.place(cycle, missing(&placed), Order::Scheduler, scope));
                }
                cheapest = self.rank_all(simulation, cycle, scope);
                is_worth_ranking_all = false;
                continue;
            };
            let Some(choice) = self.choose_victims(simulation, cycle, node) else { continue };
            if choice.rank > rank {
                cheapest.push(Reverse((choice.rank, node)));
                continue;
            }

            let freed_other_nodes = self.evict(simulation, cycle, &choice.victims, evictions);
            let on_node = simulation.place(cycle, missing(&placed), Order::Scheduler, Some(&[node]));
            is_worth_ranking_all = !on_node.is_empty();
            placed.extend(on_node);
            if freed_other_nodes {
                placed.extend(simulation.place(cycle, missing(&placed), Order::Scheduler, scope));
            }
            if nodes_interact && is_small {
                cheapest.clear();
            } else if let Some(next) = self.choose_victims(simulation, cycle, node) {
                cheapest.push(Reverse((next.rank, node)));
            }
        }
        placed
    }

    fn rank_all(
        &self,
        simulation: &Simulation<'_>,
        cycle: &mut CycleState<'_>,
        scope: Option<&[usize]>,
    ) -> BinaryHeap<Reverse<(Rank, usize)>> {
        let mut ranked = Vec::new();
        for node in simulation.nodes_in(scope) {
            if let Some(choice) = self.choose_victims(simulation, cycle, node) {
                ranked.push(Reverse((choice.rank, node)));
            }
        }
        ranked.into()
    }

    /// What it would take to put one replica on a node.
    fn choose_victims(&self, simulation: &Simulation<'_>, cycle: &mut CycleState<'_>, node: usize) -> Option<Choice> {
        let could_make_room = |need: &Need| {
            let most = simulation.room[need.column][node].saturating_add(self.evictable_room[need.column][node]);
            need.on(node) <= most.min(simulation.largest_request[need.column][node])
        };
        let could_help = || !self.evictable.on(node).is_empty() && cycle.needs.iter().all(could_make_room);
        if !simulation.is_candidate(cycle, node)
            || (simulation.arrived_on(node).is_empty() && !could_help())
            || (!self.victims_are_counted && !cycle.inter_pod.passes(node))
            // The scheduler evicts nobody for devices or volumes, but a job that ends gives its own back.
            || (self.mode != Evicting::Jobs && !simulation.claim_filters(cycle).passes(node))
        {
            return None;
        }
        let mut candidate = CandidateNode::new(simulation, cycle, self, node);
        let rank = if self.mode == Evicting::Jobs {
            select_jobs(&mut candidate)
        } else {
            simulation.context.profile.preemption.select_victims(&mut candidate)
        };
        let fits = candidate.fits();
        let victims = candidate.finish();
        if !fits || victims.is_empty() {
            return None;
        }
        Some(Choice { rank: rank?, victims })
    }

    /// Returns whether pods on other nodes may have gone too, as the rest of a victim's gang does.
    fn evict(
        &mut self,
        simulation: &mut Simulation<'_>,
        cycle: &mut CycleState<'_>,
        victims: &[u32],
        evictions: &mut Evictions,
    ) -> bool {
        let context = simulation.context;
        let cluster = &context.cluster;
        evictions.budget_violations += self.disruptions.violators(context, victims).len() as u32;
        if let Some(highest) = victims.iter().map(|&id| self.priorities[cluster.template_of(id)]).max() {
            evictions.levels += i64::from(highest) + LEVEL_OFFSET;
        }
        let gang_members = members_of_gangs(cluster, victims);
        for &id in victims.iter().chain(&gang_members) {
            if let Some(node) = simulation.remove_pod(id) {
                cycle.inter_pod.add_pod(&cluster.bound_pods[id as usize].on(node), -1);
                self.disruptions.record_eviction(context, id);
                evictions.victims.push(id);
            }
        }
        !gang_members.is_empty()
    }
}

impl Simulation<'_> {
    /// Evicts for one pod that no node takes, on `only` that node or on the cheapest of a sample. Gives the node, on
    /// which the pod then fits. The victims are added to `evictions`, and their charges are given back.
    pub(crate) fn preempt_for_one(
        &mut self,
        cycle: &mut CycleState<'_>,
        only: Option<usize>,
        chance: &mut Chance,
        evictions: &mut Evictions,
    ) -> Option<usize> {
        if !self.admits(cycle.group) {
            return None;
        }
        let mut preemptor = Preemptor::new(self.context, cycle, Evicting::LowerPriority, &Evictions::default())?;
        let nodes = self.context.cluster.nodes.len();
        let (first, count) = only.map_or((chance.sample_start(nodes), nodes), |node| (node, 1));
        let sample = if chance.preemptions < CAREFUL_PREEMPTIONS { SAMPLE } else { HASTY_SAMPLE };
        chance.preemptions += 1;
        let mut choices = Vec::new();
        for node in (first..first + count).map(|node| node % nodes) {
            choices.extend(preemptor.choose_victims(self, cycle, node).map(|choice| (choice, node)));
            if choices.len() == sample {
                chance.go_on_from(node + 1);
                break;
            }
        }
        let cheapest = choices.iter().map(|(choice, _)| choice.rank).min()?;
        choices.retain(|(choice, _)| choice.rank == cheapest);
        let (choice, node) = choices.swap_remove(chance.below(choices.len() as u32) as usize);
        let first_victim = evictions.victims.len();
        preemptor.evict(self, cycle, &choice.victims, evictions);
        for &victim in &evictions.victims[first_victim..] {
            self.refund(victim);
        }
        Some(node)
    }
}

/// The jobs to wait for. The youngest are put back first, since the oldest are likely to end first.
fn select_jobs(candidate: &mut CandidateNode<'_, '_>) -> Option<Rank> {
    let mut jobs = candidate.evictable();
    jobs.reverse();
    if !candidate.evict_all_then_reprieve(&jobs) {
        return None;
    }
    Some([candidate.victims().len() as i64, 0, 0, 0, 0])
}

/// Every member of each gang that one of `ids` is in.
fn members_of_gangs(cluster: &Cluster, ids: &[u32]) -> Vec<u32> {
    let gangs: Vec<_> = ids.iter().filter_map(|&id| cluster.templates[cluster.template_of(id)].gang()).collect();
    let mut members = Vec::new();
    if gangs.is_empty() {
        return members;
    }
    for (position, template) in cluster.templates.iter().enumerate() {
        if template.gang().is_some_and(|gang| gangs.contains(&gang)) {
            members.extend(cluster.replicas_of(position));
        }
    }
    members
}
