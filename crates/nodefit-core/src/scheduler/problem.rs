//! From placements to a verdict.
//!
//! The verdict is the first of these that places everything: as things stand, with preemption, once jobs have ended,
//! or on empty nodes. What a quota stops first is blocked. What fails even on empty nodes is blocked if a rule is the cause, and too large if size is. A 3-CPU pod
//! for a 4-CPU node that runs a 2-CPU job of equal priority fails the first two, and so waits for jobs.

use std::rc::Rc;

use super::count::ReplicaCounter;
use super::cycle_state::Need;
use super::{
    Arrival, Attempt, Basis, EvictablePods, Evicting, Extent, Layout, Order, Outlook, PodGroup, SchedulingContext,
    Simulation,
};
use crate::pausable::pause;
use crate::report::{Gate, Verdict};

/// Other ways in which a scheduler may meet the same workloads.
pub(super) const OTHER_ARRIVALS: [(Arrival, Order); 5] = [
    (Arrival::LargestFirst, Order::Scheduler),
    (Arrival::Reversed, Order::Scheduler),
    (Arrival::SmallestFirst, Order::Scheduler),
    (Arrival::SmallestFirst, Order::Emptiest),
    (Arrival::Listed, Order::Emptiest),
];

/// Groups to place in a context, at one end of what is unknown.
#[derive(Clone)]
pub(crate) struct SchedulingProblem {
    pub context: SchedulingContext,
    pub groups: Vec<PodGroup>,
    pub basis: Basis,
    /// Pods that are taken to be gone.
    without: Option<Rc<EvictablePods>>,
}

