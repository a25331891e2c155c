//! PodTopologySpread: with the new pod, a domain may have at most `maxSkew` more matching pods than the emptiest.
//!
//! With 2, 1 and 1 matching pods in three zones and a `maxSkew` of 1, the first zone is closed: it would have 3, which
//! is 2 above the emptiest. A zone counts even when its nodes are full, so one full zone holds back the others.

use std::rc::Rc;
use std::sync::Arc;

use super::node_affinity::selects;
use super::taint_toleration::untolerated;
use crate::framework::{EligibilityKey, Plugin, PodSelector, Refusal, SkewRule, TopologyConstraint, TopologyRule};
use crate::model::{Node, NodeRules, Spread, Template};
use crate::report::Code;

const MESSAGE: &str = "node(s) didn't match pod topology spread constraints";
const MISSING_LABEL_MESSAGE: &str = "node(s) didn't match pod topology spread constraints (missing required label)";

pub(crate) struct PodTopologySpread;

impl Plugin for PodTopologySpread {
    fn topology(&self, template: &Arc<Template>) -> Vec<TopologyConstraint> {
        template.spread.iter().map(|spread| constraint(template, spread)).collect()
    }
}

fn constraint(template: &Template, spread: &Spread) -> TopologyConstraint {
    let rules = Rc::new(NodeRules::of(template));
    let Spread { ignore_node_affinity, honor_taints, .. } = *spread;
    let eligibility_key = EligibilityKey {
        rules: rules.clone(),
        ignores_node_affinity: ignore_node_affinity,
        honors_taints: honor_taints,
    };
    let is_eligible = move |node: &Node| {
        let is_selected = ignore_node_affinity || selects(&rules, node);
        is_selected && (!honor_taints || untolerated(node, &rules.tolerations).next().is_none())
    };
    let rule = SkewRule {
        max_skew: spread.max_skew,
        min_domains: spread.min_domains.unwrap_or(1),
        matches_itself: spread.selector.as_ref().is_some_and(|selector| selector.matches(&template.labels)),
        // A node counts for one constraint only if it has the labels of all.
        required_labels: template.spread.iter().map(|each| each.topology_key.clone()).collect(),
        is_eligible: Rc::new(is_eligible),
        eligibility_key,
    };
    // The scheduler counts no pods for an empty selector, although the new pod matches it.
    let selector = spread.selector.as_ref().filter(|selector| !selector.is_empty());
    let key = Some(spread.topology_key.clone());
    TopologyConstraint {
        topology_key: key.clone(),
        pods: PodSelector::in_namespace(selector, &template.namespace),
        rule: TopologyRule::Skew(rule),
        refusal: Refusal { code: Code::Spread, detail: key.clone(), message: MESSAGE },
        if_unlabelled: Some(Refusal { code: Code::MissingLabel, detail: key, message: MISSING_LABEL_MESSAGE }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Taint, ZONE_LABEL};
    use crate::scenario::Workload;
    use crate::testing::{app, cluster, evaluate, event, node, node_in, pod, selector_of, workload};

    fn spread_by_zone(change: fn(&mut Spread)) -> Workload {
        let selector = Some(selector_of("web"));
        let mut spread = Spread { topology_key: ZONE_LABEL.into(), max_skew: 1, selector, ..Spread::default() };
        change(&mut spread);
        workload(Template { spread: vec![spread], ..app("web") })
    }

    #[test]
    fn a_zone_that_is_ahead_is_closed() {
        let nodes = [node_in("a", "east"), node_in("b", "west"), node_in("c", "north")];
        let pods = [("1", "a"), ("2", "a"), ("3", "b"), ("4", "c")].map(|(name, on)| pod(name, on, 0, app("web")));
        assert_eq!(evaluate(cluster(nodes, pods), spread_by_zone(|_| {})).feasible_nodes(), ["b", "c"]);
    }

    #[test]
    fn a_tainted_zone_holds_the_others_back_unless_taints_are_honoured() {
        let most = |change| {
            let taints = vec![Taint { key: "gpu".into(), ..Taint::default() }];
            let nodes = [node_in("a", "east"), Node { taints, ..node_in("b", "west") }];
            evaluate(cluster(nodes, []), spread_by_zone(change)).summary().max_replicas
        };
        assert_eq!(most(|_| {}), Some(1));
        assert_eq!(most(|spread| spread.honor_taints = true), Some(4));
    }

    #[test]
    fn with_too_few_domains_each_takes_only_the_skew() {
        let nodes = [node_in("a", "east"), node_in("b", "west")];
        let answer = evaluate(cluster(nodes, []), spread_by_zone(|spread| spread.min_domains = Some(3)));
        assert_eq!(answer.summary().max_replicas, Some(2));
    }

    #[test]
    fn a_node_without_the_label_has_its_own_message() {
        let answer = evaluate(cluster([node("a")], []), spread_by_zone(|_| {}));
        assert_eq!(event(&answer), format!("0/1 nodes are available: 1 {MISSING_LABEL_MESSAGE}."));
    }
}
