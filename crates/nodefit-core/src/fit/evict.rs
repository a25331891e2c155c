//! Making room by taking pods away: preemption, or waiting for jobs.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::state::Seat;
use super::{Ask, Ground, Order, Site, State};
use crate::rules::Rank;
use crate::rules::kubernetes::spare_in_order;

/// Up to this many nodes, all are weighed again after each eviction that may affect other nodes.
const EXACT_UP_TO: usize = 200;

/// Who may be taken away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evicting {
    Nobody,
    LowerPriority,
    /// Armada's fair share may also take equal priority.
    UpToEqualPriority,
    Jobs,
}

/// What making room has cost so far.
#[derive(Clone, Default)]
pub(crate) struct Toll {
    pub victims: Vec<u32>,
    pub budget_violations: u32,
    /// The sum, over the replicas that evicted, of the level that each reached above the lowest possible.
    pub levels: i64,
}

pub(super) struct Evictor {
    mode: Evicting,
    /// By template, as are the next two.
    pub cutoffs: Vec<i32>,
    is_evictable: Vec<bool>,
    budgets_of: Vec<OnceCell<Vec<usize>>>,
    /// The evictions that each budget still allows.
    allowed: Vec<i32>,
}

type Offer = Reverse<(Rank, usize)>;

impl Evictor {
    /// `None` when the ask may take nobody away.
    pub(super) fn new(state: &State<'_>, ask: &Ask, mode: Evicting, toll: &Toll) -> Option<Self> {
        if mode == Evicting::Nobody || (mode != Evicting::Jobs && ask.template.never_preempts) {
            return None;
        }
        let ground = state.ground;
        let cutoffs = ground.cutoffs();
        let may_go = |(template, &cutoff): (&std::sync::Arc<crate::Template>, &i32)| match mode {
            Evicting::Jobs => template.batch,
            Evicting::UpToEqualPriority => cutoff <= ask.priority() && cutoff != crate::rules::IMMOVABLE,
            _ => cutoff < ask.priority(),
        };
        let is_evictable: Vec<_> = ground.cluster.templates.iter().zip(&cutoffs).map(may_go).collect();
        let allowed = ground.snapshot.facts().budgets.iter().map(|budget| budget.allowed).collect();
        let budgets_of = vec![OnceCell::new(); cutoffs.len()];
        let mut evictor =
            is_evictable.contains(&true).then_some(Self { mode, cutoffs, is_evictable, budgets_of, allowed })?;
        toll.victims.iter().for_each(|&id| evictor.spend_budgets(ground, id));
        Some(evictor)
    }

    pub(super) fn candidates(&self, state: &State<'_>, node: usize) -> impl Iterator<Item = u32> {
        let cluster = &state.ground.cluster;
        cluster.resident_ids(node).filter(move |&id| {
            self.is_evictable[cluster.residents[id as usize].template as usize] && !state.has_departed(id)
        })
    }

    /// The budgets that a pod's eviction draws on.
    fn budgets<'a>(&'a self, ground: &'a Ground, id: u32) -> impl Iterator<Item = usize> + 'a {
        let (resident, budgets) = (&ground.cluster.residents[id as usize], &ground.snapshot.facts().budgets);
        let covering = self.budgets_of[resident.template as usize].get_or_init(|| {
            let template = &resident.pod.template;
            let selects = |selector: &crate::Selector| {
                !selector.is_empty() && !template.labels.is_empty() && selector.matches(&template.labels)
            };
            (0..budgets.len())
                .filter(|&at| {
                    budgets[at].namespace == template.namespace && budgets[at].selector.as_ref().is_some_and(selects)
                })
                .collect()
        });
        covering.iter().copied().filter(move |&at| !budgets[at].disrupted.contains(&resident.pod.name))
    }

    pub(super) fn budget_breakers(&self, ground: &Ground, ids: &[u32]) -> Vec<u32> {
        let mut drawn: Vec<usize> = Vec::new();
        let mut breaks = |id: u32| {
            let mut is_broken = false;
            for budget in self.budgets(ground, id) {
                drawn.push(budget);
                is_broken |= drawn.iter().filter(|&&at| at == budget).count() as i32 > self.allowed[budget];
            }
            is_broken
        };
        ids.iter().copied().filter(|&id| !self.allowed.is_empty() && breaks(id)).collect()
    }

    fn spend_budgets(&mut self, ground: &Ground, id: u32) {
        for budget in self.budgets(ground, id).collect::<Vec<_>>() {
            self.allowed[budget] = self.allowed[budget].saturating_sub(1);
        }
    }

