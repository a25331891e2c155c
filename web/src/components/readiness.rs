//! Readiness: can this envelope run here, and is anything broken or stuck?

use nodefit_core::{CPU, Finding, Headline, MEMORY, Readiness, Severity, Workload};
use nodefit_render::phrase::{self, SHOWN};
use yew::prelude::*;

use super::workload::ask_about;
use super::{name_list, remedy_buttons, report_table, section};
use crate::page::Page;
use crate::state::edits::set_or_clear;
use crate::state::workloads;
use crate::ui::{self, Tone, div, hint, plain, text};

pub(crate) const READINESS: &str = "Readiness";

pub(crate) fn readiness_card(page: &Page) -> Html {
    let advice = page.advice.borrow();
    let is_current = advice.readiness.is_for(&page.state.work);
    let report = advice.readiness.value.as_ref();
    let findings = report.map_or_else(|| hint("Checking…"), |report| findings(page, report, is_current));
    let copy = report.map_or(Html::default(), |report| {
        let report = report.clone();
        page.copy_button("Copy readiness", move || nodefit_render::readiness(&report).markdown())
    });
    let in_use = page.scenario().readiness != Default::default();
    let settings = page.disclosure("Readiness settings", in_use, &|| settings(page));
    ui::card(
        READINESS,
        vec![copy],
        vec![div(if is_current { "stack" } else { "stack stale" }, vec![findings]), settings],
    )
}

fn findings(page: &Page, report: &Readiness, is_current: bool) -> Html {
    let tone = match report.headline {
        Headline::Ready => Tone::Good,
        Headline::WaitingForJob => Tone::Caution,
        Headline::Unverified => Tone::Unknown,
        _ => Tone::Bad,
    };
    let headline = vec![ui::badge(tone, report.headline.label()), plain(" "), text("strong", "", &report.message)];
    let envelope = report.envelope.as_ref().map_or(phrase::UNKNOWN.into(), |it| phrase::requests(report.platform, it));
    let growth = report.growth_hint.iter().map(|growth| {
        hint(&format!(
            "Room to grow: up to {} on {}.",
            phrase::requests(report.platform, &growth.requests),
            growth.node
        ))
    });
    let remedies =
        || section("Remedies", vec![div("remedies", vec![remedy_buttons(page, &report.remedies, is_current)])]);
    let nodes = report_table("Ready nodes", &nodefit_render::ready_nodes_table(report), 1..5);
    ui::fragment(vec![
        ui::with_attributes("p", "", vec![("data-headline", report.headline.as_str().into())], headline),
        div("row", vec![hint(&format!("Envelope: {envelope}, from {}.", report.envelope_source)), own_envelope(page)]),
        ui::fragment(report.findings.iter().map(|it| finding(page, it, &report.message)).collect()),
        ui::fragment(growth.collect()),
        ui::when(!report.waits_for.is_empty(), &|| section("Jobs to wait for", vec![name_list(&report.waits_for)])),
        ui::when(!report.remedies.is_empty() && !page.scenario().workloads.is_empty(), &remedies),
        section("Ready nodes, as CPU / memory", vec![nodes]),
        ui::when(report.nodes.len() > SHOWN, &|| {
            hint(&format!("The first {SHOWN} of {} are shown.", report.nodes.len()))
        }),
    ])
}

/// The size that the platform's jobs manager is set to start.
fn own_envelope(page: &Page) -> Html {
    let Some(envelope) = &page.snapshot().facts().envelope else { return Html::default() };
    let workloads: Vec<_> = envelope.requests.iter().map(|requests| Workload::envelope(requests.clone(), 1)).collect();
    let on_click = page.edit(move |scenario| workloads::replace(scenario, workloads.clone()));
    ui::button(&format!("Use the envelope of {}", envelope.source), "link", on_click)
}

/// One that the headline already states is reduced to its pods.
fn finding(page: &Page, finding: &Finding, headline: &str) -> Html {
    let tone = match finding.severity {
        Severity::Fail => Tone::Bad,
        Severity::Warn => Tone::Caution,
        Severity::Unknown | Severity::Note => Tone::Unknown,
        Severity::Ok => Tone::Good,
    };
    let pending = &page.cluster().names().pending;
    let pod = |pod: &String| match pending.iter().find(|name| *name == pod).cloned() {
        Some(name) => {
            ui::button(&format!("Why is {pod} stuck?"), "link", ask_about(page).reform(move |()| name.clone()))
        }
        None => ui::when(!finding.message.contains(pod), &|| text("span", "tag", pod)),
    };
    let pods = div("row", finding.pods.iter().take(SHOWN).map(pod).collect());
    if finding.message == headline { pods } else { ui::note(tone, vec![plain(&finding.message), pods]) }
}

fn settings(page: &Page) -> Vec<Html> {
    let settings = &page.scenario().readiness;
    let on_names = page.adjust("Namespaces", |scenario, names| scenario.readiness.namespaces = names);
    let margin = |label: &'static str, resource: &'static str| {
        let on = page.adjust(label, move |scenario, amount| {
            set_or_clear(Some(&mut scenario.readiness.margin), resource, amount)
        });
        ui::amount_field(label, resource, page.platform(), settings.margin.get(resource), "none", on)
    };
    let on_fallback = page.choose(|scenario, allowed| scenario.readiness.gpu_fallback = allowed);
    vec![
        div(
            "fields",
            vec![
                ui::names_field("Namespaces whose pods' health counts", &settings.namespaces, "all", on_names),
                margin("Platform margin, CPU", CPU),
                margin("Platform margin, memory", MEMORY),
            ],
        ),
        hint("The margin is kept back from recommended sizes. It plays no part in the verdict."),
        ui::checkbox("Fall back to CPU when no GPU is free", settings.gpu_fallback, on_fallback),
    ]
}
