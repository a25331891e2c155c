//! Manifests as workloads, with the API server's defaulting.

use nodefit_core::{Kind, Name, Namespace, Objects, PriorityClass, RuntimeClass, Workload};
use rustc_hash::FxHashMap;

use super::controllers::{MOST_AUTOSCALED, strategy};
use super::fields::required_name;
use super::kinds::{self, InManifests, controller_kind};
use super::object_counts::ObjectCounts;
use super::shape::OBJECT;
use super::template::namespace;
use super::{about, companions, validation};
use crate::error::{Result, quote};
use crate::limits;
use crate::output::Output;
use crate::tree::Value;

/// Kind, namespace and name.
type Identity = (Kind, Name, Name);

#[derive(Default)]
pub(super) struct Manifests {
    /// Each workload's position in the output, and whether it states its replicas.
    known: FxHashMap<Identity, (usize, bool)>,
    autoscalers: Vec<Autoscaler>,
    pub priority_classes: Vec<PriorityClass>,
    pub runtime_classes: Vec<RuntimeClass>,
    pub namespaces: Vec<Namespace>,
    pub objects: Objects,
    object_counts: ObjectCounts,
}

struct Autoscaler {
    target: Identity,
    least: u32,
    most: u32,
    /// It scales up from 0 replicas, as KEDA does.
    wakes: bool,
}

impl Manifests {
    pub(super) fn read(&mut self, kind: &str, object: Value, output: &mut Output) -> Result<bool> {
        self.add(kind, object, output).map_err(|error| about(kind, object, error))
    }

    fn add(&mut self, kind: &str, object: Value, output: &mut Output) -> Result<bool> {
        let role = kinds::named(kind).map(|known| &known.in_manifests);
        // The engine counts a workload by its kind, but takes a ReplicationController for a ReplicaSet.
        if kind == "ReplicationController" || !matches!(role, Some(InManifests::Workload { .. })) {
            self.object_counts.add(kind, object);
            limits::OTHER_OBJECTS.check_total(self.object_counts.len())?;
        }
        match role {
            Some(&InManifests::Workload { kind, read }) => {
                OBJECT.check(object)?;
                let strategy = strategy(kind, object.get("spec"))?;
                self.add_workload(Workload { kind, strategy, ..read(object)? }, object, output)?;
            }
            Some(InManifests::Setting(add)) => {
                OBJECT.check(object)?;
                add(self, object, output)?;
            }
            Some(InManifests::Skipped) | None => {
                warn_if_it_matters(kind, object, output);
                return Ok(false);
            }
        }
        limits::OTHER_OBJECTS.check_total(self.autoscalers.len())?;
        limits::CLASSES.check_total(self.priority_classes.len() + self.runtime_classes.len())?;
        Ok(true)
    }

    fn add_workload(&mut self, workload: Workload, object: Value, output: &mut Output) -> Result<()> {
        if workload.footprint.requests().iter().all(|(_, amount)| amount == 0) {
            let message = format!(
                "{} requests nothing, so only pod slots, rules and the namespace's defaults limit it",
                quote(&workload.name)
            );
            output.warn(Some(object.line()), "no-requests", &message);
        }
        if !object.get("metadata").get("name").exists() {
            return output.add_workload(workload, object.line());
        }
        let identity = (workload.kind, workload.template.namespace.clone(), workload.name.clone());
        let known = self.known.entry(identity).or_insert((output.workloads.len(), false));
        known.1 = object.get("spec").get("replicas").exists();
        output.add_workload(workload, object.line())?;
        if known.0 + 1 < output.workloads.len() {
            // Given twice: as with `kubectl apply`, the later one takes the earlier one's place.
            output.workloads.swap_remove(known.0);
        }
        Ok(())
    }

    pub(super) fn add_autoscaler(&mut self, object: Value, [least, most]: [&str; 2]) -> Result<()> {
        let spec = object.get("spec");
        let target = spec.get("scaleTargetRef");
        if let Some(kind) = controller_kind(target.get("kind").as_str().unwrap_or("Deployment")) {
            let wakes = least == "minReplicaCount" && spec.get(least).exists();
            let (least, most) =
                (spec.get(least).integer()?.unwrap_or(1), spec.get(most).integer()?.unwrap_or(MOST_AUTOSCALED));
            limits::REPLICAS.check(u32::max(least, most) as usize, spec.line())?;
            let target = (kind, namespace(object.get("metadata")), required_name(target, "name")?);
            self.autoscalers.push(Autoscaler { target, least, most, wakes });
        }
        Ok(())
    }

    /// Joins autoscalers and classes to their workloads, wherever in the input each came.
    pub(super) fn finish(&mut self, output: &mut Output) -> Result<()> {
        for autoscaler in &self.autoscalers {
            let Some(&(index, states_replicas)) = self.known.get(&autoscaler.target) else {
                output.skip("autoscaler of another workload");
                continue;
            };
            let workload = &mut output.workloads[index];
            workload.autoscaler_max = Some(autoscaler.most);
            // An autoscaler raises a workload to its minimum at once, but leaves one of 0 replicas alone.
            if !states_replicas {
                workload.replicas = autoscaler.least.max(1);
            } else if workload.replicas > 0 || autoscaler.wakes {
                workload.replicas = workload.replicas.max(autoscaler.least);
            }
        }
        for workload in &mut output.workloads {
            self.apply_classes(workload);
        }
        self.objects.drop_repeats();
        let objects = self.objects.counts().iter().map(|(_, count)| count).sum::<usize>() + self.namespaces.len();
        limits::COMPANIONS.check_total(objects.saturating_mul(output.workloads.len()))?;
        companions::attach(&mut output.workloads, &self.objects, &self.namespaces);
        output.workloads.iter_mut().for_each(validation::add_faults_of_claims);
        self.object_counts.attach(&mut output.workloads);
        Ok(())
    }

    /// Classes that come with the manifests are not in the cluster yet, so the engine could not look them up.
    fn apply_classes(&self, Workload { template, footprint, .. }: &mut Workload) {
        let named = |name: &Name, wanted: &Option<Name>| wanted.as_ref() == Some(name);
        if let Some(class) = self.priority_classes.iter().rfind(|class| named(&class.name, &template.priority_class)) {
            (template.priority, template.never_preempts) = (Some(class.value), class.never_preempts);
        }
        if let Some(class) = self.runtime_classes.iter().rfind(|class| named(&class.name, &template.runtime_class)) {
            footprint.overhead.overlay(&class.overhead);
            for (key, value) in class.node_selector.iter() {
                template.node_selector.insert(key.clone(), value.clone());
            }
            template.tolerations.extend_from_slice(&class.tolerations);
            template.runtime_class = None;
        }
    }
}

fn warn_if_it_matters(kind: &str, object: Value, output: &mut Output) {
    let spec = object.get("spec");
    if spec.get("template").get("spec").exists() || spec.get("replicas").exists() {
        let name = quote(object.get("metadata").get("name").text());
        let message = format!("the {} object {name} seems to run pods of its own, which are not counted", quote(kind));
        output.warn(Some(object.line()), "unmodelled-kind", &message);
    }
}
