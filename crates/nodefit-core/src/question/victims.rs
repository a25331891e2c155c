//! The pods that the workloads preempt have controllers too, and their replacements need room.

use super::Question;
use crate::changes::{EditedCluster, replace_victims};
use crate::model::Kind;
use crate::scheduler::{Evicting, Extent, Outlook};

/// A lone workload's verdict does not depend on its victims, so no more than this many are followed for it.
const MOST_FOLLOWED: usize = 200;

impl Question {
    /// Whether the workloads are a change, which completes only if every controller ends up with all its pods: a
    /// rollout, or an install of several manifests. Otherwise the question is only whether they themselves run.
    pub(crate) fn is_change(&self) -> bool {
        let workloads = &self.context.scenario.workloads;
        let is_install = workloads.len() > 1 && workloads.iter().all(|workload| workload.kind != Kind::Envelope);
        let is_update = |workload: &crate::Workload| {
            workload.resize.is_some() && matches!(workload.kind, Kind::Deployment | Kind::StatefulSet | Kind::DaemonSet)
        };
        self.context.profile.has_controllers && (is_install || workloads.iter().any(is_update))
    }

    /// For workloads that fit with preemption, what becomes of their victims: in the first run in which that stalls,
    /// or else in the first that has any.
    pub(crate) fn victims(&self) -> Option<&EditedCluster> {
        let follow = || {
            let problem = self.workloads_problem(Outlook::Cautious);
            let mut first = None;
            for attempt in problem.attempts(Evicting::LowerPriority, Extent::UntilSettled) {
                let victims = attempt.evictions.victims.len();
                if !attempt.is_complete() || victims == 0 || (victims > MOST_FOLLOWED && !self.is_change()) {
                    continue;
                }
                let after = replace_victims(&problem, &attempt);
                if after.stalls() {
                    return Some(after);
                }
                first.get_or_insert(after);
            }
            first
        };
        self.victims.get_or_init(|| self.context.profile.has_controllers.then(follow).flatten()).as_ref()
    }
}
