//! Fit: will this workload fit, and how large can it be?

use yew::prelude::*;

use super::{columns, details};
use crate::calculator;
use crate::components::ceiling::ceiling_card;
use crate::components::cluster::cluster_card;
use crate::components::compare::compare_card;
use crate::components::map::NodeMap;
use crate::components::nodes::Nodes;
use crate::components::options::options_card;
use crate::components::policy::policy_card;
use crate::components::priorities::priorities_if_any;
use crate::components::verdict::{status, verdict_card};
use crate::components::workload::workload_card;
use crate::page::Page;

pub(super) fn view(page: &Page) -> Html {
    let inputs = html! {
        <>
            { page.steady(cluster_card) }
            if page.calculator().is_some() {
                { calculator::view(page) }
            } else {
                { workload_card(page) }
            }
            { policy_card(page) }
            { page.steady(options_card) }
        </>
    };
    let cards = html! {
        <>
            { verdict_card(page) }
            if page.answer().is_some() {
                { compare_card(page) }
                { ceiling_card(page) }
                <NodeMap page={page.clone()} />
                { page.steady(priorities_if_any) }
                <Nodes page={page.clone()} />
            }
        </>
    };
    columns(inputs, html! { <>{ status(page) }{ details(page, cards) }</> })
}
