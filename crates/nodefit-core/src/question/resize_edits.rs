//! An edit that resizes a running workload gives the cluster once that is done. Its rollout must get there too.

use std::rc::Rc;

use super::Evaluator;
use crate::Name;
use crate::changes::{EditedCluster, Setup};
use crate::cluster::workload_of;
use crate::report::{Blocker, Cause};
use crate::scenario::{Edit, NewRequests, Scenario};
use crate::scheduler::{Evicting, Extent, Outlook};

impl Evaluator {
    /// Adds a blocker for each resized workload whose rollout stalls. Each is tried after the edits that take no time,
    /// and before the later resizes.
    pub(super) async fn add_stalled_rollouts(mut self, plan: &Scenario, edited: &mut EditedCluster) {
        self.checks_resize_edits = false;
        for (position, edit) in plan.edits.iter().enumerate() {
            if let Edit::ResizeWorkloads { workloads } = edit {
                self.add_stalls_of_many(plan, workloads, edited).await;
            }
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
                    | Edit::RetireNodes { .. }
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
            add_stall(edited, name, causes.first().copied().unwrap_or(Cause::Room));
        }
    }

    /// Rehearsing each of thousands would take minutes, so these get a quick test on the cluster before any edit.
    async fn add_stalls_of_many(&self, plan: &Scenario, workloads: &[NewRequests], edited: &mut EditedCluster) {
        let Ok(context) = self.context(self.platforms.of_cluster(plan), Rc::new(plan.clone())) else { return };
        let stalls = Setup::new(&context, Rc::default()).await.rollout_stalls(workloads).await;
        for (resize, cause) in workloads.iter().zip(stalls) {
            if let Some(cause) = cause {
                add_stall(edited, &resize.workload, cause);
            }
        }
    }
}

fn add_stall(edited: &mut EditedCluster, workload: &Name, cause: Cause) {
    let message = format!("the rollout of {workload} stalls, though its new size would fit once rolled out");
    let (workload, nodes, pods) = (workload.clone(), Vec::new(), Vec::new());
    edited.blockers.push(Blocker { cause, workload, budget: None, nodes, pods, message });
    edited.causes.push(cause);
}
