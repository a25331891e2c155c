//! The cluster part-way through a placement.
//!
//! Tests that run once for each node are always inlined, since the wasm build is otherwise tuned for size.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ground::Screen;
use super::neighbours::Neighbours;
use super::{Ask, Ground, Movable, Slot, UNBOUNDED};

use crate::{CPU, Code, Reason, Template};

/// Which end of what is unknown to take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outlook {
    Cautious,
    Hopeful,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Basis {
    pub outlook: Outlook,
    /// The pods hold no room, though their ports and rules still count.
    pub empty: bool,
}

impl Basis {
    pub(crate) const CAUTIOUS: Self = Self { outlook: Outlook::Cautious, empty: false };
}

#[derive(Clone)]
pub(crate) struct State<'a> {
    pub ground: &'a Ground,
    pub basis: Basis,
    /// By the ground's stock, then by node.
    pub room: Vec<Vec<i64>>,
    /// Laid out like `room`: the most that one replica may ask.
    pub largest: Vec<&'a [i64]>,
    /// For CPU and memory.
    pub(super) per_schedulable: [&'a [f64]; 2],
    /// Pods that are taken to be gone, all together.
    without: Option<Rc<Movable>>,
    pool_room: Vec<i64>,
    /// The nodes of the pods placed so far, by their position in the cluster's templates.
    returned: FxHashMap<usize, Vec<usize>>,
    /// Those of other templates, in runs of one.
    arrivals: Vec<(Arc<Template>, Vec<usize>)>,
    /// Residents that have left, in order.
    pub departed: Vec<u32>,
    is_departed: FxHashSet<u32>,
    /// Sorted.
    lost: Vec<usize>,
}

/// One ask's view of a state. It must hear of every change to the state while it is in use.
#[derive(Clone)]
pub(crate) struct Seat<'s> {
    pub ask: &'s Ask,
    pub needs: Vec<Need>,
    pub(super) screen: Rc<Screen>,
    pub(super) neighbours: Neighbours,
}

#[derive(Clone)]
pub(crate) struct Need {
    pub column: usize,
    pub amount: i64,
    /// What each node takes on top.
    pub extra: Option<Rc<[i64]>>,
}

impl Need {
    #[inline(always)]
    pub(crate) fn on(&self, node: usize) -> i64 {
        self.extra.as_ref().map_or(self.amount, |extra| self.amount.saturating_add(extra[node]))
    }
}

impl<'a> State<'a> {
    /// Nominated pods keep their room against `priority` and below.
    pub(crate) fn new(ground: &'a Ground, basis: Basis, priority: i32) -> Self {
        let mut room: Vec<_> = ground.stocks.iter().map(|stock| stock.rooms(basis).to_vec()).collect();
        for nominee in ground.cluster.nominated_ahead_of(priority).filter(|_| !basis.empty) {
            for (stock, room) in ground.stocks.iter().zip(&mut room) {
                let left = &mut room[nominee.node as usize];
                *left = left.saturating_sub(ground.cluster.request(nominee, &stock.resource));
            }
        }
        let pool_room = ground.pools.iter().map(|pool| match (pool.used, basis) {
            (_, Basis { empty: true, .. }) | (None, Basis { outlook: Outlook::Hopeful, .. }) => pool.total,
            (used, _) => pool.total - used.unwrap_or(pool.total),
        });
        let (returned, arrivals, departed, is_departed, lost) = Default::default();
        let largest = ground.stocks.iter().map(|stock| stock.largest(basis.outlook)).collect();
        let per_schedulable = [0, 1].map(|column| ground.stocks[column].per_schedulable());
        Self {
            ground,
            basis,
            room,
            largest,
            per_schedulable,
            without: None,
            pool_room: pool_room.collect(),
            returned,
            arrivals,
            departed,
            is_departed,
            lost,
        }
    }

    /// With all of these pods gone.
    pub(super) fn without(mut self, movable: &Rc<Movable>) -> Self {
        for (stock, room) in self.ground.stocks.iter().zip(&mut self.room) {
            // What a platform sets aside stays set aside, so a node never has more than when it is empty.
            let (freed, most) = (movable.held(stock), stock.rooms(Basis { empty: true, ..self.basis }));
            room.iter_mut()
                .zip(freed.iter().zip(most))
                .for_each(|(room, (freed, most))| *room = room.saturating_add(*freed).min(*most));
        }
        Self { without: Some(movable.clone()), ..self }
    }

