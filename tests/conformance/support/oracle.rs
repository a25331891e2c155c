//! A slow, obvious model of kube-scheduler 1.34's filters, as far as the seeded builder uses them. It follows the
//! scheduler's plugins and shares no code with the engine. All its pods are in one namespace, and none is terminating.

use std::collections::{BTreeMap, BTreeSet};

use nodefit_core::{
    CPU, Edit, MEMORY, Name, Node, NodeSize, NodeTerm, Operator, PODS, Phase, PodTerm, Policy, Requirement, Resources,
    Scenario, Selector, Spread, Template,
};

use super::cluster::{Cluster, PodSpec, pod};

/// Replicas by the name of their node.
pub(crate) type Placement = BTreeMap<Name, u64>;

#[derive(Clone)]
pub(crate) struct World {
    pub(crate) nodes: Vec<Node>,
    /// Those that are bound and hold room.
    pub(crate) pods: Vec<PodSpec>,
    /// Pending pods for which preemption is clearing a node.
    pub(crate) nominated: Vec<PodSpec>,
    policy: Policy,
}

impl World {
    /// The cluster after the scenario's edits. Pods of a node that went still name it.
    pub(crate) fn of(cluster: &Cluster, scenario: &Scenario) -> Self {
        let live = cluster.pods.iter().filter(|pod| pod.status.phase != Phase::Finished).cloned();
        let (pods, nominated) = live.partition(|pod| pod.status.node.is_some());
        let mut nodes = cluster.nodes.clone();
        for edit in &scenario.edits {
            match edit {
                Edit::RemoveNode { node } => nodes.retain(|it| it.name != *node),
                Edit::Drain { node } | Edit::Cordon { node } => {
                    nodes.iter_mut().find(|it| it.name == *node).unwrap().cordoned = true
                }
                Edit::ResizeNode { node, allocatable } => {
                    let size = &mut nodes.iter_mut().find(|it| it.name == *node).unwrap().size;
                    let mut amounts = size.allocatable().clone();
                    amounts.overlay(allocatable);
                    *size = NodeSize::from_allocatable(amounts, Resources::default());
                }
                other => panic!("the model has no {other:?}"),
            }
        }
        Self { nodes, pods, nominated, policy: scenario.policy.clone() }
    }

