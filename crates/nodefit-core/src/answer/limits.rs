//! How many and how large. A figure is given only when both ends of what is unknown agree on it.

use super::Hearing;
use crate::advice::{Ceiling, Sizer, container_ceiling, last_that_holds_near, most_writable};
use crate::fit::{Evicting, Layout, Outlook, Question, Trial, UNBOUNDED};
use crate::{ByResource, CPU, Ceilings, MAX_REPLICAS, MEMORY, Name, PODS, Planner, Ratio, Scenario, Verdict};

pub(super) struct Counts {
    pub max_replicas: Option<u64>,
    /// By node, as is `replicas`.
    pub feasible: Vec<bool>,
    pub replicas: Vec<Option<u64>>,
}

impl Counts {
    pub(super) fn new(planner: &Planner, question: &Question, hearing: &Hearing, verdict: Verdict) -> Self {
        let nodes = question.ground.cluster.nodes.len();
        let Some(focus) = question.focus() else {
            return Self { max_replicas: None, feasible: vec![false; nodes], replicas: vec![None; nodes] };
        };
        let look = |outlook: Outlook| {
            let trial = Trial::new(&question.ground, &question.asks, outlook);
            let is_counted = trial.lone_ask().is_some() || trial.asks[focus].layout == Layout::EachNode;
            let is_heard = hearing.trial.basis == trial.basis && hearing.trial.asks.len() == trial.asks.len();
            let heard = hearing.survey.as_ref().filter(|survey| is_heard && (survey.subject == focus || !is_counted));
            let fresh = heard.is_none().then(|| trial.survey(focus, is_counted || trial.fits()));
            let (feasible, by_node) = heard
                .or(fresh.as_ref())
                .map(|survey| (survey.feasible.clone(), survey.by_node.clone()))
                .unwrap_or_default();
            (feasible, if is_counted { by_node } else { most_beside_others(planner, question, outlook) })
        };
        let (feasible, sure) = look(Outlook::Cautious);
        let hoped = (question.outlooks().len() > 1).then(|| look(Outlook::Hopeful).1);
        let total = |by_node: &[u64]| by_node.iter().fold(0, |sum, copies| (sum + copies).min(UNBOUNDED));
        let (least, hoped) = (total(&sure), hoped.as_ref().unwrap_or(&sure));
        let stands_despite_gaps = least == 0 && verdict != Verdict::Unverified;
        let is_settled = least == total(hoped) && least < UNBOUNDED && (stands_despite_gaps || !question.has_gaps());
        let replicas = sure
            .iter()
            .zip(hoped)
            .map(|(&sure, &hoped)| ((sure == hoped || is_settled) && sure < UNBOUNDED).then_some(sure));
        Self { max_replicas: is_settled.then_some(least), feasible, replicas: replicas.collect() }
    }
}

/// By node, the most replicas of the focused workload at which everything is still placed.
fn most_beside_others(planner: &Planner, question: &Question, outlook: Outlook) -> Vec<u64> {
    let (mut scenario, focus) = (Scenario::clone(&question.ground.scenario), question.ground.scenario.focus_position());
    scenario
        .workloads
        .iter_mut()
        .for_each(|workload| workload.replicas = question.ground.scenario.replicas_of(workload));
    (scenario.growth, scenario.autoscale, scenario.workloads[focus].max_tasks) = (Ratio::ONE, false, None);
    let asked = i64::from(scenario.workloads[focus].replicas);
    let mut trial = |replicas: i64| {
        scenario.workloads[focus].replicas = replicas as u32;
        let question = Question::new(planner, scenario.clone().into()).ok()?;
        Some(Trial::new(&question.ground, &question.asks, outlook))
    };
    let mut fits = |replicas: i64| trial(replicas).is_some_and(|trial| trial.fits());
    let (low, high) = if fits(asked) { (asked, MAX_REPLICAS.into()) } else { (0, asked - 1) };
    let most = last_that_holds_near(low, high, &mut fits);
    let mut by_node = vec![0; question.ground.cluster.nodes.len()];
    if let Some(trial) = trial(most).filter(|_| most > 0) {
        let attempt = trial.attempt(Evicting::Nobody, false);
        let own = trial.asks.iter().zip(&attempt.landed).filter(|(ask, _)| ask.workload == Some(focus));
        own.flat_map(|(_, nodes)| nodes).take(most as usize).for_each(|&node| by_node[node] += 1);
    }
    by_node
}

pub(super) struct Sizes {
    pub ceiling: Ceilings,
    pub container_ceiling: Ceilings,
    pub nodes: ByResource<Name>,
}

impl Sizes {
    pub(super) fn new(question: &Question) -> Self {
        let ask = question.focus().map(|focus| &question.asks[focus]);
        let others = ask
            .iter()
            .flat_map(|ask| ask.demand.iter())
            .map(|(name, _)| name)
            .filter(|name| ![CPU, MEMORY, PODS].contains(&name.as_str()));
        let names: Vec<Name> = [CPU, MEMORY].map(Name::new_static).into_iter().chain(others.cloned()).collect();
        let mut found: Vec<Option<Ceiling>> = vec![None; names.len()];
        if let Some(focus) = question.focus().filter(|_| question.is_sizable()) {
            for &outlook in question.outlooks() {
                let trial = question.trial(outlook);
                let state = trial.state();
                let sizer = Sizer::new(&trial, &state, focus);
                for (name, found) in names.iter().zip(&mut found) {
                    let most = most_writable(&*question.ground.rules, &trial.asks[focus].footprint, name);
                    let ceiling = || match (most?, sizer.ceiling(&trial.asks[focus].requests, name)?) {
                        (amount, by_room) if amount < by_room.amount => Some(Ceiling { amount, node: None }),
                        (_, by_room) => Some(by_room),
                    };
                    *found = match outlook {
                        Outlook::Cautious => ceiling(),
                        Outlook::Hopeful => {
                            found.filter(|sure| ceiling().is_some_and(|hoped| hoped.amount == sure.amount))
                        }
                    };
                }
            }
        }
        let sides = || names.iter().cloned().zip(found.iter().copied());
        let in_container = |name: &Name, ceiling: Option<Ceiling>| {
            container_ceiling(&*question.ground.rules, &ask?.footprint, name, ceiling?.amount)
        };
        Self {
            ceiling: sides().map(|(name, ceiling)| (name, ceiling.map(|ceiling| ceiling.amount))).collect(),
            container_ceiling: sides().map(|(name, ceiling)| (name.clone(), in_container(&name, ceiling))).collect(),
            nodes: sides()
                .filter_map(|(name, ceiling)| Some((name, question.ground.cluster.nodes[ceiling?.node?].name.clone())))
                .collect(),
        }
    }
}
