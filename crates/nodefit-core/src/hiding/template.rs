//! The names in a pod's template and containers.

use super::{Aliases, Sort};
use crate::{Footprint, Name, Operator, PodTerm, Requirement, Selector, Template, Toleration};

impl Aliases<'_> {
    pub(super) fn template(&mut self, template: &mut Template) {
        self.replace(Sort::Namespace, &mut template.namespace);
        self.labels(&mut template.labels);
        if let Some(owner) = &mut template.owner {
            self.replace(Sort::Workload, &mut owner.name);
        }
        self.replace_some(Sort::Class, &mut template.priority_class);
        self.replace_some(Sort::Class, &mut template.runtime_class);
        self.node_rules(template);
        self.pod_rules(template);
        if let Some(job) = &mut template.armada {
            self.replace_some(Sort::Pool, &mut job.pool);
            self.replace_some(Sort::Value, &mut job.gang);
        }
        if let Some(job) = &mut template.nomad {
            self.nomad_job(job);
        }
    }

    pub(super) fn footprint(&mut self, footprint: &mut Footprint) {
        footprint.containers.iter_mut().for_each(|container| self.replace(Sort::Container, &mut container.name));
    }

    fn node_rules(&mut self, template: &mut Template) {
        self.replace_some(Sort::Node, &mut template.node_name);
        self.labels(&mut template.node_selector);
        for term in template.node_affinity.iter_mut().flatten() {
            self.requirements(&mut term.expressions);
            term.fields.iter_mut().for_each(|field| self.replace_all(Sort::Node, &mut field.values));
        }
        self.tolerations(&mut template.tolerations);
    }

    fn pod_rules(&mut self, template: &mut Template) {
        template.host_ports.iter_mut().for_each(|port| self.replace_some(Sort::Value, &mut port.ip));
        template.pod_affinity.iter_mut().chain(&mut template.pod_anti_affinity).for_each(|term| self.pod_term(term));
        for spread in &mut template.spread {
            self.key(&mut spread.topology_key);
            self.selectors(spread.selector.as_mut_slice());
            self.keys(&mut spread.match_label_keys);
        }
        for limit in &mut template.domain_limits {
            self.keys(limit.topology_key.as_mut_slice());
            self.selectors(std::slice::from_mut(&mut limit.selector));
        }
    }

    fn pod_term(&mut self, term: &mut PodTerm) {
        self.key(&mut term.topology_key);
        self.selectors(term.selector.as_mut_slice());
        self.replace_all(Sort::Namespace, &mut term.namespaces);
        self.selectors(term.namespace_selector.as_mut_slice());
        self.keys(&mut term.match_label_keys);
        self.keys(&mut term.mismatch_label_keys);
    }

    pub(super) fn tolerations(&mut self, tolerations: &mut [Toleration]) {
        for toleration in tolerations {
            self.replace(Sort::Value, &mut toleration.value);
            self.key(&mut toleration.key);
        }
    }

    pub(super) fn selectors(&mut self, selectors: &mut [Selector]) {
        for selector in selectors {
            self.labels(&mut selector.labels);
            self.requirements(&mut selector.expressions);
        }
    }

    fn requirements(&mut self, requirements: &mut [Requirement]) {
        for Requirement { key, operator, values } in requirements {
            if matches!(operator, Operator::Gt | Operator::Lt) {
                self.keep_numbers_of(key);
            }
            values.iter_mut().for_each(|value| self.value(key, value));
            self.key(key);
        }
    }

    pub(super) fn keys(&mut self, keys: &mut [Name]) {
        keys.iter_mut().for_each(|key| self.key(key));
    }
}
