//! Warnings about a workload, and about the nodes that it lands on.

use std::sync::Arc;

use super::Findings;
use crate::Name;
use crate::amount::{CPU, MEMORY, MIB, PODS};
use crate::model::{Kind, Template};
use crate::scheduler::PodGroup;
use crate::words::listed;

/// In millicores. It is what `cpu: 1M` comes to.
const MILLION_CORES: i64 = 1_000_000_000;

impl Findings<'_> {
    pub(super) fn workloads(&mut self) {
        let context = &self.question.context;
        for (workload, outcome) in context.scenario.workloads.iter().zip(&self.summary.workloads) {
            let (namespace, name) = (&workload.template.namespace, &workload.name);
            let is_same = |template: &Arc<Template>| {
                template.owner.as_ref().is_some_and(|owner| owner.kind == workload.kind && owner.name == *name)
                    && template.namespace == *namespace
            };
            if workload.resize.is_none()
                && workload.kind != Kind::Envelope
                && context.profile.replaces(workload).is_none()
                && context.cluster.templates.iter().any(is_same)
            {
                let message = format!(
                    "{namespace}/{name} is already running, and these replicas are counted on top. \
                     To replace it, resize it."
                );
                self.add("already-running", message);
            }
            if workload.kind == Kind::DaemonSet && outcome.asked == 0 {
                self.add("no-node-selected", format!("The DaemonSet {name} selects no node, so it runs nowhere."));
            }
        }
    }

    pub(super) fn about_group(&mut self, at: usize, group: &PodGroup) {
        let (context, name, platform) = (&self.question.context, &group.name, self.summary.platform);
        if group.has_claims {
            let landings: Vec<_> =
                self.outcome.placed[at].iter().map(|&(node, _)| &context.cluster.names[node]).collect();
            self.warnings.extend(context.profile.placement_warnings(group.replica(), &landings));
        }
        if !group.template().unmodelled_features().is_empty() {
            self.add(
                "not-modelled",
                format!(
                    "{name} uses {}, which nodefit does not model and which may keep it from running.",
                    listed(&group.template().unmodelled_features())
                ),
            );
        }
        if let memory @ 1..MIB = group.requests().amount(MEMORY) {
            self.add(
                "tiny-memory",
                format!("{name} asks for {memory} bytes of memory. Was a unit such as Mi or Gi left out, or m written for Mi?"),
            );
        }
        if group.requests().amount(CPU) >= MILLION_CORES {
            let cores = group.requests().amount(CPU) / 1000;
            self.add("huge-cpu", format!("{name} asks for {cores} cores. Was a unit such as M written in place of m?"));
        }
        let mut ignored = Vec::new();
        for (resource, amount) in group.requests().iter() {
            let is_floating = context.floating_resources.contains(resource);
            if amount > 0 && !is_floating && !group.varies_by_node(resource) && group.demand.get(resource).is_none() {
                ignored.push(resource);
            }
        }
        if !ignored.is_empty() {
            self.add(
                "resource-ignored",
                format!("{} does not check {}, so there may be none for {name}.", platform.name(), listed(&ignored)),
            );
        }
        let used = |is_so: &dyn Fn(usize, u32) -> bool| -> Vec<Name> {
            self.outcome.placed[at]
                .iter()
                .filter(|&&(node, replicas)| is_so(node, replicas))
                .map(|&(node, _)| context.cluster.nodes[node].name.clone())
                .collect()
        };
        let not_ready = used(&|node, _| context.cluster.nodes[node].not_ready);
        let is_full = |node: usize, replicas: u32| {
            let slots = context.cluster.nodes[node].size.allocatable().get(PODS).unwrap_or(i64::MAX);
            context.cluster.pods_on(node).len() as i64 + i64::from(replicas) > slots
        };
        let full = if context.profile.ledger.counts(PODS) { Vec::new() } else { used(&is_full) };
        let is_unbacked = |node: usize, replicas: u32| {
            let ledgers = self.explanation.problem.context.ledgers.iter();
            ledgers.filter(|ledger| [CPU, MEMORY].contains(&ledger.resource.as_str())).any(|ledger| {
                let added = group.demand.amount(&ledger.resource).saturating_mul(replicas.into());
                ledger.requested.total[node].saturating_add(added) > ledger.nodes[node].supply.capacity.get()
            })
        };
        let unbacked = if context.profile.ledger.overcommits() { used(&is_unbacked) } else { Vec::new() };
        if !not_ready.is_empty() {
            self.add(
                "node-not-ready",
                format!(
                    "The scheduler would use {}, which is not Ready but has no taint to say so.",
                    listed(&not_ready)
                ),
            );
        }
        if !full.is_empty() {
            self.add(
                "pod-slots-full",
                format!(
                    "Armada ignores pod limits here and would use {}, where the pod slots are full.",
                    listed(&full)
                ),
            );
        }
        if !unbacked.is_empty() {
            self.add(
                "not-physically-backed",
                format!("It is admitted, but on {} the bookings would exceed the physical size.", listed(&unbacked)),
            );
        }
    }
}
