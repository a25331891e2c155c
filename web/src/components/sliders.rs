//! The scenario's sliders, each with the verdicts along its track.

use nodefit_core::{CPU, Gate, Ratio, Slider, Verdict, manifest_floor};
use yew::prelude::*;

use super::tone;
use crate::page::Page;
use crate::state::{Action, Origin, sliders, typed};
use crate::ui::{self, OnText, SliderView};

/// CPU or memory of the focused workload.
pub(super) fn request_slider(page: &Page, resource: &'static str, value: i64) -> Html {
    let (name, slider) =
        if resource == CPU { ("CPU", sliders::CPU_REQUEST) } else { ("Memory", sliders::MEMORY_REQUEST) };
    let platform = page.platform();
    let ceiling = page.answer().and_then(|answer| answer.summary().ceiling.side(resource));
    let limit = ceiling.map(|ceiling| platform.show_exact(resource, manifest_floor(resource, ceiling)));
    let on_text = ui::parsed(move |text| typed::amount(resource, text, platform), setter(page, name, &slider));
    let gate = page.answer().and_then(|answer| answer.summary().ceiling_gates.get(resource).copied());
    view(page, name, slider, value, platform.show_exact(resource, value), with_gate(fits_up_to(limit), gate), on_text)
}

pub(super) fn replicas_slider(page: &Page, replicas: u32) -> Html {
    let most = page.answer().and_then(|answer| answer.summary().max_replicas);
    let caption = most.map_or(String::new(), |most| format!("room for {most}"));
    let caption = with_gate(caption, page.answer().and_then(|answer| answer.summary().stopped_by));
    let on_text = ui::parsed(|text| typed::count(text).map(i64::from), setter(page, "Replicas", &Slider::Replicas));
    view(page, "Replicas", Slider::Replicas, replicas.into(), replicas.to_string(), caption, on_text)
}

/// An overcommit ratio, or growth.
pub(super) fn ratio_slider(page: &Page, name: &'static str, slider: Slider, ratio: Ratio) -> Html {
    let advice = page.advice.borrow();
    let caption = match (&slider, advice.track(&slider)) {
        (Slider::Growth, _) => fits_up_to(advice.growth_ceiling.value.map(|most| format!("×{most}"))),
        (_, [.., below, last]) if last.verdict == Verdict::Fits => {
            format!("fits above {}", Ratio::percent(below.up_to as u32))
        }
        _ => String::new(),
    };
    let typed_into = slider.clone();
    let on_ratio = page.adjust(name, move |scenario, ratio| sliders::set_ratio(scenario, &typed_into, ratio));
    view(page, name, slider, ratio.times(100), ratio.to_string(), caption, ui::parsed(typed::ratio, on_ratio))
}

fn with_gate(caption: String, gate: Option<Gate>) -> String {
    match gate {
        Some(gate) if gate != Gate::Nodes && !caption.is_empty() => format!("{caption}, by {}", gate.label()),
        _ => caption,
    }
}

fn fits_up_to(limit: Option<String>) -> String {
    limit.map_or(String::new(), |limit| format!("fits up to {limit}"))
}

fn setter(page: &Page, name: &'static str, slider: &Slider) -> Callback<i64> {
    let (slider, dispatcher) = (slider.clone(), page.state.dispatcher());
    Callback::from(move |value| dispatcher.dispatch(Action::Slide { control: name, slider: slider.clone(), value }))
}

fn view(
    page: &Page,
    name: &'static str,
    slider: Slider,
    value: i64,
    shown: String,
    caption: String,
    on_text: OnText,
) -> Html {
    if !page.options.shows_control(&name.to_ascii_lowercase().replace(' ', "-")) {
        return Html::default();
    }
    let marks = || page.advice.borrow().track(&slider).iter().map(|it| (it.up_to, tone(it.verdict))).collect();
    let (marks, caption) = if page.is_only_sizing() || page.cluster().origin == Origin::Awaited {
        Default::default()
    } else {
        (marks(), caption)
    };
    let (scale, on_slide) = (sliders::scale(page.cluster(), &slider), setter(page, name, &slider));
    ui::slider(SliderView { name, scale, value, shown, marks, caption, on_slide, on_text })
}
