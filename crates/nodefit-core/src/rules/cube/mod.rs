//! CubeSandbox: quotas at the nodes, a ratio that one of three designs applies, and admission that refuses an exact fit.

mod design;
mod quota;
mod settings;
mod upgrade;
mod warnings;

use std::sync::Arc;

use smol_str::format_smolstr;

use self::quota::{Host, NodeRatio};
use self::settings::{scale, unit};
use super::kubernetes::selects;
use super::{Admission, IMMOVABLE, Rank, Rules, Screening, Supply};
use crate::fit::Site;
use crate::ledger::{Allocatable, Capacity};
use crate::{
    CPU, Code, CubeMaster, Cubelet, MEMORY, MIB, Name, Node, NodeTerm, Operator, PODS, Platform, Policy, Ratio,
    RatioAt, Setting, Snapshot, Template, Warning, Workload, parse_quantity,
};

/// The labels that a Cubelet makes from its quota.
const SIZE_LABELS: [(&str, &str); 2] = [(CPU, "kubernetes.io/cpu-cores"), (MEMORY, "kubernetes.io/memory-size")];
/// A margin that no booking can use up, for a resource whose bookings the master does not look at.
const UNMETERED: i64 = -(i64::MAX / 4);

pub(super) struct Cube {
    snapshot: Arc<Snapshot>,
    master: CubeMaster,
    policy: Policy,
}

impl Cube {
    pub(super) fn new(snapshot: &Arc<Snapshot>, policy: &Policy) -> Self {
        let master = snapshot.facts().cube.as_ref().and_then(|config| config.master.clone()).unwrap_or_default();
        Self { snapshot: snapshot.clone(), master, policy: policy.clone() }
    }

    fn cubelets(&self) -> &[Cubelet] {
        self.snapshot.facts().cube.as_ref().map_or(&[], |config| &config.cubelets)
    }

    fn design(&self) -> RatioAt {
        self.policy.ratio_at.unwrap_or_default()
    }

    fn node_ratio(&self, at: usize, ratio: Option<Ratio>) -> NodeRatio {
        match self.policy.upgraded_nodes {
            _ if !matches!(self.design(), RatioAt::Node | RatioAt::Both) => NodeRatio::Off,
            Some(upgraded) if at >= upgraded as usize => NodeRatio::Off,
            None if ratio.is_none() => NodeRatio::Running,
            _ => NodeRatio::Planned,
        }
    }

    /// The CPU or memory quota that the node reports under the scenario's design.
    fn quota(&self, at: usize, node: &Node, resource: &str) -> i64 {
        let Setting { ratio, reserved } = self.policy.setting(node, resource);
        let quota = Host::new(node, self.cubelets()).quota(resource, self.node_ratio(at, ratio), ratio);
        Capacity::new(quota).reserve(reserved.unwrap_or(0)).get()
    }

    /// With no design chosen, a ratio in the scenario is a what-if, as on the other platforms.
    fn master_ratio(&self, node: &Node, resource: &str) -> Ratio {
        let asked = self.policy.setting(node, resource).ratio;
        match self.policy.ratio_at {
            None => asked.unwrap_or_default(),
            Some(RatioAt::None | RatioAt::Node) => Ratio::ONE,
            Some(RatioAt::Scheduler | RatioAt::Both) => {
                asked.unwrap_or(self.master.ratio(node.instance_type(), resource))
            }
        }
    }

    fn schedulable(&self, at: usize, node: &Node, resource: &str) -> i64 {
        scale(resource, self.quota(at, node, resource), self.master_ratio(node, resource))
    }

    fn sandbox_cap(&self, at: usize, node: &Node) -> Option<i64> {
        Host::new(node, self.cubelets()).sandbox_cap(self.quota(at, node, MEMORY))
    }

    fn sandbox_limit(&self, at: usize, node: &Node) -> i64 {
        self.master.sandbox_limit(node.instance_type(), self.sandbox_cap(at, node))
    }

    /// The size from which the memory load guard refuses a sandbox. It goes by the quota, not by real memory.
    fn memory_guard(&self, node: &Node, quota: i64) -> i64 {
        let is_as_pasted = node.size.allocatable().get(MEMORY) == Some(quota);
        let total = node.cube.as_ref().and_then(|facts| facts.memory_total).filter(|_| is_as_pasted).unwrap_or(quota);
        (total - node.live.amount(MEMORY)).saturating_sub(self.master.reserve(node.instance_type(), quota))
    }

