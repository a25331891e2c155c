//! From a workload to the groups that the scheduler places.

use super::Question;
use super::pending::PendingPod;
use crate::Name;
use crate::cluster::{Target, controller_of, model_replica};
use crate::framework::{Admission, Doubt};
use crate::model::{Kind, NodeRules, Portion, Snapshot, Template};
use crate::report::{CheckName, Warning};
use crate::scenario::{MAX_REPLICAS, Workload};
use crate::scheduler::{Layout, PodGroup, Rollout, Steps};

/// How a workload takes the place of the running `old`. `None` when all the old pods simply stop first.
pub(super) fn rollout_of(snapshot: &Snapshot, workload: &Workload, old: &Target) -> Option<Rollout> {
    let mut strategy = workload.strategy.clone();
    if workload.surge > 0 && strategy.max_surge.is_none() {
        strategy.max_surge = Some(Portion::Count(workload.surge));
        strategy.recreates = strategy.recreates.map(|_| false);
    }
    if let Some(controller) = controller_of(snapshot, old) {
        strategy = strategy.over(&controller.strategy);
    }
    let surges = strategy.max_surge.is_some_and(|surge| surge.rounded_up(1) > 0);
    let steps = match workload.kind {
        Kind::DaemonSet if surges || strategy.canaries > 0 => Steps::Beside,
        Kind::DaemonSet => return None,
        _ if strategy.canaries > 0 => Steps::Canaries,
        Kind::Deployment if old.is_workload() => Steps::Rolling,
        Kind::StatefulSet if old.is_workload() && !surges => Steps::ByOrdinal { first: workload.first_ordinal },
        // The user has given a surge to a kind that has none, and nothing says that a pod may stop early.
        _ if surges => {
            strategy.max_unavailable.get_or_insert(Portion::Count(0));
            Steps::Rolling
        }
        _ => return None,
    };
    Some(Rollout { old: old.clone(), steps, strategy, unchanged_at: None })
}

impl Question {
    /// Admits the workload at this position in the scenario.
    pub(super) fn add_workload(
        &mut self,
        position: usize,
        workload: &Workload,
        rollout: Option<Rollout>,
        pending: Option<PendingPod>,
    ) {
        for note in &workload.notes {
            self.warnings.push(Warning::new("input-note", note.clone()));
            self.notes.add(CheckName::Manifest, note.clone());
        }
        if workload.is_unsized() {
            return self.add_unsized(position, workload);
        }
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

        if let Some(mut rollout) = rollout {
            self.compare_with_running(workload, &group, &mut rollout);
            group.rollout = Some(rollout);
        } else if workload.resize.is_none() {
            // This keeps room for a later rollout.
            let surge = workload.strategy.max_surge.filter(|_| workload.surge > 0);
            let surge = surge.map_or(workload.surge, |surge| surge.rounded_up(group.replicas));
            if group.layout != Layout::EachNode {
                group.replicas = group.replicas.saturating_add(surge).min(MAX_REPLICAS);
                group.most = group.most.max(group.replicas);
            } else if surge > 0 {
                self.groups.push(group.clone());
            }
        }
        self.groups.push(group);
    }

    /// A guess must not cause a refusal, so none of its replicas is placed. They could take any room, as a gap could.
    fn add_unsized(&mut self, position: usize, workload: &Workload) {
        let message = format!(
            "{} is of the kind {}, whose pods nodefit cannot work out. Give its CPU and memory, or leave it out.",
            workload.name,
            workload.unknown_kind.as_deref().unwrap_or_default()
        );
        self.notes.doubts.push(Doubt::new(CheckName::Manifest, Warning::new("kind-unknown", message)));
        let mut group = PodGroup::of_workload(&self.context, position, Admission::of(workload));
        group.set_replicas(0);
        self.groups.push(group);
    }

    /// Finds whether only the count changes, which starts no rollout.
    ///
    /// A manifest may differ in what nodefit does not read, such as its image. So one with the same count is taken to
    /// be rolled out, since nothing else could be meant.
    fn compare_with_running(&mut self, workload: &Workload, group: &PodGroup, rollout: &mut Rollout) {
        let cluster = &self.context.cluster;
        let old = cluster.pods_of(&rollout.old);
        let Some(model) = model_replica(old.iter().map(|&id| cluster.pod_at(id))) else { return };
        let is_unchanged = if workload.template.owner.is_some() {
            workload.template == *model.template && !workload.sets_limits
        } else {
            let (new, running) = (group.template(), &model.template);
            let rules = |template| NodeRules { tolerations: Vec::new(), ..NodeRules::of(template) };
            old.len() != group.replicas as usize
                && rules(new) == rules(running)
                && new.priority_class == running.priority_class
                && rules_about_pods(new) == rules_about_pods(running)
                && workload.template.labels.iter().all(|(key, value)| running.labels.get(key) == Some(value))
        };
        // Whoever gives a surge is asking about a rollout.
        if !is_unchanged || workload.surge > 0 || rollout.steps == Steps::Canaries {
            return;
        }
        let requests = model.footprint.requests();
        if requests == *group.requests() && workload.template.owner.is_none() {
            let message = format!(
                "{} has the size and rules that are running, so only its count is taken to change. A new image would \
                 start a rollout as well.",
                workload.name
            );
            self.warnings.push(Warning::new("count-only", message));
        }
        rollout.unchanged_at = Some(requests);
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

/// Each rule's topology key and limit. The selectors are left out, since a running pod's have its revision in them.
fn rules_about_pods(template: &Template) -> Vec<(&Name, i64)> {
    let near = template.pod_affinity.iter().map(|term| (&term.topology_key, -1));
    let apart = template.pod_anti_affinity.iter().map(|term| (&term.topology_key, 0));
    near.chain(apart)
        .chain(template.spread.iter().map(|spread| (&spread.topology_key, spread.max_skew.into())))
        .collect()
}
