//! Nodes that are cordoned, lost, deleted or added part-way through a simulation.
//!
//! The cluster has every node that there will ever be, and its filters are worked out once. This corrects them for the
//! few nodes that have changed.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::static_filter::Candidates;
use super::topology_counter::Eligibility;
use super::{SchedulingContext, Simulation};
use crate::cluster::Domains;
use crate::framework::{SkewRule, Status};
use crate::model::{Node, NodeRules, Template};

pub(crate) enum NodeState {
    /// As the cluster has it.
    Unchanged,
    /// With more taints.
    Tainted(Arc<Node>),
    /// The same, and no pod could start on it.
    Unreachable(Arc<Node>),
    /// Not there yet, or not any more.
    Absent,
}

#[derive(Clone, Default)]
pub(super) struct NodeChanges {
    /// By node. It is empty until a node is absent.
    is_absent: Vec<bool>,
    /// With whether pods can start there.
    tainted: FxHashMap<usize, (Arc<Node>, bool)>,
    /// Each of the cluster's results that has been needed since the last change, with its correction.
    candidates: Corrections<Candidates>,
    eligibilities: Corrections<Eligibility>,
}

type Corrections<T> = RefCell<Vec<(Rc<T>, Rc<T>)>>;

fn corrected<T>(known: &Corrections<T>, original: &Rc<T>, correct: impl FnOnce() -> T) -> Rc<T> {
    if let Some((_, found)) = known.borrow().iter().find(|(each, _)| Rc::ptr_eq(each, original)) {
        return found.clone();
    }
    let correction = Rc::new(correct());
    known.borrow_mut().push((original.clone(), correction.clone()));
    correction
}

impl NodeChanges {
    pub(super) fn is_empty(&self) -> bool {
        self.is_absent.is_empty() && self.tainted.is_empty()
    }

    /// `passing` without the absent nodes, and without the tainted ones that no longer pass.
    fn narrowed(&self, passing: &[bool], still_passes: impl Fn(usize, &Node, bool) -> bool) -> Vec<bool> {
        let mut passing = passing.to_vec();
        for (passes, is_absent) in passing.iter_mut().zip(&self.is_absent) {
            *passes &= !is_absent;
        }
        for (&position, (node, starts_pods)) in &self.tainted {
            passing[position] = passing[position] && still_passes(position, node, *starts_pods);
        }
        passing
    }

    pub(super) fn candidates(
        &self,
        context: &SchedulingContext,
        template: &Template,
        original: &Rc<Candidates>,
    ) -> Rc<Candidates> {
        if self.is_empty() {
            return original.clone();
        }
        corrected(&self.candidates, original, || {
            let rules = NodeRules::of(template);
            Candidates::new(self.narrowed(&original.includes, |position, node, starts_pods| {
                starts_pods && context.profile.static_filter(&rules, position, node) == Status::Pass
            }))
        })
    }

    pub(super) fn eligibility(&self, rule: &SkewRule, domains: &Domains, original: Rc<Eligibility>) -> Rc<Eligibility> {
        if self.is_absent.is_empty() && (self.tainted.is_empty() || !rule.eligibility_key.honors_taints) {
            return original;
        }
        corrected(&self.eligibilities, &original, || {
            Eligibility::new(domains, self.narrowed(&original.nodes, |_, node, _| (rule.is_eligible)(node)))
        })
    }
}

impl Simulation<'_> {
    /// It moves no pod.
    pub(crate) fn set_node(&mut self, position: usize, state: NodeState) {
        let changes = &mut self.node_changes;
        changes.candidates.get_mut().clear();
        changes.eligibilities.get_mut().clear();
        changes.tainted.remove(&position);
        if let Some(is_absent) = changes.is_absent.get_mut(position) {
            *is_absent = false;
        }
        match state {
            NodeState::Unchanged => {}
            NodeState::Tainted(node) => drop(changes.tainted.insert(position, (node, true))),
            NodeState::Unreachable(node) => drop(changes.tainted.insert(position, (node, false))),
            NodeState::Absent => {
                changes.is_absent.resize(self.context.cluster.nodes.len(), false);
                changes.is_absent[position] = true;
            }
        }
    }

    /// The node as it now is. `None` when it is absent.
    pub(crate) fn node(&self, position: usize) -> Option<&Arc<Node>> {
        if self.node_changes.is_absent.get(position) == Some(&true) {
            return None;
        }
        let tainted = self.node_changes.tainted.get(&position).map(|(node, _)| node);
        tainted.or(Some(&self.context.cluster.nodes[position]))
    }
}
