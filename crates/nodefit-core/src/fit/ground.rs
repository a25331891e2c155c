use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::neighbours::Neighbours;
use super::{Ask, Movable, Slot, Stock, UNBOUNDED};
use crate::cluster::{Cache, Cluster};
use crate::rules::{IMMOVABLE, Rules, Screening, rules_for};
use crate::{
    CPU, Coverage, MEMORY, Name, Node, PODS, Platform, Policy, Protection, Resources, Scenario, ScenarioError,
    Selector, Snapshot, Template, Usage,
};

/// What placement stands on: a cluster, its platform's rules, and the ledger of the resources in question.
#[derive(Clone)]
pub(crate) struct Ground {
    pub snapshot: Arc<Snapshot>,
    pub scenario: Rc<Scenario>,
    pub rules: Rc<dyn Rules>,
    pub cluster: Rc<Cluster>,
    /// CPU and memory come first.
    pub stocks: Vec<Rc<Stock>>,
    pub pools: Vec<Pool>,
    /// A node that is not Ready takes nothing, tainted or not. The scheduler is less strict.
    pub ready_only: bool,
}

#[derive(Clone)]
pub(crate) struct Pool {
    pub name: Name,
    pub total: i64,
    pub used: Option<i64>,
}

/// What a cluster remembers between slider moves.
pub(crate) struct GroundCaches {
    stocks: Cache<(Name, Platform, bool, Policy), Stock>,
    screens: Cache<(Platform, Option<Policy>, Template, bool), Screen>,
    neighbours: Cache<(Platform, Arc<Template>), Neighbours>,
    cutoffs: Cache<Standing, Vec<i32>>,
    movable: Cache<Option<(Standing, i32)>, Movable>,
    /// By template, the disruption budgets that cover its pods.
    budgets: OnceCell<Vec<Vec<usize>>>,
    /// By whether nodes of unknown usage are taken as empty.
    knows_all_pods: [OnceCell<bool>; 2],
}

/// What pods' cutoffs depend on.
type Standing = (Platform, Protection, Option<i32>);

impl Default for GroundCaches {
    fn default() -> Self {
        Self {
            // Each stop of a ratio's slider adds one, which is half a megabyte on the largest cluster.
            stocks: Cache::new(12),
            screens: Cache::new(32),
            neighbours: Cache::new(128),
            cutoffs: Cache::new(2),
            movable: Cache::new(4),
            budgets: OnceCell::new(),
            knows_all_pods: Default::default(),
        }
    }
}

/// Which nodes are candidates for a template.
pub(crate) struct Screen {
    pub nodes: Vec<Screening>,
    pub has_unknown: bool,
    /// By outlook, then by node.
    pub(super) passes: [Vec<bool>; 2],
    /// By outlook, the nodes that pass.
    pub(super) slots: [Rc<[Slot]>; 2],
}

impl Ground {
    pub(crate) fn new(
        snapshot: &Arc<Snapshot>,
        cluster: Rc<Cluster>,
        platform: Platform,
        scenario: Rc<Scenario>,
    ) -> Result<Self, ScenarioError> {
        let (rules, pools) = (rules_for(platform, snapshot, &scenario), pools(snapshot, &scenario)?);
        Ok(Self { snapshot: snapshot.clone(), scenario, rules, cluster, stocks: Vec::new(), pools, ready_only: false })
    }

    /// The same scenario on `cluster`, with a ledger for all that `asks` demand.
    pub(crate) fn on(&self, cluster: Rc<Cluster>, asks: &[Ask]) -> Self {
        let mut ground = Self { cluster, stocks: Vec::new(), ..self.clone() };
        let mut resources = Resources::cpu_memory(0, 0);
        asks.iter().for_each(|ask| resources.raise_to(&ask.demand));
        ground.stocks = resources.iter().map(|(name, _)| ground.stock(name)).collect();
        ground
    }

    pub(crate) fn stock(&self, resource: &Name) -> Rc<Stock> {
        let mut policy = self.scenario.policy.clone();
        // One ratio's slider leaves the other resources' ledgers as they are.
        if self.rules.has_plain_ratios() {
            policy.cpu_ratio = policy.cpu_ratio.filter(|_| resource == CPU);
            policy.memory_ratio = policy.memory_ratio.filter(|_| resource == MEMORY);
        }
        let key = (resource.clone(), self.rules.platform(), self.scenario.empty, policy);
        self.cluster.caches.stocks.get_or(&key, || match key.3.cpu_ratio.or(key.3.memory_ratio) {
            Some(ratio) if key.3.groups.is_empty() && self.rules.has_plain_ratios() => {
                let policy = Policy { cpu_ratio: None, memory_ratio: None, ..key.3.clone() };
                let scenario = Scenario { policy, empty: self.scenario.empty, ..Scenario::default() }.into();
                Self { scenario, ..self.clone() }.stock(resource).at_ratio(ratio)
            }
            _ => Stock::new(self, resource),
        })
    }

    pub(crate) fn column(&self, resource: &str) -> Option<usize> {
        self.stocks.iter().position(|stock| stock.resource == resource)
    }

