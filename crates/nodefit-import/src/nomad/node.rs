//! A node from the API's node list or from `/v1/node/ID`.

use nodefit_core::{
    CORES, CPU, DISK, HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, Labels, MEMORY, NOMAD_DEFAULT_POOL, Name, Node, NodeSize,
    NomadNode, PODS, POOL_LABEL, Resources, Usage, ZONE_LABEL,
};
use rustc_hash::FxHashSet;

use super::{megabytes, number};
use crate::error::Result;
use crate::kubernetes::fields::{flag, labels, optional_name, required_name};
use crate::limits;
use crate::tree::Value;

/// The value of a host volume's label, if the node offers the volume only for reading.
pub(super) const READ_ONLY: &str = "read-only";
const INSTANCE_TYPE_ATTRIBUTES: [&str; 3] =
    ["attr.platform.aws.instance-type", "attr.platform.gce.machine-type", "attr.platform.azure.vm-size"];

pub(super) fn read(value: Value) -> Result<Node> {
    let (total, reserved) = (value.get("NodeResources"), value.get("ReservedResources"));
    let id = required_name(value, "ID")?;
    let mut node = Node { name: optional_name(value.get("Name")).unwrap_or(id.clone()), ..Node::default() };
    node.not_ready = value.get("Status").text() != "ready";
    node.cordoned = value.get("SchedulingEligibility").text() == "ineligible" || flag(value.get("Drain"))?;
    for (prefix, key) in [("attr", "Attributes"), ("meta", "Meta")] {
        for (name, text) in labels(value.get(key))?.iter() {
            node.labels.insert(format!("{prefix}.{name}"), text.clone());
        }
    }
    for volume in value.get("HostVolumes").children() {
        node.labels
            .insert(format!("volume.{}", volume.key()), if flag(volume.get("ReadOnly"))? { READ_ONLY } else { "true" });
    }
    let [datacenter, pool, class] = ["Datacenter", "NodePool", "NodeClass"].map(|key| value.get(key).text());
    label(&mut node, &id, datacenter, pool, class);

    for (section, key) in [("Cpu", "CpuShares"), ("Memory", "MemoryMB"), ("Disk", "DiskMB")] {
        if !total.get(section).get(key).exists() {
            return Err(total.error(format!("the node's \"NodeResources\" has no \"{key}\"")));
        }
    }
    let mut capacity = amounts(total)?;
    // These are already net of reserved cores, which take no MHz away.
    let cores = total.get("Cpu").get("ReservableCpuCores");
    capacity.set(CORES, cores.children().count() as i64);
    add_devices(total.get("Devices"), &mut capacity, &mut node.labels)?;
    if let limit @ 1.. = number(value.get("NodeMaxAllocs"))? {
        capacity.set(PODS, limit);
    }

    let networks = total.get("NodeNetworks").children().flat_map(|network| network.get("Addresses").children());
    let addresses = networks.filter(|address| address.get("Alias").text() == "default");
    let mut closed_ports = port_ranges(reserved.get("Networks").get("ReservedHostPorts"))?;
    for address in addresses.clone() {
        closed_ports.extend(port_ranges(address.get("ReservedPorts"))?);
    }
    node.nomad = Some(Box::new(NomadNode {
        id,
        // The list can carry one attribute, `os.name`, but never the metadata.
        detailed: value.get("Attributes").children().count() > 1 || value.get("Meta").exists(),
        exact: true,
        drivers: drivers(value.get("Drivers")),
        addresses: addresses.count() as u32,
        closed_ports,
        core_mhz: core_speed(total, cores)?,
    }));
    node.size = NodeSize::from_capacity(capacity, &amounts(reserved)?);
    Ok(node)
}

/// Gives a node the labels behind `${node.*}`, and its instance type if a cloud's attributes name one.
pub(super) fn label(node: &mut Node, id: &str, datacenter: &str, pool: &str, class: &str) {
    let pool = if pool.is_empty() { NOMAD_DEFAULT_POOL } else { pool };
    for (key, value) in [(ZONE_LABEL, datacenter), (POOL_LABEL, pool), ("node.class", class), ("node.unique.id", id)] {
        node.labels.insert(key, value);
    }
    node.labels.insert(HOSTNAME_LABEL, node.name.clone());
    if let Some(instance_type) = INSTANCE_TYPE_ATTRIBUTES.iter().find_map(|key| node.labels.get(key)).cloned() {
        node.labels.insert(INSTANCE_TYPE_LABEL, instance_type);
    }
}

