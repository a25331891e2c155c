//! Which templates may matter to one another. Comparing each with every other takes seconds on the largest cluster.
//!
//! Templates are filed under each of their labels. A selector is looked up by the rarest label that it requires: for
//! `app=web, env=prod` in a cluster with 3 templates labelled `app=web` and 900 labelled `env=prod`, the index gives
//! the 3. It may give too many and never too few, so callers still test each one.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Name;
use crate::model::{Selector, Template};

/// The ways in which pods can be found without reading them all.
#[derive(Clone, Debug)]
pub(crate) enum PodLookup {
    Nothing,
    Labels(Selector),
    WithHostPorts,
}

impl PodLookup {
    pub(crate) fn accepts(&self, template: &Template) -> bool {
        match self {
            Self::Nothing => false,
            Self::Labels(selector) => selector.matches(&template.labels),
            Self::WithHostPorts => !template.host_ports.is_empty(),
        }
    }
}

/// Templates by a label's hash. A collision only adds a candidate.
type ByLabel = FxHashMap<u64, Vec<usize>>;

/// An index of a snapshot's templates, which are the first of every cluster made from it.
#[derive(Default)]
pub(super) struct TemplateIndex {
    indexed: usize,
    by_address: FxHashMap<usize, usize>,
    labelled: ByLabel,
    /// Those that keep away pods with that label.
    repelling: ByLabel,
    /// Those that keep pods away by a selector which requires no one label.
    repelling_broadly: Vec<usize>,
    with_host_ports: Vec<usize>,
}

impl TemplateIndex {
    pub(super) fn new(templates: &[Arc<Template>]) -> Self {
        let mut index = Self { indexed: templates.len(), ..Self::default() };
        for (position, template) in templates.iter().enumerate() {
            index.by_address.insert(Arc::as_ptr(template).addr(), position);
            for label in template.labels.iter() {
                index.labelled.entry(hash(label)).or_default().push(position);
            }
            if PodLookup::WithHostPorts.accepts(template) {
                index.with_host_ports.push(position);
            }
        }
        for (position, template) in templates.iter().enumerate() {
            for selector in repelled_by(template) {
                match index.rarest_label(selector) {
                    Some(label) => index.repelling.entry(label).or_default().push(position),
                    None => index.repelling_broadly.push(position),
                }
            }
        }
        index
    }

    pub(super) fn position_of(&self, template: &Arc<Template>) -> Option<usize> {
        self.by_address.get(&Arc::as_ptr(template).addr()).copied()
    }

    /// Of `total` templates, at least all that `lookup` accepts. Those that came after the index are always given.
    pub(super) fn candidates(&self, lookup: &PodLookup, total: usize) -> Vec<usize> {
        let mut found = match lookup {
            PodLookup::Nothing => return Vec::new(),
            PodLookup::WithHostPorts => self.with_host_ports.clone(),
            PodLookup::Labels(selector) => match self.rarest_label(selector) {
                Some(label) => self.labelled.get(&label).cloned().unwrap_or_default(),
                None => (0..self.indexed).collect(),
            },
        };
        found.extend(self.indexed..total);
        found
    }

    /// Of `total` templates, in order, at least all that one of `lookups` accepts or that repel `incoming`.
    pub(super) fn related(&self, incoming: &Template, lookups: &[&PodLookup], total: usize) -> Vec<usize> {
        let mut found = self.repelling_broadly.clone();
        found.extend(self.indexed..total);
        for label in incoming.labels.iter() {
            if let Some(repelling) = self.repelling.get(&hash(label)) {
                found.extend(repelling);
            }
        }
        for lookup in lookups {
            found.extend(self.candidates(lookup, total));
        }
        found.sort();
        found.dedup();
        found
    }

    /// Of the labels that a selector requires, the one that fewest templates have.
    fn rarest_label(&self, selector: &Selector) -> Option<u64> {
        selector.labels.iter().map(hash).min_by_key(|label| self.labelled.get(label).map_or(0, Vec::len))
    }
}

/// The selectors by which a running pod keeps away pods that have no rule of their own about it.
fn repelled_by(template: &Template) -> impl Iterator<Item = &Selector> {
    // There is no `..`, so that a new field does not compile until someone has decided whether it repels other pods.
    // The rules of the incoming pod need no entry here, since each brings its own `PodLookup`.
    let Template {
        pod_anti_affinity,
        namespace: _,
        labels: _,
        owner: _,
        batch: _,
        opaque: _,
        priority: _,
        priority_class: _,
        never_preempts: _,
        runtime_class: _,
        node_name: _,
        node_selector: _,
        node_affinity: _,
        tolerations: _,
        host_ports: _,
        host_network: _,
        os: _,
        node_features: _,
        has_deadline: _,
        pod_group: _,
        pod_affinity: _,
        spread: _,
        domain_limits: _,
        unmodelled: _,
        armada: _,
        nomad: _,
    } = template;
    pod_anti_affinity.iter().filter_map(|term| term.selector.as_ref())
}

fn hash(label: (&Name, &Name)) -> u64 {
    FxBuildHasher.hash_one(label)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{HostPort, Labels, Operator, PodTerm, Requirement};

    fn label_sets() -> [Labels; 4] {
        [vec![], vec![("app", "a")], vec![("app", "b")], vec![("app", "a"), ("tier", "web")]].map(Labels::from_iter)
    }

    fn selectors() -> Vec<Selector> {
        let has_tier = Requirement { key: "tier".into(), operator: Operator::Exists, values: Vec::new() };
        let by_expression = Selector { expressions: vec![has_tier], ..Selector::default() };
        label_sets().into_iter().map(Selector::of).chain([by_expression]).collect()
    }

    /// Each way of having labels: with no rules, with a host port, and with each way of repelling others.
    fn templates() -> Vec<Arc<Template>> {
        let mut rules =
            vec![Template::default(), Template { host_ports: vec![HostPort::default()], ..Template::default() }];
        for selector in selectors() {
            let term = PodTerm { selector: Some(selector), ..PodTerm::default() };
            rules.push(Template { pod_anti_affinity: vec![term], ..Template::default() });
        }
        let mut all = Vec::new();
        for labels in label_sets() {
            all.extend(rules.iter().map(|rules| Arc::new(Template { labels: labels.clone(), ..rules.clone() })));
        }
        all
    }

    #[test]
    fn no_template_that_matters_is_left_out_whether_it_is_indexed_or_came_later() {
        let all = templates();
        let mut lookups = vec![PodLookup::Nothing, PodLookup::WithHostPorts];
        lookups.extend(selectors().into_iter().map(PodLookup::Labels));
        for index in [TemplateIndex::new(&all), TemplateIndex::new(&all[..all.len() / 2])] {
            for incoming in &all {
                for lookup in &lookups {
                    let found = index.related(incoming, &[lookup], all.len());
                    assert!(found.is_sorted_by(|left, right| left < right));
                    for (position, other) in all.iter().enumerate() {
                        let mut theirs = other.pod_anti_affinity.iter().flat_map(|term| &term.selector);
                        let matters = lookup.accepts(other) || theirs.any(|their| their.matches(&incoming.labels));
                        assert!(!matters || found.contains(&position), "{other:?} for {incoming:?}, {lookup:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_template_with_no_rules_meets_only_those_that_may_repel_it() {
        let all = templates();
        let found = TemplateIndex::new(&all).related(&Template::default(), &[], all.len());
        assert!(!found.is_empty() && found.iter().all(|&position| !all[position].pod_anti_affinity.is_empty()));
    }
}
