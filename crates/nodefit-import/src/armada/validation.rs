//! What Armada's server refuses in a job, whatever its config says.

use nodefit_core::Fault;
use rustc_hash::FxHashSet;

use crate::tree::Value;

/// The messages name no line, since jobs that are alike must stay equal to become replicas.
pub(super) fn faults(document: Value, job: Value, spec: Value) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut add = |resource: Option<&str>, message: String| {
        faults.push(Fault { resource: resource.map(Into::into), message });
    };
    let preferred = spec.get("affinity").get("nodeAffinity").get("preferredDuringSchedulingIgnoredDuringExecution");
    let specs = job.get("podSpecs").children().count() + usize::from(job.get("podSpec").exists());
    for (is_broken, rule) in [
        (document.get("jobSetId").text().is_empty(), "Armada needs a jobSetId"),
        (job.get("namespace").text().is_empty(), "Armada needs a namespace for each job"),
        (specs > 1, "Armada takes only one pod for each job"),
        (preferred.has_children(), "Armada does not support preferred node affinity"),
    ] {
        if is_broken {
            add(None, rule.into());
        }
    }
    let mut ports = FxHashSet::default();
    for container in spec.get("containers").children().chain(spec.get("initContainers").children()) {
        let (name, resources) = (container.get("name").text(), container.get("resources"));
        let (requests, limits) = (resources.get("requests"), resources.get("limits"));
        if !requests.has_children() && !limits.has_children() {
            add(None, format!("container {name} has no resources, which Armada needs"));
        }
        for (side, other) in [(requests, limits), (limits, requests)] {
            for resource in side.children().map(Value::key).filter(|resource| !other.get(resource).exists()) {
                add(
                    Some(resource),
                    format!("Armada needs both a request and a limit of {resource} in container {name}"),
                );
            }
        }
        for port in container.get("ports").children().map(|port| port.get("containerPort").text()) {
            if !ports.insert(port) {
                add(None, format!("Armada lets a pod expose the port {port} only once"));
            }
        }
    }
    faults
}
