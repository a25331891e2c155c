//! A PodGroup: its pods wait until enough of them exist, and are then placed together, perhaps within one domain.

use std::rc::Rc;

use super::lookup::Lookup;
use crate::framework::{Admission, Doubt, Plugin};
use crate::model::{Phase, PodGroup, Template};
use crate::report::{CheckName, Warning};
use crate::scenario::{Assumption, Gang, Scenario, Workload};
use crate::words::counted;

pub(crate) struct GangScheduling {
    pub lookup: Rc<Lookup>,
    pub scenario: Rc<Scenario>,
}

impl Plugin for GangScheduling {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        let Some(name) = &workload.template.pod_group else { return };
        let mut groups = self.lookup.added().pod_groups.iter().chain(&self.lookup.listed().pod_groups);
        let Some(group) = groups.find(|group| group.name == *name && group.namespace == workload.template.namespace)
        else {
            if !self.lookup.assumes(Assumption::Classes) {
                let message =
                    format!("{} waits for the pod group \"{name}\", which is not in the input.", workload.name);
                admission.leave_unverified(Doubt {
                    command: Some("kubectl get podgroups.scheduling.k8s.io -A -o json"),
                    assumptions: &[Assumption::Classes],
                    ..Doubt::new(CheckName::Admission, Warning::new("pod-group-unknown", message))
                });
            }
            return;
        };
        let members = self.members(group);
        if members < group.min_count.into() {
            let members = counted(members, "pod");
            admission
                .reject(format!("the pod group {name} starts with {} pods, and it has {members}", group.min_count));
        }
        if group.min_count > 0 || group.topology_key.is_some() {
            let id = format!("{}/{name}", group.namespace).into();
            admission.gang = Some(Gang { id, uniform_by: group.topology_key.clone() });
            admission.note(format!("The pods of the group {name} are placed together or not at all."));
        }
    }
}

impl GangScheduling {
    /// The scenario's replicas, or else the pods that the snapshot has.
    fn members(&self, group: &PodGroup) -> u64 {
        let is_member = |template: &Template| {
            template.namespace == group.namespace && template.pod_group.as_ref() == Some(&group.name)
        };
        let workloads = self.scenario.workloads.iter().filter(|workload| is_member(&workload.template));
        let asked: u64 = workloads.clone().map(|workload| u64::from(self.scenario.replicas_of(workload))).sum();
        if asked >= group.min_count.into() {
            return asked;
        }
        let pods = self.lookup.snapshot().pods().iter();
        let running = pods.filter(|pod| is_member(&pod.template) && pod.status.phase != Phase::Finished).count() as u64;
        // A workload that replaces running pods is among them already.
        if workloads.clone().any(|workload| workload.resize.is_some()) { asked.max(running) } else { asked + running }
    }
}
