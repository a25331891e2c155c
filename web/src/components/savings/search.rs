//! Runs the search for savings in slices, again after each change that bears on it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use nodefit_core::{Savings, SavingsSearch, ScenarioError};
use yew::prelude::*;

use crate::deferred::Slices;
use crate::page::Page;
use crate::state::{ListPrices, Origin};

pub(crate) struct Planning {
    /// The best so far. While `is_stale`, it is for this cluster with earlier options.
    pub plan: Option<Rc<Savings>>,
    pub is_stale: bool,
    pub error: Option<String>,
    /// In percent. Absent once the search is over.
    pub progress: Option<usize>,
    pub is_cancelled: bool,
    pub set_cancelled: Callback<bool>,
}

struct Job {
    search: RefCell<SavingsSearch>,
    result: RefCell<Option<Result<Rc<Savings>, ScenarioError>>>,
    is_cancelled: Cell<bool>,
}

impl Job {
    /// Says whether there is more to do.
    fn step(&self) -> bool {
        let Some(result) = self.search.borrow_mut().step() else { return true };
        self.result.replace(Some(result.map(Rc::new)));
        false
    }
}

#[hook]
pub(crate) fn use_savings(page: &Page) -> Planning {
    let cluster = page.state.work.cluster.clone();
    // It holds the cluster, so that no other gets that one's address.
    let shown = use_memo(Rc::as_ptr(&cluster), |_| (cluster.clone(), RefCell::new(None)));
    // Prices decide which nodes go first, so the search waits for them.
    let can_start = cluster.origin != Origin::Awaited && !page.state.lacks_list_prices();
    let has_prices = matches!(page.state.list_prices, ListPrices::Loaded(_));
    let question = (Rc::as_ptr(&cluster), page.scenario().for_savings(), has_prices);
    let job = use_memo(question.clone(), |(_, scenario, _)| Job {
        search: RefCell::new(cluster.planner.savings_search(scenario)),
        result: RefCell::default(),
        is_cancelled: Cell::new(false),
    });
    let (is_cancelled, redraw) = (job.is_cancelled.get(), use_force_update());
    let (running, after_slice) = (job.clone(), redraw.clone());
    use_effect_with((question, can_start && !is_cancelled), move |&(_, may_run)| {
        let goes_on = may_run && running.result.borrow().is_none();
        let slices = goes_on.then(|| Slices::at_once(after_slice, Box::new(move || running.step())));
        move || drop(slices)
    });

    let (current, error, progress) = match &*job.result.borrow() {
        Some(Ok(plan)) => (Some(plan.clone()), None, None),
        Some(Err(error)) => (None, Some(error.to_string()), None),
        None => (job.search.borrow().so_far(), None, Some(job.search.borrow().percent_done())),
    };
    let is_stale = current.is_none();
    if current.is_some() || error.is_some() {
        shown.1.replace(current);
    }
    let set_cancelled = Callback::from(move |is_cancelled| {
        job.is_cancelled.set(is_cancelled);
        redraw.force_update();
    });
    Planning { plan: shown.1.borrow().clone(), is_stale, error, progress, is_cancelled, set_cancelled }
}
