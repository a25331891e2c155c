//! Finds the tables in a stretch of text, and settles what each column holds.

use nodefit_core::{CPU, MEMORY, PODS};

use super::grid::{self, Row, SEPARATORS, Separator};
use super::header::{self, Amount, Field, Stage};
use super::mapping::{ColumnMapping, ask, meaning_of, meanings};
use super::number;
use super::unit::Unit;
use crate::error::{ImportError, Result, quote};
use crate::format::Section;

/// A header is looked for among this many rows of titles and notes.
const PREAMBLE: usize = 50;
/// No header is this long, but a line of prose may be.
const HEADER_LENGTH: usize = 80;
const MOST_COLUMNS: usize = 1000;
const NODE_STAGES: [&str; 5] = ["", "allocatable", "reserved", "used", "free"];

pub(super) struct Column {
    pub header: String,
    pub field: Field,
    /// The user said what it holds.
    pub is_mapped: bool,
    /// Its cells say what it holds, more than its header does.
    pub is_guessed: bool,
}

/// A header and the rows under it.
pub(super) struct Grid {
    pub line: u32,
    pub separator: Separator,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

/// Each table in the section.
pub(super) fn find_grids(section: Section, mappings: &[ColumnMapping]) -> Vec<Grid> {
    let first_header = |separator| {
        let mut rows = grid::rows(section, separator).take(PREAMBLE);
        rows.find_map(|row| Grid::headed_by(&row, separator, mappings))
    };
    let known = |grid: &Grid| grid.columns.iter().filter(|column| column.is_known()).count();
    let candidates = SEPARATORS.into_iter().filter_map(first_header);
    let Some(best) = candidates.min_by_key(|grid| (usize::MAX - known(grid), grid.line)) else { return Vec::new() };
    grids_in(grid::rows(section, best.separator), best.separator, mappings)
}

pub(super) fn grids_in(rows: impl Iterator<Item = Row>, separator: Separator, mappings: &[ColumnMapping]) -> Vec<Grid> {
    let mut grids: Vec<Grid> = Vec::new();
    for row in rows {
        match (Grid::headed_by(&row, separator, mappings), grids.last_mut()) {
            (Some(grid), _) => grids.push(grid),
            (None, Some(grid)) => grid.add(row),
            (None, None) => {}
        }
    }
    // A title such as "CPU, memory and disk" reads as a header with nothing under it.
    let last = grids.pop();
    grids.retain(|grid| !grid.rows.is_empty());
    grids.extend(last);
    grids
}

/// Text that is shaped like a table but has no header that is known.
pub(super) fn unknown_table(section: Section, mappings: &[ColumnMapping]) -> Option<Grid> {
    let mut separators = SEPARATORS.into_iter().filter(|&separator| separator != Separator::Spaces);
    separators.find_map(|separator| unknown_grid(grid::rows(section, separator), separator, mappings))
}

pub(super) fn unknown_grid(
    rows: impl Iterator<Item = Row>,
    separator: Separator,
    mappings: &[ColumnMapping],
) -> Option<Grid> {
    let mut rows = rows.take(PREAMBLE).filter(|row| row.filled().count() > 1);
    let (header, first) = (rows.next()?, rows.next()?);
    let is_table = header.cells.len() == first.cells.len() && first.filled().filter(|cell| is_number(cell)).count() > 1;
    let columns = header.cells.iter().take(MOST_COLUMNS).map(|cell| Column::new(cell, mappings));
    is_table.then(|| Grid::new(header.line, separator, columns.collect(), mappings))
}

fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit()) && number::split(cell).1.len() < 6
}

fn missing_column(line: u32, resource: &str, headers: Vec<String>) -> ImportError {
    let shown: Vec<String> = headers.iter().take(12).map(|header| quote(header)).collect();
    let others = if shown.is_empty() { String::new() } else { format!("; say which of {} it is", shown.join(", ")) };
    let message = format!("this table has no column for {resource}{others}");
    if shown.is_empty() {
        ImportError::at(line, message)
    } else {
        ask(line, message, headers, meanings(resource, &[""]))
    }
}

impl Column {
    fn new(header: &str, mappings: &[ColumnMapping]) -> Self {
        let meaning = meaning_of(header, mappings);
        let field = header::field(meaning.unwrap_or(header));
        Self { header: header.into(), field, is_mapped: meaning.is_some(), is_guessed: false }
    }

    pub(super) fn is_known(&self) -> bool {
        !matches!(self.field, Field::Unknown | Field::Unclear(_) | Field::Ignored)
    }

    pub(super) fn amount(&self) -> Option<&Amount> {
        if let Field::Amount(amount) = &self.field { Some(amount) } else { None }
    }

