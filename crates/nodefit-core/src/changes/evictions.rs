//! What the API server answers when a pod is to be evicted.
//!
//! A budget allows as many evictions as it has Ready pods beyond those that it needs. `minAvailable: 70%` of 3 pods
//! needs 3, since percentages round up, and so allows none. Where the budget has a status, that gives the figure at
//! the start, since the controller knows of replicas that no pod shows.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::rehearsal::Rehearsal;
use crate::cluster::Cluster;
use crate::model::{DisruptionBudget, Phase, Portion};
use crate::report::Cause;
use crate::scenario::Edit;
use crate::scheduler::SchedulingContext;

pub(super) struct Budgets {
    /// By template.
    covering: Rc<Vec<Vec<usize>>>,
    /// By budget, how many of its pods start with no node.
    waiting: Vec<u32>,
    /// By budget, worked out when it is first asked. `None` for one that an edit has deleted.
    at_start: Vec<OnceCell<Option<Standing>>>,
}

#[derive(Clone, Copy)]
struct Standing {
    /// Ready pods beyond those needed. It may be below zero.
    spare: i32,
    needed: i32,
}

/// Why an eviction is refused.
#[derive(Clone, Copy)]
pub(super) struct Refusal {
    pub cause: Cause,
    /// Its position among the snapshot's budgets. Of several, the last.
    pub budget: usize,
}

impl Budgets {
    pub(super) fn new(context: &SchedulingContext, waiting_pods: Range<u32>) -> Self {
        let (count, covering) = (context.snapshot.facts().budgets.len(), context.covering_budgets());
        let mut waiting = vec![0; count];
        for &budget in waiting_pods.flat_map(|id| &covering[context.cluster.template_of(id)]) {
            waiting[budget] += 1;
        }
        Self { covering, waiting, at_start: vec![OnceCell::new(); count] }
    }

    pub(super) fn covering(&self, context: &SchedulingContext, id: u32) -> &[usize] {
        &self.covering[context.cluster.template_of(id)]
    }
}

impl Rehearsal<'_> {
    pub(super) fn refusal_to_evict(&self, id: u32) -> Option<Refusal> {
        let (context, pod) = (&self.setup.context, self.setup.pod(id));
        if pod.status.phase == Phase::Pending || pod.status.terminating {
            return None;
        }
        let covering = self.setup.budgets.covering(context, id).iter();
        let mut budgets = covering.filter_map(|&budget| Some((budget, self.standing_at_start(budget)?)));
        let (budget, standing) = budgets.next()?;
        if let Some((budget, _)) = budgets.last() {
            return Some(Refusal { cause: Cause::SeveralBudgets, budget });
        }
        let spare = standing.spare + self.more_ready.get(&budget).copied().unwrap_or(0);
        let costs_nothing = !pod.is_ready()
            && (context.snapshot.facts().budgets[budget].evicts_unready || (spare >= 0 && standing.needed > 0));
        (spare <= 0 && !costs_nothing).then_some(Refusal { cause: Cause::Budget, budget })
    }

    fn standing_at_start(&self, position: usize) -> Option<Standing> {
        let context = &self.setup.context;
        *self.setup.budgets.at_start[position].get_or_init(|| {
            let mut budget = context.snapshot.facts().budgets[position].clone();
            for edit in &context.scenario.edits {
                if let Edit::SetBudget { budget: path, max_unavailable } = edit
                    && *path == budget.path()
                {
                    budget.max_unavailable = Some(Portion::Count((*max_unavailable)?));
                    (budget.min_available, budget.unreported) = (None, true);
                }
            }
            let waiting = self.setup.budgets.waiting[position];
            let mut standing = standing_in(&context.cluster, &budget, waiting);
            if !budget.unreported {
                let computed = standing_in(&context.untouched, &budget, 0).spare;
                let reported = if budget.allowed > 0 { budget.allowed } else { computed.min(0) };
                standing.spare = standing.spare.saturating_add(reported - computed);
            }
            Some(standing)
        })
    }
}

/// By the pods alone. `waiting` of them have been taken off their nodes, or are new.
fn standing_in(cluster: &Cluster, budget: &DisruptionBudget, waiting: u32) -> Standing {
    let (mut expected, mut ready) = (waiting, 0);
    if let Some(selector) = &budget.selector {
        for template in cluster.selected_templates(&budget.namespace, selector) {
            for pod in cluster.replicas_of(template).iter().map(|&id| cluster.pod_at(id)) {
                expected += u32::from(!pod.status.terminating);
                ready += i32::from(pod.is_ready());
            }
        }
        let unbound = cluster.unbound.iter().map(|pod| &pod.template);
        expected +=
            unbound.filter(|it| it.namespace == budget.namespace && selector.matches(&it.labels)).count() as u32;
    }
    let needed = match (budget.min_available, budget.max_unavailable) {
        (Some(least), _) => least.rounded_up(expected),
        (None, Some(most)) => expected.saturating_sub(most.rounded_up(expected)),
        // A budget with neither allows nothing. Older scenario files kept only the status, which then corrects this.
        (None, None) => expected,
    };
    let needed = needed.min(i32::MAX as u32 / 2) as i32;
    Standing { spare: ready - needed, needed }
}
