//! What a column holds, from the words of its header.

use nodefit_core::{CPU, DISK, GPU, INSTANCE_TYPE_LABEL, MEMORY, Name, PODS, POOL_LABEL, ZONE_LABEL};

use super::unit::Unit;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Field {
    Name,
    /// Names a row of nodes.
    NodeName,
    /// Names a row of workloads.
    WorkloadName,
    Count,
    /// Counts nodes. With text under it, it names them.
    NodeCount,
    Replicas,
    MaxReplicas,
    Amount(Amount),
    /// A label with a known key.
    Label(&'static str),
    Labels,
    Taints,
    Tolerations,
    Status,
    Platform,
    Namespace,
    Priority,
    Kind,
    OnePerNode,
    Ignored,
    /// It names a resource, but not what it says about it.
    Unclear(Name),
    Unknown,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Amount {
    pub resource: Name,
    pub stage: Stage,
    pub unit: Option<Unit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// A node's capacity, or a replica's request.
    Size,
    /// The same, or its sum over the row's count.
    Total,
    Allocatable,
    Reserved,
    Used,
    /// What a node holds, or a replica's request.
    Requested,
    Free,
    Limit,
}

impl Stage {
    /// What goes before the resource in a header.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Size => "",
            Self::Total => "total",
            Self::Allocatable => "allocatable",
            Self::Reserved => "reserved",
            Self::Used => "used",
            Self::Requested => "requested",
            Self::Free => "free",
            Self::Limit => "limit",
        }
    }
}

/// Capitals inside these begin no new word.
const WHOLE_WORDS: [&str; 15] =
    ["GiB", "MiB", "KiB", "TiB", "MHz", "GHz", "vCPUs", "vCPU", "VCPUs", "VCPU", "mCPU", "vCores", "CPUs", "CPU", "%"];

/// Splits `Memory (GiB)`, `memory_gib` and `memoryGiB` alike.
pub(super) fn words(header: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut rest = header;
    while let Some(first) = rest.chars().next() {
        // A capital S is a plural only at the end of a word: CPUS, but not CPUShares.
        let is_plural =
            |word: &&str| rest.strip_prefix(word).is_some_and(|after| !after.starts_with(char::is_alphabetic));
        let kept = ["VCPUS", "CPUS"]
            .into_iter()
            .find(is_plural)
            .or(WHOLE_WORDS.into_iter().find(|word| rest.starts_with(word)));
        let length = kept.map_or(first.len_utf8(), str::len);
        if kept.is_some() || first.is_ascii_uppercase() && spaced.ends_with(|c: char| c.is_ascii_lowercase()) {
            spaced.push(' ');
        }
        spaced.push_str(&rest[..length]);
        spaced.extend(kept.map(|_| ' '));
        rest = &rest[length..];
    }
    let words = spaced.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '%' || "（）".contains(c));
    words.filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).collect()
}

pub(super) fn field(header: &str) -> Field {
    let extended = header.split_whitespace().find(|word| is_extended_resource(word));
    let words = words(&extended.map_or(header.into(), |name| header.replace(name, "")));
    let joined = words.concat();
    match extended.or_else(|| resource_in(&words)) {
        _ if is_plain_field(&joined) && extended.is_none() => plain_field(&joined),
        Some(resource) => amount(resource, &words),
        None => Field::Unknown,
    }
}

fn is_extended_resource(word: &str) -> bool {
    let is_vendors = word.split_once('/').is_some_and(|(vendor, _)| vendor.contains('.'));
    is_vendors && !word.contains("kubernetes.io/") || word.starts_with("hugepages-")
}

fn is_plain_field(joined: &str) -> bool {
    plain_field(joined) != Field::Unknown
}

