//! Where files and pastes come in, and the progress or failure of reading any input.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::paste_box::clipboard_of;
use crate::host::Source;
use crate::loader::{Arrival, Loader, Status, Target};
use crate::page::{Page, PageProps};
use crate::ui::{self, Tone, div, plain};

pub(super) fn open_button(page: &Page, target: Target, label: &'static str) -> Html {
    ui::file_button(label, take(page, target, Arrival::Addressed).reform(files))
}

/// Takes the files that are dropped anywhere on `content`. Dragged text is left to the box that it lands in.
/// The cluster's zone is the whole app, and takes stray pastes too.
pub(crate) fn drop_zone(page: &Page, target: Target, content: Html) -> Html {
    let ondragover = |event: DragEvent| event.prevent_default();
    let ondrop = ui::if_some(take(page, target, Arrival::Anywhere)).reform(|event: DragEvent| {
        let dropped = Some(ui::files_of(event.data_transfer()?.files())).filter(|dropped| !dropped.is_empty())?;
        event.prevent_default();
        event.stop_propagation();
        Some(files(dropped))
    });
    html! {
        <div {ondragover} {ondrop}>
            { content }
            if target == Target::Cluster {
                <StrayPastes page={page.clone()} />
            }
        </div>
    }
}

/// Listens on the whole of the standalone page. An embed hears only of pastes inside itself.
#[function_component]
fn StrayPastes(PageProps { page }: &PageProps) -> Html {
    let (marker, latest) = (use_node_ref(), use_mut_ref(|| page.loader.clone()));
    latest.replace(page.loader.clone());
    let place = marker.clone();
    use_effect_with(page.options.standalone, move |&is_standalone| {
        let zone = place.cast::<Element>().and_then(|marker| match is_standalone {
            true => marker.owner_document()?.document_element(),
            false => marker.parent_element(),
        });
        let options = EventListenerOptions::enable_prevent_default();
        let hear = move |event: &Event| take_stray_paste(&latest.borrow().clone(), event);
        let listener = zone.map(|zone| EventListener::new_with_options(&zone, "paste", options, hear));
        move || drop(listener)
    });
    html! { <span ref={marker} hidden=true /> }
}

fn take_stray_paste(loader: &Loader, event: &Event) {
    let Some((text, sources)) = clipboard_of(event) else { return };
    let focused = event.composed_path().get(0);
    let is_text_box = focused.dyn_ref::<HtmlInputElement>().is_some_and(|input| input.type_() == "text");
    // A box of one line takes a figure or a name, and never a document.
    let is_document = text.length() == 0 || text.trim().includes("\n", 0) || text.trim().starts_with("{", 0);
    if focused.is_instance_of::<HtmlTextAreaElement>() || (is_text_box && !is_document) {
        return;
    }
    event.prevent_default();
    loader.take(Target::Cluster, Arrival::Anywhere, sources);
}

pub(super) fn files(files: Vec<web_sys::File>) -> Vec<Source> {
    files.into_iter().map(Source::file).collect()
}

pub(super) fn take(page: &Page, target: Target, arrival: Arrival) -> Callback<Vec<Source>> {
    let loader = page.loader.clone();
    Callback::from(move |sources| loader.take(target, arrival, sources))
}

/// A progress bar with a way to cancel, why the read failed, or where else the input belongs.
pub(crate) fn read_status(page: &Page, target: Target) -> Html {
    let loader = page.loader.clone();
    let clear = Callback::from(move |()| loader.clear(target));
    match page.loader.status(target) {
        // A table is read again in a moment, and a bar would move it under the pointer.
        Status::Reading { total: 0.0, .. } if page.loader.reading(target).is_some_and(|it| it.is_outdated) => {
            Html::default()
        }
        Status::Reading { done, total } => {
            div("row", vec![ui::progress("Reading", done, total), ui::button("Cancel", "small", clear)])
        }
        Status::Failed(failure) => {
            let mapping = crate::platforms::column_mapping(page, target, &failure);
            let dismiss = div("row", vec![ui::button("Dismiss", "small", clear)]);
            ui::alert(vec![plain(&failure.message), mapping, ui::hint("Nothing was changed."), dismiss])
        }
        Status::Misplaced(sources) => {
            let (finding, offer) = match target {
                Target::Cluster => ("This is a workload, and not a cluster.", "Read it as the workload"),
                Target::Workloads => ("This is a cluster, and not a workload.", "Read it as the cluster"),
            };
            let loader = page.loader.clone();
            let accept = Callback::from(move |()| loader.take_as_other(target, sources.clone()));
            let actions = vec![ui::button(offer, "small primary", accept), ui::button("Dismiss", "small", clear)];
            question(vec![plain(finding), div("row", actions)])
        }
        Status::Idle | Status::Changed(_) => Html::default(),
    }
}

/// Something about the input that waits for the user. A screen reader announces it.
pub(super) fn question(body: Vec<Html>) -> Html {
    html! { <div role="alert">{ ui::note(Tone::Unknown, body) }</div> }
}
