//! A node's devices come in groups of one model, and a request is met from one group.
//!
//! The importer turns a request into the constraint `${device.NAME} >= COUNT`, which a node meets if a group of that
//! name is so large. Devices are counted by their type, which is exact on a node with one group of the type. With
//! several, a request for a model is counted in that model's own ledger too.

use std::rc::Rc;

use crate::framework::{Amount, CapacityConstraint, Plugin, Replica, Status};
use crate::model::{Node, NodeRules, NomadJob, nomad_label};
use crate::plugins::node_resources_fit::message;

pub(super) struct DeviceChecker;

impl Plugin for DeviceChecker {
    /// Which group serves a request that names no model decides whether the next one fits, and Nomad takes any.
    fn static_filter(&self, rules: &NodeRules, _position: usize, node: &Node) -> Status {
        for (name, count) in requests(rules.nomad.as_deref()).filter(|(name, _)| !is_model(name)) {
            let kind = name.rsplit('/').next().unwrap_or(name);
            let of_kind = models(node).filter(|model| model.split('/').nth(1) == Some(kind));
            let names_all = !name.contains('/') || of_kind.clone().all(|model| model.starts_with(&format!("{name}/")));
            if of_kind.count() > 1 && (count > 1 || !names_all) {
                return Status::Unknown;
            }
        }
        Status::Pass
    }

    fn capacity(&self, replica: Replica<'_>) -> Vec<CapacityConstraint> {
        let mut constraints = Vec::new();
        for (model, count) in requests(replica.template.nomad.as_deref()).filter(|(name, _)| is_model(name)) {
            let name = model.to_owned();
            let on_node = move |node: &Node| if node.size.allocatable().get(&name).is_some() { count } else { 0 };
            let amount = Amount::ByNode(Rc::new(on_node));
            constraints.push(CapacityConstraint { resource: model.into(), amount, message });
        }
        constraints
    }
}

/// Whether the name is like `nvidia/gpu/A100`.
pub(super) fn is_model(name: &str) -> bool {
    name.matches('/').count() > 1
}

/// Those that the node counts apart, which it does when it has several of a type.
fn models(node: &Node) -> impl Iterator<Item = &str> + Clone {
    let names: Vec<_> = node.size.allocatable().iter().map(|(name, _)| name.as_str()).collect();
    names.into_iter().filter(|name| is_model(name))
}

fn requests(job: Option<&NomadJob>) -> impl Iterator<Item = (&str, i64)> {
    job.into_iter().flat_map(|job| &job.constraints).filter_map(|constraint| {
        let name = nomad_label(&constraint.attribute)?.strip_prefix("device.")?;
        Some((name, constraint.value.parse().ok().filter(|_| constraint.operator == ">=")?))
    })
}
