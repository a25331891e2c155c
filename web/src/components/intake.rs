//! Where text and files come in: the paste box, and the progress or failure of reading them.

use js_sys::JsString;
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, HtmlTextAreaElement};
use yew::prelude::*;

use crate::host::Source;
use crate::loader::{Status, Target};
use crate::page::Page;
use crate::ui::{self, div, plain};

/// A text box freezes the tab for two seconds a megabyte, so longer pastes never go into one.
const LONGEST_IN_BOX: u32 = 32_000;
const PASTED: &str = "pasted text";

#[wasm_bindgen]
extern "C" {
    /// `DataTransfer`, with its text left on the JavaScript side.
    type Clipboard;

    #[wasm_bindgen(method, js_name = getData)]
    fn get_data(this: &Clipboard, format: &str) -> JsString;

    /// A text area, likewise.
    type TextArea;

    #[wasm_bindgen(method, getter)]
    fn value(this: &TextArea) -> JsString;
}

/// Reads what is pasted or typed in it. A manifest stays in the box to be edited; a cluster's piece leaves it empty.
pub(super) fn paste_box(page: &Page, target: Target, name: &'static str, placeholder: &'static str) -> Html {
    let take = take(page, target);
    let onpaste = move |event: Event| {
        let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() else { return };
        let area: HtmlTextAreaElement = event.target_unchecked_into();
        let text = data.unchecked_ref::<Clipboard>().get_data("text/plain");
        let sources = match text.length() {
            0 => files(ui::files_of(data.files())),
            1..=LONGEST_IN_BOX if target == Target::Workloads || is_being_edited(&area) => return,
            _ => vec![Source::text(PASTED, text)],
        };
        event.prevent_default();
        if !sources.is_empty() {
            area.set_value("");
            take.emit(sources);
        }
    };
    let loader = page.loader.clone();
    let oninput = move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlTextAreaElement>().unchecked_into::<TextArea>().value();
        if text.trim().length() == 0 {
            return loader.clear(target);
        }
        let source = Source::text(PASTED, text);
        match target {
            Target::Cluster => loader.typed_cluster(source),
            Target::Workloads => loader.workloads(vec![source]),
        }
    };
    html! { <textarea class="paste" rows="2" wrap="off" spellcheck="false" aria-label={name} {placeholder} {onpaste} {oninput} /> }
}

fn is_being_edited(area: &HtmlTextAreaElement) -> bool {
    let [start, end] = [area.selection_start(), area.selection_end()].map(|at| at.ok().flatten().unwrap_or(0));
    end - start < area.text_length()
}

pub(super) fn open_button(page: &Page, target: Target, label: &'static str) -> Html {
    ui::file_button(label, take(page, target).reform(files))
}

/// Takes the files that are dropped anywhere on `content`. Dragged text is left to the box that it lands in.
pub(crate) fn drop_zone(page: &Page, target: Target, content: Html) -> Html {
    let ondragover = |event: DragEvent| event.prevent_default();
    let ondrop = ui::if_some(take(page, target)).reform(|event: DragEvent| {
        let dropped = Some(ui::files_of(event.data_transfer()?.files())).filter(|dropped| !dropped.is_empty())?;
        event.prevent_default();
        event.stop_propagation();
        Some(files(dropped))
    });
    html! { <div {ondragover} {ondrop}>{ content }</div> }
}

fn files(files: Vec<web_sys::File>) -> Vec<Source> {
    files.into_iter().map(Source::file).collect()
}

fn take(page: &Page, target: Target) -> Callback<Vec<Source>> {
    let loader = page.loader.clone();
    Callback::from(move |sources| match target {
        Target::Cluster => loader.add_to_cluster(sources),
        Target::Workloads => loader.workloads(sources),
    })
}

/// A progress bar with a way to cancel, or why the read failed.
pub(super) fn read_status(page: &Page, target: Target) -> Html {
    let loader = page.loader.clone();
    let clear = Callback::from(move |()| loader.clear(target));
    match page.loader.status(target) {
        Status::Reading { done, total, .. } => {
            div("row", vec![ui::progress("Reading", done, total), ui::button("Cancel", "small", clear)])
        }
        Status::Failed(failure) => {
            let waits = target == Target::Cluster && failure.lacks_nodes();
            let outcome = if waits { "It is kept, and will be read with the nodes." } else { "Nothing was changed." };
            let (loader, sources) = (page.loader.clone(), failure.sources);
            let as_workload = Callback::from(move |()| {
                loader.clear(Target::Cluster);
                loader.workloads(sources.clone());
            });
            let as_workload = || ui::button("Read it as the workload", "small", as_workload.clone());
            let actions = div("row", vec![ui::when(waits, &as_workload), ui::button("Dismiss", "small", clear)]);
            ui::alert(vec![plain(&failure.message), ui::hint(outcome), actions])
        }
        _ => Html::default(),
    }
}
