//! Small clusters, written the way the worked examples state them.

use std::sync::Arc;

use nodefit_core::{
    Amounts, Coverage, Facts, Footprint, HOSTNAME_LABEL, Kind, Node, NodeSize, Owner, PODS, Phase, Planner, Pod,
    PodStatus, Report, Resources, Scenario, Snapshot, SnapshotBuilder, Summary, Template, Verdict, Workload,
    parse_quantity,
};

/// The moment at which these snapshots are taken.
pub(crate) const NOW: i64 = 1_800_000_000;

/// `"2/8Gi"` for CPU and memory, then any others: `"2/8Gi pods=59"`.
pub(crate) fn size(text: &str) -> Resources {
    let mut words = text.split(' ');
    let (cpu, memory) = words.next().and_then(|pair| pair.split_once('/')).unwrap();
    let all = [("cpu", cpu), ("memory", memory)].into_iter().chain(words.map(|word| word.split_once('=').unwrap()));
    all.map(|(resource, quantity)| (resource, parse_quantity(resource, quantity).unwrap())).collect()
}

/// CPU and memory alone, to compare with [`size`].
pub(crate) fn cpu_memory(amounts: &Amounts) -> Resources {
    Resources::cpu_memory(amounts.amount("cpu"), amounts.amount("memory"))
}

/// A node with this much allocatable, and 110 pod slots unless it says otherwise.
pub(crate) fn node(name: &str, allocatable: &str) -> Node {
    let mut amounts = Resources::default().with(PODS, 110);
    amounts.overlay(&size(allocatable));
    let mut node = Node::new(name, NodeSize::from_allocatable(amounts, Resources::default()));
    node.labels.insert(HOSTNAME_LABEL, name);
    node
}

pub(crate) fn labelled(mut node: Node, key: &str, value: &str) -> Node {
    node.labels.insert(key, value);
    node
}

pub(crate) fn envelope(requests: &str, replicas: u32) -> Workload {
    Workload::envelope(size(requests), replicas)
}

#[derive(Clone)]
pub(crate) struct PodSpec {
    pub(crate) name: String,
    pub(crate) template: Template,
    pub(crate) requests: Resources,
    pub(crate) status: PodStatus,
}

/// A steady, running pod of priority 0.
pub(crate) fn pod(name: &str, node: &str, requests: &str) -> PodSpec {
    let status = PodStatus { node: Some(node.into()), created: Some(NOW), started: Some(NOW), ..PodStatus::default() };
    let template = Template { priority: Some(0), ..Template::default() };
    PodSpec { name: name.into(), template, requests: size(requests), status }
}

impl PodSpec {
    pub(crate) fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub(crate) fn of(self, kind: Kind, owner: &str) -> Self {
        self.with(|pod| {
            pod.template.owner = Some(Owner { kind, name: owner.into() });
            pod.template.batch = kind == Kind::Job;
        })
    }

    /// Without a node, and created this many seconds ago.
    pub(crate) fn pending_for(self, seconds: i64) -> Self {
        self.with(|pod| {
            pod.status = PodStatus { phase: Phase::Pending, created: Some(NOW - seconds), ..PodStatus::default() }
        })
    }

    /// Copies named `NAME-0`, `NAME-1` and so on.
    pub(crate) fn times(self, count: usize) -> Vec<Self> {
        (0..count).map(|at| self.clone().with(|pod| pod.name = format!("{}-{at}", self.name))).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Cluster {
    pub(crate) nodes: Vec<Node>,
    pub(crate) pods: Vec<PodSpec>,
    pub(crate) facts: Facts,
}

impl Cluster {
    /// Its pod list is complete.
    pub(crate) fn new(nodes: impl IntoIterator<Item = Node>, pods: impl IntoIterator<Item = PodSpec>) -> Self {
        let facts = Facts { pod_list: Coverage::Complete, newest_time: Some(NOW), ..Facts::default() };
        Self { nodes: nodes.into_iter().collect(), pods: pods.into_iter().collect(), facts }
    }

    pub(crate) fn without_pod_list(mut self) -> Self {
        self.pods.clear();
        self.facts.pod_list = Coverage::Missing;
        self
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let mut builder = SnapshotBuilder::default();
        builder.facts = self.facts.clone();
        self.nodes.iter().for_each(|node| builder.add_node(node.clone()));
        for PodSpec { name, template, requests, status } in self.pods.iter().cloned() {
            let (template, footprint) =
                (builder.share_template(template), builder.share_footprint(Footprint::of(requests)));
            builder.add_pod(Pod { name: name.into(), template, footprint, status, ..Pod::default() });
        }
        builder.finish()
    }

    pub(crate) fn planner(&self) -> Planner {
        Planner::new(Arc::new(self.snapshot()))
    }

    pub(crate) fn report(&self, scenario: &Scenario) -> Report {
        self.planner().report(scenario).unwrap()
    }

    /// Far quicker than a report, which also searches for advice.
    pub(crate) fn summary(&self, scenario: &Scenario) -> Summary {
        self.planner().evaluate(scenario).unwrap().summary().clone()
    }

    pub(crate) fn verdict(&self, scenario: &Scenario) -> Verdict {
        self.planner().verdict(scenario).unwrap()
    }

    pub(crate) fn ask(&self, workload: Workload) -> Report {
        self.report(&Scenario::of(workload))
    }
}
