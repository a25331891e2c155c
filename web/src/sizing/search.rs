//! Runs the search off the page's thread, again after each change.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use nodefit_core::{Provider, Scenario};
use nodefit_render::SizingView;
use yew::prelude::*;

use crate::host::{Host, RunEvent, SizingRequest, Task, from_json, to_json};
use crate::ui::{self, Tone};

pub(super) const DEFAULT_PROVIDER: Provider = Provider::Eks;
/// Each search starts a worker, so a slider must rest this long first.
const SETTLE_MS: u32 = 80;

#[derive(Clone, Default)]
struct Run {
    /// The question that `answer` is to.
    asked: Option<Rc<Scenario>>,
    answer: Option<Result<Rc<SizingView>, String>>,
    is_over: bool,
}

pub(crate) struct Sizing {
    /// While `is_stale`, this is still the answer to an earlier question.
    pub answer: Option<Result<Rc<SizingView>, String>>,
    pub is_stale: bool,
    pub is_running: bool,
    cancel: Callback<()>,
    restart: Callback<()>,
}

impl Sizing {
    /// The answer, once every instance type has been ranked.
    pub(crate) fn finished(&self) -> Option<&SizingView> {
        let view = self.answer.as_ref()?.as_deref().ok()?;
        (!self.is_stale && view.progress[0] == view.progress[1]).then_some(view)
    }

    /// Progress, or why there is no whole answer.
    pub(crate) fn status(&self) -> Html {
        let view = self.answer.as_ref().and_then(|answer| answer.as_ref().ok()).filter(|_| !self.is_stale);
        let [done, total] = view.map_or([0, 1], |view| view.progress);
        match &self.answer {
            _ if self.is_running => {
                let bar = ui::progress("Ranking instance types", done as f64, total as f64);
                ui::div("row searching", vec![bar, ui::button("Cancel", "small", self.cancel.clone())])
            }
            Some(Err(error)) => ui::alert(vec![ui::plain(&format!("Cannot size this: {error}."))]),
            _ if done < total => {
                let words = format!("Stopped after {done} instance types, so a better one may be missing. ");
                ui::note(
                    Tone::Caution,
                    vec![ui::plain(&words), ui::button("Search again", "link", self.restart.clone())],
                )
            }
            _ => Html::default(),
        }
    }
}

/// With no scenario, nothing is fetched or run.
#[hook]
pub(crate) fn use_sizing(host: &Host, scenario: Option<Rc<Scenario>>) -> Sizing {
    let (run, redraw, attempt) = (use_mut_ref(Run::default), use_force_update(), use_state(|| 0));
    let work = use_mut_ref(|| (None::<Timeout>, None::<Task>));
    let update: Rc<dyn Fn(Run)> = {
        let run = run.clone();
        Rc::new(move |new| {
            run.replace(new);
            redraw.force_update();
        })
    };
    let (host, slot, on_run, is_first) = (host.clone(), work.clone(), update.clone(), run.borrow().asked.is_none());
    use_effect_with((scenario.clone(), *attempt), move |(scenario, _)| {
        if let Some(scenario) = scenario.clone() {
            let later = slot.clone();
            let begin = move || later.borrow_mut().1 = Some(start(&host, scenario, on_run));
            slot.borrow_mut().0 = Some(Timeout::new(if is_first { 0 } else { SETTLE_MS }, begin));
        }
        move || stop(&slot)
    });

    let Run { asked, answer, is_over } = run.borrow().clone();
    let is_stale = asked != scenario;
    let is_running = scenario.is_some() && (is_stale || !is_over);
    let (so_far, reset) = (answer.clone().filter(|_| !is_stale), update.clone());
    let cancel = move |()| {
        stop(&work);
        update(Run { asked: scenario.clone(), answer: so_far.clone(), is_over: true });
    };
    let restart = move |()| {
        reset(Run::default());
        attempt.set(*attempt + 1);
    };
    Sizing { answer, is_stale, is_running, cancel: cancel.into(), restart: restart.into() }
}

fn stop(work: &RefCell<(Option<Timeout>, Option<Task>)>) {
    drop(work.take());
}

fn start(host: &Host, scenario: Rc<Scenario>, update: Rc<dyn Fn(Run)>) -> Task {
    let mut question = Scenario::clone(&scenario);
    question.sizing.provider.get_or_insert(DEFAULT_PROVIDER);
    let read = |bytes: Vec<u8>| from_json(&bytes).map(Rc::new);
    let on_event = move |event| {
        let (answer, is_over) = match event {
            RunEvent::Progress(bytes) => (read(bytes), false),
            RunEvent::Done(bytes) => (read(bytes), true),
            RunEvent::Failed(message) => (Err(message.trim_end_matches('.').to_owned()), true),
        };
        update(Run { asked: Some(scenario.clone()), answer: Some(answer), is_over });
    };
    host.run_addon("sizing", to_json(&SizingRequest::Size(&question)).as_bytes(), on_event.into())
}
