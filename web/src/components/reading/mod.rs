//! How the last input was read, with each choice open to change: a workbook's sheets, a table, a job's variables.

mod table;

use std::rc::Rc;

use nodefit_core::Kind;
use nodefit_import::{Choices, TableReading};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::manifest::asked_manifest;
use crate::loader::{Reading, Status, Target};
use crate::page::Page;
use crate::ui::{self, div, hint};

/// Takes a change to the choices.
type OnChoice = Callback<Box<dyn Fn(&mut Choices)>>;

pub(super) fn reading(page: &Page, target: Target) -> Html {
    let Some(reading) = page.loader.reading(target) else { return Html::default() };
    let failure = match page.loader.status(target) {
        Status::Failed(failure) => Some(failure.message),
        _ => None,
    };
    let manifest = asked_manifest(page).filter(|_| target == Target::Workloads);
    if target == Target::Workloads && manifest.is_none() && failure.is_none() && !page.loader.is_reading() {
        return Html::default();
    }
    let loader = page.loader.clone();
    let on_choice = OnChoice::from(move |change: Box<dyn Fn(&mut Choices)>| loader.read_again(target, &change));
    let is_job = manifest.is_some_and(|it| it.workloads.iter().any(|workload| workload.kind == Kind::NomadGroup));
    let lacks_variable = target == Target::Workloads && failure.as_ref().is_some_and(|it| it.contains("variable"));
    let has_variables = !reading.choices().variable_files.is_empty();
    ui::fragment(vec![
        ui::when(is_job || lacks_variable || has_variables, &|| {
            let body = || vec![variables(reading.choices(), &on_choice)];
            match lacks_variable || has_variables {
                true => page.open_disclosure("The job's variables", &body),
                false => page.disclosure("Set the job's variables", false, &body),
            }
        }),
        ui::when(!reading.tables.is_empty(), &|| {
            let title = if target == Target::Cluster { "The table of nodes" } else { "The table of workloads" };
            page.open_disclosure(title, &|| tables(&reading, &on_choice))
        }),
    ])
}

fn tables(reading: &Rc<Reading>, on_choice: &OnChoice) -> Vec<Html> {
    let mut body = vec![sheets(reading, on_choice)];
    let is_only = reading.tables.len() == 1;
    for (at, shown) in reading.tables.iter().enumerate() {
        // A table that was left out is there only to have its columns named.
        let is_unknown = shown.columns.iter().filter(|column| !column.units.is_empty()).count() < 2;
        if shown.left_out.is_none() || is_unknown && (is_only || at + 1 == reading.tables.len()) {
            body.push(html! { <table::Table reading={reading.clone()} {at} on_choice={on_choice.clone()} /> });
        }
    }
    body
}

fn sheets(reading: &Reading, on_choice: &OnChoice) -> Html {
    // Each sheet with why it is left out.
    let mut sheets: Vec<(&String, Option<&String>)> = Vec::new();
    for TableReading { sheet, left_out, .. } in &reading.tables {
        let Some(name) = sheet else { continue };
        match sheets.iter_mut().find(|(known, _)| *known == name) {
            Some((_, reason)) => *reason = reason.and(left_out.as_ref()),
            None => sheets.push((name, left_out.as_ref())),
        }
    }
    let mut used = reading.choices().sheets.clone();
    let is_guess = used.is_empty();
    if is_guess {
        used.extend(sheets.iter().filter(|(_, reason)| reason.is_none()).map(|(name, _)| (*name).clone()));
    }
    if sheets.is_empty() || sheets.len() == 1 && !used.is_empty() && is_guess {
        return Html::default();
    }
    let choose = on_choice.reform(|chosen: Vec<String>| -> Box<dyn Fn(&mut Choices)> {
        Box::new(move |choices| choices.sheets.clone_from(&chosen))
    });
    let mut body = Vec::new();
    for (name, reason) in sheets {
        let (others, own): (Vec<String>, _) = (used.iter().filter(|it| *it != name).cloned().collect(), name.clone());
        let on_change = choose.reform(move |is_on: bool| others.iter().chain(is_on.then_some(&own)).cloned().collect());
        let why = reason.filter(|_| is_guess).map(|reason| hint(&format!("Left out, as {reason}.")));
        body.push(div(
            "row",
            vec![ui::checkbox(&format!("Sheet {name}"), used.contains(name), on_change), why.unwrap_or_default()],
        ));
    }
    if is_guess && used.len() > 1 {
        body.push(div(
            "row",
            vec![ui::button("Use these sheets together", "small", choose.reform(move |()| used.clone()))],
        ));
    }
    div("sheets", body)
}

fn variables(choices: &Choices, on_choice: &OnChoice) -> Html {
    let text = choices.variable_files.first().map(|(_, text)| text.clone()).unwrap_or_default();
    let onchange = on_choice.reform(|event: Event| -> Box<dyn Fn(&mut Choices)> {
        let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        Box::new(move |choices| choices.variable_files = vec![("the box".into(), text.clone())])
    });
    html! {
        <>
            <textarea
                class="variables"
                aria-label="Job variables"
                rows="3"
                spellcheck="false"
                placeholder={"count = 3\ndatacenters = [\"eu-1\"]"}
                defaultvalue={text}
                {onchange}
            />
            { hint("Write them as in a variable file. The job is read again when you leave the box.") }
        </>
    }
}
