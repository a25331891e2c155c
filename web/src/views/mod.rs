//! The frame: a header, the strip that all views share, and one view, with its inputs beside its answer.

mod address;
mod changes;
mod cluster;
mod fit;
mod panels;
mod savings;
mod sizing;

use std::rc::Rc;

use nodefit_core::{Answer, Verdict};
use yew::prelude::*;

pub(crate) use self::address::{use_view_in_address, view_in_address};
use crate::components::header::{header, problem};
use crate::components::intake::drop_zone;
use crate::components::strip::strip;
use crate::host::Options;
use crate::loader::Target;
use crate::page::{Page, has_views};
use crate::state::{SLOW_REMEDIES, State, View, Wanted};
use crate::ui::use_held;

/// What the view on show needs from the engine.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Needs {
    /// Without it the engine is asked about the cluster and its what-ifs alone.
    pub workload: bool,
    pub advice: Wanted,
}

pub(crate) fn needs(state: &State, options: &Options) -> Needs {
    let slow_fixes = state.open.contains(&SLOW_REMEDIES);
    let wanted = |fixes, limits| Wanted { fixes, limits, slow_fixes: fixes && slow_fixes };
    match if has_views(options) { state.view } else { View::Fit } {
        View::Fit => Needs { workload: true, advice: wanted(true, true) },
        View::Changes => Needs { workload: state.open.contains(&changes::WITH_WORKLOAD), advice: wanted(true, false) },
        View::Cluster | View::Savings | View::Sizing => Needs { workload: false, advice: wanted(false, false) },
    }
}

/// Whether anything on show has a cost: the cluster, a what-if, or a remedy for a workload that does not fit.
pub(crate) fn shows_cost(state: &State, options: &Options, answer: Option<&Rc<Answer>>) -> bool {
    let scenario = &state.work.scenario;
    let is_short = answer.is_some_and(|answer| answer.summary().verdict != Verdict::Fits);
    has_views(options)
        && match state.view {
            View::Cluster | View::Savings => true,
            View::Fit | View::Changes => is_short || !scenario.edits.is_empty() || scenario.node_autoscaler,
            View::Sizing => false,
        }
}

pub(crate) fn frame(page: &Page) -> Html {
    let options = &page.options;
    let class = classes!(
        "app",
        options.dark.then_some("dark"),
        options.standalone.then_some("standalone"),
        options.compact.then_some("compact")
    );
    let view = page.view();
    let workspace = match view {
        None => panels::view(page),
        Some(View::Fit) => fit::view(page),
        Some(View::Cluster) => html! { <cluster::ClusterView page={page.clone()} /> },
        Some(View::Changes) => html! { <changes::ChangesView page={page.clone()} /> },
        Some(View::Savings) => html! { <savings::SavingsView page={page.clone()} /> },
        Some(View::Sizing) => sizing::view(page),
    };
    // The key keeps one view's boxes from being reused for another's.
    let name = view.map(View::label);
    let app = html! {
        <div {class}>
            { header(page) }
            <@{if options.standalone { "main" } else { "div" }} class="view">
                if view.is_some() {
                    { strip(page) }
                }
                { problem(page) }
                <div key={name.unwrap_or_default()} class="workspace" role={name.map(|_| "tabpanel")} aria-label={name}>
                    { workspace }
                </div>
            </@>
        </div>
    };
    if page.shows("cluster", true) { drop_zone(page, Target::Cluster, app) } else { app }
}

/// What shows the answer in detail. While the next is being worked out it stays, dimmed, so that the page does not jump.
fn details(page: &Page, cards: Html) -> Html {
    html! { <Held is_held={page.unfinished.is_some()} {cards} /> }
}

#[derive(PartialEq, Properties)]
struct HeldProps {
    is_held: bool,
    cards: Html,
}

#[function_component]
fn Held(props: &HeldProps) -> Html {
    let cards = use_held(props.is_held, || props.cards.clone());
    html! { <div class={classes!("details", props.is_held.then_some("stale"))} inert={props.is_held}>{ cards }</div> }
}

/// The two sides of a view. On a narrow screen the answer comes under the inputs.
fn columns(inputs: Html, answer: Html) -> Html {
    html! {
        <>
            <div class="column inputs">{ inputs }</div>
            <div class="column answer">{ answer }</div>
        </>
    }
}
