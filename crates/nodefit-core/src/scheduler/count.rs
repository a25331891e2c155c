//! How many replicas fit, without placing them one by one wherever the order cannot matter.
//!
//! Each node takes as many replicas as its scarcest resource and its own rules allow. If nothing links the nodes, the
//! count is the sum. A topology constraint that counts the group's own replicas across nodes does link them, and then
//! the nodes' counts are summed by domain and capped. Take three zones with room for 1, 5 and 9 replicas and a spread
//! with a `maxSkew` of 1. The first zone stops at 1, so no other may pass 2, and the count is 1 + 2 + 2 = 5.
//!
//! With one such link the cap is reached in every order, so the count is exact. With two, or where the first replica
//! decides where the rest may go, or where a nominated pod counts, it is only an upper bound. Replicas are then placed
//! one by one in several orders, and the worst result is given. So they are where nodes share volumes or devices.

use std::rc::Rc;

use super::cycle_state::{CycleState, Need};
use super::inter_pod::InterPodState;
use super::topology_counter::{Test, TopologyCounter};
use super::{Order, PodGroup, Simulation};
use crate::Name;
use crate::framework::{Budget, Coupling, Refusal};
use crate::scenario::MAX_REPLICAS;

/// A count that stands for "nothing limits it".
pub(crate) const UNBOUNDED: u64 = 1 << 40;
/// Node visits to spend on trying other first nodes, and the most such nodes to try.
const FIRST_NODE_VISITS: usize = 2000;
const MOST_FIRST_NODES: usize = 32;
/// How many nodes are counted before looking whether they are enough.
const NODES_PER_LOOK: usize = 256;

/// A node and how many replicas it can take.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeCount {
    pub node: usize,
    pub replicas: u64,
}

impl NodeCount {
    pub(super) fn unbounded(node: usize) -> Self {
        Self { node, replicas: UNBOUNDED }
    }
}

/// Counts one group's replicas in one simulation.
pub(super) struct ReplicaCounter<'c> {
    simulation: &'c Simulation<'c>,
    pub cycle: CycleState<'c>,
    /// What each node takes by the rules that concern it alone.
    by_rules: Rc<[NodeCount]>,
    /// The positions of the topology counters through which replicas on different nodes affect each other.
    links: Vec<usize>,
    /// By node, whether it can serve the first replica's claims. Present when later replicas' claims differ.
    serves_first: Option<Vec<bool>>,
    /// Every order of placement gives the same count, which is then the upper bound.
    pub is_exact: bool,
}

/// The limit that the replicas reach first.
pub(crate) enum Binding {
    Resource(Name),
    Rule(Refusal),
    Budget(Rc<Budget>),
}

/// The replicas that fit in the worst order tried.
pub(super) struct Fill {
    pub by_node: Vec<u64>,
    /// Each replica's node, if they were placed one by one.
    pub sequence: Option<Vec<usize>>,
    pub total: u64,
    /// In the best order tried.
    pub most: u64,
    pub binding: Option<Binding>,
}

impl<'c> ReplicaCounter<'c> {
    pub(super) fn new(simulation: &'c Simulation<'c>, group: &'c PodGroup) -> Self {
        Self::of_cycle(simulation, simulation.cycle_state(group))
    }

    pub(super) fn of_cycle(simulation: &'c Simulation<'c>, cycle: CycleState<'c>) -> Self {
        let inter_pod = &cycle.inter_pod;
        let own_counters = inter_pod.own_counters.iter().copied();
        let links: Vec<_> = own_counters.filter(|&own| links_nodes(&inter_pod.counters[own])).collect();
        let mut by_rules = simulation.candidates(&cycle);
        if !inter_pod.counters.is_empty() {
            let mut allowed = Vec::with_capacity(by_rules.len());
            for &NodeCount { node, .. } in by_rules.iter() {
                let replicas = allowed_by_topology(inter_pod, &links, node);
                if replicas > 0 {
                    allowed.push(NodeCount { node, replicas });
                }
            }
            by_rules = allowed.into();
        }
        let claims = simulation.claim_filters(&cycle);
        let mut serves_first = None;
        if claims.coupling() == Coupling::Differing {
            serves_first = Some(simulation.nodes_in(None).map(|node| claims.passes(node)).collect());
        } else if !claims.is_empty() {
            let mut allowed = by_rules.to_vec();
            allowed.retain_mut(|count| {
                if let Some(limit) = claims.limit(count.node, count.replicas) {
                    count.replicas = limit.constraint.replicas;
                }
                count.replicas > 0
            });
            by_rules = allowed.into();
        }
        let is_exact = links.len() <= 1
            && !inter_pod.may_start_anywhere()
            && !inter_pod.counts_nominated_pods()
            && claims.coupling() == Coupling::Independent;
        drop(claims);
        Self { simulation, cycle, by_rules, links, serves_first, is_exact }
    }

    /// What each node takes by its own rules and its room for `needs`.
    pub(super) fn node_counts(&self, needs: &[Need]) -> Vec<NodeCount> {
        self.simulation.limited_by_room(self.by_rules.to_vec(), needs)
    }

