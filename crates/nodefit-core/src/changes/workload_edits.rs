//! Edits to running workloads: resizing, scaling and finishing them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::editor::{DisplacedPod, Editor, new_replica};
use crate::Name;
use crate::amount::{Ratio, Resources};
use crate::cluster::{Target, claims_of_new_replica, importance, model_replica};
use crate::model::{Container, Footprint, Pod, split_ordinal};
use crate::scenario::{MAX_SCALED_PODS, NewRequests, ScenarioError};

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
        self.set_requests(&|pod| target.includes(pod).then_some(requests));
        Ok(())
    }

    /// The same as resizing each in turn, but with one pass over the pods for all.
    pub(super) fn resize_workloads(&mut self, workloads: &[NewRequests]) -> Result<(), ScenarioError> {
        let mut by_name = FxHashMap::default();
        for NewRequests { workload, requests } in workloads {
            let target = Target::running_in(&self.context.cluster, workload)?;
            self.displace(self.pods.of(&target));
            by_name.insert(workload, (target, requests));
        }
        self.set_requests(&|pod| {
            let (target, requests) = by_name.get(&pod.workload_path())?;
            target.includes(pod).then_some(*requests)
        });
        Ok(())
    }

    /// Makes new pods of the displaced ones for which `requests_of` gives any.
    fn set_requests<'r>(&mut self, requests_of: &dyn Fn(&Pod) -> Option<&'r Resources>) {
        // Replicas that shared a footprint share the new one, or a large workload would fill the memory.
        let mut latest: Option<(Arc<Footprint>, &Resources, Arc<Footprint>)> = None;
        for DisplacedPod { pod, is_new, .. } in &mut self.displaced {
            let Some(requests) = requests_of(pod) else { continue };
            *is_new = true;
            let old = pod.footprint.clone();
            let new = match latest {
                Some((before, asked, after)) if before == old && asked == requests => after,
                _ => Arc::new(with_requests(&old, requests)),
            };
            Arc::make_mut(pod).footprint = new.clone();
            latest = Some((old, requests, new));
        }
    }

    pub(super) fn scale_workload(&mut self, name: &Name, wanted: u32) -> Result<(), ScenarioError> {
        let snapshot_pods = self.context.snapshot.pods();
        let target = Target::find(snapshot_pods, name, None)?;
        let mut replicas = self.replicas(&|pod| target.includes(pod)).into_values().next().unwrap_or_default();
        // An earlier edit may have scaled it to nothing.
        replicas.model =
            replicas.model.or_else(|| model_replica(snapshot_pods.iter().filter(|pod| target.includes(pod))).cloned());
        if wanted > 0 && replicas.model.as_ref().is_some_and(|model| model.is_node_bound()) {
            return Err(ScenarioError::ScalesWithNodes(name.clone()));
        }
        self.scale(vec![(replicas, wanted)])
    }

    pub(super) fn scale_namespace(&mut self, namespace: &Name, factor: Ratio) -> Result<(), ScenarioError> {
        let workloads = self.replicas(&|pod| pod.template.namespace == *namespace && pod.is_scalable());
        if workloads.is_empty() {
            return Err(ScenarioError::NothingToScale(namespace.clone()));
        }
        let multiplied = |replicas: Replicas| {
            let wanted = factor.times_up(replicas.pods.len() as i64);
            (replicas, u32::try_from(wanted).unwrap_or(u32::MAX))
        };
        self.scale(workloads.into_values().map(multiplied).collect())
    }

    pub(super) fn max_autoscalers(&mut self) -> Result<(), ScenarioError> {
        let autoscalers = self.context.snapshot.facts().objects.autoscalers.iter();
        let most: BTreeMap<_, _> = autoscalers.map(|it| ((&it.namespace, &it.workload), it.most)).collect();
        let is_autoscaled =
            |pod: &Pod| pod.is_scalable() && most.contains_key(&(&pod.template.namespace, pod.workload_name()));
        let mut scaled = Vec::new();
        for ((namespace, name, _), replicas) in self.replicas(&is_autoscaled) {
            scaled.push((replicas, most[&(&namespace, &name)]));
        }
        if scaled.is_empty() {
            return Err(ScenarioError::NoAutoscalers);
        }
        self.scale(scaled)
    }

    /// The chosen pods as the edits so far have left them, by workload.
    fn replicas(&self, is_chosen: &dyn Fn(&Pod) -> bool) -> BTreeMap<(Name, Name, u8), Replicas> {
        let bound = self.pods.of_templates(&|_| true).into_iter().map(|id| (Place::Bound(id), self.pods.pod(id)));
        let displaced = self.displaced.iter().enumerate().map(|(at, each)| (Place::Displaced(at), &each.pod));
        let unbound = self.pods.unbound.iter().enumerate().map(|(at, pod)| (Place::Unbound(at), pod));
        let mut workloads = BTreeMap::<_, Replicas>::new();
        for (place, pod) in bound.chain(displaced).chain(unbound) {
            if is_chosen(pod) && !pod.status.terminating {
                let key = (pod.template.namespace.clone(), pod.workload_name().clone(), pod.kind() as u8);
                let replicas = workloads.entry(key).or_default();
                replicas.model = model_replica(replicas.model.iter().chain([pod])).cloned();
                replicas.pods.push((place, pod.clone()));
            }
        }
        workloads
    }

    /// Scaling down stops the least important replicas, and scaling up copies the largest.
    fn scale(&mut self, workloads: Vec<(Replicas, u32)>) -> Result<(), ScenarioError> {
        let added =
            workloads.iter().map(|(replicas, wanted)| u64::from(*wanted).saturating_sub(replicas.pods.len() as u64));
        if added.sum::<u64>() + self.displaced.len() as u64 > MAX_SCALED_PODS.into()
            || workloads.iter().any(|(_, wanted)| *wanted > MAX_SCALED_PODS)
        {
            return Err(ScenarioError::TooManyReplicas);
        }
        let mut stays_displaced = vec![true; self.displaced.len()];
        let mut stays_unbound = vec![true; self.pods.unbound.len()];
        let mut new_pods = Vec::new();
        for (Replicas { mut pods, model, .. }, wanted) in workloads {
            // Replicas that were Pending already are made again, since the count is what must run.
            pods.sort_by(|(_, left), (_, right)| {
                (left.status.node.is_none(), importance(left)).cmp(&(right.status.node.is_none(), importance(right)))
            });
            let with_node = pods.iter().filter(|(_, pod)| pod.status.node.is_some()).count();
            for (place, _) in pods.drain(with_node.min(wanted as usize)..) {
                match place {
                    Place::Bound(id) => self.pods.remove(&[id]),
                    Place::Displaced(at) => stays_displaced[at] = false,
                    Place::Unbound(at) => stays_unbound[at] = false,
                }
            }
            let Some(model) = model else { continue };
            let claims = claims_of_new_replica(&self.context.snapshot, &model);
            let first_ordinal =
                pods.iter().filter_map(|(_, pod)| Some(split_ordinal(&pod.name)?.1 as usize)).min().unwrap_or(0);
            for number in pods.len() + 1..=wanted as usize {
                let mut pod = new_replica(&model, &format!("new-{number}"));
                if claims != model.claims {
                    // A StatefulSet's replica finds its claims by its ordinal.
                    let ordinal = first_ordinal + number - 1;
                    pod = Arc::new(Pod {
                        claims: claims.clone(),
                        ..Pod::clone(&new_replica(&model, &ordinal.to_string()))
                    });
                }
                new_pods.push(DisplacedPod { pod, home: None, is_new: true });
            }
        }
        let (mut stays_displaced, mut stays_unbound) = (stays_displaced.into_iter(), stays_unbound.into_iter());
        self.displaced.retain(|_| stays_displaced.next() == Some(true));
        self.pods.unbound.retain(|_| stays_unbound.next() == Some(true));
        self.displaced.append(&mut new_pods);
        Ok(())
    }
}

/// One workload's pods.
#[derive(Default)]
struct Replicas {
    pods: Vec<(Place, Arc<Pod>)>,
    model: Option<Arc<Pod>>,
}

/// Where the editor has a pod: by its id, or by its position in one of two lists.
#[derive(Clone, Copy)]
enum Place {
    Bound(u32),
    Displaced(usize),
    Unbound(usize),
}

/// The old containers with `requests` as their totals, or else one container if theirs cannot come to that.
pub(super) fn with_requests(old: &Footprint, requests: &Resources) -> Footprint {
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
