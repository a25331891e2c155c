//! The text of `nomad node status ID`, with or without `-verbose`.

use nodefit_core::{
    CORES, CPU, DISK, GIB, MEMORY, MIB, Name, Node, NodeSize, NomadNode, PODS, Resources, Usage, parse_quantity,
};

use super::cluster::Cluster;
use super::{NODES_COMMAND, node};
use crate::error::{ImportError, Result, quote};
use crate::format::Section;
use crate::limits;
use crate::output::Output;

const HEADINGS: [&str; 15] = [
    "Host Volumes",
    "Host Networks",
    "CSI Volumes",
    "Drivers",
    "Node Events",
    "Allocated Resources",
    "Allocation Resource Utilization",
    "Host Resource Utilization",
    "Device Resource Utilization",
    "Device Group Attributes",
    "Allocations",
    "Attributes",
    "Meta",
    "CPU Stats",
    "Memory Stats",
];

pub(super) fn opens(line: &str) -> bool {
    pair(line).is_some_and(|(key, _)| key == "ID") || is_node_list(line)
}

fn is_node_list(line: &str) -> bool {
    line.starts_with("ID")
        && ["DC", "Drain", "Status"].iter().all(|name| line.split_whitespace().any(|word| word == *name))
}

pub(super) fn read(section: Section, cluster: &mut Cluster, output: &mut Output) -> Result<bool> {
    if section.text.lines().next().is_some_and(|line| is_node_list(line.trim())) {
        output.unusable(
            section.first_line,
            &format!("Nomad's table of nodes has no capacity figures; run `{NODES_COMMAND}`"),
        );
        return Ok(true);
    }
    let status = Status::of(section);
    let is_node = status.value("", "DC").is_some() && status.value("", "Name").is_some();
    let allocated = status.rows("Allocated Resources").find(|(_, row)| row.contains('/'));
    if !is_node && allocated.is_none_or(|(_, row)| !row.contains("MHz")) {
        return Ok(false);
    }
    match allocated {
        Some((line, row)) if is_whole(row) => {
            if !is_node {
                output.gap(Some(line), "cut-short", "the start of this node's status is missing");
            }
            cluster.add_node(status.node(line, row)?)?;
        }
        _ => {
            let message = format!("this node's status has no whole \"Allocated Resources\" row; run `{NODES_COMMAND}`");
            output.gap(Some(section.first_line), "cut-short", &message);
        }
    }
    Ok(true)
}

/// Whether the row goes on to the unit of its third total.
fn is_whole(row: &str) -> bool {
    row.split('/').nth(3).and_then(|rest| rest.split_whitespace().nth(1)).is_some_and(|unit| unit.ends_with('B'))
}

fn pair(line: &str) -> Option<(&str, &str)> {
    line.split_once('=').map(|(key, value)| (key.trim(), value.trim()))
}

/// Each line with the heading that it stands under and its number.
struct Status<'a>(Vec<(&'static str, u32, &'a str)>);

impl<'a> Status<'a> {
    fn of(section: Section<'a>) -> Self {
        let mut heading = "";
        let mut lines = Vec::new();
        for (number, line) in section.lines().map(|(number, line)| (number, line.trim())) {
            match HEADINGS.iter().find(|known| known.split(' ').eq(line.split_whitespace())) {
                Some(known) => heading = known,
                None if line.is_empty() => {}
                None => lines.push((heading, number, line)),
            }
        }
        Self(lines)
    }

    fn rows(&self, heading: &'static str) -> impl Iterator<Item = (u32, &'a str)> {
        self.0.iter().filter(move |(under, ..)| *under == heading).map(|&(_, number, line)| (number, line))
    }