impl SchedulingProblem {
    pub(crate) fn new<'g>(
        context: &SchedulingContext,
        groups: impl IntoIterator<Item = &'g PodGroup>,
        outlook: Outlook,
    ) -> Self {
        let groups: Vec<_> = groups.into_iter().map(|group| group.under(context, outlook)).collect();
        Self { context: context.for_groups(&groups), groups, basis: Basis { outlook, empty: false }, without: None }
    }

    pub(crate) fn simulation(&self) -> Simulation<'_> {
        let lowest_priority = self.groups.iter().map(PodGroup::priority).min().unwrap_or(0);
        let simulation = Simulation::new(&self.context, self.basis, lowest_priority);
        match &self.without {
            Some(pods) => simulation.without(pods),
            None => simulation,
        }
    }

    /// The group, when there is just one and its replicas can be counted without placing them.
    pub(crate) fn countable_group(&self) -> Option<&PodGroup> {
        let [group] = self.groups.as_slice() else { return None };
        let is_uniform = group.gang.as_ref().is_some_and(|gang| gang.uniform_by.is_some());
        (group.layout == Layout::Anywhere && !is_uniform && group.rollout.is_none()).then_some(group)
    }

    /// For a countable group: no order places more replicas than this.
    pub(crate) fn upper_bound(&self) -> Option<u64> {
        let group = self.countable_group()?;
        Some(ReplicaCounter::new(&self.simulation(), group).upper_bound())
    }

    /// Each run of a rehearsal, or else the one placement in the order listed.
    pub(crate) fn attempts(&self, evicting: Evicting, extent: Extent) -> impl Iterator<Item = Attempt<'_>> {
        let runs = self.runs();
        (0..runs.max(1)).map(move |run| {
            if runs > 0 {
                return self.rehearse(run, evicting);
            }
            Attempt::new(self.simulation(), &self.groups, Order::Scheduler, evicting).run(Arrival::Listed, extent)
        })
    }

    /// The attempt that decides: the first that fails, or else the first that evicts, or else the first.
    pub(crate) fn attempt(&self, evicting: Evicting, extent: Extent) -> Attempt<'_> {
        let mut deciding: Option<Attempt<'_>> = None;
        for attempt in self.attempts(evicting, extent) {
            if !attempt.is_complete() {
                return attempt;
            }
            let evicts = |attempt: &Attempt<'_>| !attempt.evictions.victims.is_empty();
            if deciding.as_ref().is_none_or(|earlier| !evicts(earlier) && evicts(&attempt)) {
                deciding = Some(attempt);
            }
        }
        deciding.expect("there is at least one attempt")
    }

    /// For a countable group that is no gang and takes no extra tasks: the nodes that an attempt which evicts nobody
    /// gives it, found with less work.
    pub(crate) fn preview(&self) -> Option<Vec<usize>> {
        let group = self.countable_group().filter(|group| group.gang.is_none() && group.most <= group.replicas)?;
        let simulation = self.simulation();
        Some(simulation.preview(simulation.cycle_state(group), group.replicas.into(), Order::Scheduler))
    }

    pub(super) async fn fits_arriving(&self, arrival: Arrival, order: Order) -> bool {
        pause().await;
        let attempt = Attempt::new(self.simulation(), &self.groups, order, Evicting::Nobody);
        attempt.run(arrival, Extent::UntilSettled).is_complete()
    }

    /// Whether everything is placed now, with nobody evicted.
    pub(crate) fn fits(&self) -> bool {
        let Some(group) = self.countable_group() else {
            // A rollout's new pod preempts as soon as it has no node, though an old one is about to make room.
            let has_rollout = self.runs() > 0 && self.groups.iter().any(|group| group.rollout.is_some());
            let evicting = if has_rollout && !self.basis.empty && self.without.is_none() {
                Evicting::LowerPriority
            } else {
                Evicting::Nobody
            };
            let mut attempts = self.attempts(evicting, Extent::UntilSettled);
            return attempts.all(|attempt| attempt.is_complete() && attempt.evictions.victims.is_empty());
        };
        let simulation = self.simulation();
        let counter = ReplicaCounter::new(&simulation, group);
        counter.fits(&counter.cycle.needs, group.replicas.into())
    }

    /// Whether a placement is found in any order.
    pub(super) async fn has_a_placement(&self) -> bool {
        pause().await;
        if self.fits() {
            return true;
        }
        if self.runs() > 1 && self.attempts(Evicting::Nobody, Extent::UntilSettled).any(|it| it.is_complete()) {
            return true;
        }
        for order in [Order::Scheduler, Order::Fullest, Order::First] {
            if self.groups.len() > 1 && self.fits_arriving(Arrival::LargestFirst, order).await {
                return true;
            }
        }
        false
    }

    /// For groups that fit in the listed order: whether they fail in another that the scheduler may meet.
    pub(crate) async fn needs_its_order(&self) -> bool {
        for (arrival, order) in OTHER_ARRIVALS {
            if self.groups.len() > 1 && !self.fits_arriving(arrival, order).await {
                return true;
            }
        }
        false
    }

    /// A placement of everything that evicts somebody.
    pub(crate) fn placement_evicting(&self, evicting: Evicting) -> Option<Attempt<'_>> {
        let attempt = self.attempt(evicting, Extent::UntilSettled);
        (attempt.is_complete() && !attempt.evictions.victims.is_empty()).then_some(attempt)
    }

    /// Whether evicting makes everything fit. Where counting can tell, no victims are chosen.
    pub(crate) fn fits_evicting(&self, evicting: Evicting) -> bool {
        let Some(evictable) = self.groups.iter().find_map(|group| evicting.pods(&self.context, group)) else {
            return false;
        };
        if let Some(group) = self.countable_group() {
            let simulation = self.simulation().without(&evictable);
            let counter = ReplicaCounter::new(&simulation, group);
            let has_room = counter.upper_bound() >= group.replicas.into();
            // Evicting a pod that its constraints count can close a node as well as open one.
            let counts_victims = counter.cycle.inter_pod.counts_any_of(&evictable);
            let preemption = &self.context.profile.preemption;
            let frees_all = group.demand.iter().all(|(resource, _)| preemption.evicts_for(resource));
            if has_room && !counts_victims && counter.is_exact && frees_all && !group.has_claims {
                return true;
            }
            let may_fit_with_fewer_victims = counts_victims && group.may_gain_from_others();
            if !has_room && !may_fit_with_fewer_victims {
                return false;
            }
        }
        self.placement_evicting(evicting).is_some()
    }

    /// The same once all jobs have ended, or `None` when none runs.
    pub(crate) fn after_jobs(&self) -> Option<Self> {
        let jobs = self.context.jobs();
        if jobs.is_empty() {
            return None;
        }
        Some(Self { without: Some(jobs), ..self.clone() })
    }

    /// The same with each group changed.
    pub(crate) fn with_groups(&self, change: impl Fn(&mut PodGroup)) -> Self {
        let mut problem = self.clone();
        problem.groups.iter_mut().for_each(change);
        problem
    }

    fn on_empty_nodes(&self, change: impl Fn(&PodGroup) -> PodGroup) -> Self {
        Self {
            context: self.context.clone(),
            groups: self.groups.iter().map(change).collect(),
            basis: Basis { empty: true, ..self.basis },
            without: None,
        }
    }

    /// It is never unverified, since the outlook has settled all that is unknown.
    pub(crate) async fn verdict(&self) -> Verdict {
        if self.fits() {
            return Verdict::Fits;
        }
        pause().await;
        if self.fits_evicting(Evicting::LowerPriority) {
            return Verdict::FitsWithPreemption;
        }
        pause().await;
        if self.after_jobs().is_some_and(|later| later.fits()) {
            Verdict::WaitsForJobs
        } else if self.short_quota().is_some() && self.diagnose(0, false).stopped_by == Gate::Quota {
            Verdict::Blocked
        } else if self.on_empty_nodes(PodGroup::clone).has_a_placement().await {
            Verdict::OverCommitted
        } else if self.is_blocked().await {
            Verdict::Blocked
        } else {
            Verdict::TooLarge
        }
    }

    /// For what does not fit even on empty nodes: whether rules, and not size, are the cause.
    async fn is_blocked(&self) -> bool {
        let empty = self.on_empty_nodes(PodGroup::clone);
        let simulation = empty.simulation();
        if !self.on_empty_nodes(PodGroup::without_size).has_a_placement().await {
            // Rules refuse it at any size, but size is still the cause if no node at all could hold a replica.
            return empty.groups.iter().all(|group| {
                let needs = Need::all_of(&empty.context, group);
                simulation.nodes_in(None).any(|node| simulation.has_room(&needs, node))
            });
        }
        // Rules are also the cause if every node that is large enough for one replica is kept for others.
        let has_no_node = |group| simulation.candidates_with_room(&simulation.cycle_state(group), None).is_empty();
        empty.groups.iter().any(has_no_node)
            && self.on_empty_nodes(|group| group.with_dedicated_nodes(&self.context)).has_a_placement().await
    }
}
