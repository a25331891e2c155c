//! Armada 0.22: its own priorities and set-asides over Kubernetes nodes.

use std::sync::Arc;

use super::{Admission, IMMOVABLE, Rank, Rules, Screening, kubernetes};
use crate::fit::Site;
use crate::{
    ArmadaClass, ArmadaConfig, CPU, Code, DISK, GIB, Kind, MEMORY, Name, Node, PODS, Platform, Reason, Scenario,
    Snapshot, Template, Warning, Workload,
};

/// The server's shipped `defaultJobLimits`, for what a container leaves out.
const DEFAULT_LIMITS: [(&str, i64); 3] = [(CPU, 1000), (MEMORY, GIB), (DISK, 8 * GIB)];

/// Whether Armada, and not kube-scheduler, would place these workloads.
pub(crate) fn takes_workloads(snapshot: &Snapshot, has_armada_pods: bool, workloads: &[Workload]) -> bool {
    let config = snapshot.facts().armada.as_ref();
    let could_be_a_job = |workload: &Workload| {
        workload.kind == Kind::Envelope
            || config
                .zip(workload.template.priority_class.as_ref())
                .is_some_and(|(config, name)| class(config, name).is_some())
    };
    workloads.iter().any(|workload| workload.template.armada.is_some())
        || (config.is_some() || has_armada_pods) && workloads.iter().all(could_be_a_job)
}

pub(super) struct Armada {
    snapshot: Arc<Snapshot>,
    config: ArmadaConfig,
    assumed_priority: Option<i32>,
    gangs: Vec<(Name, u32)>,
}

fn class<'a>(config: &'a ArmadaConfig, name: &str) -> Option<&'a ArmadaClass> {
    config.priority_classes.iter().find(|class| class.name == name)
}

impl Armada {
    pub(super) fn new(snapshot: &Arc<Snapshot>, scenario: &Scenario) -> Self {
        let member = |workload: &Workload| Some((workload.gang.as_ref()?.id.clone(), scenario.replicas_of(workload)));
        Self {
            snapshot: snapshot.clone(),
            config: snapshot.facts().armada.clone().unwrap_or_default(),
            assumed_priority: scenario.armada_preemptible_priority,
            gangs: scenario.workloads.iter().filter_map(member).collect(),
        }
    }

    fn has_config(&self) -> bool {
        self.snapshot.facts().armada.is_some()
    }

    /// Under a class override the pods do not show it, so the highest that it could be is taken.
    fn preemptible_priority(&self) -> Option<i32> {
        let classes = self.config.priority_classes.iter().filter(|class| class.preemptible);
        self.assumed_priority.or(classes.map(|class| class.priority).max())
    }

    fn rejection(&self, workload: &Workload) -> Option<String> {
        let gang = workload.gang.as_ref()?;
        let members: u64 = self.gangs.iter().filter(|(id, _)| *id == gang.id).map(|(_, count)| u64::from(*count)).sum();
        if members > self.config.largest_gang.into() {
            return Some(format!("a gang of {members} is above the scheduling burst of {}", self.config.largest_gang));
        }
        let label = gang
            .uniform_by
            .as_ref()
            .filter(|label| self.has_config() && !self.config.indexed_labels.contains(label))?;
        Some(format!("the uniformity label {label} is not in indexedNodeLabels"))
    }
}

impl Rules for Armada {
    fn platform(&self) -> Platform {
        Platform::Armada
    }

    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        let template = &mut admission.template;
        let class_name = template.priority_class.clone().unwrap_or_else(|| self.config.default_class.clone());
        let mut rejection = self.rejection(workload);
        template.priority = template.priority.or(class(&self.config, &class_name).map(|class| class.priority));
        if template.priority.is_none() && self.has_config() {
            rejection = Some(format!("the priority class {class_name} is not in the scheduler config"));
        } else if template.priority.is_none() {
            let message = format!(
                "The Armada class \"{class_name}\" is unknown without the scheduler config, so nothing is preempted."
            );
            admission.warnings.push(Warning::new("unknown-priority-class", message));
        }
        admission.rejected = rejection.map(|detail| Reason::rule(Code::Rejected, Some(detail.into())));
        template.never_preempts = false;
        kubernetes::add_tolerations(template, workload.kind);
        kubernetes::resolve_label_keys(template);
        if workload.kind == Kind::ArmadaJob {
            // A default that nobody wrote does not leave the verdict open on nodes that state no disk.
            let has_disks = self.snapshot.nodes().iter().any(|node| node.size.allocatable().get(DISK).is_some());
            for container in &mut admission.footprint.containers {
                for (resource, amount) in DEFAULT_LIMITS.into_iter().filter(|&(name, _)| has_disks || name != DISK) {
                    container.requests.set(resource, container.requests.get(resource).unwrap_or(amount));
                }
            }
        }
    }

    fn screen(&self, _at: usize, node: &Node, template: &Template) -> Screening {
        kubernetes::screen(node, template)
    }

    /// A job that is not preemptible holds its room at every level, and so does any pod that is not Armada's.
    fn cutoff(&self, template: &Template) -> i32 {
        let Some(job) = &template.armada else { return IMMOVABLE };
        // A class other than the override's is the job's own.
        let named = template.priority_class.as_ref().filter(|&name| Some(name) != self.config.class_override.as_ref());
        let known = named.and_then(|name| class(&self.config, name));
        if !job.preemptible.or(known.map(|class| class.preemptible)).unwrap_or(false) {
            return IMMOVABLE;
        }
        let own = template.priority.filter(|_| !self.has_config() && named.is_some());
        known.map(|class| class.priority).or(own).or(self.preemptible_priority()).unwrap_or(IMMOVABLE)
    }

    /// Preempts at the lowest level that suffices.
    fn choose_victims(&self, site: &mut Site<'_, '_>) -> Option<Rank> {
        let mut candidates = site.candidates();
        site.sort_by_cutoff(&mut candidates);
        // Sparing the highest first leaves victims only from the levels that are needed.
        candidates.reverse();
        site.spare_in_order(&candidates)?;
        let level = site.removed().iter().map(|&victim| site.cutoff(victim)).max()?;
        Some([0, level.into(), site.removed().len() as i64, 0, 0])
    }

    fn set_aside(&self, resource: &str, others: i64) -> i64 {
        (self.config.non_armada_minimum.amount(resource) - others).max(0)
    }

    fn counts(&self, resource: &str) -> bool {
        match resource {
            _ if !self.has_config() => true,
            PODS => self.config.respect_pod_limits,
            _ => self.config.supported_resources.iter().any(|name| name == resource),
        }
    }

    fn packs(&self) -> bool {
        true
    }

    fn warn(&self, warnings: &mut Vec<Warning>) {
        if !self.has_config() {
            let message =
                "Armada's scheduler config was not given, so its shipped classes are assumed and pod limits are kept.";
            warnings.push(Warning::new("armada-config-assumed", message));
        }
        if let (Some(_), None, Some(priority)) =
            (&self.config.class_override, self.assumed_priority, self.preemptible_priority())
        {
            let message = format!(
                "Armada hides its jobs' priorities. Preemptible ones are assumed to be at {priority}, and those without the \
                 armada_preemptible label not to be preemptible."
            );
            warnings.push(Warning::new("armada-priority-assumed", message));
        }
        if !self.config.unmodelled.is_empty() {
            let message =
                format!("Armada's config sets {}, which nodefit does not model.", self.config.unmodelled.join(", "));
            warnings.push(Warning::new("not-modelled", message));
        }
    }
}