/// Takes from each of two accounts of a node what it knows best.
pub(crate) fn merge(old: Node, new: Node) -> Node {
    let facts = |node: &Node| node.nomad.as_deref().cloned().unwrap_or_default();
    let (mut best, other) = if facts(&old).exact && !facts(&new).exact { (old, new) } else { (new, old) };
    let (ours, theirs) = (facts(&best), facts(&other));
    if theirs.detailed && !ours.detailed {
        let own = std::mem::replace(&mut best.labels, other.labels);
        own.iter().for_each(|(key, value)| best.labels.insert(key.clone(), value.clone()));
        if let Some(limit) = other.size.allocatable().get(PODS) {
            let with_limit = |amounts: &Resources| amounts.clone().with(PODS, limit);
            best.size =
                NodeSize::from_allocatable(with_limit(best.size.allocatable()), with_limit(best.size.capacity()));
        }
    }
    if best.usage == Usage::FromPods {
        (best.usage, best.reported_held) = (other.usage, other.reported_held);
        (best.leeway, best.live) = (other.leeway, other.live);
    }
    let mut closed_ports = ours.closed_ports.clone();
    closed_ports.extend(theirs.closed_ports.iter().filter(|range| !ours.closed_ports.contains(range)));
    best.nomad = Some(Box::new(NomadNode { detailed: ours.detailed || theirs.detailed, closed_ports, ..ours }));
    best
}

fn amounts(resources: Value) -> Result<Resources> {
    let mut amounts = Resources::default();
    amounts.set(CPU, number(resources.get("Cpu").get("CpuShares"))?);
    amounts.set(MEMORY, megabytes(resources.get("Memory").get("MemoryMB"))?);
    amounts.set(DISK, megabytes(resources.get("Disk").get("DiskMB"))?);
    Ok(amounts)
}

fn drivers(drivers: Value) -> Option<Vec<Name>> {
    let is_usable = |driver: &Value| ["Detected", "Healthy"].iter().all(|key| driver.get(key).text() == "true");
    drivers.exists().then(|| drivers.children().filter(is_usable).map(|driver| driver.key().into()).collect())
}

/// Devices count under their type, such as `gpu`, and where a type has several groups, under each model too. Each name
/// that a job may ask for is a label, whose value is the largest group of that name.
fn add_devices(devices: Value, capacity: &mut Resources, labels: &mut Labels) -> Result<()> {
    limits::RESOURCES.check(devices.children().count(), devices.line())?;
    for device in devices.children() {
        let (kind, model) = (required_name(device, "Type")?, model_of(device));
        let healthy = device.get("Instances").children().filter(|instance| instance.get("Healthy").text() == "true");
        let count = healthy.count() as i64;
        capacity.add(&Resources::default().with(&kind, count));
        if devices.children().filter(|other| other.get("Type").text() == kind).count() > 1 {
            capacity.add(&Resources::default().with(&model, count));
        }
        for name in [kind.to_string(), format!("{}/{kind}", device.get("Vendor").text()), model] {
            let label = format!("device.{name}");
            let largest = labels.get(&label).and_then(|known| known.parse().ok()).unwrap_or(0).max(count);
            labels.insert(label, largest.to_string());
        }
    }
    Ok(())
}

/// Such as `nvidia/gpu/A100`.
pub(super) fn model_of(device: Value) -> String {
    ["Vendor", "Type", "Name"].map(|key| device.get(key).text()).join("/")
}

/// Before Nomad 1.7 there is no topology, and a core is an equal share of the total.
fn core_speed(total: Value, reservable: Value) -> Result<i64> {
    let mut fastest = 0;
    let ids: FxHashSet<&str> = reservable.children().map(Value::text).collect();
    for core in total.get("Processors").get("Topology").get("Cores").children() {
        let speeds = [number(core.get("BaseSpeed"))?, number(core.get("MaxSpeed"))?, number(core.get("GuessSpeed"))?];
        if ids.contains(core.get("ID").text()) {
            fastest = fastest.max(speeds.into_iter().find(|&speed| speed > 0).unwrap_or(0));
        }
    }
    let cpu = total.get("Cpu");
    let share = number(cpu.get("CpuShares"))?.checked_div(number(cpu.get("TotalCpuCores"))?);
    Ok(if fastest > 0 { fastest } else { share.unwrap_or(0) })
}

/// Reads `22,80,8500-8600`.
fn port_ranges(value: Value) -> Result<Vec<[u16; 2]>> {
    let range = |text: &str| {
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        Some([low.trim().parse().ok()?, high.trim().parse().ok()?])
    };
    let ranges = value.text().split(',').filter(|text| !text.trim().is_empty()).map(range);
    ranges.collect::<Option<_>>().ok_or_else(|| value.expected("ports such as 22,8500-8600"))
}
