use std::rc::Rc;
use std::sync::Arc;

use super::{Outlook, Rollout, SchedulingContext};
use crate::Name;
use crate::amount::Resources;
use crate::framework::{
    Admission, Amount, CapacityConstraint, Charge, Ordered, Origin, Rejection, Replica, Scoring, TopologyConstraint,
};
use crate::model::{Footprint, Kind, Node, Pod, Template, Toleration};
use crate::report::Code;
use crate::scenario::{Gang, MAX_REPLICAS, Scenario, Workload};

/// Replicas of one shape, with the constraints that the profile's plugins have made of them.
///
/// The template and the requests change only through methods, which make the constraints again.
#[derive(Clone)]
pub(crate) struct PodGroup {
    pub name: Name,
    /// The workload's position in the scenario. `None` for displaced pods.
    pub workload: Option<usize>,
    source: Source,
    template: Arc<Template>,
    /// As written, with what admission adds.
    pub footprint: Arc<Footprint>,
    /// With the totals that a slider or a flag has set written into it, if that has changed it.
    resized: Option<Arc<Footprint>>,
    requests: Resources,
    /// How many must be placed.
    pub replicas: u32,
    /// How many it takes if it can.
    pub most: u32,
    pub layout: Layout,
    pub gang: Option<Gang>,
    pub rollout: Option<Rollout>,
    pub rejections: Vec<Rejection>,
    /// It might be rejected at another size.
    pub(super) has_size_rules: bool,
    /// It exists already, so it is charged nothing more.
    is_paid_for: bool,
    hoped_tolerations: Vec<Toleration>,
    /// Something it depends on is not in the snapshot.
    pub unverified: bool,
    /// The scheduler prefers to keep a controller's replicas apart.
    pub(super) prefers_apart: bool,

    pub(super) capacity: Rc<[Ordered<CapacityConstraint>]>,
    /// The fixed amounts in `capacity`, summed. Nothing in it is zero.
    pub demand: Resources,
    pub charges: Vec<Charge>,
    /// Some allocator has a say in where it goes.
    pub has_claims: bool,
    /// Only rules can refuse it, and no lack of devices or attachments.
    pub(super) ignores_room: bool,
    pub(super) topology: Rc<[Ordered<TopologyConstraint>]>,
    /// The constraints that other pods' presence could satisfy have been left out of `topology`.
    pub(super) assumes_neighbours: bool,
}

#[derive(Clone)]
enum Source {
    /// With the workload's position.
    Scenario(Rc<Scenario>, usize),
    /// One of the pods that the group stands for.
    Pod(Arc<Pod>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    Anywhere,
    /// One on every node that it selects.
    EachNode,
    /// This many on each node that is used.
    PerNode(u32),
}

impl PodGroup {
    /// For the workload at this position in the context's scenario.
    pub(crate) fn of_workload(context: &SchedulingContext, position: usize, admission: Admission) -> Self {
        let workload = &context.scenario.workloads[position];
        let source = Source::Scenario(context.scenario.clone(), position);
        let requests = admission.requests();
        let (template, footprint) = (Arc::new(admission.template), Arc::new(admission.footprint));
        let mut group = Self::new(context, workload.name.clone(), workload.kind, source, template, footprint);
        group.workload = Some(position);
        group.resized = admission.resized.map(Arc::new);
        group.gang = admission.gang;
        group.has_size_rules = admission.has_size_rules || !admission.rejections.is_empty();
        group.rejections = admission.rejections;
        group.is_paid_for = admission.exists;
        group.unverified = admission.unverified;
        group.hoped_tolerations = admission.hoped_tolerations;
        group.set_replicas(context.scenario.replicas_of(workload));
        group.most = group.most.max(workload.max_tasks.unwrap_or(0).min(MAX_REPLICAS));
        if workload.kind == Kind::DaemonSet {
            group.layout = Layout::EachNode;
        } else if let Some(tasks) = workload.tasks_per_node {
            group.layout = Layout::PerNode(tasks.max(1));
        }
        group.set_requests(context, requests);
        group.set_charges(context);
        group
    }

    /// A running pod that keeps running.
    pub(crate) fn of_pod(context: &SchedulingContext, pod: &Arc<Pod>) -> Self {
        let kind = pod.template.owner.as_ref().map_or(Kind::Pod, |owner| owner.kind);
        let name = format!("{}/{}", pod.template.namespace, pod.workload_name()).into();
        let source = Source::Pod(pod.clone());
        let mut group = Self::new(context, name, kind, source, pod.template.clone(), pod.footprint.clone());
        group.is_paid_for = true;
        group.set_requests(context, pod.footprint.requests());
        group
    }