    pub(crate) fn node(&self, name: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.name == name)
    }

    pub(crate) fn bind(&mut self, node: &str, template: &Template, requests: &Resources) {
        self.pods.push(
            pod("bound", node, "0/0").with(|it| (it.template, it.requests) = (template.clone(), requests.clone())),
        );
    }

    pub(crate) fn feasible_nodes(&self, template: &Template, requests: &Resources) -> Vec<Name> {
        self.nodes.iter().filter(|node| self.admits(node, template, requests)).map(|node| node.name.clone()).collect()
    }

    /// Binds replicas one at a time, each to the last node that admits it, until none is admitted.
    pub(crate) fn fill(mut self, template: &Template, requests: &Resources) -> u64 {
        let mut count = 0;
        while let Some(node) = self.nodes.iter().rfind(|node| self.admits(node, template, requests)) {
            self.bind(&node.name.clone(), template, requests);
            count += 1;
        }
        count
    }

    /// Binds the replicas in some order in which each passes every filter. False if there is no such order.
    pub(crate) fn bind_all(&mut self, placement: &Placement, template: &Template, requests: &Resources) -> bool {
        self.bind_rest(placement, template, requests, &mut BTreeSet::new())
    }

    fn bind_rest(
        &mut self,
        rest: &Placement,
        template: &Template,
        requests: &Resources,
        dead_ends: &mut BTreeSet<Placement>,
    ) -> bool {
        if rest.values().all(|&replicas| replicas == 0) {
            return true;
        }
        if dead_ends.contains(rest) {
            return false;
        }
        for (name, &replicas) in rest {
            if replicas > 0 && self.admits(self.node(name).unwrap(), template, requests) {
                let mut next = rest.clone();
                next.insert(name.clone(), replicas - 1);
                self.bind(name, template, requests);
                if self.bind_rest(&next, template, requests, dead_ends) {
                    return true;
                }
                self.pods.pop();
            }
        }
        dead_ends.insert(rest.clone());
        false
    }

    pub(crate) fn admits(&self, node: &Node, template: &Template, requests: &Resources) -> bool {
        self.passes_with_and_without_nominated(node, template, |world| {
            world.passes_order_free_filters(node, template, requests)
                && template.spread.iter().all(|spread| world.keeps_skew(node, template, spread))
                && world.meets_pod_affinity(node, template)
        })
    }

    /// The rules that hold of a finished plan, whichever replica came first: all but spread and pod affinity.
    pub(crate) fn admits_in_any_order(&self, node: &Node, template: &Template, requests: &Resources) -> bool {
        self.passes_with_and_without_nominated(node, template, |world| {
            world.passes_order_free_filters(node, template, requests)
        })
    }

    /// `RunFilterPluginsWithNominatedPods`. The pods nominated to this node, unless of lower priority, count as bound
    /// to it. They may never arrive, so the filters must pass without them too. Other nodes' nominees play no part.
    fn passes_with_and_without_nominated(
        &self,
        node: &Node,
        template: &Template,
        passes: impl Fn(&Self) -> bool,
    ) -> bool {
        let mut with_nominated = None;
        for pod in &self.nominated {
            if pod.status.nominated_node.as_ref() == Some(&node.name) && pod.template.priority >= template.priority {
                with_nominated.get_or_insert_with(|| self.clone()).bind(&node.name, &pod.template, &pod.requests);
            }
        }
        passes(self) && with_nominated.is_none_or(|world| passes(&world))
    }

    fn passes_order_free_filters(&self, node: &Node, template: &Template, requests: &Resources) -> bool {
        let tolerates = |key: &str| template.tolerations.iter().any(|it| it.key.is_empty() || it.key == key);
        let shares_port = |pod: &PodSpec| pod.template.host_ports.iter().any(|port| template.host_ports.contains(port));
        (!node.cordoned || tolerates("node.kubernetes.io/unschedulable"))
            && node.taints.iter().all(|taint| tolerates(&taint.key))
            && is_selected(node, template)
            && !self.pods_on(node).any(shares_port)
            && self.has_room(node, requests)
            && self.keeps_apart(node, template)
    }

    fn has_room(&self, node: &Node, requests: &Resources) -> bool {
        requests.clone().with(PODS, 1).iter().filter(|&(_, amount)| amount > 0).all(|(resource, amount)| {
            amount <= node.size.allocatable().amount(resource) && amount <= self.free(node, resource)
        })
    }

    /// Below zero when the node is over-packed.
    pub(crate) fn free(&self, node: &Node, resource: &str) -> i64 {
        let ratio = match resource {
            CPU => self.policy.cpu_ratio,
            MEMORY => self.policy.memory_ratio,
            _ => None,
        };
        let percent = ratio.map_or(100, |ratio| (f64::from(ratio) * 100.0).round() as i64);
        let held = |pod: &PodSpec| if resource == PODS { 1 } else { pod.requests.amount(resource) };
        node.size.allocatable().amount(resource) * percent / 100 - self.pods_on(node).map(held).sum::<i64>()
    }

    /// InterPodAffinity's anti-affinity, both the new pod's and the bound pods'.
    fn keeps_apart(&self, node: &Node, template: &Template) -> bool {
        for (other, pod) in self.bound_pods() {
            let repels = |term: &PodTerm, target: &Template| {
                share_domain(node, other, &term.topology_key) && selects(&term.selector, target)
            };
            if template.pod_anti_affinity.iter().any(|term| repels(term, &pod.template))
                || pod.template.pod_anti_affinity.iter().any(|term| repels(term, template))
            {
                return false;
            }
        }
        true
    }

    /// InterPodAffinity's `satisfyPodAffinity`. Only a pod that matches every term counts, and each term needs one in
    /// the node's domain. While there is none in any domain, a pod that matches its own terms may go first.
    fn meets_pod_affinity(&self, node: &Node, template: &Template) -> bool {
        let terms = &template.pod_affinity;
        if terms.is_empty() {
            return true;
        }
        if terms.iter().any(|term| node.labels.get(&term.topology_key).is_none()) {
            return false;
        }
        let matches_every_term = |target: &Template| terms.iter().all(|term| selects(&term.selector, target));
        let mut hosts = Vec::new();
        for (host, pod) in self.bound_pods() {
            let is_in_a_domain = terms.iter().any(|term| host.labels.get(&term.topology_key).is_some());
            if is_in_a_domain && matches_every_term(&pod.template) {
                hosts.push(host);
            }
        }
        if hosts.is_empty() {
            return matches_every_term(template);
        }
        terms.iter().all(|term| hosts.iter().any(|host| share_domain(node, host, &term.topology_key)))
    }

    /// PodTopologySpread. It counts on the nodes that the pod selects and that have the keys of all its constraints.
    fn keeps_skew(&self, node: &Node, template: &Template, spread: &Spread) -> bool {
        let Some(domain) = node.labels.get(&spread.topology_key) else { return false };
        let mut counts: BTreeMap<&Name, u32> = BTreeMap::new();
        for other in &self.nodes {
            let has_every_key = template.spread.iter().all(|each| other.labels.get(&each.topology_key).is_some());
            if has_every_key && is_selected(other, template) {
                let matching = self.pods_on(other).filter(|pod| selects(&spread.selector, &pod.template)).count();
                *counts.entry(other.labels.get(&spread.topology_key).unwrap()).or_default() += matching as u32;
            }
        }
        let has_enough_domains = counts.len() as u32 >= spread.min_domains.unwrap_or(1);
        let least = if has_enough_domains { *counts.values().min().unwrap() } else { 0 };
        let itself = u32::from(selects(&spread.selector, template));
        counts.get(domain).unwrap_or(&0) + itself <= least + spread.max_skew
    }

    fn pods_on<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a PodSpec> {
        self.pods.iter().filter(|pod| pod.status.node.as_ref() == Some(&node.name))
    }

    fn bound_pods(&self) -> impl Iterator<Item = (&Node, &PodSpec)> {
        self.pods.iter().filter_map(|pod| Some((self.node(pod.status.node.as_ref()?)?, pod)))
    }
}

