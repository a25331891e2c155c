//! Changes: will this drain, outage or upgrade go through?

use nodefit_core::{CPU, MEMORY, Platform, Resilience, Stall, Summary, Verdict};
use nodefit_render::count;
use yew::prelude::*;

use super::{columns, details};
use crate::components::banner::{Banner, no_answer};
use crate::components::cluster::cluster_card;
use crate::components::map::NodeMap;
use crate::components::resilience::{Progress, resilience_card, use_resilience};
use crate::components::roll::RollCard;
use crate::components::tone;
use crate::components::verdict::verdict_card;
use crate::components::what_if::what_if_card;
use crate::page::{Page, PageProps};
use crate::platforms::upgrade_card;
use crate::state::units::readable;
use crate::state::what_ifs::policy_what_ifs;
use crate::ui::Tone;

/// The choice that adds Fit's workload to the question.
pub(super) const WITH_WORKLOAD: &str = "Also place the workload from Fit";

struct Headline {
    tone: Tone,
    label: String,
    sentence: String,
    detail: String,
}

#[function_component]
pub(super) fn ChangesView(PageProps { page }: &PageProps) -> Html {
    let is_cube = page.platform() == Platform::CubeSandbox;
    let resilience = use_resilience(page, page.answer().is_some() && !is_cube);
    let inputs = html! {
        <>
            if page.answer().is_some() || page.unfinished.is_some() || !page.scenario().edits.is_empty() {
                { what_if_card(page) }
            }
            if !page.scenario().workloads.is_empty() {
                <div class="card choice">{ page.choice(WITH_WORKLOAD) }</div>
            }
            { cluster_card(page) }
        </>
    };
    let cards = html! {
        <>
            if page.answer().is_some() {
                if is_asked(page) {
                    { verdict_card(page) }
                }
                <RollCard page={page.clone()} />
                if is_cube {
                    { upgrade_card(page) }
                }
                <NodeMap page={page.clone()} />
                if !is_cube {
                    { resilience_card(page, &resilience) }
                }
            }
        </>
    };
    let banner = no_answer(page).unwrap_or_else(|| banner(page, &resilience.progress));
    columns(inputs, html! { <>{ banner }{ details(page, cards) }</> })
}

/// Whether there is anything to place or move.
fn is_asked(page: &Page) -> bool {
    !page.asked.scenario.edits.is_empty() || !page.asked.scenario.workloads.is_empty()
}

fn banner(page: &Page, resilience: &Progress) -> Html {
    let summary = page.answer().map(|answer| answer.summary()).filter(|_| is_asked(page));
    let Headline { tone, label, sentence, detail } = match summary {
        Some(summary) => of_changes(summary),
        None if page.platform() == Platform::CubeSandbox => of_upgrade(page),
        None => of_losses(resilience),
    };
    // Here the changes are the question, so only a ratio or a reservation makes the answer a what-if.
    let is_what_if = !policy_what_ifs(page.planner(), page.scenario()).is_empty();
    let verdict = summary.map(|summary| summary.verdict);
    let is_sample = page.is_sample();
    html! { <Banner {tone} {label} headline={sentence} {detail} {verdict} {is_what_if} {is_sample} sticks=true /> }
}

fn of_changes(summary: &Summary) -> Headline {
    let (sentence, detail) = (summary.headline.clone(), summary.detail.clone());
    let label = match summary.verdict {
        _ if summary.roll.as_ref().is_some_and(|roll| !roll.completes) && summary.verdict.is_refusal() => {
            "This upgrade would not finish"
        }
        Verdict::Fits if summary.roll.is_some() => "This upgrade would finish",
        Verdict::Fits => "The cluster survives these changes",
        Verdict::FitsWithPreemption => "It survives only by evicting pods",
        Verdict::WaitsForJobs => "Some pods must wait for jobs",
        Verdict::Unverified => "The input cannot show whether it survives",
        _ if summary.stalled_by == Some(Stall::Budget) => "A disruption budget blocks the drain",
        _ if summary.blockers.is_empty() && !summary.workloads.is_empty() => "The workload does not fit",
        _ => "The cluster does not survive these changes",
    };
    Headline { tone: tone(summary.verdict), label: label.to_owned(), sentence, detail }
}

/// With no change yet, the news is what the cluster can lose.
fn of_losses(progress: &Progress) -> Headline {
    let (tone, label) = match progress {
        Progress::Done(resilience) => survival(resilience),
        _ => (Tone::Neutral, "No changes yet"),
    };
    let sentence = "Add a drain, an upgrade, a lost zone or new nodes to see where the pods would go.".to_owned();
    Headline { tone, label: label.to_owned(), sentence, detail: String::new() }
}

fn survival(resilience: &Resilience) -> (Tone, &'static str) {
    match (resilience.nodes.survives, resilience.zones.as_ref().and_then(|zones| zones.survives)) {
        (None, _) => (Tone::Unknown, "The input cannot show what it survives"),
        (Some(false), _) => (Tone::Caution, "Some node cannot be lost"),
        (Some(true), Some(false)) => (Tone::Caution, "It survives losing a node, but not every zone"),
        (Some(true), Some(true)) => (Tone::Good, "It survives losing any node or zone"),
        (Some(true), None) => (Tone::Good, "It survives losing any node"),
    }
}

fn of_upgrade(page: &Page) -> Headline {
    let Ok(report) = page.planner().upgrade(&page.asked.scenario) else { return of_losses(&Progress::NotStarted) };
    let (before, after) = (&report.total.before, &report.total.after);
    let room = |cpu, memory| {
        let [cpu, memory] = [(CPU, cpu), (MEMORY, memory)].map(|(it, amount)| readable(page.platform(), it, amount));
        format!("{cpu} and {memory}")
    };
    let sentence = if (before.cpu, before.memory) == (after.cpu, after.memory) {
        format!("Schedulable room stays at {}.", room(after.cpu, after.memory))
    } else {
        format!("Schedulable room goes from {} to {}.", room(before.cpu, before.memory), room(after.cpu, after.memory))
    };
    let (tone, label) = match report.hazards.len() {
        0 => (Tone::Good, "The upgrade has no known hazard".to_owned()),
        hazards => (Tone::Caution, format!("The upgrade has {}", count(hazards, "hazard"))),
    };
    Headline { tone, label, sentence, detail: String::new() }
}