    /// No order places more replicas than this.
    pub(super) fn upper_bound(&self) -> u64 {
        self.upper_bound_of(&self.node_counts(&self.cycle.needs))
    }

    /// The same for nodes that take these counts.
    pub(super) fn upper_bound_of(&self, counts: &[NodeCount]) -> u64 {
        if self.serves_first.as_ref().is_some_and(|serves| !counts.iter().any(|count| serves[count.node])) {
            return 0;
        }
        let mut bound = sum_of(counts).min(self.simulation.replicas_by_budgets(self.cycle.group));
        for &link in &self.links {
            let counter = &self.cycle.inter_pod.counters[link];
            let unlabelled = counts.iter().filter(|count| counter.domains.of(count.node).is_none());
            let by_link = unlabelled.map(|count| count.replicas).chain(domain_caps(counter, counts));
            bound = bound.min(by_link.fold(0, add_counts));
        }
        bound
    }

    /// Whether `wanted` replicas with these needs fit in every order tried.
    pub(super) fn fits(&self, needs: &[Need], wanted: u64) -> bool {
        if self.is_exact && self.links.is_empty() {
            return self.sum_reaches(needs, wanted) && self.simulation.replicas_by_budgets(self.cycle.group) >= wanted;
        }
        let counts = self.node_counts(needs);
        if self.upper_bound_of(&counts) < wanted {
            return false;
        }
        self.is_exact
            || self.orders(&counts).into_iter().all(|order| self.place(needs, wanted, order).len() as u64 >= wanted)
    }

    /// Whether the nodes' own counts add up to `wanted`. The first few nodes often settle that.
    fn sum_reaches(&self, needs: &[Need], wanted: u64) -> bool {
        let mut missing = wanted;
        for chunk in self.by_rules.chunks(NODES_PER_LOOK) {
            missing = missing.saturating_sub(sum_of(&self.simulation.limited_by_room(chunk.to_vec(), needs)));
            if missing == 0 {
                break;
            }
        }
        missing == 0
    }

    pub(super) fn fill(&self) -> Fill {
        let counts = self.node_counts(&self.cycle.needs);
        let bound = self.upper_bound_of(&counts);
        if self.is_exact || bound == 0 {
            let binding = self.binding(&counts, bound);
            return Fill {
                by_node: self.distribute(counts, bound),
                sequence: None,
                total: bound,
                most: bound,
                binding,
            };
        }
        let mut worst: Option<Vec<usize>> = None;
        let mut most = 0;
        for order in self.orders(&counts) {
            let placed = self.place(&self.cycle.needs, bound.min(MAX_REPLICAS.into()), order);
            most = most.max(placed.len() as u64);
            if worst.as_ref().is_none_or(|worst| placed.len() < worst.len()) {
                worst = Some(placed);
            }
        }
        let worst = worst.unwrap_or_default();
        let mut by_node = vec![0; self.simulation.context.cluster.nodes.len()];
        for &node in &worst {
            by_node[node] += 1;
        }
        let total = worst.len() as u64;
        Fill { by_node, sequence: Some(worst), total, most, binding: self.binding(&counts, total) }
    }

    /// What stops more than `total` replicas: a budget, a link between nodes, or else what fills most of the nodes.
    fn binding(&self, counts: &[NodeCount], total: u64) -> Option<Binding> {
        let (context, needs, inter_pod) = (self.simulation.context, &self.cycle.needs, &self.cycle.inter_pod);
        let rule = |counter: &usize| Binding::Rule(inter_pod.counters[*counter].refusal.clone());
        if total >= UNBOUNDED {
            return None;
        }
        if let Some((allowed, budget)) = self.simulation.tightest_budget(self.cycle.group)
            && total >= allowed
        {
            return Some(Binding::Budget(budget.clone()));
        }
        if total < sum_of(counts) {
            return self.links.first().or(inter_pod.own_counters.first()).map(rule);
        }

        // The last entry counts the nodes that a rule, and no resource, fills.
        let mut nodes_filled_by = vec![0; needs.len() + 1];
        for &NodeCount { node, replicas } in counts {
            let is_used_up = |need: &Need| self.simulation.replicas_by(need, node, replicas + 1) == replicas;
            nodes_filled_by[needs.iter().position(is_used_up).unwrap_or(needs.len())] += 1;
        }
        if counts.is_empty() {
            return None;
        }
        // In reverse, so that the first wins a tie.
        let commonest = (0..nodes_filled_by.len()).rev().max_by_key(|&cause| nodes_filled_by[cause])?;
        match needs.get(commonest) {
            Some(need) => Some(Binding::Resource(context.ledgers[need.column].resource.clone())),
            None => inter_pod.own_counters.iter().find(|own| !self.links.contains(own)).map(rule),
        }
    }

    /// The node that each replica would get. The simulation is left as it is.
    fn place(&self, needs: &[Need], wanted: u64, order: Order) -> Vec<usize> {
        self.simulation.preview(CycleState { needs: needs.to_vec(), ..self.cycle.clone() }, wanted, order)
    }

