//! The names in a snapshot's nodes and pods.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Aliases, Sort};
use crate::model::{CubeNode, Footprint, Node, Pod, PodStatus, Snapshot, SnapshotBuilder, Taint, Template, Waiting};

impl Aliases<'_> {
    pub(super) fn snapshot(&mut self, snapshot: &Snapshot) -> Snapshot {
        let mut builder = SnapshotBuilder::default();
        builder.facts = snapshot.facts().clone();
        self.facts(&mut builder.facts);
        for node in snapshot.nodes() {
            builder.add_node(self.node(node));
        }
        // Replicas share their template and footprint, so each is rewritten once.
        let (mut templates, mut footprints) = (FxHashMap::default(), FxHashMap::default());
        for original in snapshot.pods() {
            let mut pod = Pod::clone(original);
            let Pod { name, id, template, footprint, claims, status } = &mut pod;
            let hidden_template = templates.entry(Arc::as_ptr(template).addr()).or_insert_with(|| {
                let mut template = Template::clone(template);
                self.template(&mut template);
                builder.share_template(template)
            });
            let hidden_footprint = footprints.entry(Arc::as_ptr(footprint).addr()).or_insert_with(|| {
                let mut footprint = Footprint::clone(footprint);
                self.footprint(&mut footprint);
                builder.share_footprint(footprint)
            });
            *template = hidden_template.clone();
            *footprint = hidden_footprint.clone();
            self.replace(Sort::Workload, name);
            self.replace(Sort::Value, id);
            self.claims(claims);
            self.pod_status(status);
            builder.add_pod(pod);
        }
        builder.finish()
    }

    fn pod_status(&mut self, status: &mut PodStatus) {
        let PodStatus {
            node,
            nominated_node,
            phase: _,
            terminating: _,
            created: _,
            started: _,
            crash_looping: _,
            unready: _,
            restarts: _,
            do_not_disrupt: _,
            waiting,
        } = status;
        self.replace_some(Sort::Node, node);
        self.replace_some(Sort::Node, nominated_node);
        if let Some(Waiting { message, node }) = waiting.as_deref_mut() {
            // It may quote taints, claims and nodes.
            if let Some(message) = message {
                *message = "Its words are hidden with the names.".into();
            }
            self.replace_some(Sort::Node, node);
        }
    }

    fn node(&mut self, original: &Node) -> Node {
        let mut node = original.clone();
        let Node {
            name,
            size: _,
            labels,
            taints,
            cordoned: _,
            not_ready: _,
            usage: _,
            reported_held: _,
            reported_limits: _,
            leeway: _,
            live: _,
            release: _,
            // Kubernetes names them.
            features: _,
            do_not_disrupt: _,
            // Only an edit sets it.
            copy_of: _,
            nomad,
            cube,
        } = &mut node;
        self.replace(Sort::Node, name);
        self.labels(labels);
        for Taint { key, value, effect: _ } in taints {
            self.taint_value(key, value);
            self.key(key);
        }
        self.add_constraint_outcomes(original, labels);
        if let Some(nomad) = nomad {
            self.nomad_node(nomad);
        }
        let (None | Some(CubeNode { memory_total: _, cpu_percent: _, disk_percent: _, metrics_at: _ })) =
            cube.as_deref();
        node
    }
}
