//! A scenario's what-ifs and assumptions in words.

use nodefit_core::{
    Edit, INSTANCE_TYPE_LABEL, Labels, Name, PODS, Platform, PolicyGroup, Ratio, Resources, Scenario, unit_of_quota,
};

use crate::phrase;

/// A line for each way in which the scenario departs from the cluster as it is.
pub fn what_ifs(scenario: &Scenario, platform: Platform) -> Vec<String> {
    let policy = &scenario.policy;
    let mut lines = Vec::new();
    lines.extend(policy.preset.map(|preset| format!("Preset {}", preset.label())));
    let ratios =
        [("CPU ratio", policy.cpu_ratio), ("Memory ratio", policy.memory_ratio), ("Growth", Some(scenario.growth))];
    for (name, ratio) in ratios {
        lines.extend(ratio.filter(|&ratio| ratio != Ratio::ONE).map(|ratio| format!("{name} {ratio}")));
    }
    if !policy.reserved.is_empty() {
        lines.push(format!("Reserved {}", exact_amounts(&policy.reserved, platform).join(", ")));
    }
    lines.extend(policy.groups.iter().map(|group| format!("Policy group for {}", describe_group(group, platform))));
    if scenario.autoscale {
        lines.push("Autoscalers at their maximum".into());
    }
    if scenario.empty {
        lines.push("The nodes are empty".into());
    }
    lines.extend(phrase::assumed(&scenario.assumptions));
    lines.extend(scenario.edits.iter().map(|edit| describe_edit(edit, platform)));
    if scenario.node_autoscaler {
        lines.push("The node autoscaler adds nodes".into());
        lines.extend(
            scenario.node_groups.iter().map(|it| format!("The pool {} grows to at most {}", it.pool, it.nodes)),
        );
    }
    lines
}

/// "Resize a node: worker-1 to 8 CPU, 32Gi memory".
pub fn describe_edit(edit: &Edit, platform: Platform) -> String {
    let sized = |resources: &Resources| exact_amounts(resources, platform).join(", ");
    match edit {
        Edit::AddNodes { count, like, allocatable, labels } => {
            let like = like.as_ref().map(|node| format!(" like {node}")).unwrap_or_default();
            let mut own = [exact_amounts(allocatable, platform), pairs(labels)].concat();
            if let Some(instance) = labels.get(INSTANCE_TYPE_LABEL).filter(|_| adds_instance_type(edit)) {
                own = vec![format!("the type {instance}")];
            }
            let with = if own.is_empty() { String::new() } else { format!(" with {}", own.join(", ")) };
            format!("Add nodes: {count}{like}{with}")
        }
        Edit::RemoveNode { node } => format!("Remove a node: {node}"),
        Edit::FailNode { node } => format!("Lose a node: {node}"),
        Edit::RollNodes { labels, surge } => {
            let nodes = if labels.is_empty() { "all".into() } else { pairs(labels).join(", ") };
            format!("Upgrade nodes: {nodes}, with a surge of {surge}")
        }
        Edit::ScaleNamespace { namespace, factor } => format!("Grow a namespace: {namespace} ×{factor}"),
        Edit::MaxAutoscalers {} => "Running autoscalers at their maximum".into(),
        Edit::SetBudget { budget, max_unavailable: Some(most) } => {
            format!("Set a budget: {budget} to {most} unavailable")
        }
        Edit::SetBudget { budget, max_unavailable: None } => format!("Set a budget: {budget} is deleted"),
        Edit::Drain { node } => format!("Drain a node: {node}"),
        Edit::RetireNodes { nodes } => format!("Drain and remove nodes: {}", first_names(nodes.iter())),
        Edit::ResizeWorkloads { workloads } => {
            format!("Resize running workloads: {}", first_names(workloads.iter().map(|it| &it.workload)))
        }
        Edit::Cordon { node } => format!("Cordon a node: {node}"),
        Edit::Uncordon { node } => format!("Uncordon a node: {node}"),
        Edit::ResizeNode { node, allocatable } => format!("Resize a node: {node} to {}", sized(allocatable)),
        Edit::LoseZone { zone } => format!("Lose a zone: {zone}"),
        Edit::ResizeWorkload { workload, requests } => {
            format!("Resize a running workload: {workload} to {}", sized(requests))
        }
        Edit::ScaleWorkload { workload, replicas } => format!("Scale a running workload: {workload} to {replicas}"),
        Edit::Finish { workloads } => format!("Let a workload end: {}", workloads.join(", ")),
        Edit::SetQuota { quota, key, hard } => {
            format!("Set a quota: {key} of {quota} to {}", platform.show_exact(unit_of_quota(key), *hard))
        }
    }
}

/// Whether it adds nodes as a savings plan does, with the whole estimate of a type's room and all its labels.
pub(super) fn adds_instance_type(edit: &Edit) -> bool {
    let Edit::AddNodes { allocatable, labels, .. } = edit else { return false };
    labels.get(INSTANCE_TYPE_LABEL).is_some() && allocatable.get(PODS).is_some()
}

/// "pool batch: CPU ratio 2, 1Gi memory reserved".
pub(super) fn describe_group(group: &PolicyGroup, platform: Platform) -> String {
    let PolicyGroup { pool, instance_type, labels, cpu_ratio, memory_ratio, reserved } = group;
    let mut scope = Vec::new();
    scope.extend(pool.iter().map(|pool| format!("pool {pool}")));
    scope.extend(instance_type.iter().map(|kind| format!("instance type {kind}")));
    scope.extend(pairs(labels));
    let mut values = Vec::new();
    values.extend(cpu_ratio.map(|ratio| format!("CPU ratio {ratio}")));
    values.extend(memory_ratio.map(|ratio| format!("memory ratio {ratio}")));
    values.extend(exact_amounts(reserved, platform).iter().map(|amount| format!("{amount} reserved")));
    let joined = |parts: Vec<String>, if_empty: &str| if parts.is_empty() { if_empty.into() } else { parts.join(", ") };
    format!("{}: {}", joined(scope, "all nodes"), joined(values, "nothing set"))
}

fn exact_amounts(resources: &Resources, platform: Platform) -> Vec<String> {
    let mut amounts = Vec::new();
    for (resource, amount) in resources.iter() {
        amounts.push(format!("{} {}", platform.show_exact(resource, amount), platform.resource_name(resource)));
    }
    amounts
}

fn first_names<'a>(names: impl Iterator<Item = &'a Name>) -> String {
    phrase::first_of(&names.map(Name::to_string).collect::<Vec<_>>(), 3).join(", ")
}

fn pairs(labels: &Labels) -> Vec<String> {
    labels.iter().map(|(key, value)| format!("{key}={value}")).collect()
}
