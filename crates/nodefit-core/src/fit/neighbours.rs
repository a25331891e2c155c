//! The filters that depend on other pods: NodePorts, PodTopologySpread, InterPodAffinity and domain limits.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::gauge::{Gauge, Limit, Skew, Test};
use super::matching::{ports_clash, term_matches};
use super::{Ground, Movable};
use crate::cluster::Cluster;
use crate::rules::kubernetes::{selects, untolerated};
use crate::{Code, Name, PodTerm, Selector, Template};

/// The gauges that one pod moves, by position.
pub(super) type Effect = Vec<usize>;

/// One template's view of the other pods.
#[derive(Clone)]
pub(crate) struct Neighbours {
    me: Arc<Template>,
    /// In the scheduler's order: ports, spread, affinity, anti-affinity, limits, then others' anti-affinity.
    pub(super) gauges: Vec<Gauge>,
    /// The effect of one of its own replicas.
    pub(super) own: Effect,
    /// Those of the cluster's templates that have an effect, in order, each with it.
    felt: Rc<[(usize, Effect)]>,
    /// Nominated pods that it must leave room for, as (node, template).
    pub(super) nominated: Rc<[(usize, usize)]>,
    /// How many pods meet its affinity.
    companions: i32,
    is_own_companion: bool,
}

impl Neighbours {
    /// `lost` nodes count as tainted.
    pub(super) fn new(ground: &Ground, me: &Arc<Template>, lost: &[usize]) -> Self {
        let cluster = &ground.cluster;
        let gauges = own_gauges(ground, me, lost);
        let mut view = Self {
            me: me.clone(),
            gauges,
            own: Vec::new(),

            felt: Rc::new([]),
            nominated: Rc::new([]),
            companions: 0,
            is_own_companion: false,
        };
        view.own = view.effect_of(ground, me);
        view.is_own_companion = view.own.iter().any(|&at| view.gauges[at].code == Code::PodAffinity);
        let effects = cluster.kin_of(me).into_iter().map(|at| (at, view.effect_of(ground, &cluster.templates[at])));
        let felt: Rc<[_]> = effects.filter(|(_, effect)| !effect.is_empty()).collect();
        view.felt = felt;
        view.apply_all(ground, &|_| true, 1);
        let ahead = cluster.nominated_ahead_of(me.priority.unwrap_or(0));
        let ahead = ahead.map(|each| (each.node as usize, each.template as usize));
        view.nominated = ahead.filter(|&(_, template)| view.position_in_felt(template).is_some()).collect();
        view
    }

    /// Which gauges count `other`. It adds a gauge for each new key on which `other` repels this pod.
    pub(super) fn effect_of(&mut self, ground: &Ground, other: &Template) -> Effect {
        let (me, facts) = (self.me.clone(), ground.snapshot.facts());
        let is_local = |selector: &Selector| other.namespace == me.namespace && selector.matches(&other.labels);
        // Where a namespace's labels are unknown, a term keeps pods apart and brings none together.
        let about_other = |term: &PodTerm| term_matches(facts, term, &me.namespace, other);
        let is_companion = me.pod_affinity.iter().all(|term| about_other(term) == Some(true));
        let counted =
            (me.host_ports.iter().map(|wanted| other.host_ports.iter().any(|held| ports_clash(wanted, held))))
                .chain(me.spread.iter().map(|spread| {
                    spread.selector.as_ref().is_some_and(|selector| !selector.is_empty() && is_local(selector))
                }))
                .chain(me.pod_affinity.iter().map(|_| is_companion))
                .chain(me.pod_anti_affinity.iter().map(|term| about_other(term) != Some(false)))
                .chain(me.domain_limits.iter().map(|limit| is_local(&limit.selector)));
        let mut effect: Effect = counted.enumerate().filter(|(_, counts)| *counts).map(|(at, _)| at).collect();

        // Its own terms already keep it from its own replicas.
        let terms = if std::ptr::eq(other, &*me) { &[][..] } else { &other.pod_anti_affinity };
        for term in terms.iter().filter(|term| term_matches(facts, term, &other.namespace, &me) != Some(false)) {
            let is_for_key =
                |gauge: &Gauge| gauge.code == Code::ExistingAntiAffinity && gauge.label == term.topology_key;
            effect.push(self.gauges.iter().position(is_for_key).unwrap_or_else(|| {
                self.gauges.push(apart(ground, Code::ExistingAntiAffinity, &term.topology_key));
                self.gauges.len() - 1
            }));
        }
        effect
    }

    pub(super) fn apply(&mut self, effect: &[usize], node: usize, delta: i32, terminating: bool) {
        for &at in effect {
            let gauge = &mut self.gauges[at];
            if gauge.step(node, delta, terminating) && gauge.code == Code::PodAffinity {
                self.companions += delta;
            }
        }
    }

    /// A pod of one of the cluster's templates arrives or leaves.
    pub(super) fn apply_template(&mut self, template: usize, node: usize, delta: i32, terminating: bool) {
        if let Some(at) = self.position_in_felt(template) {
            self.apply(&self.felt.clone()[at].1, node, delta, terminating);
        }
    }

    fn position_in_felt(&self, template: usize) -> Option<usize> {
        self.felt.binary_search_by_key(&template, |(felt, _)| *felt).ok()
    }

    /// Pods of the cluster's templates arrive on the nodes that `nodes_of` gives for each.
    pub(super) fn apply_arrivals(&mut self, nodes_of: &FxHashMap<usize, Vec<usize>>) {
        for (template, effect) in self.felt.clone().iter() {
            nodes_of.get(template).into_iter().flatten().for_each(|&node| self.apply(effect, node, 1, false));
        }
    }

