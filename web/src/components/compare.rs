//! A pinned scenario beside the current one.

use std::rc::Rc;

use nodefit_core::Summary;
use nodefit_render::{
    Difference, Side, cluster_differences, comparison_table, count, differences_table, full_comparison,
    scenario_differences, what_ifs,
};
use yew::prelude::*;

use super::{report_table, section, verdict_badge};
use crate::page::Page;
use crate::state::{Action, Cluster, Work};
use crate::ui::{self, div, text};

pub(crate) fn compare_card(page: &Page) -> Html {
    let (Some(pinned), Some(answer)) = (&page.state.pinned, page.answer()) else { return Html::default() };
    let markdown = {
        let (pinned, work, outcome) = (pinned.clone(), page.state.work.clone(), page.outcome.clone());
        let compare =
            move |now: &Summary| full_comparison(side(&pinned.work, &pinned.summary), side(&work, now)).markdown();
        move || outcome.answer().map(|answer| compare(answer.summary())).unwrap_or_default()
    };
    let actions = vec![
        ui::button("Return to pinned", "small", page.act(|| Action::ReturnToPinned)),
        page.copy_button("Copy comparison", markdown),
        ui::button("Unpin", "small", page.act(|| Action::Pin(None))),
    ];
    let (before, after) = (side(&pinned.work, &pinned.summary), side(&page.state.work, answer.summary()));
    let clusters = Clusters { pinned: pinned.work.cluster.clone(), current: page.state.work.cluster.clone() };
    let body = vec![
        div("sides", vec![describe_side("Pinned", before), describe_side("Current", after)]),
        report_table("Comparison", &comparison_table(before.summary, after.summary), 0..0),
        html! { <Differences {clusters} of_scenarios={scenario_differences(before, after)} /> },
    ];
    ui::card("Comparison", actions, body)
}

fn side<'a>(work: &'a Work, summary: &'a Summary) -> Side<'a> {
    Side { snapshot: &work.cluster.snapshot, scenario: &work.scenario, summary }
}

fn describe_side(title: &str, Side { snapshot, scenario, summary }: Side<'_>) -> Html {
    let mut settings = vec![format!("A snapshot of {}", count(snapshot.nodes().len(), "node"))];
    settings.extend(what_ifs(scenario, summary.platform));
    let verdict = div("", vec![verdict_badge(summary.verdict)]);
    div("entry", vec![section(title, vec![verdict, text("p", "", &summary.headline), ui::bullets(&settings)])])
}

#[derive(Clone)]
struct Clusters {
    pinned: Rc<Cluster>,
    current: Rc<Cluster>,
}

/// A cluster never changes, so comparing addresses is enough.
impl PartialEq for Clusters {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.pinned, &other.pinned) && Rc::ptr_eq(&self.current, &other.current)
    }
}

#[derive(PartialEq, Properties)]
struct DifferencesProps {
    clusters: Clusters,
    of_scenarios: Vec<Difference>,
}

#[function_component]
fn Differences(props: &DifferencesProps) -> Html {
    // This reads every pod, so it must not be done at each move of a slider.
    let of_clusters = use_memo(props.clusters.clone(), |clusters| {
        cluster_differences(&clusters.pinned.snapshot, &clusters.current.snapshot)
    });
    let differences = [props.of_scenarios.as_slice(), of_clusters.as_slice()].concat();
    let body = if differences.is_empty() {
        ui::hint("Nothing yet. Move a slider, add a what-if or load another cluster.")
    } else {
        report_table("What differs", &differences_table(&differences), 0..0)
    };
    section("What differs", vec![body])
}
