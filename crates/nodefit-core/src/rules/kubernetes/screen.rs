//! The filters that look at the node alone: NodeUnschedulable, NodeName, TaintToleration and NodeAffinity.

use smol_str::format_smolstr;

use crate::rules::Screening;
use crate::{Code, Name, Node, NodeTerm, Taint, TaintEffect, Template, Toleration};

pub(crate) const UNSCHEDULABLE_TAINT: &str = "node.kubernetes.io/unschedulable";

/// The first filter that fails, in the scheduler's order. It does not look at the Ready condition, only at taints.
pub(crate) fn screen(node: &Node, template: &Template) -> Screening {
    let cordon = Taint { key: Name::new_static(UNSCHEDULABLE_TAINT), ..Taint::default() };
    if node.cordoned && !template.tolerations.iter().any(|toleration| tolerates(toleration, &cordon)) {
        return Screening::Refuse(Code::Cordoned, None);
    }
    if let Some(taint) = untolerated(node, template).next() {
        return match (taint.key.as_str(), taint.value.as_str()) {
            ("node.kubernetes.io/not-ready" | "node.kubernetes.io/unreachable", _) => {
                Screening::Refuse(Code::NotReady, None)
            }
            (_, "") => Screening::Refuse(Code::Taint, Some(taint.key.clone())),
            (key, value) => Screening::Refuse(Code::Taint, Some(format_smolstr!("{key}={value}"))),
        };
    }
    if selects(node, template) {
        return Screening::Pass;
    }
    let unmet = template.node_selector.iter().find(|(key, value)| node.labels.get(key) != Some(value));
    let rule = if template.node_name.is_some() { "node name" } else { "node affinity" };
    Screening::Refuse(Code::Selector, Some(unmet.map_or(rule.into(), |(key, value)| format_smolstr!("{key}={value}"))))
}

/// The taints that keep the pod off the node.
pub(crate) fn untolerated<'a>(node: &'a Node, template: &'a Template) -> impl Iterator<Item = &'a Taint> {
    node.taints.iter().filter(|taint| {
        taint.effect != TaintEffect::PreferNoSchedule
            && !template.tolerations.iter().any(|toleration| tolerates(toleration, taint))
    })
}

fn tolerates(toleration: &Toleration, taint: &Taint) -> bool {
    toleration.effect.is_none_or(|effect| effect == taint.effect)
        && (toleration.key.is_empty() || toleration.key == taint.key)
        && (toleration.any_value || toleration.value == taint.value)
}

/// Whether the node meets the pod's node name, node selector and required node affinity.
pub(crate) fn selects(node: &Node, template: &Template) -> bool {
    template.node_name.as_ref().is_none_or(|name| *name == node.name)
        && node.labels.contains_all(&template.node_selector)
        && template.node_affinity.as_ref().is_none_or(|terms| terms.iter().any(|term| meets(node, term)))
}

fn meets(node: &Node, term: &NodeTerm) -> bool {
    term.expressions.len() + term.fields.len() > 0
        && term.expressions.iter().all(|test| test.accepts(node.labels.get(&test.key)))
        && term.fields.iter().all(|test| test.accepts(Some(&node.name)))
}
