//! Whether the cluster survives the loss of any one node or zone.
//!
//! Each loss is tried on a copy of one simulation of the intact cluster: the nodes become unreachable, and their pods
//! are placed again. Three nodes of 4 CPU that each run one pod of 3 CPU survive no loss, since no other node has more
//! than 1 CPU free.

use std::sync::Arc;

use crate::Name;
use crate::amount::Resources;
use crate::changes::{PodBatch, place_batches};
use crate::cluster::Cluster;
use crate::framework::Origin;
use crate::model::{Claim, Footprint, Kind, Owner, Pod, PodStatus, Template};
use crate::question::{Evaluator, Question};
use crate::report::{Loss, Resilience, Survival};
use crate::scenario::{Scenario, ScenarioError};
use crate::scheduler::{
    Basis, CachedCluster, Evicting, Extent, Layout, Outlook, PodGroup, SchedulingContext, Simulation,
};
use crate::words::{counted, unit_of_work};

/// About how many pods one step places again.
const PODS_PER_STEP: usize = 300;

/// Tries each loss in turn, a few at a time, so that a page can stay responsive.
pub struct ResilienceCheck {
    context: SchedulingContext,
    /// Pods that are Pending before anything is lost.
    already_pending: Vec<String>,
    is_known: bool,
    /// Each node, then each zone, with the positions of the nodes that are lost.
    losses: Vec<(Name, Vec<usize>)>,
    outcomes: Vec<Loss>,
    /// By loss, whether it leaves Pending only pods whose claims the input leaves open.
    in_doubt: Vec<bool>,
}

impl ResilienceCheck {
    pub(crate) fn new(evaluator: &Evaluator, scenario: &Scenario) -> Result<Self, ScenarioError> {
        let question = evaluator.question(scenario)?;
        let (placed, mut already_pending) = place_workloads(&question);
        if let Some(displaced) = &question.edited.displaced {
            already_pending.extend_from_slice(&displaced.pending);
        }
        let mut cluster = question.context.cluster.clone();
        if !placed.is_empty() {
            cluster = CachedCluster::new(cluster.with(&placed));
        }
        let context = evaluator.context(evaluator.snapshot.platform(), question.context.scenario.clone())?.on(cluster);

        // One group that requests every resource in use gives the context all its ledgers.
        let mut in_use = Resources::default();
        for pod in context.cluster.bound_pods.iter().filter(|pod| pod.has_other_resources) {
            in_use.raise_to(&context.cluster.pod(pod).footprint.requests());
        }
        let requests_all = Pod { footprint: Footprint::of(in_use).into(), ..Pod::default() };
        let mut context = context.for_groups(&[PodGroup::of_pod(&context, &Arc::new(requests_all))]);
        let cluster = &context.cluster;
        context.tracks_claims |= cluster.bound_pods.iter().any(|pod| pod.has_claims)
            || cluster.templates.iter().any(|template| !template.unmodelled.is_empty());

        Ok(Self {
            already_pending,
            is_known: !question.has_gaps() && context.knows_all_pods() && question.outlooks().len() == 1,
            losses: losses_in(&context.cluster),
            outcomes: Vec::new(),
            in_doubt: Vec::new(),
            context,
        })
    }

    /// Does a short slice of the work. Returns whether all of it is done.
    pub fn step(&mut self) -> bool {
        if !self.is_known {
            return true;
        }
        let cluster = &self.context.cluster;
        let intact = Simulation::new(&self.context, Basis::CAUTIOUS, i32::MIN);
        let mut work = 0;
        while work < PODS_PER_STEP
            && let Some((name, nodes)) = self.losses.get(self.outcomes.len())
        {
            let on_lost_nodes = nodes.iter().flat_map(|&node| cluster.pods_on(node)).map(|pod| cluster.pod(pod));
            let pods: Vec<_> =
                on_lost_nodes.filter(|pod| !pod.is_node_bound() && !pod.status.terminating).cloned().collect();
            let displaced = pods.len();
            let mut batches = PodBatch::all_of(&self.context, pods);
            let mut simulation = intact.clone();
            simulation.lose_nodes(nodes);
            place_batches(&mut simulation, &mut batches, &mut |_, _| {});
            let pending = batches.iter().flat_map(|batch| &batch.pods).map(|pod| pod.full_name()).collect();
            self.in_doubt.push(!batches.is_empty() && batches.iter().all(|batch| batch.is_in_doubt));
            self.outcomes.push(Loss { name: name.clone(), displaced, pending });
            work += displaced + 1;
        }
        self.outcomes.len() == self.losses.len()
    }

    /// Losses tried, and losses in all.
    pub fn progress(&self) -> (usize, usize) {
        (self.outcomes.len(), self.losses.len())
    }

    /// Does whatever work is left.
    pub fn finish(mut self) -> Resilience {
        while !self.step() {}
        let nodes = self.context.cluster.nodes.len();
        let (of_nodes, of_zones) = self.outcomes.split_at(nodes.min(self.outcomes.len()));
        let (nodes_in_doubt, zones_in_doubt) = self.in_doubt.split_at(of_nodes.len());
        Resilience {
            nodes: self.survival(of_nodes, nodes_in_doubt, "node"),
            zones: (self.losses.len() > nodes).then(|| self.survival(of_zones, zones_in_doubt, "zone")),
        }
    }

