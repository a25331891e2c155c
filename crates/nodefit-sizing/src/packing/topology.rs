//! Rules that look beyond one node: spread constraints, pod affinity, and anti-affinity between zones.
//!
//! The any-order proof does not cover them, so counts are raised until a simulated scheduler places every pod in
//! many orders.

use super::budget::Budget;
use super::problem::{Fill, Load, Problem, merge, node_count};

/// Small installs are tried in more orders than large ones, where one pod's luck matters less.
const LOOKS_PER_COUNT: usize = 200_000;
const FEWEST_ORDERS: usize = 6;
const MOST_ORDERS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Node,
    Zone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    Spread {
        max_skew: u32,
        min_domains: u32,
    },
    /// No selected pod in the same domain. List it on both sides.
    Apart,
    /// A selected pod in the same domain, unless this is the first and selects itself.
    Beside,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub item: usize,
    pub selects: Vec<usize>,
    pub scope: Scope,
    pub kind: RuleKind,
}

/// The first two resources of a problem used with these rules are CPU and memory, which the scheduler scores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topology {
    /// At least 1. Each zone gets the same number of nodes.
    pub zones: u32,
    pub rules: Vec<Rule>,
}

impl Default for Topology {
    fn default() -> Self {
        Self { zones: 1, rules: Vec::new() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scoring {
    /// Not a scheduler's: the fullest node, for a tight packing.
    Fullest,
    /// NodeResourcesFit and NodeResourcesBalancedAllocation.
    Emptiest,
    /// The same, with the default spreading of pods that belong to a controller.
    EmptiestAndApart,
}

impl Topology {
    /// A packing that obeys the rules, starting from one that need not. `None` if none was found.
    pub fn pack(&self, problem: &Problem, relaxed: &[Fill], mut budget: Budget) -> Option<Vec<Fill>> {
        if self.rules.is_empty() {
            return Some(relaxed.to_vec());
        }
        let by_size = problem.ranked(&|item| problem.size(item));
        let mut ruled_first = by_size.clone();
        ruled_first.sort_by_key(|&item| !self.rules.iter().any(|rule| rule.item == item));
        self.node_counts(problem, node_count(relaxed)).find_map(|nodes| {
            let mut ways =
                [Scoring::Fullest, Scoring::Emptiest].into_iter().flat_map(|s| [(s, &ruled_first), (s, &by_size)]);
            ways.find_map(|(scoring, order)| {
                Trial::run(self, problem, nodes, scoring, pods(problem, order), 0, &mut budget).map(Trial::into_fills)
            })
        })
    }

    /// The first count from `at_least` on at which every trial places every pod. `None` if none was found.
    pub(crate) fn nodes_in_trials(&self, problem: &Problem, at_least: u64, mut budget: Budget) -> Option<u64> {
        if self.rules.is_empty() {
            return Some(at_least);
        }
        let pods: usize = problem.items.iter().map(|item| item.count as usize).sum();
        let passes = |&nodes: &usize| {
            let orders = (LOOKS_PER_COUNT / pods.saturating_mul(nodes).max(1)).clamp(FEWEST_ORDERS, MOST_ORDERS);
            (0..orders as u64).all(|seed| {
                [Scoring::Emptiest, Scoring::EmptiestAndApart].into_iter().all(|scoring| {
                    !budget.is_spent()
                        && Trial::run(self, problem, nodes, scoring, self.order(problem, seed), seed, &mut budget)
                            .is_some()
                })
            })
        };
        self.node_counts(problem, at_least).find(passes).map(|nodes| nodes as u64)
    }

    /// Smallest first, largest first, then shuffled by pod or by workload. Half bring the pods with rules last.
    fn order(&self, problem: &Problem, seed: u64) -> Vec<usize> {
        let mut random = Random(seed);
        let mut items = problem.ranked(&|item| problem.size(item));
        match seed / 2 {
            0 => items.reverse(),
            1 => {}
            _ => random.shuffle(&mut items),
        }
        let mut order = pods(problem, &items);
        if seed >= 4 && seed % 4 < 2 {
            random.shuffle(&mut order);
        }
        if seed.is_multiple_of(2) {
            order.sort_by_key(|&item| self.rules.iter().any(|rule| rule.item == item));
        }
        order
    }

    /// Counts to try, up to a node for every pod in every zone. Large counts grow by a twentieth at a time.
    fn node_counts(&self, problem: &Problem, at_least: u64) -> impl Iterator<Item = usize> {
        let zones = self.zones as usize;
        let most = zones * problem.items.iter().map(|item| item.count as usize).sum::<usize>();
        let first = (at_least as usize).next_multiple_of(zones);
        let next = move |&nodes: &usize| (nodes < most).then(|| (nodes + 1 + nodes / 20).next_multiple_of(zones));
        std::iter::successors(Some(first), next)
    }
}

fn pods(problem: &Problem, items: &[usize]) -> Vec<usize> {
    items.iter().flat_map(|&item| std::iter::repeat_n(item, problem.items[item].count as usize)).collect()
}

struct Trial<'a> {
    topology: &'a Topology,
    problem: &'a Problem,
    scoring: Scoring,
    nodes: Vec<Load>,
    random: Random,
}

impl<'a> Trial<'a> {
    /// Places the pods in order. As in the scheduler, a refused pod is tried again after others have landed.
    fn run(
        topology: &'a Topology,
        problem: &'a Problem,
        nodes: usize,
        scoring: Scoring,
        mut waiting: Vec<usize>,
        seed: u64,
        budget: &mut Budget,
    ) -> Option<Self> {
        let mut trial = Self { topology, problem, scoring, nodes: Vec::new(), random: Random(seed) };
        while !waiting.is_empty() {
            let before = waiting.len();
            budget.spend(before.saturating_mul(nodes));
            if budget.is_spent() {
                return None;
            }
            trial.nodes.resize(nodes, Load::empty(problem));
            waiting.retain(|&item| !trial.place(item));
            if waiting.len() == before {
                return None;
            }
        }
        Some(trial)
    }

    fn place(&mut self, item: usize) -> bool {
        let mut open: Vec<usize> =
            (0..self.nodes.len()).filter(|&node| self.nodes[node].spare(self.problem, item) > 0).collect();
        for rule in self.topology.rules.iter().filter(|rule| rule.item == item) {
            self.apply(rule, &mut open);
        }
        let busiest = open.iter().map(|&node| self.nodes[node].counts[item]).max().unwrap_or(0);
        let mut best = None;
        for node in open {
            // The scheduler's scores are whole numbers, and it breaks ties at random.
            let noise = if self.scoring == Scoring::Fullest { 0.0 } else { self.random.below(2000) as f64 / 1000.0 };
            let score = self.score(&self.nodes[node], item, busiest) + noise;
            if best.is_none_or(|(highest, _)| score > highest) {
                best = Some((score, node));
            }
        }
        let Some((_, node)) = best else { return false };
        let count = self.nodes[node].counts[item] + 1;
        self.nodes[node].set(self.problem, item, count);
        true
    }

    fn apply(&self, rule: &Rule, open: &mut Vec<usize>) {
        let domains = if rule.scope == Scope::Node { self.nodes.len() } else { self.topology.zones as usize };
        let mut selected = vec![0; domains];
        for (index, node) in self.nodes.iter().enumerate() {
            selected[index % domains] += rule.selects.iter().map(|&item| node.counts[item]).sum::<u32>();
        }
        let selects_itself = rule.selects.contains(&rule.item);
        let allowed = match rule.kind {
            RuleKind::Apart => 0..=0,
            RuleKind::Beside if selects_itself && selected.iter().all(|&count| count == 0) => return,
            RuleKind::Beside => 1..=u32::MAX,
            RuleKind::Spread { max_skew, min_domains } => {
                let floor = selected.iter().copied().min().filter(|_| domains >= min_domains as usize).unwrap_or(0);
                0..=floor.saturating_add(max_skew).saturating_sub(selects_itself.into())
            }
        };
        open.retain(|node| allowed.contains(&selected[node % domains]));
    }

    fn score(&self, node: &Load, item: usize, busiest: u32) -> f64 {
        let free = |resource: usize| {
            (node.left[resource] - self.problem.items[item].demand[resource]) as f64
                / self.problem.room[resource].max(1) as f64
        };
        let (emptiness, imbalance) = (50.0 * (free(0) + free(1)), 50.0 * (free(0) - free(1)).abs());
        match self.scoring {
            Scoring::Fullest => -emptiness,
            Scoring::Emptiest => emptiness - imbalance,
            Scoring::EmptiestAndApart => {
                emptiness - imbalance - 200.0 * f64::from(node.counts[item]) / f64::from(busiest + 3)
            }
        }
    }

    fn into_fills(self) -> Vec<Fill> {
        let zoned = self.topology.rules.iter().any(|rule| rule.scope == Scope::Zone);
        let mut fills = Vec::new();
        for (index, node) in (0..).zip(self.nodes) {
            let zone = zoned.then_some(index % self.topology.zones);
            merge(&mut fills, Fill { nodes: 1, counts: node.counts, zone });
        }
        fills
    }
}

/// A linear congruential generator: the same orders on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn shuffle(&mut self, values: &mut [usize]) {
        (1..values.len()).rev().for_each(|last| values.swap(last, self.below(last + 1)));
    }
}
