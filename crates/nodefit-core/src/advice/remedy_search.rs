//! The search for remedies, in steps of one trial.

use super::Estimates;
use super::node_autoscaler::as_higher_maximum;
use super::remedy::{Adviser, Tried, stages};
use super::search::Trials;
use crate::answer::Answer;
use crate::question::Evaluator;
use crate::report::Remedy;
use crate::scenario::{Change, Scenario};

/// Finds [`Planner::remedies`](crate::Planner::remedies) a little at a time, so that a page can stay responsive.
#[doc(hidden)]
pub struct RemedySearch {
    evaluator: Evaluator,
    other: Evaluator,
    /// With the autoscaler's nodes among its edits.
    scenario: Scenario,
    /// The scenario as it was asked, if that lets the autoscaler add nodes.
    unscaled: Option<Scenario>,
    /// There is none when nothing is to be searched for.
    answer: Option<Answer>,
    stage: usize,
    trials: Trials<Vec<Change>, Tried>,
    found: Vec<Remedy>,
}

impl RemedySearch {
    pub(crate) fn new(evaluator: Evaluator, scenario: Scenario, answer: Option<Answer>) -> Self {
        let other = evaluator.for_other_edits();
        Self {
            evaluator,
            other,
            scenario,
            unscaled: None,
            answer,
            stage: 0,
            trials: Trials::default(),
            found: Vec::new(),
        }
    }

    /// For an answer that `estimates` has given to this scenario.
    pub(crate) fn for_answer(
        evaluator: &Evaluator,
        estimates: &Estimates,
        scenario: &Scenario,
        answer: Option<Answer>,
    ) -> Self {
        let search = Self::new(evaluator.sharing_edits(), estimates.scaled(evaluator, scenario).into_owned(), answer);
        Self { unscaled: scenario.node_autoscaler.then(|| scenario.clone()), ..search }
    }

    /// Makes at most one trial. Returns whether the search is over.
    pub fn step(&mut self) -> bool {
        self.advance(1)
    }

    /// Does whatever work is left.
    pub fn finish(mut self) -> Vec<Remedy> {
        while !self.advance(usize::MAX) {}
        let (Some(unscaled), Some(answer)) = (&self.unscaled, &self.answer) else { return self.found };
        // The autoscaler answers each remedy with other nodes, so each is tried again with it.
        let works = |remedy: &Remedy| {
            let mut changed = unscaled.clone();
            remedy.apply(&mut changed);
            self.other.fits(&Estimates::default().scaled(&self.other, &changed))
        };
        self.found.into_iter().map(|remedy| as_higher_maximum(answer, remedy)).filter(works).collect()
    }

    fn advance(&mut self, trials: usize) -> bool {
        let Some(answer) = &self.answer else { return true };
        let Some(stage) = stages(answer.summary().verdict).get(self.stage) else { return true };
        self.trials.allow(trials);
        let (evaluator, scenario, trials) = (&self.evaluator, &self.scenario, &self.trials);
        let mut adviser = Adviser { evaluator, other: &self.other, scenario, answer, trials, remedies: Vec::new() };
        stage(&mut adviser);
        if !self.trials.were_cut_short() {
            self.found.append(&mut adviser.remedies);
            self.stage += 1;
        }
        false
    }
}
