//! The what-ifs that the page offers, and how it names and fills them.

use nodefit_core::{CPU, Edit, Labels, MEMORY, Name, Resources, Scenario, SharedPool, format_quantity, unit_of_quota};

use super::Cluster;

/// One blank edit of each kind that this cluster can take.
pub(crate) fn offers(cluster: &Cluster) -> Vec<Edit> {
    let (blank, same) = (Name::default, Resources::default);
    let (nodes, has_pods) = (cluster.snapshot.nodes(), !cluster.snapshot.pods().is_empty());
    let all = [
        (true, add_nodes(None)),
        (true, Edit::Drain { node: blank() }),
        (true, Edit::RemoveNode { node: blank() }),
        (true, Edit::Cordon { node: blank() }),
        (nodes.iter().any(|node| node.cordoned), Edit::Uncordon { node: blank() }),
        (true, Edit::ResizeNode { node: blank(), allocatable: same() }),
        (nodes.first().is_some_and(|node| node.zone().is_some()), Edit::LoseZone { zone: blank() }),
        (has_pods, Edit::ResizeWorkload { workload: blank(), requests: same() }),
        (has_pods, Edit::ScaleWorkload { workload: blank(), replicas: 0 }),
        (has_pods, Edit::Finish { workloads: Vec::new() }),
        (!cluster.snapshot.facts().objects.quotas.is_empty(), Edit::SetQuota { quota: blank(), key: blank(), hard: 0 }),
    ];
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, edit)| edit).collect()
}

pub(crate) fn add_nodes(like: Option<Name>) -> Edit {
    Edit::AddNodes { count: 1, like, allocatable: Resources::default(), labels: Labels::default() }
}

pub(crate) fn title(edit: &Edit) -> &'static str {
    match edit {
        Edit::AddNodes { .. } => "Add nodes",
        Edit::RemoveNode { .. } => "Lose a node",
        Edit::Drain { .. } => "Drain a node",
        Edit::Cordon { .. } => "Cordon a node",
        Edit::Uncordon { .. } => "Uncordon a node",
        Edit::ResizeNode { .. } => "Resize a node",
        Edit::LoseZone { .. } => "Lose a zone",
        Edit::ResizeWorkload { .. } => "Resize a running workload",
        Edit::ScaleWorkload { .. } => "Scale a running workload",
        Edit::Finish { .. } => "Let a workload end",
        Edit::SetQuota { .. } => "Set a quota",
    }
}

/// The title and what it is about: "Drain a node: worker-1".
pub(crate) fn describe(edit: &Edit) -> String {
    let subject = match edit {
        Edit::AddNodes { count, like, .. } => format!("{count} like {}", like.as_deref().unwrap_or("none")),
        Edit::RemoveNode { node: name }
        | Edit::Drain { node: name }
        | Edit::Cordon { node: name }
        | Edit::Uncordon { node: name }
        | Edit::ResizeNode { node: name, .. }
        | Edit::LoseZone { zone: name }
        | Edit::ResizeWorkload { workload: name, .. } => name.to_string(),
        Edit::ScaleWorkload { workload, replicas } => format!("{workload} to {replicas}"),
        Edit::Finish { workloads } => workloads.join(", "),
        Edit::SetQuota { quota, key, hard } => {
            format!("{key} of {quota} to {}", format_quantity(unit_of_quota(key), *hard))
        }
    };
    format!("{}: {subject}", title(edit))
}

/// A blank edit, made to be about the first node, zone or workload that suits it.
pub(crate) fn filled(blank: &Edit, cluster: &Cluster) -> Edit {
    let names = cluster.names();
    let first = match blank {
        Edit::LoseZone { .. } => names.zones.first(),
        Edit::ResizeWorkload { .. } | Edit::ScaleWorkload { .. } | Edit::Finish { .. } => names.running.first(),
        Edit::Uncordon { .. } => cluster.snapshot.nodes().iter().find(|node| node.cordoned).map(|node| &node.name),
        Edit::SetQuota { .. } => names.quota_keys.first(),
        _ => names.nodes.first(),
    };
    let mut edit = blank.clone();
    set_subject(&mut edit, first.cloned().unwrap_or_default(), cluster);
    edit
}

/// Points an edit at another node, zone or workload. Its figures start from that one's, so nothing changes yet.
pub(crate) fn set_subject(edit: &mut Edit, name: Name, cluster: &Cluster) {
    let cpu_and_memory = |all: &Resources| Resources::cpu_memory(all.amount(CPU), all.amount(MEMORY));
    let running = || cluster.planner.workload_of(&name).unwrap_or_default();
    match edit {
        Edit::AddNodes { like, .. } => *like = Some(name),
        Edit::RemoveNode { node } | Edit::Drain { node } | Edit::Cordon { node } | Edit::Uncordon { node } => {
            *node = name
        }
        Edit::ResizeNode { node, allocatable } => {
            let found = cluster.snapshot.nodes().iter().find(|node| node.name == name);
            (*allocatable, *node) =
                (found.map(|node| cpu_and_memory(node.size.allocatable())).unwrap_or_default(), name);
        }
        Edit::LoseZone { zone } => *zone = name,
        Edit::ResizeWorkload { workload, requests } => {
            (*requests, *workload) = (cpu_and_memory(&running().effective_requests()), name);
        }
        Edit::ScaleWorkload { workload, replicas } => (*replicas, *workload) = (running().replicas, name),
        Edit::Finish { workloads } => *workloads = vec![name],
        Edit::SetQuota { quota, key, hard } => {
            let (new_quota, new_key) = name.split_once(": ").unwrap_or_default();
            *hard = cluster.hard_limit(new_quota, new_key).unwrap_or(*hard);
            (*quota, *key) = (new_quota.into(), new_key.into());
        }
    }
}

/// The sizes or requests that an edit sets.
pub(crate) fn amounts(edit: &mut Edit) -> Option<&mut Resources> {
    match edit {
        Edit::AddNodes { allocatable, .. } | Edit::ResizeNode { allocatable, .. } => Some(allocatable),
        Edit::ResizeWorkload { requests, .. } => Some(requests),
        _ => None,
    }
}

/// Writes a field to amounts that may since have been removed. An empty field clears its resource.
pub(crate) fn set_or_clear(amounts: Option<&mut Resources>, resource: &str, amount: Option<i64>) {
    match (amounts, amount) {
        (Some(amounts), Some(amount)) => amounts.set(resource, amount),
        (Some(amounts), None) => amounts.remove(resource),
        (None, _) => {}
    }
}

pub(crate) fn assume_unused(scenario: &mut Scenario, pool: &Name) {
    match scenario.pools.iter_mut().find(|known| known.name == *pool) {
        Some(known) => known.used = Some(0),
        None => scenario.pools.push(SharedPool { name: pool.clone(), total: None, used: Some(0) }),
    }
}
