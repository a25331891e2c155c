//! A table's rows as nodes.

use nodefit_core::{
    CPU, HOSTNAME_LABEL, MEMORY, Name, Node, NodeSize, PODS, Platform, Resources, Taint, TaintEffect, Usage,
    format_quantity,
};
use rustc_hash::FxHashMap;

use super::amounts::Measure;
use super::cells::{Table, value};
use super::grid::Row;
use super::header::{self, Field, Stage};
use super::unit::Unit;
use super::{DATE, FORMULA_WITHOUT_VALUE, status};
use crate::error::{ImportError, Result, quote};
use crate::limits;
use crate::output::Output;

/// A whole node, in thousandths of a percent.
const WHOLE: i128 = 100_000;

/// Adds the table's nodes, and returns the platform that it names or implies.
pub(super) fn read(table: &Table, rows: &[&Row], output: &mut Output) -> Result<Option<Platform>> {
    let is_counted = table.grid.position(&Field::Count).is_some();
    let mut first_rows = FxHashMap::<Name, &Row>::default();
    let mut numbered = FxHashMap::<Name, u32>::default();
    let mut total = 0;
    for &row in rows {
        let (node, count) = (node(table, row)?, table.count(row)?);
        total += count as usize;
        limits::NODES.check(total, row.line)?;
        let given = table.name(row);
        let given = given.as_str();
        let earlier = first_rows.get(given).copied();
        if let Some(earlier) = earlier.filter(|_| !is_counted && count == 1 && !given.is_empty()) {
            repeated(given, earlier, row, output)?;
            continue;
        }
        first_rows.insert(given.into(), row);
        let stem = if given.is_empty() { stem(&node) } else { given.into() };
        for _ in 0..count {
            let mut name = stem.clone();
            if count > 1 || given.is_empty() || earlier.is_some() {
                // A number is passed over when a row has taken the name that it would make.
                let number = numbered.entry(stem.clone()).or_default();
                while first_rows.contains_key(&name) || name == stem {
                    *number += 1;
                    name = format!("{stem}-{number}").into();
                }
                first_rows.insert(name.clone(), row);
            }
            add(Node { name, ..node.clone() }, row, output)?;
        }
    }
    platform(table, rows[0])
}

fn repeated(name: &str, earlier: &Row, row: &Row, output: &mut Output) -> Result<()> {
    let message = format!("the node {} is also on line {}", quote(name), earlier.line);
    if earlier.cells != row.cells {
        return Err(ImportError::at(row.line, format!("{message}; give each its own name, or add a count column")));
    }
    output.warn(Some(row.line), "row-repeated", &format!("{message}, and is counted once"));
    Ok(())
}

/// What to number nodes after when they have no name.
fn stem(node: &Node) -> Name {
    let amount = |resource| format_quantity(resource, node.size.allocatable().amount(resource));
    let shape = || format!("node-{}cpu-{}", amount(CPU), amount(MEMORY)).into();
    node.pool().or(node.instance_type()).cloned().unwrap_or_else(shape)
}

fn add(mut node: Node, row: &Row, output: &mut Output) -> Result<()> {
    node.labels.insert(HOSTNAME_LABEL, node.name.clone());
    if output.builder.node_mut(&node.name).is_some_and(|known| known.size != node.size) {
        let message = format!("the node {} was given before with another size, which this replaces", quote(&node.name));
        output.warn(Some(row.line), "node-replaced", &message);
    }
    output.add_node(node)
}

