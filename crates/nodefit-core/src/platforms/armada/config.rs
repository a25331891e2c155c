//! Armada's config, as given or as shipped, and the ledger that follows from it.

use crate::Name;
use crate::amount::PODS;
use crate::framework::{LedgerRules, SetAside};
use crate::model::{ArmadaClass, ArmadaConfig, ArmadaExecutor, ArmadaServer, Snapshot};
use crate::report::Warning;

pub(super) struct Config {
    pub settings: ArmadaConfig,
    pub executor: ArmadaExecutor,
    pub server: ArmadaServer,
    /// Otherwise the scheduler's `settings` are the shipped ones.
    pub is_given: bool,
    /// The scenario's word on the priority of preemptible pods.
    assumed_priority: Option<i32>,
}

impl Config {
    pub(super) fn new(snapshot: &Snapshot, assumed_priority: Option<i32>) -> Self {
        let given = &snapshot.facts().armada;
        let settings = given.clone().unwrap_or_default();
        let executor = settings.executor.clone().unwrap_or_else(|| {
            // A site would not index labels and taints that its executor hides.
            let mut shipped = ArmadaExecutor::default();
            shipped.tracked_labels.extend_from_slice(&settings.indexed_labels);
            shipped.tolerated_taints.extend_from_slice(&settings.indexed_taints);
            shipped
        });
        Self {
            executor,
            server: settings.server.clone().unwrap_or_default(),
            is_given: given.is_some() && !settings.lacks_scheduler,
            settings,
            assumed_priority,
        }
    }

    pub(super) fn class(&self, name: &str) -> Option<&ArmadaClass> {
        self.settings.priority_classes.iter().find(|class| class.name == name)
    }

    /// Under a class override the pods do not show it, so the highest that it could be is taken.
    pub(super) fn preemptible_priority(&self) -> Option<i32> {
        let classes = self.settings.priority_classes.iter().filter(|class| class.preemptible);
        self.assumed_priority.or(classes.map(|class| class.priority).max())
    }

    pub(super) fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if !self.is_given {
            let message = "Armada's scheduler config was not given, so its shipped classes, resources, index and pool \
                           are assumed, and pod limits are kept.";
            warnings.push(Warning::new("armada-config-assumed", message));
        }
        if self.settings.executor.is_none() {
            let message = "Armada's executor config was not given, so its shipped defaults are assumed: nodes are in \
                           the pool default, trackedNodeLabels has only the hostname and toleratedTaints is empty, \
                           apart from what the scheduler indexes.";
            warnings.push(Warning::new("armada-executor-assumed", message));
        }
        if self.settings.server.is_none() {
            let message = "Armada's server config was not given, so its shipped default limits, tolerations and \
                           validation are assumed.";
            warnings.push(Warning::new("armada-server-assumed", message));
        }
        if self.settings.class_override.is_some()
            && self.assumed_priority.is_none()
            && let Some(priority) = self.preemptible_priority()
        {
            let message = format!(
                "Armada hides its jobs' priorities. Preemptible ones are assumed to be at {priority}, and those \
                 without the armada_preemptible label not to be preemptible."
            );
            warnings.push(Warning::new("armada-priority-assumed", message));
        }
        if !self.settings.unmodelled.is_empty() {
            let message =
                format!("Armada's config sets {}, which nodefit does not model.", self.settings.unmodelled.join(", "));
            warnings.push(Warning::new("not-modelled", message));
        }
        warnings
    }
}

impl LedgerRules for Config {
    fn set_aside(&self, resource: &str) -> Option<SetAside> {
        let at_least = self.settings.non_armada_minimum.amount(resource);
        Some(SetAside { at_least, is_own: |template| template.armada.is_some() })
    }

    fn index(&self) -> &[(Name, i64)] {
        &self.settings.index
    }

    /// Without the real config, every resource is checked, which is the cautious reading.
    fn counts(&self, resource: &str) -> bool {
        if !self.is_given {
            true
        } else if resource == PODS {
            self.settings.respect_pod_limits
        } else {
            self.settings.supported_resources.iter().any(|name| name == resource)
        }
    }
}
