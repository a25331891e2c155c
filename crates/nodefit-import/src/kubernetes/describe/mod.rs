//! `kubectl describe nodes`, whole or in part.

mod block;
pub(super) mod kube_capacity;
pub(super) mod workload;

use nodefit_core::{
    CPU, Container, Footprint, MEMORY, Name, Node, NodeSize, PODS, Pod, PodStatus, Resources, Template, Usage,
};
use rustc_hash::FxHashMap;

use self::block::{Block, Part, Row, Total, heading, is_node_name, total_in};
use super::SNAPSHOT_COMMAND;
use crate::error::{Result, quote};
use crate::format::Section;
use crate::output::Output;

/// The kubelet's default, for a node that does not show its own.
const DEFAULT_POD_SLOTS: i64 = 110;
/// Wider than any amount, so that no verdict holds across it.
const UNBOUNDED: i64 = i64::MAX / 4;

#[derive(Default)]
pub(super) struct Descriptions {
    /// The last piece in which a node had totals. One without them there was cut short.
    piece_with_totals: usize,
    /// What each node without a name stated, so that the same text given again is the same node.
    unnamed: FxHashMap<(u32, Resources), usize>,
}

pub(super) fn opens(line: &str) -> bool {
    heading(line).is_some_and(|(heading, name)| heading == "Name" && !name.is_empty() && !name.contains(' '))
}

impl Descriptions {
    pub(super) fn read(&mut self, section: Section, output: &mut Output) -> Result<bool> {
        if section.text.lines().next().is_some_and(kube_capacity::opens) {
            return kube_capacity::read(section, output).map(|()| true);
        }
        let has =
            |wanted: &[&str]| section.text.lines().filter_map(heading).any(|(heading, _)| wanted.contains(&heading));
        let is_opened = section.text.lines().next().is_some_and(opens);
        if !has(&["Allocatable", "Allocated resources", "Non-terminated Pods"])
            && !section.text.lines().any(|line| total_in(line).is_some())
        {
            if is_opened && has(&["Namespace"]) {
                let message = format!("this describes something other than a node; run `{SNAPSHOT_COMMAND}` instead");
                output.unusable(section.first_line, &message);
                return Ok(true);
            }
            if !is_opened || self.piece_with_totals != output.piece_number() && !has(&["Roles", "Taints", "Capacity"]) {
                return Ok(false);
            }
        }
        let mut block = Block { line: section.first_line, ..Block::default() };
        let mut lines = section.lines().filter(|(_, line)| !line.trim().is_empty()).peekable();
        while let Some((number, line)) = lines.next() {
            // A shell loop prints each node's name above what `grep` leaves of it.
            let name = is_node_name(line, lines.peek().map_or("", |(_, next)| next)).then(|| line.trim());
            let is_another = name.is_some() && (block.name.is_some() || !block.totals.is_empty());
            if number > block.line && (is_another || starts_another(&block, line)) {
                self.add(std::mem::replace(&mut block, Block { line: number, ..Block::default() }), output)?;
            }
            match name {
                Some(name) => block.name = Some(name.trim_end_matches(':').into()),
                None => block.add(number, line),
            }
        }
        self.add(block, output)?;
        Ok(true)
    }

    fn add(&mut self, mut block: Block, output: &mut Output) -> Result<()> {
        let line = Some(block.line);
        let subject = block.name.as_deref().map_or("a node".into(), |name| format!("node {}", quote(name)));
        if let Some(fault) = block.fault.take() {
            let message = format!("{subject} could not be read: {}", fault.message);
            output.gap(fault.place.line, "unreadable-object", &message);
            return Ok(());
        }
        let total = |resource: &str| block.totals.iter().any(|total| total.resource == resource);
        let has_size = [CPU, MEMORY, PODS].iter().all(|resource| block.allocatable.get(resource).is_some());
        let has_capacity = [CPU, MEMORY].iter().all(|resource| block.capacity.get(resource).is_some());
        // With no size, nothing is said to fit, so one resource's total is of use too.
        let has_totals = if has_size { total(CPU) && total(MEMORY) } else { total(CPU) || total(MEMORY) };
        let had_more =
            matches!(block.part, Part::Pods | Part::Totals) || self.piece_with_totals == output.piece_number();
        if has_totals {
            self.piece_with_totals = output.piece_number();
        } else if had_more || !has_size && !has_capacity {
            let lacks = if has_size { "Allocated resources" } else { "Allocatable" };
            output.gap(line, "cut-short", &format!("the description of {subject} is cut short: it lacks \"{lacks}\""));
        }
        if !has_size && !has_totals && !has_capacity {
            return Ok(());
        }
        let mut node = self.node(&block);
        if !has_size && !has_totals {
            node.size = NodeSize::from_allocatable(block.capacity.clone(), block.capacity.clone());
            output.gap(line, "estimated-size", &capacity_only(&subject));
        } else if !has_size {
            (node.size, node.leeway) = size_from_percentages(&block.totals);
            let message =
                format!("{subject} lacks \"Allocatable\", so its size is only estimated from the percentages");
            output.gap(line, "estimated-size", &message);
        } else if block.taints.is_none() {
            output.warn(
                line,
                "taints-unknown",
                &format!("{subject} lacks its \"Taints\" line; it is taken to have none"),
            );
        }
        for row in std::mem::take(&mut block.pods) {
            add_pod(row, &node.name, output)?;
        }
        add_node(node, &block, output)
    }

