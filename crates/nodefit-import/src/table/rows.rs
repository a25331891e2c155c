//! Decides which rows are nodes or workloads.
//!
//! In doubt, a node is left out and a workload is counted, so that a wrong guess does not make something fit.

use std::collections::BTreeMap;

use super::cells::Table;
use super::grid::{Row, Separator};
use super::header::Field;
use super::totals::{self, Figures, Naming, Sum};
use super::{DATE, FORMULA_WITHOUT_VALUE, number, status};
use crate::error::{ImportError, Result, quote};
use crate::output::Output;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum RowUse {
    Used,
    /// Used, with a doubt: the warning's code, and the words that follow "the row".
    Doubted(&'static str, String),
    Total,
    LeftOut(&'static str, String),
}

impl RowUse {
    pub(super) fn is_used(&self) -> bool {
        matches!(self, Self::Used | Self::Doubted(..))
    }

    pub(super) fn reason(&self) -> Option<&str> {
        match self {
            Self::Used => None,
            Self::Total => Some("is a total"),
            Self::Doubted(_, reason) | Self::LeftOut(_, reason) => Some(reason),
        }
    }
}

/// One use for each row. `chosen` has the user's word, by line.
pub(super) fn decide(table: &Table, chosen: &BTreeMap<u32, bool>) -> Vec<RowUse> {
    let mut walk = Walk { table, all: Sum::default(), group: Sum::default(), above: None };
    let mut uses = Vec::new();
    // The rows since a total, which are nodes only if a later total counts them.
    let mut below_total: Option<Vec<usize>> = None;
    let last = table.grid.rows.iter().rposition(|row| !is_note(row));
    for (index, row) in table.grid.rows.iter().enumerate() {
        let figures = Figures::of(table, row);
        if is_note(row) {
            uses.push(RowUse::LeftOut("row-skipped", "has no figures".into()));
        } else if let Some(total) = walk.as_total(row, figures, Some(index) == last) {
            if walk.is_sum(figures, 1) {
                below_total = None;
            }
            if walk.naming(row) == Naming::Total && walk.all.rows > 0 {
                below_total.get_or_insert_default();
            }
            walk.group = Sum::default();
            uses.push(total);
        } else {
            uses.push(walk.as_entry(row, figures, Some(index) == last));
            walk.all.add(figures);
            walk.group.add(figures);
            walk.above = Some(row);
            if let Some(below_total) = &mut below_total {
                below_total.push(index);
            }
        }
    }
    for index in below_total.unwrap_or_default() {
        let is_summary = table.of_nodes || totals::is_summary_name(name(table, &table.grid.rows[index]));
        let make = if is_summary { RowUse::LeftOut } else { RowUse::Doubted };
        uses[index] = make("row-below-total", "is below the total".into());
    }
    for (row, row_use) in table.grid.rows.iter().zip(&mut uses) {
        match chosen.get(&row.line) {
            Some(true) => *row_use = RowUse::Used,
            Some(false) => *row_use = RowUse::LeftOut("row-not-chosen", "was set aside by you".into()),
            None => {}
        }
    }
    uses
}

fn first_cell(row: &Row) -> &str {
    row.filled().next().unwrap_or_default()
}

fn name<'a>(table: &Table, row: &'a Row) -> &'a str {
    Some(table.text(row, &Field::Name)).filter(|name| !name.is_empty()).unwrap_or_else(|| first_cell(row))
}

fn is_hostname(name: &str) -> bool {
    name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
}

fn has_number(name: &str) -> bool {
    name.contains(|c: char| c.is_ascii_digit())
}

fn is_note(row: &Row) -> bool {
    let first = first_cell(row);
    let is_comment = first.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
    is_comment || row.filled().count() == 1 && number::split(first).0.is_empty()
}

/// What is known of the rows above the current one.
struct Walk<'a> {
    table: &'a Table,
    all: Sum,
    /// Those since the last total or subtotal.
    group: Sum,
    above: Option<&'a Row>,
}

