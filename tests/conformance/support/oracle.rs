//! A slow, obvious model of the Kubernetes filters that the seeded builder uses. It shares no code with the engine's.

use nodefit_core::{
    CPU, Edit, MEMORY, Name, Node, NodeSize, PODS, Phase, PodTerm, Policy, Resources, Scenario, Selector, Spread,
    Template,
};

use super::cluster::{Cluster, PodSpec, pod};

#[derive(Clone)]
pub(crate) struct World {
    pub(crate) nodes: Vec<Node>,
    /// Those that hold room.
    pub(crate) pods: Vec<PodSpec>,
    policy: Policy,
}

impl World {
    /// The cluster after the scenario's edits. Pods of a node that went still name it.
    pub(crate) fn of(cluster: &Cluster, scenario: &Scenario) -> Self {
        let pods = cluster.pods.iter().filter(|pod| pod.status.phase != Phase::Finished).cloned().collect();
        let mut nodes = cluster.nodes.clone();
        for edit in &scenario.edits {
            match edit {
                Edit::Drain { node } | Edit::RemoveNode { node } => nodes.retain(|it| it.name != *node),
                Edit::Cordon { node } => nodes.iter_mut().find(|it| it.name == *node).unwrap().cordoned = true,
                Edit::ResizeNode { node, allocatable } => {
                    let size = &mut nodes.iter_mut().find(|it| it.name == *node).unwrap().size;
                    let mut amounts = size.allocatable().clone();
                    amounts.overlay(allocatable);
                    *size = NodeSize::from_allocatable(amounts, Resources::default());
                }
                other => panic!("the model has no {other:?}"),
            }
        }
        Self { nodes, pods, policy: scenario.policy.clone() }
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

    /// Binds replicas one at a time until none is admitted.
    pub(crate) fn fill(mut self, template: &Template, requests: &Resources) -> u64 {
        let mut count = 0;
        while let Some(node) = self.feasible_nodes(template, requests).pop() {
            self.bind(&node, template, requests);
            count += 1;
        }
        count
    }

    pub(crate) fn admits(&self, node: &Node, template: &Template, requests: &Resources) -> bool {
        self.admits_but_for_spread(node, template, requests)
            && template.spread.iter().all(|spread| self.keeps_skew(node, template, spread))
    }

    /// The rules that hold of a finished plan, whichever replica came first.
    pub(crate) fn admits_but_for_spread(&self, node: &Node, template: &Template, requests: &Resources) -> bool {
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

    fn keeps_apart(&self, node: &Node, template: &Template) -> bool {
        self.nodes.iter().all(|other| {
            let repels = |term: &PodTerm, target: &Template| {
                node.labels.get(&term.topology_key) == other.labels.get(&term.topology_key)
                    && selects(&term.selector, target)
            };
            self.pods_on(other).all(|pod| {
                !template.pod_anti_affinity.iter().any(|term| repels(term, &pod.template))
                    && !pod.template.pod_anti_affinity.iter().any(|term| repels(term, template))
            })
        })
    }

    fn keeps_skew(&self, node: &Node, template: &Template, spread: &Spread) -> bool {
        let counted = || self.nodes.iter().filter(|node| is_selected(node, template));
        let in_domain_of = |node: &Node| {
            let domain =
                counted().filter(|it| it.labels.get(&spread.topology_key) == node.labels.get(&spread.topology_key));
            domain.flat_map(|it| self.pods_on(it)).filter(|pod| selects(&spread.selector, &pod.template)).count()
        };
        in_domain_of(node) < counted().map(in_domain_of).min().unwrap_or(0) + spread.max_skew as usize
    }

    fn pods_on<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a PodSpec> {
        self.pods.iter().filter(|pod| pod.status.node.as_ref() == Some(&node.name))
    }
}

fn is_selected(node: &Node, template: &Template) -> bool {
    template.node_selector.iter().all(|(key, value)| node.labels.get(key) == Some(value))
}

fn selects(selector: &Option<Selector>, template: &Template) -> bool {
    selector.as_ref().unwrap().labels.iter().all(|(key, value)| template.labels.get(key) == Some(value))
}