    fn node(&mut self, block: &Block) -> Node {
        let totals = |amount: fn(&Total) -> i64| -> Resources {
            block.totals.iter().map(|total| (&total.resource, amount(total))).collect()
        };
        let mut held = totals(|total| total.requests.amount);
        if let Some(count) = block.pod_count {
            held.set(PODS, count);
        }
        let usage = match (block.totals.is_empty(), block.pod_count) {
            (false, _) => Usage::Reported,
            (true, Some(_)) => Usage::AtLeast,
            (true, None) => Usage::FromPods,
        };
        let name = block.name.clone().unwrap_or_else(|| self.name_for(block.line, &held));
        Node {
            labels: block.labels.clone(),
            taints: block.taints.clone().unwrap_or_default(),
            cordoned: block.cordoned,
            not_ready: block.not_ready,
            usage,
            reported_held: held,
            reported_limits: totals(|total| total.limits.amount),
            ..Node::new(name, NodeSize::from_allocatable(block.allocatable.clone(), block.capacity.clone()))
        }
    }

    fn name_for(&mut self, line: u32, held: &Resources) -> Name {
        let next = self.unnamed.len() + 1;
        format!("unnamed-node-{}", self.unnamed.entry((line, held.clone())).or_insert(next)).into()
    }
}

pub(super) fn capacity_only(subject: &str) -> String {
    format!("{subject} has a capacity but no allocatable amount, so it may offer less than is counted")
}

fn add_node(node: Node, block: &Block, output: &mut Output) -> Result<()> {
    match output.builder.node_mut(&node.name) {
        Some(known) => merge(known, node, block),
        None => output.add_node(node)?,
    }
    Ok(())
}

/// `grep` leaves several nodes' parts with no names between them.
fn starts_another(block: &Block, line: &str) -> bool {
    match heading(line).filter(|_| !block.is_annotation(line)) {
        Some(("Name", _)) => block.name.is_some() || !block.totals.is_empty(),
        Some(("Allocatable", _)) => !block.allocatable.is_empty() || !block.totals.is_empty(),
        Some(("Capacity" | "Non-terminated Pods" | "Allocated resources", _)) => !block.totals.is_empty(),
        _ => total_in(line).is_some_and(|resource| block.totals.iter().any(|total| total.resource == resource)),
    }
}

/// What the description shows replaces what was known of the node, and the rest stays.
fn merge(known: &mut Node, described: Node, block: &Block) {
    if described.usage != Usage::FromPods {
        known.usage = described.usage;
        (known.reported_held, known.reported_limits) = (described.reported_held, described.reported_limits);
    }
    if described.leeway.is_empty() && !block.allocatable.is_empty() {
        (known.size, known.leeway) = (described.size, described.leeway);
    }
    if block.taints.is_some() {
        (known.taints, known.cordoned, known.not_ready) = (described.taints, described.cordoned, described.not_ready);
    }
    if !described.labels.is_empty() {
        known.labels = described.labels;
    }
}

fn add_pod(Row { namespace, name, requests, limits }: Row, node: &Name, output: &mut Output) -> Result<()> {
    let template = output.builder.share_template(Template { namespace, opaque: true, ..Template::default() });
    let containers = vec![Container { requests, limits, ..Container::default() }];
    let footprint = output.builder.share_footprint(Footprint { containers, ..Footprint::default() });
    let status = PodStatus { node: Some(node.clone()), ..PodStatus::default() };
    output.add_pod(Pod { name, template, footprint, status, ..Pod::default() })
}

/// The middle of the range that allocatable must lie in, and how far its ends are.
///
/// kubectl rounds percentages down, so 3690m at 94% puts allocatable above 3690/0.95 and at most at 3690/0.94.
fn size_from_percentages(totals: &[Total]) -> (NodeSize, Resources) {
    let (mut allocatable, mut leeway) = (Resources::default().with(PODS, DEFAULT_POD_SLOTS), Resources::default());
    for total in totals {
        let (mut least, mut most) = (0, UNBOUNDED);
        for (amount, percent) in [total.requests, total.limits].map(|share| (share.amount, share.percent)) {
            let Some(percent) = percent.map(i64::from) else { continue };
            let hundredfold = amount.saturating_mul(100);
            least = (hundredfold / (percent + 1)).clamp(least, UNBOUNDED);
            most = hundredfold.checked_div(percent).map_or(most, |bound| bound.min(most));
        }
        let reach = (most.abs_diff(least).div_ceil(2)) as i64;
        let (middle, reach) = if most == UNBOUNDED { (least, UNBOUNDED) } else { (least.midpoint(most), reach) };
        allocatable.set(&total.resource, middle);
        leeway.set(&total.resource, reach);
    }
    (NodeSize::from_allocatable(allocatable, Resources::default()), leeway)
}
