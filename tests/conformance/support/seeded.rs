//! The one seeded builder of clusters and questions. Sizes are coarse, so that exact fits and ties are common.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use nodefit_core::{
    CPU, Edit, GIB, Gang, HOSTNAME_LABEL, HostPort, Kind, Labels, MEMORY, Name, Node, NodeTerm, Operator, Phase,
    PodTerm, Ratio, Requirement, Resources, Scenario, Selector, Spread, Taint, Template, Toleration, Workload,
    ZONE_LABEL,
};

use super::cluster::{Cluster, NOW, PodSpec, labelled, node, pod};
use super::oracle::World;

pub(crate) const GPU: &str = "nvidia.com/gpu";
/// A topology that crosses the zones, and that some nodes lack.
pub(crate) const RACK_LABEL: &str = "rack";

pub(crate) struct Case {
    pub(crate) cluster: Cluster,
    pub(crate) rng: Rng,
}

/// Runs `test` on seeds `0..count`. `NODEFIT_SEEDS=FIRST..END` runs others.
pub(crate) fn for_each_case(count: u64, mut test: impl FnMut(&mut Case)) {
    let seeds = std::env::var("NODEFIT_SEEDS").map_or(0..count, |range| {
        let (first, end) = range.split_once("..").expect("FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| test(&mut Case::new(seed)))).is_err();
    let failed: Vec<_> = seeds.filter(fails).take(3).collect();
    assert!(failed.is_empty(), "the first seeds that fail are {failed:?}");
}

/// A test that compares only some of its cases passes for nothing if the seeds stop producing them.
#[track_caller]
pub(crate) fn assert_often(what: &str, count: usize, floor: usize) {
    println!("{what}: {count}");
    assert!(count >= floor, "{what}: only {count} cases, and at least {floor} are needed");
}

pub(crate) fn requirement(key: &str, operator: Operator, values: &[&str]) -> Requirement {
    Requirement { key: key.into(), operator, values: values.iter().map(|&value| value.into()).collect() }
}

impl Case {
    pub(crate) fn new(seed: u64) -> Self {
        let mut case = Self { cluster: Cluster::new([], []), rng: Rng::with_seed(seed) };
        case.cluster.nodes = (0..case.rng.usize(1..=6)).map(|at| case.node(at)).collect();
        if case.chance(50) {
            case.add_daemon_set();
        }
        for at in 0..case.rng.usize(0..=2 * case.cluster.nodes.len()) {
            case.add_running(&format!("service{at}"));
        }
        if case.chance(35) {
            for at in 0..case.rng.usize(1..=2) {
                case.add_nominated(&format!("nominee{at}"));
            }
        }
        case
    }

    pub(crate) fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(0..100) < percent
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(0..items.len())].clone()
    }

    fn node(&mut self, at: usize) -> Node {
        let (cpu, memory, slots) = (self.pick(&[2, 4, 4, 8]), self.pick(&[4, 8, 16]), self.pick(&[4, 8, 30]));
        let gpus = if self.chance(25) { format!(" {GPU}=2") } else { String::new() };
        let plain = node(&format!("host{at}"), &format!("{cpu}/{memory}Gi pods={slots}{gpus}"));
        let zoned = labelled(plain, ZONE_LABEL, self.pick(&["east", "west", "north"]));
        let mut node = labelled(zoned, "disk", self.pick(&["ssd", "ssd", "hdd"]));
        if self.chance(85) {
            node.labels.insert(RACK_LABEL, self.pick(&["left", "right"]));
        }
        if self.chance(80) {
            node.labels.insert("generation", self.pick(&["2", "9", "10"]));
        }
        node.cordoned = self.chance(8);
        if self.chance(15) {
            node.taints.push(Taint { key: "dedicated".into(), value: "ml".into(), ..Taint::default() });
        }
        node
    }

    fn requests(&mut self) -> Resources {
        let requests = Resources::cpu_memory(
            self.pick(&[0, 250, 500, 1000, 1000, 2000, 3000]),
            self.pick(&[1, 2, 2, 4, 6, 12]) * GIB / 2,
        );
        if self.chance(8) { requests.with(GPU, 1) } else { requests }
    }

    fn add_daemon_set(&mut self) {
        for node in self.cluster.nodes.clone() {
            let mut agent =
                pod(&format!("agent-on-{}", node.name), &node.name, "250m/512Mi").of(Kind::DaemonSet, "agent");
            agent.template.priority = Some(1_000_000);
            agent.template.tolerations.push(Toleration { any_value: true, ..Toleration::default() });
            self.cluster.pods.push(agent);
        }
    }

    /// Each replica goes to a node that the slow model admits it to.
    fn add_running(&mut self, name: &str) {
        let workload = self.workload(name);
        let kind = self.pick(&[Kind::Deployment, Kind::Deployment, Kind::Job]);
        for at in 0..self.rng.usize(1..=3) {
            let world = World::of(&self.cluster, &Scenario::default());
            let feasible = world.feasible_nodes(&workload.template, &workload.requests);
            if feasible.is_empty() {
                return;
            }
            let place =
                |it: &mut PodSpec| (it.template, it.requests) = (workload.template.clone(), workload.requests.clone());
            let mut replica = pod(&format!("{name}-{at}"), &self.pick(&feasible), "0/0").with(place).of(kind, name);
            replica.status.started = Some(NOW - self.rng.i64(0..1_000_000));
            replica.status.phase = if self.chance(5) { Phase::Finished } else { Phase::Running };
            self.cluster.pods.push(replica);
        }
    }

    /// A pending pod that waits for a node. Some share the labels of `new`, the workload that most tests ask about.
    fn add_nominated(&mut self, name: &str) {
        let app = self.pick(&[name, name, "new"]);
        let workload = self.workload(app);
        let mut nominee = pod(name, "", "0/0").pending_for(10);
        (nominee.template, nominee.requests) = (workload.template, workload.requests);
        nominee.status.nominated_node = Some(self.pick(&self.cluster.nodes.clone()).name);
        self.cluster.pods.push(nominee);
    }

    /// Replicas whose room on a node does not depend on where the others went.
    pub(crate) fn plain_workload(&mut self, name: &str) -> Workload {
        let labels = Labels::from_iter([("app", name)]);
        let mut template = Template { labels, priority: Some(self.pick(&[0, 0, 100, 1000])), ..Template::default() };
        if self.chance(20) {
            template.node_selector.insert("disk", "ssd");
        }
        if self.chance(20) {
            template.node_affinity = Some((0..self.rng.usize(1..=2)).map(|_| self.node_term()).collect());
        }
        if self.chance(30) {
            template.tolerations.push(Toleration { key: "dedicated".into(), any_value: true, ..Toleration::default() });
        }
        if self.chance(8) {
            template.host_ports.push(HostPort { port: 8080, ..HostPort::default() });
        }
        Workload { name: name.into(), template, ..Workload::envelope(self.requests(), self.pick(&[1, 1, 2, 3, 5, 9])) }
    }

    fn node_term(&mut self) -> NodeTerm {
        let requirements = [
            requirement(ZONE_LABEL, Operator::In, &["east", "west"]),
            requirement(RACK_LABEL, Operator::NotIn, &["left"]),
            requirement(RACK_LABEL, Operator::Exists, &[]),
            requirement("generation", Operator::DoesNotExist, &[]),
            requirement("generation", Operator::Gt, &["2"]),
            requirement("generation", Operator::Lt, &["10"]),
        ];
        let count = self.pick(&[0, 1, 1, 1, 1, 2]);
        NodeTerm { expressions: (0..count).map(|_| self.pick(&requirements)).collect(), fields: Vec::new() }
    }

    /// Replicas with up to two rules about other pods.
    pub(crate) fn workload(&mut self, name: &str) -> Workload {
        let mut workload = self.plain_workload(name);
        let mut keys = [HOSTNAME_LABEL, ZONE_LABEL, RACK_LABEL];
        self.rng.shuffle(&mut keys);
        for key in &keys[..self.pick(&[0, 0, 0, 0, 1, 1, 1, 2, 2])] {
            self.add_topology_rule(&mut workload, key);
        }
        workload
    }

    fn add_topology_rule(&mut self, workload: &mut Workload, key: &str) {
        let own = Selector::of(workload.template.labels.clone());
        // Its own kind, running pods, or the workload that most tests ask about.
        let mut apps = vec![workload.name.clone(), "new".into(), "new".into()];
        apps.extend(self.cluster.pods.iter().filter_map(|pod| pod.template.labels.get("app").cloned()));
        let others = [self.pick(&apps), self.pick(&apps)];
        let expressions = vec![requirement("app", Operator::In, &[&others[0], &others[1]])];
        let mixed = Selector { expressions, ..Selector::default() };
        let selector = Some(if self.chance(35) { mixed.clone() } else { own.clone() });
        let term = |selector| PodTerm { topology_key: key.into(), selector, ..PodTerm::default() };
        match self.rng.u8(0..10) {
            0..3 => workload.template.pod_anti_affinity.push(term(selector)),
            3..6 => workload.template.pod_affinity.push(term(Some(self.pick(&[own, mixed])))),
            _ => workload.template.spread.push(Spread {
                topology_key: key.into(),
                max_skew: self.pick(&[1, 1, 2]),
                selector,
                min_domains: self.chance(15).then_some(3),
                ..Spread::default()
            }),
        }
    }

    /// One to three workloads, some as a gang, under a ratio at times and after up to two edits.
    pub(crate) fn any_scenario(&mut self) -> Scenario {
        let workloads = (0..self.pick(&[1, 1, 2, 3])).map(|at| self.workload(&format!("new{at}"))).collect();
        let mut scenario = Scenario { workloads, ..Scenario::default() };
        if self.chance(15) {
            let gang = Gang { id: "together".into(), uniform_by: self.chance(60).then(|| ZONE_LABEL.into()) };
            scenario.workloads.iter_mut().for_each(|member| member.gang = Some(gang.clone()));
        } else if self.chance(20) {
            self.resize_running(&mut scenario);
        }
        if self.chance(15) {
            scenario.policy.cpu_ratio = Some(Ratio::percent(self.pick(&[115, 200])));
            scenario.policy.memory_ratio = self.chance(50).then_some(Ratio::percent(150));
        }
        if self.chance(40) {
            scenario.edits = self.edits();
        }
        scenario
    }

    /// The slow model keeps a nominated pod's room until the end, where the engine gives it to a pod that outranks it.
    pub(crate) fn raise_nominated_pods(&mut self) {
        for pod in &mut self.cluster.pods {
            if pod.status.nominated_node.is_some() {
                pod.template.priority = Some(2_000_000);
            }
        }
    }

    fn resize_running(&mut self, scenario: &mut Scenario) {
        let mut running = self.cluster.pods.clone();
        running.retain(|pod| !pod.template.is_node_bound() && pod.status.phase == Phase::Running);
        if !running.is_empty() {
            let name = format!("default/{}", self.pick(&running).template.owner.unwrap().name);
            let mut resized = self.cluster.planner().workload_of(&name).unwrap();
            resized.requests = self.requests().with(GPU, resized.effective_requests().amount(GPU));
            scenario.workloads[0] = resized;
        }
    }

    /// Each is about a different node.
    pub(crate) fn edits(&mut self) -> Vec<Edit> {
        let mut nodes: Vec<Name> = self.cluster.nodes.iter().map(|node| node.name.clone()).collect();
        self.rng.shuffle(&mut nodes);
        nodes.truncate(self.rng.usize(1..=2));
        let edit = |node| match self.rng.u8(0..5) {
            0 => Edit::Cordon { node },
            1 => Edit::RemoveNode { node },
            2 => Edit::ResizeNode { node, allocatable: Resources::default().with(CPU, 2000).with(MEMORY, 6 * GIB) },
            _ => Edit::Drain { node },
        };
        nodes.into_iter().map(edit).collect()
    }
}