    /// The pod that a controller makes in place of a running one. It passes admission again.
    pub(crate) fn replacing(context: &SchedulingContext, pod: &Pod) -> Self {
        let mut replacement = pod.clone();
        let rejections = context.profile.admit_replacement(&mut replacement);
        let mut group = Self { rejections, is_paid_for: false, ..Self::of_pod(context, &Arc::new(replacement)) };
        group.set_charges(context);
        group
    }

    /// It takes nothing until its requests are set.
    fn new(
        context: &SchedulingContext,
        name: Name,
        kind: Kind,
        source: Source,
        template: Arc<Template>,
        footprint: Arc<Footprint>,
    ) -> Self {
        let has_replica_controller = matches!(kind, Kind::Deployment | Kind::ReplicaSet | Kind::StatefulSet);
        Self {
            name,
            workload: None,
            source,
            topology: context.profile.topology(&template).into(),
            template,
            footprint,
            resized: None,
            requests: Resources::default(),
            replicas: 1,
            most: 1,
            layout: Layout::Anywhere,
            gang: None,
            rollout: None,
            rejections: Vec::new(),
            has_size_rules: false,
            is_paid_for: false,
            hoped_tolerations: Vec::new(),
            unverified: false,
            prefers_apart: has_replica_controller && context.profile.scoring == Scoring::LeastAllocated,
            capacity: Rc::default(),
            demand: Resources::default(),
            charges: Vec::new(),
            has_claims: false,
            ignores_room: false,
            assumes_neighbours: false,
        }
    }

    pub(crate) fn replica(&self) -> Replica<'_> {
        let (claims, origin) = match &self.source {
            Source::Scenario(scenario, position) => {
                let workload = &scenario.workloads[*position];
                (&workload.claims, Origin::Workload(*position, workload))
            }
            Source::Pod(pod) => (&pod.claims, Origin::Pod(pod)),
        };
        let footprint = self.resized.as_ref().unwrap_or(&self.footprint);
        Replica { template: &self.template, requests: &self.requests, footprint, claims, origin }
    }

    #[inline(always)]
    pub(crate) fn is_rejected(&self) -> bool {
        !self.rejections.is_empty()
    }

    /// Whether anything but the nodes may stop it.
    pub(crate) fn meets_other_gates(&self) -> bool {
        self.is_rejected() || self.has_claims || !self.charges.is_empty()
    }

    pub(crate) fn template(&self) -> &Arc<Template> {
        &self.template
    }

    pub(crate) fn requests(&self) -> &Resources {
        &self.requests
    }

    pub(crate) fn priority(&self) -> i32 {
        self.template.priority.unwrap_or(0)
    }

    pub(crate) fn set_replicas(&mut self, replicas: u32) {
        self.replicas = replicas;
        self.most = replicas;
    }

    /// It changes what the replicas take from nodes. Admission and charges stay as they were.
    pub(super) fn set_requests(&mut self, context: &SchedulingContext, requests: Resources) {
        let mut of_nodes = requests.clone();
        for resource in context.floating_resources.iter() {
            of_nodes.remove(resource);
        }
        self.capacity = context.profile.capacity(Replica { requests: &of_nodes, ..self.replica() }).into();
        self.demand = Resources::default();
        for Ordered { constraint, .. } in self.capacity.iter() {
            if let Amount::Fixed(amount) = constraint.amount {
                self.demand.set(&constraint.resource, self.demand.amount(&constraint.resource).saturating_add(amount));
            }
        }
        self.requests = requests;
        self.has_claims = context.profile.has_claims(self.replica());
    }

    fn set_charges(&mut self, context: &SchedulingContext) {
        self.charges = context.profile.charges(self.replica());
        if self.is_paid_for {
            self.drop_quota_charges();
        }
    }

    pub(crate) fn drop_quota_charges(&mut self) {
        self.charges.retain(|charge| !charge.budget.is_quota());
    }

    /// A copy with the size, the rejections and the charges of another admission of its workload.
    pub(super) fn readmitted(&self, context: &SchedulingContext, admission: &Admission) -> Self {
        let mut group = Self {
            requests: admission.requests(),
            resized: Some(Arc::new(admission.final_footprint().clone())),
            rejections: admission.rejections.clone(),
            is_paid_for: false,
            ..self.clone()
        };
        group.set_charges(context);
        group
    }

