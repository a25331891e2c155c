//! TaintToleration: a pod must tolerate each of a node's `NoSchedule` and `NoExecute` taints.
//!
//! The scheduler does not look at the Ready condition, only at the taints that stand for it.

use std::rc::Rc;

use smol_str::format_smolstr;

use super::lookup::Lookup;
use crate::framework::{Admission, Doubt, Plugin, Refusal, Status};
use crate::model::{Node, NodeRules, Requirement, Taint, TaintEffect, Template, Toleration};
use crate::report::{CheckName, Code, Warning};
use crate::scenario::{Assumption, Workload};

pub(crate) const NOT_READY_TAINT: &str = "node.kubernetes.io/not-ready";
pub(crate) const UNREACHABLE_TAINT: &str = "node.kubernetes.io/unreachable";
pub(super) const MESSAGE: &str = "node(s) had untolerated taint(s)";

pub(crate) struct TaintToleration;

impl Plugin for TaintToleration {
    fn static_filter(&self, rules: &NodeRules, _position: usize, node: &Node) -> Status {
        let Some(taint) = untolerated(node, &rules.tolerations).next() else { return Status::Pass };
        let (code, detail) = match (taint.key.as_str(), taint.value.as_str()) {
            (NOT_READY_TAINT | UNREACHABLE_TAINT, _) => (Code::NotReady, None),
            (_, "") => (Code::Taint, Some(taint.key.clone())),
            (key, value) => (Code::Taint, Some(format_smolstr!("{key}={value}"))),
        };
        Status::Refuse(Refusal { code, detail, message: MESSAGE })
    }

    /// This also tolerates a cordon.
    fn allow_dedicated_nodes(&self, template: &mut Template) {
        template.tolerations = vec![Toleration { any_value: true, ..Toleration::default() }];
    }
}

/// The taints that keep a pod off the node.
pub(crate) fn untolerated<'a>(node: &'a Node, tolerations: &'a [Toleration]) -> impl Iterator<Item = &'a Taint> {
    node.taints
        .iter()
        .filter(|taint| taint.effect != TaintEffect::PreferNoSchedule && !is_tolerated(taint, tolerations))
}

pub(crate) fn is_tolerated(taint: &Taint, tolerations: &[Toleration]) -> bool {
    first_match(taint, tolerations).is_some()
}

/// Whether a pod stays on an unreachable node for good. Only the first toleration that matches counts.
pub(crate) fn outlasts_outage(tolerations: &[Toleration]) -> bool {
    let taint = Taint { key: UNREACHABLE_TAINT.into(), effect: TaintEffect::NoExecute, ..Taint::default() };
    // A toleration of any effect cannot have `tolerationSeconds`.
    first_match(&taint, tolerations).is_some_and(|toleration| toleration.endless || toleration.effect.is_none())
}

fn first_match<'a>(taint: &Taint, tolerations: &'a [Toleration]) -> Option<&'a Toleration> {
    tolerations.iter().find(|toleration| {
        toleration.effect.is_none_or(|effect| effect == taint.effect)
            && (toleration.key.is_empty() || toleration.key == taint.key)
            && accepts_value(toleration, taint)
    })
}

fn accepts_value(toleration: &Toleration, taint: &Taint) -> bool {
    let Some(operator) = toleration.comparison else { return toleration.any_value || toleration.value == taint.value };
    // Kubernetes compares only integers in their plain form, so that `0950` and `+950` match nothing.
    let is_plain = |text: &str| text.parse::<i64>().is_ok_and(|number| number.to_string() == text);
    let test = Requirement { operator, values: vec![toleration.value.clone()], ..Requirement::default() };
    is_plain(&toleration.value) && is_plain(&taint.value) && test.accepts(Some(&taint.value))
}

/// The API server refuses `Gt` and `Lt` unless an alpha feature gate is on, which only a pod that has one shows.
pub(crate) struct ComparisonTolerations {
    pub lookup: Rc<Lookup>,
}

impl Plugin for ComparisonTolerations {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        let compares = |template: &Template| template.tolerations.iter().any(|it| it.comparison.is_some());
        if !compares(&workload.template) || self.lookup.assumes(Assumption::FeatureGates) {
            return;
        }
        if self
            .lookup
            .find_pod("comparison", &"".into(), &|pods| pods.iter().find(|pod| compares(&pod.template)))
            .is_none()
        {
            let message = format!(
                "{} has a toleration with Gt or Lt, which the API server refuses unless the feature gate \
                 TaintTolerationComparisonOperators is on.",
                workload.name
            );
            let doubt = Doubt::new(CheckName::Manifest, Warning::new("feature-gate-unknown", message));
            admission.leave_unverified(Doubt { assumptions: &[Assumption::FeatureGates], ..doubt });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cluster, evaluate, event, first_reasons, node, workload};

    fn tainted(name: &str, key: &str, value: &str, effect: TaintEffect) -> Node {
        Node { taints: vec![Taint { key: key.into(), value: value.into(), effect }], ..node(name) }
    }

    #[test]
    fn the_reason_names_the_taint() {
        let nodes = [
            tainted("a", "team", "data", TaintEffect::NoSchedule),
            tainted("b", "gpu", "", TaintEffect::NoExecute),
            tainted("c", NOT_READY_TAINT, "", TaintEffect::NoSchedule),
        ];
        let answer = evaluate(cluster(nodes, []), workload(Template::default()));
        let expected = [(Code::Taint, "team=data"), (Code::Taint, "gpu"), (Code::NotReady, "")];
        assert_eq!(first_reasons(&answer), expected.map(|(code, detail)| Some((code, detail.into()))));
        assert_eq!(event(&answer), "0/3 nodes are available: 3 node(s) had untolerated taint(s).");
    }

    #[test]
    fn a_toleration_must_match_the_key_the_value_and_the_effect() {
        let nodes = [
            tainted("same", "team", "data", TaintEffect::NoSchedule),
            tainted("other-value", "team", "web", TaintEffect::NoSchedule),
            tainted("other-effect", "team", "data", TaintEffect::NoExecute),
            tainted("only-preferred", "gpu", "", TaintEffect::PreferNoSchedule),
        ];
        let effect = Some(TaintEffect::NoSchedule);
        let toleration = Toleration { key: "team".into(), value: "data".into(), effect, ..Toleration::default() };
        let template = Template { tolerations: vec![toleration], ..Template::default() };
        assert_eq!(evaluate(cluster(nodes, []), workload(template)).feasible_nodes(), ["same", "only-preferred"]);
    }
}
