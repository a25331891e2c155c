//! The names in a pod's template and containers.

use super::{Aliases, Sort};
use crate::Name;
use crate::model::{
    ArmadaJob, Container, DomainLimit, Footprint, HostPort, NodeTerm, Operator, Owner, PodTerm, Requirement, Selector,
    Spread, Template, Toleration,
};

impl Aliases<'_> {
    pub(super) fn template(&mut self, template: &mut Template) {
        let Template {
            namespace,
            labels,
            owner,
            batch: _,
            opaque: _,
            priority: _,
            priority_class,
            never_preempts: _,
            runtime_class,
            node_name,
            node_selector,
            node_affinity,
            tolerations,
            host_ports,
            host_network: _,
            os: _,
            node_features: _,
            has_deadline: _,
            pod_group,
            pod_affinity,
            pod_anti_affinity,
            spread,
            domain_limits,
            // These are nodefit's own phrases.
            unmodelled: _,
            armada,
            nomad,
        } = template;
        self.replace(Sort::Namespace, namespace);
        self.labels(labels);
        if let Some(Owner { kind: _, name }) = owner {
            self.replace(Sort::Workload, name);
        }
        self.replace_some(Sort::Class, priority_class);
        self.replace_some(Sort::Class, runtime_class);
        self.replace_some(Sort::Node, node_name);
        self.replace_some(Sort::Object, pod_group);
        self.labels(node_selector);
        for term in node_affinity.iter_mut().flatten() {
            self.node_term(term);
        }
        self.tolerations(tolerations);
        for HostPort { port: _, protocol: _, ip } in host_ports {
            self.replace_some(Sort::Value, ip);
        }
        for term in pod_affinity.iter_mut().chain(pod_anti_affinity) {
            self.pod_term(term);
        }
        for constraint in spread {
            self.spread(constraint);
        }
        for DomainLimit { topology_key, limit: _, selector } in domain_limits {
            self.keys(topology_key.as_mut_slice());
            self.selectors(std::slice::from_mut(selector));
        }
        if let Some(ArmadaJob { preemptible: _, pool, gang, grace_period: _ }) = armada.as_deref_mut() {
            self.replace_some(Sort::Pool, pool);
            self.replace_some(Sort::Value, gang);
        }
        if let Some(job) = nomad {
            self.nomad_job(job);
        }
    }

    pub(super) fn footprint(&mut self, footprint: &mut Footprint) {
        let Footprint {
            containers,
            pod_requests: _,
            pod_limits: _,
            overhead: _,
            resize_infeasible: _,
            pod_running: _,
            resizes_as_a_whole: _,
        } = footprint;
        for Container { name, role: _, requests: _, limits: _, running: _, memory_rounding: _ } in containers {
            self.replace(Sort::Container, name);
        }
    }

    pub(super) fn node_term(&mut self, NodeTerm { expressions, fields }: &mut NodeTerm) {
        self.requirements(expressions);
        // A field's key is always `metadata.name`.
        for Requirement { key: _, operator: _, values } in fields {
            self.replace_all(Sort::Node, values);
        }
    }

    fn pod_term(&mut self, term: &mut PodTerm) {
        let PodTerm { topology_key, selector, namespaces, namespace_selector, match_label_keys, mismatch_label_keys } =
            term;
        self.key(topology_key);
        self.selectors(selector.as_mut_slice());
        self.replace_all(Sort::Namespace, namespaces);
        self.selectors(namespace_selector.as_mut_slice());
        self.keys(match_label_keys);
        self.keys(mismatch_label_keys);
    }

    fn spread(&mut self, spread: &mut Spread) {
        let Spread {
            topology_key,
            max_skew: _,
            selector,
            min_domains: _,
            ignore_node_affinity: _,
            honor_taints: _,
            match_label_keys,
        } = spread;
        self.key(topology_key);
        self.selectors(selector.as_mut_slice());
        self.keys(match_label_keys);
    }

    pub(super) fn tolerations(&mut self, tolerations: &mut [Toleration]) {
        for Toleration { key, any_value: _, value, comparison, effect: _, endless: _ } in tolerations {
            if comparison.is_some() {
                self.keep_numbers_of(key);
            }
            self.taint_value(key, value);
            self.key(key);
        }
    }

    pub(super) fn selectors(&mut self, selectors: &mut [Selector]) {
        for Selector { labels, expressions } in selectors {
            self.labels(labels);
            self.requirements(expressions);
        }
    }

    pub(super) fn requirements(&mut self, requirements: &mut [Requirement]) {
        for Requirement { key, operator, values } in requirements {
            if matches!(operator, Operator::Gt | Operator::Lt) {
                self.keep_numbers_of(key);
            }
            for value in values {
                self.value(key, value);
            }
            self.key(key);
        }
    }

    pub(super) fn keys(&mut self, keys: &mut [Name]) {
        for key in keys {
            self.key(key);
        }
    }
}