impl Walk<'_> {
    fn is_sum(&self, figures: Figures, least_rows: usize) -> bool {
        [self.group, self.all].iter().any(|sum| sum.rows >= least_rows && sum.matches(figures))
    }

    fn naming(&self, row: &Row) -> Naming {
        let own = totals::naming(name(self.table, row));
        // A team or a pool in the first column may have any name.
        let first = totals::naming(first_cell(row));
        if first > Naming::WithTotal || self.table.of_nodes { own.max(first) } else { own }
    }

    fn as_total(&self, row: &Row, figures: Figures, is_last: bool) -> Option<RowUse> {
        let like_total = |reason: &str| Some(RowUse::LeftOut("row-like-total", reason.into()));
        let naming = self.naming(row);
        if naming > Naming::WithTotal {
            return Some(RowUse::Total);
        }
        let is_nameless = |row: &Row| self.table.text(row, &Field::Name).is_empty();
        if is_nameless(row) && self.above.is_some_and(|above| !is_nameless(above)) && self.is_sum(figures, 1) {
            return Some(RowUse::Total);
        }
        let name = name(self.table, row);
        if naming == Naming::WithTotal && (self.table.of_nodes || !figures.has_amounts()) {
            return like_total("is named like a total");
        }
        let is_telling = naming == Naming::WithTotal || self.stands_out(row);
        // Three rows seldom add up to a fourth by chance, and nodes' names mostly have numbers.
        let is_unlikely = self.table.of_nodes && is_last && !has_number(name);
        let is_sum = self.is_sum(figures, 2) || self.table.of_nodes && self.group.is_multiplied_to(figures);
        if is_telling && is_sum || is_unlikely && self.is_sum(figures, 3) {
            return like_total("is the sum of those above it");
        }
        None
    }

    /// Whether its type or its name says that it is not one more row like the one above.
    fn stands_out(&self, row: &Row) -> bool {
        let Some(above) = self.above else { return false };
        if row.is_bold && !above.is_bold {
            return true;
        }
        if !self.table.of_nodes {
            return false;
        }
        let (name, above) = (name(self.table, row), name(self.table, above));
        // `Production` below `web-2` or `Node 2`.
        let is_unlike = !is_hostname(name) && (is_hostname(above) || has_number(above) && !has_number(name));
        // `web` below `web-2`.
        let names_group = above.len() > name.len() && above.starts_with(name);
        let is_named = !self.table.text(row, &Field::Name).is_empty();
        is_unlike || is_named && (totals::is_summary_name(name) || names_group)
    }

    fn as_entry(&self, row: &Row, figures: Figures, is_last: bool) -> RowUse {
        let in_doubt = if self.table.of_nodes { RowUse::LeftOut } else { RowUse::Doubted };
        if row.is_hidden {
            in_doubt("row-hidden", "is hidden or filtered out".into())
        } else if let Err(status) = status::of_row(self.table, row) {
            RowUse::LeftOut("status-unknown", format!("has the status {}, which is not known", quote(status)))
        } else if is_last && self.is_sum(figures, 3) {
            RowUse::Doubted("row-like-total", "is the sum of those above it".into())
        } else {
            RowUse::Used
        }
    }
}

/// The rows that are used, with a warning for each doubt.
pub(super) fn entries<'a>(table: &'a Table, uses: &[RowUse], output: &mut Output) -> Result<Vec<&'a Row>> {
    let mut entries = Vec::new();
    let mut first_left_out = None;
    for (row, row_use) in table.grid.rows.iter().zip(uses) {
        let about = |reason: &str| format!("the row {} {reason}", quote(name(table, row)));
        match row_use {
            RowUse::Used => {}
            RowUse::Total => output.skip("total row"),
            RowUse::Doubted(code, reason) => {
                output.warn(Some(row.line), code, &format!("{}, and was counted like the others", about(reason)));
            }
            RowUse::LeftOut(code, reason) => {
                first_left_out.get_or_insert_with(|| about(reason));
                output.warn(Some(row.line), code, &format!("{}, and was left out", about(reason)));
            }
        }
        if row_use.is_used() {
            check_cells(table, row)?;
            entries.push(row);
        }
    }
    if entries.is_empty() {
        let cause = first_left_out.map(|reason| format!(" that are used: {reason}")).unwrap_or_default();
        return Err(ImportError::at(table.grid.line, format!("this table has no rows{cause}")));
    }
    Ok(entries)
}

fn check_cells(table: &Table, row: &Row) -> Result<()> {
    let grid = &table.grid;
    if row.cells.iter().skip(grid.columns.len()).any(|cell| !cell.is_empty()) {
        let message = "this row has more cells than the header; put quotes around a cell that holds a separator";
        return Err(ImportError::at(row.line, message));
    }
    let lacks_amount = grid.columns.iter().skip(row.cells.len()).any(|column| column.amount().is_some());
    if grid.separator == Separator::Spaces && row.cells.len() < grid.columns.len()
        || grid.separator != Separator::Tab && lacks_amount
    {
        return Err(ImportError::at(row.line, "this row has fewer cells than the header; was it cut short?"));
    }
    for (column, cell) in grid.columns.iter().zip(&row.cells).filter(|(column, _)| column.is_known()) {
        let cause = match cell.as_str() {
            DATE => "is a date; a spreadsheet makes one of 31.5 or 2-5, so format the cell as text and type it again",
            FORMULA_WITHOUT_VALUE => {
                "is a formula with no stored value; open the workbook in a spreadsheet and save it"
            }
            _ => continue,
        };
        return Err(ImportError::at(row.line, format!("the cell under {} {cause}", quote(&column.header))));
    }
    Ok(())
}
