//! What-ifs, applied to a copy of the cluster.

use std::rc::Rc;
use std::sync::Arc;

use super::displace::{Batch, Mover, settle};
use super::new_nodes::{new_node, node_agents, resized};
use super::roster::Roster;
use super::running::model_replica;
use super::{Cluster, Target, importance, positions};
use crate::fit::{Ask, Ground};
use crate::{
    Container, Coverage, Displaced, Edit, Footprint, Labels, MAX_ADDED_NODES, MAX_REPLICAS, Name, Node, NodeSize, PODS,
    Pod, PodStatus, Resources, ScenarioError, Taint, Template, Usage, Warning,
};

/// A cluster after a scenario's edits.
pub(crate) struct Edited {
    pub cluster: Rc<Cluster>,
    pub displaced: Option<Displaced>,
    /// The displaced pods that found no node.
    pub stranded: Vec<Batch>,
    /// The cluster before the displaced pods were placed, and their asks, if that is small enough to search again.
    pub unsettled: Option<(Rc<Cluster>, Vec<Ask>)>,
    /// Some of what the edits displace is not in the snapshot, so nothing is sure to fit.
    pub incomplete: bool,
    pub warnings: Vec<Warning>,
}

impl Edited {
    /// `ground` is the untouched cluster under the scenario. The pods of `given_back` are taken out first.
    pub(crate) fn new(ground: &Ground, given_back: &[Target]) -> Result<Self, ScenarioError> {
        let edited = Self {
            cluster: ground.cluster.clone(),
            displaced: None,
            stranded: Vec::new(),
            unsettled: None,
            incomplete: false,
            warnings: Vec::new(),
        };
        if ground.scenario.edits.is_empty() && given_back.is_empty() {
            return Ok(edited);
        }
        let mut pods = Roster::new(&ground.cluster);
        given_back.iter().for_each(|target| pods.remove_all(target));
        let (nodes, unlisted) = (ground.cluster.nodes.clone(), ground.cluster.unlisted.clone());
        let mut draft = Draft { ground, nodes, unlisted, pods, movers: Vec::new(), added: 0, edited };
        for edit in &ground.scenario.edits {
            draft.warn_if_replaced(edit, given_back);
            draft.apply(edit)?;
        }
        let Draft { nodes, unlisted, pods, movers, mut edited, .. } = draft;
        let waiting = pods.unbound.iter().filter(|pod| pod.status.nominated_node.is_none()).count();
        if waiting > 0 && !ground.scenario.edits.is_empty() {
            let message = format!(
                "The snapshot has {} with no node, which may take any new room first.",
                crate::counted(waiting, "Pending pod")
            );
            edited.warnings.push(Warning::new("pending-pods", message));
        }
        edited.cluster = Rc::new(pods.into_cluster(nodes, unlisted));
        if !movers.is_empty() {
            settle(ground, &mut edited, movers);
        }
        Ok(edited)
    }
}

struct Draft<'a> {
    ground: &'a Ground,
    nodes: Vec<Arc<Node>>,
    unlisted: Vec<Resources>,
    pods: Roster<'a>,
    movers: Vec<Mover>,
    added: u32,
    edited: Edited,
}