    pub(crate) fn change_template(&mut self, context: &SchedulingContext, change: impl FnOnce(&mut Template)) {
        change(Arc::make_mut(&mut self.template));
        self.topology = context.profile.topology(&self.template).into();
        if self.assumes_neighbours {
            self.assume_neighbours();
        }
        self.set_requests(context, self.requests.clone());
    }

    /// Whether some of what a replica takes of the resource depends on its node.
    pub(crate) fn varies_by_node(&self, resource: &str) -> bool {
        let mut constraints = self.capacity.iter().map(|ordered| &ordered.constraint);
        constraints.any(|each| matches!(each.amount, Amount::ByNode(_)) && each.resource == resource)
    }

    /// What a replica takes of a resource on one node.
    pub(crate) fn demand_on(&self, node: &Node, resource: &str) -> i64 {
        let mut total = self.demand.amount(resource);
        for Ordered { constraint, .. } in self.capacity.iter() {
            if let Amount::ByNode(amount_on) = &constraint.amount
                && constraint.resource == resource
            {
                total = total.saturating_add(amount_on(node));
            }
        }
        total
    }

    /// What all its replicas take of a resource, apart from what depends on their nodes.
    pub(super) fn total_demand(&self, resource: &str) -> i64 {
        self.demand.amount(resource).saturating_mul(self.replicas.into())
    }

    fn as_workload(&self) -> Option<&Workload> {
        match &self.source {
            Source::Scenario(scenario, position) => Some(&scenario.workloads[*position]),
            Source::Pod(_) => None,
        }
    }

    /// `None` for displaced pods.
    pub(super) fn kind(&self) -> Option<Kind> {
        self.as_workload().map(|workload| workload.kind)
    }

    /// Whether it is a new StatefulSet that creates each pod only when the one before it runs.
    pub(super) fn starts_one_by_one(&self) -> bool {
        let is_ordered = |workload: &Workload| workload.kind == Kind::StatefulSet && !workload.strategy.parallel;
        self.as_workload().is_some_and(is_ordered)
            && self.replicas > 1
            && self.rollout.is_none()
            && self.gang.is_none()
            && self.layout == Layout::Anywhere
    }

    /// Whether other pods' labels or ports decide where it may go.
    pub(crate) fn reads_other_pods(&self) -> bool {
        !self.topology.is_empty()
    }

    /// Whether other pods' arrival can open a node to it.
    pub(crate) fn may_gain_from_others(&self) -> bool {
        self.topology.iter().any(|ordered| ordered.constraint.is_relaxed_by_arrivals())
    }

    /// What is unverified refuses it at worst, and at best meets its need for neighbours.
    pub(super) fn under(&self, context: &SchedulingContext, outlook: Outlook) -> Self {
        let mut group = self.clone();
        // Displaced pods were made into groups under the cluster's profile, whose budgets may be others.
        group.set_charges(context);
        if outlook == Outlook::Hopeful && !self.hoped_tolerations.is_empty() {
            group.change_template(context, |template| template.tolerations.extend_from_slice(&self.hoped_tolerations));
        }
        if self.unverified {
            match outlook {
                Outlook::Cautious => group.rejections.push(Rejection::new(Code::Rejected, "unverified", None)),
                Outlook::Hopeful => group.assume_neighbours(),
            }
        }
        group
    }

    fn assume_neighbours(&mut self) {
        let kept = self.topology.iter().filter(|ordered| !ordered.constraint.is_relaxed_by_arrivals());
        self.topology = kept.cloned().collect();
        self.assumes_neighbours = true;
    }

    /// A copy that only rules can refuse, since it takes nothing from nodes or budgets.
    pub(super) fn without_size(&self) -> Self {
        Self {
            capacity: Rc::default(),
            demand: Resources::default(),
            charges: Vec::new(),
            ignores_room: true,
            ..self.clone()
        }
    }

    /// A copy that may use the nodes which are kept for others. A DaemonSet stays as it is, since it would only need
    /// more pods.
    pub(super) fn with_dedicated_nodes(&self, context: &SchedulingContext) -> Self {
        let mut group = self.clone();
        if self.layout != Layout::EachNode {
            group.change_template(context, |template| context.profile.allow_dedicated_nodes(template));
        }
        group
    }
}