fn node(table: &Table, row: &Row) -> Result<Node> {
    let mut node = Node { labels: table.labels(row)?, ..Node::default() };
    let (mut allocatable, mut capacity) = (Resources::default(), Resources::default());
    for resource in table.resources() {
        let Some(ledger) = ledger(table, row, resource)? else { continue };
        allocatable.set(resource, ledger.allocatable);
        capacity.set(resource, ledger.capacity);
        if let Some(held) = ledger.held {
            node.reported_held.set(resource, held);
            node.usage = Usage::Reported;
        }
    }
    node.size = NodeSize::from_allocatable(allocatable, capacity);
    // Slots are counted even where the table gives no limit, as CubeSandbox derives one.
    let is_idle = [CPU, MEMORY].iter().all(|resource| node.reported_held.get(resource) == Some(0));
    let slots = table.amount(row, PODS, Stage::Used)?.filter(|used| used.unit != Unit::Percent).map(|used| used.up);
    if let Some(slots) = node.reported_held.get(PODS).or(slots).or(is_idle.then_some(0)) {
        node.reported_held.set(PODS, slots);
    }
    for (at, column) in table.grid.columns.iter().enumerate() {
        let is_blank = ["", DATE, FORMULA_WITHOUT_VALUE].contains(&value(row, at));
        if column.field == Field::Unknown && !is_blank && !column.header.is_empty() {
            let is_key = column.header.contains('/') && !column.header.contains(' ');
            let key = if is_key { column.header.clone() } else { header::words(&column.header).join("-") };
            node.labels.insert(key, row.cell(at));
        }
    }
    for taint in table.taints(row, &Field::Taints)? {
        let (key, value) = (taint.key.into(), taint.value.unwrap_or_default().into());
        node.taints.push(Taint { key, value, effect: taint.effect.unwrap_or_default() });
    }
    // A row with a status that is not known is here only because the user chose it.
    let status = status::of_row(table, row).unwrap_or_default();
    (node.cordoned, node.not_ready) = (status.is_cordoned, status.is_down);
    if status.is_down {
        // It is this taint that keeps pods off a node that is not ready, and a table leaves it unsaid.
        let key = "node.kubernetes.io/not-ready".into();
        node.taints.push(Taint { key, value: Name::default(), effect: TaintEffect::NoSchedule });
    }
    Ok(node)
}

struct Ledger {
    capacity: i64,
    allocatable: i64,
    held: Option<i64>,
}

/// One resource of one node. An allocatable column is already net, so a reserved one beside it is not subtracted.
fn ledger(table: &Table, row: &Row, resource: &str) -> Result<Option<Ledger>> {
    let at = |stage| table.amount(row, resource, stage);
    let (size, net, free) = (at(Stage::Size)?, at(Stage::Allocatable)?, at(Stage::Free)?);
    let Some(base) = size.or(net).or(free).filter(|base| base.unit != Unit::Percent) else {
        let column = [Stage::Size, Stage::Allocatable, Stage::Free].map(|stage| table.grid.amount_at(resource, stage));
        return match column.into_iter().flatten().next() {
            Some(at) if matches!(resource, CPU | MEMORY) => {
                Err(table.fault(row, at, &format!("an amount of {resource}")))
            }
            _ => Ok(None),
        };
    };
    let portion = |measure: Measure, of: i64, rounded: i64| match measure.unit {
        Unit::Percent => {
            i64::try_from((i128::from(measure.up) * i128::from(of) + WHOLE - 1) / WHOLE).unwrap_or(i64::MAX)
        }
        _ => rounded,
    };
    let reserved = at(Stage::Reserved)?.map_or(0, |reserved| portion(reserved, base.down, reserved.up));
    let used = at(Stage::Used)?;
    let (capacity, allocatable) = match (size, net) {
        (Some(size), Some(net)) => (size.down, portion(net, size.down, net.down)),
        (Some(size), None) => {
            let (total, reserved) =
                (Resources::default().with(resource, size.down), Resources::default().with(resource, reserved));
            (size.down, NodeSize::from_capacity(total, &reserved).allocatable().amount(resource))
        }
        (None, Some(net)) => (net.down.saturating_add(reserved), net.down),
        (None, None) => {
            let net =
                base.down.saturating_add(used.filter(|used| used.unit != Unit::Percent).map_or(0, |used| used.up));
            (net.saturating_add(reserved), net)
        }
    };
    let not_free = free.map(|free| (allocatable - portion(free, allocatable, free.down)).max(0));
    let held = used.map(|used| portion(used, allocatable, used.up)).max(not_free);
    // A node with none of a resource holds none, and a pod limit of nothing is a blank.
    let held = held.or((allocatable == 0 && table.grid.amount_at(CPU, Stage::Used).is_some()).then_some(0));
    Ok((resource != PODS || allocatable > 0).then_some(Ledger { capacity, allocatable, held }))
}

fn platform(table: &Table, row: &Row) -> Result<Option<Platform>> {
    let cpu = table.amount(row, CPU, Stage::Size)?.or(table.amount(row, CPU, Stage::Allocatable)?);
    Ok(match table.text(row, &Field::Platform).to_ascii_lowercase().as_str() {
        "kubernetes" | "k8s" => Some(Platform::Kubernetes),
        "nomad" => Some(Platform::Nomad),
        "cubesandbox" | "cube-sandbox" => Some(Platform::CubeSandbox),
        _ => cpu.filter(|cpu| matches!(cpu.unit, Unit::Megahertz | Unit::Gigahertz)).map(|_| Platform::Nomad),
    })
}
