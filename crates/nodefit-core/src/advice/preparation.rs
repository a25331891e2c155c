//! The slow work before a scenario can be answered: its edits' rehearsal, and the node autoscaler's search.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use super::node_autoscaler::{Autoscaled, autoscale};
use crate::answer::Answer;
use crate::changes::Progress;
use crate::pausable::{Pausable, finish, pause};
use crate::question::Evaluator;
use crate::scenario::{Scenario, ScenarioError};

/// The autoscaler's estimate for the latest scenario that asked for one.
#[derive(Clone, Default)]
pub(crate) struct Estimates(Rc<RefCell<Option<(Scenario, Estimate)>>>);

type Estimate = Result<Rc<Autoscaled>, ScenarioError>;

impl Estimates {
    async fn of(self, evaluator: Evaluator, scenario: Scenario) -> Estimate {
        if let Some((_, known)) = self.0.borrow().as_ref().filter(|(asked, _)| *asked == scenario) {
            return known.clone();
        }
        let estimate = autoscale(evaluator, scenario.clone()).await.map(Rc::new);
        self.0.replace(Some((scenario, estimate.clone())));
        estimate
    }

    fn finished(&self, evaluator: &Evaluator, scenario: &Scenario) -> Estimate {
        finish(self.clone().of(evaluator.sharing_edits(), scenario.clone()))
    }

    /// The scenario with the autoscaler's nodes among its edits. One that cannot be asked is left as it is.
    pub(crate) fn scaled<'a>(&self, evaluator: &Evaluator, scenario: &'a Scenario) -> Cow<'a, Scenario> {
        match scenario.node_autoscaler.then(|| self.finished(evaluator, scenario)) {
            Some(Ok(autoscaled)) => Cow::Owned(autoscaled.scenario.clone()),
            _ => Cow::Borrowed(scenario),
        }
    }

    pub(crate) fn answer(&self, evaluator: &Evaluator, scenario: &Scenario) -> Result<Answer, ScenarioError> {
        if !scenario.node_autoscaler {
            return Answer::new(evaluator, scenario);
        }
        let autoscaled = self.finished(evaluator, scenario)?;
        Ok(Answer::new(evaluator, &autoscaled.scenario)?.with_autoscaler(autoscaled.estimate.clone()))
    }
}

/// An answer that is worked out a little at a time, so that a page can stay responsive. Dropping it stops the work.
#[doc(hidden)]
pub struct Preparation {
    work: Pausable<Result<Answer, ScenarioError>>,
    progress: Rc<Progress>,
}

impl Preparation {
    pub(crate) fn new(evaluator: Evaluator, estimates: Estimates, scenario: Scenario) -> Self {
        let progress = evaluator.progress.clone();
        let work = async move {
            let mut autoscaled = None;
            if scenario.node_autoscaler {
                autoscaled = Some(estimates.of(evaluator.sharing_edits(), scenario.clone()).await?);
            }
            let scenario = autoscaled.as_ref().map_or(&scenario, |autoscaled| &autoscaled.scenario);
            for scenario in [&Scenario { policy: scenario.policy.today(), ..scenario.clone() }, scenario] {
                while !evaluator.prepare(scenario) {
                    pause().await;
                }
            }
            let answer = Answer::in_steps(&evaluator, scenario).await?;
            Ok(match &autoscaled {
                Some(autoscaled) => answer.with_autoscaler(autoscaled.estimate.clone()),
                None => answer,
            })
        };
        Self { work: Pausable::new(work), progress }
    }

    /// Gives the answer once there is one, and must not be called after that.
    pub fn step(&mut self) -> Option<Result<Answer, ScenarioError>> {
        self.work.step()
    }

    /// The nodes of an upgrade that have been rehearsed, and how many it has. Both are 0 for other work.
    pub fn progress(&self) -> (usize, usize) {
        (self.progress.done.get().min(self.progress.total.get()), self.progress.total.get())
    }
}
