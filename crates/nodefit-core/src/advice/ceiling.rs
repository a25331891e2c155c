//! How large one workload's replicas can be.

use std::cmp::Reverse;

use super::last_that_holds;
use crate::fit::{Ask, Counter, Evicting, Need, Slot, State, Trial};
use crate::rules::Rules;
use crate::{CPU, Corner, Footprint, MEMORY, MIB, Name, Resources, manifest_floor};

/// The most corners in a frontier. Finer steps are merged, always inwards.
const MOST_CORNERS: i64 = 48;

#[derive(Clone, Copy)]
pub(crate) struct Ceiling {
    pub amount: i64,
    /// The node that would be first to refuse more.
    pub node: Option<usize>,
}

/// Tries other requests for one ask while the rest stay as they are.
pub(crate) struct Sizer<'a> {
    trial: &'a Trial,
    state: &'a State<'a>,
    ask: &'a Ask,
    /// Present when the ask is alone, so that it need not be placed.
    counter: Option<Counter<'a>>,
}

impl<'a> Sizer<'a> {
    pub(crate) fn new(trial: &'a Trial, state: &'a State<'a>, ask: usize) -> Self {
        let counter = trial.lone_ask().map(|ask| Counter::new(state, state.seat(ask)));
        Self { trial, state, ask: &trial.asks[ask], counter }
    }

    fn wanted(&self) -> u64 {
        self.ask.replicas.max(1).into()
    }

    fn needs(&self, requests: &Resources) -> Vec<Need> {
        let mut ask = self.ask.clone();
        ask.set_requests(&self.trial.ground, requests.clone());
        self.state.needs(&ask)
    }

    fn resized(&self, requests: &Resources) -> Trial {
        let mut trial = self.trial.clone();
        let own = trial.asks.iter_mut().filter(|ask| ask.workload == self.ask.workload);
        own.for_each(|ask| ask.set_requests(&self.trial.ground, requests.clone()));
        trial
    }

    fn fits(&self, requests: &Resources) -> bool {
        match &self.counter {
            Some(counter) => counter.holds(&self.needs(requests), self.wanted()),
            None => self.resized(requests).fits(),
        }
    }

    /// The most of one resource at which everything fits, with the other `requests` unchanged.
    pub(crate) fn ceiling(&self, requests: &Resources, resource: &str) -> Option<Ceiling> {
        let ground = &self.trial.ground;
        let (column, granule) = (ground.column(resource)?, ground.rules.granule(resource));
        let with = |steps: i64| requests.clone().with(resource, steps * granule);

        let (high, node) = match &self.counter {
            Some(counter) => self.bound(counter, self.needs(&with(1)), column, granule)?,
            None => (self.state.largest[column].iter().max()? / granule, None),
        };
        if self.counter.as_ref().is_some_and(|counter| counter.is_exact) || (high > 0 && self.fits(&with(high))) {
            return Some(Ceiling { amount: high * granule, node: node.or_else(|| self.tightest(&with(high), column)) });
        }
        // Where order matters a smaller size can fail, so the search starts from the one asked if that fits.
        let asked = requests.amount(resource) / granule;
        let low = [asked, 1].into_iter().find(|&steps| steps > 0 && steps <= high && self.fits(&with(steps)))?;
        let steps = last_that_holds(low, high, &mut |steps| self.fits(&with(steps)));
        Some(Ceiling { amount: steps * granule, node: self.tightest(&with(steps), column) })
    }

    /// The most steps of one column at which the counter's bound allows all replicas, and the node that sets it.
    fn bound(
        &self,
        counter: &Counter<'_>,
        mut needs: Vec<Need>,
        column: usize,
        granule: i64,
    ) -> Option<(i64, Option<usize>)> {
        let mut varied = needs.remove(needs.iter().position(|need| need.column == column)?);
        let mut slots = counter.slots(&needs);
        let mut copies = |slot: &Slot, steps: i64| {
            varied.amount = steps.saturating_mul(granule);
            self.state.copies_by(&varied, slot.node, slot.copies)
        };
        let top = |slot: &Slot| self.state.room[column][slot.node].min(self.state.largest[column][slot.node]);
        let high = Some(slots.iter().map(top).max()? / granule).filter(|&high| high > 0)?;
        // If the roomiest nodes can take a replica each, the others play no part at that size or above.
        let mut low = 0;
        if let Some(last) = usize::try_from(self.wanted() - 1).ok().filter(|&last| last < slots.len()) {
            let mut tops: Vec<_> = slots.iter().map(|slot| Reverse(top(slot))).collect();
            let steps = tops.select_nth_unstable(last).1.0 / granule;
            let roomiest: Vec<_> = slots.iter().filter(|slot| top(slot) >= steps * granule).copied().collect();
            let sized: Vec<_> = roomiest.iter().map(|slot| Slot { copies: copies(slot, steps), ..*slot }).collect();
            if steps > 0 && counter.bound(&sized) >= self.wanted() {
                (slots, low) = (roomiest, steps);
            }
        }
        // A node's count is settled once it is the same at both ends of what is left to search.
        let mut unsettled: Vec<_> = slots.iter().enumerate().map(|(at, slot)| (at, slot.copies, 0)).collect();
        let mut tried = slots.clone();
        let mut holds = |steps: i64| {
            unsettled.iter().for_each(|&(at, ..)| tried[at].copies = copies(&slots[at], steps));
            let holds = counter.bound(&tried) >= self.wanted();
            unsettled.retain_mut(|(at, most, least)| {
                *(if holds { &mut *most } else { &mut *least }) = tried[*at].copies;
                most != least
            });
            holds
        };
        let steps = if holds(high) { high } else { last_that_holds(low, high - 1, &mut holds) };
        let loses_one = slots.iter().find(|slot| copies(slot, steps + 1) < copies(slot, steps).min(self.wanted()));
        (steps > 0).then_some((steps, loses_one.map(|slot| slot.node)))
    }

