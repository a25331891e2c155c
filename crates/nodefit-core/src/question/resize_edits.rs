//! An edit that resizes a running workload gives the cluster once that is done. Its rollout must get there too.

use super::Evaluator;
use crate::changes::EditedCluster;
use crate::cluster::workload_of;
use crate::report::{Blocker, Cause};
use crate::scenario::{Edit, Scenario};
use crate::scheduler::{Evicting, Extent, Outlook};

impl Evaluator {
    /// Adds a blocker for each resized workload whose rollout stalls. Each is tried after the edits that take no time,
    /// and before the later resizes.
    pub(super) async fn add_stalled_rollouts(mut self, plan: &Scenario, edited: &mut EditedCluster) {
        self.checks_resize_edits = false;
        for (position, edit) in plan.edits.iter().enumerate() {
            let Edit::ResizeWorkload { workload: name, requests } = edit else { continue };
            let Ok(mut workload) = workload_of(&self.snapshot, name) else { continue };
            workload.requests = requests.clone();
            let mut edits = Vec::new();
            for (other, edit) in plan.edits.iter().enumerate() {
                match edit {
                    Edit::ScaleWorkload { workload: scaled, replicas } if scaled == name => {
                        workload.replicas = *replicas
                    }
                    Edit::ResizeWorkload { .. } if other >= position => {}
                    Edit::Drain { .. }
                    | Edit::FailNode { .. }
                    | Edit::LoseZone { .. }
                    | Edit::RemoveNode { .. }
                    | Edit::RollNodes { .. } => {}
                    _ => edits.push(edit.clone()),
                }
            }
            let scenario = Scenario {
                workloads: vec![workload],
                edits,
                growth: Default::default(),
                autoscale: false,
                ..plan.clone()
            };
            self.make_edits(&scenario).await;
            let Ok(question) = self.question(&scenario) else { continue };
            if question.groups[0].replacing_rollout().is_none() || !question.judge().await.verdict.is_refusal() {
                continue;
            }
            let problem = question.problem(Outlook::Cautious);
            let causes = problem.attempt(Evicting::Nobody, Extent::Whole).causes_of_refusal();
            let cause = causes.first().copied().unwrap_or(Cause::Room);
            let message = format!("the rollout of {name} stalls, though its new size would fit once rolled out");
            edited.blockers.push(Blocker {
                cause,
                workload: name.clone(),
                budget: None,
                nodes: Vec::new(),
                pods: Vec::new(),
                message,
            });
            edited.causes.push(cause);
        }
    }
}
