//! Whether the cluster survives the loss of any one node or zone.

use std::rc::Rc;
use std::sync::Arc;

use crate::cluster::{Batch, place_again};
use crate::fit::{Ask, Basis, Evicting, Ground, Layout, Outlook, Question, State};
use crate::{
    Footprint, Kind, Loss, Name, Owner, Planner, Pod, PodStatus, Resilience, Resources, Scenario, ScenarioError,
    Survival, Template, counted,
};

/// About how many pods one step places again.
const PODS_PER_STEP: usize = 300;

/// Tries each loss in turn, a few at a time, so that a page can stay responsive.
pub struct ResilienceCheck {
    ground: Ground,
    /// Pods that are Pending before anything is lost.
    stranded: Vec<String>,
    is_known: bool,
    /// Each node, then each zone.
    losses: Vec<(Name, Vec<usize>)>,
    outcomes: Vec<Loss>,
}

impl Planner {
    /// Starts the check on the cluster as the scenario leaves it: edited, and with its workloads placed.
    pub fn resilience(&self, scenario: &Scenario) -> Result<ResilienceCheck, ScenarioError> {
        let question = self.question(scenario)?;
        let (placed, mut stranded) = placed_pods(&question);
        stranded.extend(question.edited.displaced.iter().flat_map(|displaced| displaced.pending.clone()));
        let base = self.ground(self.snapshot().platform(), question.ground.scenario.clone())?;
        let cluster = if placed.is_empty() {
            question.ground.cluster.clone()
        } else {
            Rc::new(question.ground.cluster.with(&placed))
        };
        // One ask that names every resource in use gives the ground all its ledgers.
        let mut in_use = Resources::default();
        cluster
            .residents
            .iter()
            .filter(|each| each.asks_for_more)
            .for_each(|each| in_use.raise_to(&cluster.pod(each).footprint.requests()));
        let ground =
            base.on(cluster, &[Ask::of_pod(&base, &Pod { footprint: Footprint::of(in_use).into(), ..Pod::default() })]);

        let nodes = &ground.cluster.nodes;
        let mut losses: Vec<_> = nodes.iter().enumerate().map(|(at, node)| (node.name.clone(), vec![at])).collect();
        for (at, zone) in nodes.iter().enumerate().filter_map(|(at, node)| Some((at, node.zone()?))) {
            match losses[nodes.len()..].iter_mut().find(|(name, _)| name == zone) {
                Some((_, members)) => members.push(at),
                None => losses.push((zone.clone(), vec![at])),
            }
        }
        let is_known = !question.has_gaps() && ground.knows_all_pods() && question.outlooks().len() == 1;
        Ok(ResilienceCheck { ground, stranded, is_known, losses, outcomes: Vec::new() })
    }
}

/// The workloads' replicas as bound pods, and the names of those that found no node.
fn placed_pods(question: &Question) -> (Vec<Arc<Pod>>, Vec<String>) {
    let trial = crate::fit::Trial::new(&question.ground, &question.asks, Outlook::Cautious);
    let attempt = trial.attempt(Evicting::Nobody, true);
    let (mut placed, mut unplaced) = (Vec::new(), Vec::new());
    for (at, ask) in trial.asks.iter().enumerate() {
        let kind = if ask.layout == Layout::EachNode { Kind::DaemonSet } else { Kind::Other };
        let template =
            Arc::new(Template { owner: Some(Owner { kind, name: ask.name.clone() }), ..(*ask.template).clone() });
        let footprint = Arc::new(Footprint::of(ask.requests.clone()));
        for number in 0..attempt.landed[at].len().max(attempt.wanted[at] as usize) {
            let node = attempt.landed[at].get(number).map(|&node| trial.ground.cluster.nodes[node].name.clone());
            let (name, status) =
                (format!("{}-{}", ask.name, number + 1).into(), PodStatus { node, ..PodStatus::default() });
            let pod =
                Pod { name, id: Name::default(), template: template.clone(), footprint: footprint.clone(), status };
            if pod.status.node.is_some() { placed.push(Arc::new(pod)) } else { unplaced.push(pod.full_name()) }
        }
    }
    (placed, unplaced)
}

impl ResilienceCheck {
    /// Does a short slice of the work. Returns whether all of it is done.
    pub fn step(&mut self) -> bool {
        let (cluster, intact) = (&self.ground.cluster, State::new(&self.ground, Basis::CAUTIOUS, i32::MIN));
        let mut work = 0;
        while self.is_known
            && work < PODS_PER_STEP
            && let Some((name, nodes)) = self.losses.get(self.outcomes.len())
        {
            let residents = nodes.iter().flat_map(|&node| cluster.residents_of(node)).map(|each| cluster.pod(each));
            let pods: Vec<_> =
                residents.filter(|pod| !pod.is_node_bound() && !pod.status.terminating).cloned().collect();
            let (displaced, mut state, mut batches) = (pods.len(), intact.clone(), Batch::all(&self.ground, pods));
            state.lose(nodes);
            place_again(&mut state, &mut batches, &mut |_, _| {});
            let pending = batches.iter().flat_map(|batch| &batch.pods).map(|pod| pod.full_name()).collect();
            self.outcomes.push(Loss { name: name.clone(), displaced, pending });
            work += displaced + 1;
        }
        !self.is_known || self.outcomes.len() == self.losses.len()
    }

    /// Losses tried, and losses in all.
    pub fn progress(&self) -> (usize, usize) {
        (self.outcomes.len(), self.losses.len())
    }

    /// Does whatever work is left.
    pub fn finish(mut self) -> Resilience {
        while !self.step() {}
        let nodes = self.ground.cluster.nodes.len();
        let (of_nodes, of_zones) = self.outcomes.split_at(nodes.min(self.outcomes.len()));
        Resilience {
            nodes: self.survival(of_nodes, "node"),
            zones: (self.losses.len() > nodes).then(|| self.survival(of_zones, "zone")),
        }
    }

    fn survival(&self, outcomes: &[Loss], noun: &str) -> Survival {
        let mut worst = outcomes.iter().rev().max_by_key(|loss| (loss.pending.len(), loss.displaced)).cloned();
        let failed = outcomes.iter().filter(|loss| !loss.pending.is_empty() || !self.stranded.is_empty()).count();
        let unit = crate::words::unit_of_work(self.ground.rules.platform());
        let mut headline = match &worst {
            None => format!(
                "Cannot tell whether it survives losing a {noun}: the input does not show every {unit} and its rules."
            ),
            Some(_) if !self.stranded.is_empty() => {
                format!("Even with no {noun} lost, {} would be Pending.", counted(self.stranded.len(), unit))
            }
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
        let movers = self.ground.cluster.templates.iter().filter(|template| !template.is_node_bound());
        if let Some(uses) = movers.filter_map(|template| template.unmodelled.first()).min().filter(|_| worst.is_some())
        {
            headline += &format!(" Some {unit}s use {uses}, which is not modelled and may keep them from moving.");
        }
        worst.iter_mut().for_each(|worst| worst.pending.extend_from_slice(&self.stranded));
        Survival {
            survives: worst.is_some().then_some(failed == 0),
            headline,
            losses_tried: outcomes.len(),
            losses_failed: failed,
            worst,
        }
    }
}
