//! One sheet's cells, as the text that a spreadsheet shows for them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use calamine::{Data, DataRef, Dimensions, Xlsx};

use super::{Result, damaged};
use crate::limits::{OBJECT_SIZE, OBJECT_VALUES};
use crate::table::{DATE, FORMULA_WITHOUT_VALUE, HIDDEN_ROW};

/// Cells further right are notes, and would pad every row.
const COLUMNS: u32 = 256;

/// Only the rows that hold something, since one far-off cell would make a whole range huge.
#[derive(Default)]
pub(super) struct Sheet {
    rows: BTreeMap<u32, BTreeMap<u32, String>>,
    /// What merged cells have visited and copied.
    work: usize,
}

impl Sheet {
    pub(super) fn read(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str, has_stale_zeros: bool) -> Result<Self> {
        let mut sheet = Self::default();
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let is_percent = format.is_some_and(|format| shows_percent(&format.format_code));
            sheet.set(cell.get_position(), text(cell.get_value().clone().into(), is_percent))?;
        }
        drop(cells);
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let is_stale = has_stale_zeros && matches!(cell.value, DataRef::Float(0.0) | DataRef::Int(0));
            if cell.formula.is_some() && (cell.value == DataRef::Empty || is_stale) {
                sheet.set(cell.pos, FORMULA_WITHOUT_VALUE.into())?;
            }
        }
        drop(cells);
        let merged = workbook.merge_cells_by_sheet_name(name).map_err(damaged)?;
        for region in merged.iter().filter(|region| region.start.0 <= region.end.0) {
            sheet.unmerge(region)?;
        }
        Ok(sheet)
    }

    fn set(&mut self, (row, column): (u32, u32), text: String) -> Result<()> {
        if column < COLUMNS && !text.is_empty() {
            self.charge(text.len() / 64)?;
            self.rows.entry(row).or_default().insert(column, text);
        }
        Ok(())
    }

    /// A shared string or a merged cell is stored once, and may be copied any number of times.
    fn charge(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if OBJECT_VALUES.is_passed_by(self.work) { Err(OBJECT_VALUES.refusal()) } else { Ok(()) }
    }

    /// A cell that is merged down the rows belongs to each. One that is merged across a header belongs to each title
    /// under it, as `CPU` does to `Request` and `Limit`.
    fn unmerge(&mut self, &Dimensions { start: (top, left), end: (bottom, right) }: &Dimensions) -> Result<()> {
        let Some(text) = self.rows.get(&top).and_then(|cells| cells.get(&left)).cloned() else { return Ok(()) };
        let covered: Vec<u32> = self.rows.range(top..=bottom).skip(1).map(|(row, _)| *row).collect();
        self.charge(covered.len() + 1)?;
        for row in covered {
            self.set((row, left), text.clone())?;
        }
        let is_text =
            |cells: &BTreeMap<u32, String>| cells.values().all(|it| !it.starts_with(|c: char| c.is_ascii_digit()));
        let is_heading =
            top == bottom && left < right && (left > 0 || self.rows[&top].len() > 1) && is_text(&self.rows[&top]);
        let below = self.rows.get_mut(&top.saturating_add(1)).filter(|below| is_heading && is_text(below));
        // A title over the whole header is not part of it.
        let Some(below) = below.filter(|below| below.keys().any(|column| !(left..=right).contains(column))) else {
            return Ok(());
        };
        for (_, title) in below.range_mut(left..=right) {
            *title = format!("{text} {title}");
        }
        self.rows.entry(top).or_default().remove(&left);
        self.charge((right - left).min(COLUMNS) as usize * (1 + text.len() / 64))
    }

    /// Keeps empty rows, so that a line's number is its row's.
    pub(super) fn to_csv(&self, hidden: &BTreeSet<u32>) -> Result<Vec<u8>> {
        let width = self.rows.values().filter_map(|cells| cells.keys().last()).max().map_or(0, |last| last + 1);
        let (mut csv, mut next) = (Vec::new(), 0);
        for (&row, cells) in &self.rows {
            csv.resize(csv.len() + (row - next).min(1 << 20) as usize, b'\n');
            next = row.saturating_add(1);
            csv.extend(if hidden.contains(&row) { HIDDEN_ROW } else { "" }.bytes());
            for column in 0..width {
                csv.extend(
                    format!(",\"{}\"", cells.get(&column).map_or("", String::as_str).replace('"', "\"\"")).bytes(),
                );
            }
            csv.push(b'\n');
            if OBJECT_SIZE.is_passed_by(csv.len()) {
                return Err(OBJECT_SIZE.refusal());
            }
        }
        Ok(csv)
    }
}

/// A sign in quotes or after a backslash is only text, and multiplies nothing.
fn shows_percent(format: &str) -> bool {
    format.split('"').step_by(2).any(|unquoted| unquoted.replace("\\%", "").replace("_%", "").contains('%'))
}

fn text(value: Data, is_percent: bool) -> String {
    // A fourth decimal shows that the point is not a thousands separator.
    let decimal = |number: f64| if number.fract() == 0.0 { number.to_string() } else { format!("{number:.6}") };
    match value {
        Data::Float(share) if is_percent => format!("{}%", decimal((share * 1e8).round() / 1e6)),
        Data::Int(share) if is_percent => format!("{share}00%"),
        Data::Float(number) => decimal(number),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.into(),
        other => other.to_string().replace(['\r', '\n', '\u{a0}'], " ").replace(['\u{200b}', '\u{feff}'], ""),
    }
}
