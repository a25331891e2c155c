//! Where files come in, and the progress or failure of reading any input.

use yew::prelude::*;

use crate::host::Source;
use crate::loader::{Status, Target};
use crate::page::Page;
use crate::ui::{self, div, plain};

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

pub(super) fn files(files: Vec<web_sys::File>) -> Vec<Source> {
    files.into_iter().map(Source::file).collect()
}

pub(super) fn take(page: &Page, target: Target) -> Callback<Vec<Source>> {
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
            let mapping = crate::platforms::column_mapping(page, target, &failure);
            let (loader, sources) = (page.loader.clone(), failure.sources);
            let as_workload = Callback::from(move |()| {
                loader.clear(Target::Cluster);
                loader.workloads(sources.clone());
            });
            let as_workload = || ui::button("Read it as the workload", "small", as_workload.clone());
            let actions = div("row", vec![ui::when(waits, &as_workload), ui::button("Dismiss", "small", clear)]);
            ui::alert(vec![plain(&failure.message), mapping, ui::hint(outcome), actions])
        }
        _ => Html::default(),
    }
}
