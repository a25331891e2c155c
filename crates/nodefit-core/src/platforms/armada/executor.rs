//! The nodes as Armada's executor reports them to its scheduler, and the pools that the scheduler fills.

use std::rc::Rc;
use std::sync::Arc;

use super::config::Config;
use crate::Name;
use crate::framework::{Admission, Doubt, Plugin, Refusal, Status};
use crate::model::{Node, NodeRules, Snapshot, TaintEffect};
use crate::plugins::node_affinity::selects;
use crate::plugins::taint_toleration::is_tolerated;
use crate::report::{CheckName, Code, Warning};
use crate::scenario::Workload;

/// Every executor tolerates it.
const RESERVATION_TAINT: &str = "armadaproject.io/reservation";

pub(super) struct Executor {
    pub snapshot: Arc<Snapshot>,
    pub config: Rc<Config>,
}

impl Plugin for Executor {
    /// Each pool is scheduled by itself, so a gang stays within one.
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        let Some(gang) = &mut admission.gang else { return };
        let is_scheduled = |node: &&Arc<Node>| self.config.settings.pools.contains(&self.pool_of(node));
        let mut nodes = self.snapshot.nodes().iter().filter(is_scheduled);
        let first_pool = nodes.clone().next().map(|node| self.pool_of(node));
        if nodes.clone().all(|node| Some(self.pool_of(node)) == first_pool) {
            return;
        }
        let label = &self.config.executor.pool_label;
        if nodes.all(|node| node.labels.get(label) == Some(&self.pool_of(node)))
            && gang.uniform_by.get_or_insert_with(|| label.clone()) == label
        {
            return;
        }
        let message = format!(
            "The gang of {} must stay within one of Armada's pools, which nodefit checks only when every node has the \
             label {label} and the gang has no other uniformity label.",
            workload.name
        );
        admission.leave_unverified(Doubt::new(CheckName::Nodes, Warning::new("pool-unknown", message)));
    }

    fn static_filter(&self, rules: &NodeRules, _position: usize, node: &Node) -> Status {
        let refuse = |code, detail: String| Status::Refuse(Refusal::without_event(code, Some(detail.into())));
        let executor = &self.config.executor;
        for taint in &node.taints {
            let is_known = taint.key == RESERVATION_TAINT || executor.tolerated_taints.contains(&taint.key);
            if taint.effect == TaintEffect::NoSchedule && !is_known {
                return refuse(Code::Taint, format!("{}, which is not in the executor's toleratedTaints", taint.key));
            }
            if taint.effect == TaintEffect::PreferNoSchedule && !is_tolerated(taint, &rules.tolerations) {
                return refuse(Code::Taint, format!("{}, since Armada obeys PreferNoSchedule", taint.key));
            }
        }
        let pool = self.pool_of(node);
        if !self.config.settings.pools.contains(&pool) {
            return refuse(Code::Selector, format!("the pool {pool}, which is not in the scheduler's pools"));
        }
        let affinity = rules.node_affinity.iter().flatten().flat_map(|term| &term.expressions);
        let mut keys = rules.node_selector.iter().map(|(key, _)| key).chain(affinity.map(|test| &test.key));
        if let Some(key) = keys.find(|key| !executor.tracked_labels.contains(key))
            && !selects(rules, &self.as_reported(node))
        {
            return refuse(Code::Selector, format!("{key}, which is not in the executor's trackedNodeLabels"));
        }
        Status::Pass
    }
}

impl Executor {
    fn pool_of(&self, node: &Node) -> Name {
        let executor = &self.config.executor;
        let pool = node.labels.get(&executor.pool_label).unwrap_or(&executor.pool);
        if executor.has_reserved_pools && node.taints.iter().any(|taint| taint.key == RESERVATION_TAINT) {
            return format!("{pool}-reserved").into();
        }
        pool.clone()
    }

    fn as_reported(&self, node: &Node) -> Node {
        let tracked = node.labels.iter().filter(|(key, _)| self.config.executor.tracked_labels.contains(key));
        let labels = tracked.map(|(key, value)| (key.clone(), value.clone())).collect();
        Node { name: node.name.clone(), labels, ..Node::default() }
    }
}
