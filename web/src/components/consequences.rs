//! What the answer means for each workload, and for the pods that are already there.

use nodefit_core::{Alternative, Displaced, Preemption, Summary};
use nodefit_render::{count, phrase};
use yew::prelude::*;

use super::{name_list, reason_tally, report_table, section, verdict_badge};
use crate::ui::{self, Tone, hint, plain, text};

pub(super) fn consequences(summary: &Summary) -> Html {
    let is_ranged = summary.workloads.iter().any(|workload| workload.placed > workload.asked);
    let is_install = summary.workloads.len() > 1;
    let workloads = || {
        let proof = summary.proof.map_or(Html::default(), |proof| hint(&format!("{}.", phrase::proof(proof))));
        section("Workloads", vec![report_table("Workloads", &nodefit_render::workloads_table(summary), 2..4), proof])
    };
    let pools =
        || section("Shared pools", vec![report_table("Shared pools", &nodefit_render::pools_table(summary), 1..4)]);
    ui::fragment(vec![
        summary.preemption.as_ref().map_or(Html::default(), evictions),
        ui::when(!summary.waits_for.is_empty(), &|| section("Waits for", vec![name_list(&summary.waits_for)])),
        summary.displaced.as_ref().map_or(Html::default(), displaced),
        ui::when(is_install || is_ranged, &workloads),
        ui::when(!summary.pools.is_empty(), &pools),
        ui::when(!summary.alternatives.is_empty(), &|| alternatives(summary)),
    ])
}

fn evictions(preemption: &Preemption) -> Html {
    let violations = preemption.budget_violations as usize;
    let broken = || {
        ui::note(
            Tone::Caution,
            vec![plain(&format!("{} would break a disruption budget.", count(violations, "eviction")))],
        )
    };
    section(
        "Evicted",
        vec![
            name_list(&preemption.victims),
            hint(&format!("The first replica goes to {}.", preemption.node)),
            ui::when(violations > 0, &broken),
        ],
    )
}

fn displaced(displaced: &Displaced) -> Html {
    let moves =
        || section("Placed again", vec![name_list(&displaced.moved.iter().map(phrase::moved).collect::<Vec<_>>())]);
    ui::fragment(vec![
        ui::when(!displaced.pending.is_empty(), &|| section("Left Pending", vec![name_list(&displaced.pending)])),
        ui::when(!displaced.moved.is_empty(), &moves),
    ])
}

fn alternatives(summary: &Summary) -> Html {
    let row = |alternative: &Alternative| {
        let requests: Vec<_> =
            alternative.requests.iter().map(|each| phrase::requests(summary.platform, each)).collect();
        let outcome = match alternative.chosen {
            true => text("span", "tag accent", "shown here"),
            false => reason_tally(summary.platform, &alternative.reasons),
        };
        vec![plain(&requests.join(" and ")), verdict_badge(alternative.verdict), outcome]
    };
    let rows = summary.alternatives.iter().map(row).collect();
    section("Alternatives", vec![ui::table("Alternatives", &["Requests", "Verdict", "Reasons"], rows)])
}