fn plain_field(joined: &str) -> Field {
    match joined {
        "name" | "id" => Field::Name,
        "node" | "nodename" | "nodeid" | "host" | "hostname" | "server" | "servername" | "machine" | "sn" => {
            Field::NodeName
        }
        "workload" | "workloadname" | "service" | "servicename" | "component" | "app" | "application"
        | "deployment" | "pod" | "podname" | "job" | "task" => Field::WorkloadName,
        "count" | "quantity" | "qty" | "instances" | "instancecount" | "copies" => Field::Count,
        "nodes" | "nodecount" | "numnodes" | "ofnodes" | "noofnodes" | "numberofnodes" | "hosts" | "servers"
        | "machines" => Field::NodeCount,
        "replicas" | "replica" | "replicacount" | "minreplicas" | "numreplicas" | "ofreplicas" | "numberofreplicas" => {
            Field::Replicas
        }
        "maxreplicas" => Field::MaxReplicas,
        "pool" | "nodepool" | "nodegroup" => Field::Label(POOL_LABEL),
        "zone" | "az" | "availabilityzone" | "datacenter" | "dc" | "topologykubernetesiozone" => {
            Field::Label(ZONE_LABEL)
        }
        "instancetype" | "machinetype" | "nodetype" | "vmsize" | "flavor" | "flavour" | "shape" | "sku" => {
            Field::Label(INSTANCE_TYPE_LABEL)
        }
        "labels" | "selector" | "nodeselector" => Field::Labels,
        "taint" | "taints" => Field::Taints,
        "toleration" | "tolerations" => Field::Tolerations,
        "status" | "state" | "nodestatus" | "hoststatus" | "nodestate" | "powerstate" | "connectionstate"
        | "health" | "ready" | "healthy" | "schedulable" | "online" => Field::Status,
        "platform" => Field::Platform,
        "namespace" => Field::Namespace,
        "priority" => Field::Priority,
        "kind" => Field::Kind,
        "onepernode" | "antiaffinity" => Field::OnePerNode,
        "ignore" | "note" | "notes" | "comment" | "comments" | "description" => Field::Ignored,
        _ => Field::Unknown,
    }
}

fn resource_of(word: &str) -> Option<&'static str> {
    Some(match word {
        "gpu" | "gpus" => GPU,
        "cpu" | "cpus" | "vcpu" | "vcpus" | "core" | "cores" | "vcores" | "mcpu" | "millicores" | "processors" => CPU,
        "memory" | "mem" | "ram" => MEMORY,
        "disk" | "storage" | "ephemeral" => DISK,
        "pod" | "pods" => PODS,
        _ => return None,
    })
}

/// `GPU memory` is about GPUs, and `pod CPU` about CPU.
fn resource_in(words: &[String]) -> Option<&'static str> {
    let is_named = |resource: &&str| words.iter().any(|word| resource_of(word) == Some(resource));
    [GPU, CPU, MEMORY, DISK, PODS].into_iter().find(is_named)
}

fn amount(resource: &str, words: &[String]) -> Field {
    let mut amount = Amount { resource: resource.into(), stage: Stage::Size, unit: None };
    let (mut is_clear, mut is_total) = (true, false);
    for word in words {
        if let Some(unit) = Unit::named(word, resource) {
            amount.unit = match (amount.unit, unit) {
                // `Gi B` is one unit.
                (Some(size @ Unit::Size(_)), Unit::Size("")) => Some(size),
                // In `cores (m)`, the second word narrows the first.
                (None | Some(Unit::Whole), _) => Some(unit),
                (Some(first), _) => {
                    is_clear &= unit == first || unit == Unit::Whole;
                    Some(first)
                }
            };
            continue;
        }
        amount.stage = match word.as_str() {
            "allocatable" | "usable" => Stage::Allocatable,
            "reserved" | "reserve" | "reservation" | "reservations" => Stage::Reserved,
            "used" | "use" | "usage" | "allocated" | "booked" | "committed" => Stage::Used,
            "request" | "requests" | "requested" | "req" | "required" => Stage::Requested,
            "free" | "remaining" | "unused" => Stage::Free,
            // `CPU request / limit` has both in each cell, and the request counts.
            "limit" | "limits" | "lim" if amount.stage == Stage::Requested => continue,
            "limit" | "limits" if resource != PODS => Stage::Limit,
            "model" | "type" | "vendor" | "family" | "arch" | "architecture" | "speed" | "clock" | "frequency"
            | "price" | "cost" | "util" | "utilization" | "utilisation" | "load" | "sockets" | "class" | "phase" => {
                return Field::Unknown;
            }
            "total" | "sum" => {
                is_total = true;
                continue;
            }
            "capacity" | "size" | "num" | "number" | "no" | "of" | "count" | "in" | "per" | "each" | "node"
            | "host" | "server" | "pod" | "replica" | "instance" | "system" | "kube" | "logical" | "installed"
            | "resources" => {
                continue;
            }
            "max" | "limit" if resource == PODS => continue,
            other => {
                is_clear &= resource_of(other) == Some(resource);
                continue;
            }
        };
    }
    let is_each = words.iter().any(|word| matches!(word.as_str(), "per" | "each"));
    match amount.stage {
        _ if !is_clear && !matches!(resource, CPU | MEMORY) => Field::Unknown,
        _ if !is_clear => Field::Unclear(amount.resource),
        Stage::Size | Stage::Limit if matches!(amount.unit, Some(Unit::Percent | Unit::Fraction)) => Field::Unknown,
        Stage::Size | Stage::Requested if is_total && !is_each => {
            Field::Amount(Amount { stage: Stage::Total, ..amount })
        }
        _ => Field::Amount(amount),
    }
}
