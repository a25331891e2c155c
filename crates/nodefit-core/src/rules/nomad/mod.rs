//! Nomad 1.11. CPU is in MHz, and memory and disk go in whole MiB.

mod constraint;
mod pattern;
mod screen;
mod version;
mod victims;

use std::sync::Arc;

use constraint::is_known;
pub(crate) use constraint::{SETTLED_PREFIX, holds};
pub(crate) use screen::matches_datacenter;

use super::{Admission, IMMOVABLE, Rank, Rules, Screening};
use crate::fit::Site;
use crate::{
    CORES, CPU, Code, Container, Coverage, MEMORY, MIB, NOMAD_DEFAULT_PRIORITY, Name, Node, NomadJob, NomadScheduler,
    Platform, Reason, Snapshot, Template, Warning, Workload, is_size,
};

/// A victim's priority must be at least this much lower.
const PRIORITY_GAP: i32 = 10;
const LEAST_MEMORY: i64 = 10 * MIB;

pub(super) struct Nomad {
    snapshot: Arc<Snapshot>,
}

impl Nomad {
    pub(super) fn new(snapshot: &Arc<Snapshot>) -> Self {
        Self { snapshot: snapshot.clone() }
    }

    fn may_preempt(&self, scheduler: NomadScheduler) -> bool {
        let configured = self.snapshot.facts().nomad.as_ref().and_then(|config| config.preempting.as_ref());
        configured.map_or(scheduler == NomadScheduler::System, |preempting| preempting.contains(&scheduler))
    }

    fn any_node(&self, is_so: fn(&crate::NomadNode) -> bool) -> bool {
        self.snapshot.nodes().iter().filter_map(|node| node.nomad.as_deref()).any(is_so)
    }

    /// What the job depends on that the nodes do not show, if anything.
    fn doubt(&self, workload: &Workload, admission: &Admission) -> Option<Warning> {
        let nodes = || self.snapshot.nodes().iter();
        let mut properties = admission.template.domain_limits.iter().filter_map(|limit| limit.topology_key.as_ref());
        if let Some(label) = properties.find(|label| nodes().any(|node| !is_known(label, node))) {
            let message = format!("{} keeps replicas apart by {label}, which the input does not give.", workload.name);
            return Some(Warning::new("attributes-unknown", message));
        }
        let is_priced = |node: &Arc<Node>| node.nomad.as_ref().is_some_and(|node| node.core_mhz > 0 || node.exact);
        (admission.requests(workload).amount(CORES) > 0 && !nodes().all(is_priced)).then(|| {
            let message =
                format!("{} asks for whole cores, and the input does not give the nodes' cores.", workload.name);
            Warning::new("cores-unknown", message)
        })
    }
}

impl Rules for Nomad {
    fn platform(&self) -> Platform {
        Platform::Nomad
    }

    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        let template = &mut admission.template;
        let job = template.nomad.get_or_insert_default();
        template.never_preempts = !self.may_preempt(job.scheduler);
        template.priority = template.priority.or(Some(NOMAD_DEFAULT_PRIORITY));
        let over_its_max =
            |task: &&Container| task.limits.get(MEMORY).is_some_and(|most| task.requests.amount(MEMORY) > most);
        if let Some(task) = admission.footprint.containers.iter().find(over_its_max) {
            let detail = format!("the memory of task {} is above its memory_max", task.name);
            admission.rejected = Some(Reason::rule(Code::Rejected, Some(detail.into())));
        }
        let has_max = workload.footprint.containers.iter().any(|task| task.limits.get(MEMORY).is_some());
        if has_max && workload.requests.amount(MEMORY) > workload.footprint.limit(MEMORY) {
            let message = format!("Nomad refuses memory above memory_max, so raise that too in {}.", workload.name);
            admission.warnings.push(Warning::new("above-memory-max", message));
        }
        if let Some(doubt) = self.doubt(workload, admission) {
            admission.unsure = true;
            admission.warnings.push(doubt);
        }
    }

    fn screen(&self, _at: usize, node: &Node, template: &Template) -> Screening {
        screen::screen(node, template, template.nomad.as_deref().unwrap_or(&NomadJob::default()))
    }

    fn cutoff(&self, template: &Template) -> i32 {
        template.priority.map_or(IMMOVABLE, |priority| priority.saturating_add(PRIORITY_GAP - 1))
    }

    fn choose_victims(&self, site: &mut Site<'_, '_>) -> Option<Rank> {
        victims::choose(site, self.packs())
    }

    fn evicts_for(&self, resource: &str) -> bool {
        resource != CORES
    }

    fn granule(&self, resource: &str) -> i64 {
        if is_size(resource) { MIB } else { 1 }
    }

    /// A task has `cpu` or `cores`, never both, and `memory` above its `memory_max` makes the job invalid.
    fn container_range(&self, task: &Container, resource: &str) -> (i64, i64) {
        match resource {
            CPU if task.requests.amount(CORES) > 0 => (1, 0),
            MEMORY => (LEAST_MEMORY, task.limits.get(MEMORY).unwrap_or(i64::MAX)),
            _ => (self.granule(resource), i64::MAX),
        }
    }

    fn cpu_for_cores(&self, node: &Node, cores: i64) -> i64 {
        node.nomad.as_ref().map_or(0, |node| node.core_mhz.saturating_mul(cores))
    }

    fn port_addresses(&self, node: &Node) -> i32 {
        node.nomad.as_ref().map_or(1, |node| node.addresses.clamp(1, 1 << 16) as i32)
    }

    fn packs(&self) -> bool {
        !self.snapshot.facts().nomad.as_ref().is_some_and(|config| config.spread)
    }

    fn replaces(&self, workload: &Workload) -> Option<Name> {
        workload.template.nomad.as_ref().map(|_| format!("{}/{}", workload.template.namespace, workload.name).into())
    }

    fn warn(&self, warnings: &mut Vec<Warning>) {
        let facts = self.snapshot.facts();
        if self.any_node(|node| !node.exact)
            || facts.pod_list != Coverage::Complete
                && self.snapshot.nodes().iter().any(|node| !node.reported_held.is_empty())
        {
            let message = "`nomad node status` rounds sizes, adds up tasks that never run together, leaves out \
                           allocations that are starting or stopping, and shows no ports, claimed cores or \
                           priorities. The API's exports have them all.";
            warnings.push(Warning::new("status-text", message));
        }
        if self.any_node(|node| node.exact && !node.detailed) {
            let message = "The node list does not show node_max_allocs, so no node is taken to limit its allocations.";
            warnings.push(Warning::new("allocation-limit-assumed", message));
        }
        let preempts = self.may_preempt(NomadScheduler::Service) || self.may_preempt(NomadScheduler::Batch);
        if preempts
            && self
                .snapshot
                .pods()
                .iter()
                .any(|pod| pod.template.priority.is_none() && pod.status.phase != crate::Phase::Finished)
        {
            let message =
                "Preemption is on, but some allocations' jobs are not in the input, so those are not evicted.";
            warnings.push(Warning::new("priorities-assumed", message));
        }
    }
}
