//! Warnings about a workload, and about the nodes that it lands on.

use super::Findings;
use crate::fit::Ask;
use crate::{CPU, MEMORY, MIB, Name, PODS, listed};

impl Findings<'_> {
    pub(super) fn workloads(&mut self) {
        let ground = &self.question.ground;
        for (workload, outcome) in ground.scenario.workloads.iter().zip(&self.summary.workloads) {
            let (namespace, name) = (&workload.template.namespace, &workload.name);
            let is_same = |template: &std::sync::Arc<crate::Template>| {
                template.owner.as_ref().is_some_and(|owner| owner.kind == workload.kind && owner.name == *name)
                    && template.namespace == *namespace
            };
            if workload.resize.is_none()
                && workload.kind != crate::Kind::Envelope
                && ground.cluster.templates.iter().any(is_same)
            {
                let message = format!(
                    "{namespace}/{name} is already running, and these replicas are counted on top. To replace it, resize it."
                );
                self.add("already-running", message);
            }
            if workload.kind == crate::Kind::DaemonSet && outcome.asked == 0 {
                self.add("no-node-selected", format!("The DaemonSet {name} selects no node, so it runs nowhere."));
            }
        }
    }

    pub(super) fn about_ask(&mut self, at: usize, ask: &Ask) {
        let (ground, name, platform) = (&self.question.ground, &ask.name, self.summary.platform);
        if !ask.template.unmodelled.is_empty() {
            self.add(
                "not-modelled",
                format!(
                    "{name} uses {}, which nodefit does not model and which may keep it from running.",
                    listed(&ask.template.unmodelled)
                ),
            );
        }
        if let memory @ 1..MIB = ask.requests.amount(MEMORY) {
            self.add(
                "tiny-memory",
                format!("{name} asks for {memory} bytes of memory. Was a unit such as Mi or Gi left out?"),
            );
        }
        let ignored = ask
            .requests
            .iter()
            .filter(|(each, amount)| *amount > 0 && ask.demand.get(each).or(ask.pooled.get(each)).is_none());
        let ignored: Vec<_> = ignored.map(|(each, _)| each.clone()).collect();
        if !ignored.is_empty() {
            self.add(
                "resource-ignored",
                format!("{} does not check {}, so there may be none for {name}.", platform.name(), listed(&ignored)),
            );
        }
        let used = |is_so: &dyn Fn(usize, u32) -> bool| -> Vec<Name> {
            self.outcome.landed[at]
                .iter()
                .filter(|&&(node, replicas)| is_so(node, replicas))
                .map(|&(node, _)| ground.cluster.nodes[node].name.clone())
                .collect()
        };
        let not_ready = used(&|node, _| ground.cluster.nodes[node].not_ready);
        let is_full = |node: usize, replicas: u32| {
            let slots = ground.cluster.nodes[node].size.allocatable().get(PODS).unwrap_or(i64::MAX);
            ground.cluster.residents_of(node).len() as i64 + i64::from(replicas) > slots
        };
        let full = if ground.rules.counts(PODS) { Vec::new() } else { used(&is_full) };
        let is_unbacked = |node: usize, replicas: u32| {
            let stocks = self.hearing.trial.ground.stocks.iter();
            stocks.filter(|stock| [CPU, MEMORY].contains(&stock.resource.as_str())).any(|stock| {
                let added = ask.demand.amount(&stock.resource).saturating_mul(replicas.into());
                stock.held.total[node].saturating_add(added) > stock.lines[node].supply.capacity.get()
            })
        };
        let unbacked = if ground.rules.overcommits() { used(&is_unbacked) } else { Vec::new() };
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