    /// What it would take to put one replica on a node.
    fn weigh(&self, state: &State<'_>, seat: &mut Seat<'_>, node: usize) -> Option<(Rank, Vec<u32>)> {
        let is_too_large = seat
            .needs
            .iter()
            .any(|need| need.on(node) > state.ground.stocks[need.column].largest(node, state.basis.outlook));
        if is_too_large || !state.admits(seat, node) || self.candidates(state, node).next().is_none() {
            return None;
        }
        let mut site = Site::new(state, seat, self, node);
        let rank = match self.mode {
            Evicting::Jobs => {
                // The youngest jobs are spared first, since the oldest are likely to end first.
                let mut jobs = site.candidates();
                jobs.reverse();
                spare_in_order(&mut site, &jobs).map(|()| [site.removed().len() as i64, 0, 0, 0, 0])
            }
            _ => state.ground.rules.choose_victims(&mut site),
        };
        let fits = site.fits();
        let victims = site.finish();
        rank.filter(|_| fits && !victims.is_empty()).map(|rank| (rank, victims))
    }

    /// Places up to `wanted` more replicas, evicting for each one that has no room. Returns each one's node.
    pub(super) fn place(
        &mut self,
        state: &mut State<'_>,
        seat: &mut Seat<'_>,
        wanted: u64,
        scope: Option<&[usize]>,
        toll: &mut Toll,
    ) -> Vec<usize> {
        let wanted = wanted.min(state.copies_by_pools(seat.ask)) as usize;
        let is_coupled = !seat.neighbours.gauges.is_empty();
        let is_small = state.nodes_in(scope).nth(EXACT_UP_TO).is_none();
        let (mut landed, mut offers, mut is_fresh) = (Vec::new(), BinaryHeap::<Offer>::new(), false);
        while landed.len() < wanted {
            let Some(Reverse((rank, node))) = offers.pop() else {
                if is_fresh {
                    break;
                }
                if is_coupled && !landed.is_empty() {
                    landed.extend(state.place(seat, (wanted - landed.len()) as u64, Order::Scheduler, scope));
                }
                offers = state
                    .nodes_in(scope)
                    .filter_map(|node| Some(Reverse((self.weigh(state, seat, node)?.0, node))))
                    .collect();
                is_fresh = true;
                continue;
            };
            // Earlier evictions may have changed what this node costs.
            let Some((current, victims)) = self.weigh(state, seat, node) else { continue };
            if current > rank {
                offers.push(Reverse((current, node)));
                continue;
            }
            let spread_elsewhere = self.evict(state, seat, &victims, toll);
            let before = landed.len();
            landed.extend(state.place(seat, (wanted - before) as u64, Order::Scheduler, Some(&[node])));
            is_fresh = landed.len() == before;
            if spread_elsewhere {
                landed.extend(state.place(seat, (wanted - landed.len()) as u64, Order::Scheduler, scope));
            }
            match is_coupled && is_small {
                true => offers.clear(),
                false => offers.extend(self.weigh(state, seat, node).map(|(rank, _)| Reverse((rank, node)))),
            }
        }
        landed
    }

    /// Returns whether pods on other nodes went too, as the rest of a victim's gang does.
    fn evict(&mut self, state: &mut State<'_>, seat: &mut Seat<'_>, victims: &[u32], toll: &mut Toll) -> bool {
        let ground = state.ground;
        let cluster = &ground.cluster;
        let template_of = |id: u32| cluster.residents[id as usize].template as usize;
        let gang_of = |template: usize| cluster.templates[template].armada.as_ref().and_then(|job| job.gang.as_ref());
        let gangs: Vec<_> = victims.iter().filter_map(|&id| gang_of(template_of(id))).collect();
        let in_gangs = (0..cluster.templates.len())
            .filter(|&at| !gangs.is_empty() && gang_of(at).is_some_and(|gang| gangs.contains(&gang)));
        toll.budget_violations += self.budget_breakers(ground, victims).len() as u32;
        toll.levels += victims.iter().map(|&id| i64::from(self.cutoffs[template_of(id)]) + 3).max().unwrap_or(0);
        for &id in victims.iter().chain(in_gangs.flat_map(|template| &cluster.replicas[template])) {
            if state.depart(id) {
                seat.hear_of(ground, id, -1);
                self.spend_budgets(ground, id);
                toll.victims.push(id);
            }
        }
        !gangs.is_empty()
    }
}