    fn quota_supply(&self, at: usize, node: &Node, resource: &str) -> Supply {
        let (quota, schedulable) = (self.quota(at, node, resource), self.schedulable(at, node, resource));
        let is_filtered = self.master.runs_filter(if resource == CPU { "cpu" } else { "mem" });
        let large = self.master.large_sandboxes(node.instance_type());
        let refused_from = [
            (Some(self.master.refused_size(resource)), Code::Rejected),
            (is_filtered.then_some(schedulable), Code::TooSmall),
            ((is_filtered && resource == MEMORY).then(|| self.memory_guard(node, quota)), Code::LoadGuard),
            (large.and_then(|large| large.barred_from(resource, quota)), Code::Selector),
        ];
        let limits = refused_from
            .into_iter()
            .filter_map(|(size, code)| Some(((size?.max(1) - 1) / unit(resource) * unit(resource), code)));
        let allocatable = Allocatable::reported(quota);
        Supply {
            capacity: Capacity::new(Host::new(node, self.cubelets()).physical(resource).unwrap_or(quota)),
            allocatable,
            schedulable: allocatable.overcommit(self.master_ratio(node, resource)).in_steps_of(unit(resource)),
            largest: limits.min_by_key(|(size, _)| *size).unwrap_or((0, Code::TooSmall)),
            margin: if is_filtered && !self.master.ignore_booked { unit(resource) } else { UNMETERED },
        }
    }

    /// The guard that refuses the node whatever is asked of it.
    fn load_guard(&self, node: &Node) -> Option<Name> {
        let (facts, master) = (node.cube.as_ref()?, &self.master);
        let is_over =
            |filter, load: Option<Ratio>, guard| load.filter(|&load| master.runs_filter(filter) && load >= guard);
        let age = self.snapshot.facts().newest_time.zip(facts.metrics_at).map(|(now, then)| now.saturating_sub(then));
        let stale = age.filter(|&age| age > master.stale_after()).map(|age| format_smolstr!("metrics {age}s old"));
        let busy = is_over("cpu", facts.cpu_percent, master.cpu_guard()).map(|load| format_smolstr!("CPU at {load}%"));
        let full =
            is_over("disk", facts.disk_percent, master.disk_guard()).map(|load| format_smolstr!("disk at {load}%"));
        stale.or(busy).or(full)
    }

    /// Size labels follow the quota, and `Gt` and `Lt` on them are inclusive.
    fn is_selected(&self, at: usize, node: &Node, template: &Template) -> bool {
        if template.node_selector.is_empty() && template.node_affinity.is_none() {
            return selects(node, template);
        }
        let (mut node, mut template) = (node.clone(), template.clone());
        for (resource, label) in SIZE_LABELS {
            let quota = self.quota(at, &node, resource);
            node.labels.insert(label, size_label(resource, quota));
            let terms = template.node_affinity.iter_mut().flatten();
            for test in terms.flat_map(|NodeTerm { expressions, .. }| expressions).filter(|test| test.key == label) {
                let bound = test.values.first().and_then(|bound| parse_quantity(resource, bound).ok());
                test.operator = match (test.operator, bound) {
                    (Operator::Gt, Some(bound)) if quota >= bound => Operator::Exists,
                    (Operator::Lt, Some(bound)) if quota <= bound => Operator::Exists,
                    (operator, _) => operator,
                };
            }
        }
        selects(&node, &template)
    }
}

fn size_label(resource: &str, quota: i64) -> Name {
    if resource == CPU { format_smolstr!("{quota}m") } else { format_smolstr!("{}Mi", quota / MIB) }
}

impl Rules for Cube {
    fn platform(&self) -> Platform {
        Platform::CubeSandbox
    }

    /// Quotas depend on both ratios, and a node's size labels on its quotas.
    fn has_plain_ratios(&self) -> bool {
        false
    }

    fn overcommits(&self) -> bool {
        true
    }

    fn has_priorities(&self) -> bool {
        false
    }

    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        admission.template.never_preempts = true;
        admission.warnings.extend(self.type_warning(workload));
    }

    fn screen(&self, at: usize, node: &Node, template: &Template) -> Screening {
        if node.not_ready || node.cordoned {
            return Screening::Refuse(if node.not_ready { Code::NotReady } else { Code::Cordoned }, None);
        }
        if !self.is_selected(at, node, template) {
            return Screening::Refuse(Code::Selector, Some("instance type or affinity".into()));
        }
        self.load_guard(node).map_or(Screening::Pass, |guard| Screening::Refuse(Code::LoadGuard, Some(guard)))
    }

    fn cutoff(&self, _template: &Template) -> i32 {
        IMMOVABLE
    }

    fn choose_victims(&self, _site: &mut Site<'_, '_>) -> Option<Rank> {
        None
    }

    fn supply(&self, at: usize, node: &Node, resource: &str, setting: Setting) -> Option<Supply> {
        match resource {
            CPU | MEMORY => node.size.allocatable().get(resource).map(|_| self.quota_supply(at, node, resource)),
            PODS => Some(Supply::whole(self.sandbox_limit(at, node))),
            _ => Supply::plain(node, resource, setting),
        }
    }

    fn granule(&self, resource: &str) -> i64 {
        unit(resource)
    }

    fn warn(&self, warnings: &mut Vec<Warning>) {
        self.warn_of_design(warnings);
        self.warn_of_input(warnings);
    }
}
