//! One table as it was understood. Each column has a list of meanings, and each row a box that says whether it is used.

use std::rc::Rc;

use nodefit_import::{Choices, ColumnMapping, ColumnReading, RowChoice, RowReading, TableReading};
use nodefit_render::count;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::OnChoice;
use crate::loader::Reading;
use crate::ui::{self, div, element, hint, text};

/// This many rows show at first, with any later ones that have a note.
const FIRST_ROWS: usize = 6;

#[derive(Properties)]
pub(super) struct TableProps {
    pub reading: Rc<Reading>,
    pub at: usize,
    pub on_choice: OnChoice,
}

/// The callback is new on every render of the page, and always does the same.
impl PartialEq for TableProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.reading, &other.reading) && self.at == other.at
    }
}

#[function_component]
pub(super) fn Table(TableProps { reading, at, on_choice }: &TableProps) -> Html {
    let shows_all = use_state(|| false);
    let table = &reading.tables[*at];
    let mut headings = vec![text("th", "", "Use")];
    headings.extend(table.columns.iter().map(|column| heading(table, column, on_choice)));
    let (mut rows, mut shown) = (Vec::new(), 0);
    for (index, row) in table.rows.iter().enumerate() {
        // A tick shows at once, though the table is still being read again.
        let is_about = |it: &&RowChoice| it.line == row.line && it.is_about(&table.file, table.sheet.as_deref());
        let chosen = reading.choices().rows.iter().rfind(is_about).map(|choice| choice.used);
        if *shows_all || index < FIRST_ROWS || row.note.is_some() || chosen.is_some() {
            rows.push(ui::keyed(index, body_row(table, row, chosen.unwrap_or(row.used), on_choice)));
            shown += 1;
        }
    }
    let caption = match &table.left_out {
        Some(reason) => format!("{} is left out, as {reason}.", table.name()),
        None => format!("{}: {} of {} used.", table.name(), table.used_row_count, count(table.row_count, "row")),
    };
    let show_all = Callback::from(move |()| shows_all.set(true));
    let more = match table.rows.len() {
        listed if shown < listed => ui::button(&format!("Show {} more", listed - shown), "link small", show_all),
        listed => ui::when(listed > 0 && listed < table.row_count, &|| hint(&format!("Only {listed} are listed."))),
    };
    html! {
        <div class="reading">
            <div class="scroll" role="region" tabindex="0" aria-label={format!("{} as it was read", table.name())}>
                <table>
                    <thead>{ element("tr", "", headings) }</thead>
                    { element("tbody", "", rows) }
                </table>
            </div>
            { div("row", vec![hint(&caption), more]) }
        </div>
    }
}

fn heading(table: &TableReading, column: &ColumnReading, on_choice: &OnChoice) -> Html {
    let header = column.header.clone();
    let map = on_choice.reform(move |meaning: String| -> Box<dyn Fn(&mut Choices)> {
        let mapping = ColumnMapping { header: header.clone(), meaning };
        Box::new(move |choices| choices.columns.push(mapping.clone()))
    });
    let (meaning, unit) = (column.meaning.clone().unwrap_or_default(), column.unit.clone().unwrap_or_default());
    let (old_meaning, old_unit) = (meaning.clone(), unit.clone());
    // `used memory` keeps the unit that `memory` had.
    let on_meaning = map.reform(move |new: String| {
        let is_same_resource = new.rsplit(' ').next() == old_meaning.rsplit(' ').next();
        let is_share = ["%", "fraction"].contains(&old_unit.as_str()) && !new.contains(' ');
        if is_same_resource && !is_share { format!("{new} {old_unit}") } else { new }
    });
    let same_meaning = meaning.clone();
    let on_unit = map.reform(move |unit: String| format!("{same_meaning} {unit}"));
    let body = vec![
        text("span", "header", &column.header),
        list(&format!("Meaning of {}", column.header), &table.meanings, &meaning, "not known", on_meaning),
        ui::when(!column.units.is_empty(), &|| {
            list(&format!("Unit of {}", column.header), &column.units, &unit, "as written", on_unit.clone())
        }),
        ui::when(column.guessed, &|| text("span", "tag", "a guess")),
    ];
    element("th", "", body)
}

/// `current` need not be among `words`. When it is empty, `blank` stands for it.
fn list(label: &str, words: &[String], current: &str, blank: &str, on_word: Callback<String>) -> Html {
    let mut shown = words.to_vec();
    if !words.iter().any(|word| word == current) {
        shown.insert(0, if current.is_empty() { blank } else { current }.into());
    }
    let chosen = shown.iter().position(|word| word == current).unwrap_or(0);
    let choices = shown.clone();
    ui::select(label, shown, chosen, on_word.reform(move |at: usize| choices[at].clone()))
}

fn body_row(table: &TableReading, row: &RowReading, is_used: bool, on_choice: &OnChoice) -> Html {
    let (name, line) = (table.name().to_owned(), row.line);
    let onchange = on_choice.reform(move |event: Event| -> Box<dyn Fn(&mut Choices)> {
        let used = event.target_unchecked_into::<HtmlInputElement>().checked();
        let choice = RowChoice { table: Some(name.clone()), line, used };
        Box::new(move |choices| choices.rows.push(choice.clone()))
    });
    let is_ignored = |column: &ColumnReading| column.meaning.as_deref().is_none_or(|meaning| meaning == "ignore");
    let cell = |(cell, column): (&String, _)| text("td", if is_ignored(column) { "unused" } else { "" }, cell);
    html! {
        <>
            <tr class={classes!((!is_used).then_some("unused"))}>
                <td><input type="checkbox" aria-label={format!("Use row {line}")} checked={is_used} {onchange} /></td>
                { for row.cells.iter().zip(&table.columns).map(cell) }
            </tr>
            if let Some(note) = &row.note {
                <tr class="remark"><td colspan={(row.cells.len() + 1).to_string()}>{ text("span", "", note) }</td></tr>
            }
        </>
    }
}
