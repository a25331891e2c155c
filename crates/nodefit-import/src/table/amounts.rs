//! The amount in a cell: a plain `500m`, or what vendors write, such as `500m / 1`, `2-4 GiB` and `40Gi EBS`.

use nodefit_core::{CPU, DISK, is_size, parse_quantity_exact};

use super::cells::{Table, value};
use super::grid::Row;
use super::header::{self, Amount, Stage};
use super::mapping::{ask, meanings};
use super::number::{self, Fault};
use super::unit::Unit;
use crate::error::{ImportError, Result, quote};

/// A size with no unit and this many digits can only be bytes.
const DIGITS_OF_BYTES: usize = 9;
/// Storage that is not the node's own disk.
const VOLUME_WORDS: [&str; 19] = [
    "ebs",
    "efs",
    "gp2",
    "gp3",
    "io1",
    "io2",
    "pv",
    "pvc",
    "pvcs",
    "persistent",
    "volume",
    "volumes",
    "nfs",
    "ceph",
    "rbd",
    "s3",
    "pd",
    "network",
    "longhorn",
];
/// With one of these, the amount is not that of one node or replica, or not the one that the header names.
const OTHER_AMOUNT_WORDS: [&str; 8] = ["total", "combined", "sum", "across", "x", "free", "used", "plus"];
const ONE_ROW_WORDS: [&str; 5] = ["pod", "replica", "instance", "node", "host"];

#[derive(Clone, Copy)]
pub(super) struct Measure {
    pub down: i64,
    pub up: i64,
    pub unit: Unit,
}

/// A number, and the unit written after it or `""`.
type Written<'a> = (&'a str, &'a str);

impl Table {
    /// The amount of a resource at a stage; `None` when the column is absent or the cell is blank.
    pub(super) fn amount(&self, row: &Row, resource: &str, stage: Stage) -> Result<Option<Measure>> {
        self.grid.amount_at(resource, stage).map_or(Ok(None), |at| self.measure(row, at))
    }

    pub(super) fn measure(&self, row: &Row, at: usize) -> Result<Option<Measure>> {
        let cell = value(row, at);
        let Some(amount) = self.grid.columns[at].amount().filter(|_| !cell.is_empty()) else { return Ok(None) };
        if self.is_volume(cell, amount) {
            return Ok(None);
        }
        let read = |written| self.read(row, at, amount, written);
        let parse = |text| written(text, amount).ok_or_else(|| self.malformed(row, at, amount));
        if let Some((request, limit)) = cell.split_once('/').filter(|(_, after)| !self.of_nodes && is_limit(after)) {
            let (mut request, limit) = (parse(request)?, written(limit, amount));
            if request.1.is_empty() && is_size(&amount.resource) {
                request.1 = limit.map_or("", |limit| limit.1);
            }
            let request = read(request)?;
            if limit.map(read).transpose()?.is_some_and(|limit| limit.up < request.up) {
                return Err(self.fault(row, at, "a request and then its limit"));
            }
            return Ok(Some(request));
        }
        let Some((low, high)) = number::range(cell) else { return read(parse(cell)?).map(Some) };
        let (low, high) = (parse(low)?, parse(high)?);
        let (low, high) = (read((low.0, if low.1.is_empty() { high.1 } else { low.1 }))?, read(high)?);
        if low.up > high.up {
            return Err(self.malformed(row, at, amount));
        }
        // The end that makes a fit less likely.
        let is_room = self.of_nodes && matches!(amount.stage, Stage::Size | Stage::Allocatable | Stage::Free);
        Ok(Some(if is_room { low } else { high }))
    }

    /// A total of many cores is past what a bare number may be, but needs no unit to be compared with its rows.
    pub(super) fn measure_for_sum(&self, row: &Row, at: usize) -> Option<i64> {
        let amount = self.grid.columns[at].amount()?;
        let as_cores = || self.read(row, at, amount, (written(row.cell(at), amount)?.0, "cores")).ok();
        Some(self.measure(row, at).unwrap_or_else(|_| as_cores())?.up)
    }

    pub(super) fn is_volume(&self, cell: &str, amount: &Amount) -> bool {
        let is_named = |word: &String| VOLUME_WORDS.contains(&word.as_str());
        let is_local = |word: &String| matches!(word.as_str(), "local" | "ephemeral" | "empty" | "scratch");
        let words = header::words(cell);
        !self.of_nodes && amount.resource == DISK && words.iter().any(is_named) && !words.iter().any(is_local)
    }

    fn malformed(&self, row: &Row, at: usize, amount: &Amount) -> ImportError {
        self.fault(row, at, &format!("an amount of {}", amount.resource))
    }