    /// Of the nodes that the replicas land on, the one with least left.
    fn tightest(&self, requests: &Resources, column: usize) -> Option<usize> {
        let trial = self.resized(requests);
        let attempt = trial.attempt(Evicting::Nobody, false);
        let own = trial.asks.iter().zip(&attempt.landed).filter(|(ask, _)| ask.workload == self.ask.workload);
        own.flat_map(|(_, nodes)| nodes).copied().min_by_key(|&node| attempt.state.room[column][node])
    }

    /// The corners of the CPU-by-memory region that fits, by rising CPU.
    pub(crate) fn frontier(&self) -> Vec<Corner> {
        let ground = &self.trial.ground;
        let at = |cpu: i64, memory: i64| self.ask.requests.clone().with(CPU, cpu).with(MEMORY, memory);
        let mut corners = Vec::new();
        let Some(widest) = self.ceiling(&at(0, MIB), CPU) else { return corners };
        let (mut cpu, step) = (1, (widest.amount / MOST_CORNERS).max(1));
        while let Some(tallest) = self.ceiling(&at(cpu, 0), MEMORY) {
            let memory = manifest_floor(MEMORY, tallest.amount);
            let Some(reach) = self.ceiling(&at(cpu, memory), CPU).filter(|reach| reach.amount >= cpu) else { break };
            let node = reach.node.or(tallest.node).map(|node| ground.cluster.nodes[node].name.clone());
            corners.push(Corner { cpu: reach.amount, memory, node });
            if reach.amount >= widest.amount {
                break;
            }
            cpu = (reach.amount + 1).max(cpu + step).min(widest.amount);
        }
        corners
    }

    /// The requests to lower, and to what, so that everything fits. Each keeps as much as it can.
    pub(crate) fn shrunk(&self) -> Option<Resources> {
        let asked = &self.ask.requests;
        let names: Vec<&Name> =
            asked.iter().map(|(name, _)| name).filter(|name| self.ask.demand.get(name).is_some()).collect();
        let lowered = |requests: &Resources, name: &str| {
            Some(manifest_floor(name, self.ceiling(requests, name)?.amount).min(asked.amount(name)))
        };
        let kept = |name: &str, amount: i64| (amount as f64 / asked.amount(name) as f64 * 1e6) as i64;
        let alone = names
            .iter()
            .filter_map(|name| Some((*name, lowered(asked, name)?)))
            .max_by_key(|(name, amount)| kept(name, *amount));
        if let Some((name, amount)) = alone {
            return (amount < asked.amount(name)).then(|| Resources::default().with(name, amount));
        }
        // No one resource is enough: scale all down together, then give back to each what it can have.
        let scaled = |thousandths: i64| {
            let mut requests = asked.clone();
            names.iter().for_each(|name| {
                requests.set(name, (i128::from(asked.amount(name)) * i128::from(thousandths) / 1000).max(1) as i64)
            });
            requests
        };
        let thousandths = last_that_holds(0, 999, &mut |thousandths| self.fits(&scaled(thousandths)));
        let mut requests = Some(scaled(thousandths)).filter(|requests| self.fits(requests))?;
        for name in &names {
            requests.set(name, lowered(&requests, name)?);
        }
        Some(requests.iter().filter(|(name, amount)| *amount < asked.amount(name)).collect())
    }
}

/// The most that a replica can ask by changing its first container. `None` when no value may be written there.
pub(crate) fn most_writable(rules: &dyn Rules, footprint: &Footprint, resource: &str) -> Option<i64> {
    let Some(first) = footprint.first_container() else { return Some(i64::MAX) };
    let (least, most) = rules.container_range(&footprint.containers[first], resource);
    let mut footprint = footprint.clone();
    footprint.containers[first].requests.set(resource, most);
    (least <= most).then(|| if most == i64::MAX { most } else { footprint.request(resource) })
}

/// The largest value in the first container at which the replica's request stays within `ceiling`.
pub(crate) fn container_ceiling(rules: &dyn Rules, footprint: &Footprint, resource: &str, ceiling: i64) -> Option<i64> {
    // Under a pod-level request, a container's value changes nothing that the scheduler sees.
    let first = footprint.first_container().filter(|_| footprint.pod_requests.get(resource).is_none())?;
    let (least, most) = rules.container_range(&footprint.containers[first], resource);
    let (mut footprint, granule) = (footprint.clone(), rules.granule(resource));
    footprint.containers[first].memory_rounding = 0;
    let mut holds = |steps: i64| {
        footprint.containers[first].requests.set(resource, steps * granule);
        footprint.request(resource) <= ceiling
    };
    let (low, high) = ((least - 1) / granule + 1, most.min(ceiling) / granule);
    (low <= high && holds(low)).then(|| last_that_holds(low, high, &mut holds) * granule)
}
