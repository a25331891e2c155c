//! A scenario's answer, after the node autoscaler's search if it asks for one.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::node_autoscaler::{Autoscaled, autoscale};
use crate::answer::Answer;
use crate::changes::Progress;
use crate::pausable::Pausable;
use crate::question::Evaluator;
use crate::scenario::{Scenario, ScenarioError};

/// A page asks about a few scenarios in turn: with its workload, without it, and at its largest size.
const ESTIMATES_KEPT: usize = 4;

/// The autoscaler's estimates for the latest scenarios that asked for one.
#[derive(Clone, Default)]
pub(crate) struct Estimates(Rc<RefCell<VecDeque<(Scenario, Estimate)>>>);

type Estimate = Result<Rc<Autoscaled>, ScenarioError>;

impl Estimates {
    async fn of(&self, evaluator: &Evaluator, scenario: &Scenario) -> Estimate {
        if let Some((_, known)) = self.0.borrow().iter().find(|(asked, _)| asked == scenario) {
            return known.clone();
        }
        // Boxed, since the work holds a whole answer's state, and most scenarios have no autoscaler.
        let estimate = Box::pin(autoscale(evaluator.sharing_edits(), scenario.clone())).await.map(Rc::new);
        let mut known = self.0.borrow_mut();
        known.push_front((scenario.clone(), estimate.clone()));
        known.truncate(ESTIMATES_KEPT);
        estimate
    }

    /// The scenario with the autoscaler's nodes among its edits. One that cannot be asked is left as it is.
    pub(crate) async fn scaled(&self, evaluator: &Evaluator, scenario: &Scenario) -> Scenario {
        if scenario.node_autoscaler
            && let Ok(autoscaled) = self.of(evaluator, scenario).await
        {
            return autoscaled.scenario.clone();
        }
        scenario.clone()
    }

    pub(crate) async fn answer(&self, evaluator: &Evaluator, scenario: &Scenario) -> Result<Answer, ScenarioError> {
        if !scenario.node_autoscaler {
            return Answer::in_steps(evaluator, scenario).await;
        }
        let Autoscaled { scenario, estimate } = &*self.of(evaluator, scenario).await?;
        Ok(Answer::in_steps(evaluator, scenario).await?.with_autoscaler(scenario.clone(), estimate.clone()))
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
        let work = async move { estimates.answer(&evaluator, &scenario).await };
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
