//! The counts behind one topology constraint, kept up to date as pods come and go.

use std::rc::Rc;

use super::SchedulingContext;
use super::node_changes::NodeChanges;
use crate::Name;
use crate::cluster::Domains;
use crate::framework::{Exclusion, Ordered, PodLimit, Refusal, SkewRule, TopologyConstraint, TopologyRule};

/// Above any real skew, and low enough for counts to be added to it.
const HIGHEST_SKEW: u32 = 1 << 30;

/// Counts, in each domain, the pods that one constraint is about.
#[derive(Clone)]
pub(super) struct TopologyCounter {
    pub domains: Rc<Domains>,
    /// By domain.
    pub counts: Vec<i32>,
    pub test: Test,
    pub refusal: Refusal,
    if_unlabelled: Option<Refusal>,
    /// Its plugin's position in the profile. An exclusion comes after them all.
    pub position: usize,
}

/// A [`TopologyRule`], worked out for one cluster.
#[derive(Clone)]
pub(super) enum Test {
    Below(Limit),
    Present,
    Skew(Skew),
}

#[derive(Clone)]
pub(super) enum Limit {
    Fixed(i32),
    ByNode(Rc<[i32]>),
}

#[derive(Clone)]
pub(super) struct Skew {
    pub max_skew: i32,
    /// 1 when the incoming pod matches the constraint itself.
    own: i32,
    pub eligibility: Rc<Eligibility>,
    /// With too few eligible domains, the lowest count is taken as zero.
    pub has_too_few_domains: bool,
    /// How many eligible domains have each count, so that the lowest is known without a scan.
    domains_with_count: Vec<u32>,
    lowest: i32,
}

/// What takes part in a spread.
pub(super) struct Eligibility {
    /// By node, whether its pods count.
    pub nodes: Vec<bool>,
    /// By domain, whether it has such a node.
    pub domains: Vec<bool>,
    domain_count: u32,
}

impl Eligibility {
    pub(super) fn new(of_nodes: &Domains, nodes: Vec<bool>) -> Self {
        let mut domains = vec![false; of_nodes.names.len()];
        for (node, &is_eligible) in nodes.iter().enumerate() {
            if is_eligible && let Some(domain) = of_nodes.of(node) {
                domains[domain] = true;
            }
        }
        Self { domain_count: domains.iter().filter(|&&is_eligible| is_eligible).count() as u32, nodes, domains }
    }
}

impl SchedulingContext {
    fn eligibility(&self, topology_key: &Option<Name>, domains: &Domains, rule: &SkewRule) -> Rc<Eligibility> {
        let key = (topology_key.clone(), rule.required_labels.clone(), rule.eligibility_key.clone());
        self.cluster.eligibilities.get_or(&key, || {
            let required: Vec<_> = rule.required_labels.iter().map(|label| self.domains(Some(label))).collect();
            let has_labels = |position| required.iter().all(|domains| domains.of(position).is_some());
            let nodes = self.cluster.nodes.iter().enumerate();
            Eligibility::new(
                domains,
                nodes.map(|(position, node)| has_labels(position) && (rule.is_eligible)(node)).collect(),
            )
        })
    }
}

impl TopologyCounter {
    /// With nothing counted yet.
    pub(super) fn new(context: &SchedulingContext, ordered: &Ordered<TopologyConstraint>, nodes: &NodeChanges) -> Self {
        let constraint = &ordered.constraint;
        let domains = context.domains(constraint.topology_key.as_ref());
        let test = match &constraint.rule {
            TopologyRule::Below(PodLimit::Fixed(limit)) => Test::Below(Limit::Fixed(*limit)),
            TopologyRule::Below(PodLimit::ByNode(limit_on)) => {
                Test::Below(Limit::ByNode(context.cluster.nodes.iter().map(|node| limit_on(node)).collect()))
            }
            TopologyRule::Present => Test::Present,
            TopologyRule::Skew(rule) => {
                let eligibility = context.eligibility(&constraint.topology_key, &domains, rule);
                Test::Skew(Skew::new(rule, nodes.eligibility(rule, &domains, eligibility)))
            }
        };
        Self {
            counts: vec![0; domains.names.len()],
            domains,
            test,
            refusal: constraint.refusal.clone(),
            if_unlabelled: constraint.if_unlabelled.clone(),
            position: ordered.position,
        }
    }

