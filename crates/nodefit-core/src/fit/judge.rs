//! From placements to a verdict.

use std::rc::Rc;

use super::{Arrival, Ask, Attempt, Basis, Counter, Evicting, Ground, Layout, Movable, Order, Outlook, State};
use crate::Verdict;

/// Other ways in which a scheduler may meet the same workloads.
pub(super) const OTHER_ARRIVALS: [(Arrival, Order); 5] = [
    (Arrival::LargestFirst, Order::Scheduler),
    (Arrival::Reversed, Order::Scheduler),
    (Arrival::SmallestFirst, Order::Scheduler),
    (Arrival::SmallestFirst, Order::Emptiest),
    (Arrival::Listed, Order::Emptiest),
];

/// Asks put to a ground, at one end of what is unknown.
#[derive(Clone)]
pub(crate) struct Trial {
    pub ground: Ground,
    pub asks: Vec<Ask>,
    pub basis: Basis,
    /// Pods that are taken to be gone.
    without: Option<Rc<Movable>>,
}

impl Trial {
    pub(crate) fn new(ground: &Ground, asks: &[Ask], outlook: Outlook) -> Self {
        let asks: Vec<_> = asks.iter().map(|ask| ask.under(outlook)).collect();
        Self {
            ground: ground.on(ground.cluster.clone(), &asks),
            asks,
            basis: Basis { outlook, empty: false },
            without: None,
        }
    }

    pub(crate) fn state(&self) -> State<'_> {
        let state = State::new(&self.ground, self.basis, self.asks.iter().map(Ask::priority).min().unwrap_or(0));
        self.without.iter().fold(state, State::without)
    }

    /// The ask, when there is just one and its replicas can be counted without placing them.
    pub(crate) fn lone_ask(&self) -> Option<&Ask> {
        let [ask] = self.asks.as_slice() else { return None };
        let is_uniform = ask.gang.as_ref().is_some_and(|gang| gang.uniform_by.is_some());
        (ask.layout == Layout::Anywhere && !is_uniform && ask.release.is_none()).then_some(ask)
    }

    pub(crate) fn attempt(&self, evicting: Evicting, to_the_end: bool) -> Attempt<'_> {
        Attempt::new(self.state(), &self.asks, Order::Scheduler, evicting).run(Arrival::Listed, to_the_end)
    }

    pub(crate) fn fits_arriving(&self, arrival: Arrival, order: Order) -> bool {
        Attempt::new(self.state(), &self.asks, order, Evicting::Nobody).run(arrival, false).is_complete()
    }

    /// Whether everything is placed now, with nobody evicted.
    pub(crate) fn fits(&self) -> bool {
        let Some(ask) = self.lone_ask() else { return self.fits_arriving(Arrival::Listed, Order::Scheduler) };
        let state = self.state();
        Counter::new(&state, state.seat(ask)).holds(&state.needs(ask), ask.replicas.into())
    }

    /// Whether a placement is found in any order.
    pub(super) fn can_fit(&self) -> bool {
        let others = [
            (Arrival::LargestFirst, Order::Scheduler),
            (Arrival::LargestFirst, Order::Fullest),
            (Arrival::LargestFirst, Order::First),
        ];
        self.fits()
            || (self.asks.len() > 1 && others.into_iter().any(|(arrival, order)| self.fits_arriving(arrival, order)))
    }

    /// Whether it fits in the listed order but not in another that the scheduler may meet.
    pub(crate) fn needs_its_order(&self) -> bool {
        self.asks.len() > 1 && !OTHER_ARRIVALS.into_iter().all(|(arrival, order)| self.fits_arriving(arrival, order))
    }

    /// A placement of everything that evicts somebody.
    pub(crate) fn evicting(&self, evicting: Evicting) -> Option<Attempt<'_>> {
        Some(self.attempt(evicting, false)).filter(|attempt| attempt.is_complete() && !attempt.toll.victims.is_empty())
    }

    /// Whether evicting makes everything fit. Where counting can tell, no victims are chosen.
    pub(crate) fn fits_evicting(&self, evicting: Evicting) -> bool {
        let movable = self.asks.iter().filter_map(|ask| evicting.movable(&self.ground, ask)).next();
        let Some(movable) = movable else { return false };
        if let Some(ask) = self.lone_ask() {
            let state = self.state().without(&movable);
            let seat = state.seat(ask);
            // Evicting a pod that its rules count can close a node as well as open one.
            let is_countable = !seat.neighbours.feels(&movable);
            let counter = Counter::new(&state, seat);
            let has_room = counter.bound(&counter.slots(&counter.seat.needs)) >= ask.replicas.into();
            let frees_all = ask.demand.iter().all(|(resource, _)| self.ground.rules.evicts_for(resource));
            if (is_countable && counter.is_exact && frees_all)
                || (!has_room && (is_countable || !ask.may_gain_from_others()))
            {
                return has_room;
            }
        }
        self.evicting(evicting).is_some()
    }

    /// The same once all jobs have ended, or `None` when none runs.
    pub(crate) fn after_jobs(&self) -> Option<Self> {
        Some(self.ground.jobs())
            .filter(|jobs| !jobs.is_empty())
            .map(|jobs| Self { without: Some(jobs), ..self.clone() })
    }

    fn on_empty_nodes(&self, change: fn(&Ask) -> Ask) -> Self {
        Self {
            ground: self.ground.clone(),
            asks: self.asks.iter().map(change).collect(),
            basis: Basis { empty: true, ..self.basis },
            without: None,
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        if self.fits() {
            Verdict::Fits
        } else if self.fits_evicting(Evicting::LowerPriority) {
            Verdict::FitsWithPreemption
        } else if self.after_jobs().is_some_and(|later| later.fits()) {
            Verdict::WaitsForJobs
        } else if self.on_empty_nodes(Ask::clone).can_fit() {
            Verdict::OverCommitted
        } else if self.is_blocked() {
            Verdict::Blocked
        } else {
            Verdict::TooLarge
        }
    }

    /// For what does not fit even on empty nodes: whether rules, and not size, are the cause.
    fn is_blocked(&self) -> bool {
        if !self.on_empty_nodes(Ask::without_size).can_fit() {
            return self.is_small_enough();
        }
        // Every node that is large enough for one replica is tainted or cordoned.
        let empty = self.on_empty_nodes(Ask::clone);
        let state = empty.state();
        let has_no_node = |ask: &Ask| state.open_slots(&state.seat(ask), None).is_empty();
        empty.asks.iter().any(has_no_node) && self.on_empty_nodes(Ask::tolerating_all).can_fit()
    }

    /// Whether each replica would fit on some empty node, if no rule kept it away.
    fn is_small_enough(&self) -> bool {
        let empty = self.on_empty_nodes(Ask::clone);
        let state = empty.state();
        empty.asks.iter().all(|ask| {
            let needs = state.seat(ask).needs;
            state.nodes_in(None).any(|node| state.has_room(&needs, node))
        })
    }
}