impl Draft<'_> {
    fn apply(&mut self, edit: &Edit) -> Result<(), ScenarioError> {
        match edit {
            Edit::AddNodes { count, like, allocatable, labels } => {
                self.add_nodes(*count, like.as_ref(), allocatable, labels)?
            }
            Edit::RemoveNode { node } => self.remove(node)?,
            Edit::Drain { node } => {
                self.warn_of_drain(node);
                self.remove(node)?;
            }
            Edit::Cordon { node } => self.node_mut(node)?.cordoned = true,
            Edit::Uncordon { node } => {
                let node = self.node_mut(node)?;
                node.cordoned = false;
                node.taints.retain(|taint| taint.key != crate::rules::kubernetes::UNSCHEDULABLE_TAINT);
            }
            Edit::ResizeNode { node: name, allocatable } => {
                let node = self.node_mut(name)?;
                node.size = resized(&node.size, allocatable);
                self.unsettle(self.pods.on(name));
            }
            Edit::LoseZone { zone } => self.lose_zone(zone)?,
            Edit::ResizeWorkload { workload, requests } => self.resize_workload(workload, requests)?,
            Edit::ScaleWorkload { workload, replicas } => self.scale_workload(workload, *replicas)?,
            Edit::Finish { workloads } => {
                for name in workloads {
                    let target = Target::finishing(self.ground.snapshot.pods(), name)?;
                    self.pods.remove_all(&target);
                    self.movers.retain(|mover| !target.includes(&mover.pod));
                }
            }
        }
        Ok(())
    }

    fn warn_if_replaced(&mut self, edit: &Edit, given_back: &[Target]) {
        if let Edit::ResizeWorkload { workload, .. } = edit
            && self.target(workload).is_ok_and(|target| given_back.contains(&target))
        {
            let message = format!("Resizing {workload} has no effect, since the workload asked about replaces it.");
            self.edited.warnings.push(Warning::new("edit-replaced", message));
        }
    }

    fn target(&self, name: &Name) -> Result<Target, ScenarioError> {
        Target::find(self.ground.snapshot.pods(), name, None)
    }

    fn position(&self, name: &Name) -> Result<usize, ScenarioError> {
        self.nodes.iter().position(|node| node.name == *name).ok_or_else(|| ScenarioError::UnknownNode(name.clone()))
    }

    fn node_mut(&mut self, name: &Name) -> Result<&mut Node, ScenarioError> {
        let at = self.position(name)?;
        Ok(Arc::make_mut(&mut self.nodes[at]))
    }

    /// Takes bound pods off their nodes. Each goes back to its own if it is still there and has room.
    fn unsettle(&mut self, mut ids: Vec<u32>) {
        ids.retain(|&id| !self.pods.pod(id).status.terminating);
        self.pods.remove(&ids);
        self.movers.extend(
            ids.iter().map(|&id| self.pods.pod(id).clone()).map(|pod| Mover { home: pod.status.node.clone(), pod }),
        );
    }

    /// The nodes' pods must go elsewhere, except for those that exist only for their node.
    fn vacate(&mut self, positions_lost: &[usize]) {
        let is_unknown = |&at: &usize| !self.ground.knows_pods_of(&self.nodes[at], &self.unlisted[at]);
        self.edited.incomplete |= positions_lost.iter().any(is_unknown);
        let lost = positions(positions_lost.iter().map(|&at| &self.nodes[at].name));
        let is_lost = |node: &Option<Name>| node.as_ref().is_some_and(|name| lost.contains_key(name));
        for &at in positions_lost {
            let ids = self.pods.on(&self.nodes[at].name);
            self.pods.remove(&ids);
            self.unsettle(ids);
        }
        self.movers.retain(|mover| !(is_lost(&mover.home) && mover.pod.template.is_node_bound()));
    }

    fn remove(&mut self, name: &Name) -> Result<(), ScenarioError> {
        let Ok(at) = self.position(name) else {
            // Removing a node twice is no error.
            let was_there = self.ground.cluster.nodes.iter().any(|node| node.name == *name);
            return if was_there { Ok(()) } else { Err(ScenarioError::UnknownNode(name.clone())) };
        };
        self.vacate(&[at]);
        self.nodes.remove(at);
        self.unlisted.remove(at);
        Ok(())
    }

    /// In an outage the nodes stay registered, so the zone still counts as a spread domain.
    fn lose_zone(&mut self, zone: &Name) -> Result<(), ScenarioError> {
        let lost: Vec<_> = (0..self.nodes.len()).filter(|&at| self.nodes[at].zone() == Some(zone)).collect();
        if lost.is_empty() {
            return Err(ScenarioError::UnknownZone(zone.clone()));
        }
        self.vacate(&lost);
        for at in lost {
            let node = Arc::make_mut(&mut self.nodes[at]);
            let nothing: Resources = node.size.allocatable().iter().map(|(name, _)| (name, 0)).collect();
            node.size = NodeSize::from_allocatable(nothing.clone().with(PODS, 0), Resources::default());
            (node.not_ready, node.usage, node.reported_held) = (true, Usage::Reported, nothing.with(PODS, 0));
            node.taints.insert(0, Taint { key: "node.kubernetes.io/unreachable".into(), ..Taint::default() });
            self.unlisted[at] = Resources::default();
        }
        Ok(())
    }

    fn warn_of_drain(&mut self, node: &Name) {
        let ids = self.pods.on(node);
        let leaving = || ids.iter().map(|&id| self.pods.pod(id)).filter(|pod| !pod.is_node_bound());
        for budget in self.ground.snapshot.facts().budgets.iter().filter(|budget| budget.allowed <= 0) {
            let selects =
                |pod: &Pod| budget.selector.as_ref().is_some_and(|selector| selector.matches(&pod.template.labels));
            if leaving().any(|pod| pod.template.namespace == budget.namespace && selects(pod)) {
                let (namespace, name) = (&budget.namespace, &budget.name);
                let message = format!(
                    "The disruption budget {namespace}/{name} allows no eviction now, so draining {node} would wait."
                );
                self.edited.warnings.push(Warning::new("drain-blocked", message));
            }
        }
        let bare = leaving().filter(|pod| pod.template.owner.is_none() && !pod.template.opaque).count();
        if bare > 0 {
            let message = format!(
                "{node} has {} with no controller. Room is kept, but nothing would recreate them.",
                crate::counted(bare, "pod")
            );
            self.edited.warnings.push(Warning::new("bare-pods", message));
        }
    }

    fn add_nodes(
        &mut self,
        count: u32,
        like: Option<&Name>,
        allocatable: &Resources,
        labels: &Labels,
    ) -> Result<(), ScenarioError> {
        if self.added.saturating_add(count) > MAX_ADDED_NODES {
            return Err(ScenarioError::TooManyNodes);
        }
        let find = |name: &Name| {
            let found = self.ground.cluster.nodes.iter().chain(&self.nodes).find(|node| node.name == *name);
            found.cloned().ok_or_else(|| ScenarioError::UnknownNode(name.clone()))
        };
        let model = like.map(find).transpose()?;
        let snapshot = &self.ground.snapshot;
        // Without the pod list the DaemonSets are unknown, and so is what a new node would hold.
        let is_known = snapshot.facts().pod_list == Coverage::Complete
            || snapshot.nodes().iter().all(|node| node.usage == Usage::Reported);
        let (taken, mut agents) = (positions(self.nodes.iter().map(|node| &node.name)), None);
        for _ in 0..count {
            self.added += 1;
            let mut name = Name::from(format!("new-node-{}", self.added));
            while taken.contains_key(&name) {
                name = format!("{name}b").into();
            }
            let node = new_node(name, model.as_deref(), allocatable, labels, is_known);
            let agents = agents.get_or_insert_with(|| {
                node_agents(&self.possible_agents(), snapshot.nodes().len(), &node, like, &*self.ground.rules)
            });
            for agent in agents.iter() {
                let pod = new_replica(agent, &node.name);
                self.movers.push(Mover { pod, home: Some(node.name.clone()) });
            }
            self.nodes.push(Arc::new(node));
            self.unlisted.push(Resources::default());
        }
        Ok(())
    }

    /// The pods that new nodes may get copies of. The snapshot's own stand in when edits have left none.
    fn possible_agents(&self) -> Vec<&Arc<Pod>> {
        let may_be_agent = |template: &Template| template.is_node_bound() || template.opaque;
        let mut pods: Vec<_> = self.pods.of_templates(&may_be_agent).into_iter().map(|id| self.pods.pod(id)).collect();
        pods.extend(
            self.pods
                .unbound
                .iter()
                .chain(self.movers.iter().map(|mover| &mover.pod))
                .filter(|pod| may_be_agent(&pod.template)),
        );
        if !pods.iter().any(|pod| pod.is_node_bound()) {
            pods = self.ground.snapshot.pods().iter().filter(|pod| may_be_agent(&pod.template)).collect();
        }
        pods
    }

    fn resize_workload(&mut self, name: &Name, requests: &Resources) -> Result<(), ScenarioError> {
        let target = self.target(name)?;
        self.unsettle(self.pods.of(&target));
        let mut last: Option<(Arc<Footprint>, Arc<Footprint>)> = None;
        for mover in self.movers.iter_mut().filter(|mover| target.includes(&mover.pod)) {
            let old = mover.pod.footprint.clone();
            let new = last.take().filter(|(before, _)| *before == old).map(|(_, after)| after).unwrap_or_else(|| {
                let mut total = old.requests();
                total.overlay(requests);
                let container = Container { name: "resized".into(), requests: total, ..Container::default() };
                Arc::new(Footprint { containers: vec![container], ..Footprint::default() })
            });
            Arc::make_mut(&mut mover.pod).footprint = new.clone();
            last = Some((old, new));
        }
        Ok(())
    }

    fn scale_workload(&mut self, name: &Name, wanted: u32) -> Result<(), ScenarioError> {
        if wanted > MAX_REPLICAS {
            return Err(ScenarioError::TooManyReplicas);
        }
        let target = self.target(name)?;
        let mut ids = self.pods.of(&target);
        let all = ids.iter().map(|&id| self.pods.pod(id)).chain(self.movers.iter().map(|mover| &mover.pod));
        let mut replicas: Vec<_> = all.filter(|pod| target.includes(pod)).cloned().collect();
        let original = self.ground.snapshot.pods().iter().filter(|pod| target.includes(pod));
        let model = model_replica(replicas.iter()).or_else(|| model_replica(original)).cloned();
        if wanted > 0 && model.as_ref().is_some_and(|model| model.is_node_bound()) {
            return Err(ScenarioError::ScalesWithNodes(name.clone()));
        }
        // Replicas that were Pending already are asked for again, since the count is what must run.
        let is_pending = |pod: &Pod| target.includes(pod) && pod.status.node.is_none();
        self.pods.unbound.retain(|pod| !is_pending(pod));
        self.movers.retain(|mover| !is_pending(&mover.pod));
        replicas.retain(|pod| !is_pending(pod));
        crate::sort_by(&mut replicas, |left, right| importance(left).cmp(&importance(right)));
        let first_surplus = replicas.split_off(replicas.len().min(wanted as usize)).into_iter().next();
        let is_surplus = |pod: &Pod| {
            target.includes(pod) && first_surplus.as_ref().is_some_and(|first| importance(pod) >= importance(first))
        };
        ids.retain(|&id| is_surplus(self.pods.pod(id)));
        self.pods.remove(&ids);
        self.movers.retain(|mover| !is_surplus(&mover.pod));
        for number in replicas.len()..wanted as usize {
            self.movers.extend(
                model.iter().map(|model| Mover { pod: new_replica(model, &format!("new-{}", number + 1)), home: None }),
            );
        }
        Ok(())
    }
}

fn new_replica(model: &Pod, suffix: &str) -> Arc<Pod> {
    let name = format!("{}-{suffix}", model.workload_name()).into();
    Arc::new(Pod { name, status: PodStatus::default(), ..model.clone() })
}
