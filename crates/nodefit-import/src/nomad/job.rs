//! A job's JSON as workloads, one for each group.

use nodefit_core::{
    CORES, CPU, Container, DISK, Footprint, MEMORY, MIB, NOMAD_DEFAULT_PRIORITY, Name, Resources, Role, Strategy,
    Template, Workload,
};

use super::{constraints, keys, megabytes, number, task};
use crate::ImportError;
use crate::error::{Result, quote};
use crate::kubernetes::fields::{names, optional_name, required_name};
use crate::output::Output;
use crate::tree::Value;

const TASK_DEFAULTS: (i64, i64) = (100, 300 * MIB);
/// Those of the proxy that Nomad adds for a Consul Connect service.
const PROXY_DEFAULTS: (i64, i64) = (250, 128 * MIB);
const DEFAULT_DISK: i64 = 300 * MIB;

pub(super) fn read(job: Value, output: &mut Output) -> Result<()> {
    let id = optional_name(job.get("ID")).map_or_else(|| required_name(job, "Name"), Ok)?;
    if !job.get("TaskGroups").has_children() {
        return Err(job.error(format!("the job {} has no group", quote(&id))));
    }
    keys::check_json(job, "job")?;
    for group in job.get("TaskGroups").children() {
        let workload = workload(job, &id, group).map_err(|error| {
            let message = format!("group {} of job {}: {}", quote(group.get("Name").text()), quote(&id), error.message);
            ImportError { message, ..error }
        })?;
        // A job given twice is one job.
        let is_same =
            |known: &Workload| known.name == workload.name && known.template.namespace == workload.template.namespace;
        match output.workloads.iter_mut().find(|known| is_same(known)) {
            Some(known) => *known = workload,
            None => output.add_workload(workload, group.line())?,
        }
    }
    Ok(())
}

/// The template of each of a running job's groups. There are none if a group cannot be read, which leaves its
/// allocations' rules unknown.
pub(super) fn templates(job: Value, id: &Name) -> Vec<Template> {
    let groups = job.get("TaskGroups").children().map(|group| Ok(workload(job, id, group)?.template));
    groups.collect::<Result<_>>().unwrap_or_default()
}

fn workload(job: Value, id: &Name, group: Value) -> Result<Workload> {
    let mut template = task::template(job.get("Namespace"), id, &required_name(group, "Name")?, job.get("Type"))?;
    template.priority =
        Some(job.get("Priority").integer()?.filter(|&given| given != 0).unwrap_or(NOMAD_DEFAULT_PRIORITY));
    let placement = template.nomad.get_or_insert_default();
    placement.datacenters = names(job.get("Datacenters"));
    placement.pool = optional_name(job.get("NodePool"));
    constraints::read(job, group, &mut template)?;

    let mut footprint = Footprint::default();
    let disk = group.get("EphemeralDisk").get("SizeMB");
    footprint.overhead.set(DISK, if disk.exists() { megabytes(disk)? } else { DEFAULT_DISK });
    add_ports(group, &mut template)?;
    let tasks = group.get("Tasks").children();
    for task in tasks.clone() {
        let role = task::role(task.get("Lifecycle"))?;
        add_task(required_name(task, "Name")?, role, task.get("Resources"), TASK_DEFAULTS, &mut footprint)?;
        add_ports(task.get("Resources"), &mut template)?;
        add_driver(task.get("Driver").text(), &mut template);
    }
    for service in group.get("Services").children() {
        let (name, connect) = (service.get("Name").text(), service.get("Connect"));
        // A job that is read back from Nomad already has the task.
        let is_added =
            tasks.clone().any(|task| task.get("Kind").text().split_once(':').is_some_and(|(_, of)| of == name));
        if !is_added && (connect.get("SidecarService").exists() || connect.get("Gateway").exists()) {
            let (proxy, name) = (connect.get("SidecarTask"), format!("connect-proxy-{name}").into());
            // Any `sidecar_task` block brings a task's usual defaults with it.
            let defaults = if proxy.exists() { TASK_DEFAULTS } else { PROXY_DEFAULTS };
            add_task(name, Role::PrestartSidecar, proxy.get("Resources"), defaults, &mut footprint)?;
            add_driver(&optional_name(proxy.get("Driver")).unwrap_or("docker".into()), &mut template);
        }
    }
    if footprint.containers.is_empty() {
        return Err(group.error("it has no task"));
    }

    let (scaling, owner) = (group.get("Scaling"), template.owner.take().unwrap_or_default());
    let replicas = group.get("Count").integer()?.or(scaling.get("Min").integer()?).unwrap_or(1);
    let autoscaler_max = scaling.get("Max").integer()?;
    let canaries_of = |holder: Value| holder.get("Update").get("Canary").integer();
    let canaries = canaries_of(group)?.or(canaries_of(job)?).unwrap_or(0);
    Ok(Workload {
        name: owner.name,
        kind: owner.kind,
        replicas,
        footprint,
        template,
        autoscaler_max,
        strategy: Strategy { canaries, ..Strategy::default() },
        ..Workload::default()
    })
}

fn add_task(name: Name, role: Role, resources: Value, defaults: (i64, i64), footprint: &mut Footprint) -> Result<()> {
    let (cpu, cores) = (number(resources.get("CPU"))?, number(resources.get("Cores"))?);
    let memory = Some(megabytes(resources.get("MemoryMB"))?).filter(|&memory| memory > 0).unwrap_or(defaults.1);
    let mut task = Container { name, role, ..Container::default() };
    match (cpu, cores) {
        (0, 0) => task.requests.set(CPU, defaults.0),
        (cpu, 0) => task.requests.set(CPU, cpu),
        (0, cores) => task.requests.set(CORES, cores),
        _ => return Err(resources.error(format!("task {} asks for both cpu and cores", quote(&task.name)))),
    }
    task.requests.set(MEMORY, memory);
    let limit = resources.get("MemoryMaxMB");
    if limit.text() != "-1" && megabytes(limit)? > 0 {
        task.limits.set(MEMORY, megabytes(limit)?);
    }
    for device in resources.get("Devices").children() {
        let name = required_name(device, "Name")?;
        let count = device.get("Count").integer::<u32>()?.unwrap_or(1);
        footprint.overhead.add(&Resources::default().with(name.split('/').nth(1).unwrap_or(&name), count.into()));
    }
    // Apart from the task, so that a ceiling is the `memory` to write in it.
    let secrets = Some(megabytes(resources.get("SecretsMB"))?).filter(|&secrets| secrets > 0).map(|secrets| {
        let (name, requests) = (format!("{} secrets", task.name).into(), Resources::default().with(MEMORY, secrets));
        Container { name, role, requests, ..Container::default() }
    });
    footprint.containers.push(task);
    footprint.containers.extend(secrets);
    Ok(())
}

fn add_ports(holder: Value, template: &mut Template) -> Result<()> {
    for network in holder.get("Networks").children() {
        template.host_ports.extend(task::ports(network.get("ReservedPorts"))?);
    }
    Ok(())
}

fn add_driver(driver: &str, template: &mut Template) {
    let drivers = &mut template.nomad.get_or_insert_default().drivers;
    if !driver.is_empty() && !drivers.iter().any(|known| known == driver) {
        drivers.push(driver.into());
    }
}
