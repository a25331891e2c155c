//! The one seeded builder of clusters and questions. Sizes are coarse, so that exact fits and ties are common.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use nodefit_core::{
    CPU, Edit, GIB, Gang, HOSTNAME_LABEL, HostPort, Kind, Labels, MEMORY, Name, Node, Phase, Ratio, Resources,
    Scenario, Taint, Template, Toleration, Workload, ZONE_LABEL,
};

use super::cluster::{Cluster, NOW, PodSpec, labelled, node, pod};
use super::oracle::World;

pub(crate) const GPU: &str = "nvidia.com/gpu";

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

impl Case {
    fn new(seed: u64) -> Self {
        let mut case = Self { cluster: Cluster::new([], []), rng: Rng::with_seed(seed) };
        case.cluster.nodes = (0..case.rng.usize(1..=6)).map(|at| case.node(at)).collect();
        if case.chance(50) {
            case.add_daemon_set();
        }
        for at in 0..case.rng.usize(0..=2 * case.cluster.nodes.len()) {
            case.add_running(&format!("service{at}"));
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

    /// Replicas whose room on a node does not depend on where the others went.
    pub(crate) fn plain_workload(&mut self, name: &str) -> Workload {
        let labels = Labels::from_iter([("app", name)]);
        let mut template = Template { labels, priority: Some(self.pick(&[0, 0, 100, 1000])), ..Template::default() };
        if self.chance(20) {
            template.node_selector.insert("disk", "ssd");
        }
        if self.chance(30) {
            template.tolerations.push(Toleration { key: "dedicated".into(), any_value: true, ..Toleration::default() });
        }
        if self.chance(8) {
            template.host_ports.push(HostPort { port: 8080, ..HostPort::default() });
        }
        Workload { name: name.into(), template, ..Workload::envelope(self.requests(), self.pick(&[1, 1, 2, 3, 5, 9])) }
    }

    pub(crate) fn workload(&mut self, name: &str) -> Workload {
        let mut workload = self.plain_workload(name);
        match self.rng.u8(0..16) {
            0 | 1 => workload.keep_apart(HOSTNAME_LABEL),
            2 => workload.keep_apart(ZONE_LABEL),
            3 | 4 => workload.spread_over(ZONE_LABEL),
            _ => {}
        }
        workload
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
