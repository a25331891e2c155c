//! NodeAffinity: a node must have the labels of the pod's node selector, and meet one of its required terms.

use smol_str::format_smolstr;

use super::node_name;
use crate::Name;
use crate::framework::{Plugin, Refusal, Status};
use crate::model::{Node, NodeRules, Operator, Template};
use crate::report::Code;

pub(super) const MESSAGE: &str = "node(s) didn't match Pod's node affinity/selector";
/// For a node that is not among [`named_nodes`], and for a pod whose terms name no node in common.
pub(crate) const NOT_NAMED_MESSAGE: &str = "node(s) didn't satisfy plugin(s) [NodeAffinity]";
pub(crate) const CONFLICT_MESSAGE: &str = "pod affinity terms conflict";

pub(crate) struct NodeAffinity;

impl Plugin for NodeAffinity {
    fn static_filter(&self, rules: &NodeRules, _position: usize, node: &Node) -> Status {
        let unmet_label = rules.node_selector.iter().find(|(key, value)| node.labels.get(key) != Some(value));
        let detail = match unmet_label {
            Some((key, value)) => format_smolstr!("{key}={value}"),
            None if meets_a_term(rules, node) => return Status::Pass,
            // A pod that names its node has no other to go to, so the name is what to change.
            None if rules.node_name.is_some() => Name::new_static(node_name::DETAIL),
            None => Name::new_static("node affinity"),
        };
        Status::Refuse(Refusal { code: Code::Selector, detail: Some(detail), message: MESSAGE })
    }
}

/// Whether the node meets the pod's node name, node selector and required node affinity.
pub(crate) fn selects(rules: &NodeRules, node: &Node) -> bool {
    node_name::allows(rules, node) && node.labels.contains_all(&rules.node_selector) && meets_a_term(rules, node)
}

fn meets_a_term(rules: &NodeRules, node: &Node) -> bool {
    rules.node_affinity.as_ref().is_none_or(|terms| terms.iter().any(|term| term.is_met_by(node)))
}

/// The plugin's PreFilter step: when every term lists its nodes by `metadata.name`, the scheduler filters only those.
pub(crate) fn named_nodes(template: &Template) -> Option<Vec<&Name>> {
    let terms = template.node_affinity.as_ref()?;
    if terms.is_empty() {
        return None;
    }
    let mut named = Vec::new();
    for term in terms {
        let lists: Vec<_> = term.fields.iter().filter(|field| field.operator == Operator::In).collect();
        for name in &lists.first()?.values {
            if lists.iter().all(|list| list.values.contains(name)) {
                named.push(name);
            }
        }
    }
    Some(named)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::answer::Answer;
    use crate::model::{Labels, NodeTerm, Requirement, ZONE_LABEL};
    use crate::testing::{cluster, evaluate, event, first_reasons, node_in, workload};

    fn is_in(key: &str, value: &str) -> Vec<Requirement> {
        vec![Requirement { key: key.into(), operator: Operator::In, values: vec![value.into()] }]
    }

    fn in_zone(zone: &str) -> NodeTerm {
        NodeTerm { expressions: is_in(ZONE_LABEL, zone), fields: Vec::new() }
    }

    fn answer(node_selector: Labels, terms: Vec<NodeTerm>) -> Answer {
        let nodes = [node_in("a", "east"), node_in("b", "west"), node_in("c", "north")];
        let template = Template { node_selector, node_affinity: Some(terms), ..Template::default() };
        evaluate(cluster(nodes, []), workload(template))
    }

    #[test]
    fn one_term_is_enough_and_an_empty_term_matches_nothing() {
        let terms = vec![in_zone("east"), NodeTerm::default(), in_zone("north")];
        assert_eq!(answer(Labels::default(), terms).feasible_nodes(), ["a", "c"]);
    }

    #[test]
    fn the_selector_and_the_affinity_must_both_hold() {
        let answer = answer(Labels::from_iter([(ZONE_LABEL, "east")]), vec![in_zone("west")]);
        let unmet_label = format!("{ZONE_LABEL}=east");
        let expected = ["node affinity", &unmet_label, &unmet_label];
        assert_eq!(first_reasons(&answer), expected.map(|detail| Some((Code::Selector, detail.into()))));
        assert_eq!(event(&answer), format!("0/3 nodes are available: 3 {MESSAGE}."));
    }

    #[test]
    fn nodes_that_no_term_names_are_not_filtered() {
        let term = NodeTerm { fields: is_in("metadata.name", "a"), ..in_zone("west") };
        let expected = format!("0/3 nodes are available: 1 {MESSAGE}, 2 {NOT_NAMED_MESSAGE}.");
        assert_eq!(event(&answer(Labels::default(), vec![term])), expected);
    }
}
