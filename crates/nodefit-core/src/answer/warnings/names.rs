//! Warnings about names in the question that match nothing in the cluster.

use std::sync::Arc;

use super::Findings;
use crate::Name;
use crate::amount::{CPU, DISK, MEMORY, PODS};
use crate::model::{CORES, Node};
use crate::scenario::PolicyGroup;
use crate::words::listed;

pub(in crate::answer) const NO_SUCH_RESOURCE: &str = "no-such-resource";

/// What people call the resources that every machine has.
const SYNONYMS: [(&str, &str); 3] = [("ram", MEMORY), ("disk", DISK), ("vcpu", CPU)];

impl Findings<'_> {
    pub(super) fn absent_resources(&mut self) {
        let context = &self.question.context;
        let shared = || context.floating_resources.iter();
        let mut looked_for: Vec<&Name> = Vec::new();
        for group in &self.question.groups {
            for (resource, amount) in group.requests().iter() {
                let is_built_in = [CPU, MEMORY, DISK, PODS, CORES].contains(&resource.as_str());
                if amount == 0 || is_built_in || group.varies_by_node(resource) || looked_for.contains(&resource) {
                    continue;
                }
                looked_for.push(resource);
                let has_it = |node: &Arc<Node>| node.size.allocatable().get(resource).is_some();
                if shared().any(|pool| pool == resource) || context.cluster.nodes.iter().any(has_it) {
                    continue;
                }
                let mut known = resources_of(&context.cluster.nodes);
                known.extend(shared().map(Name::as_str));
                let hint = nearest(resource, &known).map(|near| format!(" Did you mean {near}?")).unwrap_or_default();
                self.add(NO_SUCH_RESOURCE, format!("No node has a resource named {resource}.{hint}"));
            }
        }
    }

    /// A node that a what-if adds or removes counts as a match.
    pub(super) fn unmatched_groups(&mut self) {
        let context = &self.question.context;
        let before_edits = if context.scenario.edits.is_empty() { &[] } else { context.snapshot.nodes() };
        for group in &context.scenario.policy.groups {
            if !context.cluster.nodes.iter().chain(before_edits).any(|node| group.covers(node)) {
                let message = format!("The policy group for {} matches no node, so it does nothing.", scope(group));
                self.add("group-matches-no-node", message);
            }
        }
    }
}

/// "pool batch and label tier=spot".
fn scope(group: &PolicyGroup) -> String {
    let mut parts = Vec::new();
    parts.extend(group.pool.iter().map(|pool| format!("pool {pool}")));
    parts.extend(group.instance_type.iter().map(|kind| format!("instance type {kind}")));
    parts.extend(group.labels.iter().map(|(key, value)| format!("label {key}={value}")));
    if parts.is_empty() { "all nodes".into() } else { listed(&parts) }
}

/// Those that some node has any of.
fn resources_of(nodes: &[Arc<Node>]) -> Vec<&str> {
    let mut names = vec![CPU, MEMORY, DISK];
    for node in nodes {
        for (name, amount) in node.size.allocatable().iter() {
            if amount > 0 && name != PODS && !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
    }
    names
}

/// The known name that `typed` most likely stands for, if any is near.
fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = typed.to_ascii_lowercase();
    if let Some((_, meant)) = SYNONYMS.iter().find(|(synonym, _)| *synonym == typed) {
        return Some(meant);
    }
    let distances = known.iter().filter_map(|&name| Some((distance(&typed, &name.to_ascii_lowercase())?, name)));
    distances.min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// Lowest for a slip in the whole name, then for one in the name without its domain, then for a part of the name.
fn distance(typed: &str, known: &str) -> Option<(u8, usize)> {
    fn without_domain(name: &str) -> &str {
        name.rsplit('/').next().unwrap_or(name)
    }
    if let Some(edits) = slips(typed, known) {
        return Some((0, edits));
    }
    if let Some(edits) = slips(without_domain(typed), without_domain(known)) {
        return Some((1, edits));
    }
    let is_part = |part: &str, whole: &str| part.len() >= 3 && whole.contains(part);
    (is_part(typed, known) || is_part(without_domain(known), typed)).then_some((2, typed.len().abs_diff(known.len())))
}

/// The letters added, dropped, changed or swapped, if they are few. Short names must start alike: `gpu` is not `cpu`.
fn slips(typed: &str, known: &str) -> Option<usize> {
    let is_short = typed.len().min(known.len()) <= 4;
    let most = if is_short { 1 } else { 2 };
    if typed.len().abs_diff(known.len()) > most || (is_short && typed.chars().next() != known.chars().next()) {
        return None;
    }
    let edits = strsim::osa_distance(typed, known);
    (edits <= most).then_some(edits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amount::GPU;

    #[test]
    fn a_near_name_is_found_whatever_its_case_domain_or_slip() {
        let known = [CPU, MEMORY, DISK, "nvidia.com/gpu.shared", GPU, "hugepages-2Mi"];
        for typed in ["gpu", "GPU", "gpus", "gup", "NVIDIA.com/GPU", "nvdia.com/gpu", "amd.com/gpu", "nvidia-gpu"] {
            assert_eq!(nearest(typed, &known), Some(GPU), "{typed}");
        }
        for (typed, meant) in [("Memory", MEMORY), ("memroy", MEMORY), ("mem", MEMORY), ("RAM", MEMORY)] {
            assert_eq!(nearest(typed, &known), Some(meant), "{typed}");
        }
        assert_eq!(nearest("storage", &known), Some(DISK));
        assert_eq!(nearest("hugepages-2mi", &known), Some("hugepages-2Mi"));
    }

    #[test]
    fn another_device_is_not_a_near_name() {
        assert_eq!(nearest("gpu", &[CPU, MEMORY, DISK]), None);
        assert_eq!(nearest("google.com/tpu", &[CPU, GPU]), None);
    }
}
