//! The working: each node's ledger, down to its pods and containers.

use std::rc::Rc;

use super::Answer;
use crate::Name;
use crate::amount::{CPU, MEMORY, PODS, Resources};
use crate::cluster::BoundPod;
use crate::model::Container;
use crate::report::{Amounts, ContainerLine, LedgerLine, NodeReport, PodLine};
use crate::scheduler::{PodGroup, ResourceLedger};

impl Answer {
    pub fn node(&self, at: usize) -> NodeReport {
        let node = &self.question.context.cluster.nodes[at];
        let mut requested: Vec<_> = self.resources_of(at).iter().map(|(name, _)| self.resource_ledger(name)).collect();
        let lines: Vec<_> = requested.iter().filter_map(|ledger| self.line(at, ledger)).collect();
        let map = |amount: &dyn Fn(&LedgerLine) -> Option<i64>| -> Amounts {
            lines.iter().filter_map(|line| Some((line.resource.clone(), amount(line)?))).collect()
        };
        let known = |amounts: Amounts| (amounts.get(CPU).is_some() && amounts.get(MEMORY).is_some()).then_some(amounts);

        requested.retain(|ledger| ledger.nodes[at].knows_usage);
        // A nominated pod holds room only against some priorities, so the contract's `free` leaves it out.
        let free = |line: &LedgerLine| {
            let ledger = self.resource_ledger(&line.resource);
            line.free.map(|_| {
                line.schedulable
                    .saturating_sub(self.held(at, &ledger))
                    .saturating_sub(ledger.nodes[at].set_aside)
                    .max(0)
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
            requested: known(requested.iter().map(|ledger| (ledger.resource.clone(), self.held(at, ledger))).collect()),
            free: known(map(&free)),
            limits: map(&|line| [CPU, MEMORY].contains(&line.resource.as_str()).then_some(line.limits)),
            live: (&node.live).into(),
        }
    }

    /// A line for each resource whose size on the node is known.
    pub fn ledger(&self, at: usize) -> Vec<LedgerLine> {
        self.resources_of(at).iter().filter_map(|(name, _)| self.line(at, &self.resource_ledger(name))).collect()
    }

    /// The ledgers of several nodes, summed. A figure is unknown if it is unknown on any of them.
    pub fn totals(&self, nodes: &[usize]) -> Vec<LedgerLine> {
        let cluster = &self.question.context.cluster;
        let mut names = Resources::default();
        for &at in nodes {
            names.raise_to(cluster.nodes[at].size.allocatable());
        }
        for group in &self.question.groups {
            names.raise_to(&group.demand);
        }
        let total = |name: &Name| {
            let ledger = self.resource_ledger(name);
            nodes.iter().filter_map(|&at| self.line(at, &ledger)).reduce(|sum, line| sum.plus(&line))
        };
        names.iter().filter_map(|(name, _)| total(name)).collect()
    }

    /// The node's pods, most important first, then those nominated to it.
    pub fn pods(&self, at: usize) -> Vec<PodLine> {
        let cluster = &self.question.context.cluster;
        let running = cluster
            .pod_ids(at)
            .filter(|&id| !self.is_replaced(id))
            .map(|id| (&cluster.bound_pods[id as usize], self.outcome.victims.binary_search(&id).is_ok()));
        let describe = |(bound, victim): (&BoundPod, bool)| {
            let (pod, template) = (cluster.pod(bound), cluster.template(bound));
            let container = |each: &Container| ContainerLine {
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
                preemptible: self.evictable()[bound.template as usize],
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
        running.chain(nominated.map(|nominee| (nominee, false))).map(describe).collect()
    }

    fn is_replaced(&self, id: u32) -> bool {
        self.outcome.replaced.binary_search(&id).is_ok()
    }

    /// What the node's pods request, without the old replicas that the workloads stand for.
    fn held(&self, node: usize, ledger: &ResourceLedger) -> i64 {
        let ids = self.question.context.cluster.pod_ids(node).filter(|&id| self.is_replaced(id));
        ids.fold(ledger.requested.total[node], |held, id| held.saturating_sub(ledger.requested.by_pod(id)))
    }

    pub(super) fn placed_on(&self, node: usize) -> u32 {
        (0..self.outcome.placed.len()).map(|group| self.outcome.on(group, node)).sum()
    }

    pub(crate) fn steady_held(&self, node: usize, resource: &Name) -> i64 {
        let held = &self.resource_ledger(resource).requested;
        held.total[node] - held.batch[node]
    }

    pub(super) fn resource_ledger(&self, resource: &Name) -> Rc<ResourceLedger> {
        let mut ledgers = self.ledgers.borrow_mut();
        if let Some(known) = ledgers.iter().find(|ledger| ledger.resource == *resource) {
            return known.clone();
        }
        let ledger = self.question.context.ledger(resource);
        ledgers.push(ledger.clone());
        ledger
    }

    fn priority(&self) -> i32 {
        self.subject.as_ref().map_or(0, |group| group.priority())
    }

    fn evictable(&self) -> &[bool] {
        let preempts = self.subject.as_ref().is_some_and(|group| !group.template().never_preempts);
        &self
            .evictable
            .get_or_init(|| self.question.context.pods_below(if preempts { self.priority() } else { i32::MIN }))
            .includes
    }

    /// All that the node has, that its pods ask for or that the workloads do.
    fn resources_of(&self, at: usize) -> Resources {
        let cluster = &self.question.context.cluster;
        let mut names = Resources::cpu_memory(0, 0).with(PODS, 0);
        names.raise_to(cluster.nodes[at].size.allocatable());
        names.raise_to(&cluster.unlisted[at]);
        for group in &self.question.groups {
            names.raise_to(&group.demand);
        }
        for bound in cluster.pods_on(at).iter().filter(|each| each.has_other_resources) {
            for name in cluster.pod(bound).footprint.resources() {
                names.set(name, 0);
            }
        }
        names
    }

    fn line(&self, at: usize, ledger: &ResourceLedger) -> Option<LedgerLine> {
        let cluster = &self.question.context.cluster;
        let (resource, line) = (&ledger.resource, &ledger.nodes[at]);
        if !line.is_stated && (!line.knows_size || resource == PODS) {
            return None;
        }
        let (node, evictable) = (&cluster.nodes[at], self.evictable());
        let (mut batch, mut preemptible) = (0_i64, 0_i64);
        for id in cluster.pod_ids(at).filter(|&id| !self.is_replaced(id)) {
            let template = cluster.template_of(id);
            let part = if evictable[template] {
                &mut preemptible
            } else if cluster.templates[template].batch {
                &mut batch
            } else {
                continue;
            };
            *part = part.saturating_add(ledger.requested.by_pod(id));
        }
        let ahead = cluster.nominated_ahead_of(self.priority()).filter(|nominee| nominee.node as usize == at);
        let set_aside =
            ahead.map(|nominee| cluster.request(nominee, resource)).fold(line.set_aside, i64::saturating_add);
        let taken = |(group, each): (usize, &PodGroup)| {
            each.demand_on(node, resource).saturating_mul(self.outcome.on(group, at).into())
        };
        let supply = &line.supply;
        Some(LedgerLine {
            resource: resource.clone(),
            capacity: supply.capacity.get(),
            reserved: (supply.capacity.get() - supply.allocatable.get()).max(0),
            allocatable: supply.allocatable.get(),
            schedulable: supply.schedulable.get(),
            steady: (self.held(at, ledger) - batch).saturating_sub(preemptible).max(0),
            batch,
            preemptible,
            set_aside,
            workload: self.question.groups.iter().enumerate().map(taken).fold(0, i64::saturating_add),
            free: line
                .is_exact()
                .then(|| supply.schedulable.hold(self.held(at, ledger).saturating_add(set_aside)).get().max(0)),
            limits: ledger.requested.limits[at].max(node.reported_limits.amount(resource)),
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
