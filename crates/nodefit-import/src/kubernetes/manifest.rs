//! Manifests as workloads, with the API server's defaulting.
//!
//! Objects refer to one another in any order, so they are gathered first and become workloads at the end.

use nodefit_core::{Name, Namespace, Objects, PriorityClass, RuntimeClass, Workload};
use rustc_hash::FxHashMap;

use super::controllers::MOST_AUTOSCALED;
use super::fields::{optional_name, required_name};
use super::kinds::{self, InManifests};
use super::object_counts::ObjectCounts;
use super::operators::{Neighbours, RULES_KIND, Rules};
use super::owners::{self, Identity};
use super::shape::OBJECT;
use super::template::namespace;
use super::{about, companions, is_namesake, validation};
use crate::editable::Editable;
use crate::error::{Result, quote};
use crate::output::Output;
use crate::tree::{Tree, Value};
use crate::{ImportError, Place, limits};

#[derive(Default)]
pub(super) struct Manifests {
    entries: Vec<Entry>,
    /// Each named entry's position.
    known: FxHashMap<Identity, usize>,
    /// How many workloads other formats had read when the first entry came.
    first_position: Option<usize>,
    rules: Rules,
    autoscalers: Vec<Autoscaler>,
    pub priority_classes: Vec<PriorityClass>,
    pub runtime_classes: Vec<RuntimeClass>,
    pub namespaces: Vec<Namespace>,
    pub objects: Objects,
    object_counts: ObjectCounts,
}

