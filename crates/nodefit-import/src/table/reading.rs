//! A table as it was understood, for the user to check and to change through `Choices`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cells::Table;
use super::columns::Grid;
use super::mapping;
use super::rows::RowUse;
use crate::output::{Output, Purpose};

/// This many rows are listed, and as many more that have a note.
const MOST_ROWS: usize = 200;
const MOST_TABLES: usize = 50;
const CELL_LENGTH: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TableReading {
    pub file: String,
    pub sheet: Option<String>,
    /// The header's line.
    pub line: u32,
    /// Why the table was not used, if it was not.
    pub left_out: Option<String>,
    pub columns: Vec<ColumnReading>,
    /// What a column of this table can be said to mean.
    pub meanings: Vec<String>,
    /// The first rows, and later ones that have a note. Empty for a table that was not used.
    pub rows: Vec<RowReading>,
    pub row_count: usize,
    pub used_row_count: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnReading {
    /// What a `ColumnMapping` calls it: its header, or `column 3` if that is blank or repeated.
    pub header: String,
    /// Absent when it is not known. A mapping's meaning is this and the unit, with a space between.
    pub meaning: Option<String>,
    /// The unit of a bare number.
    pub unit: Option<String>,
    /// The units that its meaning allows.
    pub units: Vec<String>,
    pub guessed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowReading {
    pub line: u32,
    pub cells: Vec<String>,
    pub used: bool,
    /// Why it is left out, or what was guessed about it, as sentences.
    pub note: Option<String>,
}

impl TableReading {
    /// What a `RowChoice` calls it.
    pub fn name(&self) -> &str {
        self.sheet.as_deref().unwrap_or(&self.file)
    }
}

/// Whether each row that the user spoke of is used, in the table that is being read.
pub(super) fn chosen_rows(output: &Output) -> BTreeMap<u32, bool> {
    let file = output.place(None).file;
    let choices = output.choices.rows.iter().filter(|choice| choice.is_about(&file, output.sheet.as_deref()));
    choices.map(|choice| (choice.line, choice.used)).collect()
}

pub(super) fn record(table: &Table, uses: &[RowUse], output: &mut Output) {
    let mut reading = header_reading(&table.grid, output);
    for (index, (row, row_use)) in table.grid.rows.iter().zip(uses).enumerate() {
        reading.used_row_count += usize::from(row_use.is_used());
        if reading.rows.len() >= 2 * MOST_ROWS {
            continue;
        }
        let mut notes: Vec<String> = row_use.reason().iter().map(|reason| format!("This row {reason}.")).collect();
        if row_use.is_used() {
            notes.extend((0..reading.columns.len()).filter_map(|at| Some(format!("{}.", table.remark(row, at)?))));
        }
        if index < MOST_ROWS || !notes.is_empty() {
            reading.rows.push(RowReading {
                line: row.line,
                cells: (0..reading.columns.len()).map(|at| row.cell(at).chars().take(CELL_LENGTH).collect()).collect(),
                used: row_use.is_used(),
                note: (!notes.is_empty()).then(|| notes.join(" ")),
            });
        }
    }
    push(reading, output);
}

pub(super) fn record_unused(grid: &Grid, reason: &str, output: &mut Output) {
    push(TableReading { left_out: Some(reason.into()), ..header_reading(grid, output) }, output);
}

/// The last is always the latest, which is the one at fault after an error.
fn push(reading: TableReading, output: &mut Output) {
    output.tables.truncate(MOST_TABLES - 1);
    output.tables.push(reading);
}

fn header_reading(grid: &Grid, output: &Output) -> TableReading {
    let mut columns = Vec::new();
    for (at, column) in grid.columns.iter().enumerate() {
        let amount = column.amount();
        columns.push(ColumnReading {
            header: grid.key(at),
            meaning: mapping::spell(&column.field),
            unit: amount.and_then(|amount| amount.unit?.word(&amount.resource)).map(Into::into),
            units: amount.map(mapping::units).unwrap_or_default(),
            guessed: column.is_guessed,
        });
    }
    TableReading {
        file: output.place(None).file,
        sheet: output.sheet.clone(),
        line: grid.line,
        columns,
        meanings: mapping::all_meanings(output.purpose == Purpose::Snapshot),
        row_count: grid.rows.len(),
        ..TableReading::default()
    }
}
