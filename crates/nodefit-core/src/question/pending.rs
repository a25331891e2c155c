//! A workload that is one of the snapshot's Pending pods. The scheduler has had its say on it, and knows more than any
//! snapshot shows. So its message is repeated, and a "fits" that contradicts it is only unverified.

use super::Evaluator;
use crate::cluster::workload_of;
use crate::framework::{Admission, Doubt};
use crate::report::{CheckName, Warning};
use crate::scenario::{Assumption, Scenario, Workload};

pub(super) struct PendingPod {
    name: String,
    /// The question is about the pod as it is, and not about a new one like it.
    is_unchanged: bool,
    message: Option<String>,
    /// On the cluster as it is, nodefit finds nothing in its way.
    is_unexplained: bool,
}

impl Evaluator {
    /// Whether it is a DaemonSet's Pending pod, which is of no use on another node.
    pub(crate) fn is_made_for_one_node(&self, workload: &Workload) -> bool {
        let pod = workload.resize.as_ref().and_then(|path| self.cluster.unbound_pod(path));
        pod.and_then(|pod| pod.status.waiting.as_ref()).is_some_and(|waiting| waiting.node.is_some())
    }

    pub(super) fn pending_pod(&self, scenario: &Scenario, workload: &Workload) -> Option<PendingPod> {
        let path = workload.resize.as_ref()?;
        let pod = self.cluster.unbound_pod(path)?;
        let message = pod.status.waiting.as_ref().and_then(|waiting| waiting.message.clone());
        let mut is_unexplained = false;
        if message.is_some() && !scenario.assumptions.contains(&Assumption::StaleMessage) {
            let mut as_it_is = Scenario::of(workload_of(&self.snapshot, path).ok()?);
            as_it_is.assumptions = [&scenario.assumptions[..], &[Assumption::StaleMessage]].concat();
            is_unexplained = *self.cache.pending_fits.get_or(&as_it_is, || self.fits(&as_it_is));
        }
        let is_unchanged = workload.requests.is_empty()
            && scenario.replicas_of(workload) == 1
            && workload.footprint.requests() == pod.footprint.requests();
        Some(PendingPod { name: pod.full_name(), is_unchanged, message, is_unexplained })
    }
}

impl PendingPod {
    pub(super) fn apply(self, admission: &mut Admission) {
        admission.exists = self.is_unchanged;
        let Some(message) = self.message else { return };
        let said = format!("The scheduler says of {}: \"{message}\"", self.name);
        if self.is_unexplained {
            let message = format!("{said} Nothing in the input explains that, unless the message is out of date.");
            let doubt = Doubt::new(CheckName::Nodes, Warning::new("pending-cause-unknown", message));
            admission.leave_unverified(Doubt { assumptions: &[Assumption::StaleMessage], ..doubt });
        } else {
            admission.warnings.push(Warning::new("scheduler-says", said));
        }
    }
}
