//! Ranks instance types one at a time, so that a caller can show progress, show early answers and stop.

use nodefit_core::{GPU, Name, PODS, Resources, Scenario, Warning};

use crate::catalogue::{Catalogue, Shape};
use crate::counts::Margins;
use crate::headline::headline;
use crate::machine::Machine;
use crate::option::{Case, Sizing};
use crate::pool::{self, Member, Pool};
use crate::rules::Rules;
use crate::{
    PoolRanking, SIZING_VERSION, SizeOption, SizedWorkload, SizingError, SizingReport, Unfit, assumptions, ranking,
};

pub struct Search<'a> {
    scenario: &'a Scenario,
    pools: Vec<(Pool, Rules)>,
    margins: Margins,
    /// Each instance type with the pools that it is a candidate for, the likeliest winners first.
    candidates: Vec<(Machine, Vec<usize>)>,
    /// One entry for each of those pools, for the candidates done so far.
    results: Vec<Vec<Sizing>>,
}

impl<'a> Search<'a> {
    pub fn new(scenario: &'a Scenario) -> Result<Self, SizingError> {
        let pools = pool::split(scenario)?;
        let mut candidates = candidates(scenario, &pools)?;
        let requested = total_requests(pools.iter());
        candidates.sort_by_cached_key(|(machine, _)| least_possible_cost(machine, &requested));
        let rules = pools.iter().map(Rules::of).collect::<Result<Vec<_>, _>>()?;
        let margins = Margins::new(&scenario.sizing, rules.iter().map(|rules| rules.zones_needed).max().unwrap_or(1))?;
        Ok(Self { scenario, pools: pools.into_iter().zip(rules).collect(), margins, candidates, results: Vec::new() })
    }

    /// Sizes the install on one more instance type. True once all are done.
    pub fn step(&mut self) -> Result<bool, SizingError> {
        if let Some((machine, pools)) = self.candidates.get(self.results.len()) {
            let cases = pools.iter().map(|&at| &self.pools[at]);
            let sized = cases.map(|(pool, rules)| Case { pool, rules, machine, margins: self.margins }.size());
            self.results.push(sized.collect::<Result<_, _>>()?);
        }
        Ok(self.results.len() == self.candidates.len())
    }

    /// Instance types done, and in all.
    pub fn progress(&self) -> (usize, usize) {
        (self.results.len(), self.candidates.len())
    }

    /// The ranking of the instance types done so far.
    pub fn report(&self) -> SizingReport {
        let pools = || self.pools.iter().map(|(pool, _)| pool);
        let requested = total_requests(pools());
        let for_all_pools = self.results.iter().filter(|results| results.len() == self.pools.len());
        let (options, unfit) = self.rank(for_all_pools.map(|results| ranking::sum(results, &requested)));
        let mut warnings: Vec<Warning> = self.pools.iter().flat_map(|(_, rules)| rules.warnings.clone()).collect();
        warnings.extend(assumptions::about_workloads(self.scenario, &self.pools));
        for note in self.scenario.workloads.iter().flat_map(|workload| &workload.notes) {
            let warning = Warning::new("input-note", note.clone());
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        let mut report = SizingReport {
            version: SIZING_VERSION,
            headline: String::new(),
            provider: self.scenario.sizing.provider.filter(|_| self.scenario.sizing.node.is_none()),
            options,
            unfit,
            pools: (0..self.pools.len()).filter(|_| self.pools.len() > 1).map(|at| self.rank_pool(at)).collect(),
            workloads: pools().flat_map(workloads).collect(),
            assumptions: assumptions::list(self.scenario, self.margins.zones, self.pools.len()),
            warnings,
        };
        report.headline = headline(&report);
        report
    }

    fn rank(&self, results: impl Iterator<Item = Sizing>) -> (Vec<SizeOption>, Vec<Unfit>) {
        let (mut options, unfit) = ranking::rank(results);
        for option in &mut options {
            option.currency.clone_from(&self.scenario.pricing.currency);
        }
        (options, unfit)
    }

    fn rank_pool(&self, at: usize) -> PoolRanking {
        let done = self.candidates.iter().zip(&self.results);
        let results = done.filter_map(|((_, pools), results)| Some(results[pools.binary_search(&at).ok()?].clone()));
        let (options, unfit) = self.rank(results);
        PoolRanking { name: self.pools[at].0.name.clone(), options, unfit }
    }
}

fn total_requests<'a>(pools: impl Iterator<Item = &'a Pool>) -> Resources {
    let mut total = Resources::default();
    pools.for_each(|pool| total.add(&pool.total_requests()));
    total
}

