//! A job's priority, and the jobs that Armada's scheduler can never place.

use std::rc::Rc;

use super::config::Config;
use crate::Name;
use crate::amount::PODS;
use crate::framework::{Admission, Plugin};
use crate::report::Warning;
use crate::scenario::{Gang, Scenario, Workload};

pub(super) struct ArmadaAdmission {
    config: Rc<Config>,
    /// For each workload that is in a gang, the gang's id and the workload's replicas.
    gang_members: Vec<(Name, u32)>,
    /// The scenario's shared pools, which stand for floating resources.
    pools: Vec<Name>,
}

impl Plugin for ArmadaAdmission {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        if let Some(cause) = workload.gang.as_ref().and_then(|gang| self.gang_rejection(gang)) {
            admission.reject(cause);
        }
        self.set_priority(admission);
        admission.template.never_preempts = false;
        self.check_resources(admission);
    }

    fn warnings(&self) -> Vec<Warning> {
        self.config.warnings()
    }
}

impl ArmadaAdmission {
    pub(super) fn new(config: Rc<Config>, scenario: &Scenario) -> Self {
        let mut gang_members = Vec::new();
        for workload in &scenario.workloads {
            if let Some(gang) = &workload.gang {
                gang_members.push((gang.id.clone(), scenario.replicas_of(workload)));
            }
        }
        Self { config, gang_members, pools: scenario.pools.iter().map(|pool| pool.name.clone()).collect() }
    }

    fn gang_rejection(&self, gang: &Gang) -> Option<String> {
        let settings = &self.config.settings;
        let own = self.gang_members.iter().filter(|(id, _)| *id == gang.id);
        let members: u64 = own.map(|(_, replicas)| u64::from(*replicas)).sum();
        if members > settings.largest_gang.into() {
            return Some(format!("a gang of {members} is above the scheduling burst of {}", settings.largest_gang));
        }
        let label = gang.uniform_by.as_ref()?;
        if self.config.is_given && !settings.indexed_labels.contains(label) {
            return Some(format!("the uniformity label {label} is not in indexedNodeLabels"));
        }
        if settings.executor.is_some() && !self.config.executor.tracked_labels.contains(label) {
            return Some(format!("the uniformity label {label} is not in the executor's trackedNodeLabels"));
        }
        None
    }

    fn set_priority(&self, admission: &mut Admission) {
        let template = &mut admission.template;
        if template.priority.is_some() {
            return;
        }
        let name = template.priority_class.clone().unwrap_or_else(|| self.config.settings.default_class.clone());
        if let Some(class) = self.config.class(&name) {
            template.priority = Some(class.priority);
        } else if self.config.is_given {
            admission.reject(format!("the priority class {name} is not in the scheduler config"));
        } else {
            let message = format!(
                "The Armada class \"{name}\" is unknown without the scheduler config, so nothing is preempted."
            );
            admission.warnings.push(Warning::new("unknown-priority-class", message));
        }
    }

    /// The scheduler fails a job that asks for a resource which it does not know.
    fn check_resources(&self, admission: &mut Admission) {
        let settings = &self.config.settings;
        for (resource, _) in admission.requests().iter() {
            let is_floating = settings.floating.iter().any(|it| it.name == *resource) || self.pools.contains(resource);
            if !is_floating && resource != PODS && !settings.supported_resources.contains(resource) {
                admission.reject(format!("{resource} is not in the scheduler's supportedResourceTypes"));
            }
        }
    }
}
