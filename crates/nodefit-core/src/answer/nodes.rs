//! The working: each node's ledger, down to its pods and containers.

use std::rc::Rc;

use super::Answer;
use crate::cluster::Resident;
use crate::fit::Stock;
use crate::{Amounts, CPU, ContainerLine, LedgerLine, MEMORY, Name, NodeReport, PODS, PodLine, Resources};

impl Answer {
    pub fn node(&self, at: usize) -> NodeReport {
        let node = &self.question.ground.cluster.nodes[at];
        let mut requested: Vec<_> = self.resources_of(at).iter().map(|(name, _)| self.stock(name)).collect();
        let ledger: Vec<_> = requested.iter().filter_map(|stock| self.line(at, stock)).collect();
        let map = |amount: &dyn Fn(&LedgerLine) -> Option<i64>| -> Amounts {
            ledger.iter().filter_map(|line| Some((line.resource.clone(), amount(line)?))).collect()
        };
        let known = |amounts: Amounts| (amounts.get(CPU).is_some() && amounts.get(MEMORY).is_some()).then_some(amounts);

        requested.retain(|stock| stock.lines[at].knows_usage);
        // A nominated pod holds room only against some priorities, so the contract's `free` leaves it out.
        let free = |line: &LedgerLine| {
            let stock = self.stock(&line.resource);
            line.free.map(|_| {
                line.schedulable.saturating_sub(stock.held.total[at]).saturating_sub(stock.lines[at].set_aside).max(0)
            })
        };
        NodeReport {
            name: node.name.clone(),
            pool: node.pool().cloned(),
            zone: node.zone().cloned(),
            feasible: self.counts.feasible[at],
            replicas: self.counts.replicas[at],
            placed: self.placed_on(at),
            reasons: self.reasons.of_node(at),
            capacity: map(&|line| Some(line.capacity)),
            allocatable: map(&|line| Some(line.allocatable)),
            schedulable: map(&|line| Some(line.schedulable)),
            requested: known(requested.iter().map(|stock| (stock.resource.clone(), stock.held.total[at])).collect()),
            free: known(map(&free)),
            limits: map(&|line| [CPU, MEMORY].contains(&line.resource.as_str()).then_some(line.limits)),
            live: (&node.live).into(),
        }
    }

    /// A line for each resource whose size on the node is known.
    pub fn ledger(&self, at: usize) -> Vec<LedgerLine> {
        self.resources_of(at).iter().filter_map(|(name, _)| self.line(at, &self.stock(name))).collect()
    }

    /// The ledgers of several nodes, summed. A figure is unknown if it is unknown on any of them.
    pub fn totals(&self, nodes: &[usize]) -> Vec<LedgerLine> {
        let cluster = &self.question.ground.cluster;
        let mut names = Resources::default();
        nodes.iter().for_each(|&at| names.raise_to(cluster.nodes[at].size.allocatable()));
        self.question.asks.iter().for_each(|ask| names.raise_to(&ask.demand));
        let total = |name: &Name| {
            let stock = self.stock(name);
            nodes.iter().filter_map(|&at| self.line(at, &stock)).reduce(|sum, line| sum.plus(&line))
        };
        names.iter().filter_map(|(name, _)| total(name)).collect()
    }

    /// The node's pods, most important first, then those nominated to it.
    pub fn pods(&self, at: usize) -> Vec<PodLine> {
        let cluster = &self.question.ground.cluster;
        let bound = cluster
            .resident_ids(at)
            .map(|id| (&cluster.residents[id as usize], self.outcome.victims.binary_search(&id).is_ok()));
        let describe = |(resident, victim): (&Resident, bool)| {
            let (pod, template) = (cluster.pod(resident), cluster.template(resident));
            let container = |each: &crate::Container| ContainerLine {
                name: each.name.clone(),
                role: each.role,
                requests: (&each.requests).into(),
            };
            PodLine {
                name: pod.full_name(),
                workload: format!("{}/{}", template.namespace, pod.workload_name()).into(),
                phase: pod.status.phase,
                priority: template.priority,
                batch: template.batch,
                preemptible: self.evictable()[resident.template as usize],
                node_bound: pod.is_node_bound(),
                nominated: pod.status.node.is_none(),
                terminating: pod.status.terminating,
                victim,
                requests: (&pod.footprint.requests()).into(),
                containers: pod.footprint.containers.iter().map(container).collect(),
                overhead: (&pod.footprint.overhead).into(),
            }
        };
        let nominated = cluster.nominated.iter().filter(|nominee| nominee.node as usize == at);
        bound.chain(nominated.map(|nominee| (nominee, false))).map(describe).collect()
    }

    pub(super) fn placed_on(&self, node: usize) -> u32 {
        (0..self.outcome.landed.len()).map(|ask| self.outcome.on(ask, node)).sum()
    }

