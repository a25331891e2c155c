//! The what-ifs that the page offers, and how it names and fills them.

use nodefit_core::{Autoscaler, CPU, Edit, Labels, MEMORY, Name, Node, Ratio, Resources, Scenario, SharedPool};

use super::Cluster;

/// One blank edit of each kind that this cluster can take.
pub(crate) fn offers(cluster: &Cluster) -> Vec<Edit> {
    let (blank, same) = (Name::default, Resources::default);
    let (nodes, has_pods) = (cluster.snapshot.nodes(), !cluster.snapshot.pods().is_empty());
    let (names, facts) = (cluster.names(), cluster.snapshot.facts());
    let is_autoscaled = |it: &Autoscaler| names.scalable.contains(&format!("{}/{}", it.namespace, it.workload).into());
    let all = [
        (true, add_nodes(None)),
        (true, Edit::Drain { node: blank() }),
        (true, Edit::RollNodes { labels: Labels::default(), surge: 1 }),
        (true, Edit::FailNode { node: blank() }),
        (true, Edit::RemoveNode { node: blank() }),
        (true, Edit::Cordon { node: blank() }),
        (nodes.iter().any(|node| node.cordoned), Edit::Uncordon { node: blank() }),
        (true, Edit::ResizeNode { node: blank(), allocatable: same() }),
        (!names.zones.is_empty(), Edit::LoseZone { zone: blank() }),
        (has_pods, Edit::ResizeWorkload { workload: blank(), requests: same() }),
        (!names.scalable.is_empty(), Edit::ScaleWorkload { workload: blank(), replicas: 0 }),
        (!names.namespaces.is_empty(), Edit::ScaleNamespace { namespace: blank(), factor: Ratio::percent(200) }),
        (facts.objects.autoscalers.iter().any(is_autoscaled), Edit::MaxAutoscalers {}),
        (has_pods, Edit::Finish { workloads: Vec::new() }),
        (!facts.objects.quotas.is_empty(), Edit::SetQuota { quota: blank(), key: blank(), hard: 0 }),
        (!names.budgets.is_empty(), Edit::SetBudget { budget: blank(), max_unavailable: Some(1) }),
    ];
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, edit)| edit).collect()
}

pub(crate) fn add_nodes(like: Option<Name>) -> Edit {
    Edit::AddNodes { count: 1, like, allocatable: Resources::default(), labels: Labels::default() }
}

pub(crate) fn title(edit: &Edit) -> &'static str {
    match edit {
        Edit::AddNodes { .. } => "Add nodes",
        Edit::FailNode { .. } => "Lose a node",
        Edit::RemoveNode { .. } => "Remove a node",
        Edit::RollNodes { .. } => "Upgrade nodes",
        Edit::ScaleNamespace { .. } => "Grow a namespace",
        Edit::MaxAutoscalers {} => "Autoscalers at maximum",
        Edit::SetBudget { .. } => "Set a budget",
        Edit::Drain { .. } => "Drain a node",
        Edit::RetireNodes { .. } => "Give nodes back",
        Edit::ResizeWorkloads { .. } => "Right-size workloads",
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

/// The one node that an edit is about.
pub(crate) fn node_of(edit: &Edit) -> Option<&Name> {
    match edit {
        Edit::RemoveNode { node }
        | Edit::FailNode { node }
        | Edit::Drain { node }
        | Edit::Cordon { node }
        | Edit::Uncordon { node }
        | Edit::ResizeNode { node, .. } => Some(node),
        _ => None,
    }
}

/// A blank edit, made to be about the first node, zone or workload that suits it and that the `earlier` edits leave.
pub(crate) fn filled(blank: &Edit, cluster: &Cluster, earlier: &[Edit]) -> Edit {
    let (names, nodes) = (cluster.names(), cluster.snapshot.nodes());
    let is_lost = |zone: &Name| earlier.contains(&Edit::LoseZone { zone: zone.clone() });
    let is_untouched = |node: &Node| {
        !earlier.iter().any(|edit| node_of(edit) == Some(&node.name)) && !node.zone().is_some_and(is_lost)
    };
    let first_node = |is_cordoned: bool| {
        let mut suited = nodes.iter().filter(|node| node.cordoned == is_cordoned);
        suited.clone().find(|node| is_untouched(node)).or(suited.next()).or(nodes.first()).map(|node| &node.name)
    };
    let first = match blank {
        Edit::LoseZone { .. } => names.zones.iter().find(|zone| !is_lost(zone)).or(names.zones.first()),
        Edit::ResizeWorkload { .. } | Edit::ScaleWorkload { .. } | Edit::Finish { .. } => names
            .scalable
            .iter()
            .find(|name| !is_of_the_system(name))
            .or(names.scalable.first())
            .or_else(|| cluster.running().first()),
        Edit::ScaleNamespace { .. } => {
            names.namespaces.iter().find(|name| !is_of_the_system(name)).or(names.namespaces.first())
        }
        Edit::SetQuota { .. } => names.quota_keys.first(),
        Edit::SetBudget { .. } => names.budgets.first(),
        Edit::RollNodes { .. } => None,
        Edit::AddNodes { .. } => names.nodes.first(),
        Edit::Uncordon { .. } => first_node(true),
        _ => first_node(false),
    };
    let mut edit = blank.clone();
    set_subject(&mut edit, first.cloned().unwrap_or_default(), cluster);
    edit
}

fn is_of_the_system(namespace_or_workload: &str) -> bool {
    namespace_or_workload.starts_with("kube-")
}

/// Points an edit at another node, zone or workload. Its figures start from that one's, so nothing changes yet.
pub(crate) fn set_subject(edit: &mut Edit, name: Name, cluster: &Cluster) {
    let cpu_and_memory = |all: &Resources| Resources::cpu_memory(all.amount(CPU), all.amount(MEMORY));
    let running = || cluster.planner.workload_of(&name).unwrap_or_default();
    match edit {
        Edit::AddNodes { like, .. } => *like = Some(name),
        Edit::RemoveNode { node }
        | Edit::FailNode { node }
        | Edit::Drain { node }
        | Edit::Cordon { node }
        | Edit::Uncordon { node } => *node = name,
        Edit::ScaleNamespace { namespace, .. } => *namespace = name,
        Edit::SetBudget { budget, .. } => *budget = name,
        Edit::RetireNodes { nodes } => *nodes = vec![name],
        Edit::MaxAutoscalers {} | Edit::ResizeWorkloads { .. } => {}
        // Any other name stands for all nodes.
        Edit::RollNodes { labels, .. } => {
            let member = cluster.snapshot.nodes().iter().find(|node| node.pool() == Some(&name));
            *labels = member.and_then(|node| node.pool_label()).map(|key| (key, name)).into_iter().collect();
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
