//! An allocation from the API's list.

use nodefit_core::{
    CORES, CPU, Container, DISK, Footprint, HostPort, MEMORY, Name, Phase, PodStatus, Resources, Template,
};

use super::node::model_of;
use super::{megabytes, number, task};
use crate::error::Result;
use crate::kubernetes::fields::required_name;
use crate::tree::Value;

const NANOSECONDS: i64 = 1_000_000_000;

pub(super) struct Allocation {
    pub id: Name,
    pub name: Name,
    pub template: Template,
    pub footprint: Footprint,
    /// Its node is given by ID.
    pub status: PodStatus,
    /// Ports that Nomad picked. They are taken on this node, but the allocation would not need them on another.
    pub dynamic_ports: Vec<HostPort>,
}

/// Only the client's status counts: one that is meant to stop holds its room until it has exited.
pub(super) fn holds_room(value: Value) -> bool {
    !matches!(value.get("ClientStatus").text(), "complete" | "failed" | "lost")
}

pub(super) fn read(value: Value) -> Result<Allocation> {
    let (job, group) = (required_name(value, "JobID")?, required_name(value, "TaskGroup")?);
    let job_type = if value.get("Job").exists() { value.get("Job").get("Type") } else { value.get("JobType") };
    let mut template = task::template(value.get("Namespace"), &job, &group, job_type)?;
    template.nomad.get_or_insert_default().allocated = true;
    let terminating = matches!(value.get("DesiredStatus").text(), "stop" | "evict");
    if terminating {
        // A new version of the job does not replace it, so its room is not given back.
        template.owner = None;
    }
    let resources = value.get("AllocatedResources");
    let mut dynamic_ports = task::ports(resources.get("Shared").get("Ports"))?;
    let holders = resources.get("Tasks").children().chain([resources.get("Shared")]);
    for network in holders.flat_map(|holder| holder.get("Networks").children()) {
        template.host_ports.extend(task::ports(network.get("ReservedPorts"))?);
        dynamic_ports.extend(task::ports(network.get("DynamicPorts"))?);
    }
    dynamic_ports.retain(|port| !template.host_ports.contains(port));
    let status = PodStatus {
        node: Some(required_name(value, "NodeID")?),
        phase: if holds_room(value) { Phase::Running } else { Phase::Finished },
        terminating,
        created: value.get("CreateTime").text().parse::<i64>().ok().map(|time| time / NANOSECONDS),
        ..PodStatus::default()
    };
    let (id, name) = (required_name(value, "ID")?, required_name(value, "Name")?);
    Ok(Allocation { id, name, template, footprint: footprint(resources)?, status, dynamic_ports })
}

fn footprint(resources: Value) -> Result<Footprint> {
    let mut footprint = Footprint::default();
    footprint.overhead.set(DISK, megabytes(resources.get("Shared").get("DiskMB"))?);
    for task in resources.get("Tasks").children() {
        let (cpu, memory) = (task.get("Cpu"), task.get("Memory"));
        if !cpu.get("CpuShares").exists() || !memory.get("MemoryMB").exists() {
            return Err(task.expected("a task with CpuShares and MemoryMB"));
        }
        let role = task::role(resources.get("TaskLifecycles").get(task.key()))?;
        let mut container = Container { name: task.key().into(), role, ..Container::default() };
        let mhz = Resources::default().with(CPU, number(cpu.get("CpuShares"))?);
        match cpu.get("ReservedCores").children().count() {
            0 => container.requests = mhz,
            cores => {
                // Cores are held in every phase, and so are their MHz.
                container.requests.set(CORES, cores as i64);
                footprint.overhead.add(&mhz);
            }
        }
        container.requests.set(MEMORY, megabytes(memory.get("MemoryMB"))?);
        // -1 is no limit.
        if let Ok(limit @ 1..) = megabytes(memory.get("MemoryMaxMB")) {
            container.limits.set(MEMORY, limit);
        }
        for device in task.get("Devices").children() {
            let count = device.get("DeviceIDs").children().count() as i64;
            footprint
                .overhead
                .add(&Resources::default().with(&required_name(device, "Type")?, count).with(&model_of(device), count));
        }
        // The API prints tasks in any order, and equal allocations should share one footprint.
        let at = footprint.containers.partition_point(|known| known.name < container.name);
        footprint.containers.insert(at, container);
    }
    Ok(footprint)
}
