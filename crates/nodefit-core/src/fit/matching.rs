//! Whether one pod's rules are about another pod.

use crate::{Facts, HostPort, Labels, Name, PodTerm, Selector, Template};

const NAMESPACE_NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// Whether `term`, a rule of a pod in namespace `home`, is about `other`. `None` when unknown.
pub fn term_matches(facts: &Facts, term: &PodTerm, home: &Name, other: &Template) -> Option<bool> {
    let in_namespace = match &term.namespace_selector {
        None if term.namespaces.is_empty() => Some(other.namespace == *home),
        _ if term.namespaces.contains(&other.namespace) => Some(true),
        None => Some(false),
        Some(selector) => selects_namespace(facts, selector, &other.namespace),
    };
    if in_namespace != Some(false) && term.selector.as_ref().is_some_and(|selector| selector.matches(&other.labels)) {
        in_namespace
    } else {
        Some(false)
    }
}

fn selects_namespace(facts: &Facts, selector: &Selector, namespace: &Name) -> Option<bool> {
    if selector.is_empty() {
        return Some(true);
    }
    if needs_missing_namespaces(facts, selector) {
        return None;
    }
    let listed = facts.namespaces.iter().find(|known| known.name == *namespace);
    let mut labels = listed.map_or_else(Labels::default, |known| known.labels.clone());
    labels.insert(NAMESPACE_NAME_LABEL, namespace.clone());
    Some(selector.matches(&labels))
}

/// Whether a namespace selector reads labels that the snapshot lacks. Every namespace carries its own name.
pub(super) fn needs_missing_namespaces(facts: &Facts, selector: &Selector) -> bool {
    let mut keys = selector.labels.iter().map(|(key, _)| key).chain(selector.expressions.iter().map(|test| &test.key));
    facts.namespaces.is_empty() && keys.any(|key| key != NAMESPACE_NAME_LABEL)
}

/// Whether two pods that ask for these host ports can never share a node.
pub fn ports_clash(wanted: &HostPort, held: &HostPort) -> bool {
    let is_any = |port: &HostPort| port.ip.as_ref().is_none_or(|ip| ip.is_empty() || ip == "0.0.0.0");
    wanted.port == held.port
        && wanted.protocol == held.protocol
        && (is_any(wanted) || is_any(held) || wanted.ip == held.ip)
}