    /// Counts the running pods that keep the incoming one out of their domains.
    pub(super) fn of_exclusion(context: &SchedulingContext, exclusion: Exclusion) -> Self {
        let domains = context.domains(Some(&exclusion.topology_key));
        Self {
            counts: vec![0; domains.names.len()],
            domains,
            test: Test::Below(Limit::Fixed(1)),
            refusal: exclusion.refusal,
            if_unlabelled: None,
            position: usize::MAX,
        }
    }

    /// One pod arrives on a node, with a `delta` of 1, or leaves it, with -1. Returns whether it counts.
    pub(super) fn add(&mut self, node: usize, delta: i32, is_terminating: bool) -> bool {
        let Some(domain) = self.domains.of(node) else { return false };
        let before = self.counts[domain];
        let after = before + delta;
        if let Test::Skew(skew) = &mut self.test {
            if is_terminating || !skew.eligibility.nodes[node] || after < 0 {
                return false;
            }
            skew.move_domain(before, after);
        }
        self.counts[domain] = after;
        true
    }

    /// `may_start_anywhere` waives [`Test::Present`], for the first pod of a group that must stay together.
    pub(super) fn passes(&self, node: usize, may_start_anywhere: bool) -> bool {
        let Some(domain) = self.domains.of(node) else { return self.if_unlabelled.is_none() };
        match &self.test {
            Test::Below(limit) => self.counts[domain] < limit.on(node),
            Test::Present => may_start_anywhere || self.counts[domain] > 0,
            Test::Skew(_) => self.is_within_skew(domain),
        }
    }

    /// For a node that does not pass.
    pub(super) fn refusal_of(&self, node: usize) -> &Refusal {
        match &self.if_unlabelled {
            Some(refusal) if self.domains.of(node).is_none() => refusal,
            _ => &self.refusal,
        }
    }

    /// Whether one more pod in a domain keeps the skew within its limit. Always true for the other tests.
    #[inline(always)]
    pub(super) fn is_within_skew(&self, domain: usize) -> bool {
        match &self.test {
            Test::Skew(skew) => self.counts[domain] + skew.own - skew.lowest() <= skew.max_skew,
            Test::Below(_) | Test::Present => true,
        }
    }

    pub(super) fn is_skew(&self) -> bool {
        matches!(self.test, Test::Skew(_))
    }
}

impl Limit {
    pub(super) fn on(&self, node: usize) -> i32 {
        match self {
            Self::Fixed(limit) => *limit,
            Self::ByNode(limits) => limits[node],
        }
    }
}

impl Skew {
    fn new(rule: &SkewRule, eligibility: Rc<Eligibility>) -> Self {
        let eligible_domains = eligibility.domain_count;
        Self {
            max_skew: rule.max_skew.min(HIGHEST_SKEW) as i32,
            own: rule.matches_itself.into(),
            eligibility,
            has_too_few_domains: eligible_domains < rule.min_domains.max(1),
            domains_with_count: vec![eligible_domains],
            lowest: 0,
        }
    }

    pub(super) fn lowest(&self) -> i32 {
        if self.has_too_few_domains { 0 } else { self.lowest }
    }

    /// One domain's count changes by one. The lowest rises only when the last domain that had it moves up.
    fn move_domain(&mut self, from: i32, to: i32) {
        if self.domains_with_count.len() <= to as usize {
            self.domains_with_count.push(0);
        }
        self.domains_with_count[from as usize] -= 1;
        self.domains_with_count[to as usize] += 1;
        if to < self.lowest || (from == self.lowest && self.domains_with_count[from as usize] == 0) {
            self.lowest = to;
        }
    }
}
