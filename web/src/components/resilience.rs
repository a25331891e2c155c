//! Does everything still run after losing any one node, or any one zone?

use std::cell::RefCell;

use nodefit_core::{Edit, Name, Resilience, Survival};
use nodefit_render::count;
use yew::prelude::*;

use super::{name_list, section};
use crate::deferred::Slices;
use crate::page::{Page, PageProps};
use crate::ui::{self, Tone, div, hint, plain};

enum Progress {
    Tried(usize, usize),
    Done(Box<Resilience>),
}

#[function_component]
pub(crate) fn ResilienceCard(PageProps { page }: &PageProps) -> Html {
    let work = page.state.work.clone();
    let progress = use_memo(work.clone(), |_| RefCell::new(Progress::Tried(0, 1)));
    let (shared, redraw) = (progress.clone(), use_force_update());
    use_effect_with(work, move |work| {
        let (asked, check) = (work.clone(), RefCell::new(None));
        let step = move || {
            let Some(mut running) = check.take().or_else(|| asked.cluster.planner.resilience(&asked.scenario).ok())
            else {
                return false;
            };
            if running.step() {
                shared.replace(Progress::Done(Box::new(running.finish())));
                return false;
            }
            let (done, total) = running.progress();
            shared.replace(Progress::Tried(done, total));
            check.replace(Some(running));
            true
        };
        let slices = Slices::start(work, redraw, Box::new(step));
        move || drop(slices)
    });

    let body = match &*progress.borrow() {
        Progress::Tried(done, total) => div("row", vec![ui::progress("Losses tried", *done as f64, *total as f64)]),
        Progress::Done(result) => {
            let zones = match &result.zones {
                Some(zones) => survival(page, zones, |zone| Edit::LoseZone { zone }),
                None => hint("The nodes have no zones."),
            };
            let nodes = survival(page, &result.nodes, |node| Edit::RemoveNode { node });
            ui::fragment(vec![section("Any one node", vec![nodes]), section("Any one zone", vec![zones])])
        }
    };
    let method = hint(
        "Each is lost in turn, and its pods are placed again under their own rules. DaemonSet and static pods go with their node.",
    );
    let markdown = match &*progress.borrow() {
        Progress::Done(result) => {
            Some(nodefit_render::resilience(&[&result.nodes].into_iter().chain(&result.zones).collect::<Vec<_>>()))
        }
        Progress::Tried(..) => None,
    };
    let copy = markdown.map(|result| page.copy_button("Copy result", move || result.markdown()));
    ui::card("Survives any one node or zone?", Vec::from_iter(copy), vec![method, body])
}

fn survival(page: &Page, survival: &Survival, lose: fn(Name) -> Edit) -> Html {
    let tone = survival.survives.map_or(Tone::Unknown, |survives| if survives { Tone::Good } else { Tone::Bad });
    let worst = survival.worst.iter().map(|worst| {
        let edit = lose(worst.name.clone());
        let fate = if worst.pending.is_empty() { "" } else { " These are left Pending:" };
        ui::fragment(vec![
            hint(&format!("The worst loss, {}, displaces {}.{fate}", worst.name, count(worst.displaced, "pod"))),
            name_list(&worst.pending),
            div(
                "row",
                vec![ui::button(
                    &format!("Try losing {}", worst.name),
                    "small",
                    page.edit(move |it| it.edits.push(edit.clone())),
                )],
            ),
        ])
    });
    ui::fragment([ui::note(tone, vec![plain(&survival.headline)])].into_iter().chain(worst).collect())
}
