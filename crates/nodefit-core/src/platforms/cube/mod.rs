//! CubeSandbox: quotas at the nodes, a ratio that one of three designs applies, and no exact fits.

mod affinity;
mod design;
mod ledger;
mod load_guard;
mod quota;
mod settings;
mod warnings;

use std::rc::Rc;
use std::sync::Arc;

use self::affinity::Affinity;
pub(crate) use self::affinity::{SIZE_LABELS, size_label};
pub(crate) use self::design::Cube;
use self::load_guard::LoadGuard;
pub(crate) use self::settings::unit;
use crate::framework::{
    Additions, Admission, Doubt, NEVER_PREEMPTED, Plugin, Preemption, PreemptionCandidate, Profile, ProfileKey, Rank,
    Scoring,
};
use crate::model::{Platform, Snapshot, Template};
use crate::plugins::distinct_property::DistinctProperty;
use crate::plugins::inter_pod_affinity::InterPodAffinity;
use crate::plugins::node_eligibility::NodeEligibility;
use crate::plugins::node_ports::NodePorts;
use crate::plugins::node_ready::NodeReady;
use crate::plugins::node_resources_fit::NodeResourcesFit;
use crate::plugins::pod_topology_spread::PodTopologySpread;
use crate::report::{CheckName, Warning};
use crate::scenario::{Policy, Workload};

pub(super) fn profile(snapshot: &Arc<Snapshot>, policy: &Policy) -> Profile {
    let cube = Rc::new(Cube::new(snapshot, policy));
    Profile {
        // A node's size labels follow its quotas, and those follow the policy.
        key: ProfileKey { policy: Some(policy.clone()), ..ProfileKey::of(Platform::CubeSandbox) },
        additions: Additions::default(),
        plugins: vec![
            Box::new(CubeAdmission { cube: cube.clone() }),
            Box::new(NodeReady),
            Box::new(NodeEligibility),
            Box::new(Affinity { cube: cube.clone() }),
            Box::new(LoadGuard { cube: cube.clone() }),
            // No sandbox has ports or rules about others, but a scenario may give them to any workload.
            Box::new(NodePorts::default()),
            Box::new(NodeResourcesFit::new(cube.clone())),
            Box::new(PodTopologySpread),
            Box::new(InterPodAffinity { snapshot: snapshot.clone() }),
            Box::new(DistinctProperty),
        ],
        ledger: cube,
        preemption: Box::new(NoPreemption),
        scoring: Scoring::LeastAllocated,
        has_controllers: false,
        failure_event: None,
    }
}

struct CubeAdmission {
    cube: Rc<Cube>,
}

impl Plugin for CubeAdmission {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        admission.template.never_preempts = true;
        admission.warnings.extend(self.cube.type_warning(workload));
        if self.cube.master.has_unknown_filters {
            let message = "The master's scheduler.profiles have filters that nodefit cannot evaluate, \
                           and those may refuse any node. Take the profiles out of the config to see the quotas alone.";
            admission.leave_unverified(Doubt::new(CheckName::Nodes, Warning::new("profiles-unknown", message)));
        }
    }

    fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        self.cube.warn_of_design(&mut warnings);
        self.cube.warn_of_input(&mut warnings);
        warnings
    }
}

struct NoPreemption;

impl Preemption for NoPreemption {
    fn preemption_priority(&self, _template: &Template) -> i32 {
        NEVER_PREEMPTED
    }

    fn select_victims(&self, _candidate: &mut dyn PreemptionCandidate) -> Option<Rank> {
        None
    }

    fn has_priorities(&self) -> bool {
        false
    }
}