    pub(crate) fn seat<'s>(&self, ask: &'s Ask) -> Seat<'s> {
        let ground = self.ground;
        let mut neighbours = match !self.lost.is_empty() && ask.template.spread.iter().any(|spread| spread.honor_taints)
        {
            true => Neighbours::new(ground, &ask.template, &self.lost),
            false => (*ground.neighbours(&ask.template)).clone(),
        };
        if let Some(gone) = &self.without {
            neighbours.apply_all(ground, &|template| gone.includes[template], -1);
        }
        neighbours.apply_arrivals(&self.returned);
        for (template, nodes) in &self.arrivals {
            let effect = neighbours.effect_of(ground, template);
            if !effect.is_empty() {
                nodes.iter().for_each(|&node| neighbours.apply(&effect, node, 1, false));
            }
        }
        if !neighbours.gauges.is_empty() {
            neighbours.apply_departures(&ground.cluster, &self.departed, &self.is_departed);
        }
        Seat { ask, needs: self.needs(ask), screen: ground.screen(&ask.template), neighbours }
    }

    /// Like [`State::seat`], but reuses the seat that made the latest changes if its template is the same.
    pub(crate) fn seat_after<'s>(&self, previous: Option<Seat<'s>>, ask: &'s Ask) -> Seat<'s> {
        match previous.filter(|seat| Arc::ptr_eq(&seat.ask.template, &ask.template)) {
            Some(seat) => Seat { ask, needs: self.needs(ask), ..seat },
            None => self.seat(ask),
        }
    }

    pub(crate) fn needs(&self, ask: &Ask) -> Vec<Need> {
        let (ground, cores) = (self.ground, ask.unpriced_cores());
        let need = |(column, stock): (usize, &Rc<super::Stock>)| {
            let for_cores =
                || ground.cluster.nodes.iter().map(|node| ground.rules.cpu_for_cores(node, cores)).collect();
            let need = Need {
                column,
                amount: ask.demand.amount(&stock.resource),
                extra: (cores > 0 && stock.resource == CPU).then(for_cores),
            };
            (need.amount > 0 || need.extra.is_some()).then_some(need)
        };
        ground.stocks.iter().enumerate().filter_map(need).collect()
    }

    /// Whether the node is a candidate, whatever it holds.
    #[inline(always)]
    pub(crate) fn admits(&self, seat: &Seat<'_>, node: usize) -> bool {
        seat.screen.passes[self.basis.outlook as usize][node]
            && seat.ask.rejected.is_none()
            && (self.lost.is_empty() || self.lost.binary_search(&node).is_err())
    }

    /// The nodes that [`Self::admits`] passes, with no limit on their counts yet.
    pub(super) fn candidates(&self, seat: &Seat<'_>) -> Rc<[Slot]> {
        let passing = &seat.screen.slots[self.basis.outlook as usize];
        match seat.ask.rejected.is_none() && self.lost.is_empty() {
            true => passing.clone(),
            false => passing.iter().filter(|slot| self.admits(seat, slot.node)).copied().collect(),
        }
    }

    /// Lowers each count to what one resource has room for, and drops the nodes that take none.
    pub(super) fn narrow(&self, slots: &mut Vec<Slot>, need: &Need) {
        let (room, largest) = (&self.room[need.column][..], self.largest[need.column]);
        let mut kept = 0;
        // No branch depends on a node's figures, since the processor cannot guess those.
        for at in 0..slots.len() {
            let Slot { node, copies } = slots[at];
            let copies = copies_in(room[node], largest[node], need.on(node), copies);
            slots[kept] = Slot { node, copies };
            kept += usize::from(copies > 0);
        }
        slots.truncate(kept);
    }

    /// How many of `copies` replicas one resource of a node has room for.
    #[inline(always)]
    pub(crate) fn copies_by(&self, need: &Need, node: usize, copies: u64) -> u64 {
        copies_in(self.room[need.column][node], self.largest[need.column][node], need.on(node), copies)
    }

    #[inline(always)]
    pub(crate) fn has_room(&self, needs: &[Need], node: usize) -> bool {
        needs.iter().all(|need| {
            let amount = need.on(node);
            amount == 0 || amount <= self.room[need.column][node].min(self.largest[need.column][node])
        })
    }

    /// How many replicas the shared pools allow.
    pub(crate) fn copies_by_pools(&self, ask: &Ask) -> u64 {
        let copies =
            |(pool, &room): (&super::ground::Pool, &i64)| Some((room.max(0) / ask.pooled.get(&pool.name)?) as u64);
        self.ground.pools.iter().zip(&self.pool_room).filter_map(copies).min().unwrap_or(UNBOUNDED)
    }

    /// The first pool that cannot serve all of `asks` together.
    pub(crate) fn short_pool(&self, asks: &[&Ask]) -> Option<Reason> {
        self.ground.pools.iter().zip(&self.pool_room).find_map(|(pool, &room)| {
            let wanted = |sum: i64, ask: &&Ask| {
                sum.saturating_add(ask.pooled.amount(&pool.name).saturating_mul(ask.replicas.into()))
            };
            let needed = asks.iter().fold(0, wanted);
            (needed > room.max(0)).then(|| Reason::shortage(Code::PoolExhausted, pool.name.clone(), needed, room))
        })
    }

    /// Books one replica, which the caller has found to fit.
    pub(super) fn bind(&mut self, seat: &mut Seat<'_>, node: usize) {
        self.book(seat.ask, &seat.needs, node);
        seat.neighbours.apply_own(node, 1);
    }

    /// Keeps a running pod on its node if there is room. Its rules were met when it was placed.
    pub(crate) fn stay(&mut self, ask: &Ask, node: usize) -> bool {
        let needs = self.needs(ask);
        let stays = self.has_room(&needs, node);
        if stays {
            self.book(ask, &needs, node);
        }
        stays
    }

    fn book(&mut self, ask: &Ask, needs: &[Need], node: usize) {
        needs.iter().for_each(|need| self.room[need.column][node] -= need.on(node));
        for (pool, room) in self.ground.pools.iter().zip(&mut self.pool_room) {
            *room = room.saturating_sub(ask.pooled.amount(&pool.name));
        }
        match self.arrivals.last_mut() {
            Some((template, nodes)) if Arc::ptr_eq(template, &ask.template) => nodes.push(node),
            _ => match self.ground.cluster.position_of(&ask.template) {
                Some(template) => self.returned.entry(template).or_default().push(node),
                None => self.arrivals.push((ask.template.clone(), vec![node])),
            },
        }
    }

    pub(crate) fn has_departed(&self, id: u32) -> bool {
        !self.departed.is_empty() && self.is_departed.contains(&id)
    }

    /// Gives back a resident's room. Returns whether it was still there.
    pub(crate) fn depart(&mut self, id: u32) -> bool {
        let resident = &self.ground.cluster.residents[id as usize];
        let is_gone = self.without.as_ref().is_some_and(|gone| gone.includes[resident.template as usize]);
        if is_gone || !self.is_departed.insert(id) {
            return false;
        }
        self.departed.push(id);
        let node = resident.node as usize;
        if !self.basis.empty {
            for (stock, room) in self.ground.stocks.iter().zip(&mut self.room) {
                room[node] = room[node].saturating_add(stock.refund(node, id));
            }
        }
        true
    }

    /// The nodes go down with all their pods. `nodes` is sorted.
    pub(crate) fn lose(&mut self, nodes: &[usize]) {
        self.lost = nodes.to_vec();
        for id in nodes.iter().flat_map(|&node| self.ground.cluster.resident_ids(node)) {
            self.depart(id);
        }
    }
}

#[inline(always)]
fn copies_in(room: i64, largest: i64, amount: i64, copies: u64) -> u64 {
    match amount {
        0 => copies,
        _ => (room.max(0) as u64 / amount as u64).min(copies) * u64::from(amount <= largest),
    }
}

impl Seat<'_> {
    /// A resident leaves, or comes back.
    pub(super) fn hear_of(&mut self, ground: &Ground, id: u32, delta: i32) {
        if !self.neighbours.gauges.is_empty() {
            let resident = &ground.cluster.residents[id as usize];
            self.neighbours.apply_template(
                resident.template as usize,
                resident.node as usize,
                delta,
                resident.terminating,
            );
        }
    }

    /// Whether the rules let this many more replicas onto one node.
    pub(super) fn takes(&mut self, node: usize, replicas: u64) -> bool {
        let mut taken = 0;
        while taken < replicas && self.neighbours.refusal(node).is_none() {
            self.neighbours.apply_own(node, 1);
            taken += 1;
        }
        (0..taken).for_each(|_| self.neighbours.apply_own(node, -1));
        taken == replicas
    }
}
