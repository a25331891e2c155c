//! The search for remedies, in steps of one trial.

use std::cell::Cell;
use std::rc::Rc;

use super::Estimates;
use super::node_autoscaler::as_higher_maximum;
use super::remedy::{Adviser, stages};
use super::search::Trials;
use crate::answer::{Answer, Shrink};
use crate::pausable::{Pausable, pause};
use crate::question::Evaluator;
use crate::report::Remedy;
use crate::scenario::Scenario;
use crate::scheduler::Outlook;

/// Finds [`Planner::remedies`](crate::Planner::remedies) a little at a time, so that a page can stay responsive.
#[doc(hidden)]
pub struct RemedySearch {
    /// Absent once it is over.
    work: Option<Pausable<Vec<Remedy>>>,
    trials_per_step: Rc<Cell<usize>>,
    found: Vec<Remedy>,
}

impl RemedySearch {
    /// `scenario` is the one that was asked, without the autoscaler's nodes. With no answer there is nothing to find.
    pub(crate) fn new(evaluator: Evaluator, scenario: Scenario, answer: Option<Rc<Answer>>) -> Self {
        let trials_per_step = Rc::new(Cell::new(1));
        let pace = trials_per_step.clone();
        let search = |answer: Rc<Answer>| async move { remedies(&evaluator, &scenario, &answer, &pace).await };
        Self { work: answer.map(search).map(Pausable::new), trials_per_step, found: Vec::new() }
    }

    /// Makes at most one trial. Returns whether the search is over.
    pub fn step(&mut self) -> bool {
        if let Some(found) = self.work.as_mut().and_then(Pausable::step) {
            (self.work, self.found) = (None, found);
        }
        self.work.is_none()
    }

    /// Does whatever work is left.
    pub fn finish(self) -> Vec<Remedy> {
        self.trials_per_step.set(usize::MAX);
        self.work.map_or(self.found, Pausable::finish)
    }
}

pub(super) async fn remedies(
    evaluator: &Evaluator,
    asked: &Scenario,
    answer: &Answer,
    trials_per_step: &Cell<usize>,
) -> Vec<Remedy> {
    let scenario = answer.autoscaled_scenario().unwrap_or(asked);
    let (other, trials, shrink) = (evaluator.for_other_edits(), Trials::default(), shrink_of_subject(answer).await);
    let mut found = Vec::new();
    for stage in stages(answer.summary().verdict) {
        loop {
            pause().await;
            trials.allow(trials_per_step.get());
            let (other, trials, shrink) = (&other, &trials, shrink.as_ref());
            let mut adviser = Adviser { evaluator, other, scenario, answer, trials, shrink, remedies: Vec::new() };
            stage(&mut adviser);
            if !trials.were_cut_short() {
                found.append(&mut adviser.remedies);
                break;
            }
        }
    }
    let prices = evaluator.prices(scenario);
    if answer.autoscaled_scenario().is_none() {
        for remedy in &mut found {
            let mut changed = scenario.clone();
            remedy.apply(&mut changed);
            remedy.monthly_cost_change_cents = prices.change_between(&scenario.edits, &changed.edits);
        }
        return found;
    }

    // The autoscaler answers each remedy with other nodes, so each is tried again with it.
    let mut checked = Vec::new();
    for remedy in found.into_iter().map(|remedy| as_higher_maximum(answer, remedy)) {
        let mut changed = asked.clone();
        remedy.apply(&mut changed);
        let scaled = Estimates::default().scaled(&other, &changed).await;
        if other.fits(&scaled) {
            let monthly_cost_change_cents = prices.change_between(&scenario.edits, &scaled.edits);
            checked.push(Remedy { monthly_cost_change_cents, ..remedy });
        }
    }
    checked
}

async fn shrink_of_subject(answer: &Answer) -> Option<Shrink> {
    let workload = answer.subject().filter(|_| answer.summary().verdict.is_refusal())?.workload?;
    let problem = answer.question().problem(Outlook::Cautious);
    Shrink::find(&problem, problem.groups.iter().position(|group| group.workload == Some(workload))?).await
}
