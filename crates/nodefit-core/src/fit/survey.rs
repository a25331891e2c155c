//! What each node says to one ask.

use super::install::units;
use super::state::{Need, Seat};
use super::{Arrival, Attempt, Basis, Binding, Counter, Evicting, Layout, Order, Slot, State, Trial};
use crate::rules::{IMMOVABLE, Screening};
use crate::{Code, PODS, Platform, Reason, ReasonSet};

pub(crate) struct Survey {
    /// The ask that it is about: the first that does not fit, or else the chosen one.
    pub subject: usize,
    /// The nodes that take its first replica.
    pub feasible: Vec<bool>,
    /// How many of it each node takes, in the worst order tried.
    pub by_node: Vec<u64>,
    pub total: u64,
    /// The count in the best order tried.
    pub most: u64,
    pub binding: Option<Binding>,
    /// By node, in the scheduler's order of filters.
    pub reasons: ReasonSet,
}

impl Trial {
    /// When everything fits, nodes say why they refuse the first replica. Otherwise they say why they take no more.
    pub(crate) fn survey(&self, chosen: usize, fits: bool) -> Survey {
        let (attempt, subject, main) = self.up_to_subject(chosen, fits);
        let (state, ask) = (&attempt.state, &self.asks[subject]);
        let mut seat = state.seat(ask);
        let mut feasible = vec![false; self.ground.cluster.nodes.len()];
        if state.copies_by_pools(ask) > 0 {
            for Slot { node, .. } in state.open_slots(&seat, None) {
                feasible[node] = seat.neighbours.refusal(node).is_none();
            }
        }
        let mut binding = None;
        let (by_node, total, most) = if ask.layout == Layout::EachNode {
            let total = feasible.iter().filter(|&&is_feasible| is_feasible).count() as u64;
            (feasible.iter().map(|&is_feasible| is_feasible.into()).collect(), total, total)
        } else {
            let fill = Counter::new(state, seat.clone()).fill();
            binding = fill.binding;
            (fill.by_node, fill.total, fill.most)
        };
        let has_room_for_all = total >= ask.replicas.into() && ask.layout != Layout::EachNode;
        let main = main.or_else(|| match (ask.layout, ask.gang.as_ref().and_then(|gang| gang.uniform_by.clone())) {
            _ if fits || !has_room_for_all => None,
            (Layout::PerNode(_), _) => Some(Reason::rule(Code::TasksPerNode, None)),
            (_, label) => Some(Reason::rule(Code::Uniformity, Some(label?))),
        });
        let reasons = ReasonSet::new(self.ground.cluster.names.clone());
        let mut survey = Survey { subject, feasible, by_node, total, most, binding, reasons };
        match main {
            Some(main) => survey.reasons.set_main(main),
            None => survey.hear_nodes(state, seat, !fits && !has_room_for_all && ask.layout != Layout::EachNode),
        }
        survey
    }

    /// Places what comes before the subject.
    fn up_to_subject(&self, chosen: usize, fits: bool) -> (Attempt<'_>, usize, Option<Reason>) {
        let outcome = (!fits && self.asks.len() > 1).then(|| self.attempt(Evicting::Nobody, true));
        let is_wanted = |at: usize| outcome.as_ref().map_or(at == chosen, |outcome| outcome.is_short(at));
        let mut attempt = Attempt::new(self.state(), &self.asks, Order::Scheduler, Evicting::Nobody);
        for unit in units(&self.asks, Arrival::Listed) {
            let Some(wanted) = unit.iter().copied().find(|&at| is_wanted(at)) else {
                attempt.place_unit(&unit);
                continue;
            };
            let members: Vec<_> = unit.iter().map(|&at| &self.asks[at]).collect();
            let main =
                members.iter().find_map(|ask| ask.rejected.clone()).or_else(|| attempt.state.short_pool(&members));
            // In a gang that fails, the subject is the first member left without room, or else the last.
            let mut subject = wanted;
            for &member in unit.iter().filter(|_| !fits && main.is_none() && unit.len() > 1) {
                subject = member;
                let mut further = attempt.clone();
                if unit.last() == Some(&member) || !further.place_ask(member, None) {
                    break;
                }
                attempt = further;
            }
            // A rolling update that stalls is heard where it stalls.
            match self.asks[subject].release {
                Some(_) if !fits => attempt.roll_out(subject, None),
                _ => attempt.skip_to_last_step(subject),
            }
            return (attempt, subject, main);
        }
        (attempt, chosen, None)
    }
}

