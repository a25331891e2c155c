//! From a workload to the groups that the scheduler places.

use super::Question;
use super::pending::PendingPod;
use crate::cluster::Target;
use crate::framework::{Admission, Doubt};
use crate::model::Kind;
use crate::report::{CheckName, Warning};
use crate::scenario::Workload;
use crate::scheduler::{Layout, PodGroup, Rollout};

/// Whether old replicas keep running while new ones start. A DaemonSet's surge is instead a second pod on each node.
pub(super) fn is_rolling(workload: &Workload) -> bool {
    workload.surge > 0 && workload.kind != Kind::DaemonSet
}

impl Question {
    /// Admits the workload at this position in the scenario. `replaced` is the running one that it takes the place of.
    pub(super) fn add_workload(
        &mut self,
        position: usize,
        workload: &Workload,
        replaced: Option<Target>,
        pending: Option<PendingPod>,
    ) {
        let mut admission = Admission::of(workload);
        if let Some(pending) = pending {
            pending.apply(&mut admission);
        }
        let mut admission = self.context.profile.admit(workload, admission);
        self.warnings.append(&mut admission.warnings);
        self.notes.append(std::mem::take(&mut admission.notes));
        let mut group = PodGroup::of_workload(&self.context, position, admission);
        self.notes.append(self.context.profile.explain_claims(group.replica()));
        if let Some(missing) = self.missing_input(workload, &group) {
            group.unverified = true;
            self.notes.doubts.push(Doubt::new(CheckName::Nodes, missing));
        }

        if let Some(old) = replaced
            && is_rolling(workload)
        {
            // The first step runs the surge beside all old replicas, and the last all new ones beside a surge of old.
            let surge = workload.surge.min(group.replicas);
            let mut rest = group.clone();
            rest.rollout = Some(Rollout { old, surge });
            rest.set_replicas(group.replicas - surge);
            group.set_replicas(surge);
            self.groups.extend([group, rest]);
        } else if group.layout == Layout::EachNode {
            if workload.surge > 0 {
                self.groups.push(group.clone());
            }
            self.groups.push(group);
        } else {
            group.replicas += workload.surge;
            group.most = group.most.max(group.replicas);
            self.groups.push(group);
        }
    }

    /// Rules cannot be checked when the snapshot does not show them, or the pods that they are about.
    fn missing_input(&self, workload: &Workload, group: &PodGroup) -> Option<Warning> {
        let name = &workload.name;
        if group.template().opaque {
            let message = format!("The input does not show the placement rules of {name}.");
            return Some(Warning::new("rules-unknown", message));
        }
        if group.reads_other_pods() && !self.context.knows_all_pods() {
            let message = format!(
                "{name} has host ports or rules about other pods, and the input does not show the \
                 pods' labels and ports."
            );
            return Some(Warning::new("pod-labels-unknown", message));
        }
        self.context.profile.missing_input(workload, group.template())
    }
}
