//! Which templates may matter to one another. Comparing each with every other takes seconds on the largest cluster.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Name, Selector, Template};

/// Templates by a label's hash. A collision only adds a candidate.
type ByLabel = FxHashMap<u64, Vec<usize>>;

/// An index of a snapshot's templates, which are the first of every cluster made from it.
#[derive(Default)]
pub(super) struct Kin {
    count: usize,
    by_address: FxHashMap<usize, usize>,
    labelled: ByLabel,
    /// Those whose anti-affinity is about pods with that label.
    repelling: ByLabel,
    /// Those whose anti-affinity names no one label.
    repelling_broadly: Vec<usize>,
    with_ports: Vec<usize>,
}

impl Kin {
    pub(super) fn new(templates: &[Arc<Template>]) -> Self {
        let mut kin = Self { count: templates.len(), ..Self::default() };
        for (at, template) in templates.iter().enumerate() {
            kin.by_address.insert(Arc::as_ptr(template).addr(), at);
            template.labels.iter().for_each(|label| kin.labelled.entry(hash(label)).or_default().push(at));

            kin.with_ports.extend((!template.host_ports.is_empty()).then_some(at));
        }
        for (at, template) in templates.iter().enumerate() {
            for selector in template.pod_anti_affinity.iter().filter_map(|term| term.selector.as_ref()) {
                match rarest(&kin.labelled, selector) {
                    Some(label) => kin.repelling.entry(label).or_default().push(at),
                    None => kin.repelling_broadly.push(at),
                }
            }
        }
        kin
    }

    pub(super) fn position_of(&self, template: &Arc<Template>) -> Option<usize> {
        self.by_address.get(&Arc::as_ptr(template).addr()).copied()
    }

    /// Of `total` templates, in order, at least all that `me` has a rule about or that have one about it.
    pub(super) fn candidates(&self, me: &Template, total: usize) -> Vec<usize> {
        let mut found: Vec<usize> = self.repelling_broadly.iter().copied().chain(self.count..total).collect();
        let terms = me.pod_affinity.iter().chain(&me.pod_anti_affinity).map(|term| &term.selector);
        let selectors = terms.chain(me.spread.iter().map(|spread| &spread.selector)).flatten();
        for selector in selectors.chain(me.domain_limits.iter().map(|limit| &limit.selector)) {
            let Some(label) = rarest(&self.labelled, selector) else { return (0..total).collect() };
            found.extend(self.labelled.get(&label).into_iter().flatten());
        }
        found.extend(me.labels.iter().filter_map(|label| self.repelling.get(&hash(label))).flatten());
        if !me.host_ports.is_empty() {
            found.extend(&self.with_ports);
        }
        crate::sort_by(&mut found, Ord::cmp);
        found.dedup();
        found
    }
}

/// Of the labels that a selector requires, the one that fewest templates have.
fn rarest(labelled: &ByLabel, selector: &Selector) -> Option<u64> {
    selector.labels.iter().map(hash).min_by_key(|label| labelled.get(label).map_or(0, Vec::len))
}

fn hash(label: (&Name, &Name)) -> u64 {
    FxBuildHasher.hash_one(label)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{DomainLimit, HostPort, Labels, Operator, PodTerm, Requirement, Spread};

    /// Each way of having labels, with each kind of rule about each way of selecting them.
    fn templates() -> Vec<Arc<Template>> {
        let labels = [vec![], vec![("app", "a")], vec![("app", "b")], vec![("app", "a"), ("tier", "web")]];
        let labels = labels.map(Labels::from_iter);
        let has_tier = Requirement { key: "tier".into(), operator: Operator::Exists, values: Vec::new() };
        let by_expression = Selector { expressions: vec![has_tier], ..Selector::default() };
        let mut all = Vec::new();
        for selector in labels.iter().cloned().map(Selector::of).chain([by_expression]) {
            let term = PodTerm { selector: Some(selector.clone()), ..PodTerm::default() };
            let spread = Spread { selector: Some(selector.clone()), ..Spread::default() };
            for rules in [
                Template { pod_affinity: vec![term.clone()], ..Template::default() },
                Template { pod_anti_affinity: vec![term], ..Template::default() },
                Template { spread: vec![spread], ..Template::default() },
                Template {
                    domain_limits: vec![DomainLimit { selector, ..DomainLimit::default() }],
                    ..Template::default()
                },
                Template { host_ports: vec![HostPort::default()], ..Template::default() },
            ] {
                all.extend(labels.iter().map(|labels| Arc::new(Template { labels: labels.clone(), ..rules.clone() })));
            }
        }
        all
    }

    fn matters(me: &Template, other: &Template) -> bool {
        let terms = me.pod_affinity.iter().chain(&me.pod_anti_affinity).flat_map(|term| &term.selector);
        let own = terms.chain(me.spread.iter().flat_map(|spread| &spread.selector));
        own.chain(me.domain_limits.iter().map(|limit| &limit.selector)).any(|selector| selector.matches(&other.labels))
            || other.pod_anti_affinity.iter().flat_map(|term| &term.selector).any(|theirs| theirs.matches(&me.labels))
            || (!me.host_ports.is_empty() && !other.host_ports.is_empty())
    }

    #[test]
    fn no_template_that_matters_is_left_out_whether_it_is_indexed_or_came_later() {
        let all = templates();
        for kin in [Kin::new(&all), Kin::new(&all[..all.len() / 2])] {
            for me in &all {
                let found = kin.candidates(me, all.len());
                assert!(found.is_sorted_by(|left, right| left < right));
                let missed = (0..all.len()).find(|at| matters(me, &all[*at]) && !found.contains(at));
                assert_eq!(missed.map(|at| &all[at]), None, "for {me:?}");
            }
        }
    }

    #[test]
    fn a_template_with_no_rules_meets_only_those_that_may_repel_it() {
        let all = templates();
        let found = Kin::new(&all).candidates(&Template::default(), all.len());
        assert!(!found.is_empty() && found.iter().all(|&at| !all[at].pod_anti_affinity.is_empty()));
    }
}