/// An object that runs pods, or may.
struct Entry {
    place: Place,
    kind: Name,
    /// Its owner, and those that the owner's name shows to be above it.
    owners: Vec<Identity>,
    states_replicas: bool,
    /// Present for a kind that is not built in, whose workloads are worked out at the end.
    custom: Option<Tree>,
    workloads: Vec<Workload>,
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
        if is_helm_test(object) {
            output.skip("Helm test hook");
            return Ok(true);
        }
        if kind == RULES_KIND {
            return self.rules.add(object).map(|()| true);
        }
        let role = kinds::named(kind).filter(|_| !is_namesake(object)).map(|known| &known.in_manifests);
        // The engine counts a workload by its kind, but takes a ReplicationController for a ReplicaSet.
        if kind == "ReplicationController" || !matches!(role, Some(InManifests::Workload { .. })) {
            self.object_counts.add(kind, object);
            limits::OTHER_OBJECTS.check_total(self.object_counts.len())?;
        }
        match role {
            Some(InManifests::Workload { .. }) => {
                self.add_entry(kind, object, Some(kinds::read_workload(kind, object)?), output)?;
            }
            Some(InManifests::Setting(add)) => {
                OBJECT.check(object)?;
                add(self, object, output)?;
            }
            // OpenShift's Template has its objects at the top.
            None if kind != "CustomResourceDefinition" && (object.get("spec").exists() || kind == "Template") => {
                self.add_entry(kind, object, None, output)?;
            }
            Some(InManifests::Skipped) | None => return Ok(false),
        }
        limits::OTHER_OBJECTS.check_total(self.autoscalers.len())?;
        limits::CLASSES.check_total(self.priority_classes.len() + self.runtime_classes.len())?;
        Ok(true)
    }

    /// With no workload, the object is kept until its kind's rule is known.
    pub(super) fn add_entry(
        &mut self,
        kind: &str,
        object: Value,
        workload: Option<Workload>,
        output: &mut Output,
    ) -> Result<()> {
        self.first_position.get_or_insert(output.workloads.len());
        let metadata = object.get("metadata");
        let entry = Entry {
            place: output.place(Some(object.line())),
            kind: kind.into(),
            owners: owners::of(metadata),
            states_replicas: object.get("spec").get("replicas").exists(),
            custom: workload.is_none().then(|| Editable::copy_of(object).to_tree()),
            workloads: workload.into_iter().collect(),
        };
        let next = self.entries.len();
        let position = match optional_name(metadata.get("name")) {
            Some(name) => *self.known.entry(Identity::new(object, kind, name)).or_insert(next),
            None => next,
        };
        match self.entries.get_mut(position) {
            // Given twice: as with `kubectl apply`, the later one takes the earlier one's place.
            Some(earlier) => *earlier = entry,
            None => self.entries.push(entry),
        }
        limits::OTHER_OBJECTS.check(self.entries.len(), object.line())
    }

    pub(super) fn add_autoscaler(&mut self, object: Value, [least, most]: [&str; 2]) -> Result<()> {
        let spec = object.get("spec");
        let target = spec.get("scaleTargetRef");
        let wakes = least == "minReplicaCount" && spec.get(least).exists();
        let (least, most) =
            (spec.get(least).integer()?.unwrap_or(1), spec.get(most).integer()?.unwrap_or(MOST_AUTOSCALED));
        limits::REPLICAS.check(u32::max(least, most) as usize, spec.line())?;
        let kind = target.get("kind").as_str().unwrap_or("Deployment");
        let target = Identity::named(&namespace(object.get("metadata")), kind, &required_name(target, "name")?);
        self.autoscalers.push(Autoscaler { target, least, most, wakes });
        Ok(())
    }

    /// Joins owners, autoscalers and classes to their workloads, wherever in the input each came.
    pub(super) fn finish(&mut self, output: &mut Output) -> Result<()> {
        self.read_custom_resources(output)?;
        self.drop_owned(output);
        self.apply_autoscalers(output);
        let later = output.workloads.split_off(self.first_position.unwrap_or(0));
        for entry in std::mem::take(&mut self.entries) {
            for workload in entry.workloads {
                add_workload(workload, &entry.place, output)?;
            }
        }
        output.workloads.extend(later);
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

    fn read_custom_resources(&mut self, output: &mut Output) -> Result<()> {
        if self.entries.iter().all(|entry| entry.custom.is_none()) {
            return Ok(());
        }
        self.rules.add_shipped()?;
        let mut by_kind = FxHashMap::<(Name, Name), Vec<Value>>::default();
        for entry in &self.entries {
            if let Some(object) = entry.custom.as_ref().map(Tree::root) {
                by_kind
                    .entry((namespace(object.get("metadata")), entry.kind.as_str().into()))
                    .or_default()
                    .push(object);
            }
        }
        let position =
            |namespace: &Name, kind: &str, name: &str| self.known.get(&Identity::named(namespace, kind, name));
        let neighbours = Neighbours {
            objects: &|namespace, kind| by_kind.get(&(namespace.clone(), kind.into())).map_or(&[], Vec::as_slice),
            workload: &|namespace, kind, name| self.entries[*position(namespace, kind, name)?].workloads.first(),
        };
        let (mut found, mut total) = (Vec::new(), 0);
        for (at, entry) in self.entries.iter().enumerate() {
            let Some(object) = entry.custom.as_ref().map(Tree::root) else { continue };
            let workloads = self.rules.workloads(object, &neighbours);
            let workloads = workloads.map_err(|error| in_file(about(&entry.kind, object, error), &entry.place))?;
            if workloads.is_empty() {
                output.skip(&entry.kind);
            }
            total += workloads.len();
            limits::WORKLOADS.check_total(total)?;
            found.push((at, workloads));
        }
        for (at, workloads) in found {
            self.entries[at].workloads = workloads;
        }
        Ok(())
    }

    /// An object and those that it owns count once: as the owner, unless that is only a guess.
    fn drop_owned(&mut self, output: &mut Output) {
        let mut dropped = Vec::new();
        for (at, entry) in self.entries.iter().enumerate().filter(|(_, entry)| !entry.workloads.is_empty()) {
            let mut owners = entry.owners.iter().filter_map(|owner| self.known.get(owner).copied());
            let Some(owner) = owners.find(|&owner| owner != at && !self.entries[owner].workloads.is_empty()) else {
                continue;
            };
            let is_guess = |entry: &Entry| entry.workloads.iter().any(Workload::is_unsized);
            // Kubernetes lets objects own one another, and both must not vanish.
            let is_mutual = self.entries[owner].owners.iter().any(|above| self.known.get(above) == Some(&at));
            if !is_mutual {
                dropped.push(if is_guess(&self.entries[owner]) && !is_guess(entry) { owner } else { at });
            }
        }
        for at in dropped {
            if !std::mem::take(&mut self.entries[at].workloads).is_empty() {
                output.skip("duplicate of another object's pods");
            }
        }
    }

    fn apply_autoscalers(&mut self, output: &mut Output) {
        for autoscaler in &self.autoscalers {
            let entry = self.known.get(&autoscaler.target).map(|&at| &mut self.entries[at]);
            let Some(Entry { workloads, states_replicas, .. }) = entry.filter(|entry| entry.workloads.len() == 1)
            else {
                output.skip("autoscaler of another workload");
                continue;
            };
            let workload = &mut workloads[0];
            workload.autoscaler_max = Some(autoscaler.most);
            // An autoscaler raises a workload to its minimum at once, but leaves one of 0 replicas alone.
            if !*states_replicas {
                workload.replicas = workload.replicas.max(autoscaler.least).max(1);
            } else if workload.replicas > 0 || autoscaler.wakes {
                workload.replicas = workload.replicas.max(autoscaler.least);
            }
        }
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

fn add_workload(workload: Workload, place: &Place, output: &mut Output) -> Result<()> {
    if workload.unknown_kind.is_none() && workload.footprint.requests().iter().all(|(_, amount)| amount == 0) {
        let message = format!(
            "{} requests nothing, so only pod slots, rules and the namespace's defaults limit it",
            quote(&workload.name)
        );
        output.warn_at(place.clone(), "no-requests", &message);
    }
    output.add_workload(workload, place.line.unwrap_or(1)).map_err(|error| in_file(error, place))
}

fn in_file(mut error: ImportError, place: &Place) -> ImportError {
    error.place.file.clone_from(&place.file);
    error
}

/// `helm install` never creates these. Other hooks do run, if only for a while.
fn is_helm_test(object: Value) -> bool {
    let hooks = object.get("metadata").get("annotations").get("helm.sh/hook").as_str();
    hooks.is_some_and(|hooks| {
        hooks.split(',').all(|hook| matches!(hook.trim(), "test" | "test-success" | "test-failure"))
    })
}
