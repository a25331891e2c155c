//! Warnings about what the input leaves out.

use super::Findings;
use crate::fit::UNBOUNDED;
use crate::{Coverage, Name, PODS, Platform, Usage, counted, listed};

/// The kubelet's default, for nodes that state no limit.
const USUAL_POD_LIMIT: u64 = 110;

impl Findings<'_> {
    fn nodes_where(&self, is_so: &dyn Fn(usize) -> bool) -> Vec<Name> {
        let nodes = self.question.ground.cluster.nodes.iter().enumerate();
        nodes.filter(|(at, _)| is_so(*at)).map(|(_, node)| node.name.clone()).collect()
    }

    pub(super) fn missing_input(&mut self) {
        let (ground, platform) = (&self.hearing.trial.ground, self.summary.platform);
        let facts = ground.snapshot.facts();
        facts.gaps.iter().for_each(|gap| self.add("incomplete-input", gap.clone()));
        if self.question.edited.incomplete {
            let message = "The input does not show all the pods that these changes displace, or their placement rules.";
            self.add("displaced-unknown", message.into());
        }
        for pool in self.summary.pools.iter().filter(|pool| pool.used.is_none()) {
            self.add(
                "pool-use-unknown",
                format!("No snapshot shows how much of the shared pool {} is in use. Give its current use.", pool.name),
            );
        }
        if self.hearing.trial.asks.iter().any(|ask| ground.screen(&ask.template).has_unknown) {
            self.add(
                "attributes-unknown",
                "The workload's constraints read node attributes that the input does not have.".into(),
            );
        }
        let inexact: Vec<_> = ground.stocks.iter().filter(|stock| !stock.is_exact).collect();
        if inexact.is_empty() {
            return;
        }
        let unknown = self.nodes_where(&|node| inexact.iter().any(|stock| !stock.lines[node].knows_usage));
        if !unknown.is_empty() {
            let has_no_figures = facts.pod_list == Coverage::Missing
                && ground.cluster.nodes.iter().all(|node| node.usage == Usage::FromPods);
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
        for stock in &inexact {
            let (unsized_nodes, name) =
                (self.nodes_where(&|node| !stock.lines[node].knows_size), platform.resource_name(&stock.resource));
            if !unsized_nodes.is_empty() {
                self.add("size-unknown", format!("The input gives no {name} size for {}.", listed(&unsized_nodes)));
            }
        }
        if inexact.iter().any(|stock| stock.lines.iter().any(|line| line.leeway > 0)) {
            self.add(
                "rounded-input",
                "The input's figures are rounded, so an answer is given only where their whole range agrees.".into(),
            );
        }
    }

    pub(super) fn blind_spots(&mut self) {
        let (ground, platform) = (&self.question.ground, self.summary.platform);

        if !matches!(platform, Platform::Kubernetes | Platform::Armada) {
            return;
        }
        if ground.cluster.has_opaque {
            let message = "Describe text hides pod-level requests, nominated pods, and pods' labels and priorities, so there \
                           may be less room than it shows. `kubectl get nodes,pods -A -o json` has them all.";
            self.add("describe-text", message.into());
        } else if let Some(namespace) = ground.snapshot.sole_namespace()
            && ground.snapshot.facts().pod_list == Coverage::Complete
        {
            self.add(
                "one-namespace",
                format!(
                    "Every pod is in the namespace {namespace}. If -A was left out, the nodes hold more than is shown."
                ),
            );
        }
        let bare = self.nodes_where(&|node| {
            ground.cluster.resident_ids(node).is_empty() && ground.cluster.nodes[node].usage == Usage::FromPods
        });
        let runs_agents = || {
            ground
                .cluster
                .templates
                .iter()
                .any(|template| template.is_node_bound() && template.node_selector.is_empty())
        };
        if !bare.is_empty()
            && ground.scenario.edits.is_empty()
            && ground.snapshot.facts().pod_list == Coverage::Complete
            && runs_agents()
        {
            let message = format!(
                "No pod at all is listed on {}, though other nodes run DaemonSets. If the pod list was filtered, there is less room than is shown.",
                listed(&bare)
            );
            self.add("nodes-without-pods", message);
        }
        let Some(survey) = &self.hearing.survey else { return };
        if survey.total >= UNBOUNDED {
            self.add(
                "no-limit",
                "The workload requests nothing that the nodes limit, so its replicas cannot be counted.".into(),
            );
        } else if let Some(slots) = self.hearing.trial.ground.stocks.iter().find(|stock| stock.resource == PODS)
            && slots
                .lines
                .iter()
                .zip(&survey.by_node)
                .any(|(line, &copies)| copies > USUAL_POD_LIMIT && !line.is_stated)
        {
            self.add(
                "no-pod-limit",
                format!("The nodes state no pod limit, and some take more than the usual {USUAL_POD_LIMIT} pods."),
            );
        }
    }
}