    pub(crate) fn screen(&self, template: &Template) -> Rc<Screen> {
        let node_rules = Template {
            node_name: template.node_name.clone(),
            node_selector: template.node_selector.clone(),
            node_affinity: template.node_affinity.clone(),
            tolerations: template.tolerations.clone(),
            host_ports: template.host_ports.clone(),
            nomad: template.nomad.clone(),
            ..Template::default()
        };
        let policy = (!self.rules.has_plain_ratios()).then(|| self.scenario.policy.clone());
        let key = (self.rules.platform(), policy, node_rules, self.ready_only);
        self.cluster.caches.screens.get_or(&key, || {
            let screen = |(at, node): (usize, &Arc<Node>)| match self.ready_only && node.not_ready {
                true => Screening::Refuse(crate::Code::NotReady, None),
                false => self.rules.screen(at, node, &key.2),
            };
            let nodes: Vec<_> = self.cluster.nodes.iter().enumerate().map(screen).collect();
            let passes: [Vec<bool>; 2] = [
                nodes.iter().map(|each| *each == Screening::Pass).collect(),
                nodes.iter().map(|each| !matches!(each, Screening::Refuse(..))).collect(),
            ];
            let slots = |passes: &[bool]| -> Rc<[Slot]> {
                (0..passes.len()).filter(|&node| passes[node]).map(|node| Slot { node, copies: UNBOUNDED }).collect()
            };
            let (has_unknown, sure) = (passes[0] != passes[1], slots(&passes[0]));
            let hoped = if has_unknown { slots(&passes[1]) } else { sure.clone() };
            Screen { has_unknown, nodes, passes, slots: [sure, hoped] }
        })
    }

    pub(super) fn neighbours(&self, template: &Arc<Template>) -> Rc<Neighbours> {
        let key = (self.rules.platform(), template.clone());
        self.cluster.caches.neighbours.get_or(&key, || Neighbours::new(self, template, &[]))
    }

    /// For each of the cluster's templates, the highest priority against which its pods hold their room.
    pub(crate) fn cutoffs(&self) -> Rc<Vec<i32>> {
        let protect = &self.scenario.protect;
        let cutoff = |template: &Arc<Template>| {
            let is_protected = protect.namespaces.contains(&template.namespace)
                || template.priority_class.as_ref().is_some_and(|class| protect.priority_classes.contains(class));
            if is_protected { IMMOVABLE } else { self.rules.cutoff(template) }
        };
        self.cluster.caches.cutoffs.get_or(&self.standing(), || self.cluster.templates.iter().map(cutoff).collect())
    }

    fn standing(&self) -> Standing {
        (self.rules.platform(), self.scenario.protect.clone(), self.scenario.armada_preemptible_priority)
    }

    /// The pods that a workload of this priority may evict.
    pub(crate) fn below(&self, priority: i32) -> Rc<Movable> {
        let make = || Movable::new(&self.cluster, self.cutoffs().iter().map(|&cutoff| cutoff < priority).collect());
        self.cluster.caches.movable.get_or(&Some((self.standing(), priority)), make)
    }

    pub(super) fn jobs(&self) -> Rc<Movable> {
        let make =
            || Movable::new(&self.cluster, self.cluster.templates.iter().map(|template| template.batch).collect());
        self.cluster.caches.movable.get_or(&None, make)
    }

    /// By template, the disruption budgets that cover its pods. To the scheduler an empty selector covers none.
    pub(super) fn budgets(&self) -> &[Vec<usize>] {
        let budgets = &self.snapshot.facts().budgets;
        let covering = |template: &Arc<Template>| {
            let selects = |selector: &Selector| {
                !selector.is_empty() && !template.labels.is_empty() && selector.matches(&template.labels)
            };
            (0..budgets.len())
                .filter(|&at| {
                    budgets[at].namespace == template.namespace && budgets[at].selector.as_ref().is_some_and(selects)
                })
                .collect()
        };
        self.cluster.caches.budgets.get_or_init(|| self.cluster.templates.iter().map(covering).collect())
    }

    /// Whether the snapshot lists every pod on this node.
    pub(crate) fn knows_pods_of(&self, node: &Node, unlisted: &Resources) -> bool {
        let pod_list = self.snapshot.facts().pod_list;
        // Rounding can leave a few bytes over, and a count of pods may include finished ones.
        let is_accounted_for =
            unlisted.iter().all(|(name, amount)| name == PODS || amount <= if name == MEMORY { 1024 } else { 0 });
        match node.usage {
            Usage::FromPods => pod_list == Coverage::Complete || (self.scenario.empty && pod_list == Coverage::Missing),
            Usage::Reported => pod_list == Coverage::Complete || is_accounted_for,
            Usage::AtLeast => pod_list == Coverage::Complete,
        }
    }

    /// Whether every pod's labels, ports and rules are in the snapshot.
    pub(crate) fn knows_all_pods(&self) -> bool {
        let cluster = &self.cluster;
        *cluster.caches.knows_all_pods[usize::from(self.scenario.empty)].get_or_init(|| {
            !cluster.has_opaque
                && cluster
                    .nodes
                    .iter()
                    .zip(&cluster.unlisted)
                    .all(|(node, unlisted)| self.knows_pods_of(node, unlisted))
        })
    }
}

/// The scenario's pools, and Armada's floating resources. With several Armada pools the smallest is taken.
fn pools(snapshot: &Snapshot, scenario: &Scenario) -> Result<Vec<Pool>, ScenarioError> {
    let floating = snapshot.facts().armada.iter().flat_map(|config| &config.floating);
    let configured = |name: &Name| floating.clone().filter(|each| each.name == *name).map(|each| each.quantity).min();
    let mut pools: Vec<Pool> = Vec::new();
    let typed = scenario.pools.iter().map(|pool| (&pool.name, pool.total, pool.used));
    for (name, total, used) in typed.chain(floating.clone().map(|each| (&each.name, None, None))) {
        if !pools.iter().any(|pool| pool.name == *name) {
            let total =
                total.or_else(|| configured(name)).ok_or_else(|| ScenarioError::PoolWithoutTotal(name.clone()))?;
            let used = used.or(scenario.empty.then_some(0)).map(|used| used.max(0));
            pools.push(Pool { name: name.clone(), total: total.max(0), used });
        }
    }
    Ok(pools)
}
