//! Savings: what can be given back?

use nodefit_core::Savings;
use yew::prelude::*;

use super::columns;
use crate::components::banner::{Banner, no_answer};
use crate::components::cluster::cluster_card;
use crate::components::prices::prices_card;
use crate::components::savings::{Planning, options_card, plan_cards, right_sizing_card, use_savings};
use crate::page::{Page, PageProps};
use crate::state::Origin;
use crate::ui::{self, Tone};

#[function_component]
pub(super) fn SavingsView(PageProps { page }: &PageProps) -> Html {
    let planning = use_savings(page);
    if page.cluster().origin == Origin::Awaited {
        return columns(cluster_card(page), no_answer(page).unwrap_or_default());
    }
    let inputs = html! { <>{ cluster_card(page) }{ options_card(page) }{ prices_card(page) }</> };
    let answer = html! {
        <>
            { headline(page, &planning) }
            if let Some(plan) = &planning.plan {
                <div class={classes!("details", planning.is_stale.then_some("stale"))}>
                    { plan_cards(page, plan, !planning.is_stale) }
                    { right_sizing_card(page, plan) }
                </div>
            }
        </>
    };
    columns(inputs, answer)
}

fn headline(page: &Page, planning: &Planning) -> Html {
    let current = planning.plan.as_deref().filter(|_| !planning.is_stale);
    let (tone, label, headline) = match (&planning.error, current) {
        (Some(error), _) => (Tone::Bad, "No plan", format!("Cannot plan this: {error}.")),
        (None, Some(plan)) if planning.progress.is_none() => (tone(plan), label(plan), plan.headline.clone()),
        (None, Some(plan)) => (tone(plan), "The best plan so far", plan.headline.clone()),
        (None, None) if planning.is_cancelled => (Tone::Unknown, "Stopped", "No plan was found yet.".into()),
        (None, None) => (Tone::Neutral, "Planning", "Trying which nodes can go…".into()),
    };
    let controls = match planning.progress {
        None => Html::default(),
        Some(_) if planning.is_cancelled => ui::button("Go on", "small", planning.set_cancelled.reform(|()| false)),
        Some(percent) => {
            let cancel = ui::button("Cancel", "small", planning.set_cancelled.reform(|()| true));
            ui::div("row searching", vec![ui::progress("Planning", percent as f64, 100.0), cancel])
        }
    };
    let detail = if page.has_what_ifs() { "It is for the cluster as it is, without your what-ifs." } else { "" };
    html! { <Banner {tone} {label} {headline} {detail} {controls} is_sample={page.is_sample()} sticks=true /> }
}

fn tone(plan: &Savings) -> Tone {
    if plan.edits.is_empty() { Tone::Neutral } else { Tone::Good }
}

fn label(plan: &Savings) -> &'static str {
    if plan.edits.is_empty() { "No plan" } else { "Room to give back" }
}
