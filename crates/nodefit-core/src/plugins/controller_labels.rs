//! The labels that a workload's controller adds to its pods. Selectors and `matchLabelKeys` may refer to them.

use crate::Name;
use crate::framework::{Admission, Plugin};
use crate::model::{Kind, Selector, Template};
use crate::scenario::Workload;

pub(crate) struct ControllerLabels;

impl Plugin for ControllerLabels {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        if let Some(key) = revision_label(workload.kind).filter(|_| workload.resize.is_some()) {
            forget_revision(&mut admission.template, key);
        }
        let labels = &mut admission.template.labels;
        // The real values are hashes, UIDs and ordinals. All that matters is that no running pod has them.
        for key in generated_labels(workload.kind) {
            if labels.get(key).is_none() {
                labels.insert(*key, format!("new revision of {}", workload.name));
            }
        }
        if matches!(workload.kind, Kind::Job | Kind::CronJob) && labels.get("job-name").is_none() {
            labels.insert("job-name", workload.name.clone());
            labels.insert("batch.kubernetes.io/job-name", workload.name.clone());
        }
    }
}

fn revision_label(kind: Kind) -> Option<&'static str> {
    generated_labels(kind).first().copied().filter(|_| !matches!(kind, Kind::Job | Kind::CronJob))
}

/// A template that is taken from a running pod has that pod's revision, in its labels and in the selectors into which
/// the API server has merged `matchLabelKeys`.
fn forget_revision(template: &mut Template, key: &str) {
    template.labels = template
        .labels
        .iter()
        .filter(|(own, _)| *own != key)
        .map(|(own, value)| (own.clone(), value.clone()))
        .collect();
    let forget = |selector: &mut Option<Selector>, keys: &[Name]| {
        if let Some(selector) = selector.as_mut().filter(|_| keys.iter().any(|own| own == key)) {
            selector.expressions.retain(|requirement| requirement.key != key);
        }
    };
    for term in template.pod_affinity.iter_mut().chain(&mut template.pod_anti_affinity) {
        forget(&mut term.selector, &term.match_label_keys);
        forget(&mut term.selector, &term.mismatch_label_keys);
    }
    for spread in &mut template.spread {
        forget(&mut spread.selector, &spread.match_label_keys);
    }
}

/// The revision's comes first.
fn generated_labels(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Deployment => &["pod-template-hash"],
        Kind::DaemonSet => &["controller-revision-hash", "pod-template-generation"],
        Kind::StatefulSet => {
            &["controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"]
        }
        Kind::Job | Kind::CronJob => &["controller-uid", "batch.kubernetes.io/controller-uid"],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label_keys(kind: Kind) -> Vec<String> {
        let template = Workload { kind, ..Workload::default() }.admitted_template();
        template.labels.iter().map(|(key, _)| key.to_string()).collect()
    }

    #[test]
    fn each_controller_adds_its_own_labels() {
        assert_eq!(label_keys(Kind::Deployment), ["pod-template-hash"]);
        assert_eq!(
            label_keys(Kind::StatefulSet),
            ["apps.kubernetes.io/pod-index", "controller-revision-hash", "statefulset.kubernetes.io/pod-name"]
        );
        assert_eq!(
            label_keys(Kind::CronJob),
            ["batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name", "controller-uid", "job-name"]
        );
        assert!(label_keys(Kind::Pod).is_empty());
    }
}
