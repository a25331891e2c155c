//! The first sentence of the scheduler's `FailedScheduling` event.

use std::sync::Arc;

use crate::{Code, Name, Node, Operator, PODS, Reason, Template};

/// A filter's wording, and the resource that it names.
type Words<'a> = (&'static str, &'a str);

/// `refusals` has each node's reasons for the first replica, in the order of the scheduler's filters.
pub(crate) fn scheduler_message<'a>(
    nodes: &[Arc<Node>],
    template: &Template,
    refusals: impl Iterator<Item = (usize, &'a Reason)>,
) -> String {
    if nodes.is_empty() {
        return "no nodes available to schedule pods".into();
    }
    let named = named_nodes(template);
    if named.as_ref().is_some_and(Vec::is_empty) {
        return format!("0/{} nodes are available: pod affinity terms conflict.", nodes.len());
    }
    let mut counts: Vec<(Words<'a>, usize)> = Vec::new();
    let mut previous: Option<(usize, bool)> = None;
    for (at, reason) in refusals {
        let left_out = named.as_ref().is_some_and(|named| !named.contains(&&nodes[at].name));
        let is_shortage = reason.resource.is_some() && !left_out;
        // A node reports its first failing filter only, but the resource filter reports every shortage.
        if previous.is_some_and(|(node, in_shortages)| node == at && !(in_shortages && is_shortage)) {
            continue;
        }
        previous = Some((at, is_shortage));
        let words = if left_out { ("node(s) didn't satisfy plugin(s) [NodeAffinity]", "") } else { words(reason) };
        match counts.iter_mut().find(|(known, _)| *known == words) {
            Some((_, count)) => *count += 1,
            None => counts.push((words, 1)),
        }
    }
    let mut parts: Vec<_> =
        counts.iter().map(|((words, resource), count)| format!("{count} {words}{resource}")).collect();
    parts.sort();
    format!("0/{} nodes are available: {}.", nodes.len(), parts.join(", "))
}

fn words(reason: &Reason) -> Words<'_> {
    let words = match (reason.resource.as_deref(), reason.code) {
        (Some(PODS), _) => "Too many pods",
        (Some(resource), _) => return ("Insufficient ", resource),
        (_, Code::Cordoned) => "node(s) were unschedulable",
        (_, Code::Taint | Code::NotReady) => "node(s) had untolerated taint(s)",
        (_, Code::HostPort) => "node(s) didn't have free ports for the requested pod ports",
        (_, Code::Spread) => "node(s) didn't match pod topology spread constraints",
        (_, Code::MissingLabel) => "node(s) didn't match pod topology spread constraints (missing required label)",
        (_, Code::PodAffinity) => "node(s) didn't match pod affinity rules",
        (_, Code::PodAntiAffinity | Code::DomainLimit) => "node(s) didn't match pod anti-affinity rules",
        (_, Code::ExistingAntiAffinity) => "node(s) didn't satisfy existing pods anti-affinity rules",
        _ => "node(s) didn't match Pod's node affinity/selector",
    };
    (words, "")
}

/// When every node affinity term names its nodes, the scheduler filters only those.
fn named_nodes(template: &Template) -> Option<Vec<&Name>> {
    let terms = template.node_affinity.as_ref().filter(|terms| !terms.is_empty())?;
    let mut named = Vec::new();
    for term in terms {
        let mut lists = term.fields.iter().filter(|field| field.operator == Operator::In);
        let first = lists.next()?;
        named.extend(first.values.iter().filter(|name| lists.clone().all(|list| list.values.contains(name))));
    }
    Some(named)
}
