use yew::prelude::*;

use super::intake::read_status;
use super::plans::{storage_notice, work_buttons};
use super::site_links::SiteLinks;
use super::tabs::tab_button;
use crate::loader::Target;
use crate::page::Page;
use crate::state::{Action, View};
use crate::ui::{self, div};

pub(crate) fn header(page: &Page) -> Html {
    let history = &page.state.history;
    let undo = history.can_undo().then(|| page.act(|| Action::Undo));
    let redo = history.can_redo().then(|| page.act(|| Action::Redo));
    let tools = vec![
        ui::icon_button("Undo", "M5.5 3L2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7", undo),
        ui::icon_button("Redo", "M10.5 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9", redo),
        work_buttons(page, page.shows("share", page.calculator().is_some())),
    ];
    let is_standalone = page.options.standalone;
    let tab =
        |view: View| tab_button(view.label(), page.view() == Some(view), page.act(move || Action::ShowView(view)));
    html! {
        <@{if is_standalone { "header" } else { "div" }} class="masthead">
            if is_standalone {
                <div class="brand">
                    { ui::icon("M3 4.5h10M3 8h6M3 11.5h8") }
                    <h1>{ "nodefit " }<span>{ "for Kubernetes and Nomad" }</span></h1>
                    <p><span>{ "Capacity planning. " }</span>{ "Nothing leaves your browser." }</p>
                </div>
            }
            if page.view().is_some() {
                <div class="views" role="tablist" aria-label="Views">{ for View::ALL.map(tab) }</div>
            }
            if is_standalone {
                <SiteLinks />
            }
            { div("row tools", tools) }
        </@>
    }
}

/// What went wrong outside any one panel, or inside one that is not on show.
pub(crate) fn problem(page: &Page) -> Html {
    let dismiss = div("row", vec![ui::button("Dismiss", "small", page.act(|| Action::Problem(None)))]);
    let problem = page.state.problem.as_ref().map(|problem| ui::alert(vec![ui::plain(problem), dismiss]));
    let has_cluster_card = page.shows("cluster", true) && page.view() != Some(View::Sizing);
    let has_workload_card =
        page.shows("workload", true) && !matches!(page.view(), Some(View::Cluster | View::Changes | View::Savings));
    div(
        "stack banner",
        vec![
            problem.unwrap_or_default(),
            storage_notice(page),
            ui::when(!has_cluster_card, &|| read_status(page, Target::Cluster)),
            ui::when(!has_cluster_card, &|| super::pieces::waiting(page)),
            ui::when(!has_workload_card, &|| read_status(page, Target::Workloads)),
        ],
    )
}