    /// The scheduler's order, both ends of the list, and then each node going first, the tightest before the rest.
    fn orders(&self, counts: &[NodeCount]) -> Vec<Order> {
        let nodes = self.simulation.context.cluster.nodes.len();
        let most_first_nodes = (FIRST_NODE_VISITS / nodes.max(1)).clamp(1, MOST_FIRST_NODES);
        let mut tightest: Vec<NodeCount> = Vec::new();
        for count in counts.iter().filter(|count| self.serves_first.as_ref().is_none_or(|serves| serves[count.node])) {
            tightest.insert(tightest.partition_point(|tighter| tighter.replicas <= count.replicas), *count);
            tightest.truncate(most_first_nodes);
        }
        let mut orders = vec![Order::Scheduler, Order::First, Order::Last];
        orders.extend(tightest.iter().map(|count| Order::Shuffled(count.node)));
        orders
    }

    /// By node, `total` replicas divided over the nodes, within each domain's cap.
    fn distribute(&self, mut counts: Vec<NodeCount>, mut total: u64) -> Vec<u64> {
        let mut by_node = vec![0; self.simulation.context.cluster.nodes.len()];
        if sum_of(&counts) == total {
            for count in &counts {
                by_node[count.node] = count.replicas;
            }
            return by_node;
        }
        let link = self.links.first().map(|&link| &self.cycle.inter_pod.counters[link]);
        let mut caps = link.map(|counter| domain_caps(counter, &counts)).unwrap_or_default();
        // Each round gives every node an even share, so that the outcome looks like the scheduler's spreading.
        while total > 0 && !counts.is_empty() {
            let share = (total / counts.len() as u64 / 2).max(1);
            counts.retain_mut(|count| {
                let mut no_cap = UNBOUNDED;
                let cap = match link.and_then(|counter| counter.domains.of(count.node)) {
                    Some(domain) => &mut caps[domain],
                    None => &mut no_cap,
                };
                let given = share.min(count.replicas).min(*cap).min(total);
                by_node[count.node] += given;
                count.replicas -= given;
                *cap -= given;
                total -= given;
                count.replicas > 0 && *cap > 0
            });
        }
        by_node
    }
}

/// For a counter that the group's own replicas move: whether one on a node changes what another node may take.
fn links_nodes(counter: &TopologyCounter) -> bool {
    match counter.test {
        Test::Below(_) => !counter.domains.is_per_node,
        Test::Skew(_) => true,
        Test::Present => false,
    }
}

/// How many replicas the topology constraints let onto one node if no other node gets any.
fn allowed_by_topology(inter_pod: &InterPodState, links: &[usize], node: usize) -> u64 {
    let may_start_anywhere = inter_pod.may_start_anywhere();
    let mut allowed = UNBOUNDED;
    for (position, counter) in inter_pod.counters.iter().enumerate() {
        let domain = counter.domains.of(node);
        // A domain that is too far ahead now opens as the others fill, which `domain_caps` allows for.
        if counter.is_skew() && domain.is_some() && links.contains(&position) {
            continue;
        }
        if !counter.passes(node, may_start_anywhere) {
            return 0;
        }
        if let (Test::Below(limit), Some(domain)) = (&counter.test, domain)
            && inter_pod.own_counters.contains(&position)
        {
            allowed = allowed.min((limit.on(node) - counter.counts[domain]) as u64);
        }
    }
    allowed
}

/// How many replicas each domain ends up with when this counter is the only link between nodes.
fn domain_caps(counter: &TopologyCounter, counts: &[NodeCount]) -> Vec<u64> {
    let mut caps = vec![0; counter.counts.len()];
    for count in counts {
        let Some(domain) = counter.domains.of(count.node) else { continue };
        let allowed = match &counter.test {
            Test::Below(limit) => (limit.on(count.node) - counter.counts[domain]).max(0) as u64,
            Test::Present | Test::Skew(_) => UNBOUNDED,
        };
        caps[domain] = (caps[domain] + count.replicas).min(allowed);
    }
    if let Test::Skew(skew) = &counter.test {
        // Filling stops when the emptiest domain is full and every other is `max_skew` above it, or full too.
        let eligible = (0..caps.len()).filter(|&domain| skew.eligibility.domains[domain]);
        let lowest_when_full = eligible.map(|domain| counter.counts[domain] as u64 + caps[domain]).min();
        let lowest = if skew.has_too_few_domains { 0 } else { lowest_when_full.unwrap_or(0) };
        let highest = lowest + skew.max_skew as u64;
        for (cap, &running) in caps.iter_mut().zip(&counter.counts) {
            *cap = highest.saturating_sub(running as u64).min(*cap);
        }
    }
    caps
}

fn sum_of(counts: &[NodeCount]) -> u64 {
    counts.iter().map(|count| count.replicas).fold(0, add_counts)
}

/// A sum that stops at [`UNBOUNDED`].
pub(crate) fn add_counts(left: u64, right: u64) -> u64 {
    (left + right).min(UNBOUNDED)
}
