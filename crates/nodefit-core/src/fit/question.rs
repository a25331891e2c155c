//! A scenario made ready for the fit loop.

use std::rc::Rc;

use super::matching::needs_missing_namespaces;
use super::{Ask, Counter, Ground, Layout, Outlook, Trial};
use crate::cluster::{Edited, Target};
use crate::rules::Admission;
use crate::{MAX_REPLICAS, Planner, Scenario, ScenarioError, Verdict, Warning, Workload};

/// How many kinds of stranded pod are tried with preemption and waiting. Past that, the cluster is over-committed.
const MOST_STRANDED: usize = 50;

pub(crate) struct Question {
    pub ground: Ground,
    pub edited: Rc<Edited>,
    /// The workloads' asks. A rolling update has two.
    pub asks: Vec<Ask>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// The outlook that best explains the verdict.
    pub outlook: Outlook,
    /// The verdict under that outlook alone, which is never unverified.
    pub seen: Verdict,
}

impl Question {
    pub(crate) fn new(planner: &Planner, scenario: Rc<Scenario>) -> Result<Self, ScenarioError> {
        let asked = scenario
            .workloads
            .iter()
            .map(|workload| u64::from(scenario.replicas_of(workload)) + u64::from(workload.surge));
        if asked.sum::<u64>() > MAX_REPLICAS.into() {
            return Err(ScenarioError::TooManyReplicas);
        }
        let mut ground = planner.ground(planner.platform(&scenario), scenario.clone())?;
        let targets = scenario
            .workloads
            .iter()
            .map(|workload| planner.target_of(workload, &*ground.rules))
            .collect::<Result<Vec<_>, _>>()?;
        let at_once = scenario.workloads.iter().zip(&targets).filter(|(workload, _)| !is_rolling(workload));
        let edited = planner.edited(&scenario, at_once.filter_map(|(_, target)| target.clone()).collect())?;
        ground.cluster = edited.cluster.clone();
        let mut question = Self { ground, edited, asks: Vec::new(), warnings: Vec::new() };
        for (position, (workload, target)) in scenario.workloads.iter().zip(targets).enumerate() {
            question.add(position, workload, target);
        }
        Ok(question)
    }

    fn add(&mut self, position: usize, workload: &Workload, target: Option<Target>) {
        let mut admission = Admission::of(workload);
        self.ground.rules.admit(workload, &mut admission);
        self.check_knowledge(workload, &mut admission);
        self.warnings.append(&mut admission.warnings);
        let mut ask = Ask::of_workload(&self.ground, position, workload, admission);
        match target.filter(|_| is_rolling(workload)) {
            // The first step runs the surge beside all old replicas, and the last all new ones beside a surge of old.
            Some(target) => {
                let surge = workload.surge.min(ask.replicas);
                let mut rest = Ask { release: Some((target, surge)), ..ask.clone() };
                rest.set_replicas(ask.replicas - surge);
                ask.set_replicas(surge);
                self.asks.extend([ask, rest]);
            }
            None if ask.layout == Layout::EachNode => {
                self.asks.extend(std::iter::repeat_n(ask, 1 + usize::from(workload.surge > 0)))
            }
            None => {
                ask.replicas += workload.surge;
                ask.most = ask.most.max(ask.replicas);
                self.asks.push(ask);
            }
        }
    }

    /// Rules about other pods cannot be checked against pods that the snapshot does not show.
    fn check_knowledge(&self, workload: &Workload, admission: &mut Admission) {
        let (template, name) = (&admission.template, &workload.name);
        let mut terms = template.pod_affinity.iter().chain(&template.pod_anti_affinity);
        let facts = self.ground.snapshot.facts();
        let doubt = if template.opaque {
            Warning::new("rules-unknown", format!("The input does not show the placement rules of {name}."))
        } else if template.reads_other_pods() && !self.ground.knows_all_pods() {
            let message = format!(
                "{name} has host ports or rules about other pods, and the input does not show the pods' labels and ports."
            );
            Warning::new("pod-labels-unknown", message)
        } else if terms.any(|term| {
            term.namespace_selector.as_ref().is_some_and(|selector| needs_missing_namespaces(facts, selector))
        }) {
            let message = format!(
                "{name} selects namespaces by label, and the snapshot has none. Add `kubectl get namespaces -o json`."
            );
            Warning::new("namespaces-unknown", message)
        } else {
            return;
        };
        admission.unsure = true;
        admission.warnings.push(doubt);
    }

