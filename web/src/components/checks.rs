//! The row of checks beside the verdict. Each opens into its working.

use nodefit_core::{Assumption, CPU, Check, CheckName, CheckState, MEMORY, Scenario, Summary};
use nodefit_render::{count, phrase};
use yew::prelude::*;

use super::cluster::command;
use super::{remedy_button, remedy_list, section};
use crate::page::Page;
use crate::state::{Action, workloads};
use crate::ui::{self, Tone, div, hint, text};

/// The heading of a check's working, by which the page also remembers that it is open.
fn title(name: CheckName) -> &'static str {
    match name {
        CheckName::Manifest => "Manifest check",
        CheckName::Admission => "Admission check",
        CheckName::Quota => "Quota check",
        CheckName::Nodes => "Nodes check",
        CheckName::Volumes => "Volumes check",
        CheckName::Devices => "Devices check",
    }
}

pub(super) fn row(page: &Page, summary: &Summary) -> Html {
    let matters = |check: &Check| {
        check.name != CheckName::Nodes && matches!(check.state, CheckState::Failed | CheckState::Unknown)
    };
    if page.options.compact && !summary.checks.iter().any(matters) {
        return Html::default();
    }
    let button = |check: &Check| {
        let title = title(check.name);
        let tone = match check.state {
            CheckState::Passed => Tone::Good,
            CheckState::Failed => Tone::Bad,
            CheckState::Unknown => Tone::Unknown,
            CheckState::NotInInput | CheckState::NotNeeded => Tone::Neutral,
        };
        let icon = if tone == Tone::Neutral { ui::icon("M4.5 8h7") } else { tone.icon() };
        html! {
            <button
                type="button"
                class="gate"
                data-tone={tone.name()}
                aria-label={format!("{title}: {}", check.state.label())}
                aria-expanded={if page.is_open(title) { "true" } else { "false" }}
                onclick={page.act(move || Action::Toggle(title)).reform(|_| ())}
            >
                { icon }
                { text("span", "", check.name.label()) }
                { text("small", "", check.state.label()) }
            </button>
        }
    };
    html! { <div class="gates" role="group" aria-label="Checks">{ for summary.checks.iter().map(button) }</div> }
}

pub(super) fn workings(page: &Page, summary: &Summary) -> Html {
    let open = summary.checks.iter().filter(|check| page.is_open(title(check.name)));
    let working =
        |check: &Check| div("gate-working", vec![section(title(check.name), vec![ui::bullets(&check.working)])]);
    ui::fragment(open.map(working).collect())
}

/// For each check that the input leaves open: the command that gets what is missing, and what may be assumed instead.
pub(super) fn ways_to_settle(page: &Page, summary: &Summary) -> Html {
    let assume = |&assumption: &Assumption| {
        let label = format!("Assume: {}", assumption.statement());
        remedy_button(&label, Some(page.edit(move |scenario| scenario.assume(assumption))))
    };
    let mut sections = Vec::new();
    for check in summary.checks.iter().filter(|check| check.state == CheckState::Unknown) {
        let mut ways = Vec::new();
        if let Some(text) = &check.command {
            ways.extend([hint("Paste what this prints into the cluster's box:"), command(page, text)]);
        }
        if check.name == CheckName::Manifest {
            ways.extend(ways_to_size(page));
        }
        if !check.assumptions.is_empty() {
            ways.push(remedy_list(check.assumptions.iter().map(assume).collect()));
        }
        if !ways.is_empty() {
            sections.push(section(&format!("To settle the {}", title(check.name).to_lowercase()), ways));
        }
    }
    ui::fragment(sections)
}

/// For the workloads of kinds that nodefit has no rule for.
fn ways_to_size(page: &Page) -> Vec<Html> {
    const MOST_LISTED: usize = 5;
    let mut ways = Vec::new();
    let all = page.scenario().workloads.iter().enumerate();
    for (at, workload) in all.filter(|(_, workload)| workload.is_unsized()).take(MOST_LISTED) {
        let (name, guess) = (&workload.name, workload.effective_requests());
        let mut buttons = Vec::new();
        if guess.amount(CPU) > 0 && guess.amount(MEMORY) > 0 {
            let each = phrase::requests(page.platform(), &(&guess).into());
            let label = format!("Size {name} as {} of {each}", count(workload.replicas as usize, "pod"));
            let accept = move |scenario: &mut Scenario| {
                scenario.focus = at;
                if let Some(workload) = scenario.workloads.get_mut(at) {
                    workload.requests.overlay(&guess);
                }
            };
            buttons.push(remedy_button(&label, Some(page.edit(accept))));
        }
        let remove = page.edit(move |scenario| workloads::remove(scenario, at));
        buttons.push(remedy_button(&format!("Leave {name} out"), Some(remove)));
        ways.extend([hint(&format!("Set the CPU and memory of {name} with its sliders, or:")), remedy_list(buttons)]);
    }
    ways
}
