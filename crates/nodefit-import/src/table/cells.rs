//! The values in a table whose columns are settled.

use nodefit_core::{CPU, Labels, Name, TaintEffect, format_quantity};

use super::columns::Grid;
use super::grid::Row;
use super::header::{Field, Stage};
use super::number::{self, Notation};
use super::unit::Unit;
use crate::error::{ImportError, Result, quote};

pub(super) struct Table {
    pub grid: Grid,
    pub of_nodes: bool,
    /// For each column.
    notations: Vec<Notation>,
    may_hold_fractions: Vec<bool>,
}

impl Table {
    pub(super) fn new(grid: Grid, of_nodes: bool) -> Self {
        let numbers = |at: usize| grid.rows.iter().map(move |row| number::split(row.cell(at)));
        let marks_in = |at: usize| numbers(at).filter_map(|(number, _)| number::decimal_mark_in(number));
        let mut marks = (0..grid.columns.len()).filter(|&at| grid.columns[at].amount().is_some()).flat_map(marks_in);
        let mark = marks.next().filter(|&first| marks.all(|mark| mark == first));
        let (mut notations, mut may_hold_fractions) = (Vec::new(), Vec::new());
        for (at, column) in grid.columns.iter().enumerate() {
            let has_fractions = marks_in(at).next().is_some();
            notations.push(Notation { mark, has_fractions, separator: grid.separator });
            let bare = numbers(at).filter(|(_, unit)| unit.is_empty());
            let values = bare.filter_map(|(number, _)| number.replace(',', ".").parse::<f64>().ok());
            let most = values.fold(0.0, f64::max);
            may_hold_fractions.push(!column.is_mapped && most > 0.0 && most <= 1.0 && has_fractions);
        }
        Self { grid, of_nodes, notations, may_hold_fractions }
    }

    pub(super) fn notation(&self, at: usize) -> Notation {
        self.notations[at]
    }

    /// A spreadsheet stores 90% as 0.9, and may export it so.
    pub(super) fn may_hold_fractions(&self, at: usize) -> bool {
        self.may_hold_fractions[at]
    }

    /// How a cell was read, if it is more than a number and its unit.
    pub(super) fn remark(&self, row: &Row, at: usize) -> Option<String> {
        let (column, cell) = (&self.grid.columns[at], value(row, at));
        let is_bare = || number::split(cell).1.is_empty() && !cell.ends_with('+');
        let meaning = match &column.field {
            Field::Name if self.has_count_in_name(row) => format!("a count of {}", self.count(row).ok()?),
            Field::Count if !is_bare() && self.is_on_every_node(row) => "one on every node".into(),
            Field::Count | Field::MaxReplicas if !is_bare() => self.whole(row, &column.field).ok()??.to_string(),
            Field::Amount(amount) if cell.is_empty() && amount.stage == Stage::Reserved => {
                let is_net_given = self.grid.amount_at(&amount.resource, Stage::Allocatable).is_some();
                (!is_net_given).then(|| "nothing reserved".to_owned())?
            }
            Field::Amount(amount) if is_bare() || Unit::named(number::split(cell).1, &amount.resource).is_some() => {
                return None;
            }
            Field::Amount(amount) if self.is_volume(cell, amount) => {
                "a volume, which takes none of a node's disk".into()
            }
            Field::Amount(amount) => match self.measure(row, at).ok()?? {
                share if share.unit == Unit::Percent => format!("{}%", share.up as f64 / 1000.0),
                clock if amount.resource == CPU && clock.unit == Unit::Megahertz => format!("{} MHz", clock.up),
                measure => format_quantity(&amount.resource, measure.up),
            },
            _ => return None,
        };
        let cell = if cell.is_empty() { "an empty cell".into() } else { quote(cell) };
        Some(format!("{cell} under {} is read as {meaning}", quote(&column.header)))
    }

    /// The cell under a field, and `""` when there is none or it is blank.
    pub(super) fn text<'a>(&self, row: &'a Row, field: &Field) -> &'a str {
        self.grid.position(field).map_or("", |at| value(row, at))
    }

    /// Each resource that has a column.
    pub(super) fn resources(&self) -> Vec<&Name> {
        let mut resources = Vec::new();
        for amount in self.grid.columns.iter().filter_map(|column| column.amount()) {
            if !resources.contains(&&amount.resource) {
                resources.push(&amount.resource);
            }
        }
        resources
    }

    /// The labels that a row's pool, zone, type and `labels` cells give.
    pub(super) fn labels(&self, row: &Row) -> Result<Labels> {
        let mut labels = Labels::default();
        for (at, column) in self.grid.columns.iter().enumerate().filter(|(at, _)| !value(row, *at).is_empty()) {
            match column.field {
                Field::Label(key) => labels.insert(key, row.cell(at)),
                Field::Labels => {
                    for pair in items(&row.cell(at).replace(": ", "=")) {
                        let (key, value) =
                            pair.split_once('=').ok_or_else(|| self.fault(row, at, "key=value pairs"))?;
                        labels.insert(key, value);
                    }
                }
                _ => {}
            }
        }
        Ok(labels)
    }

    /// Each `key=value:Effect` under a field. The value and the effect may be left out.
    pub(super) fn taints<'a>(&self, row: &'a Row, field: &Field) -> Result<Vec<WrittenTaint<'a>>> {
        let Some(at) = self.grid.position(field) else { return Ok(Vec::new()) };
        let taint = |item: &'a str| {
            let (pair, effect) = item.split_once(':').unwrap_or((item, ""));
            let unknown = || self.fault(row, at, "like key=value:NoSchedule");
            let effect = (!effect.is_empty()).then(|| TaintEffect::named(effect).ok_or_else(unknown)).transpose()?;
            let (key, value) = pair.split_once('=').map_or((pair, None), |(key, value)| (key, Some(value)));
            Ok(WrittenTaint { key, value, effect })
        };
        items(value(row, at)).map(taint).collect()
    }

    pub(super) fn fault(&self, row: &Row, at: usize, wanted: &str) -> ImportError {
        let found = if row.cell(at).is_empty() { "an empty cell".into() } else { quote(row.cell(at)) };
        ImportError::at(row.line, format!("{} must be {wanted}, not {found}", quote(&self.grid.columns[at].header)))
    }
}

pub(super) struct WrittenTaint<'a> {
    pub key: &'a str,
    pub value: Option<&'a str>,
    pub effect: Option<TaintEffect>,
}

/// A cell's text, and `""` for the ways of writing that there is nothing.
pub(super) fn value(row: &Row, at: usize) -> &str {
    let blanks = ["-", "–", "—", "n/a", "na", "none", "<none>", "null"];
    Some(row.cell(at)).filter(|cell| !blanks.iter().any(|blank| cell.eq_ignore_ascii_case(blank))).unwrap_or_default()
}

fn items(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([',', ';', ' ', '\n']).filter(|item| !item.is_empty())
}
