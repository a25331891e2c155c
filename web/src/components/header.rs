use yew::prelude::*;

use crate::page::Page;
use crate::state::Action;
use crate::ui::{self, div, text};

pub(crate) fn header(page: &Page) -> Html {
    let brand = || {
        let pitch =
            "Will it fit? Paste a cluster, size a workload, get the scheduler's answer. Nothing leaves your browser.";
        div("brand", vec![ui::icon("M3 4.5h10M3 8h6M3 11.5h8"), text("h1", "", "nodefit"), text("p", "", pitch)])
    };
    let history = &page.state.history;
    let undo = history.can_undo().then(|| page.act(|| Action::Undo));
    let redo = history.can_redo().then(|| page.act(|| Action::Redo));
    let tools = vec![
        ui::icon_button("Undo", "M5.5 3L2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7", undo),
        ui::icon_button("Redo", "M10.5 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9", redo),
    ];
    let tag = if page.options.standalone { "header" } else { "div" };
    ui::element(tag, "masthead", vec![ui::when(page.options.standalone, &brand), div("row tools", tools)])
}
