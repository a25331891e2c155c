//! The table of the kube-capacity plugin. It shows no taints, so it can prove a refusal and never a fit.

use nodefit_core::{CPU, MEMORY, MIB, Node, NodeSize, PODS, Resources, Usage, parse_quantity};

use super::block::{Block, Cell, Share, Total, cells};
use super::{DEFAULT_POD_SLOTS, add_node, size_from_percentages};
use crate::error::{ImportError, Result, quote};
use crate::format::Section;
use crate::output::Output;

pub(in crate::kubernetes) fn opens(line: &str) -> bool {
    line.starts_with("NODE ") && !line.contains('(') && columns(line).iter().any(|column| column == "CPU REQUESTS")
}

/// Titles have one word or two, and a paste may have lost the wider spaces between them.
fn columns(header: &str) -> Vec<String> {
    let mut columns: Vec<String> = Vec::new();
    for word in header.split_ascii_whitespace() {
        match columns.last_mut() {
            Some(last) if matches!(word, "REQUESTS" | "LIMITS" | "UTIL" | "COUNT") => *last += &format!(" {word}"),
            _ => columns.push(word.into()),
        }
    }
    columns
}

pub(super) fn read(section: Section, output: &mut Output) -> Result<()> {
    let mut lines = section.lines().filter(|(_, line)| !line.trim().is_empty());
    let columns = columns(lines.next().map_or("", |(_, header)| header));
    for (line, text) in lines {
        let row = cells(text);
        let cell = |title: &str| row.get(columns.iter().position(|column| column == title)?).copied();
        // The cluster's own row is named `*`, and a pod's row has a name under NAMESPACE or POD.
        let is_pod = ["NAMESPACE", "POD"].iter().any(|title| cell(title).is_some_and(|(name, _)| name != "*"));
        if row[0].0 == "*" || is_pod {
            continue;
        }
        let node = node(row[0].0, &cell);
        let node =
            node.ok_or_else(|| ImportError::at(line, format!("{} is not a row of kube-capacity", quote(text))))?;
        add_node(node, &Block::default(), output)?;
    }
    let message = "kube-capacity shows no taints and rounds its figures, so it can show only what does not fit";
    output.gap(Some(section.first_line), "estimated-size", message);
    Ok(())
}

fn node<'a>(name: &str, cell: &dyn Fn(&str) -> Option<Cell<'a>>) -> Option<Node> {
    let mut node = Node { name: name.into(), usage: Usage::Reported, ..Node::default() };
    let (mut totals, mut stated) = (Vec::new(), Resources::default().with(PODS, DEFAULT_POD_SLOTS));
    for (resource, title) in [(CPU, "CPU"), (MEMORY, "MEMORY")] {
        let share = |(text, percent): Cell| Some(Share { amount: parse_quantity(resource, text).ok()?, percent });
        let requests = cell(&format!("{title} REQUESTS"))?;
        // With `--available`, a cell is what is free over what is allocatable.
        if let Some((free, allocatable)) = requests.0.split_once('/') {
            let unit = allocatable.trim_start_matches(|c: char| c.is_ascii_digit());
            let free = if free.starts_with('-') { "0" } else { free.trim_end_matches(unit) };
            let allocatable = parse_quantity(resource, allocatable).ok()?;
            stated.set(resource, allocatable);
            node.reported_held.set(resource, (allocatable - share((&format!("{free}{unit}"), None))?.amount).max(0));
        } else {
            let requests = share(requests).filter(|share| share.percent.is_some())?;
            node.reported_held.set(resource, requests.amount);
            let limits = cell(&format!("{title} LIMITS")).and_then(share).unwrap_or(requests);
            totals.push(Total { resource: resource.into(), requests, limits });
        }
    }
    if let Some((held, slots)) = cell("POD COUNT").and_then(|(text, _)| text.split_once('/')) {
        node.reported_held.set(PODS, parse_quantity(PODS, held).ok()?);
        stated.set(PODS, parse_quantity(PODS, slots).ok()?);
    }
    let (estimated, mut leeway) = size_from_percentages(&totals);
    let mut allocatable = estimated.allocatable().clone();
    allocatable.overlay(&stated);
    leeway.add(&Resources::default().with(MEMORY, MIB));
    Some(Node { size: NodeSize::from_allocatable(allocatable, Resources::default()), leeway, ..node })
}
