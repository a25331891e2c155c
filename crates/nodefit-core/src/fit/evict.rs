//! Making room by taking pods away: preemption, or waiting for jobs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::state::Seat;
use super::{Ask, Ground, Movable, Order, Site, State};
use crate::rules::Rank;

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

impl Evicting {
    /// `None` when the ask may take nobody away.
    pub(super) fn movable(self, ground: &Ground, ask: &Ask) -> Option<Rc<Movable>> {
        let movable = match self {
            Self::Nobody => return None,
            Self::Jobs => ground.jobs(),
            _ if ask.template.never_preempts => return None,
            Self::LowerPriority => ground.below(ask.priority()),
            Self::UpToEqualPriority => ground.below(ask.priority().saturating_add(1)),
        };
        Some(movable).filter(|movable| !movable.is_empty())
    }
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
    /// By template.
    pub cutoffs: Rc<Vec<i32>>,
    pub movable: Rc<Movable>,
    /// By the ground's stock, what `movable` holds on each node.
    held: Vec<Rc<Vec<i64>>>,
    /// Whether the ask's rules count any pod in `movable`.
    pub is_felt: bool,
    /// The evictions that each budget still allows.
    allowed: Vec<i32>,
}

type Offer = Reverse<(Rank, usize)>;

impl Evictor {
    /// `None` when the ask may take nobody away.
    pub(super) fn new(state: &State<'_>, seat: &Seat<'_>, mode: Evicting, toll: &Toll) -> Option<Self> {
        let ground = state.ground;
        let movable = mode.movable(ground, seat.ask)?;
        let mut evictor = Self {
            mode,
            cutoffs: ground.cutoffs(),
            held: ground.stocks.iter().map(|stock| movable.held(stock)).collect(),
            is_felt: seat.neighbours.feels(&movable),
            movable,
            allowed: ground.snapshot.facts().budgets.iter().map(|budget| budget.allowed).collect(),
        };
        toll.victims.iter().for_each(|&id| evictor.spend_budgets(ground, id));
        Some(evictor)
    }

    /// The budgets that a pod's eviction draws on.
    fn budgets<'a>(ground: &'a Ground, id: u32) -> impl Iterator<Item = usize> + 'a {
        let (resident, budgets) = (&ground.cluster.residents[id as usize], &ground.snapshot.facts().budgets);
        ground.budgets()[resident.template as usize]
            .iter()
            .copied()
            .filter(move |&at| !budgets[at].disrupted.contains(&ground.cluster.pod(resident).name))
    }

    pub(super) fn budget_breakers(&self, ground: &Ground, ids: &[u32]) -> Vec<u32> {
        let mut drawn: Vec<usize> = Vec::new();
        let mut breaks = |id: u32| {
            let mut is_broken = false;
            for budget in Self::budgets(ground, id) {
                drawn.push(budget);
                is_broken |= drawn.iter().filter(|&&at| at == budget).count() as i32 > self.allowed[budget];
            }
            is_broken
        };
        ids.iter().copied().filter(|&id| !self.allowed.is_empty() && breaks(id)).collect()
    }

    fn spend_budgets(&mut self, ground: &Ground, id: u32) {
        for budget in Self::budgets(ground, id) {
            self.allowed[budget] = self.allowed[budget].saturating_sub(1);
        }
    }

    /// What it would take to put one replica on a node.
    fn weigh(&self, state: &State<'_>, seat: &mut Seat<'_>, node: usize) -> Option<(Rank, Vec<u32>)> {
        let could_make_room = |need: &super::Need| {
            let most = state.room[need.column][node].saturating_add(self.held[need.column][node]);
            need.on(node) <= most.min(state.largest[need.column][node])
        };
        if !state.admits(seat, node) || self.movable.on(node).is_empty() || !seat.needs.iter().all(could_make_room) {
            return None;
        }
        let mut site = Site::new(state, seat, self, node);
        let rank = match self.mode {
            Evicting::Jobs => {
                // The youngest jobs are spared first, since the oldest are likely to end first.
                let mut jobs = site.candidates();
                jobs.reverse();
                site.spare_in_order(&jobs).map(|()| [site.removed().len() as i64, 0, 0, 0, 0])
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
        let templates = 0..if gangs.is_empty() { 0 } else { cluster.templates.len() };
        let in_gangs = templates.filter(|&at| gang_of(at).is_some_and(|gang| gangs.contains(&gang)));
        toll.budget_violations += self.budget_breakers(ground, victims).len() as u32;
        toll.levels += victims.iter().map(|&id| i64::from(self.cutoffs[template_of(id)]) + 3).max().unwrap_or(0);
        for &id in victims.iter().chain(in_gangs.flat_map(|template| cluster.replicas_of(template))) {
            if state.depart(id) {
                seat.hear_of(ground, id, -1);
                self.spend_budgets(ground, id);
                toll.victims.push(id);
            }
        }
        !gangs.is_empty()
    }
}
