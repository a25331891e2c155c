//! Nomad 1.11. CPU is in MHz, and memory and disk go in whole MiB.

mod admission;
mod constraint_checker;
mod datacenter;
mod device_checker;
mod driver_checker;
mod network_checker;
mod node_pool;
mod pattern;
mod preemption;
mod reserved_cores;
mod version;

use std::rc::Rc;
use std::sync::Arc;

use self::admission::NomadAdmission;
use self::constraint_checker::ConstraintChecker;
pub(crate) use self::constraint_checker::{SETTLED_PREFIX, holds};
use self::datacenter::Datacenter;
pub(crate) use self::datacenter::matches_datacenter;
use self::device_checker::DeviceChecker;
use self::driver_checker::DriverChecker;
use self::network_checker::NetworkChecker;
use self::node_pool::NodePool;
use self::preemption::NomadPreemption;
use self::reserved_cores::ReservedCores;
use crate::amount::{MIB, is_size};
use crate::framework::{Additions, LedgerRules, PodLimit, Profile, ProfileKey, Scoring};
use crate::model::{Platform, Snapshot};
use crate::plugins::distinct_property::DistinctProperty;
use crate::plugins::inter_pod_affinity::InterPodAffinity;
use crate::plugins::node_eligibility::NodeEligibility;
use crate::plugins::node_ports::NodePorts;
use crate::plugins::node_ready::NodeReady;
use crate::plugins::node_resources_fit::NodeResourcesFit;
use crate::plugins::pod_topology_spread::PodTopologySpread;
use crate::scenario::{Assumption, Scenario};

pub(super) fn profile(snapshot: &Arc<Snapshot>, scenario: &Scenario) -> Profile {
    let ledger: Rc<dyn LedgerRules> = Rc::new(NomadLedger);
    let spreads = snapshot.facts().nomad.as_ref().is_some_and(|config| config.spread);
    let scoring = if spreads { Scoring::LeastAllocated } else { Scoring::MostAllocated };
    Profile {
        key: ProfileKey::of(Platform::Nomad),
        additions: Additions::default(),
        plugins: vec![
            Box::new(NomadAdmission {
                snapshot: snapshot.clone(),
                assumes_implied: scenario.assumptions.contains(&Assumption::ImpliedConstraints),
            }),
            Box::new(NodeReady),
            Box::new(NodeEligibility),
            Box::new(Datacenter),
            Box::new(NodePool),
            Box::new(DriverChecker),
            Box::new(ConstraintChecker),
            Box::new(DeviceChecker),
            Box::new(NetworkChecker),
            Box::new(NodePorts { holders: PodLimit::ByNode(network_checker::addresses) }),
            Box::new(NodeResourcesFit::new(ledger.clone())),
            Box::new(ReservedCores),
            // No job has these two rules, but a scenario may give them to any workload.
            Box::new(PodTopologySpread),
            Box::new(InterPodAffinity { snapshot: snapshot.clone() }),
            Box::new(DistinctProperty),
        ],
        ledger,
        preemption: Box::new(NomadPreemption { scoring }),
        scoring,
        has_controllers: false,
        failure_event: None,
    }
}

struct NomadLedger;

impl LedgerRules for NomadLedger {
    /// An allocation states its devices' model only so that its node's group can be counted.
    fn counts(&self, resource: &str) -> bool {
        !device_checker::is_model(resource)
    }

    fn step(&self, resource: &str) -> i64 {
        if is_size(resource) { MIB } else { 1 }
    }
}
