use std::sync::Arc;

use super::{Ground, Outlook};
use crate::cluster::Target;
use crate::rules::Admission;
use crate::{Code, Footprint, Gang, Kind, Name, PODS, Pod, Reason, Resources, Template, Toleration, Workload};

/// Replicas of one shape, as the scheduler sees them.
#[derive(Clone)]
pub(crate) struct Ask {
    pub name: Name,
    /// The workload's position in the scenario. `None` for displaced pods.
    pub workload: Option<usize>,
    pub template: Arc<Template>,
    pub footprint: Arc<Footprint>,
    pub requests: Resources,
    /// What a replica takes from its node, its slot included. Nothing in it is zero.
    pub demand: Resources,
    /// What a replica takes from shared pools.
    pub pooled: Resources,
    /// How many must be placed.
    pub replicas: u32,
    /// How many it takes if it can.
    pub most: u32,
    pub layout: Layout,
    pub gang: Option<Gang>,
    /// The scheduler prefers to keep a controller's replicas apart.
    pub prefers_apart: bool,
    pub rejected: Option<Reason>,
    /// Something it depends on is not in the snapshot.
    pub unsure: bool,
    /// Running replicas that leave before these arrive, and how many of them stay for now.
    pub release: Option<(Target, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    Anywhere,
    /// One on every node that it selects.
    EachNode,
    /// This many on each node that is used.
    PerNode(u32),
}

impl Ask {
    pub(crate) fn of_workload(ground: &Ground, position: usize, workload: &Workload, admission: Admission) -> Self {
        let requests = admission.requests(workload);
        let mut ask = Self::new(
            ground,
            workload.name.clone(),
            workload.kind,
            admission.template.into(),
            admission.footprint.into(),
        );
        ask.set_requests(ground, requests);
        ask.set_replicas(ground.scenario.replicas_of(workload));
        ask.most = ask.most.max(workload.max_tasks.unwrap_or(0).min(crate::MAX_REPLICAS));
        ask.layout = match workload.tasks_per_node {
            _ if workload.kind == Kind::DaemonSet => Layout::EachNode,
            Some(tasks) => Layout::PerNode(tasks.max(1)),
            None => Layout::Anywhere,
        };
        Self {
            workload: Some(position),
            gang: workload.gang.clone(),
            rejected: admission.rejected,
            unsure: admission.unsure,
            ..ask
        }
    }

    /// A running pod was admitted long ago, so it is asked for as it is.
    pub(crate) fn of_pod(ground: &Ground, pod: &Pod) -> Self {
        let kind = pod.template.owner.as_ref().map_or(Kind::Pod, |owner| owner.kind);
        let name = format!("{}/{}", pod.template.namespace, pod.workload_name()).into();
        let mut ask = Self::new(ground, name, kind, pod.template.clone(), pod.footprint.clone());
        ask.set_requests(ground, pod.footprint.requests());
        ask
    }

    fn new(ground: &Ground, name: Name, kind: Kind, template: Arc<Template>, footprint: Arc<Footprint>) -> Self {
        Self {
            name,
            workload: None,
            template,
            footprint,
            requests: Resources::default(),
            demand: Resources::default(),
            pooled: Resources::default(),
            replicas: 1,
            most: 1,
            layout: Layout::Anywhere,
            gang: None,
            prefers_apart: !ground.rules.packs()
                && matches!(kind, Kind::Deployment | Kind::ReplicaSet | Kind::StatefulSet),
            rejected: None,
            unsure: false,
            release: None,
        }
    }

    pub(crate) fn set_replicas(&mut self, replicas: u32) {
        (self.replicas, self.most) = (replicas, replicas);
    }

    /// A resource requested as zero is not checked, so such a pod fits a node that is over-full of it.
    pub(crate) fn set_requests(&mut self, ground: &Ground, requests: Resources) {
        (self.demand, self.pooled) = Default::default();
        for (name, amount) in requests.iter().filter(|(_, amount)| *amount > 0) {
            let granule = ground.rules.granule(name);
            if ground.pools.iter().any(|pool| pool.name == *name) {
                self.pooled.set(name, amount);
            } else if ground.rules.counts(name) {
                self.demand.set(name, ((amount - 1) / granule + 1).saturating_mul(granule));
            }
        }
        if ground.rules.counts(PODS) {
            self.demand.set(PODS, requests.amount(PODS).max(1));
        }
        self.requests = requests;
    }

    /// The whole cores whose CPU is not in its demand, as a running allocation's is.
    pub(crate) fn unpriced_cores(&self) -> i64 {
        let is_priced = self.template.nomad.as_ref().is_some_and(|job| job.allocated);
        if is_priced { 0 } else { self.demand.amount(crate::CORES) }
    }

    pub(crate) fn priority(&self) -> i32 {
        self.template.priority.unwrap_or(0)
    }

    /// Whether other pods' arrival can open a node to it.
    pub(crate) fn may_gain_from_others(&self) -> bool {
        self.template.pod_affinity.len() + self.template.spread.len() > 0
    }

    /// What is unsure refuses it at worst, and at best meets its need for neighbours.
    pub(super) fn under(&self, outlook: Outlook) -> Self {
        let mut ask = self.clone();
        match outlook {
            _ if !self.unsure => {}
            Outlook::Cautious => ask.rejected = Some(Reason::rule(Code::Rejected, None)),
            Outlook::Hopeful => {
                let template = Arc::make_mut(&mut ask.template);
                (template.pod_affinity, template.spread) = Default::default();
            }
        }
        ask
    }

    pub(super) fn without_size(&self) -> Self {
        Self { demand: Resources::default(), pooled: Resources::default(), ..self.clone() }
    }

    pub(super) fn tolerating_all(&self) -> Self {
        let mut ask = self.clone();
        if self.layout != Layout::EachNode {
            Arc::make_mut(&mut ask.template).tolerations =
                vec![Toleration { any_value: true, ..Toleration::default() }];
        }
        ask
    }
}
