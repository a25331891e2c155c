//! A labelled slider with its exact text box.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{OnText, Tone, div, memo, percent, text, text_box, with_attributes};
use crate::state::Scale;

pub(crate) struct SliderView<'a> {
    /// The slider's accessible name. The box's is the same plus " value".
    pub name: &'a str,
    pub scale: Scale,
    pub value: i64,
    /// The value as people write it.
    pub shown: String,
    /// Stretches of the track in order, each with the last value in it. Empty for a plain track.
    pub marks: Vec<(i64, Tone)>,
    /// What the marks say, in words.
    pub caption: String,
    pub on_slide: Callback<i64>,
    pub on_text: OnText,
}

pub(crate) fn slider(view: SliderView) -> Html {
    let SliderView { name, scale, value, shown, marks, caption, on_slide, on_text } = view;
    let ends: Vec<_> = marks.iter().map(|&(up_to, tone)| (scale.thousandths(up_to), tone.name())).collect();
    let track = memo(ends, |ends| track(ends));
    let (position, last) = (scale.position(value), scale.last_position());
    let oninput = on_slide.reform(move |event: InputEvent| {
        scale.moved_to(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize, value)
    });
    // Yew writes `value` before `max`, when a new input still stops at 100, so no scale is longer than that.
    let input = html! {
        <input
            type="range"
            min="0"
            max={last.to_string()}
            value={position.to_string()}
            aria-label={name.to_owned()}
            aria-valuetext={shown.clone()}
            {oninput}
        />
    };
    let heading = div("slider-name", vec![text("span", "", name), text("small", "", &caption)]);
    div(
        "slider",
        vec![heading, div("rail", vec![track, input]), text_box(&format!("{name} value"), &shown, "", on_text)],
    )
}

/// Each mark is where a stretch ends, in thousandths, and its tone.
fn track(marks: &[(u32, &str)]) -> Html {
    let (mut stretches, mut ticks, mut start) = (Vec::new(), Vec::new(), 0);
    for &(end, tone) in marks {
        let end = end.max(start);
        let place = vec![("x", percent(start)), ("width", percent(end - start)), ("data-tone", tone.into())];
        stretches.push(with_attributes("rect", "stretch", place, Vec::new()));
        if start > 0 {
            ticks.push(with_attributes("rect", "tick", vec![("x", percent(start))], Vec::new()));
        }
        start = end;
    }
    stretches.append(&mut ticks);
    with_attributes("svg", "track", vec![("aria-hidden", "true".into())], stretches)
}