    fn resource(&self) -> Option<&str> {
        if let Field::Unclear(resource) = &self.field { Some(resource) } else { Some(&self.amount()?.resource) }
    }
}

impl Grid {
    fn headed_by(row: &Row, separator: Separator, mappings: &[ColumnMapping]) -> Option<Self> {
        if row.cells.len() > MOST_COLUMNS
            || row.filled().any(|cell| is_number(cell) || cell.len() > HEADER_LENGTH || cell.contains(": ["))
        {
            return None;
        }
        let columns: Vec<Column> = row.cells.iter().map(|cell| Column::new(cell, mappings)).collect();
        let is_sized = columns.iter().filter_map(Column::amount).any(|amount| amount.resource != PODS);
        let is_mapped = row.filled().any(|cell| meaning_of(cell, mappings).is_some());
        let named = columns.iter().filter(|column| column.is_known() || column.resource().is_some()).count();
        // Commands line their output up too, so such a table must begin with a name and hold no load figures.
        let is_output = separator == Separator::Spaces
            && (!matches!(columns.first()?.field, Field::Name | Field::NodeName | Field::WorkloadName)
                || row.filled().any(|cell| cell.contains('%')));
        let is_header = is_sized && (named > 1 || is_mapped && columns.len() > 1) && !is_output;
        is_header.then(|| Self::new(row.line, separator, columns, mappings))
    }

    /// A mapping by position is applied only now, or it would make a header of any row.
    fn new(line: u32, separator: Separator, mut columns: Vec<Column>, mappings: &[ColumnMapping]) -> Self {
        for (at, column) in columns.iter_mut().enumerate() {
            if let Some(meaning) = meaning_of(&format!("column {}", at + 1), mappings) {
                (column.field, column.is_mapped) = (header::field(meaning), true);
            }
        }
        Self { line, separator, columns, rows: Vec::new() }
    }

    /// What a mapping calls a column.
    pub(super) fn key(&self, at: usize) -> String {
        let header = &self.columns[at].header;
        let is_repeated = self.columns.iter().filter(|column| column.header.eq_ignore_ascii_case(header)).count() > 1;
        if header.is_empty() || is_repeated { format!("column {}", at + 1) } else { header.clone() }
    }

    /// The question to ask about an [`unknown_table`].
    pub(super) fn why_unknown(&self) -> ImportError {
        if self.columns.iter().any(|column| is_number(&column.header)) {
            return ImportError::at(self.line, "this table has no header; add a first row such as name,cpu,memory GiB");
        }
        let headers = self.columns.iter().map(|column| column.header.clone()).filter(|header| !header.is_empty());
        missing_column(self.line, CPU, headers.collect())
    }

    /// A row of units just under the header belongs to the header.
    fn add(&mut self, row: Row) {
        let is_first = self.rows.is_empty() && !row.filled().any(is_number);
        let unit_at =
            |at: usize| Unit::named(row.cell(at).trim_matches(['(', ')', '[', ']']), self.columns.get(at)?.resource()?);
        let units: Vec<Option<Unit>> = (0..row.cells.len()).filter(|_| is_first).map(unit_at).collect();
        if units.iter().all(Option::is_none) {
            return self.rows.push(row);
        }
        for (column, unit) in self.columns.iter_mut().zip(units) {
            if let Field::Amount(amount) = &mut column.field {
                amount.unit = amount.unit.or(unit);
            }
        }
    }

    /// Whether the header says that the rows are nodes, or workloads.
    pub(super) fn holds_nodes(&self) -> Option<bool> {
        let has = |test: fn(&Field) -> bool| self.columns.iter().any(|column| test(&column.field));
        let is_of_nodes = |field: &Field| match field {
            Field::Amount(amount) => matches!(amount.stage, Stage::Allocatable | Stage::Reserved | Stage::Free),
            other => matches!(other, Field::NodeName | Field::Taints),
        };
        match (has(is_of_nodes), has(|field| *field == Field::WorkloadName)) {
            _ if has(|field| matches!(field, Field::Replicas | Field::MaxReplicas)) => Some(false),
            (nodes, workloads) => (nodes != workloads).then_some(nodes),
        }
    }

    pub(super) fn position(&self, field: &Field) -> Option<usize> {
        self.columns.iter().position(|column| column.field == *field)
    }

    pub(super) fn amount_at(&self, resource: &str, stage: Stage) -> Option<usize> {
        let is_it = |amount: &Amount| amount.resource == resource && amount.stage == stage;
        self.columns.iter().position(|column| column.amount().is_some_and(is_it))
    }

