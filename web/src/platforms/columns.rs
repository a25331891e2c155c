//! Asks what a table's column holds, when its header leaves that open.

use nodefit_import::{ColumnMapping, ColumnQuestion};
use yew::prelude::*;

use crate::loader::{Failure, Target};
use crate::page::Page;
use crate::ui::{self, div};

/// For a read that failed on a column.
pub(crate) fn column_mapping(page: &Page, target: Target, failure: &Failure) -> Html {
    let question = failure.question.clone().filter(|_| page.loader.reading(target).is_some());
    let Some(question) = question else { return Html::default() };
    let loader = page.loader.clone();
    let on_map = Callback::from(move |mapping: ColumnMapping| {
        loader.read_again(target, &|choices| choices.columns.push(mapping.clone()));
    });
    html! { <Mapper {question} {on_map} /> }
}

#[derive(PartialEq, Properties)]
struct MapperProps {
    question: ColumnQuestion,
    on_map: Callback<ColumnMapping>,
}

#[function_component]
fn Mapper(MapperProps { question, on_map }: &MapperProps) -> Html {
    let (header, meaning) = (use_state(|| 0), use_state(|| 0));
    let mapping = question.headers.get(*header).zip(question.meanings.get(*meaning));
    let mapping = mapping.map(|(header, meaning)| ColumnMapping { header: header.clone(), meaning: meaning.clone() });
    let list = |label, choices: &[String], chosen: UseStateHandle<usize>| {
        ui::select(label, choices.to_vec(), *chosen, Callback::from(move |at| chosen.set(at)))
    };
    let on_click = ui::if_some(on_map.clone()).reform(move |()| mapping.clone());
    div(
        "stack mapping",
        vec![
            div(
                "fields",
                vec![list("The column", &question.headers, header), list("holds", &question.meanings, meaning)],
            ),
            div("row", vec![ui::button("Read it that way", "small primary", on_click)]),
        ],
    )
}
