//! The views under the verdict, one at a time.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::page::Page;
use crate::state::Action;
use crate::ui;

pub(crate) struct Tab {
    pub label: &'static str,
    /// Whether the element's options and the platform call for it.
    pub shown: fn(&Page) -> bool,
    pub view: fn(&Page) -> Html,
}

pub(crate) fn tabs(page: &Page, all: &[Tab]) -> Html {
    let shown: Vec<_> = all.iter().filter(|tab| (tab.shown)(page)).collect();
    let Some(current) = shown.iter().find(|tab| tab.label == page.state.tab).or(shown.first()) else {
        return Html::default();
    };
    let button = |&&Tab { label, .. }: &&Tab| {
        let (selected, tabindex) = if label == current.label { ("true", "0") } else { ("false", "-1") };
        let onclick = page.act(move || Action::ShowTab(label)).reform(|_| ());
        html! {
            <button key={label} type="button" role="tab" aria-selected={selected} {tabindex} {onclick} onkeydown={step}>
                { label }
            </button>
        }
    };
    let labelled = |role: &str, name: &str| vec![("role", role.to_owned()), ("aria-label", name.to_owned())];
    let list = || ui::with_attributes("div", "tabs", labelled("tablist", "Views"), shown.iter().map(button).collect());
    let role = if shown.len() > 1 { "tabpanel" } else { "group" };
    let panel = ui::with_attributes("div", "column", labelled(role, current.label), vec![(current.view)(page)]);
    ui::fragment(vec![ui::when(shown.len() > 1, &list), panel])
}

/// Arrow keys, Home and End move along the tabs.
fn step(event: KeyboardEvent) {
    let tab: Element = event.target_unchecked_into();
    let Some(list) = tab.parent_element() else { return };
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or_else(|| list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or_else(|| list.last_element_child()),
        "Home" => list.first_element_child(),
        "End" => list.last_element_child(),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        event.prevent_default();
        next.click();
        next.focus().ok();
    }
}
