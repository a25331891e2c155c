//! A pinned scenario beside the current one.

use nodefit_core::{Ratio, Summary};
use nodefit_render::{comparison, comparison_table, count};
use yew::prelude::*;

use super::{report_table, section, verdict_badge};
use crate::page::Page;
use crate::state::{Action, Work, edits, typed};
use crate::ui::{self, div, text};

pub(crate) fn compare_card(page: &Page) -> Html {
    let (Some(pinned), Some(answer)) = (&page.state.pinned, page.answer()) else { return Html::default() };
    let current = answer.summary();
    let markdown = {
        let (pinned, outcome) = (pinned.clone(), page.outcome.clone());
        move || outcome.iter().map(|answer| comparison(&pinned.summary, answer.summary()).markdown()).collect()
    };
    let actions = vec![
        ui::button("Return to pinned", "small", page.act(|| Action::ReturnToPinned)),
        page.copy_button("Copy comparison", markdown),
        ui::button("Unpin", "small", page.act(|| Action::Pin(None))),
    ];
    let sides =
        div("sides", vec![side("Pinned", &pinned.work, &pinned.summary), side("Current", &page.state.work, current)]);
    ui::card(
        "Comparison",
        actions,
        vec![sides, report_table("Comparison", &comparison_table(&pinned.summary, current), 0..0)],
    )
}

fn side(title: &str, work: &Work, summary: &Summary) -> Html {
    let (scenario, policy) = (&work.scenario, &work.scenario.policy);
    let ratios =
        [("CPU ratio", policy.cpu_ratio), ("Memory ratio", policy.memory_ratio), ("Growth", Some(scenario.growth))];
    let ratios = ratios
        .into_iter()
        .filter_map(|(name, ratio)| Some(format!("{name} {}", ratio.filter(|&it| it != Ratio::ONE)?)));
    let mut settings = vec![format!("A snapshot of {}", count(work.cluster.snapshot.nodes().len(), "node"))];
    settings.extend(ratios);
    settings.extend(
        (!policy.reserved.is_empty())
            .then(|| format!("Reserved {}", typed::show_resources(&policy.reserved, summary.platform))),
    );
    settings.extend((!policy.groups.is_empty()).then(|| count(policy.groups.len(), "policy group")));
    settings.extend(scenario.edits.iter().map(edits::describe));
    let verdict = div("", vec![verdict_badge(summary.verdict)]);
    div("entry", vec![section(title, vec![verdict, text("p", "", &summary.headline), ui::bullets(&settings)])])
}
