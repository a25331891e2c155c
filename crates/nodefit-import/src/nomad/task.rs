//! What jobs and their allocations have in common.

use nodefit_core::{HostPort, Kind, Labels, Name, NomadJob, NomadScheduler, Owner, Role, Template};

use crate::error::Result;
use crate::kubernetes::fields::{flag, optional_name};
use crate::tree::Value;

pub(super) const JOB_LABEL: &str = "nomad/job";
const GROUP_LABEL: &str = "nomad/group";

/// The template of one group's allocations. They belong to the workload `job.group`.
pub(super) fn template(namespace: Value, job: &Name, group: &Name, job_type: Value) -> Result<Template> {
    let scheduler = match job_type.text() {
        "" | "service" => NomadScheduler::Service,
        "batch" => NomadScheduler::Batch,
        "system" => NomadScheduler::System,
        "sysbatch" => NomadScheduler::Sysbatch,
        _ => return Err(job_type.expected("service, batch, system or sysbatch")),
    };
    let is_on_every_node = matches!(scheduler, NomadScheduler::System | NomadScheduler::Sysbatch);
    let kind = if is_on_every_node { Kind::DaemonSet } else { Kind::NomadGroup };
    Ok(Template {
        namespace: optional_name(namespace).unwrap_or(Template::default().namespace),
        labels: Labels::from_iter([(JOB_LABEL, job.clone()), (GROUP_LABEL, group.clone())]),
        owner: Some(Owner { kind, name: format!("{job}.{group}").into() }),
        batch: matches!(scheduler, NomadScheduler::Batch | NomadScheduler::Sysbatch),
        nomad: Some(Box::new(NomadJob { scheduler, ..NomadJob::default() })),
        ..Template::default()
    })
}

pub(super) fn role(lifecycle: Value) -> Result<Role> {
    Ok(match (lifecycle.get("Hook").text(), flag(lifecycle.get("Sidecar"))?) {
        ("" | "poststart", _) => Role::App,
        ("prestart", false) => Role::Prestart,
        ("prestart", true) => Role::PrestartSidecar,
        ("poststop", _) => Role::Poststop,
        _ => return Err(lifecycle.get("Hook").expected("prestart, poststart or poststop")),
    })
}

/// The ports in a list that have a number and keep others off it.
pub(super) fn ports(list: Value) -> Result<Vec<HostPort>> {
    let mut ports = Vec::new();
    for port in list.children() {
        if let (Some(port @ 1..), false) = (port.get("Value").integer()?, flag(port.get("IgnoreCollision"))?) {
            ports.push(HostPort { port, ..HostPort::default() });
        }
    }
    Ok(ports)
}
