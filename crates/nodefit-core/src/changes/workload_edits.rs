//! Edits to running workloads: resizing, scaling and finishing them.

use std::sync::Arc;

use super::{DisplacedPod, Editor, new_replica};
use crate::Name;
use crate::amount::Resources;
use crate::cluster::{Target, claims_of_new_replica, importance, model_replica};
use crate::model::{Container, Footprint, Pod, split_ordinal};
use crate::scenario::{MAX_REPLICAS, ScenarioError};

impl Editor<'_> {
    pub(super) fn finish_workloads(&mut self, names: &[Name]) -> Result<(), ScenarioError> {
        for name in names {
            let target = Target::finishing(self.context.snapshot.pods(), name)?;
            self.pods.remove_all(&target);
            self.displaced.retain(|displaced| !target.includes(&displaced.pod));
        }
        Ok(())
    }

    pub(super) fn resize_workload(
        &mut self,
        name: &Name,
        requests: &Resources,
        replaced: &[Target],
    ) -> Result<(), ScenarioError> {
        let target = Target::find(self.context.snapshot.pods(), name, None)?;
        if replaced.contains(&target) {
            self.warn(
                "edit-replaced",
                format!("Resizing {name} has no effect, since the workload asked about replaces it."),
            );
        }
        self.displace(self.pods.of(&target));
        // Replicas that shared a footprint share the new one, or a large workload would fill the memory.
        let mut latest: Option<(Arc<Footprint>, Arc<Footprint>)> = None;
        for DisplacedPod { pod, is_new, .. } in &mut self.displaced {
            if !target.includes(pod) {
                continue;
            }
            *is_new = true;
            let old = pod.footprint.clone();
            let new = match latest {
                Some((before, after)) if before == old => after,
                _ => Arc::new(with_requests(&old, requests)),
            };
            Arc::make_mut(pod).footprint = new.clone();
            latest = Some((old, new));
        }
        Ok(())
    }

    /// Scaling down stops the least important replicas, and scaling up copies the largest.
    pub(super) fn scale_workload(&mut self, name: &Name, wanted: u32) -> Result<(), ScenarioError> {
        if wanted > MAX_REPLICAS {
            return Err(ScenarioError::TooManyReplicas);
        }
        let snapshot_pods = self.context.snapshot.pods();
        let target = Target::find(snapshot_pods, name, None)?;
        let mut bound = self.pods.of(&target);
        let mut replicas: Vec<_> = bound.iter().map(|&id| self.pods.pod(id).clone()).collect();
        replicas.extend(self.displaced.iter().map(|each| &each.pod).filter(|pod| target.includes(pod)).cloned());
        let original = snapshot_pods.iter().filter(|pod| target.includes(pod));
        let model = model_replica(replicas.iter()).or_else(|| model_replica(original)).cloned();
        if wanted > 0 && model.as_ref().is_some_and(|model| model.is_node_bound()) {
            return Err(ScenarioError::ScalesWithNodes(name.clone()));
        }

        // Replicas that were Pending already are made again, since the count is what must run.
        let is_pending = |pod: &Pod| target.includes(pod) && pod.status.node.is_none();
        self.pods.unbound.retain(|pod| !is_pending(pod));
        self.displaced.retain(|displaced| !is_pending(&displaced.pod));
        replicas.retain(|pod| !is_pending(pod));

        replicas.sort_by(|left, right| importance(left).cmp(&importance(right)));
        if let Some(first_surplus) = replicas.get(wanted as usize) {
            let is_surplus = |pod: &Pod| target.includes(pod) && importance(pod) >= importance(first_surplus);
            bound.retain(|&id| is_surplus(self.pods.pod(id)));
            self.pods.remove(&bound);
            self.displaced.retain(|displaced| !is_surplus(&displaced.pod));
        }
        if let Some(model) = model {
            let claims = claims_of_new_replica(&self.context.snapshot, &model);
            let first_ordinal =
                replicas.iter().filter_map(|pod| Some(split_ordinal(&pod.name)?.1 as usize)).min().unwrap_or(0);
            for number in replicas.len() + 1..=wanted as usize {
                let mut pod = new_replica(&model, &format!("new-{number}"));
                if claims != model.claims {
                    // A StatefulSet's replica finds its claims by its ordinal.
                    let ordinal = first_ordinal + number - 1;
                    pod = Arc::new(Pod {
                        claims: claims.clone(),
                        ..Pod::clone(&new_replica(&model, &ordinal.to_string()))
                    });
                }
                self.displaced.push(DisplacedPod { pod, home: None, is_new: true });
            }
        }
        Ok(())
    }
}

/// The old containers with `requests` as their totals, or else one container if theirs cannot come to that.
fn with_requests(old: &Footprint, requests: &Resources) -> Footprint {
    let mut total = old.requests();
    total.overlay(requests);
    let mut new = old.as_specified();
    for (resource, amount) in requests.iter() {
        new.write_total(resource, amount);
        new.raise_limits(resource, &|_| true);
    }
    if total.iter().all(|(resource, amount)| new.request(resource) == amount) {
        return new;
    }
    let limits = total
        .iter()
        .filter_map(|(resource, amount)| Some((resource, old.stated_limit(resource)?.max(amount))))
        .collect();
    let container = Container { name: "resized".into(), requests: total, limits, ..Container::default() };
    Footprint { containers: vec![container], ..Footprint::default() }
}
