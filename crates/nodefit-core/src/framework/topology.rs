//! Constraints that count other pods in a node's topology domain.

use std::rc::Rc;

use super::Refusal;
use crate::Name;
use crate::cluster::PodLookup;
use crate::model::{Node, NodeRules, Selector, Template};

/// A rule about the number of matching pods in each domain.
///
/// Anti-affinity to `app=web` by zone is: count the pods labelled `app=web` in each value of the zone label, and pass
/// a node while its zone's count is below 1.
#[derive(Clone)]
pub(crate) struct TopologyConstraint {
    /// The node label whose values are the domains. With none, each node is its own domain.
    pub topology_key: Option<Name>,
    pub pods: PodSelector,
    pub rule: TopologyRule,
    /// For a node whose domain breaks the rule.
    pub refusal: Refusal,
    /// For a node that lacks the label. With none, such a node passes.
    pub if_unlabelled: Option<Refusal>,
}

#[derive(Clone)]
pub(crate) enum TopologyRule {
    /// A node passes while its domain's count is below a limit.
    Below(PodLimit),
    /// A node passes when its domain has a matching pod. If no domain has one and the pod matches itself, all pass.
    Present,
    /// A node passes while its domain's count stays close to the lowest.
    Skew(SkewRule),
}

#[derive(Clone, Copy)]
pub(crate) enum PodLimit {
    Fixed(i32),
    ByNode(fn(&Node) -> i32),
}

#[derive(Clone)]
pub(crate) struct SkewRule {
    pub max_skew: u32,
    /// With fewer eligible domains than this, the lowest count is taken as zero.
    pub min_domains: u32,
    /// Whether the incoming pod adds to the skew that it is tested by.
    pub matches_itself: bool,
    /// A node is eligible, so that it and its pods count, if it has all of these labels and passes `is_eligible`.
    pub required_labels: Vec<Name>,
    pub is_eligible: Rc<dyn Fn(&Node) -> bool>,
    pub eligibility_key: EligibilityKey,
}

/// All that [`SkewRule::is_eligible`] depends on besides the node. Its results are cached by it.
#[derive(Clone, PartialEq)]
pub(crate) struct EligibilityKey {
    pub rules: Rc<NodeRules>,
    pub ignores_node_affinity: bool,
    pub honors_taints: bool,
}

impl TopologyConstraint {
    /// Whether the arrival of other pods can open a node that this constraint refuses.
    pub(crate) fn is_relaxed_by_arrivals(&self) -> bool {
        match self.rule {
            TopologyRule::Below(_) => false,
            TopologyRule::Present | TopologyRule::Skew(_) => true,
        }
    }
}

/// Which pods a constraint counts. The lookup is part of the test, so the index cannot miss a pod that matches.
#[derive(Clone)]
pub(crate) struct PodSelector {
    pub lookup: PodLookup,
    test: Rc<dyn Fn(&Template) -> bool>,
}

impl PodSelector {
    /// The pods that `lookup` finds and that pass `test`.
    pub(crate) fn new(lookup: PodLookup, test: impl Fn(&Template) -> bool + 'static) -> Self {
        Self { lookup, test: Rc::new(test) }
    }

    /// The pods that `selector` matches and that pass `test`. An absent selector matches none.
    pub(crate) fn labelled(selector: Option<&Selector>, test: impl Fn(&Template) -> bool + 'static) -> Self {
        Self::new(selector.cloned().map_or(PodLookup::Nothing, PodLookup::Labels), test)
    }

    /// The pods of one namespace that `selector` matches.
    pub(crate) fn in_namespace(selector: Option<&Selector>, namespace: &Name) -> Self {
        let namespace = namespace.clone();
        Self::labelled(selector, move |other| other.namespace == namespace)
    }

    pub(crate) fn matches(&self, template: &Template) -> bool {
        (self.test)(template) && self.lookup.accepts(template)
    }
}

/// A running pod keeps the incoming one out of its whole domain. Exclusions are checked after all other constraints.
pub(crate) struct Exclusion {
    pub topology_key: Name,
    pub refusal: Refusal,
}
