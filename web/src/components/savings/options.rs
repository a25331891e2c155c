//! What a plan must keep, and whether it may change requests.

use nodefit_core::{Percent, Platform};
use yew::prelude::*;

use crate::page::Page;
use crate::state::{Scale, typed};
use crate::ui::{self, SliderView, div, hint};

const MARGIN: &str = "Margin over use";
const LARGEST_MARGIN_ON_SLIDER: i64 = 200;

pub(crate) fn options_card(page: &Page) -> Html {
    let options = &page.scenario().savings;
    let on_headroom =
        page.adjust("Headroom", |it, headroom: Option<Percent>| it.savings.headroom = headroom.unwrap_or_default());
    let on_spare = page.adjust("Spare nodes", |it, nodes: Option<u32>| it.savings.spare_nodes = nodes.unwrap_or(0));
    let fields = vec![
        ui::percent_field("Headroom", Some(options.headroom).filter(|it| !it.is_zero()), "none", on_headroom),
        ui::count_field("Spare nodes", Some(options.spare_nodes).filter(|nodes| *nodes > 0), "none", on_spare),
    ];
    let on_zone = page.choose(|it, survives| it.savings.survive_zone_loss = survives);
    let right_size = || {
        let on_right_size = page.choose(|it, is_on| it.savings.right_size = is_on);
        ui::fragment(vec![
            ui::checkbox("Right-size the requests first", options.right_size, on_right_size),
            margin(page),
        ])
    };
    let body = vec![
        div("fields", fields),
        hint("Headroom is the part of CPU and memory that stays free. Spare nodes can be lost on top of the plan."),
        ui::checkbox("Survive the loss of a zone", options.survive_zone_loss, on_zone),
        ui::when(page.platform() == Platform::Kubernetes, &right_size),
    ];
    ui::card("What to keep", Vec::new(), body)
}

fn margin(page: &Page) -> Html {
    let percent = page.scenario().savings.margin();
    let on_percent = page.adjust(MARGIN, |it, percent| it.savings.use_margin = Some(percent));
    ui::slider(SliderView {
        name: MARGIN,
        scale: Scale::even(0, LARGEST_MARGIN_ON_SLIDER, 5),
        value: percent.into(),
        shown: format!("{percent}%"),
        marks: Vec::new(),
        caption: String::new(),
        on_slide: on_percent.reform(|percent| percent as u32),
        on_text: ui::parsed(|words| typed::count(words.trim().trim_end_matches('%')), on_percent),
    })
}