/// A node without the label is in no domain, not even with another such node.
fn share_domain(node: &Node, other: &Node, key: &str) -> bool {
    node.labels.get(key).is_some_and(|value| other.labels.get(key) == Some(value))
}

/// NodeAffinity: all of the node selector, and one of the terms if there are any.
fn is_selected(node: &Node, template: &Template) -> bool {
    template.node_selector.iter().all(|(key, value)| node.labels.get(key) == Some(value))
        && template.node_affinity.as_ref().is_none_or(|terms| terms.iter().any(|term| meets_term(node, term)))
}

fn meets_term(node: &Node, term: &NodeTerm) -> bool {
    let is_empty = term.expressions.is_empty() && term.fields.is_empty();
    !is_empty
        && term.expressions.iter().all(|requirement| meets(node.labels.get(&requirement.key), requirement))
        && term.fields.iter().all(|requirement| meets(Some(&node.name), requirement))
}

fn meets(value: Option<&Name>, requirement: &Requirement) -> bool {
    let number = |text: &Name| text.parse::<i64>().unwrap();
    match (requirement.operator, value) {
        (Operator::NotIn | Operator::DoesNotExist, None) | (Operator::Exists, Some(_)) => true,
        (_, None) | (Operator::DoesNotExist, Some(_)) => false,
        (Operator::In, Some(value)) => requirement.values.contains(value),
        (Operator::NotIn, Some(value)) => !requirement.values.contains(value),
        (Operator::Gt, Some(value)) => number(value) > number(&requirement.values[0]),
        (Operator::Lt, Some(value)) => number(value) < number(&requirement.values[0]),
    }
}

fn selects(selector: &Option<Selector>, template: &Template) -> bool {
    let selector = selector.as_ref().unwrap();
    selector.labels.iter().all(|(key, value)| template.labels.get(key) == Some(value))
        && selector.expressions.iter().all(|requirement| meets(template.labels.get(&requirement.key), requirement))
}
