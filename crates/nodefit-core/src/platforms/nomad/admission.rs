//! What Nomad's server does with a job as it is submitted, and what the input leaves open about it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::constraint_checker::{holds, is_known};
use crate::Name;
use crate::amount::{CPU, MEMORY, MIB};
use crate::framework::{Admission, Doubt, Plugin};
use crate::model::{
    CORES, Container, Coverage, NOMAD_DEFAULT_PRIORITY, NOMAD_DETAILS_COMMAND, Node, NomadScheduler, Phase, Pod,
    Snapshot, Template,
};
use crate::report::{CheckName, Warning};
use crate::scenario::{Assumption, Workload};

const LEAST_MEMORY: i64 = 10 * MIB;

pub(super) struct NomadAdmission {
    pub snapshot: Arc<Snapshot>,
    pub assumes_implied: bool,
}

impl Plugin for NomadAdmission {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        let template = &mut admission.template;
        let job = template.nomad.get_or_insert_default();
        template.never_preempts = !self.may_preempt(job.scheduler);
        template.priority.get_or_insert(NOMAD_DEFAULT_PRIORITY);
        check_memory_max(workload, admission);
        if let Some(missing) = self.missing_from_nodes(workload, admission) {
            admission.leave_unverified(Doubt::new(CheckName::Nodes, missing));
        }
        if !self.assumes_implied && self.has_unsettled_implied_constraint(&admission.template) {
            let message = format!(
                "{} needs Consul, Vault or a plugin on its node, and the input does not give the nodes' attributes.",
                workload.name
            );
            admission.leave_unverified(Doubt {
                command: Some(NOMAD_DETAILS_COMMAND),
                assumptions: &[Assumption::ImpliedConstraints],
                ..Doubt::new(CheckName::Nodes, Warning::new("attributes-unknown", message))
            });
        }
    }

    /// A task has `cpu` or `cores`, never both, and `memory` above its `memory_max` makes the job invalid.
    fn request_range(&self, _template: &Template, task: &Container, resource: &str) -> RangeInclusive<i64> {
        match resource {
            CPU if task.requests.amount(CORES) > 0 => 0..=0,
            MEMORY => LEAST_MEMORY..=task.limits.get(MEMORY).unwrap_or(i64::MAX),
            _ => 0..=i64::MAX,
        }
    }

    /// Running a job again updates it.
    fn replaces(&self, workload: &Workload) -> Option<Name> {
        workload.template.nomad.as_ref()?;
        Some(format!("{}/{}", workload.template.namespace, workload.name).into())
    }

    fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let nodes = self.snapshot.nodes();
        let nomad_nodes = || nodes.iter().filter_map(|node| node.nomad.as_deref());
        let has_stated_totals = self.snapshot.facts().pod_list != Coverage::Complete
            && nodes.iter().any(|node| node.reported_held.iter().any(|(_, amount)| amount > 0));
        if has_stated_totals || nomad_nodes().any(|node| !node.exact) {
            let message = "`nomad node status` rounds sizes, adds up tasks that never run together, leaves out \
                           allocations that are starting or stopping, and shows no ports, claimed cores or \
                           priorities. The API's exports have them all.";
            warnings.push(Warning::new("status-text", message));
        }
        if nomad_nodes().any(|node| node.exact && !node.detailed) {
            let message = "The node list does not show node_max_allocs, so no node is taken to limit its allocations.";
            warnings.push(Warning::new("allocation-limit-assumed", message));
        }
        let preempts = self.may_preempt(NomadScheduler::Service) || self.may_preempt(NomadScheduler::Batch);
        let lacks_priority = |pod: &Arc<Pod>| pod.template.priority.is_none() && pod.status.phase != Phase::Finished;
        if preempts && self.snapshot.pods().iter().any(lacks_priority) {
            let message =
                "Preemption is on, but some allocations' jobs are not in the input, so those are not evicted.";
            warnings.push(Warning::new("priorities-assumed", message));
        }
        warnings
    }
}

impl NomadAdmission {
    fn may_preempt(&self, scheduler: NomadScheduler) -> bool {
        match self.snapshot.facts().nomad.as_ref().and_then(|config| config.preempting.as_ref()) {
            Some(preempting) => preempting.contains(&scheduler),
            None => scheduler == NomadScheduler::System,
        }
    }

    /// A node from a table is taken to have all that a job needs.
    fn has_unsettled_implied_constraint(&self, template: &Template) -> bool {
        let nodes = self.snapshot.nodes().iter().filter(|node| node.nomad.is_some());
        let mut implied = template.nomad.iter().flat_map(|job| &job.constraints).filter(|it| it.implied);
        implied.any(|constraint| nodes.clone().any(|node| holds(constraint, node).is_none()))
    }

    /// What the job depends on that the nodes do not show, if anything.
    fn missing_from_nodes(&self, workload: &Workload, admission: &Admission) -> Option<Warning> {
        let (nodes, name) = (self.snapshot.nodes(), &workload.name);
        for limit in &admission.template.domain_limits {
            if let Some(label) = &limit.topology_key
                && nodes.iter().any(|node| !is_known(label, node))
            {
                let message = format!("{name} keeps replicas apart by {label}, which the input does not give.");
                return Some(Warning::new("attributes-unknown", message));
            }
        }
        let knows_cores = |node: &Arc<Node>| node.nomad.as_ref().is_some_and(|node| node.core_mhz > 0 || node.exact);
        if admission.requests().amount(CORES) > 0 && !nodes.iter().all(knows_cores) {
            let message = format!("{name} asks for whole cores, and the input does not give the nodes' cores.");
            return Some(Warning::new("cores-unknown", message));
        }
        None
    }
}

fn check_memory_max(workload: &Workload, admission: &mut Admission) {
    let is_over_its_max =
        |task: &&Container| task.limits.get(MEMORY).is_some_and(|most| task.requests.amount(MEMORY) > most);
    if let Some(task) = admission.footprint.containers.iter().find(is_over_its_max) {
        admission.reject(format!("the memory of task {} is above its memory_max", task.name));
    }
    let has_max = workload.footprint.containers.iter().any(|task| task.limits.get(MEMORY).is_some());
    if has_max && workload.requests.amount(MEMORY) > workload.footprint.limit(MEMORY) {
        let message = format!("Nomad refuses memory above memory_max, so raise that too in {}.", workload.name);
        admission.warnings.push(Warning::new("above-memory-max", message));
    }
}
