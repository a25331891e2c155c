//! Parses one node's part of `kubectl describe nodes`, in any layout since 1.2.
//!
//! Pastes lose their alignment, so headings are told by their words and rows are split at blanks.

use nodefit_core::{CPU, Labels, MEMORY, Name, Resources, Taint, TaintEffect, parse_quantity};

use crate::ImportError;
use crate::error::{Result, quote};
use crate::limits;

#[derive(Default)]
pub(super) struct Block {
    pub line: u32,
    pub name: Option<Name>,
    pub labels: Labels,
    /// `None` when the paste has no `Taints:` line.
    pub taints: Option<Vec<Taint>>,
    pub cordoned: bool,
    pub not_ready: bool,
    pub capacity: Resources,
    pub allocatable: Resources,
    /// The count that the pod table's heading states.
    pub pod_count: Option<i64>,
    pub pods: Vec<Row>,
    pub totals: Vec<Total>,
    /// The first line that could not be read.
    pub fault: Option<ImportError>,
    pub part: Part,
    pub label_count: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Part {
    #[default]
    Other,
    Labels,
    /// With the indentation of its heading. Values may hold any text.
    Annotations(usize),
    Taints,
    Conditions,
    Capacity,
    Allocatable,
    Pods,
    Totals,
}

pub(super) struct Row {
    pub namespace: Name,
    pub name: Name,
    pub requests: Resources,
    pub limits: Resources,
}

/// One resource of `Allocated resources`.
pub(super) struct Total {
    pub resource: Name,
    pub requests: Share,
    pub limits: Share,
}

#[derive(Clone, Copy)]
pub(super) struct Share {
    pub amount: i64,
    /// Of allocatable, rounded down.
    pub percent: Option<u32>,
}

/// Splits `Allocated resources:` or `Name:  worker-1`. Resources and rows start in lower case, and are not headings.
pub(super) fn heading(line: &str) -> Option<(&str, &str)> {
    let (words, rest) = line.trim().split_once(':')?;
    let is_heading = words.starts_with(|c: char| c.is_ascii_uppercase())
        && words.bytes().all(|byte| byte.is_ascii_alphabetic() || matches!(byte, b' ' | b'-'))
        && (rest.is_empty() || rest.starts_with([' ', '\t']));
    is_heading.then(|| (words, rest.trim()))
}

/// If the line is a row of `Allocated resources` for CPU or memory, that resource. The oldest layout has one row for both.
pub(super) fn total_in(line: &str) -> Option<&'static str> {
    if !line.contains("%)") {
        return None;
    }
    match cells(line)[..] {
        [(CPU, None), (_, Some(_)), (_, Some(_))] | [(_, Some(_)), (_, Some(_)), (_, Some(_)), (_, Some(_))] => {
            Some(CPU)
        }
        [(MEMORY, None), (_, Some(_)), (_, Some(_))] => Some(MEMORY),
        _ => None,
    }
}

/// Whether the line is a node's name by itself, above that node's totals.
pub(super) fn is_node_name(line: &str, next: &str) -> bool {
    let name = line.trim().trim_end_matches(':');
    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
    let mut words = next.split_ascii_whitespace();
    let is_header = matches!((words.next(), words.next()), (Some("Resource" | "CPU"), Some("Requests")));
    is_name && (is_header || total_in(next).is_some() || heading(next) == Some(("Allocated resources", "")))
}

impl Block {
    pub(super) fn is_annotation(&self, line: &str) -> bool {
        matches!(self.part, Part::Annotations(indent) if indentation(line) > indent + 1)
    }

    pub(super) fn add(&mut self, number: u32, line: &str) {
        if self.fault.is_none() {
            self.fault = self.read(number, line).err();
        }
    }

    fn read(&mut self, number: u32, line: &str) -> Result<()> {
        let mut words = line.split_ascii_whitespace();
        if self.part == Part::Conditions && words.next() == Some("Ready") {
            self.not_ready = words.next() != Some("True");
        }
        if self.is_annotation(line) {
            return Ok(());
        }
        if total_in(line).is_some() {
            self.part = Part::Totals;
        }
        let rest = heading(line).map_or(line.trim(), |(heading, rest)| {
            self.enter(heading, rest, indentation(line));
            rest
        });
        let items = rest.split([',', ' ', '\t']).filter(|item| !matches!(*item, "" | "<none>"));
        match self.part {
            Part::Labels => {
                for (key, value) in items.filter_map(|item| item.split_once('=')) {
                    self.label_count += 1;
                    limits::LABELS.check(self.label_count, number)?;
                    self.labels.insert(key, value);
                }
            }
            Part::Taints => {
                for item in items {
                    let unknown = || ImportError::at(number, format!("{} is not a taint", quote(item)));
                    let taints = self.taints.get_or_insert_default();
                    taints.push(taint(item).ok_or_else(unknown)?);
                    limits::LIST_ITEMS.check(taints.len(), number)?;
                }
            }
            Part::Capacity => add_amount(&mut self.capacity, rest, number)?,
            Part::Allocatable => add_amount(&mut self.allocatable, rest, number)?,
            Part::Pods => {
                self.pods.extend(row(rest));
                limits::LIST_ITEMS.check(self.pods.len(), number)?;
            }
            Part::Totals => self.add_totals(rest, number)?,
            Part::Other | Part::Annotations(_) | Part::Conditions => {}
        }
        Ok(())
    }

