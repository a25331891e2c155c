//! How many a row stands for: from a cell such as `2-5` or `1 (Singleton)`, or from a name such as `broker (x6)`.

use nodefit_core::Name;

use super::cells::{Table, value};
use super::columns::{Column, Grid};
use super::grid::Row;
use super::header::{self, Field};
use super::mapping::ask;
use super::{FORMULA_WITHOUT_VALUE, number};
use crate::error::{ImportError, Result, quote};

/// Words in the header of a count.
const COUNT_WORDS: [&str; 9] =
    ["replica", "replicas", "desired", "instance", "instances", "pods", "copies", "qty", "quantity"];
/// Words in the header of whole numbers that count no pods.
const OTHER_WORDS: [&str; 19] = [
    "port", "ports", "id", "no", "nr", "index", "row", "order", "version", "year", "tier", "cost", "price", "rps",
    "qps", "timeout", "age", "restarts", "%",
];
/// A count with one of these is of something that the table does not give.
const MULTIPLIERS: [&str; 6] = ["per", "each", "every", "x", "/", "times"];

impl Table {
    pub(super) fn count(&self, row: &Row) -> Result<u32> {
        let name = self.text(row, &Field::Name);
        let named = split_name(name, self.of_nodes).1;
        let Some(at) = self.grid.position(&Field::Count) else { return Ok(named.unwrap_or(1)) };
        match (self.whole(row, &Field::Count)?, named) {
            (Some(count), Some(named)) if count != named => {
                let header = quote(&self.grid.columns[at].header);
                Err(ImportError::at(
                    row.line,
                    format!("the name {} says {named}, but {header} says {count}", quote(name)),
                ))
            }
            (count, named) => count.or(named).ok_or_else(|| self.fault(row, at, "a count")),
        }
    }

    /// The row's name without the count that it may carry.
    pub(super) fn name(&self, row: &Row) -> Name {
        split_name(self.text(row, &Field::Name), self.of_nodes).0.into()
    }

    pub(super) fn has_count_in_name(&self, row: &Row) -> bool {
        split_name(self.text(row, &Field::Name), self.of_nodes).1.is_some()
    }

    /// Of a range, the end that makes a fit less likely.
    pub(super) fn whole(&self, row: &Row, field: &Field) -> Result<Option<u32>> {
        let Some(at) = self.grid.position(field).filter(|&at| !value(row, at).is_empty()) else { return Ok(None) };
        let end = |text: &str| {
            let (number, rest) = number::split(number::without_hedges(text).trim_matches(['x', '×']));
            let is_remark = !rest.contains(|c: char| c.is_ascii_digit() || c == '/' || c == '%')
                && (rest.is_empty() || rest.starts_with('(') || text.contains(' '))
                && header::words(rest).iter().all(|word| word.len() > 1 && !MULTIPLIERS.contains(&word.as_str()));
            let plain = self.notation(at).plain(number, false).ok().filter(|_| is_remark)?;
            plain.trim_end_matches('0').strip_suffix('.')?.parse::<u32>().ok()
        };
        let whole = match number::range(row.cell(at)) {
            Some((low, high)) => end(low).zip(end(high)).filter(|(low, high)| low <= high),
            None => end(row.cell(at)).map(|only| (only, only)),
        };
        let (low, high) = whole.ok_or_else(|| self.fault(row, at, "a whole number"))?;
        Ok(Some(if self.of_nodes { low } else { high }))
    }

    pub(super) fn is_on_every_node(&self, row: &Row) -> bool {
        !self.of_nodes && [Field::Kind, Field::Count].iter().any(|field| says_every_node(self.text(row, field)))
    }
}

fn says_every_node(cell: &str) -> bool {
    let joined = header::words(cell).concat();
    let rest = joined.replace("daemonset", "");
    let rest = rest.strip_prefix('1').or(rest.strip_prefix("one")).unwrap_or(&rest);
    matches!(rest, "pernode" | "everynode" | "allnodes" | "eachnode" | "perhost")
        || rest == "node" && cell.contains('/')
        || rest.is_empty() && joined.contains("daemonset")
}

