//! An upgrade, with a row for each node.

use nodefit_core::{Roll, RollStep, StepOutcome};
use nodefit_render::{AFTER_A_STALL, count, step_outcome};
use yew::prelude::*;

use crate::page::{Page, PageProps};
use crate::ui::{self, Tone, div, hint, plain};

const ROWS_PER_PAGE: usize = 50;
const ONLY_TROUBLE: &str = "Only the nodes where pods wait or it stalls";

fn roll_of(page: &Page) -> Option<&Roll> {
    page.answer()?.summary().roll.as_ref()
}

#[function_component]
pub(crate) fn RollCard(PageProps { page }: &PageProps) -> Html {
    // Until a page is chosen, it is the one with the first stall.
    let chosen_page = use_state(|| None::<usize>);
    let Some(roll) = roll_of(page) else { return Html::default() };
    let is_long = roll.steps.len() > ROWS_PER_PAGE;
    let is_filtered = is_long && page.is_open(ONLY_TROUBLE);
    let is_listed = |(_, step): &(usize, &RollStep)| !is_filtered || step.outcome != StepOutcome::Replaced;
    let steps: Vec<_> = (1..).zip(&roll.steps).filter(is_listed).collect();
    let first_stall = steps.iter().position(|(_, step)| step.outcome == StepOutcome::Stalls).unwrap_or(0);
    let last_page = steps.len().saturating_sub(1) / ROWS_PER_PAGE;
    let shown_page = chosen_page.unwrap_or(first_stall / ROWS_PER_PAGE).min(last_page);

    let rows = steps.iter().skip(shown_page * ROWS_PER_PAGE).take(ROWS_PER_PAGE).map(row).collect();
    let turn = |label, to: Option<usize>| {
        let chosen_page = chosen_page.setter();
        let on_click = to.map(|to| Callback::from(move |()| chosen_page.set(Some(to))));
        ui::button_with(None, "small", plain(label), on_click)
    };
    let pager = || {
        let parts = vec![
            turn("Earlier nodes", shown_page.checked_sub(1)),
            hint(&format!("Page {} of {}", shown_page + 1, last_page + 1)),
            turn("Later nodes", (shown_page < last_page).then_some(shown_page + 1)),
        ];
        div("row", parts)
    };
    let body = vec![
        ui::when(is_long, &|| page.choice(ONLY_TROUBLE)),
        ui::table("Upgrade steps", &[">Step", "Node", ">Pods evicted", "Outcome"], rows),
        ui::when(last_page > 0, &pager),
        ui::when(!roll.completes, &|| hint(AFTER_A_STALL)),
    ];
    ui::card("Upgrade", vec![hint(&tally(roll))], body)
}

fn tally(roll: &Roll) -> String {
    let nodes = count(roll.steps.len(), "node");
    match roll.steps.iter().filter(|step| step.outcome == StepOutcome::Stalls).count() {
        0 => format!("{nodes}, in the order of their names"),
        stalls => format!("It stalls at {stalls} of {nodes}"),
    }
}

fn row(&(number, step): &(usize, &RollStep)) -> Vec<Html> {
    let tone = match step.outcome {
        StepOutcome::Replaced => Tone::Good,
        StepOutcome::Waits => Tone::Caution,
        StepOutcome::Stalls => Tone::Bad,
    };
    let reason = step.reason.as_deref().map_or(Html::default(), plain);
    let outcome = div("row", vec![ui::badge(tone, step_outcome(step.outcome)), reason]);
    vec![plain(&number.to_string()), plain(&step.node), plain(&step.evicted.to_string()), outcome]
}
