use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use nodefit_core::{Coverage, Edit, Name, Node, Planner, Platform, Resources, Scenario, Snapshot};

use nodefit_import::Missing;

use super::sample;

/// A snapshot, with where it came from and what reading it had to say.
pub(crate) struct Cluster {
    pub snapshot: Arc<Snapshot>,
    pub planner: Planner,
    pub origin: Origin,
    pub receipt: Receipt,
    /// The most of each resource that any one node has.
    pub largest: Resources,
    /// What some node holds is not known.
    pub lacks_usage: bool,
    names: OnceCell<Names>,
}

/// What can be picked from a list.
pub(crate) struct Names {
    pub nodes: Rc<[Name]>,
    pub zones: Rc<[Name]>,
    pub pools: Rc<[Name]>,
    pub instance_types: Rc<[Name]>,
    pub running: Rc<[Name]>,
    pub pending: Rc<[Name]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// There is none yet, though an attribute may name one.
    Awaited,
    Sample,
    /// Chosen by the page that embeds the planner. Like a sample, it gives way to whatever the user brings.
    Embedded,
    /// Pasted, dropped, opened or restored.
    Given,
}

/// What an import read, skipped and missed, a phrase each.
#[derive(Clone, Default)]
pub(crate) struct Receipt {
    pub pieces: Vec<String>,
    pub read: Vec<String>,
    pub skipped: Vec<String>,
    pub missing: Vec<Missing>,
    pub warnings: Vec<String>,
    /// As the command prints it at the end of a report.
    pub lines: Vec<String>,
}

impl Cluster {
    pub(crate) fn new(snapshot: Snapshot, origin: Origin, receipt: Receipt) -> Self {
        let mut largest = Resources::default();
        snapshot.nodes().iter().for_each(|node| largest.raise_to(node.size.allocatable()));
        let lacks_usage = snapshot.lacks_usage();
        let snapshot = Arc::new(snapshot);
        Self {
            planner: Planner::new(snapshot.clone()),
            snapshot,
            origin,
            receipt,
            largest,
            lacks_usage,
            names: OnceCell::new(),
        }
    }

    pub(crate) fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let nodes = self.snapshot.nodes();
            let distinct = |name_of: fn(&Node) -> Option<&Name>| {
                let mut names = Vec::new();
                for name in nodes.iter().filter_map(|node| name_of(node)) {
                    if !names.contains(name) {
                        names.push(name.clone());
                    }
                }
                names.into()
            };
            Names {
                nodes: nodes.iter().map(|node| node.name.clone()).collect::<Vec<_>>().into(),
                zones: distinct(Node::zone),
                pools: distinct(Node::pool),
                instance_types: distinct(Node::instance_type),
                running: self.planner.running_workloads().into_iter().map(|it| it.name).collect::<Vec<_>>().into(),
                pending: self.planner.pending_pods().into(),
            }
        })
    }

    /// Whether what was just read is a further piece of this cluster, and not another cluster or a later look at it.
    pub(crate) fn is_continued_by(&self, piece: &Snapshot) -> bool {
        let has_all_pods = |snapshot: &Snapshot| snapshot.facts().pod_list == Coverage::Complete;
        let Some(first) = piece.nodes().first().map(|node| &node.name) else { return true };
        if piece.platform() != self.snapshot.platform() || has_all_pods(piece) {
            return false;
        }
        // Under this cluster's pod list, another cluster's nodes would look empty.
        !has_all_pods(&self.snapshot)
            || piece.platform() == Platform::Nomad
            || self.snapshot.nodes().iter().any(|node| node.name == *first)
            || self.snapshot.pods().iter().any(|pod| pod.status.node.as_ref() == Some(first))
    }

    pub(crate) fn sample() -> Self {
        Self::new(sample::snapshot(), Origin::Sample, Receipt::default())
    }

    /// From a link, a file or storage, which may hold the sample or no cluster at all.
    pub(crate) fn restored(snapshot: Snapshot) -> Self {
        let origin = match &snapshot {
            stored if *stored == Snapshot::default() => Origin::Awaited,
            stored if *stored == sample::snapshot() => Origin::Sample,
            _ => Origin::Given,
        };
        Self::new(snapshot, origin, Receipt::default())
    }

    pub(super) fn awaited() -> Self {
        Self::new(Snapshot::default(), Origin::Awaited, Receipt::default())
    }

    /// The scenario without whatever names a node, zone, workload or shared pool that this cluster lacks.
    pub(super) fn adopt(&self, scenario: &Scenario) -> Scenario {
        let mut scenario = scenario.clone();
        if self.snapshot.platform() != Platform::CubeSandbox {
            (scenario.policy.ratio_at, scenario.policy.upgraded_nodes) = (None, None);
        }
        scenario.edits.retain(|edit| self.can_take(edit));
        let floating = self.snapshot.facts().armada.as_ref().map_or(&[][..], |config| &config.floating);
        scenario.pools.retain(|pool| pool.total.is_some() || floating.iter().any(|known| known.name == pool.name));
        for workload in &mut scenario.workloads {
            workload.resize.take_if(|running| !self.runs(running));
        }
        scenario
    }

    fn can_take(&self, edit: &Edit) -> bool {
        let any_node = |test: &dyn Fn(&Node) -> bool| self.snapshot.nodes().iter().any(|node| test(node));
        match edit {
            Edit::AddNodes { like: None, .. } => true,
            Edit::AddNodes { like: Some(node), .. }
            | Edit::RemoveNode { node }
            | Edit::Drain { node }
            | Edit::Cordon { node }
            | Edit::Uncordon { node }
            | Edit::ResizeNode { node, .. } => any_node(&|known| known.name == *node),
            Edit::LoseZone { zone } => any_node(&|node| node.zone() == Some(zone)),
            Edit::ResizeWorkload { workload, .. } | Edit::ScaleWorkload { workload, .. } => self.runs(workload),
            Edit::Finish { workloads } => workloads.iter().all(|workload| self.runs(workload)),
        }
    }

    fn runs(&self, workload: &Name) -> bool {
        self.planner.workload_of(workload).is_ok()
    }
}