    /// The residents in `departed` leave. When a zone has gone, it is quicker to look among the few that are felt.
    pub(super) fn apply_departures(&mut self, cluster: &Cluster, departed: &[u32], is_departed: &FxHashSet<u32>) {
        let felt = self.felt.clone();
        let replicas = || felt.iter().map(|(template, _)| cluster.replicas_of(*template));
        let leave = |&id: &u32| {
            let resident = &cluster.residents[id as usize];
            self.apply_template(resident.template as usize, resident.node as usize, -1, resident.terminating);
        };
        match !departed.is_empty() && replicas().map(<[u32]>::len).sum::<usize>() < departed.len() {
            true => replicas().flatten().filter(|id| is_departed.contains(id)).for_each(leave),
            false => departed.iter().for_each(leave),
        }
    }

    /// All residents of the chosen templates arrive or leave.
    pub(super) fn apply_all(&mut self, ground: &Ground, is_chosen: &dyn Fn(usize) -> bool, delta: i32) {
        for (template, effect) in self.felt.clone().iter().filter(|(template, _)| is_chosen(*template)) {
            for resident in
                ground.cluster.replicas_of(*template).iter().map(|&id| &ground.cluster.residents[id as usize])
            {
                self.apply(effect, resident.node as usize, delta, resident.terminating);
            }
        }
    }

    /// Whether any of these pods moves one of its gauges.
    pub(super) fn feels(&self, movable: &Movable) -> bool {
        self.felt.iter().any(|(template, _)| movable.includes[*template])
    }

    pub(super) fn apply_own(&mut self, node: usize, delta: i32) {
        let own = std::mem::take(&mut self.own);
        self.apply(&own, node, delta, false);
        self.own = own;
    }

    /// No pod meets its affinity yet, so its first replica decides where the rest may go.
    pub(super) fn is_first_of_kind(&self) -> bool {
        self.is_own_companion && self.companions == 0
    }

    /// The first rule that refuses the node, and its gauge. It must pass with and without the node's nominated pods.
    pub(super) fn refusal(&mut self, node: usize) -> Option<(Code, usize)> {
        if self.nominated.iter().any(|&(at, _)| at == node) {
            self.apply_nominated(node, 1);
            let refusal = self.plain_refusal(node);
            self.apply_nominated(node, -1);
            if refusal.is_some() {
                return refusal;
            }
        }
        self.plain_refusal(node)
    }

    fn apply_nominated(&mut self, node: usize, delta: i32) {
        for &(_, template) in self.nominated.clone().iter().filter(|&&(at, _)| at == node) {
            self.apply_template(template, node, delta, false);
        }
    }

    fn plain_refusal(&self, node: usize) -> Option<(Code, usize)> {
        let is_first = self.is_first_of_kind();
        self.gauges.iter().enumerate().find_map(|(at, gauge)| Some((gauge.refusal(node, is_first)?, at)))
    }
}

fn apart(ground: &Ground, code: Code, key: &Name) -> Gauge {
    Gauge::new(
        code,
        key.clone(),
        ground.cluster.domains(Some(key)),
        Test::Below { limit: Limit::Same(1), needs_label: false },
    )
}

fn own_gauges(ground: &Ground, me: &Template, lost: &[usize]) -> Vec<Gauge> {
    let cluster = &ground.cluster;
    let mut gauges = Vec::new();
    for port in &me.host_ports {
        let limit = Limit::ByNode(cluster.nodes.iter().map(|node| ground.rules.port_addresses(node)).collect());
        let test = Test::Below { limit, needs_label: false };
        gauges.push(Gauge::new(Code::HostPort, port.port.to_string().into(), cluster.domains(None), test));
    }
    let spread_domains: Vec<_> = me.spread.iter().map(|spread| cluster.domains(Some(&spread.topology_key))).collect();
    for (spread, domains) in me.spread.iter().zip(&spread_domains) {
        let counts = |(at, node): (usize, &Arc<crate::Node>)| {
            spread_domains.iter().all(|domains| domains.of(at).is_some())
                && (spread.ignore_node_affinity || selects(node, me))
                && !(spread.honor_taints && (untolerated(node, me).next().is_some() || lost.binary_search(&at).is_ok()))
        };
        let counted = cluster.nodes.iter().enumerate().map(counts).collect();
        let matches_itself = spread.selector.as_ref().is_some_and(|selector| selector.matches(&me.labels));
        let skew = Skew::new(domains, counted, spread.max_skew, spread.min_domains.unwrap_or(1), matches_itself);
        gauges.push(Gauge::new(Code::Spread, spread.topology_key.clone(), domains.clone(), Test::Skew(skew)));
    }
    for PodTerm { topology_key, .. } in &me.pod_affinity {
        gauges.push(Gauge::new(
            Code::PodAffinity,
            topology_key.clone(),
            cluster.domains(Some(topology_key)),
            Test::Present,
        ));
    }
    gauges.extend(me.pod_anti_affinity.iter().map(|term| apart(ground, Code::PodAntiAffinity, &term.topology_key)));
    for limit in &me.domain_limits {
        let test = Test::Below { limit: Limit::Same(limit.limit.min(1 << 30) as i32), needs_label: true };
        let label = limit.topology_key.clone().unwrap_or(Name::new_static("host"));
        gauges.push(Gauge::new(Code::DomainLimit, label, cluster.domains(limit.topology_key.as_ref()), test));
    }
    gauges
}
