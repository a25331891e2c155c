//! The box for manifests, and what was read from them.

use std::rc::Rc;

use yew::prelude::*;

use super::cluster::listed;
use super::paste_box::PasteBox;
use crate::loader::Target;
use crate::page::Page;
use crate::state::{Action, Manifest};
use crate::ui::{self, Tone, div, hint, plain};

const PLACEHOLDER: &str = "Paste manifests, helm template output,\na Nomad job, an Armada file or a table.";

pub(super) fn manifest_box(page: &Page) -> Html {
    let (manifest, draft) = (asked_manifest(page), page.loader.draft(Target::Workloads));
    let text = manifest.and_then(|manifest| manifest.text.clone());
    let is_edited = |manifest: &&Rc<Manifest>| manifest.workloads != page.scenario().workloads;
    let edited = manifest.filter(is_edited).filter(|_| text.is_some() && draft.is_none()).map(|manifest| {
        let manifest = manifest.clone();
        let go_back = page.act(move || Action::UseManifest { manifest: manifest.clone(), control: None });
        let back = ui::button("Go back to this text", "link", go_back);
        div("row", vec![hint("The workload has been changed since this was read."), back])
    });
    html! {
        <>
            <PasteBox
                page={page.clone()}
                target={Target::Workloads}
                name="Workload manifest"
                placeholder={PLACEHOLDER}
                {text}
            />
            { edited }
        </>
    }
}

pub(super) fn what_was_read(page: &Page) -> Html {
    let Some(manifest) = asked_manifest(page) else { return Html::default() };
    let summary = &manifest.summary;
    let read =
        vec![listed("Read", &summary.read), listed("From", &summary.pieces), listed("Skipped", &summary.skipped)];
    // The table has these beside the cells that they are about.
    let in_table: &[&str] = if page.loader.shows_tables(Target::Workloads) { &["cell-interpreted"] } else { &[] };
    let others = manifest.warnings.iter().filter(|warning| !in_table.contains(&warning.code.as_str()));
    let warnings = others.map(|warning| ui::note(Tone::Caution, vec![plain(&warning.to_string())]));
    ui::fragment([div("row", read)].into_iter().chain(warnings).collect())
}

pub(super) fn asked_manifest(page: &Page) -> Option<&Rc<Manifest>> {
    page.state.manifest.as_ref().filter(|manifest| manifest.is_asked_in(page.scenario()))
}