    pub(crate) fn steady_held(&self, node: usize, resource: &Name) -> i64 {
        let held = &self.stock(resource).held;
        held.total[node] - held.batch[node]
    }

    pub(super) fn stock(&self, resource: &Name) -> Rc<Stock> {
        let mut stocks = self.stocks.borrow_mut();
        stocks.iter().find(|stock| stock.resource == *resource).cloned().unwrap_or_else(|| {
            let stock = self.question.ground.stock(resource);
            stocks.push(stock.clone());
            stock
        })
    }

    fn priority(&self) -> i32 {
        self.subject.as_ref().map_or(0, |ask| ask.priority())
    }

    fn evictable(&self) -> &[bool] {
        let preempts = self.subject.as_ref().is_some_and(|ask| !ask.template.never_preempts);
        &self
            .evictable
            .get_or_init(|| self.question.ground.below(if preempts { self.priority() } else { i32::MIN }))
            .includes
    }

    /// All that the node has, that its pods ask for or that the workloads do.
    fn resources_of(&self, at: usize) -> Resources {
        let cluster = &self.question.ground.cluster;
        let mut names = Resources::cpu_memory(0, 0).with(PODS, 0);
        names.raise_to(cluster.nodes[at].size.allocatable());
        names.raise_to(&cluster.unlisted[at]);
        self.question.asks.iter().for_each(|ask| names.raise_to(&ask.demand));
        for resident in cluster.residents_of(at).iter().filter(|each| each.asks_for_more) {
            cluster.pod(resident).footprint.resources().for_each(|name| names.set(name, 0));
        }
        names
    }

    fn line(&self, at: usize, stock: &Stock) -> Option<LedgerLine> {
        let (ground, resource) = (&self.question.ground, &stock.resource);
        let (cluster, line) = (&ground.cluster, &stock.lines[at]);
        if !line.is_stated && (!line.knows_size || resource == PODS) {
            return None;
        }
        let (node, evictable) = (&cluster.nodes[at], self.evictable());
        let (mut batch, mut preemptible) = (0_i64, 0_i64);
        for id in cluster.resident_ids(at) {
            let template = cluster.residents[id as usize].template as usize;
            let part = if evictable[template] {
                &mut preemptible
            } else if cluster.templates[template].batch {
                &mut batch
            } else {
                continue;
            };
            *part = part.saturating_add(stock.held.by(id));
        }
        let ahead = cluster.nominated_ahead_of(self.priority()).filter(|nominee| nominee.node as usize == at);
        let set_aside =
            ahead.map(|nominee| cluster.request(nominee, resource)).fold(line.set_aside, i64::saturating_add);
        let taken = |(ask, each): (usize, &crate::fit::Ask)| {
            let for_cores = if resource == CPU { ground.rules.cpu_for_cores(node, each.unpriced_cores()) } else { 0 };
            each.demand.amount(resource).saturating_add(for_cores).saturating_mul(self.outcome.on(ask, at).into())
        };
        let supply = &line.supply;
        Some(LedgerLine {
            resource: resource.clone(),
            capacity: supply.capacity.get(),
            reserved: (supply.capacity.get() - supply.allocatable.get()).max(0),
            allocatable: supply.allocatable.get(),
            schedulable: supply.schedulable.get(),
            steady: (stock.held.total[at] - batch).saturating_sub(preemptible).max(0),
            batch,
            preemptible,
            set_aside,
            workload: self.question.asks.iter().enumerate().map(taken).fold(0, i64::saturating_add),
            free: line
                .is_exact()
                .then(|| supply.schedulable.hold(stock.held.total[at].saturating_add(set_aside)).get().max(0)),
            limits: stock.held.limits[at].max(node.reported_limits.amount(resource)),
            live: node.live.get(resource),
        })
    }
}

impl LedgerLine {
    fn plus(self, other: &Self) -> Self {
        let known = |left: Option<i64>, right: Option<i64>| Some(left?.saturating_add(right?));
        Self {
            capacity: self.capacity.saturating_add(other.capacity),
            reserved: self.reserved.saturating_add(other.reserved),
            allocatable: self.allocatable.saturating_add(other.allocatable),
            schedulable: self.schedulable.saturating_add(other.schedulable),
            steady: self.steady.saturating_add(other.steady),
            batch: self.batch.saturating_add(other.batch),
            preemptible: self.preemptible.saturating_add(other.preemptible),
            set_aside: self.set_aside.saturating_add(other.set_aside),
            workload: self.workload.saturating_add(other.workload),
            free: known(self.free, other.free),
            limits: self.limits.saturating_add(other.limits),
            live: known(self.live, other.live),
            resource: self.resource,
        }
    }
}
