//! The CPU-by-memory region that fits, with the workload as a point that can be dragged.

use std::fmt::Write;

use nodefit_core::{CPU, Corner, MEMORY, Platform, Resources};
use web_sys::{DomRect, Element};
use yew::prelude::*;

use super::tone;
use crate::page::{Page, PageProps};
use crate::state::{Action, Axis, sliders};
use crate::ui::{self, div, percent, plain, text, with_attributes};

/// The chart as it was when the point was taken hold of. It must not move or rescale under the pointer.
#[derive(Clone)]
struct Grip {
    axes: [Axis; 2],
    area: DomRect,
}

impl Grip {
    fn size_at(&self, event: &PointerEvent) -> Resources {
        let across = (f64::from(event.client_x()) - self.area.left()) / self.area.width();
        let up = (self.area.bottom() - f64::from(event.client_y())) / self.area.height();
        Resources::cpu_memory(self.axes[0].value_at(across), self.axes[1].value_at(up))
    }
}

#[function_component]
pub(super) fn Chart(PageProps { page }: &PageProps) -> Html {
    let (grip, plot) = (use_state(|| None::<Grip>), use_node_ref());
    let release = page.act(|| Action::HoldChart(false));
    let unmounted = release.clone();
    use_effect_with((), move |()| move || unmounted.emit(()));
    let advice = page.advice.borrow();
    let frontier = &advice.frontier.value;
    let asked = page.scenario().focused().map(|workload| page.requests_of_focused(workload)).unwrap_or_default();
    let axes = grip.as_ref().map_or_else(|| axes(page, frontier, &asked), |grip| grip.axes);
    let on_size = page.adjust_workload("Chart", |workload, size| workload.requests.overlay(&size));

    let onpointerdown = {
        let (grip, plot, hold) = (grip.setter(), plot.clone(), page.act(|| Action::HoldChart(true)));
        ui::if_some(on_size.clone()).reform(move |event: PointerEvent| {
            // A finger that only brushes the chart must not resize the workload, so it has to take the point.
            let is_on_point = event.target_unchecked_into::<Element>().has_attribute("cx");
            let plot = plot
                .cast::<Element>()
                .filter(|_| event.button() == 0 && (is_on_point || event.pointer_type() != "touch"))?;
            plot.set_pointer_capture(event.pointer_id()).ok()?;
            let taken = Grip { axes, area: plot.get_bounding_client_rect() };
            grip.set(Some(taken.clone()));
            hold.emit(());
            (!is_on_point).then(|| taken.size_at(&event))
        })
    };
    let onpointermove = Option::clone(&grip).map(|grip| on_size.reform(move |event| grip.size_at(&event)));
    let onlostpointercapture = release.reform(move |_| grip.set(None));
    let onkeydown = nudge(page, asked.clone(), on_size);

    let platform = page.platform();
    let here = [CPU, MEMORY].map(|resource| platform.describe(resource, asked.amount(resource))).join(", ");
    let name = format!("Size chart. The workload is at {here}. Arrow keys move it.");
    let floor = [CPU, MEMORY].map(|resource| page.answer().map_or(0, |answer| answer.summary().floor.amount(resource)));
    let drawing = vec![ui::memo((platform, axes), grid), region(frontier, floor, axes), point(page, &asked, axes)];
    let plot = html! {
        <div
            ref={plot}
            class="plot"
            role="application"
            tabindex="0"
            aria-label={name}
            {onpointerdown}
            {onpointermove}
            {onlostpointercapture}
            {onkeydown}
        >
            { with_attributes("svg", "", vec![("aria-hidden", "true".into())], drawing) }
        </div>
    };
    let across = if platform == Platform::Nomad { "CPU per replica, in MHz" } else { "CPU per replica" };
    div("chart", vec![text("small", "", "Memory per replica"), plot, text("small", "", across)])
}