fn workloads(pool: &Pool) -> impl Iterator<Item = SizedWorkload> {
    let describe = |member: &Member, replicas| {
        let requests = member.requests.iter().filter(|(name, _)| *name != PODS);
        let requests = requests.map(|(name, amount)| (name.clone(), amount)).collect();
        SizedWorkload { name: member.workload.name.clone(), pool: pool.name.clone(), replicas, requests }
    };
    let members = pool.members.iter().map(move |member| describe(member, Some(member.replicas)));
    members.chain(pool.agents.iter().map(move |agent| describe(agent, None)))
}

fn least_possible_cost(machine: &Machine, requested: &Resources) -> (i64, i128) {
    let allocatable = machine.allocatable().iter().filter(|(_, amount)| *amount > 0);
    let nodes = allocatable.map(|(name, amount)| requested.amount(name) / amount + 1).max().unwrap_or(1).min(1 << 32);
    let cost = ranking::monthly_cost_cents(machine.shape.hourly_price, nodes.unsigned_abs());
    (cost.unwrap_or(i64::MAX), ranking::worth(&machine.shape.size) * i128::from(nodes))
}

fn candidates(scenario: &Scenario, pools: &[Pool]) -> Result<Vec<(Machine, Vec<usize>)>, SizingError> {
    let options = &scenario.sizing;
    if let Some(room) = &options.node {
        return Ok(vec![(Machine::stated(room, options)?, (0..pools.len()).collect())]);
    }
    let provider = options.provider.ok_or(SizingError::NoNodes)?;
    let rule = options.reservation.unwrap_or(provider.reservations()[0]);
    if !provider.reservations().contains(&rule) {
        return Err(SizingError::WrongReservation { provider: provider.title(), rule: rule.title() });
    }
    let catalogue = Catalogue::new(provider, &options.shapes, &scenario.pricing)?;
    let needs_gpus = total_requests(pools.iter()).amount(GPU) > 0;
    let is_own = |name: &Name| options.shapes.iter().any(|own| own.name == *name);
    let is_ranked = |pool: &Pool, shape: &Shape| {
        let suits = if pool.names_hardware() {
            pool.refusing(shape).is_none() && (!shape.retired || pool.names_instance(&shape.name))
        } else {
            shape.ranked && (options.arm || !shape.arm) && (needs_gpus || shape.size.amount(GPU) == 0)
        };
        (suits || is_own(&shape.name)) && options.vcpus.is_none_or(|vcpus| shape.vcpus() == i64::from(vcpus))
    };
    let mut pools_by_shape = vec![Vec::new(); catalogue.shapes.len()];
    for (at, pool) in pools.iter().enumerate() {
        let named = pool.instances.iter().map(|name| catalogue.position(name)).collect::<Result<Vec<_>, _>>()?;
        for (index, shape) in catalogue.shapes.iter().enumerate() {
            if named.contains(&index) || (named.is_empty() && is_ranked(pool, shape)) {
                pools_by_shape[index].push(at);
            }
        }
    }
    let wanted = catalogue.shapes.iter().zip(pools_by_shape).filter(|(_, pools)| !pools.is_empty());
    let candidates: Vec<_> = wanted.map(|(shape, pools)| (Machine::estimate(shape, rule, options), pools)).collect();
    match options.vcpus {
        Some(vcpus) if candidates.is_empty() => Err(SizingError::NoSuchSize(vcpus)),
        _ => Ok(candidates),
    }
}