    /// The position in `asks` of the focused workload's last ask.
    pub(crate) fn focus(&self) -> Option<usize> {
        let focus = self.ground.scenario.focus_position();
        self.asks.iter().rposition(|ask| ask.workload == Some(focus))
    }

    /// Everything that must find a node: stranded pods, then the workloads.
    pub(crate) fn trial(&self, outlook: Outlook) -> Trial {
        let stranded = self.edited.stranded.iter().take(MOST_STRANDED).map(|batch| &batch.ask);
        Trial::new(&self.ground, &stranded.chain(&self.asks).cloned().collect::<Vec<_>>(), outlook)
    }

    /// The outlooks that can differ, cautious first.
    pub(crate) fn outlooks(&self) -> &'static [Outlook] {
        let Trial { ground, asks, .. } = self.trial(Outlook::Hopeful);
        let is_asked =
            |resource: &str| asks.iter().any(|ask| ask.demand.get(resource).or(ask.pooled.get(resource)).is_some());
        let is_exact = ground.stocks.iter().all(|stock| stock.is_exact)
            && ground.pools.iter().all(|pool| pool.used.is_some() || !is_asked(&pool.name))
            && asks.iter().all(|ask| !ask.unsure && !ground.screen(&ask.template).has_unknown);
        if is_exact { &[Outlook::Cautious] } else { &[Outlook::Cautious, Outlook::Hopeful] }
    }

    /// Whether something is missing that could take room on any node.
    pub(crate) fn has_gaps(&self) -> bool {
        self.edited.incomplete || !self.ground.snapshot.facts().gaps.is_empty()
    }

    /// Whether some size of the workloads could be said to fit.
    pub(crate) fn is_sizable(&self) -> bool {
        !self.has_gaps() && self.edited.stranded.is_empty()
    }

    /// Whether it is sure to fit now.
    pub(crate) fn fits(&self) -> bool {
        self.is_sizable() && self.trial(Outlook::Cautious).fits()
    }

    /// For one workload alone: no order places more replicas than this.
    pub(crate) fn room(&self) -> Option<u64> {
        let trial = self.trial(Outlook::Cautious);
        let (ask, state) = (trial.lone_ask().filter(|_| self.is_sizable())?, trial.state());
        let counter = Counter::new(&state, state.seat(ask));
        Some(counter.bound(&counter.slots(&counter.seat.needs)))
    }

    pub(crate) fn judge(&self) -> Judgement {
        let judge = |outlook| match self.trial(outlook).verdict() {
            verdict if self.edited.stranded.len() > MOST_STRANDED && !verdict.is_refusal() => Verdict::OverCommitted,
            verdict => verdict,
        };
        let cautious = judge(Outlook::Cautious);
        let (verdict, outlook, seen) =
            match (cautious != Verdict::Fits && self.outlooks().len() > 1).then(|| judge(Outlook::Hopeful)) {
                None => (cautious, Outlook::Cautious, cautious),
                Some(hopeful) if hopeful.is_refusal() => (hopeful, Outlook::Hopeful, hopeful),
                Some(hopeful) if hopeful == cautious => (cautious, Outlook::Cautious, cautious),
                Some(hopeful) => (Verdict::Unverified, Outlook::Hopeful, hopeful),
            };
        // Pods whose rules are unknown may be stranded only because they were placed without them.
        let is_guess = self.edited.incomplete && self.edited.stranded.iter().any(|batch| batch.ask.template.opaque);
        // The nodes that its rules ask for may be among those that were not read.
        let may_be_unread = verdict == Verdict::Blocked && !self.ground.snapshot.facts().gaps.is_empty();
        let is_open = may_be_unread || self.has_gaps() && (!verdict.is_refusal() || is_guess);
        Judgement { verdict: if is_open { Verdict::Unverified } else { verdict }, outlook, seen }
    }
}

fn is_rolling(workload: &Workload) -> bool {
    workload.surge > 0 && workload.kind != crate::Kind::DaemonSet
}