impl Survey {
    fn hear_nodes(&mut self, state: &State<'_>, mut seat: Seat<'_>, is_full: bool) {
        if is_full && !seat.neighbours.own.is_empty() {
            for (node, &copies) in self.by_node.iter().enumerate() {
                (0..copies).for_each(|_| seat.neighbours.apply_own(node, 1));
            }
        }
        let cutoffs = (state.ground.rules.platform() == Platform::Armada).then(|| state.ground.cutoffs());
        for node in state.nodes_in(None).filter(|&node| is_full || !self.feasible[node]) {
            if let Screening::Refuse(code, detail) = &seat.screen.nodes[node] {
                self.reasons.insert(node, Reason::rule(*code, detail.clone()));
                continue;
            }
            let mut rule = seat
                .neighbours
                .refusal(node)
                .map(|(code, at)| Reason::rule(code, Some(seat.neighbours.gauges[at].label.clone())));
            let taken = if is_full { self.by_node[node] as i64 } else { 0 };
            if let Some(port) = rule.take_if(|rule| rule.code == Code::HostPort) {
                self.reasons.insert(node, port);
            }
            for need in &seat.needs {
                if let Some(short) = shortage(state, need, node, taken, cutoffs.as_deref().map(Vec::as_slice)) {
                    self.reasons.insert(node, short);
                }
            }
            if let Some(rule) = rule {
                self.reasons.insert(node, rule);
            }
        }
    }
}

/// Why one resource stops one more replica on a node that has `taken` already. `cutoffs` is given under Armada.
fn shortage(state: &State<'_>, need: &Need, node: usize, taken: i64, cutoffs: Option<&[i32]>) -> Option<Reason> {
    let (stock, needed) = (&state.ground.stocks[need.column], need.on(node));
    let own = needed.saturating_mul(taken);
    let room = state.room[need.column][node].saturating_sub(own);
    let largest = state.largest[need.column][node];
    if needed == 0 || needed <= room.min(largest) {
        return None;
    }
    let when_empty = stock.rooms(Basis { empty: true, ..state.basis })[node].saturating_sub(own);
    let immovable = |cutoffs: &[i32]| {
        let cluster = &state.ground.cluster;
        let ids = cluster.resident_ids(node).filter(|&id| {
            let resident = &cluster.residents[id as usize];
            cluster.template(resident).batch && cutoffs[resident.template as usize] == IMMOVABLE
        });
        ids.map(|id| stock.held.by(id)).fold(0, i64::saturating_add)
    };
    let after_jobs = room.saturating_add(stock.held.batch[node]);
    let code = match cutoffs.map(immovable) {
        _ if stock.resource == PODS => Code::CountCap,
        _ if needed > largest && (needed <= when_empty || taken == 0) => stock.lines[node].supply.largest.1,
        _ if needed > when_empty => {
            if taken == 0 {
                Code::TooSmall
            } else {
                Code::Full
            }
        }
        _ if needed > after_jobs => Code::OverCommitted,
        Some(immovable) if needed > after_jobs - immovable => {
            let held = format!("{} held by non-preemptible jobs", Platform::Armada.show(&stock.resource, immovable));
            let reason = Reason::shortage(Code::HeldByNonPreemptible, stock.resource.clone(), needed, room);
            return Some(Reason { detail: Some(held.into()), ..reason });
        }
        _ => Code::HeldByJob,
    };
    Some(Reason::shortage(code, stock.resource.clone(), needed, room.min(largest)))
}