    /// Leaves at most one name, one count, and one column for each stage of each resource; or says what is in doubt.
    pub(super) fn settle(&mut self, of_nodes: bool) -> Result<()> {
        for at in 0..self.columns.len() {
            self.columns[at].field = self.in_context(at, of_nodes);
        }
        let counted = self.find_count(of_nodes);
        let stages: &[&str] = if of_nodes { &NODE_STAGES } else { &[""] };
        for at in 0..self.columns.len() {
            self.settle_total(at)?;
            let Column { header, field, .. } = &self.columns[at];
            let is_twin = |other: &&Column| match (other.amount(), field) {
                (Some(one), Field::Amount(two)) => one.resource == two.resource && one.stage == two.stage,
                _ => other.field == Field::Count && *field == Field::Count,
            };
            if let Field::Unclear(resource) = field {
                let message = format!("it is not clear what the column {} says about {resource}", quote(header));
                return Err(ask(self.line, message, vec![header.clone()], meanings(resource, stages)));
            }
            if let Some(twin) = self.columns[..at].iter().position(|other| is_twin(&other)) {
                let (keys, twin) = (vec![self.key(at), self.key(twin)], &self.columns[twin]);
                let message =
                    format!("the columns {} and {} seem to hold the same thing", quote(&twin.header), quote(header));
                let mut meanings = twin.resource().map_or(vec!["ignore".into()], |resource| meanings(resource, stages));
                meanings.rotate_right(1);
                return Err(ask(self.line, message, keys, meanings));
            }
        }
        let sizes = [Stage::Size, Stage::Allocatable, Stage::Free, Stage::Limit];
        let is_absent = |resource: &&str| sizes.iter().all(|&stage| self.amount_at(resource, stage).is_none());
        match [CPU, MEMORY].into_iter().find(is_absent) {
            Some(resource) => Err(missing_column(self.line, resource, self.unknown_headers())),
            None => counted,
        }
    }

    /// What a column means, now that it is known what the rows are.
    fn in_context(&self, at: usize, of_nodes: bool) -> Field {
        let holds_text = || {
            self.rows.iter().map(|row| row.cell(at)).find(|cell| !cell.is_empty()).is_some_and(|cell| !is_number(cell))
        };
        let has_replicas =
            self.position(&Field::Replicas).is_some() || self.position(&Field::Count).is_some_and(|count| count != at);
        match (self.columns[at].field.clone(), of_nodes) {
            (Field::NodeName, true) | (Field::WorkloadName, false) => Field::Name,
            (Field::NodeCount, true) if holds_text() => Field::Name,
            (Field::NodeCount, true) | (Field::Replicas, false) => Field::Count,
            (Field::Amount(amount), true) => match amount.stage {
                Stage::Requested => Field::Amount(Amount { stage: Stage::Used, ..amount }),
                Stage::Limit => Field::Ignored,
                Stage::Size | Stage::Total | Stage::Allocatable | Stage::Reserved | Stage::Used | Stage::Free => {
                    Field::Amount(amount)
                }
            },
            (Field::Amount(amount), false) => match amount.stage {
                Stage::Size if amount.resource == PODS && !has_replicas => Field::Count,
                _ if amount.resource == PODS => Field::Unknown,
                Stage::Size | Stage::Requested => Field::Amount(Amount { stage: Stage::Size, ..amount }),
                Stage::Total | Stage::Limit => Field::Amount(amount),
                Stage::Allocatable | Stage::Reserved | Stage::Used | Stage::Free => Field::Unknown,
            },
            (Field::MaxReplicas | Field::Tolerations | Field::Namespace | Field::Priority | Field::Kind, true)
            | (Field::OnePerNode | Field::WorkloadName, true)
            | (Field::NodeName | Field::NodeCount | Field::Taints | Field::Status | Field::Platform, false) => {
                Field::Unknown
            }
            (field, _) => field,
        }
    }

    /// A total is a size when each row is one thing, and is redundant beside a size.
    fn settle_total(&mut self, at: usize) -> Result<()> {
        let Some(amount) = self.columns[at].amount().filter(|amount| amount.stage == Stage::Total).cloned() else {
            return Ok(());
        };
        let header = &self.columns[at].header;
        self.columns[at].field = match self.amount_at(&amount.resource, Stage::Size) {
            Some(_) => Field::Ignored,
            None if self.position(&Field::Count).is_none() => Field::Amount(Amount { stage: Stage::Size, ..amount }),
            None => {
                let message = format!(
                    "the column {} may be for one or for the row's whole count; nodefit needs the amount for one",
                    quote(header)
                );
                return Err(ask(self.line, message, vec![header.clone()], meanings(&amount.resource, &[""])));
            }
        };
        Ok(())
    }

    pub(super) fn unknown_headers(&self) -> Vec<String> {
        let unknown = self.columns.iter().filter(|column| column.field == Field::Unknown && !column.header.is_empty());
        unknown.map(|column| column.header.clone()).collect()
    }
}