    fn survival(&self, outcomes: &[Loss], in_doubt: &[bool], noun: &str) -> Survival {
        // In reverse, so that the first wins a tie.
        let severity = |(loss, is_in_doubt): &(&Loss, &bool)| {
            (!loss.pending.is_empty() && !**is_in_doubt, loss.pending.len(), loss.displaced)
        };
        let (worst, is_in_doubt) = outcomes.iter().zip(in_doubt).rev().max_by_key(severity).unzip();
        let (mut worst, is_in_doubt) = (worst.cloned(), is_in_doubt == Some(&true) && self.already_pending.is_empty());
        let failed =
            outcomes.iter().filter(|loss| !loss.pending.is_empty() || !self.already_pending.is_empty()).count();
        let unit = unit_of_work(self.context.profile.platform());
        let mut headline = match &worst {
            None => format!(
                "Cannot tell whether it survives losing a {noun}: the input does not show every {unit} and its rules."
            ),
            Some(_) if !self.already_pending.is_empty() => {
                format!("Even with no {noun} lost, {} would be Pending.", counted(self.already_pending.len(), unit))
            }
            Some(worst) if is_in_doubt => format!(
                "Cannot tell whether it survives losing {}: the input does not show where the claims of {} can go.",
                worst.name,
                counted(worst.pending.len(), unit)
            ),
            Some(worst) if failed == 0 => format!(
                "It survives losing any one {noun}. Losing {} moves the most, {}.",
                worst.name,
                counted(worst.displaced, unit)
            ),
            Some(worst) => format!(
                "Losing {} would leave {} of its {} Pending. {failed} of {} cannot be lost.",
                worst.name,
                worst.pending.len(),
                counted(worst.displaced, unit),
                counted(outcomes.len(), noun)
            ),
        };
        if let Some(worst) = &mut worst {
            worst.pending.extend_from_slice(&self.already_pending);
            let movable = self.context.cluster.templates.iter().filter(|template| !template.is_node_bound());
            if let Some(uses) = movable.filter_map(|template| template.unmodelled_features().first().copied()).min() {
                headline += &format!(" Some {unit}s use {uses}, which is not modelled and may keep them from moving.");
            }
            let has_volumes =
                |pod: &Arc<Pod>| pod.claims.iter().any(Claim::is_for_volume) || pod.template.has_unnamed_volume_claim();
            let snapshot = &self.context.snapshot;
            if failed == 0 && snapshot.facts().objects.volumes.is_empty() && snapshot.pods().iter().any(has_volumes) {
                headline += " The input has no volumes, so each is taken to stay in its pod's zone.";
            }
        }
        Survival {
            survives: (worst.is_some() && !is_in_doubt).then_some(failed == 0),
            headline,
            losses_tried: outcomes.len(),
            losses_failed: failed,
            worst,
        }
    }
}

fn losses_in(cluster: &Cluster) -> Vec<(Name, Vec<usize>)> {
    let mut nodes = Vec::new();
    let mut zones: Vec<(Name, Vec<usize>)> = Vec::new();
    for (position, node) in cluster.nodes.iter().enumerate() {
        nodes.push((node.name.clone(), vec![position]));
        let Some(zone) = node.zone() else { continue };
        match zones.iter_mut().find(|(name, _)| name == zone) {
            Some((_, members)) => members.push(position),
            None => zones.push((zone.clone(), vec![position])),
        }
    }
    nodes.append(&mut zones);
    nodes
}

/// The workloads' replicas as bound pods, and the names of those that found no node.
fn place_workloads(question: &Question) -> (Vec<Arc<Pod>>, Vec<String>) {
    let problem = question.workloads_problem(Outlook::Cautious);
    let attempt = problem.attempt(Evicting::Nobody, Extent::Whole);
    let mut placed = Vec::new();
    let mut unplaced = Vec::new();
    for ((group, nodes), &wanted) in problem.groups.iter().zip(&attempt.placed).zip(&attempt.wanted) {
        let kind = if group.layout == Layout::EachNode { Kind::DaemonSet } else { Kind::Other };
        let owner = Some(Owner { kind, name: group.name.clone() });
        let template = Arc::new(Template { owner, ..Template::clone(group.template()) });
        let replica = group.replica();
        let has_same_total = replica.footprint.requests() == *group.requests();
        let footprint =
            Arc::new(if has_same_total { replica.footprint.clone() } else { Footprint::of(group.requests().clone()) });
        let claims = replica.claims;
        // A StatefulSet's replica finds its claims by its ordinal.
        let first_number = match replica.origin {
            Origin::Workload(_, workload) if workload.kind == Kind::StatefulSet && !claims.is_empty() => {
                workload.first_ordinal as usize
            }
            _ => 1,
        };
        for replica in 0..nodes.len().max(wanted as usize) {
            let node = nodes.get(replica).map(|&node| problem.context.cluster.names[node].clone());
            let pod = Pod {
                name: format!("{}-{}", group.name, replica + first_number).into(),
                id: Name::default(),
                template: template.clone(),
                footprint: footprint.clone(),
                claims: claims.to_vec(),
                status: PodStatus { node, ..PodStatus::default() },
            };
            if pod.status.node.is_some() {
                placed.push(Arc::new(pod));
            } else {
                unplaced.push(pod.full_name());
            }
        }
    }
    (placed, unplaced)
}
