//! The node autoscaler: whether it may add nodes, how many, and which it would add.

use nodefit_core::{Name, Platform, PoolMaximum, Summary};
use nodefit_render::phrase::SHOWN;
use yew::prelude::*;

use super::{report_table, section};
use crate::page::Page;
use crate::ui::{self, Tone, div, hint, plain};

pub(super) const LET_IT_ADD: &str = "Let the node autoscaler add nodes";

pub(super) fn node_autoscaler_control(page: &Page) -> Html {
    if page.platform() == Platform::CubeSandbox {
        return Html::default();
    }
    let is_on = page.scenario().node_autoscaler;
    let knows_limits = !page.snapshot().facts().objects.autoscaled_pools.is_empty();
    let maximums = || {
        let pools = page.cluster().names().autoscaled_pools.iter().take(SHOWN);
        let placeholder = if knows_limits { "as in the snapshot" } else { "it does not grow" };
        let fields = div("fields", pools.map(|pool| maximum(page, pool, placeholder)).collect());
        let help =
            "The snapshot has no NodePools and no status of the cluster autoscaler, so give each pool's maximum.";
        ui::fragment(vec![ui::when(!knows_limits, &|| hint(help)), fields])
    };
    let on_change = page.choose(|scenario, is_on| scenario.node_autoscaler = is_on);
    ui::fragment(vec![ui::checkbox(LET_IT_ADD, is_on, on_change), ui::when(is_on, &maximums)])
}

fn maximum(page: &Page, pool: &Name, placeholder: &str) -> Html {
    let current = page.scenario().node_groups.iter().find(|group| group.pool == *pool).map(|group| group.nodes);
    let name = pool.clone();
    let on_count = page.adjust("A pool's maximum", move |scenario, nodes: Option<u32>| {
        scenario.node_groups.retain(|group| group.pool != name);
        scenario.node_groups.extend(nodes.map(|nodes| PoolMaximum { pool: name.clone(), nodes }));
    });
    ui::count_field(&format!("Most nodes in {pool}"), current, placeholder, on_count)
}

pub(super) fn nodes_added(summary: &Summary) -> Html {
    let Some(estimate) = &summary.autoscaler else { return Html::default() };
    let limit =
        estimate.limit.iter().map(|limit| ui::note(Tone::Caution, vec![plain(&format!("It stops because {limit}."))]));
    let body = vec![
        report_table("Nodes added", &nodefit_render::nodes_added_table(summary), 3..4),
        ui::when(estimate.nodes_added.is_empty(), &|| hint("None.")),
        ui::fragment(limit.collect()),
    ];
    section("Nodes that the autoscaler adds, by estimate", body)
}
