//! Armada 0.22: its own admission, priorities and set-asides over Kubernetes nodes.

mod admission;
mod config;
mod executor;
mod preemption;
mod server;

use std::rc::Rc;
use std::sync::Arc;

use self::admission::ArmadaAdmission;
use self::config::Config;
use self::executor::Executor;
use self::preemption::ArmadaPreemption;
use self::server::Server;
use crate::framework::{Additions, Profile, ProfileKey, Scoring};
use crate::model::{Kind, Platform, Snapshot};
use crate::plugins::default_toleration_seconds::DefaultTolerationSeconds;
use crate::plugins::distinct_property::DistinctProperty;
use crate::plugins::inter_pod_affinity::InterPodAffinity;
use crate::plugins::match_label_keys::MatchLabelKeys;
use crate::plugins::node_affinity::NodeAffinity;
use crate::plugins::node_name::NodeName;
use crate::plugins::node_ports::NodePorts;
use crate::plugins::node_resources_fit::NodeResourcesFit;
use crate::plugins::node_unschedulable::NodeUnschedulable;
use crate::plugins::pod_topology_spread::PodTopologySpread;
use crate::plugins::taint_toleration::TaintToleration;
use crate::plugins::validation::Validation;
use crate::scenario::{Scenario, Workload};

pub(super) fn profile(snapshot: &Arc<Snapshot>, scenario: &Scenario) -> Profile {
    let assumed_priority = scenario.armada_preemptible_priority;
    let config = Rc::new(Config::new(snapshot, assumed_priority));
    Profile {
        key: ProfileKey { assumed_priority, ..ProfileKey::of(Platform::Armada) },
        additions: Additions::default(),
        plugins: vec![
            Box::new(Validation),
            Box::new(Server { snapshot: snapshot.clone(), config: config.clone() }),
            Box::new(ArmadaAdmission::new(config.clone(), scenario)),
            Box::new(DefaultTolerationSeconds),
            Box::new(MatchLabelKeys),
            Box::new(NodeUnschedulable),
            Box::new(TaintToleration),
            Box::new(NodeAffinity),
            Box::new(Executor { snapshot: snapshot.clone(), config: config.clone() }),
            Box::new(NodeName),
            Box::new(NodePorts::default()),
            Box::new(NodeResourcesFit::new(config.clone())),
            Box::new(PodTopologySpread),
            Box::new(InterPodAffinity { snapshot: snapshot.clone() }),
            Box::new(DistinctProperty),
        ],
        ledger: config.clone(),
        preemption: Box::new(ArmadaPreemption { config }),
        scoring: Scoring::MostAllocated,
        has_controllers: false,
        failure_event: None,
    }
}

/// Whether Armada, and not kube-scheduler, would place these workloads.
pub(super) fn takes(snapshot: &Snapshot, has_armada_pods: bool, workloads: &[Workload]) -> bool {
    if workloads.iter().any(|workload| workload.template.armada.is_some()) {
        return true;
    }
    let config = snapshot.facts().armada.as_ref();
    let classes = config.map_or(&[][..], |config| &config.priority_classes);
    let could_be_a_job = |workload: &Workload| {
        let class = workload.template.priority_class.as_ref();
        workload.kind == Kind::Envelope || classes.iter().any(|known| Some(&known.name) == class)
    };
    (config.is_some() || has_armada_pods) && workloads.iter().all(could_be_a_job)
}
