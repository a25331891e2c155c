//! InterPodAffinity: a pod's required affinity and anti-affinity, and the anti-affinity of the pods that are running.
//!
//! Where a term selects namespaces by labels that the snapshot lacks, it keeps pods apart and brings none together.

use std::sync::Arc;

use crate::Name;
use crate::framework::{Exclusion, Plugin, PodLimit, PodSelector, Refusal, TopologyConstraint, TopologyRule};
use crate::model::{Facts, Labels, PodTerm, Selector, Snapshot, Template};
use crate::report::{Code, Warning};
use crate::scenario::Workload;

const AFFINITY_MESSAGE: &str = "node(s) didn't match pod affinity rules";
pub(super) const ANTI_AFFINITY_MESSAGE: &str = "node(s) didn't match pod anti-affinity rules";
const EXISTING_MESSAGE: &str = "node(s) didn't satisfy existing pods anti-affinity rules";

const NAMESPACE_NAME_LABEL: &str = "kubernetes.io/metadata.name";

pub(crate) struct InterPodAffinity {
    pub snapshot: Arc<Snapshot>,
}

impl Plugin for InterPodAffinity {
    fn missing_input(&self, workload: &Workload, template: &Template) -> Option<Warning> {
        let terms = template.pod_affinity.iter().chain(&template.pod_anti_affinity);
        let mut selectors = terms.filter_map(|term| term.namespace_selector.as_ref());
        if !selectors.any(|selector| needs_missing_namespaces(self.snapshot.facts(), selector)) {
            return None;
        }
        let message = format!(
            "{} selects namespaces by label, and the snapshot has none. Add `kubectl get namespaces -o json`.",
            workload.name
        );
        Some(Warning::new("namespaces-unknown", message))
    }

    fn topology(&self, template: &Arc<Template>) -> Vec<TopologyConstraint> {
        let mut constraints = Vec::new();
        for term in &template.pod_affinity {
            constraints.push(self.affinity(template, term));
        }
        for term in &template.pod_anti_affinity {
            constraints.push(self.anti_affinity(template, term));
        }
        constraints
    }

    fn add_exclusions(&self, running: &Template, incoming: &Template, found: &mut Vec<Exclusion>) {
        // A pod that names its node never meets the scheduler.
        if incoming.node_name.is_some() {
            return;
        }
        for term in &running.pod_anti_affinity {
            if term_matches(self.snapshot.facts(), term, &running.namespace, incoming) != Some(false) {
                let refusal = refusal(Code::ExistingAntiAffinity, term, EXISTING_MESSAGE);
                found.push(Exclusion { topology_key: term.topology_key.clone(), refusal });
            }
        }
    }
}

impl InterPodAffinity {
    /// The scheduler counts a pod for one affinity term only if it matches them all.
    fn affinity(&self, template: &Arc<Template>, term: &PodTerm) -> TopologyConstraint {
        let (snapshot, own) = (self.snapshot.clone(), template.clone());
        let matches_all = move |other: &Template| {
            let matches = |term| term_matches(snapshot.facts(), term, &own.namespace, other) == Some(true);
            own.pod_affinity.iter().all(matches)
        };
        let refusal = refusal(Code::PodAffinity, term, AFFINITY_MESSAGE);
        TopologyConstraint {
            topology_key: Some(term.topology_key.clone()),
            pods: PodSelector::labelled(term.selector.as_ref(), matches_all),
            rule: TopologyRule::Present,
            if_unlabelled: Some(refusal.clone()),
            refusal,
        }
    }

    fn anti_affinity(&self, template: &Template, term: &PodTerm) -> TopologyConstraint {
        let (snapshot, own_term, home) = (self.snapshot.clone(), term.clone(), template.namespace.clone());
        let may_match = move |other: &Template| term_matches(snapshot.facts(), &own_term, &home, other) != Some(false);
        TopologyConstraint {
            topology_key: Some(term.topology_key.clone()),
            pods: PodSelector::labelled(term.selector.as_ref(), may_match),
            rule: TopologyRule::Below(PodLimit::Fixed(1)),
            refusal: refusal(Code::PodAntiAffinity, term, ANTI_AFFINITY_MESSAGE),
            if_unlabelled: None,
        }
    }
}

fn refusal(code: Code, term: &PodTerm, message: &'static str) -> Refusal {
    Refusal { code, detail: Some(term.topology_key.clone()), message }
}

/// Whether `term`, a rule of a pod in namespace `home`, is about `other`. `None` when unknown.
#[doc(hidden)]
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
fn needs_missing_namespaces(facts: &Facts, selector: &Selector) -> bool {
    let mut keys = selector.labels.iter().map(|(key, _)| key).chain(selector.expressions.iter().map(|test| &test.key));
    facts.namespaces.is_empty() && keys.any(|key| key != NAMESPACE_NAME_LABEL)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::answer::Answer;
    use crate::model::ZONE_LABEL;
    use crate::report::Verdict;
    use crate::testing::{app, cluster, evaluate, event, first_reasons, node_in, pod, selector_of, workload};

    fn by_zone(app_name: &str) -> Vec<PodTerm> {
        vec![PodTerm { topology_key: ZONE_LABEL.into(), selector: Some(selector_of(app_name)), ..PodTerm::default() }]
    }

    /// Nodes a and b are in the east, and `running` is on a. Node c is in the west.
    fn answer(running: Template, incoming: Template) -> Answer {
        let nodes = [node_in("a", "east"), node_in("b", "east"), node_in("c", "west")];
        evaluate(cluster(nodes, [pod("running", "a", 0, running)]), workload(incoming))
    }

    #[test]
    fn affinity_needs_a_matching_pod_in_the_domain() {
        let near = |other| answer(app("db"), Template { pod_affinity: by_zone(other), ..app("web") });
        assert_eq!(near("db").feasible_nodes(), ["a", "b"]);
        assert_eq!(event(&near("cache")), format!("0/3 nodes are available: 3 {AFFINITY_MESSAGE}."));
    }

    #[test]
    fn the_first_pod_with_affinity_to_itself_may_start_anywhere_and_the_rest_follow_it() {
        let answer = answer(app("db"), Template { pod_affinity: by_zone("web"), ..app("web") });
        assert_eq!(answer.feasible_nodes(), ["a", "b", "c"]);
        assert_eq!(answer.summary().max_replicas, Some(4));
    }

    #[test]
    fn anti_affinity_works_in_both_directions() {
        let in_the_east = |code| vec![Some((code, ZONE_LABEL.into())), Some((code, ZONE_LABEL.into())), None];
        let own = answer(app("db"), Template { pod_anti_affinity: by_zone("db"), ..app("web") });
        assert_eq!(first_reasons(&own), in_the_east(Code::PodAntiAffinity));
        let theirs = answer(Template { pod_anti_affinity: by_zone("web"), ..app("db") }, app("web"));
        assert_eq!(first_reasons(&theirs), in_the_east(Code::ExistingAntiAffinity));
    }

    #[test]
    fn selecting_namespaces_that_were_not_given_is_unverified() {
        let mut terms = by_zone("db");
        terms[0].namespace_selector = Some(selector_of("any"));
        let answer = answer(app("db"), Template { pod_anti_affinity: terms, ..app("web") });
        assert_eq!(answer.summary().verdict, Verdict::Unverified);
    }
}
