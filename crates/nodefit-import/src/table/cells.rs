//! The values in a table whose columns are settled.

use nodefit_core::{CPU, Labels, Name, TaintEffect, is_size, parse_quantity_exact};

use super::columns::Grid;
use super::grid::{Row, Separator};
use super::header::{self, Field, Stage};
use super::mapping::{ask, meanings};
use super::number::{self, Fault, Notation};
use super::unit::Unit;
use crate::error::{ImportError, Result, quote};
use crate::output::Output;

/// A size with no unit and this many digits can only be bytes.
const DIGITS_OF_BYTES: usize = 9;

pub(super) struct Table {
    pub grid: Grid,
    notation: Notation,
    of_nodes: bool,
}

/// A cell's amount.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    pub down: i64,
    pub up: i64,
    pub unit: Unit,
}

impl Table {
    pub(super) fn new(mut grid: Grid, of_nodes: bool) -> Result<Self> {
        grid.settle(of_nodes)?;
        let numeric = |at: &usize| grid.columns[*at].amount().is_some();
        let cells = grid.rows.iter().flat_map(|row| (0..grid.columns.len()).filter(numeric).map(|at| row.cell(at)));
        let mut marks = cells.filter_map(|cell| number::decimal_mark_in(number::split(cell).0));
        let mark = marks.next().filter(|&first| marks.all(|mark| mark == first));
        Ok(Self { notation: Notation { mark, separator: grid.separator }, grid, of_nodes })
    }

    /// The rows that are nodes or workloads, without totals and notes.
    pub(super) fn entries(&self, output: &mut Output) -> Result<Vec<&Row>> {
        let mut entries: Vec<&Row> = Vec::new();
        let amounts = || (0..self.grid.columns.len()).filter(|&at| self.grid.columns[at].amount().is_some());
        for row in &self.grid.rows {
            let first = row.filled().next().unwrap_or_default();
            let is_note = row.filled().count() == 1 && number::split(first).0.is_empty();
            if is_note || first.starts_with('#') && !first[1..].starts_with(|c: char| c.is_ascii_digit()) {
                output.warn(
                    Some(row.line),
                    "row-skipped",
                    &format!("the row {} has no figures, and was left out", quote(first)),
                );
            } else if is_total(first) || is_total(self.text(row, &Field::Name)) || self.is_nameless_sum(row, &entries) {
                output.skip("total row");
            } else if row.cells.iter().skip(self.grid.columns.len()).any(|cell| !cell.is_empty()) {
                let message =
                    "this row has more cells than the header; put quotes around a cell that holds a separator";
                return Err(ImportError::at(row.line, message));
            } else if self.grid.separator == Separator::Spaces && row.cells.len() < self.grid.columns.len()
                || self.grid.separator != Separator::Tab && amounts().any(|at| at >= row.cells.len())
            {
                return Err(ImportError::at(row.line, "this row has fewer cells than the header; was it cut short?"));
            } else {
                entries.push(row);
            }
        }
        if let [others @ .., last] = entries.as_slice()
            && others.len() > 2
            && self.is_sum(last, others)
        {
            let message =
                "this row is the sum of those above it, and was read like them; if it is a total, name it Total";
            output.warn(Some(last.line), "row-like-total", message);
        }
        if entries.is_empty() { Err(ImportError::at(self.grid.line, "this table has no rows")) } else { Ok(entries) }
    }

    fn is_nameless_sum(&self, row: &Row, above: &[&Row]) -> bool {
        let is_nameless = |row: &Row| self.text(row, &Field::Name).is_empty();
        is_nameless(row) && above.last().is_some_and(|last| !is_nameless(last)) && self.is_sum(row, above)
    }

    /// Whether the row's CPU is that of the others added up, with or without their counts.
    fn is_sum(&self, row: &Row, others: &[&Row]) -> bool {
        let at = self.grid.amount_at(CPU, Stage::Size).or(self.grid.amount_at(CPU, Stage::Allocatable));
        let cpu = |row| at.and_then(|at| self.measure(row, at).ok()?).map_or(0, |measure| i128::from(measure.up));
        let counted = |row| cpu(row) * i128::from(self.count(row).unwrap_or(1));
        let sums = [others.iter().map(|row| cpu(row)).sum(), others.iter().map(|row| counted(row)).sum()];
        cpu(row) > 0 && sums.contains(&cpu(row))
    }