fn axes(page: &Page, frontier: &[Corner], asked: &Resources) -> [Axis; 2] {
    let largest = &page.cluster().largest;
    let cpu = frontier.last().map_or(largest.amount(CPU), |corner| corner.cpu);
    let memory = frontier.first().map_or(largest.amount(MEMORY), |corner| corner.memory);
    [(CPU, cpu), (MEMORY, memory)].map(|(resource, region)| Axis::covering(resource, region, asked.amount(resource)))
}

/// Arrow keys take the sliders' steps.
fn nudge(page: &Page, asked: Resources, on_size: Callback<Resources>) -> Callback<KeyboardEvent> {
    let cluster = page.state.work.cluster.clone();
    ui::if_some(on_size).reform(move |event: KeyboardEvent| {
        let key = event.key();
        let (resource, slider) = match key.as_str() {
            "ArrowLeft" | "ArrowRight" => (CPU, sliders::CPU_REQUEST),
            "ArrowDown" | "ArrowUp" => (MEMORY, sliders::MEMORY_REQUEST),
            _ => return None,
        };
        event.prevent_default();
        let (scale, value) = (sliders::scale(&cluster, &slider), asked.amount(resource));
        let moved = if key == "ArrowLeft" || key == "ArrowDown" { scale.below(value) } else { scale.above(value) };
        Some(Resources::default().with(resource, moved))
    })
}

fn grid(&(platform, [cpu, memory]): &(Platform, [Axis; 2])) -> Html {
    let mut marks = Vec::new();
    for (resource, axis, class, along) in [(CPU, cpu, "across", "x"), (MEMORY, memory, "up", "y")] {
        for tick in axis.ticks() {
            let at = if resource == CPU { axis.thousandths(tick) } else { 1000 - axis.thousandths(tick) };
            let place = || vec![(along, percent(at))];
            marks.push(with_attributes("rect", class, place(), Vec::new()));
            let label = Axis::label(platform, resource, tick);
            marks.push(with_attributes("text", class, place(), vec![plain(&label)]));
        }
    }
    ui::fragment(marks)
}

/// It starts at a limit range's minimum, if there is one.
fn region(frontier: &[Corner], [least_cpu, least_memory]: [i64; 2], [cpu, memory]: [Axis; 2]) -> Html {
    let bottom = 1000 - memory.thousandths(least_memory);
    let mut outline = format!("M{} {bottom}", cpu.thousandths(least_cpu));
    for corner in frontier.iter().filter(|corner| corner.cpu >= least_cpu && corner.memory >= least_memory) {
        write!(outline, "V{}H{}", 1000 - memory.thousandths(corner.memory), cpu.thousandths(corner.cpu)).ok();
    }
    let shape = with_attributes("path", "region", vec![("d", format!("{outline}V{bottom}z"))], Vec::new());
    let stretched = vec![("viewBox", "0 0 1000 1000".into()), ("preserveAspectRatio", "none".into())];
    with_attributes("svg", "", stretched, vec![shape])
}

fn point(page: &Page, asked: &Resources, [cpu, memory]: [Axis; 2]) -> Html {
    let label = [CPU, MEMORY].map(|resource| page.platform().show(resource, asked.amount(resource))).join(" · ");
    let (across, up) = (cpu.thousandths(asked.amount(CPU)), memory.thousandths(asked.amount(MEMORY)));
    let place = |x, y| vec![(x, percent(across)), (y, percent(1000 - up))];
    let side = if across > 500 { "label before" } else { "label" };
    let marks = vec![
        with_attributes("text", side, place("x", "y"), vec![plain(&label)]),
        with_attributes("circle", "halo", place("cx", "cy"), Vec::new()),
        with_attributes("circle", "dot", place("cx", "cy"), Vec::new()),
    ];
    let tone = page.answer().map_or("unknown", |answer| tone(answer.summary().verdict).name());
    with_attributes("g", "point", vec![("data-tone", tone.into())], marks)
}
