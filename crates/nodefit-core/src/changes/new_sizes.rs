//! A quick test of whether many workloads could each be rolled out at a new size, on the cluster as it stands.
//!
//! A rollout that may stop an old pod first gets that pod's room. One that may not needs a node for one extra pod, and
//! from then on has the room of the old pods that have left. Whether the new sizes fit in the end is not asked here.

use std::sync::Arc;

use super::Setup;
use super::workload_edits::with_requests;
use crate::cluster::{Target, model_replica};
use crate::model::{Kind, Pod};
use crate::report::Cause;
use crate::scenario::NewRequests;
use crate::scheduler::{Chance, PodGroup, Siblings};

impl Setup {
    /// For each workload, what keeps its rollout from starting, if anything does.
    pub(crate) async fn rollout_stalls(&self, workloads: &[NewRequests]) -> Vec<Option<Cause>> {
        let (context, mut simulation) = (&self.context, self.simulation(&[]));
        let mut stalls = Vec::new();
        for NewRequests { workload, requests } in workloads {
            self.spend(2).await;
            let ids = Target::running_in(&context.cluster, workload).map(|target| context.cluster.pods_of(&target));
            let ids = ids.unwrap_or_default();
            let Some(model) = model_replica(ids.iter().map(|&id| self.pod(id))) else {
                stalls.push(None);
                continue;
            };
            let resized = Pod { footprint: Arc::new(with_requests(&model.footprint, requests)), ..Pod::clone(model) };
            let group = PodGroup::replacing(context, &resized);
            let strategy = self.controller_of(ids[0]).map(|controller| controller.strategy.clone()).unwrap_or_default();
            let must_surge =
                model.kind() == Kind::Deployment && strategy.surge_and_unavailable(ids.len() as u32).1 == 0;
            let mut has_node = || {
                simulation.set_priority(group.priority());
                let mut cycle = simulation.cycle_state(&group);
                simulation.choose_node(&mut cycle, &Siblings::default(), &mut Chance::of_run(0)).is_some()
            };
            let is_stalled = group.is_rejected() || (must_surge && !has_node());
            stalls.push(is_stalled.then(|| simulation.cause_of_refusal(&group, None)));
        }
        stalls
    }
}