    fn value(&self, heading: &'static str, key: &str) -> Option<&'a str> {
        let is_key = |name: &str| name.split_whitespace().eq(key.split(' '));
        let (_, value) = self.rows(heading).filter_map(|(_, line)| pair(line)).find(|(name, _)| is_key(name))?;
        Some(if value == "<none>" { "" } else { value })
    }

    fn attribute(&self, key: &str) -> Option<i64> {
        self.value("Attributes", key)?.parse().ok().filter(|&amount| amount >= 0)
    }

    fn node(&self, line: u32, allocated: &str) -> Result<Node> {
        let field = |key| self.value("", key).unwrap_or_default();
        let name = if field("Name").is_empty() { "node".into() } else { Name::new(field("Name")) };
        let mut node = Node { name, ..Node::default() };
        node.not_ready = self.value("", "Status").is_some_and(|status| status != "ready");
        node.cordoned = field("Eligibility") == "ineligible" || field("Drain").starts_with("true");
        for (prefix, heading) in [("attr", "Attributes"), ("meta", "Meta")] {
            limits::LABELS.check(self.rows(heading).count(), line)?;
            for (key, value) in self.rows(heading).filter_map(|(_, row)| pair(row)) {
                node.labels.insert(format!("{prefix}.{key}"), value);
            }
        }
        let id = if field("ID").is_empty() { node.name.clone() } else { field("ID").into() };
        node::label(&mut node, &id, field("DC"), field("Node Pool"), field("Class"));
        node.nomad = Some(Box::new(NomadNode {
            id,
            detailed: self.rows("Meta").next().is_some(),
            drivers: self.drivers(),
            core_mhz: self.attribute("cpu.frequency").or(self.attribute("cpu.frequency.performance")).unwrap_or(0),
            ..NomadNode::default()
        }));
        let malformed =
            || ImportError::at(line, format!("{} is not like 500/3500 MHz  1.0 GiB/7.0 GiB", quote(allocated)));
        self.add_amounts(allocated, &mut node).ok_or_else(malformed)?;
        Ok(node)
    }

    /// The totals here are already net of the reservation. Those in the attributes are the machine's.
    fn add_amounts(&self, allocated: &str, node: &mut Node) -> Option<()> {
        let mut words = words(allocated);
        let (mut allocatable, mut capacity) = (Resources::default(), Resources::default());
        node.reported_held.set(CPU, count(words.next()?)?);
        allocatable.set(CPU, count(words.next()?)?);
        words.next().filter(|unit| *unit == "MHz")?;
        for resource in [MEMORY, DISK] {
            let (held, total) = (size(&mut words)?, size(&mut words)?);
            node.reported_held.set(resource, held.amount);
            allocatable.set(resource, total.amount);
            node.leeway.set(resource, held.leeway + total.leeway);
        }
        let running = words.next().and_then(count);
        if let (Some(running), Some(limit)) = (running, words.next().and_then(count)) {
            node.reported_held.set(PODS, running);
            allocatable.set(PODS, limit);
        }
        if let Some(cores) = self.attribute("cpu.reservablecores").or(self.attribute("cpu.numcores")) {
            allocatable.set(CORES, cores);
        }
        for (resource, key) in
            [(CPU, "cpu.totalcompute"), (MEMORY, "memory.totalbytes"), (DISK, "unique.storage.bytestotal")]
        {
            if let Some(total) = self.attribute(key).filter(|&total| total >= allocatable.amount(resource)) {
                capacity.set(resource, total);
            }
        }
        node.size = NodeSize::from_allocatable(allocatable, capacity);
        node.usage = if self.lists_only_running() { Usage::Reported } else { Usage::AtLeast };
        node.live = self.live().unwrap_or_default();
        Some(())
    }

    /// The used amounts leave out allocations that are starting or stopping, which the scheduler counts.
    fn lists_only_running(&self) -> bool {
        let is_uncounted = |row: &str| row.split_whitespace().skip(3).any(|word| matches!(word, "pending" | "unknown"));
        self.rows("Allocations").next().is_some() && !self.rows("Allocations").any(|(_, row)| is_uncounted(row))
    }

    fn live(&self) -> Option<Resources> {
        let mut words = words(self.rows("Host Resource Utilization").find(|(_, row)| row.contains('/'))?.1);
        let cpu = count(words.next()?)?;
        words.nth(1)?;
        Some(Resources::cpu_memory(cpu, size(&mut words)?.amount))
    }

    fn drivers(&self) -> Option<Vec<Name>> {
        if let Some(list) = self.value("", "Driver Status") {
            let healthy = list.split(',').filter(|driver| !driver.contains("unhealthy") && !driver.is_empty());
            return Some(healthy.map(|driver| driver.trim().into()).collect());
        }
        let rows = self.rows("Drivers").map(|(_, row)| row.split_whitespace().take(3).collect::<Vec<_>>());
        let healthy = rows.filter(|row| row[1..] == ["true", "true"]).map(|row| row[0].into());
        self.rows("Drivers").next().map(|_| healthy.collect())
    }
}

fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(|c: char| c.is_whitespace() || c == '/').filter(|word| !word.is_empty())
}

fn count(word: &str) -> Option<i64> {
    word.parse::<u32>().ok().map(i64::from)
}

struct Rounded {
    amount: i64,
    /// How far the true amount may be from it.
    leeway: i64,
}

/// Nomad counts whole MiB, so only larger units are rounded: to a tenth, and from 10 up again to a whole number.
fn size<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Rounded> {
    let (number, unit) = (words.next()?, words.next()?.strip_suffix('B')?);
    let bytes = |number: &str| parse_quantity(MEMORY, &format!("{number}{unit}")).ok();
    let (amount, step) = (bytes(number)?, bytes("1")?);
    let hundredths = if number.contains('.') { 5 } else { 55 };
    let leeway = if step < GIB { 0 } else { (step / 100 * hundredths / MIB + 2) * MIB };
    Some(Rounded { amount: amount / MIB * MIB, leeway })
}
