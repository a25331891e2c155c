//! One scenario, evaluated. The summary is worked out at once, and each node's rows only when asked for.

mod levels;
mod limits;
mod nodes;
mod outcome;
mod query;
mod reduced;
mod sentences;
mod today;
mod warnings;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use self::limits::{Counts, Sizes};
use self::outcome::Outcome;
pub use self::query::{NodeFilter, NodeGroup, NodeGrouping, NodeQuery, NodeSort};
use self::today::Today;
pub(crate) use self::today::TodayCaches;
use crate::fit::{Ask, Judgement, Movable, Outlook, Question, Stock, Survey, Trial};
use crate::planner::plans;
use crate::rules::kubernetes::scheduler_message;
use crate::{Alternative, Name, Planner, Platform, ReasonDigest, ReasonSet, Scenario, ScenarioError, Summary, Verdict};

pub struct Answer {
    summary: Summary,
    question: Question,
    /// The ask that reasons and remedies are about.
    subject: Option<Ask>,
    reasons: ReasonSet,
    counts: Counts,
    outcome: Outcome,
    /// The ledgers that rows have needed so far.
    stocks: RefCell<Vec<Rc<Stock>>>,
    /// The pods that the workload may evict.
    evictable: OnceCell<Rc<Movable>>,
}

/// What the nodes say at best, so that every reason in it is proved.
struct Hearing {
    trial: Trial,
    survey: Option<Survey>,
}

impl Hearing {
    fn new(question: &Question, judgement: Judgement) -> Self {
        let trial = question.trial(question.outlooks().last().copied().unwrap_or(Outlook::Cautious));
        let stranded = trial.asks.len() - question.asks.len();
        let chosen = question.focus().map(|focus| stranded + focus).or((stranded > 0).then_some(0));
        Self { survey: chosen.map(|chosen| trial.survey(chosen, judgement.seen == Verdict::Fits)), trial }
    }

    fn subject(&self) -> Option<&Ask> {
        Some(&self.trial.asks[self.survey.as_ref()?.subject])
    }

    fn digest(&self) -> ReasonDigest {
        self.survey.as_ref().map(|survey| survey.reasons.digest()).unwrap_or_default()
    }

    fn scheduler_message(&self) -> Option<String> {
        let ground = &self.trial.ground;
        let survey = self
            .survey
            .as_ref()
            .filter(|survey| survey.reasons.main().is_none() && !survey.feasible.contains(&true))?;

        let template = &self.subject()?.template;
        (ground.rules.platform() == Platform::Kubernetes)
            .then(|| scheduler_message(&ground.cluster.nodes, template, survey.reasons.iter()))
    }
}

impl Answer {
    pub(crate) fn new(planner: &Planner, scenario: &Scenario) -> Result<Self, ScenarioError> {
        let question = planner.question(scenario)?;
        let judgement = question.judge();
        let hearing = Hearing::new(&question, judgement);
        let outcome = Outcome::new(&question, judgement);
        let counts = Counts::new(planner, &question, &hearing, judgement.verdict);
        let sizes = Sizes::new(&question);

        let today = Today::new(planner, scenario, &question.ground.scenario, judgement.verdict)?;
        let mut summary = Summary {
            platform: question.ground.rules.platform(),
            verdict: judgement.verdict,
            verdict_today: today.verdict,
            headline: String::new(),
            detail: String::new(),
            proof: judgement.verdict.is_refusal().then(|| question.proof(&hearing.trial, judgement.verdict)),
            max_replicas: counts.max_replicas,
            scheduler_message: hearing.scheduler_message(),
            preemption: outcome.preemption(&question),
            waits_for: outcome.waits_for.clone(),
            ceiling: sizes.ceiling,
            container_ceiling: sizes.container_ceiling,
            ceiling_nodes: sizes.nodes,
            requests_today: today.requests,
            workloads: outcome.workloads(&question),
            displaced: question.edited.displaced.clone(),
            pools: outcome::pools(&question),
            reasons: hearing.digest(),
            alternatives: alternatives(planner, scenario, &question)?,
            warnings: Vec::new(),
        };
        summary.warnings = warnings::collect(&question, &hearing, &outcome, &summary, today.without_policy);
        summary.headline = sentences::headline(&question, &hearing, &summary);
        summary.detail = sentences::detail(&hearing, &summary, judgement);
        summary.displaced.iter_mut().for_each(|displaced| outcome.move_rescued(&question, displaced));
        let (subject, stocks, evictable) = (hearing.subject().cloned(), RefCell::default(), OnceCell::new());
        let reasons = hearing.survey.map(|survey| survey.reasons).unwrap_or_default();
        Ok(Self { summary, question, subject, reasons, counts, outcome, stocks, evictable })
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn reasons(&self) -> &ReasonSet {
        &self.reasons
    }

    /// The nodes after the scenario's edits. Other methods take a position below this.
    pub fn node_count(&self) -> usize {
        self.question.ground.cluster.nodes.len()
    }

    /// The nodes that take the first replica now, in input order.
    pub fn feasible_nodes(&self) -> Vec<Name> {
        let nodes = self.question.ground.cluster.nodes.iter().zip(&self.counts.feasible);
        nodes.filter(|(_, is_feasible)| **is_feasible).map(|(node, _)| node.name.clone()).collect()
    }

    pub fn feasible_count(&self) -> usize {
        self.counts.feasible.iter().filter(|&&is_feasible| is_feasible).count()
    }

    pub(crate) fn question(&self) -> &Question {
        &self.question
    }

    pub(crate) fn subject(&self) -> Option<&Ask> {
        self.subject.as_ref()
    }
}

/// Each plan up to the one that fits, with its own reasons.
fn alternatives(planner: &Planner, scenario: &Scenario, chosen: &Question) -> Result<Vec<Alternative>, ScenarioError> {
    let has_choice = |ask: &&Ask| ask.workload.is_some_and(|at| !scenario.workloads[at].alternatives.is_empty());
    let mut tried: Vec<Alternative> = Vec::new();
    if !chosen.asks.iter().any(|ask| has_choice(&ask)) {
        return Ok(tried);
    }
    for plan in plans(scenario) {
        let is_chosen = plan == chosen.ground.scenario && !tried.iter().any(|earlier| earlier.chosen);
        let question = Question::new(planner, plan)?;
        let judgement = question.judge();
        tried.push(Alternative {
            requests: question.asks.iter().filter(has_choice).map(|ask| (&ask.requests).into()).collect(),
            verdict: judgement.verdict,
            chosen: is_chosen,
            reasons: Hearing::new(&question, judgement).digest(),
        });
        if judgement.verdict == Verdict::Fits {
            break;
        }
    }
    Ok(tried)
}
