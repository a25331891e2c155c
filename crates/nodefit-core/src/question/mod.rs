//! A scenario made ready for the scheduler: its platform chosen, its edits made and its workloads admitted.

mod evaluator;
mod judgement;
mod pending;
mod plans;
mod resize_edits;
mod victims;
mod workloads;

use std::cell::OnceCell;
use std::rc::Rc;

pub(crate) use self::evaluator::Evaluator;
pub(crate) use self::judgement::Judgement;
pub(crate) use self::plans::plans;
use crate::changes::EditedCluster;
use crate::framework::Notes;
use crate::report::{Cause, Warning};
use crate::scenario::Workload;
use crate::scheduler::{Evicting, Extent, Outlook, PodGroup, SchedulingContext, SchedulingProblem};

/// How many kinds of Pending pod are tried with preemption and waiting. Past that, the cluster is over-committed.
const MOST_PENDING_BATCHES: usize = 50;

pub(crate) struct Question {
    /// On the edited cluster.
    pub context: SchedulingContext,
    pub edited: Rc<EditedCluster>,
    /// The workloads' groups. A new DaemonSet with a surge has two.
    pub groups: Vec<PodGroup>,
    /// From the workloads' admission.
    pub warnings: Vec<Warning>,
    /// About the workloads.
    pub notes: Notes,
    victims: OnceCell<Option<EditedCluster>>,
}

impl Question {
    /// With no workloads yet.
    fn new(context: SchedulingContext, edited: Rc<EditedCluster>) -> Self {
        Self {
            context,
            edited,
            groups: Vec::new(),
            warnings: Vec::new(),
            notes: Notes::default(),
            victims: OnceCell::new(),
        }
    }

    /// The position in `groups` of the focused workload's last group.
    pub(crate) fn focus(&self) -> Option<usize> {
        let focus = self.context.scenario.focus_position();
        self.groups.iter().rposition(|group| group.workload == Some(focus))
    }

    /// Everything that must find a node: the pods that the edits have left Pending, then the workloads.
    pub(crate) fn problem(&self, outlook: Outlook) -> SchedulingProblem {
        let pending = self.edited.pending.iter().take(MOST_PENDING_BATCHES).map(|batch| &batch.group);
        SchedulingProblem::new(&self.context, pending.chain(&self.groups), outlook)
    }

    /// The workloads alone.
    pub(crate) fn workloads_problem(&self, outlook: Outlook) -> SchedulingProblem {
        SchedulingProblem::new(&self.context, &self.groups, outlook)
    }

    /// The outlooks that can differ, cautious first.
    pub(crate) fn outlooks(&self) -> &'static [Outlook] {
        let SchedulingProblem { context, groups, .. } = self.problem(Outlook::Hopeful);
        let is_exact = context.ledgers.iter().all(|ledger| ledger.is_exact)
            && self.notes.doubts.is_empty()
            && !self.edited.pending.iter().any(|batch| batch.is_in_doubt)
            && groups.iter().flat_map(|group| &group.charges).all(|charge| charge.budget.used.is_some())
            && groups.iter().all(|group| !group.unverified && !context.static_filter(group.template()).has_unknown);
        if is_exact { &[Outlook::Cautious] } else { &[Outlook::Cautious, Outlook::Hopeful] }
    }

    /// Whether something is missing that could take room on any node.
    pub(crate) fn has_gaps(&self) -> bool {
        self.edited.incomplete
            || !self.context.snapshot.facts().gaps.is_empty()
            || self.context.scenario.workloads.iter().any(Workload::is_unsized)
    }

    /// Whether some size of the workloads could be said to fit.
    pub(crate) fn is_sizable(&self) -> bool {
        !self.has_gaps() && !self.edited.stalls()
    }

    /// The position of the focused workload's group, in `groups` and in a problem, if some size of it could fit.
    pub(crate) fn sizable_focus(&self) -> Option<usize> {
        if self.is_sizable() { self.focus() } else { None }
    }

    /// Whether it is sure to fit now.
    pub(crate) fn fits(&self) -> bool {
        self.is_sizable() && self.problem(Outlook::Cautious).fits()
    }

    /// How many pods have no node when nobody is evicted.
    pub(crate) fn unplaced(&self) -> u64 {
        let problem = self.workloads_problem(Outlook::Cautious);
        let attempt = problem.attempt(Evicting::Nobody, Extent::Whole);
        let short = attempt
            .wanted
            .iter()
            .zip(&attempt.placed)
            .map(|(&wanted, nodes)| (wanted as usize).saturating_sub(nodes.len()));
        let blockers =
            self.edited.blockers.iter().filter(|it| it.cause.is_lack_of_a_node() || it.cause == Cause::WaitsForOrdinal);
        short.chain(blockers.map(|blocker| blocker.pods.len())).sum::<usize>() as u64
    }

    /// For one workload alone: no order places more replicas than this.
    pub(crate) fn upper_bound(&self) -> Option<u64> {
        if self.is_sizable() { self.problem(Outlook::Cautious).upper_bound() } else { None }
    }
}
