//! The frame: inputs on the left, the answer on the right.

use yew::prelude::*;

use crate::components::header::header;
use crate::components::tabs::{Tab, tabs};
use crate::host::AppProps;
use crate::page::{Page, Parts};
use crate::state::State;
use crate::ui::{self, div};

const TABS: &[Tab] = &[
    // One line each, in order.
];

#[function_component]
pub(crate) fn App(props: &AppProps) -> Html {
    let state = use_reducer(|| State::new(false));
    let page = Page::new(Parts { host: props.host.clone(), options: props.options.clone(), state });
    frame(&page)
}

fn frame(page: &Page) -> Html {
    let options = &page.options;
    let inputs = div("column inputs", vec![]);
    let answer = div("column answer", vec![tabs(page, TABS)]);
    let body = ui::element(if options.standalone { "main" } else { "div" }, "workspace", vec![inputs, answer]);
    let class = classes!(
        "app",
        options.dark.then_some("dark"),
        options.standalone.then_some("standalone"),
        options.compact.then_some("compact")
    );
    html! { <div {class}>{ header(page) }{ body }</div> }
}
