//! What a pod's controller does when the pod goes.
//!
//! | Controller | After an eviction | On an unreachable node |
//! |---|---|---|
//! | ReplicaSet, and any other | Replaces it at once | The same |
//! | StatefulSet | Once it has gone, and in order unless `Parallel` | Waits for the Node to be deleted |
//! | Job | Counts a failure, and replaces it unless that was one too many | The same, or waits if so told |
//! | DaemonSet | Replaces it on its own node | Nothing |
//! | None | Nothing | Nothing |

use super::rehearsal::{Fate, Rehearsal};
use crate::model::{Claim, Kind, Pod, split_ordinal};
use crate::plugins::taint_toleration::outlasts_outage;
use crate::report::Cause;
use crate::scenario::Assumption;

/// A Job's `backoffLimit` where the snapshot does not show it.
const DEFAULT_RETRIES: u32 = 6;

impl Rehearsal<'_> {
    /// Starts a graceful eviction.
    pub(super) fn evict(&mut self, id: u32) {
        if let Some(node) = self.simulation.start_terminating(id) {
            self.terminating.push((id, node));
            self.count_sibling(id, node, -1);
            self.replace(id);
        }
    }

    /// The pod goes at once, as with its node.
    pub(super) fn delete(&mut self, id: u32) {
        if let Some(node) = self.simulation.delete_pod(id) {
            self.count_sibling(id, node, -1);
            self.replace(id);
        }
    }

    /// For a pod that has been preempted on this node.
    pub(super) fn replace_victim(&mut self, id: u32, node: Option<usize>) {
        let pod = self.setup.pod(id);
        if pod.kind() == Kind::DaemonSet && !pod.status.terminating {
            self.set_fate(id, Fate::Pending { only: node });
        } else {
            self.replace(id);
        }
    }

    /// For a pod that no longer runs.
    pub(super) fn replace(&mut self, id: u32) {
        let pod = self.setup.pod(id);
        let fate = if pod.is_node_bound() || pod.status.terminating {
            Fate::Gone
        } else if !self.setup.context.profile.has_controllers {
            Fate::Pending { only: None }
        } else if is_bare(pod) {
            Fate::Lost(None)
        } else if pod.kind() == Kind::Job && self.fails_its_job(id) {
            Fate::Lost(Some(Cause::JobFails))
        } else if matches!(pod.kind(), Kind::StatefulSet | Kind::Job) {
            Fate::Uncreated
        } else {
            Fate::Pending { only: None }
        };
        self.set_fate(id, fate);
    }

    /// Counts one more failure. If that is one too many, the Job's other pods are stopped.
    fn fails_its_job(&mut self, id: u32) -> bool {
        let setup = self.setup;
        let retries = setup.controller_of(id).map_or(Some(DEFAULT_RETRIES), |job| job.retries_left);
        let (Some(job), Some(retries)) = (setup.workload_of(id), retries) else { return false };
        let failures = self.failures.entry(job).or_default();
        *failures += 1;
        if *failures != retries + 1 {
            return *failures > retries;
        }
        for other in setup.replicas(job).filter(|&other| other != id && !setup.pod(other).status.terminating) {
            if let Some(node) = self.simulation.start_terminating(other) {
                self.terminating.push((other, node));
            }
            self.set_fate(other, Fate::Lost(Some(Cause::JobFails)));
        }
        true
    }

    /// The pod's node has become unreachable. The pod stays there, Terminating, until the Node is deleted.
    pub(super) fn strand(&mut self, id: u32, node: usize) {
        let pod = self.setup.pod(id);
        if pod.is_node_bound() || pod.status.terminating || !self.setup.context.profile.has_controllers {
            return self.delete(id);
        }
        self.simulation.start_terminating(id);
        self.simulation.release(id, node);
        self.count_sibling(id, node, -1);
        self.stranded.entry(node).or_default().push(id);
        match self.cause_of_no_return(id) {
            Some(cause) => self.set_fate(id, Fate::Lost(Some(cause))),
            None => self.replace(id),
        }
    }

    fn cause_of_no_return(&self, id: u32) -> Option<Cause> {
        let (setup, pod) = (self.setup, self.setup.pod(id));
        let assumes_volumes = setup.context.scenario.assumptions.contains(&Assumption::Volumes);
        // A claim that the input does not show is taken to be of the usual kind, which one node mounts at a time.
        let is_for_one_node = |claim: &Claim| match claim {
            Claim::Volume(name) => !setup.is_shared_claim(&pod.template.namespace, name).unwrap_or(assumes_volumes),
            _ => false,
        };
        if is_bare(pod) {
            None
        } else if outlasts_outage(&pod.template.tolerations) {
            Some(Cause::ToleratesOutage)
        } else if pod.kind() == Kind::StatefulSet {
            Some(Cause::StatefulSet)
        } else if setup.controller_of(id).is_some_and(|controller| controller.waits_for_failure) {
            Some(Cause::JobWaits)
        } else {
            pod.claims.iter().any(is_for_one_node).then_some(Cause::VolumeAttached)
        }
    }

    /// Creates the replacements that waited for the old pods to go, as far as their order allows.
    pub(super) fn create_due_pods(&mut self) {
        let mut waiting = std::mem::take(&mut self.uncreated);
        waiting.retain(|id| self.fates[id] == Fate::Uncreated);
        waiting.sort_by_key(|&id| (self.setup.workload_of(id), id));
        for of_one_workload in
            waiting.chunk_by(|&left, &right| self.setup.workload_of(left) == self.setup.workload_of(right))
        {
            let last_due = self.last_ordinal_due(of_one_workload[0]);
            for &id in of_one_workload {
                if self.ordinal(id) <= last_due {
                    self.set_fate(id, Fate::Pending { only: None });
                } else {
                    self.uncreated.push(id);
                }
            }
        }
    }

    /// An ordered StatefulSet creates no pod above the lowest that is not Ready.
    fn last_ordinal_due(&self, id: u32) -> u32 {
        let setup = self.setup;
        let is_parallel = setup.controller_of(id).is_some_and(|controller| controller.strategy.parallel);
        let Some(workload) =
            setup.workload_of(id).filter(|_| setup.pod(id).kind() == Kind::StatefulSet && !is_parallel)
        else {
            return u32::MAX;
        };
        let unready =
            setup.replicas(workload).filter(|&other| !self.is_ready(other) && !setup.pod(other).status.terminating);
        unready
            .map(|other| self.ordinal(other))
            .chain(setup.workload(workload).first_pending_ordinal)
            .min()
            .unwrap_or(u32::MAX)
    }

    fn ordinal(&self, id: u32) -> u32 {
        split_ordinal(&self.setup.pod(id).name).map_or(0, |(_, ordinal)| ordinal)
    }
}

/// Whether it is known to have nothing that would replace it. Armada submits its own jobs again.
pub(super) fn is_bare(pod: &Pod) -> bool {
    pod.template.owner.is_none() && !pod.template.opaque && pod.template.armada.is_none()
}
