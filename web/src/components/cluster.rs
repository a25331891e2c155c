//! The cluster: paste, drop or open it, then see what was read, skipped and missing.

use nodefit_core::{Answer, Verdict};
use nodefit_import::{Missing, SNAPSHOT_COMMAND};
use nodefit_render::count;
use yew::prelude::*;

use super::intake::{open_button, read_status};
use super::paste_box::paste_box;
use crate::loader::{Status, Target};
use crate::page::Page;
use crate::state::{Origin, Receipt};
use crate::ui::{self, Tone, div, hint, plain, text};

const PLACEHOLDER: &str = "Paste its output here, or drop files.\nNomad, CubeSandbox and tables work too.";

pub(crate) fn cluster_card(page: &Page) -> Html {
    let cluster = page.cluster();
    let body = vec![
        ui::when(cluster.origin != Origin::Given, &|| command(page, SNAPSHOT_COMMAND)),
        paste_box(page, Target::Cluster, "Cluster snapshot", PLACEHOLDER),
        read_status(page, Target::Cluster),
        ui::when(cluster.origin != Origin::Awaited, &|| contents(page)),
        other_reading(page),
        empty_switch(page),
        ui::when(!cluster.receipt.missing.is_empty(), &|| missing(page, &cluster.receipt.missing)),
        crate::platforms::cluster_tools(page),
    ];
    let open = open_button(page, Target::Cluster, "Open snapshot");
    ui::card("Cluster", vec![open], body)
}

fn command(page: &Page, command: &str) -> Html {
    let copied = command.to_owned();
    let breakable = command.split_inclusive(',').flat_map(|part| [plain(part), ui::element("wbr", "", Vec::new())]);
    div("command", vec![ui::element("code", "", breakable.collect()), page.copy_button("Copy", move || copied.clone())])
}

fn contents(page: &Page) -> Html {
    let (cluster, snapshot) = (page.cluster(), page.snapshot());
    let read = match cluster.receipt.read.as_slice() {
        [] => format!("{}, {}", count(snapshot.nodes().len(), "node"), count(snapshot.pods().len(), "pod")),
        read => read.join(", "),
    };
    let tag = if cluster.origin == Origin::Sample { "Sample" } else { snapshot.platform().name() };
    let summary = ui::element("p", "", vec![text("span", "tag accent", tag), plain(" "), plain(&read)]);
    div("receipt", vec![summary, sources_and_skipped(&cluster.receipt)])
}

pub(super) fn sources_and_skipped(receipt: &Receipt) -> Html {
    let line = |lead: &str, items: &[String]| {
        ui::when(!items.is_empty(), &|| {
            hint(&format!("{lead} {}.", nodefit_render::phrase::first_of(items, 8).join(", ")))
        })
    };
    ui::fragment(vec![line("From", &receipt.pieces), line("Skipped", &receipt.skipped)])
}

/// Says whether the last piece replaced the cluster or joined it, and offers the other.
fn other_reading(page: &Page) -> Html {
    let Status::Followed { earlier, merged, sources } = page.loader.status(Target::Cluster) else {
        return Html::default();
    };
    if std::rc::Rc::ptr_eq(&earlier, &page.state.work.cluster) {
        return Html::default();
    }
    let (outcome, offer) = match merged {
        true => ("Added to the cluster.", "Use it alone"),
        false => ("Replaced the previous cluster.", "Merge the two"),
    };
    let loader = page.loader.clone();
    let on_click = move |()| match merged {
        true => loader.replace_cluster(sources.clone()),
        false => loader.add_to(earlier.clone(), sources.clone()),
    };
    div("row", vec![hint(outcome), ui::button(offer, "link", on_click.into())])
}

fn empty_switch(page: &Page) -> Html {
    let is_open = page.answer().map(Answer::summary).is_some_and(|summary| {
        summary.max_replicas.is_none() && summary.pools.is_empty() && summary.verdict == Verdict::Unverified
    });
    let empty = page.scenario().empty;
    ui::when(empty || is_open || page.cluster().lacks_usage, &|| {
        ui::checkbox("The nodes are empty", empty, page.choose(|scenario, empty| scenario.empty = empty))
    })
}

fn missing(page: &Page, missing: &[Missing]) -> Html {
    let ask = |missing: &Missing| {
        ui::fragment(vec![
            plain(&format!("Missing: {}. Paste this too:", missing.what)),
            command(page, &missing.command),
        ])
    };
    ui::note(Tone::Unknown, missing.iter().map(ask).collect())
}
