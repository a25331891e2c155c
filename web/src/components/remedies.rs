//! The changes that would make a refusal fit, each of which applies with a click.

use nodefit_core::{Platform, Ratio, Ratios, Resources, Summary, Verdict, describe_containers};
use nodefit_render::phrase;
use yew::prelude::*;

use super::{remedy_button, remedy_buttons, remedy_list, section};
use crate::deferred::is_large;
use crate::page::Page;
use crate::state::{Action, MOST_DISPLACED, SLOW_REMEDIES};
use crate::ui::{self, div};

pub(super) fn remedies(page: &Page, summary: &Summary) -> Html {
    let advice = page.advice.borrow();
    let (fixes, are_current) = advice.fixes_for(&page.asked);
    let overcommit = |&Ratios { cpu, memory }: &Ratios| {
        let apply = page.edit(move |scenario| {
            (scenario.policy.cpu_ratio, scenario.policy.memory_ratio) = (Some(cpu), Some(memory))
        });
        let raised = [("CPU", cpu), ("memory", memory)].into_iter().filter(|(_, ratio)| *ratio != Ratio::ONE);
        let raised: Vec<_> = raised.map(|(name, ratio)| format!("{name} ×{ratio}")).collect();
        remedy_button(&format!("Try the smallest ratio that fits: {}", raised.join(", ")), are_current.then_some(apply))
    };
    // Only CubeSandbox has a ratio that an operator can set.
    let ratio_is_real = summary.platform == Platform::CubeSandbox;
    let ratio = fixes.smallest_ratio.as_ref().map(overcommit);
    let real_ratio = ratio.clone().filter(|_| ratio_is_real);
    let has_any = !fixes.remedies.is_empty() || real_ratio.is_some();
    let list = || {
        let buttons = vec![remedy_buttons(page, &fixes.remedies, are_current), real_ratio.clone().unwrap_or_default()];
        section("Remedies", vec![remedy_list(buttons)])
    };
    let what_if = || {
        let why = ui::hint(&format!("{} has no such setting.", summary.platform.name()));
        let offer = remedy_list(vec![ratio.clone().unwrap_or_default(), why]);
        section("Only as a what-if", vec![div("only-what-if", vec![offer])])
    };
    let trying = || section("Remedies", vec![div("row", vec![ui::progress("Remedies tried", 0.0, 0.0)])]);
    let is_short = summary.verdict != Verdict::Fits;
    ui::fragment(vec![
        ui::when(is_short && has_any, &list),
        ui::when(is_short && !ratio_is_real && ratio.is_some(), &what_if),
        ui::when(is_short && fixes.are_skipped, &|| on_request(page)),
        ui::when(is_short && !are_current && !has_any && !fixes.are_skipped && is_large(&page.asked), &trying),
        make_it_real(page, summary),
    ])
}

fn on_request(page: &Page) -> Html {
    let toggle = page.act(|| Action::Toggle(SLOW_REMEDIES));
    let row = match page.is_open(SLOW_REMEDIES) {
        true => vec![ui::button("Cancel", "small", toggle), ui::progress("Remedies tried", 0.0, 0.0)],
        false => {
            let why = format!("Each trial moves over {MOST_DISPLACED} pods, so it can take minutes.");
            vec![ui::button(SLOW_REMEDIES, "small", toggle), ui::hint(&why)]
        }
    };
    section("Remedies", vec![div("row", row)])
}

fn make_it_real(page: &Page, summary: &Summary) -> Html {
    let Some(lower) = &summary.requests_today else { return Html::default() };
    let requests = Resources::from(lower);
    let apply = page.edit(move |scenario| {
        scenario.policy = scenario.policy.today();
        scenario.focused_mut().into_iter().for_each(|workload| workload.requests.overlay(&requests));
    });
    let label = match summary.containers_today.as_slice() {
        [] => format!("Request {}, with no ratio", phrase::requests(summary.platform, lower)),
        containers => format!("Shrink {}, with no ratio", describe_containers(summary.platform, containers)),
    };
    section("To make it real", vec![remedy_list(vec![remedy_button(&label, Some(apply))])])
}
