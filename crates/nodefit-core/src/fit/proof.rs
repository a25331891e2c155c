//! Whether a refusal is proved.

use super::judge::OTHER_ARRIVALS;
use super::{Ask, Counter, Layout, Question, State, Trial};
use crate::{Proof, Verdict};

impl Question {
    /// For a refusal. Where pods were moved first, another way of moving them might have left room.
    pub(crate) fn proof(&self, trial: &Trial, verdict: Verdict) -> Proof {
        let has_moved = self.edited.displaced.as_ref().is_some_and(|displaced| !displaced.moved.is_empty());
        match &self.edited.unsettled {
            // The nodes that were not read may have room.
            _ if self.has_gaps() => Proof::NoPlacementFound,
            _ if !has_moved || verdict == Verdict::TooLarge => trial.proof(),
            Some((cluster, movers)) => {
                let asks: Vec<_> = movers.iter().chain(&self.asks).cloned().collect();
                Trial::new(&self.ground.on(cluster.clone(), &[]), &asks, trial.basis.outlook).proof()
            }
            None => Proof::NoPlacementFound,
        }
    }
}

impl Trial {
    /// For asks that were not placed now.
    fn proof(&self) -> Proof {
        let state = self.state();
        if let Some(ask) = self.lone_ask() {
            let counter = Counter::new(&state, state.seat(ask));
            return match u64::from(ask.replicas) {
                wanted if counter.bound(&counter.slots(&counter.seat.needs)) < wanted => Proof::Impossible,
                wanted if counter.fill().most >= wanted => Proof::OrderDependent,
                _ => Proof::NoPlacementFound,
            };
        }
        let is_plain = |ask: &Ask| !ask.may_gain_from_others() && ask.release.is_none();
        if (self.asks.len() == 1 && is_plain(&self.asks[0]))
            || self.asks.iter().all(|ask| ask.release.is_none()) && self.exceeds_a_bound(&state)
        {
            Proof::Impossible
        } else if OTHER_ARRIVALS.into_iter().any(|(arrival, order)| self.fits_arriving(arrival, order))
            || self.can_fit()
        {
            Proof::OrderDependent
        } else {
            Proof::NoPlacementFound
        }
    }

    fn exceeds_a_bound(&self, state: &State<'_>) -> bool {
        let seats: Vec<_> = self.asks.iter().map(|ask| state.seat(ask)).collect();
        let nodes = || state.nodes_in(None);
        let wanted = |at: usize| match self.asks[at].layout {
            Layout::EachNode => nodes().filter(|&node| state.admits(&seats[at], node)).count() as u64,
            _ => self.asks[at].replicas.into(),
        };
        let is_short_alone = |at: usize| {
            let counter = Counter::new(state, seats[at].clone());
            let mut slots = counter.slots(&counter.seat.needs);
            if self.asks[at].layout == Layout::EachNode {
                slots.iter_mut().for_each(|slot| slot.copies = 1);
            }
            !self.asks[at].may_gain_from_others() && counter.bound(&slots) < wanted(at)
        };
        // Replicas at least as large as this one, in one resource, each take the room of as many of it as they hold.
        let is_crowded_out = |at: usize| {
            seats[at].needs.iter().filter(|need| need.extra.is_none()).any(|need| {
                let resource = &self.ground.stocks[need.column].resource;
                let weight = |other: usize| (self.asks[other].demand.amount(resource) / need.amount) as u64;
                let rivals: Vec<_> = (0..seats.len()).filter(|&other| weight(other) > 0).collect();
                let usable = nodes().filter(|&node| rivals.iter().any(|&other| state.admits(&seats[other], node)));
                let room = usable
                    .map(|node| (state.room[need.column][node].max(0) / need.amount) as u64)
                    .fold(0, u64::saturating_add);
                rivals.iter().map(|&other| wanted(other).saturating_mul(weight(other))).fold(0, u64::saturating_add)
                    > room
            })
        };
        let is_over_total = |(column, stock): (usize, &std::rc::Rc<super::Stock>)| {
            let needed = (0..seats.len())
                .map(|at| self.asks[at].demand.amount(&stock.resource).saturating_mul(wanted(at) as i64));
            let usable = nodes().filter(|&node| seats.iter().any(|seat| state.admits(seat, node)));
            needed.fold(0, i64::saturating_add)
                > usable.map(|node| state.room[column][node].max(0)).fold(0, i64::saturating_add)
        };
        state.short_pool(&self.asks.iter().collect::<Vec<_>>()).is_some()
            || self.ground.stocks.iter().enumerate().any(is_over_total)
            || (0..seats.len()).any(|at| is_short_alone(at) || is_crowded_out(at))
    }
}
