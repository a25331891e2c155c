//! The handle that every view gets: what to show, and how to change it.

use std::rc::Rc;
use std::sync::Arc;

use nodefit_core::{Platform, Scenario, Snapshot};
use yew::prelude::*;

use crate::host::{Host, Options};
use crate::state::{Action, Cluster, State};
use crate::ui;

/// Cheap to clone. Two are equal when they come from one render of the app.
#[derive(Clone)]
pub(crate) struct Page(Rc<Parts>);

pub(crate) struct Parts {
    pub host: Host,
    pub options: Rc<Options>,
    pub state: UseReducerHandle<State>,
}

/// For a view that needs hooks, and so is a component.
#[derive(PartialEq, Properties)]
pub(crate) struct PageProps {
    pub page: Page,
}

impl PartialEq for Page {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl std::ops::Deref for Page {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Page {
    pub(crate) fn new(parts: Parts) -> Self {
        Self(Rc::new(parts))
    }

    pub(crate) fn cluster(&self) -> &Cluster {
        &self.state.work.cluster
    }

    pub(crate) fn snapshot(&self) -> &Arc<Snapshot> {
        &self.cluster().snapshot
    }

    pub(crate) fn scenario(&self) -> &Rc<Scenario> {
        &self.state.work.scenario
    }

    pub(crate) fn platform(&self) -> Platform {
        self.snapshot().platform()
    }

    /// For a button: each click is one step to undo.
    pub(crate) fn edit(&self, change: impl Fn(&mut Scenario) + 'static) -> Callback<()> {
        self.editor(None, Rc::new(move |scenario, ()| change(scenario)))
    }

    /// For a list or a checkbox: each choice is one step to undo.
    pub(crate) fn choose<T: 'static>(&self, change: impl Fn(&mut Scenario, T) + 'static) -> Callback<T> {
        self.editor(None, Rc::new(change))
    }

    /// For a slider or a text box: a run of values from one `control` is one step to undo.
    pub(crate) fn adjust<T: 'static>(
        &self,
        control: &'static str,
        change: impl Fn(&mut Scenario, T) + 'static,
    ) -> Callback<T> {
        self.editor(Some(control), Rc::new(change))
    }

    fn editor<T: 'static>(&self, control: Option<&'static str>, change: Change<T>) -> Callback<T> {
        let dispatcher = self.state.dispatcher();
        Callback::from(move |value| {
            let change = change.clone();
            dispatcher.dispatch(Action::Edit { control, change: Box::new(move |scenario| change(scenario, value)) });
        })
    }

    pub(crate) fn act(&self, action: impl Fn() -> Action + 'static) -> Callback<()> {
        let dispatcher = self.state.dispatcher();
        Callback::from(move |()| dispatcher.dispatch(action()))
    }

    /// A section that opens. Its body is made only while it is open. `in_use` marks one that hides a setting.
    pub(crate) fn disclosure(&self, title: &'static str, in_use: bool, body: &dyn Fn() -> Vec<Html>) -> Html {
        let open = self.state.open.contains(&title);
        let onclick = self.act(move || Action::Toggle(title)).reform(|event: MouseEvent| event.prevent_default());
        html! {
            <details class="disclosure" {open}>
                <summary {onclick}>{ title }{ ui::when(in_use, &|| ui::text("span", "tag accent", "in use")) }</summary>
                { ui::when(open, &|| ui::div("stack", body())) }
            </details>
        }
    }

    /// Whether the element shows this panel. The compact form has only the `essential` ones, unless it names others.
    pub(crate) fn shows(&self, panel: &str, essential: bool) -> bool {
        self.options.shows_panel(panel, essential || !self.options.compact)
    }
}

type Change<T> = Rc<dyn Fn(&mut Scenario, T)>;
