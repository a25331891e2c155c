//! A box that reads what is pasted or typed in it. A manifest stays there to be edited; a pasted cluster does not.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use js_sys::JsString;
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, HtmlTextAreaElement};
use yew::prelude::*;

use super::intake::{files, take};
use crate::host::Source;
use crate::loader::{Loader, Status, Target};
use crate::page::Page;
use crate::ui;

/// A text box freezes the tab for two seconds a megabyte, so longer text never goes into one.
const LONGEST_IN_BOX: u32 = 32_000;
const PASTED: &str = "pasted text";

#[wasm_bindgen]
extern "C" {
    /// The browser's ways to give text, declared so that the text stays on the JavaScript side.
    type HasText;

    #[wasm_bindgen(method, js_name = getData)]
    fn clipboard_text(this: &HasText, format: &str) -> JsString;

    #[wasm_bindgen(method, getter, js_name = value)]
    fn box_text(this: &HasText) -> JsString;

    #[wasm_bindgen(method, getter, js_name = data)]
    fn inserted_text(this: &HasText) -> Option<JsString>;
}

pub(super) fn paste_box(page: &Page, target: Target, name: &'static str, placeholder: &'static str) -> Html {
    html! { <PasteBox page={page.clone()} {target} {name} {placeholder} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    page: Page,
    target: Target,
    name: &'static str,
    placeholder: &'static str,
}

#[function_component]
fn PasteBox(Props { page, target, name, placeholder }: &Props) -> Html {
    let (target, area) = (*target, use_node_ref());
    let typist = Typist { loader: page.loader.clone(), target, latest: use_mut_ref(|| None) };
    let (inserter, listened) = (typist.clone(), area.clone());
    use_effect(move || {
        let listener = listened.cast::<HtmlTextAreaElement>().map(|area| {
            if inserter.is_overtaken() {
                area.set_value("");
            }
            // Yew has no `onbeforeinput`.
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&area, "beforeinput", options, move |event| insert(&inserter, event))
        });
        move || drop(listener)
    });
    let onpaste = ui::if_some(take(page, target)).reform(move |event| pasted(target, &event));
    let oninput = move |event: InputEvent| {
        typist.read(event.target_unchecked_into::<HtmlTextAreaElement>().unchecked_ref::<HasText>().box_text());
    };
    html! {
        <textarea
            ref={area}
            class="paste"
            wrap="off"
            spellcheck="false"
            aria-label={*name}
            placeholder={*placeholder}
            {onpaste}
            {oninput}
        />
    }
}

/// What to read straight from the clipboard. Other pastes go into the box, as usual.
fn pasted(target: Target, event: &Event) -> Option<Vec<Source>> {
    let clipboard = event.unchecked_ref::<ClipboardEvent>().clipboard_data()?;
    let area: HtmlTextAreaElement = event.target_unchecked_into();
    let (start, end) = selection(&area);
    let text = clipboard.unchecked_ref::<HasText>().clipboard_text("text/plain");
    let sources = match text.length() {
        0 => Some(files(ui::files_of(clipboard.files()))).filter(|files| !files.is_empty())?,
        1..=LONGEST_IN_BOX if target == Target::Workloads || end - start < area.text_length() => return None,
        _ => vec![Source::text(PASTED, text)],
    };
    event.prevent_default();
    area.set_value("");
    Some(sources)
}

/// Takes over when text arrives in bulk by another road than the clipboard: a drag, an input method or a script.
fn insert(typist: &Typist, event: &Event) {
    let Some(text) = event.unchecked_ref::<HasText>().inserted_text() else { return };
    let area: HtmlTextAreaElement = event.target_unchecked_into();
    if text.length() > LONGEST_IN_BOX {
        event.prevent_default();
        area.set_value("");
        typist.read(text);
    } else if event.unchecked_ref::<InputEvent>().input_type() == "insertText" && text.includes("\n", 1) {
        // Chromium would lay the box out again, and fire `input`, for every line.
        event.prevent_default();
        let ((start, end), length) = (selection(&area), text.length());
        area.set_range_text_with_start_and_end(&String::from(text), start, end).ok();
        area.set_selection_range(start + length, start + length).ok();
        typist.read(area.unchecked_ref::<HasText>().box_text());
    }
}

fn selection(area: &HtmlTextAreaElement) -> (u32, u32) {
    [area.selection_start(), area.selection_end()].map(|at| at.ok().flatten().unwrap_or(0)).into()
}

/// Reads the box's own text.
#[derive(Clone)]
struct Typist {
    loader: Loader,
    target: Target,
    latest: Rc<RefCell<Option<Source>>>,
}

impl Typist {
    fn read(&self, text: JsString) {
        if text.trim().length() == 0 {
            return self.loader.clear(self.target);
        }
        let source = Source::text(PASTED, text);
        self.latest.replace(Some(source.clone()));
        match self.target {
            Target::Cluster => self.loader.typed_cluster(source),
            Target::Workloads => self.loader.workloads(vec![source]),
        }
    }

    /// Whether other input is being read, so that the text no longer stands for what is loaded.
    fn is_overtaken(&self) -> bool {
        let Status::Reading { sources, .. } = self.loader.status(self.target) else { return false };
        self.latest.borrow().as_ref().is_some_and(|latest| sources.last() != Some(latest))
    }
}