    fn enter(&mut self, heading: &str, rest: &str, indent: usize) {
        match heading {
            "Name" => self.name = Some(rest.into()),
            "Taints" => self.taints = Some(Vec::new()),
            "Unschedulable" => self.cordoned = rest.eq_ignore_ascii_case("true"),
            "Non-terminated Pods" => {
                self.pod_count =
                    rest.trim_start_matches('(').split_once(" in").and_then(|(count, _)| count.parse().ok());
            }
            _ => {}
        }
        self.part = match heading {
            "Labels" => Part::Labels,
            "Annotations" => Part::Annotations(indent),
            "Taints" => Part::Taints,
            "Conditions" => Part::Conditions,
            "Capacity" => Part::Capacity,
            "Allocatable" => Part::Allocatable,
            "Non-terminated Pods" => Part::Pods,
            "Allocated resources" => Part::Totals,
            _ => Part::Other,
        };
    }

    /// Since 1.11 each resource has a row. Before that, one row held CPU and memory.
    fn add_totals(&mut self, row: &str, number: u32) -> Result<()> {
        let cells = cells(row);
        let mut add = |resource: &str, requests: Cell, limits: Cell| {
            let share = |(text, percent): Cell| {
                let amount = parse_quantity(resource, text);
                amount.map(|amount| Share { amount, percent }).map_err(|error| in_line(number, resource, &error))
            };
            self.totals.push(Total { resource: resource.into(), requests: share(requests)?, limits: share(limits)? });
            limits::RESOURCES.check(self.totals.len(), number)
        };
        let is_number = |(text, _): Cell| text.starts_with(|c: char| c.is_ascii_digit());
        match cells[..] {
            [cpu @ (_, Some(_)), cpu_limit, memory @ (_, Some(_)), memory_limit] => {
                add(CPU, cpu, cpu_limit).and_then(|()| add(MEMORY, memory, memory_limit))
            }
            [(resource, None), requests, limits]
                if requests.1.is_some() || is_number(requests) && is_number(limits) =>
            {
                add(resource, requests, limits)
            }
            _ => Ok(()),
        }
    }
}

pub(super) type Cell<'a> = (&'a str, Option<u32>);

/// The words of a row, each with the percentage that follows it.
pub(super) fn cells(row: &str) -> Vec<Cell<'_>> {
    let mut cells: Vec<Cell> = Vec::new();
    for word in row.split_ascii_whitespace() {
        match (word.strip_prefix('('), cells.last_mut()) {
            (Some(percent), Some(cell)) => {
                cell.1 = percent
                    .strip_suffix("%)")
                    .map(|digits| digits.trim_end_matches('%'))
                    .and_then(|digits| digits.parse().ok())
            }
            _ => cells.push((word, None)),
        }
    }
    cells
}

/// The totals are what counts, so a row that cannot be read only goes unnamed.
fn row(text: &str) -> Option<Row> {
    let [(namespace, _), (name, _), cpu, cpu_limit, memory, memory_limit, ..] = cells(text)[..] else { return None };
    let amounts = |cpu: Cell, memory: Cell| {
        let amounts = [(CPU, parse_quantity(CPU, cpu.0).ok()?), (MEMORY, parse_quantity(MEMORY, memory.0).ok()?)];
        Some(amounts.into_iter().filter(|(_, amount)| *amount > 0).collect())
    };
    let (requests, limits) = (amounts(cpu, memory)?, amounts(cpu_limit, memory_limit)?);
    Some(Row { namespace: namespace.into(), name: name.into(), requests, limits })
}

fn taint(text: &str) -> Option<Taint> {
    let (pair, named) = text.rsplit_once(':')?;
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    Some(Taint { key: key.into(), value: value.into(), effect: TaintEffect::named(named)? })
}

fn add_amount(amounts: &mut Resources, line: &str, number: u32) -> Result<()> {
    let Some((resource, amount)) = line.split_once(':').filter(|(resource, _)| !resource.contains(' ')) else {
        return Ok(());
    };
    amounts.set(resource, parse_quantity(resource, amount.trim()).map_err(|error| in_line(number, resource, &error))?);
    limits::RESOURCES.check(amounts.iter().count(), number)
}

fn in_line(number: u32, resource: &str, error: &dyn std::fmt::Display) -> ImportError {
    ImportError::at(number, format!("{resource}: {error}"))
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
