//! What controllers and the API server's admission plugins add to a pod.

use super::UNSCHEDULABLE_TAINT;
use crate::rules::Admission;
use crate::{
    Code, Kind, Labels, Name, Operator, PriorityClass, Reason, Requirement, RuntimeClass, Selector, Snapshot,
    TaintEffect, Template, Toleration, Warning, Workload,
};

const BUILT_IN_CLASSES: [(&str, i32); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

pub(super) fn admit(snapshot: &Snapshot, workload: &Workload, admission: &mut Admission) {
    let revision_label = match workload.kind {
        Kind::Deployment => Some("pod-template-hash"),
        Kind::StatefulSet | Kind::DaemonSet => Some("controller-revision-hash"),
        _ => None,
    };
    if let Some(key) = revision_label.filter(|key| admission.template.labels.get(key).is_none()) {
        admission.template.labels.insert(key, format!("new revision of {}", workload.name));
    }
    if matches!(workload.kind, Kind::Job | Kind::CronJob) && admission.template.labels.get("job-name").is_none() {
        admission.template.labels.insert("job-name", workload.name.clone());
        admission.template.labels.insert("batch.kubernetes.io/job-name", workload.name.clone());
    }
    set_priority(snapshot, admission);
    apply_runtime_class(snapshot, admission);
    add_tolerations(&mut admission.template, workload.kind);
    resolve_label_keys(&mut admission.template);
}

impl Workload {
    /// Its pods' template as a new, empty cluster would admit it: controllers' labels added and label keys resolved.
    pub fn admitted_template(&self) -> Template {
        let mut admission = Admission::of(self);
        admit(&Snapshot::default(), self, &mut admission);
        admission.template
    }
}

fn set_priority(snapshot: &Snapshot, admission: &mut Admission) {
    let template = &mut admission.template;
    let classes = &snapshot.facts().priority_classes;
    let class = match &template.priority_class {
        Some(name) => classes.iter().find(|class| class.name == *name).cloned(),
        None if template.priority.is_some() => return,
        None => classes.iter().filter(|class| class.global_default).min_by_key(|class| class.value).cloned(),
    };
    let inferred = || {
        template
            .priority_class
            .as_ref()
            .filter(|_| template.priority.is_none())
            .and_then(|name| infer_class(snapshot, name))
    };
    match (class.or_else(inferred), &template.priority_class) {
        (Some(class), _) => {
            template.never_preempts |= class.never_preempts && template.priority.is_none_or(|own| own == class.value);
            template.priority.get_or_insert(class.value);
        }
        (None, Some(name)) if template.priority.is_none() => admission.warnings.push(Warning::new(
            "unknown-priority-class",
            format!("The priority class \"{name}\" is not in the snapshot, so priority 0 is assumed. Pods are rejected unless it exists."),
        )),
        (None, _) => {}
    }
}

/// A class that was not pasted still shows on the pods that use it.
fn infer_class(snapshot: &Snapshot, name: &Name) -> Option<PriorityClass> {
    let class =
        |value, never_preempts| PriorityClass { name: name.clone(), value, never_preempts, global_default: false };
    if let Some((_, value)) = BUILT_IN_CLASSES.iter().find(|(known, _)| known == name) {
        return Some(class(*value, false));
    }
    let user = snapshot.pods().iter().find(|pod| pod.template.priority_class.as_ref() == Some(name))?;
    Some(class(user.template.priority?, user.template.never_preempts))
}

fn apply_runtime_class(snapshot: &Snapshot, admission: &mut Admission) {
    let Some(name) = admission.template.runtime_class.clone() else { return };
    let listed = snapshot.facts().runtime_classes.iter().find(|class| class.name == name).cloned();
    // A pod of that class shows the overhead, and its selector includes the class's.
    let from_pod = || {
        let user = snapshot.pods().iter().find(|pod| pod.template.runtime_class.as_ref() == Some(&name))?;
        let selected =
            user.template.node_selector.is_empty() || user.template.node_selector == admission.template.node_selector;
        selected.then(|| RuntimeClass { overhead: user.footprint.overhead.clone(), ..RuntimeClass::default() })
    };
    let Some(class) = listed.or_else(from_pod) else {
        admission.unsure = true;
        return admission.warnings.push(Warning::new(
            "unknown-runtime-class",
            format!("The runtime class \"{name}\" is not in the snapshot, so its overhead and nodes are unknown. Add `kubectl get runtimeclasses -o json`."),
        ));
    };
    admission.footprint.overhead.overlay(&class.overhead);
    admission.template.tolerations.extend(class.tolerations);
    for (key, value) in class.node_selector.iter() {
        if admission.template.node_selector.get(key).is_some_and(|own| own != value) {
            let detail = format!("runtime class {name} selects another value of {key}");
            admission.rejected = Some(Reason::rule(Code::Rejected, Some(detail.into())));
        }
        admission.template.node_selector.insert(key.clone(), value.clone());
    }
}

/// Every pod tolerates a node that has just gone quiet, and a DaemonSet's also cordons and pressure.
pub(crate) fn add_tolerations(template: &mut Template, kind: Kind) {
    let mut tolerate = |key: &'static str, effect| {
        let toleration =
            Toleration { key: Name::new_static(key), any_value: true, effect: Some(effect), ..Toleration::default() };
        if !template.tolerations.contains(&toleration) {
            template.tolerations.push(toleration);
        }
    };
    tolerate("node.kubernetes.io/not-ready", TaintEffect::NoExecute);
    tolerate("node.kubernetes.io/unreachable", TaintEffect::NoExecute);
    if kind == Kind::DaemonSet {
        tolerate("node.kubernetes.io/disk-pressure", TaintEffect::NoSchedule);
        tolerate("node.kubernetes.io/memory-pressure", TaintEffect::NoSchedule);
        tolerate("node.kubernetes.io/pid-pressure", TaintEffect::NoSchedule);
        tolerate(UNSCHEDULABLE_TAINT, TaintEffect::NoSchedule);
    }
}

/// Turns `matchLabelKeys` and `mismatchLabelKeys` into plain requirements.
pub(crate) fn resolve_label_keys(template: &mut Template) {
    let labels = &template.labels;
    for term in template.pod_affinity.iter_mut().chain(&mut template.pod_anti_affinity) {
        require(&mut term.selector, &mut term.match_label_keys, Operator::In, labels);
        require(&mut term.selector, &mut term.mismatch_label_keys, Operator::NotIn, labels);
    }
    for spread in &mut template.spread {
        require(&mut spread.selector, &mut spread.match_label_keys, Operator::In, labels);
    }
}

fn require(selector: &mut Option<Selector>, keys: &mut Vec<Name>, operator: Operator, labels: &Labels) {
    let Some(selector) = selector else { return };
    for key in keys.drain(..) {
        if let Some(value) = labels.get(&key) {
            selector.expressions.push(Requirement { key, operator, values: vec![value.clone()] });
        }
    }
}
