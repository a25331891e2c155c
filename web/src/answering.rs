//! The answer to the question on show. On a large cluster it can take seconds, so it is worked out in slices.

use std::cell::RefCell;
use std::rc::Rc;

use nodefit_core::{Answer, Preparation, ScenarioError};
use yew::prelude::*;

use crate::deferred::{SMALL_INSTALL_WORKLOADS, Slices, has_many_pods, is_large, work_for};
use crate::state::Work;

/// How long a render waits for the answer. Most come well within it, and are drawn in the same frame as their question.
const WAIT_MS: f64 = 40.0;

pub(crate) enum Outcome {
    Answered(Rc<Answer>),
    CannotBeAsked(ScenarioError),
    Unfinished,
}

impl Outcome {
    fn of(result: Result<Answer, ScenarioError>) -> Self {
        result.map_or_else(Self::CannotBeAsked, |answer| Self::Answered(Rc::new(answer)))
    }

    pub(crate) fn answer(&self) -> Option<&Rc<Answer>> {
        if let Self::Answered(answer) = self { Some(answer) } else { None }
    }
}

/// An answer that is not there yet.
pub(crate) struct Unfinished {
    /// An upgrade's nodes that have been rehearsed, and how many it has. Other work has none.
    pub progress: (usize, usize),
    pub is_cancelled: bool,
    pub set_cancelled: Callback<bool>,
}

struct Job {
    outcome: Rc<Outcome>,
    /// Absent once there is an outcome.
    preparation: Option<Preparation>,
}

impl Job {
    fn start(work: &Work, is_sliding: bool) -> Self {
        let planner = &work.cluster.planner;
        if !is_large(work) {
            return Self { outcome: Rc::new(Outcome::of(planner.evaluate(&work.scenario))), preparation: None };
        }
        let mut job =
            Self { outcome: Rc::new(Outcome::Unfinished), preparation: Some(planner.preparation(&work.scenario)) };
        // Waiting for these would be in vain, and would only add to the render's time. A slider finds its edits made.
        let has_slow_edits = !work.scenario.edits.is_empty() && has_many_pods(work) && !is_sliding;
        if !has_slow_edits && work.scenario.workloads.len() <= SMALL_INSTALL_WORKLOADS {
            work_for(WAIT_MS, &mut || job.step());
        }
        job
    }

    /// Says whether there is more to do.
    fn step(&mut self) -> bool {
        if let Some(result) = self.preparation.as_mut().and_then(Preparation::step) {
            *self = Self { outcome: Rc::new(Outcome::of(result)), preparation: None };
        }
        self.preparation.is_some()
    }
}

#[hook]
pub(crate) fn use_answer(work: &Work, is_sliding: bool) -> (Rc<Outcome>, Option<Unfinished>) {
    let job = use_memo(work.clone(), |work| RefCell::new(Job::start(work, is_sliding)));
    // It belongs to one question, so the next starts by itself.
    let cancelled = use_memo(work.clone(), |_| RefCell::new(false));
    let (is_cancelled, redraw) = (*cancelled.borrow(), use_force_update());
    let (running, after_slice) = (job.clone(), redraw.clone());
    use_effect_with((work.clone(), is_cancelled), move |_| {
        let goes_on = !is_cancelled && running.borrow().preparation.is_some();
        let slices = goes_on.then(|| Slices::at_once(after_slice, Box::new(move || running.borrow_mut().step())));
        move || drop(slices)
    });
    let set_cancelled = Callback::from(move |is_cancelled| {
        cancelled.replace(is_cancelled);
        redraw.force_update();
    });
    let Job { outcome, preparation } = &*job.borrow();
    let progress = preparation.as_ref().map(Preparation::progress);
    (outcome.clone(), progress.map(|progress| Unfinished { progress, is_cancelled, set_cancelled }))
}