    fn read(&self, row: &Row, at: usize, amount: &Amount, (number, unit): Written) -> Result<Measure> {
        let malformed = || self.malformed(row, at, amount);
        let unit = match (unit, amount.unit) {
            ("", Some(Unit::Percent)) if self.may_hold_fractions(at) => {
                return Err(self.ask_unit(row, at, number, amount));
            }
            ("", Some(unit)) => unit,
            ("", None) => {
                self.assumed_unit(at, number, amount).ok_or_else(|| self.ask_unit(row, at, number, amount))?
            }
            (word, _) => Unit::named(word, &amount.resource).ok_or_else(malformed)?,
        };
        let plain = self.notation(at).plain(number, unit.is_coarse(&amount.resource)).map_err(|fault| match fault {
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
        let is_share = matches!(unit, Unit::Percent | Unit::Fraction);
        let resource = if is_share { CPU } else { &amount.resource };
        let (up, added) =
            parse_quantity_exact(resource, &format!("{plain}{}", unit.suffix())).map_err(|_| malformed())?;
        Ok(Measure { down: up - i64::from(added > 0), up, unit: if is_share { Unit::Percent } else { unit } })
    }

    /// The unit of a bare number, where only one is plausible.
    fn assumed_unit(&self, at: usize, number: &str, amount: &Amount) -> Option<Unit> {
        let digits = self.notation(at).plain(number, true).map_or(number.len(), |plain| plain.find('.').unwrap_or(0));
        let is_zero = number.bytes().all(|byte| matches!(byte, b'0' | b'.' | b','));
        if is_size(&amount.resource) {
            return (digits >= DIGITS_OF_BYTES || is_zero).then_some(Unit::Size(""));
        }
        if amount.resource != CPU || is_zero {
            return Some(Unit::Whole);
        }
        let size = self.grid.amount_at(CPU, Stage::Size).and_then(|at| self.grid.columns[at].amount()?.unit);
        let is_beside_small_unit = self.of_nodes && matches!(size, Some(Unit::Milli | Unit::Megahertz));
        let most_digits = if self.of_nodes && amount.stage != Stage::Reserved { 3 } else { 2 };
        (digits <= most_digits && !is_beside_small_unit).then_some(Unit::Whole)
    }

    fn ask_unit(&self, row: &Row, at: usize, number: &str, amount: &Amount) -> ImportError {
        let (stage, resource) = (amount.stage.word(), amount.resource.as_str());
        let place = format!("{} under {}", quote(number), quote(&self.grid.columns[at].header));
        if amount.unit == Some(Unit::Percent) {
            let meanings = ["fraction", "%"].map(|unit| format!("{stage} {resource} {unit}"));
            let message = format!("{place} may be a fraction of 1, as no number in the column is larger; is it?");
            return ask(row.line, message, vec![self.grid.key(at)], meanings.into());
        }
        let units = if resource == CPU { "cores, millicores or MHz" } else { "GiB, MiB or another unit" };
        let message = format!("{place} has no unit; is it in {units}?");
        ask(row.line, message, vec![self.grid.key(at)], meanings(resource, &[stage]))
    }
}

/// What follows the stroke in `500m / 1` or `500m / none`, but not in `2Gi/pod`.
fn is_limit(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    text.starts_with(|c: char| c.is_ascii_digit())
        || ["", "-", "–", "—", "none", "no limit", "unlimited"].contains(&&*text)
}

/// One amount, which words may follow as long as they change nothing.
fn written<'a>(text: &'a str, amount: &Amount) -> Option<Written<'a>> {
    let (number, rest) = number::split(number::without_hedges(text));
    let (first, after) = rest.split_at(rest.find([' ', '(', '/']).unwrap_or(rest.len()));
    let (unit, remark) = match Unit::named(first, &amount.resource) {
        Some(_) => (first, after),
        None if first.is_empty() => ("", rest),
        // As in `8x A100`.
        None if amount.resource != CPU && !is_size(&amount.resource) => ("", rest.trim_start_matches(['x', '×'])),
        None => return None,
    };
    let mut words = header::words(&remark.replace('/', " per "));
    // As in `500m (limit 1)`, but not in `1 (limit)`.
    if remark.trim().starts_with('(')
        && words.len() > 1
        && words.iter().any(|word| word == "limit")
        && !words.iter().any(|word| word.starts_with("req"))
    {
        words.clear();
    }
    for (at, word) in words.iter().enumerate() {
        let is_per_other =
            word == "per" && !words.get(at + 1).is_some_and(|next| ONE_ROW_WORDS.contains(&next.as_str()));
        if is_per_other || OTHER_AMOUNT_WORDS.contains(&word.as_str()) || !word.starts_with(char::is_alphabetic) {
            return None;
        }
    }
    let is_unit_of_another =
        unit.is_empty() && words.first().is_some_and(|word| word.len() < 3 && !word.contains(char::is_numeric));
    (!number.is_empty() && !is_unit_of_another).then_some((number, unit))
}
