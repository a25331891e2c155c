//! A scenario's edits, applied to a copy of the cluster as its controllers would apply them.
//!
//! Each edit in turn changes the nodes and takes pods off them. Only when all are made are the displaced pods placed
//! again, so draining two nodes never moves a pod from the first to the second.

mod displace;
mod new_nodes;
mod node_edits;
mod workload_edits;

use std::rc::Rc;
use std::sync::Arc;

use self::displace::DisplacedPod;
pub(crate) use self::displace::{PodBatch, place_batches};
use crate::amount::Resources;
use crate::cluster::{RemainingPods, Target};
use crate::framework::Notes;
use crate::model::{Node, Pod, PodStatus};
use crate::report::{Displaced, Warning};
use crate::scenario::{Edit, ScenarioError};
use crate::scheduler::{CachedCluster, PodGroup, SchedulingContext};
use crate::words::counted;

/// A cluster after a scenario's edits.
pub(crate) struct EditedCluster {
    pub cluster: Rc<CachedCluster>,
    pub displaced: Option<Displaced>,
    /// The displaced pods that found no node.
    pub pending: Vec<PodBatch>,
    /// Present if there are few enough displaced pods to search for other ways of placing them.
    pub before_placement: Option<BeforePlacement>,
    /// Some of what the edits displace is not in the snapshot, so nothing is sure to fit.
    pub incomplete: bool,
    pub warnings: Vec<Warning>,
    /// About the displaced pods' claims.
    pub notes: Notes,
}

/// The edited cluster while it still lacks the displaced pods, and those pods.
pub(crate) struct BeforePlacement {
    pub cluster: Rc<CachedCluster>,
    pub displaced: Vec<PodGroup>,
}

impl EditedCluster {
    /// `context` has the untouched cluster. The pods of the `replaced` workloads are taken out first.
    pub(crate) fn new(context: &SchedulingContext, replaced: &[Target]) -> Result<Self, ScenarioError> {
        let edits = &context.scenario.edits;
        let untouched = Self {
            cluster: context.cluster.clone(),
            displaced: None,
            pending: Vec::new(),
            before_placement: None,
            incomplete: false,
            warnings: Vec::new(),
            notes: Notes::default(),
        };
        if edits.iter().all(|edit| matches!(edit, Edit::SetQuota { .. })) && replaced.is_empty() {
            return Ok(untouched);
        }
        let mut editor = Editor {
            context,
            nodes: context.cluster.nodes.clone(),
            unlisted: context.cluster.unlisted.clone(),
            pods: RemainingPods::new(&context.cluster),
            displaced: Vec::new(),
            nodes_added: 0,
            edited: untouched,
        };
        for target in replaced {
            editor.pods.remove_all(target);
        }
        for edit in edits {
            editor.apply(edit, replaced)?;
        }
        Ok(editor.finish())
    }
}

/// The cluster while edits are being made.
struct Editor<'a> {
    context: &'a SchedulingContext,
    nodes: Vec<Arc<Node>>,
    /// By node.
    unlisted: Vec<Resources>,
    pods: RemainingPods<'a>,
    displaced: Vec<DisplacedPod>,
    nodes_added: u32,
    edited: EditedCluster,
}

impl Editor<'_> {
    fn apply(&mut self, edit: &Edit, replaced: &[Target]) -> Result<(), ScenarioError> {
        match edit {
            Edit::AddNodes { count, like, allocatable, labels } => {
                self.add_nodes(*count, like.as_ref(), allocatable, labels)
            }
            Edit::RemoveNode { node } => self.remove_node(node),
            Edit::Drain { node } => self.drain(node),
            Edit::Cordon { node } => self.cordon(node),
            Edit::Uncordon { node } => self.uncordon(node),
            Edit::ResizeNode { node, allocatable } => self.resize_node(node, allocatable),
            Edit::LoseZone { zone } => self.lose_zone(zone),
            Edit::ResizeWorkload { workload, requests } => self.resize_workload(workload, requests, replaced),
            Edit::ScaleWorkload { workload, replicas } => self.scale_workload(workload, *replicas),
            Edit::Finish { workloads } => self.finish_workloads(workloads),
            // The profile's quotas have it already.
            Edit::SetQuota { .. } => Ok(()),
        }
    }

    /// Takes bound pods off their nodes. Each goes back to its own if that is still there and has room. A pod that is
    /// terminating is nobody's to place again, so it stays.
    fn displace(&mut self, mut ids: Vec<u32>) {
        ids.retain(|&id| !self.pods.pod(id).status.terminating);
        self.pods.remove(&ids);
        for id in ids {
            let pod = self.pods.pod(id).clone();
            self.displaced.push(DisplacedPod { home: pod.status.node.clone(), pod, is_new: false });
        }
    }

    fn warn(&mut self, code: &'static str, message: String) {
        self.edited.warnings.push(Warning::new(code, message));
    }

    fn finish(mut self) -> EditedCluster {
        let waiting = self.pods.unbound.iter().filter(|pod| pod.status.nominated_node.is_none()).count();
        if waiting > 0 && !self.context.scenario.edits.is_empty() {
            let pods = counted(waiting, "Pending pod");
            self.warn(
                "pending-pods",
                format!("The snapshot has {pods} with no node, which may take any new room first."),
            );
        }
        self.edited.cluster = CachedCluster::new(self.pods.into_cluster(self.nodes, self.unlisted));
        if !self.displaced.is_empty() {
            self.edited.place_displaced(self.context, self.displaced);
        }
        self.edited
    }
}

/// A pod like `model` that has no node yet.
fn new_replica(model: &Pod, suffix: &str) -> Arc<Pod> {
    let name = format!("{}-{suffix}", model.workload_name()).into();
    Arc::new(Pod { name, status: PodStatus::default(), ..model.clone() })
}
