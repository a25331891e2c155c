//! The names in a snapshot.

use rustc_hash::FxHashMap;
use std::sync::Arc;

use super::{Aliases, Sort};
use crate::{ArmadaConfig, Facts, Node, Snapshot, SnapshotBuilder, Warning};

impl Aliases<'_> {
    pub(super) fn snapshot(&mut self, snapshot: &Snapshot) -> Snapshot {
        let mut builder = SnapshotBuilder::default();
        builder.facts = snapshot.facts().clone();
        self.facts(&mut builder.facts);
        snapshot.nodes().iter().for_each(|node| builder.add_node(self.node(node)));
        // Replicas share their template and footprint, so each is rewritten once.
        let (mut templates, mut footprints) = (FxHashMap::default(), FxHashMap::default());
        for pod in snapshot.pods() {
            let mut pod = (**pod).clone();
            let template = templates.entry(Arc::as_ptr(&pod.template).addr()).or_insert_with(|| {
                let mut template = (*pod.template).clone();
                self.template(&mut template);
                builder.share_template(template)
            });
            let footprint = footprints.entry(Arc::as_ptr(&pod.footprint).addr()).or_insert_with(|| {
                let mut footprint = (*pod.footprint).clone();
                self.footprint(&mut footprint);
                builder.share_footprint(footprint)
            });
            (pod.template, pod.footprint) = (template.clone(), footprint.clone());
            self.replace(Sort::Workload, &mut pod.name);
            self.replace(Sort::Value, &mut pod.id);
            self.replace_some(Sort::Node, &mut pod.status.node);
            self.replace_some(Sort::Node, &mut pod.status.nominated_node);
            builder.add_pod(pod);
        }
        builder.finish()
    }

    fn node(&mut self, original: &Node) -> Node {
        let mut node = original.clone();
        self.replace(Sort::Node, &mut node.name);
        self.labels(&mut node.labels);
        for taint in &mut node.taints {
            self.replace(Sort::Value, &mut taint.value);
            self.key(&mut taint.key);
        }
        self.nomad_node(original, &mut node);
        node
    }

    fn facts(&mut self, facts: &mut Facts) {
        facts.gaps.fill("Part of the input was cut short or could not be read.".into());
        facts.gaps.dedup();
        facts.warnings = facts.warnings.iter().map(Warning::without_names).collect();
        facts.warnings.dedup();
        facts.priority_classes.iter_mut().for_each(|class| self.replace(Sort::Class, &mut class.name));
        for class in &mut facts.runtime_classes {
            self.replace(Sort::Class, &mut class.name);
            self.labels(&mut class.node_selector);
            self.tolerations(&mut class.tolerations);
        }
        for namespace in &mut facts.namespaces {
            self.replace(Sort::Namespace, &mut namespace.name);
            self.labels(&mut namespace.labels);
        }
        for budget in &mut facts.budgets {
            self.replace(Sort::Namespace, &mut budget.namespace);
            self.replace(Sort::Workload, &mut budget.name);
            self.selectors(budget.selector.as_mut_slice());
            self.replace_all(Sort::Workload, &mut budget.disrupted);
        }
        facts.envelope.iter_mut().for_each(|envelope| self.qualified(&mut envelope.source));
        facts.armada.iter_mut().for_each(|config| self.armada_config(config));
        facts.nomad.iter_mut().for_each(|config| self.nomad_config(config));
    }

    fn armada_config(&mut self, config: &mut ArmadaConfig) {
        config.priority_classes.iter_mut().for_each(|class| self.replace(Sort::Class, &mut class.name));
        self.replace(Sort::Class, &mut config.default_class);
        self.replace_some(Sort::Class, &mut config.class_override);
        self.keys(&mut config.indexed_labels);
        config.floating.iter_mut().for_each(|resource| self.replace(Sort::Pool, &mut resource.pool));
    }
}
