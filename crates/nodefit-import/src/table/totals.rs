//! Tells a row that sums others, by its name and by its figures.

use nodefit_core::{CPU, MEMORY};

use super::cells::Table;
use super::grid::Row;
use super::header::{Field, Stage};

const TOTAL_WORDS: [&str; 16] = [
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "sub-total",
    "sum",
    "summe",
    "zwischensumme",
    "gesamt",
    "gesamtsumme",
    "average",
    "avg",
    "合计",
    "总计",
    "合計",
    "小计",
];
/// These can stand beside a word for a total without making it some service's name.
const QUALIFIERS: [&str; 22] = [
    "grand",
    "sub",
    "cluster",
    "overall",
    "all",
    "of",
    "per",
    "for",
    "node",
    "nodes",
    "hosts",
    "pods",
    "replicas",
    "cpu",
    "memory",
    "resources",
    "capacity",
    "requests",
    "requested",
    "required",
    "services",
    "workloads",
];
/// Names for a row that speaks of many others.
const SUMMARY_WORDS: [&str; 19] = [
    "cluster",
    "all",
    "overall",
    "combined",
    "aggregate",
    "pool",
    "fleet",
    "capacity",
    "required",
    "needed",
    "headroom",
    "buffer",
    "margin",
    "free",
    "spare",
    "remaining",
    "available",
    "utilization",
    "utilisation",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    Ordinary,
    /// `web total`, but also `Total Rewards`.
    WithTotal,
    Subtotal,
    Total,
}

/// A name such as `total-1` is one word, and ordinary.
fn words(name: &str) -> Vec<String> {
    name.split([' ', ':', '(', ')', '=']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

pub(super) fn naming(name: &str) -> Naming {
    let is_total = |word: &String| TOTAL_WORDS.contains(&word.as_str());
    let outside_brackets = words(name.split('(').next().unwrap_or(name));
    let is_only_total = outside_brackets.iter().any(is_total)
        && outside_brackets.iter().all(|word| is_total(word) || QUALIFIERS.contains(&word.as_str()));
    let words = words(name);
    if words.iter().any(|word| is_total(word) && word.starts_with(['s', 'z', '小']) && !word.starts_with("sum"))
        || is_only_total && words[0] == "sub"
    {
        Naming::Subtotal
    } else if is_only_total || name == "*" {
        Naming::Total
    } else if words.iter().any(is_total) {
        Naming::WithTotal
    } else {
        Naming::Ordinary
    }
}

pub(super) fn is_summary_name(name: &str) -> bool {
    words(name).iter().any(|word| SUMMARY_WORDS.contains(&word.as_str()))
}

/// A row's CPU and memory, and its count. Each is absent where the cell is blank or cannot be read.
#[derive(Clone, Copy)]
pub(super) struct Figures {
    amounts: [Option<i128>; 2],
    count: Option<i128>,
}

impl Figures {
    pub(super) fn of(table: &Table, row: &Row) -> Self {
        let amount = |resource| {
            let stages = [Stage::Size, Stage::Allocatable, Stage::Free, Stage::Limit];
            let at = stages.into_iter().find_map(|stage| table.grid.amount_at(resource, stage))?;
            Some(i128::from(table.measure_for_sum(row, at)?))
        };
        let count = table.grid.position(&Field::Count).and_then(|_| table.count(row).ok());
        Self { amounts: [amount(CPU), amount(MEMORY)], count: count.map(i128::from) }
    }

    pub(super) fn has_amounts(&self) -> bool {
        self.amounts.iter().any(Option::is_some)
    }
}

/// The figures of some rows, added up with and without their counts.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub rows: usize,
    plain: [i128; 2],
    counted: [i128; 2],
    count: i128,
}

impl Sum {
    pub(super) fn add(&mut self, figures: Figures) {
        let count = figures.count.unwrap_or(1);
        self.rows += 1;
        self.count += count;
        for (at, amount) in figures.amounts.into_iter().enumerate() {
            self.plain[at] += amount.unwrap_or(0);
            self.counted[at] += amount.unwrap_or(0) * count;
        }
    }

    /// Whether the figures are those of one row times its count, as `Cluster` may be below the only pool.
    pub(super) fn is_multiplied_to(&self, figures: Figures) -> bool {
        self.count > 1 && Self { plain: self.counted, ..*self }.matches(figures)
    }

    /// Allows a hundredth, since people round a total.
    pub(super) fn matches(&self, figures: Figures) -> bool {
        let is_near = |sums: [i128; 2]| {
            let mut pairs = figures.amounts.into_iter().zip(sums);
            pairs.all(|(amount, sum)| amount.is_none_or(|amount| (amount - sum).abs() * 100 <= sum))
        };
        figures.amounts.iter().any(|amount| amount.is_some_and(|amount| amount > 0))
            && figures.count.is_none_or(|count| count == self.count)
            && (is_near(self.plain) || is_near(self.counted))
    }
}