    /// The cell under a field, and `""` when there is none or it is blank.
    pub(super) fn text<'a>(&self, row: &'a Row, field: &Field) -> &'a str {
        self.grid.position(field).map_or("", |at| value(row, at))
    }

    pub(super) fn count(&self, row: &Row) -> Result<u32> {
        match self.grid.position(&Field::Count) {
            Some(at) => self.whole(row, &Field::Count)?.ok_or_else(|| self.fault(row, at, "a count")),
            None => Ok(1),
        }
    }

    pub(super) fn whole(&self, row: &Row, field: &Field) -> Result<Option<u32>> {
        let Some(at) = self.grid.position(field).filter(|&at| !value(row, at).is_empty()) else { return Ok(None) };
        let (number, rest) = number::split(row.cell(at).trim_matches(['x', '×']));
        let plain = self.notation.plain(number, false).ok().filter(|_| rest.is_empty());
        let whole = plain.and_then(|plain| plain.trim_end_matches('0').strip_suffix('.')?.parse().ok());
        whole.map(Some).ok_or_else(|| self.fault(row, at, "a whole number"))
    }

    /// The amount of a resource at a stage; `None` when the column is absent or the cell is blank.
    pub(super) fn amount(&self, row: &Row, resource: &str, stage: Stage) -> Result<Option<Measure>> {
        self.grid.amount_at(resource, stage).map_or(Ok(None), |at| self.measure(row, at))
    }

    fn measure(&self, row: &Row, at: usize) -> Result<Option<Measure>> {
        let cell = value(row, at);
        let Some(amount) = self.grid.columns[at].amount().filter(|_| !cell.is_empty()) else { return Ok(None) };
        let (number, written) = number::split(cell);
        let malformed = || self.fault(row, at, &format!("an amount of {}", amount.resource));
        let unit = match (written, amount.unit) {
            ("", Some(unit)) => unit,
            ("", None) => self.assumed_unit(row, at, number, amount)?,
            _ => Unit::named(written, &amount.resource).ok_or_else(malformed)?,
        };
        let plain = self.notation.plain(number, unit.is_coarse(&amount.resource)).map_err(|fault| match fault {
            Fault::Malformed => malformed(),
            Fault::Ambiguous => {
                let (whole, decimal) = (number.replace(['.', ','], ""), number.replace(',', "."));
                let header = quote(&self.grid.columns[at].header);
                let message =
                    format!("{} under {header} can be read two ways; write {whole} or {decimal}0", quote(number));
                ImportError::at(row.line, message)
            }
        })?;
        // A percentage is held in thousandths, as CPU is.
        let resource = if unit == Unit::Percent { CPU } else { &amount.resource };
        let (up, added) =
            parse_quantity_exact(resource, &format!("{plain}{}", unit.suffix())).map_err(|_| malformed())?;
        Ok(Some(Measure { down: up - i64::from(added > 0), up, unit }))
    }

    /// The unit of a bare number, where only one is plausible.
    fn assumed_unit(&self, row: &Row, at: usize, number: &str, amount: &header::Amount) -> Result<Unit> {
        let digits = self.notation.plain(number, true).map_or(number.len(), |plain| plain.find('.').unwrap_or(0));
        let is_zero = number.bytes().all(|byte| matches!(byte, b'0' | b'.' | b','));
        let most_cores = if self.of_nodes && amount.stage != Stage::Reserved { 3 } else { 2 };
        match amount.resource.as_str() {
            size if is_size(size) && (digits >= DIGITS_OF_BYTES || is_zero) => Ok(Unit::Size("")),
            other if !is_size(other) && (other != CPU || digits <= most_cores) => Ok(Unit::Whole),
            resource => {
                let header = &self.grid.columns[at].header;
                let stage = match amount.stage {
                    Stage::Allocatable => "allocatable",
                    Stage::Reserved => "reserved",
                    Stage::Used => "used",
                    Stage::Free => "free",
                    Stage::Limit => "limit",
                    Stage::Size | Stage::Total | Stage::Requested => "",
                };
                let units = if resource == CPU { "cores, millicores or MHz" } else { "GiB, MiB or another unit" };
                let message = format!("{} under {} has no unit; is it in {units}?", quote(number), quote(header));
                Err(ask(row.line, message, vec![header.clone()], meanings(resource, &[stage])))
            }
        }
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

/// `Total`, `Grand total:` and `Sum (3 nodes)`, but not a name such as `total-1`.
fn is_total(cell: &str) -> bool {
    let words =
        ["total", "totals", "subtotal", "sub-total", "sum", "summe", "gesamt", "average", "合计", "总计", "合計"];
    cell.split([' ', ':', '(']).any(|word| words.iter().any(|total| word.eq_ignore_ascii_case(total)))
}
