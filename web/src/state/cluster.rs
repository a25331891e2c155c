use std::sync::Arc;

use nodefit_core::{Edit, Name, Node, Resources, Scenario, Snapshot};

use super::sample;

/// A snapshot, with where it came from and what reading it had to say.
pub(crate) struct Cluster {
    pub snapshot: Arc<Snapshot>,
    pub origin: Origin,
    pub receipt: Receipt,
    /// The most of each resource that any one node has.
    pub largest: Resources,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// An attribute names one that has not been read yet.
    Awaited,
    Sample,
    /// Pasted, dropped, opened or restored.
    Given,
}

/// What an import read, skipped and missed, a phrase each.
#[derive(Clone, Default)]
pub(crate) struct Receipt {
    pub pieces: Vec<String>,
    pub read: Vec<String>,
    pub skipped: Vec<String>,
    pub missing: Vec<String>,
    pub warnings: Vec<String>,
}

impl Cluster {
    pub(crate) fn new(snapshot: Snapshot, origin: Origin, receipt: Receipt) -> Self {
        let mut largest = Resources::default();
        snapshot.nodes().iter().for_each(|node| largest.raise_to(node.size.allocatable()));
        Self { snapshot: Arc::new(snapshot), origin, receipt, largest }
    }

    pub(super) fn sample() -> Self {
        Self::new(sample::snapshot(), Origin::Sample, Receipt::default())
    }

    pub(super) fn awaited() -> Self {
        Self::new(Snapshot::default(), Origin::Awaited, Receipt::default())
    }

    /// The scenario without the what-ifs that name nodes, zones or workloads which this cluster lacks.
    pub(super) fn adopt(&self, scenario: &Scenario) -> Scenario {
        let mut scenario = scenario.clone();
        scenario.edits.retain(|edit| self.can_take(edit));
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
        let (namespace, name) = workload.split_once('/').unwrap_or(("default", workload));
        let mut pods = self.snapshot.pods().iter();
        pods.any(|pod| pod.template.namespace == namespace && (pod.workload_name() == name || pod.name == name))
    }
}
