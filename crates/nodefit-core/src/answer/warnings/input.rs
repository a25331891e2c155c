//! Warnings about what the input leaves out.

use super::Findings;
use crate::Name;
use crate::amount::PODS;
use crate::model::{Coverage, Platform, Usage};
use crate::report::CheckName;
use crate::scheduler::UNBOUNDED;
use crate::words::{counted, listed};

/// The kubelet's default, for nodes that state no limit.
const USUAL_POD_LIMIT: u64 = 110;

impl Findings<'_> {
    fn nodes_where(&self, is_so: &dyn Fn(usize) -> bool) -> Vec<Name> {
        let nodes = self.question.context.cluster.nodes.iter().enumerate();
        nodes.filter(|(at, _)| is_so(*at)).map(|(_, node)| node.name.clone()).collect()
    }

    pub(super) fn missing_input(&mut self) {
        let (context, platform) = (&self.explanation.problem.context, self.summary.platform);
        let facts = context.snapshot.facts();
        for gap in &facts.gaps {
            self.add("incomplete-input", gap.clone());
        }
        if self.question.edited.incomplete
            && self.question.edited.notes.doubts.iter().all(|it| it.check != CheckName::Nodes)
        {
            let message = "The input does not show all the pods that these changes displace, or their placement rules.";
            self.add("displaced-unknown", message.into());
        }
        for pool in self.summary.pools.iter().filter(|pool| pool.used.is_none()) {
            self.add(
                "pool-use-unknown",
                format!("No snapshot shows how much of the shared pool {} is in use. Give its current use.", pool.name),
            );
        }
        if let Some(line) = self.summary.quotas.iter().find(|line| line.used.is_none()) {
            let message =
                format!("The input does not show how much of {} is used in the quota {}.", line.key, line.quota);
            self.add("quota-use-unknown", message);
        }
        if self.explanation.problem.groups.iter().any(|group| context.static_filter(group.template()).has_unknown) {
            self.add(
                "attributes-unknown",
                "The workload's constraints read node attributes that the input does not have.".into(),
            );
        }
        let inexact: Vec<_> = context.ledgers.iter().filter(|ledger| !ledger.is_exact).collect();
        if inexact.is_empty() {
            return;
        }
        let unknown = self.nodes_where(&|node| inexact.iter().any(|ledger| !ledger.nodes[node].knows_usage));
        if !unknown.is_empty() {
            let has_no_figures = facts.pod_list == Coverage::Missing
                && context.cluster.nodes.iter().all(|node| node.usage == Usage::FromPods);
            let advice = match platform {
                Platform::Kubernetes | Platform::Armada if has_no_figures && !facts.tabular => {
                    " Add the pods (`kubectl get pods -A -o json`), or say that the nodes are empty."
                }
                _ if facts.pod_list == Coverage::Missing => " Add what they hold, or say that the nodes are empty.",
                _ => "",
            };
            self.add(
                "usage-unknown",
                format!(
                    "The input does not say all that is already requested on {}.{advice}",
                    counted(unknown.len(), "node")
                ),
            );
        }
        for ledger in &inexact {
            let (unsized_nodes, name) =
                (self.nodes_where(&|node| !ledger.nodes[node].knows_size), platform.resource_name(&ledger.resource));
            if !unsized_nodes.is_empty() {
                self.add("size-unknown", format!("The input gives no {name} size for {}.", listed(&unsized_nodes)));
            }
        }
        if inexact.iter().any(|ledger| ledger.nodes.iter().any(|line| line.leeway > 0)) {
            self.add(
                "rounded-input",
                "The input's figures are rounded, so an answer is given only where their whole range agrees.".into(),
            );
        }
    }

    pub(super) fn possible_omissions(&mut self) {
        let (context, platform) = (&self.question.context, self.summary.platform);

        if !matches!(platform, Platform::Kubernetes | Platform::Armada) {
            return;
        }
        if context.cluster.has_opaque {
            let message = "Describe text hides pod-level requests, nominated pods, and pods' labels and priorities, so \
                           there may be less room than it shows. `kubectl get nodes,pods -A -o json` has them all.";
            self.add("describe-text", message.into());
        } else if let Some(namespace) = context.snapshot.sole_namespace()
            && context.snapshot.facts().pod_list == Coverage::Complete
        {
            self.add(
                "one-namespace",
                format!(
                    "Every pod is in the namespace {namespace}. If -A was left out, the nodes hold more than is shown."
                ),
            );
        }
        let bare = self.nodes_where(&|node| {
            context.cluster.pod_ids(node).is_empty() && context.cluster.nodes[node].usage == Usage::FromPods
        });
        let runs_daemon_sets = || {
            context
                .cluster
                .templates
                .iter()
                .any(|template| template.is_node_bound() && template.node_selector.is_empty())
        };
        if !bare.is_empty()
            && context.scenario.edits.is_empty()
            && context.snapshot.facts().pod_list == Coverage::Complete
            && runs_daemon_sets()
        {
            let message = format!(
                "No pod at all is listed on {}, though other nodes run DaemonSets. If the pod list \
                 was filtered, there is less room than is shown.",
                listed(&bare)
            );
            self.add("nodes-without-pods", message);
        }
        let Some(diagnosis) = &self.explanation.diagnosis else { return };
        if diagnosis.total >= UNBOUNDED {
            self.add(
                "no-limit",
                "The workload requests nothing that the nodes limit, so its replicas cannot be counted.".into(),
            );
        } else if let Some(slots) =
            self.explanation.problem.context.ledgers.iter().find(|ledger| ledger.resource == PODS)
            && slots
                .nodes
                .iter()
                .zip(&diagnosis.by_node)
                .any(|(line, &replicas)| replicas > USUAL_POD_LIMIT && !line.is_stated)
        {
            self.add(
                "no-pod-limit",
                format!("The nodes state no pod limit, and some take more than the usual {USUAL_POD_LIMIT} pods."),
            );
        }
    }
}
