//! The keys of a job that bear on size or placement, and the blocks that may have each. Nomad refuses one in another
//! place, and read as absent it would shrink the question.

use crate::error::{Result, quote};
use crate::spelling::meant;
use crate::tree::Value;

const IN_A_TASK: &[&str] = &["task", "sidecar_task"];
const IN_RESOURCES: &[&str] = &["resources"];

/// Each key in HCL and in JSON, with its blocks.
const KEYS: [(&str, &str, &[&str]); 21] = [
    ("group", "TaskGroups", &["job"]),
    ("datacenters", "Datacenters", &["job"]),
    ("node_pool", "NodePool", &["job"]),
    ("priority", "Priority", &["job"]),
    ("count", "Count", &["group", "device"]),
    ("task", "Tasks", &["group", "job"]),
    ("constraint", "Constraints", &["job", "group", "task", "device"]),
    ("ephemeral_disk", "EphemeralDisk", &["group"]),
    ("volume", "Volumes", &["group"]),
    ("network", "Networks", &["group", "resources"]),
    ("resources", "Resources", IN_A_TASK),
    ("driver", "Driver", IN_A_TASK),
    ("lifecycle", "Lifecycle", &["task"]),
    ("cpu", "CPU", IN_RESOURCES),
    ("cores", "Cores", IN_RESOURCES),
    ("memory", "MemoryMB", IN_RESOURCES),
    ("memory_max", "MemoryMaxMB", IN_RESOURCES),
    ("device", "Devices", &["resources", "network"]),
    ("static", "Value", &["port"]),
    ("size", "SizeMB", &["ephemeral_disk"]),
    ("distinct_hosts", "distinct_hosts", &["constraint"]),
];

/// What is wrong with this key in this block, if anything.
pub(super) fn problem(key: &str, block: &str, is_json: bool) -> Option<String> {
    let spelling = |&(hcl, json, _): &(&'static str, &'static str, &[&str])| if is_json { json } else { hcl };
    let known = meant(key, KEYS.iter().map(spelling));
    // `replicas` is what Kubernetes calls it.
    let known = known.or(key.eq_ignore_ascii_case("replicas").then_some(if is_json { "Count" } else { "count" }))?;
    let (.., blocks) = KEYS.iter().find(|entry| spelling(entry) == known)?;
    match (key == known, blocks.contains(&block)) {
        (true, true) => None,
        (true, false) => Some(format!("belongs in a {} block, and not in a {block} block", blocks[0])),
        (false, true) => Some(format!("is not a key that nodefit knows; did you mean \"{known}\"?")),
        (false, false) => Some(format!("is not a key of a {block} block, and \"{known}\" belongs in a {}", blocks[0])),
    }
}

pub(super) fn check_json(value: Value, block: &str) -> Result<()> {
    for member in value.children().filter(|member| member.exists()) {
        if let Some(problem) = problem(member.key(), block, true) {
            return Err(member.error(format!("{} {problem}", quote(member.key()))));
        }
        match member.key() {
            "TaskGroups" => member.children().try_for_each(|group| check_json(group, "group"))?,
            "Tasks" => member.children().try_for_each(|task| check_json(task, "task"))?,
            "Resources" => check_json(member, "resources")?,
            _ => {}
        }
    }
    Ok(())
}