/// `broker (x6)`, `broker (6 replicas)` and `6 x broker`. Machines have names like `x3650`, so a node's count needs
/// brackets or a multiplication sign.
fn split_name(name: &str, of_nodes: bool) -> (&str, Option<u32>) {
    let count = |text: &str| {
        let text = text.trim().to_lowercase();
        let nouns: &[&str] = if of_nodes { &["nodes", "hosts"] } else { &["replicas", "pods", "instances"] };
        let digits = text.strip_prefix(['x', '×']).or(text.strip_suffix(['x', '×']));
        let digits = digits.or_else(|| nouns.iter().find_map(|noun| text.strip_suffix(noun)))?;
        digits.trim().parse::<u32>().ok().filter(|_| !["x86", "x64"].contains(&text.as_str()))
    };
    if let Some((stem, inner)) = name.strip_suffix(')').and_then(|name| name.rsplit_once('('))
        && let Some(count) = count(inner)
    {
        return (stem.trim(), Some(count));
    }
    if !of_nodes || name.contains('×') {
        for (at, _) in name.match_indices(' ').take(16) {
            let (before, after) = name.split_at(at);
            if let Some(count) = count(after) {
                return (before.trim(), Some(count));
            }
            if let Some(count) = count(before) {
                return (after.trim(), Some(count));
            }
        }
    }
    (name, None)
}

impl Grid {
    /// With no count, every row is one. That is wrong if an unknown column holds the count, so it is taken or asked about.
    pub(super) fn find_count(&mut self, of_nodes: bool) -> Result<()> {
        if self.position(&Field::Count).is_some() {
            return Ok(());
        }
        let has_word = |column: &Column, words: &[&str]| {
            header::words(&column.header).iter().any(|word| words.contains(&word.as_str()))
        };
        let (mut named, mut unnamed) = (Vec::new(), Vec::new());
        for (at, column) in self.columns.iter().enumerate().filter(|(_, column)| column.field == Field::Unknown) {
            let mut cells = self.rows.iter().map(|row| value(row, at)).filter(|cell| !cell.is_empty());
            if of_nodes {
                let words = header::words(&column.header);
                let is_count =
                    matches!(words.concat().as_str(), "desired" | "desirednodes" | "desiredsize" | "desiredcount");
                named.extend(is_count.then_some(at));
            } else if has_word(column, &COUNT_WORDS)
                && cells.clone().any(may_be_count)
                && !has_word(column, &OTHER_WORDS)
            {
                named.push(at);
            } else if cells.clone().all(may_be_count) && cells.any(|cell| cell != "0" && cell != "1") {
                let is_other = has_word(column, &OTHER_WORDS) || self.numbers_rows(at);
                unnamed.extend((!is_other).then_some(at));
            }
        }
        if let [at] = named[..] {
            (self.columns[at].field, self.columns[at].is_guessed) = (Field::Count, true);
            return Ok(());
        }
        let keys: Vec<String> = named.into_iter().chain(unnamed).map(|at| self.key(at)).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let shown: Vec<String> = keys.iter().take(12).map(|key| quote(key)).collect();
        let message = format!("this table has no column for the count; say whether {} is one", shown.join(" or "));
        Err(ask(self.line, message, keys, vec!["count".into(), "ignore".into()]))
    }

    /// A first column of 1, 2, 3.
    fn numbers_rows(&self, at: usize) -> bool {
        let cells = self.rows.iter().map(|row| row.cell(at)).filter(|cell| !cell.is_empty());
        at == 0 && cells.zip(1_usize..).all(|(cell, number)| cell.parse() == Ok(number))
    }
}

fn may_be_count(cell: &str) -> bool {
    let first = number::range(cell).map_or(cell, |(low, _)| low);
    let (number, rest) = number::split(number::without_hedges(first).trim_matches(['x', '×']));
    let is_whole = number.trim_end_matches(".0").replace(',', "").parse::<u32>().is_ok();
    is_whole && (rest.is_empty() || rest.starts_with('(')) || cell == FORMULA_WITHOUT_VALUE || says_every_node(cell)
}
