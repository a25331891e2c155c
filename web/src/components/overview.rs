//! The whole cluster's figures: its totals and cost, what needs attention, and each node's limits and use.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use nodefit_core::{Amounts, CPU, MEMORY, Name, NodeOverview, Overview};
use nodefit_render::phrase::SHOWN;
use nodefit_render::{money, room_table};
use yew::prelude::*;

use super::{report_table, severity_tone};
use crate::deferred::Slices;
use crate::page::Page;
use crate::state::units::percent;
use crate::ui::{self, div, hint};

/// The latest overview. The map finds it as a context, in the one view that has it.
#[derive(Clone)]
pub(crate) struct Figures(Rc<(Overview, HashMap<Name, usize>)>);

impl PartialEq for Figures {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Figures {
    fn new(overview: Overview) -> Self {
        let positions = overview.nodes.iter().enumerate().map(|(at, node)| (node.name.clone(), at)).collect();
        Self(Rc::new((overview, positions)))
    }

    pub(crate) fn overview(&self) -> &Overview {
        &self.0.0
    }

    pub(crate) fn node(&self, name: &Name) -> Option<&NodeOverview> {
        self.overview().nodes.get(*self.0.1.get(name)?)
    }
}

/// It catches up with the answer. Until then it is the earlier one, but never another cluster's.
#[hook]
pub(crate) fn use_figures(page: &Page) -> Option<Figures> {
    let latest = use_memo(Rc::as_ptr(&page.asked.cluster), |_| (page.asked.cluster.clone(), RefCell::new(None)));
    let (shared, redraw) = (latest.clone(), use_force_update());
    let can_start = page.answer().is_some() && !page.state.lacks_list_prices();
    use_effect_with((page.asked.clone(), can_start), move |(work, can_start)| {
        let steps = RefCell::new(work.cluster.planner.overview_in_steps(&work.scenario));
        let step = move || {
            let Some(result) = steps.borrow_mut().step() else { return true };
            shared.1.replace(result.ok().map(Figures::new));
            false
        };
        let slices = can_start.then(|| Slices::at_once(redraw, Box::new(step)));
        move || drop(slices)
    });
    latest.1.borrow().clone()
}

pub(crate) fn totals_card(page: &Page, figures: &Figures) -> Html {
    let (overview, copied) = (figures.overview(), figures.clone());
    let total = &overview.total;
    let costs = [
        ("Cost a month", total.monthly_cost_cents),
        ("Of it idle", total.idle_cost_cents),
        ("Of that stranded", total.stranded_cost_cents),
    ];
    let costs = costs.map(|(name, cents)| ui::figure(name, &money(cents, &overview.currency)));
    let body = vec![
        ui::when(total.monthly_cost_cents.is_some(), &|| div("figures", costs.to_vec())),
        report_table("Totals", &room_table(overview), 1..4),
        hint("Idle room is what no pod requests. It is stranded where the node has run short of something else."),
        hint(&overview.price_basis),
    ];
    let copy = page.copy_button("Copy overview", move || nodefit_render::overview(copied.overview()).markdown());
    ui::card("Totals", vec![copy], body)
}

pub(crate) fn attention_card(overview: &Overview) -> Html {
    let findings = &overview.attention;
    let mut body: Vec<_> = findings
        .iter()
        .take(SHOWN)
        .map(|it| ui::note(severity_tone(it.severity), vec![ui::plain(&it.message)]))
        .collect();
    if findings.len() > SHOWN {
        body.push(hint(&format!("There are {} more.", findings.len() - SHOWN)));
    }
    ui::when(!findings.is_empty(), &|| ui::card("Needs attention", Vec::new(), body.clone()))
}

#[derive(PartialEq, Properties)]
pub(super) struct NodeFactsProps {
    pub name: Name,
}

/// A node's type and cost, and its requests, limits and use as parts of what is allocatable.
#[function_component]
pub(super) fn NodeFacts(NodeFactsProps { name }: &NodeFactsProps) -> Html {
    let figures = use_context::<Option<Figures>>().flatten();
    let Some((figures, node)) = figures.as_ref().and_then(|it| Some((it, it.node(name)?))) else {
        return Html::default();
    };
    let mut facts = Vec::new();
    if let Some(instance) = &node.instance {
        facts.push(ui::figure(if node.spot { "Spot instance" } else { "Instance type" }, instance));
    }
    if node.monthly_cost_cents.is_some() {
        facts.push(ui::figure("A month, by estimate", &money(node.monthly_cost_cents, &figures.overview().currency)));
    }
    let shares = |amounts: &Amounts| [CPU, MEMORY].map(|it| percent(amounts.amount(it), node.allocatable.amount(it)));
    for (title, amounts) in [("Requests", &node.requested), ("Limits", &node.limits), ("Use", &node.used)] {
        if let Some(amounts) = amounts {
            facts.push(ui::figure(&format!("{title}, CPU / memory"), &shares(amounts).join(" / ")));
        }
    }
    div("figures node-facts", facts)
}
