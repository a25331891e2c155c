//! The map: a tile for each node, by pool and zone. The list of nodes is its text equivalent.

mod layout;
mod tiles;

use std::rc::{Rc, Weak};

use gloo::events::EventListener;
use nodefit_core::{Answer, Name};
use web_sys::Element;
use yew::prelude::*;

use self::layout::Layout;
use self::tiles::{Tiles, describe};
use super::node_detail::node_detail;
use super::overview::Figures;
use crate::answering::Outcome;
use crate::deferred::use_own_frame;
use crate::page::{Page, PageProps};
use crate::ui;

/// Drawing more nodes than this would take much of a slider's frame, so their map waits until the slider rests.
const MOST_NODES_LIVE: usize = 500;

/// The layout on show, and what it was made from.
struct Drawn {
    layout: Rc<Layout>,
    outcome: Weak<Outcome>,
    calm_renders: u64,
}

#[function_component]
pub(crate) fn NodeMap(PageProps { page }: &PageProps) -> Html {
    let map = use_node_ref();
    let width = use_width(&map);
    let drawn = use_mut_ref(|| None::<Drawn>);
    // By name, since a what-if can move another node to a position.
    let chosen_name = use_state(|| None::<Name>);
    let pointed = use_state_eq(|| None::<usize>);
    let is_due = use_own_frame(page);
    let is_measured = use_context::<Option<Figures>>().flatten().is_some_and(|it| it.overview().total.used.is_some());
    let Some(answer) = page.answer() else { return Html::default() };

    let (layout, is_current) = layout_to_show(page, answer, is_due, &mut drawn.borrow_mut());
    let chosen = chosen_name.as_ref().and_then(|name| layout.tiles.iter().position(|tile| tile.usage.name == *name));
    let on_choose = {
        let (layout, chosen_name) = (layout.clone(), chosen_name.setter());
        move |node: usize| chosen_name.set((chosen != Some(node)).then(|| layout.tiles[node].usage.name.clone()))
    };
    let has_workload = !answer.summary().workloads.is_empty();
    let noun = if has_workload { "replica" } else { "pod" };
    let caption = match (pointed.and_then(|node| layout.tiles.get(node)), layout.pitch()) {
        (Some(tile), _) => describe(tile, noun),
        (None, Some(_)) => {
            "A square is a node, as full as the fuller of its CPU and memory. Open one for its ledger.".into()
        }
        (None, None) => "The upper bar is CPU, and the lower memory. Open a node for its ledger.".into(),
    };
    let on_point = Callback::from(move |node| pointed.set(node));
    let close = Callback::from(move |()| chosen_name.set(None));
    let body = html! {
        <>
            <div ref={map} class={classes!("map", (!is_current).then_some("stale"))}>
                if let Some(width) = width {
                    <Tiles layout={layout.clone()} {width} {noun} {chosen} {on_choose} {on_point} />
                }
            </div>
            <p class="hint map-caption">{ caption }</p>
            if let Some(node) = chosen.filter(|&node| node < answer.node_count()) {
                { ledger(page, answer, node, close) }
            }
        </>
    };
    ui::card("Map", vec![legend(&layout, has_workload, is_measured)], vec![body])
}

/// The layout, and whether it is of the current answer.
fn layout_to_show(page: &Page, answer: &Answer, is_due: bool, drawn: &mut Option<Drawn>) -> (Rc<Layout>, bool) {
    if let Some(drawn) = drawn {
        let is_current = drawn.outcome.as_ptr() == Rc::as_ptr(&page.outcome);
        let is_moving = drawn.calm_renders == page.calm_renders || page.state.holds_chart;
        if !is_due {
            return (drawn.layout.clone(), is_current);
        }
        drawn.calm_renders = page.calm_renders;
        if is_current || (is_moving && answer.node_count() > MOST_NODES_LIVE) {
            return (drawn.layout.clone(), is_current);
        }
    }
    if !is_due {
        return (Rc::default(), false);
    }
    let layout = Rc::new(Layout::new(answer));
    let outcome = Rc::downgrade(&page.outcome);
    *drawn = Some(Drawn { layout: layout.clone(), outcome, calm_renders: page.calm_renders });
    (layout, true)
}

/// The element's width in CSS pixels, once it is in the page.
#[hook]
fn use_width(element: &NodeRef) -> Option<usize> {
    let width = use_state_eq(|| None);
    let (element, setter) = (element.clone(), width.setter());
    use_effect_with((), move |()| {
        let measure = move || {
            // A hidden embed has no width. It is drawn for a docs column until the window next changes size.
            let measured = element.cast::<Element>().map_or(0, |element| element.client_width());
            setter.set(Some(if measured > 0 { measured as usize } else { 600 }));
        };
        measure();
        let listener = EventListener::new(&gloo::utils::window(), "resize", move |_| measure());
        move || drop(listener)
    });
    *width
}

fn legend(layout: &Layout, has_workload: bool, is_measured: bool) -> Html {
    let has_arrivals = layout.tiles.iter().any(|tile| tile.arrivals > 0);
    let keys = [
        (true, "requested", "Requested"),
        (is_measured && layout.pitch().is_none(), "used", "Used"),
        (has_workload, "workload", "This workload"),
        (!has_workload && has_arrivals, "arrivals", "Gets displaced pods"),
        (has_workload, "closed", "Takes no replica"),
        (!has_workload && layout.tiles.iter().any(|tile| tile.is_closed), "closed", "Cordoned or not Ready"),
        (layout.tiles.iter().any(|tile| tile.usage.cpu.requested.is_none()), "unknown", "Use unknown"),
    ];
    html! {
        <div class="legend">
            for (_, class, name) in keys.into_iter().filter(|(applies, ..)| *applies) {
                <span><span class={classes!("swatch", class)} />{ name }</span>
            }
        </div>
    }
}

fn ledger(page: &Page, answer: &Answer, node: usize, close: Callback<()>) -> Html {
    let report = answer.node(node);
    html! {
        <div class="map-ledger">
            <div class="row spread" onclick={ui::keep_focus_in_section}>
                <h3>{ report.name.to_string() }</h3>
                { ui::remove_button("Close the ledger", close) }
            </div>
            { node_detail(page, answer, node, &report) }
        </div>
    }
}
