//! The report to leave behind: printed, or as Markdown or CSV.

pub(crate) mod html;

use std::rc::Rc;
use std::sync::Arc;

use nodefit_core::{Report, Scenario};
use nodefit_render::SizingView;
use yew::prelude::*;

use crate::page::{Page, PageProps};
use crate::sizing::use_sizing;
use crate::state::{Origin, Work};
use crate::ui::{self, div, text, when};

#[derive(Clone, Default)]
struct Choices {
    title: String,
    /// `None` until the user says. The sample cluster's verdict is then left out.
    verdict: Option<bool>,
    without_sizing: bool,
    hides_names: bool,
}

/// The question as the reader will see it, and its verdict if that is wanted.
struct Subject {
    scenario: Rc<Scenario>,
    report: Option<Result<Report, String>>,
}

impl Subject {
    fn new(work: &Work, with_verdict: bool, hides_names: bool) -> Self {
        let (snapshot, scenario) = if hides_names {
            let (snapshot, scenario) = work.cluster.planner.hide_names(&work.scenario);
            (Arc::new(snapshot), Rc::new(scenario))
        } else {
            (work.cluster.snapshot.clone(), work.scenario.clone())
        };
        let report = with_verdict
            .then(|| crate::state::planner_for(snapshot).report(&scenario).map_err(|error| error.to_string()));
        Self { scenario, report }
    }
}

pub(crate) fn view(page: &Page) -> Html {
    html! { <Handover page={page.clone()} /> }
}

#[function_component]
fn Handover(PageProps { page }: &PageProps) -> Html {
    let choices = use_state(Choices::default);
    let is_own_cluster = !matches!(page.cluster().origin, Origin::Sample | Origin::Awaited);
    let (with_verdict, with_sizing) = (choices.verdict.unwrap_or(is_own_cluster), !choices.without_sizing);
    let key = (page.state.work.clone(), with_verdict, choices.hides_names);
    let subject = use_memo(key, |(work, with_verdict, hides_names)| Subject::new(work, *with_verdict, *hides_names));
    let sizing = use_sizing(&page.host, with_sizing.then(|| subject.scenario.clone()));
    let (report, purchase) = (subject.report.as_ref().and_then(|it| it.as_ref().ok()), sizing.finished());

    let title = if choices.title.is_empty() { "Capacity report" } else { &choices.title };
    let document = Rc::new(document(page, title, report, purchase));
    let (host, whole) = (page.host.clone(), document.clone());
    let markdown = move |()| host.download("nodefit-report.md", "text/markdown", &whole.markdown());
    let print = |()| drop(gloo::utils::window().print());
    let is_ready = !sizing.is_running;
    let action = |label, class, on_click: Callback<()>| {
        ui::button_with(None, class, ui::plain(label), is_ready.then_some(on_click))
    };
    let csv = |label, file: &'static str, csv: String| {
        let host = page.host.clone();
        action(label, "small", (move |()| host.download(file, "text/csv", &csv)).into())
    };
    let actions = vec![
        // In an embed, printing would take the host's page with it.
        when(page.options.standalone, &|| action("Print or save as PDF", "small primary", print.into())),
        action("Download Markdown", "small", markdown.into()),
        purchase
            .map(|view| csv("Download instance types as CSV", "nodefit-sizing.csv", view.csv.clone()))
            .into_iter()
            .collect(),
        report
            .map(|it| csv("Download nodes as CSV", "nodefit-nodes.csv", nodefit_render::nodes_table(it).csv()))
            .into_iter()
            .collect(),
    ];
    let failure =
        subject.report.iter().filter_map(|it| it.as_ref().err()).map(|error| ui::alert(vec![ui::plain(error)]));
    let status = when(with_sizing, &|| sizing.status());
    let purpose = ui::hint("A report to leave with a customer or a colleague.");
    let body = vec![purpose, controls(&choices, with_verdict), div("row", actions), status, failure.collect()];
    let preview = ui::element("article", "handover", vec![html::page(&document)]);
    ui::fragment(vec![ui::card("Hand-over", Vec::new(), body), text("h2", "unseen", "Preview"), preview])
}

fn controls(choices: &UseStateHandle<Choices>, with_verdict: bool) -> Html {
    let on_title = ui::parsed(|words| Ok(words.to_owned()), ui::changer(choices, |it, title| it.title = title));
    let boxes = vec![
        ui::checkbox(
            "Nodes to buy",
            !choices.without_sizing,
            ui::changer(choices, |it, on: bool| it.without_sizing = !on),
        ),
        ui::checkbox("Verdict on the cluster", with_verdict, ui::changer(choices, |it, on| it.verdict = Some(on))),
        ui::checkbox("Hide names", choices.hides_names, ui::changer(choices, |it, on| it.hides_names = on)),
    ];
    ui::fragment(vec![ui::text_field("Title", &choices.title, "Capacity report", on_title), div("row", boxes)])
}

fn document(page: &Page, title: &str, report: Option<&Report>, purchase: Option<&SizingView>) -> nodefit_render::Page {
    let mut document = nodefit_render::Page::new(title);
    let now = js_sys::Date::new_0();
    let today = format!("{}-{:02}-{:02}", now.get_full_year(), now.get_month() + 1, now.get_date());
    document.paragraph(&format!("Made on {today} with nodefit {}.", env!("CARGO_PKG_VERSION")));
    if let Some(purchase) = purchase {
        document.append(purchase.page.clone());
    }
    if let Some(calculation) = page.calculator().and_then(|it| it.evaluate(&page.scenario().inputs).ok()) {
        document.heading("Working").table(nodefit_render::working(&calculation));
    }
    if let Some(report) = report {
        document.append(nodefit_render::check(report));
    }
    document
}
