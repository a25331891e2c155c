//! Platforms that overcommit by shrinking requests. A ratio on top of those counts twice.

use crate::{CPU, MEMORY, Policy, Ratio, Snapshot, Template, Warning};

const KUBEVIRT_LABEL: (&str, &str) = ("kubevirt.io", "virt-launcher");
const OPENSHIFT_LABEL: &str = "clusterresourceoverrides.admission.autoscaling.openshift.io/enabled";

/// What a preset means, and whether the snapshot's requests are already reduced.
pub(super) fn warnings(snapshot: &Snapshot, templates: &[std::sync::Arc<Template>], policy: &Policy) -> Vec<Warning> {
    let mut warnings: Vec<_> = policy.preset.iter().map(|preset| Warning::new("preset", preset.note())).collect();
    let groups = policy.groups.iter().flat_map(|group| [group.cpu_ratio, group.memory_ratio]);
    let mut ratios = [CPU, MEMORY].map(|resource| policy.for_all(resource).ratio).into_iter().chain(groups);
    if !ratios.any(|ratio| ratio > Some(Ratio::ONE)) {
        return warnings;
    }
    let is_virtual =
        |template: &Template| template.labels.get(KUBEVIRT_LABEL.0).is_some_and(|role| role == KUBEVIRT_LABEL.1);
    let is_overridden = |labels: &crate::Labels| labels.get(OPENSHIFT_LABEL).is_some_and(|enabled| enabled == "true");
    let reducers = [
        (templates.iter().any(|template| is_virtual(template)), "KubeVirt"),
        (
            snapshot.facts().namespaces.iter().any(|each| is_overridden(&each.labels)),
            "OpenShift's ClusterResourceOverride",
        ),
    ];
    for (_, reducer) in reducers.into_iter().filter(|(is_present, _)| *is_present) {
        let message = format!(
            "{reducer} has already reduced requests in this snapshot, so the ratio counts twice for those pods."
        );
        warnings.push(Warning::new("requests-already-reduced", message));
    }
    warnings
}
