//! One paste, or the files that were opened together, read by itself.

use std::sync::Arc;

use nodefit_core::{
    ArmadaConfig, Coverage, Facts, HostPort, Name, Node, Pod, Resources, Snapshot, SnapshotBuilder, Usage,
};
use serde::{Deserialize, Serialize};

use crate::Count;
use crate::partial::Scope;

/// Cheap to clone, but for its header.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The caller's name for it in storage. A piece never changes once it is in a list.
    pub id: String,
    pub header: Header,
    /// It may have no nodes.
    pub snapshot: Arc<Snapshot>,
}

/// What a piece holds besides its snapshot. It is stored in browsers, so a field may be added but not changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Header {
    pub files: Vec<String>,
    pub(crate) skipped: Vec<Count>,
    /// The positions in `files` of those that hold workloads and nothing of a cluster.
    pub manifests: Vec<usize>,
    /// Its pods came as a list, so they stand for all that were running.
    pub(crate) has_pod_list: bool,
    /// Those of the snapshot's gaps that a whole pod list makes good.
    pub(crate) pod_gaps: Vec<String>,
    /// Measured load by node name. The nodes may be another piece's, as may those of the next two fields.
    pub(crate) loads: Vec<(Name, Resources)>,
    /// The ports that Nomad's allocations were given, by node ID.
    pub(crate) dynamic_ports: Vec<(Name, HostPort)>,
    /// The jobs that Nomad's job list says have a running allocation.
    pub(crate) running_jobs: Vec<Name>,
    /// What shows that its pods, or another piece's, are only some namespaces'.
    pub(crate) scope: Scope,
    /// It stands beside the older pieces, and replaces nothing of them.
    pub(crate) is_addition: bool,
    /// Its nodes that the older pieces' pod list did not cover when it came.
    pub(crate) uncovered: Vec<Name>,
}

/// A kind of thing that a piece holds. A newer piece replaces an older one's, kind by kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Nodes,
    /// Nomad's attributes and metadata, which its node list lacks.
    NodeDetails,
    /// What each node holds, as a total.
    Totals,
    Pods,
    Loads,
    PriorityClasses,
    RuntimeClasses,
    Namespaces,
    Budgets,
    /// One of the lists of [`Objects`](nodefit_core::Objects), by its position.
    Objects(usize),
    JobsManager,
    ArmadaScheduler,
    ArmadaExecutor,
    ArmadaServer,
    NomadJobs,
    /// Whole jobs, which the job list does not replace.
    NomadJobRules,
    NomadScheduler,
    CubeMaster,
    Cubelets,
}

impl Piece {
    /// A cluster from a link, a file or an older release's storage, whose pieces are not known.
    pub fn whole(id: String, name: &str, snapshot: Arc<Snapshot>) -> Self {
        Self { id, header: Header { files: vec![name.into()], has_pod_list: true, ..Header::default() }, snapshot }
    }

    pub fn name(&self) -> String {
        self.header.files.join(", ")
    }

    pub fn has_nodes(&self) -> bool {
        !self.snapshot.nodes().is_empty()
    }

    pub(super) fn has_all_pods(&self) -> bool {
        self.snapshot.facts().pod_list == Coverage::Complete
    }

    /// Whether its pods are the rows of `kubectl describe nodes`, which go with its totals.
    pub(super) fn is_description(&self) -> bool {
        self.snapshot.pods().first().is_some_and(|pod| pod.template.opaque)
    }

    /// Whether it is the output of the snapshot command or its like, even if that found no pod.
    pub(super) fn is_whole_snapshot(&self) -> bool {
        let contents = self.contents();
        let has_pods = contents.contains(&Content::Pods) && !self.is_description();
        let has_more = contents.contains(&Content::Namespaces) || contents.contains(&Content::PriorityClasses);
        self.has_nodes() && (has_pods || has_more)
    }

    pub(super) fn contents(&self) -> Vec<Content> {
        contents(&self.header, self.snapshot.nodes(), self.snapshot.pods(), self.snapshot.facts())
    }

    /// Whether this piece takes the place of that content of an older one.
    pub(super) fn replaces(&self, own: &[Content], older: &Self, content: Content) -> bool {
        if self.header.is_addition {
            return false;
        }
        let has = |content| own.contains(&content);
        match content {
            // Totals and pods are two accounts of what the nodes hold.
            Content::Pods => has(Content::Pods) || has(Content::Totals),
            // Jobs are inspected one at a time, and each adds to those before it.
            Content::NomadJobRules => false,
            Content::Totals => {
                has(Content::Totals)
                    || (has(Content::Pods) && older.is_description())
                    || (has(Content::Nodes) && self.snapshot.facts().tabular)
            }
            _ => has(content),
        }
    }

    /// Such as `3 nodes`. Totals have no words of their own while their nodes are listed.
    pub(super) fn describe(&self, content: Content, supplied: &[Content]) -> Option<String> {
        let facts = self.snapshot.facts();
        let counted = |what: &str, count| Some(Count { what: what.into(), count }.to_string());
        let nodes_are_listed = supplied.contains(&Content::Nodes);
        match content {
            Content::Nodes => counted("node", self.snapshot.nodes().len()),
            Content::NodeDetails => (!nodes_are_listed).then(|| "the nodes' attributes".into()),
            Content::Totals => (!nodes_are_listed).then(|| "the nodes' totals".into()),
            Content::Pods if facts.nomad.is_some() => counted("allocation", self.snapshot.pods().len()),
            Content::Pods => counted("pod", self.snapshot.pods().len()),
            Content::Loads => counted("usage reading", self.header.loads.len()),
            Content::PriorityClasses => counted("priority class", facts.priority_classes.len()),
            Content::RuntimeClasses => counted("runtime class", facts.runtime_classes.len()),
            Content::Namespaces => counted("namespace", facts.namespaces.len()),
            Content::Budgets => counted("disruption budget", facts.budgets.len()),
            Content::Objects(list) => {
                let (what, count) = facts.objects.counts()[list];
                counted(what, count)
            }
            Content::JobsManager => Some("the jobs manager's settings".into()),
            Content::ArmadaScheduler => Some("Armada's scheduler config".into()),
            Content::ArmadaExecutor => Some("Armada's executor config".into()),
            Content::ArmadaServer => Some("Armada's server config".into()),
            Content::NomadJobs => counted("job", facts.nomad.as_ref()?.jobs.len()),
            Content::NomadJobRules => Some("the jobs' constraints".into()),
            Content::NomadScheduler => Some("the scheduler's config".into()),
            Content::CubeMaster => Some("the master's config".into()),
            Content::Cubelets => counted("Cubelet config", facts.cube.as_ref()?.cubelets.len()),
        }
    }
}

/// Whether what was read has nothing to give to any cluster.
pub(crate) fn is_empty(header: &Header, read: &SnapshotBuilder) -> bool {
    contents(header, read.nodes(), read.pods(), &read.facts).is_empty()
}

fn contents(header: &Header, nodes: &[Arc<Node>], pods: &[Arc<Pod>], facts: &Facts) -> Vec<Content> {
    let (nomad, cube) = (facts.nomad.as_ref(), facts.cube.as_ref());
    let held = [
        (Content::Nodes, !nodes.is_empty()),
        (Content::NodeDetails, nodes.iter().any(|node| node.nomad.as_ref().is_some_and(|it| it.detailed))),
        (Content::Totals, nodes.iter().any(|node| node.usage != Usage::FromPods)),
        (Content::Pods, !pods.is_empty() || facts.pod_list != Coverage::Missing),
        (Content::Loads, !header.loads.is_empty()),
        (Content::PriorityClasses, !facts.priority_classes.is_empty()),
        (Content::RuntimeClasses, !facts.runtime_classes.is_empty()),
        (Content::Namespaces, !facts.namespaces.is_empty()),
        (Content::Budgets, !facts.budgets.is_empty()),
        (Content::JobsManager, facts.envelope.is_some()),
        (Content::ArmadaScheduler, facts.armada.as_ref().is_some_and(has_scheduler_settings)),
        (Content::ArmadaExecutor, facts.armada.as_ref().is_some_and(has_executor_settings)),
        (Content::ArmadaServer, facts.armada.as_ref().is_some_and(|it| it.server.is_some())),
        (Content::NomadJobs, nomad.is_some_and(|config| config.jobs.iter().any(|job| job.groups.is_empty()))),
        (Content::NomadJobRules, nomad.is_some_and(|config| config.jobs.iter().any(|job| !job.groups.is_empty()))),
        (Content::NomadScheduler, nomad.is_some_and(|config| config.preempting.is_some())),
        (Content::CubeMaster, cube.is_some_and(|config| config.master.is_some())),
        (Content::Cubelets, cube.is_some_and(|config| !config.cubelets.is_empty())),
    ];
    let mut contents = Vec::new();
    for (content, is_held) in held {
        if is_held {
            contents.push(content);
        }
    }
    for (list, (_, count)) in facts.objects.counts().into_iter().enumerate() {
        if count > 0 {
            contents.push(Content::Objects(list));
        }
    }
    contents
}

fn has_scheduler_settings(config: &ArmadaConfig) -> bool {
    !config.lacks_scheduler
}

/// Storage version 5 kept only the minimum.
fn has_executor_settings(config: &ArmadaConfig) -> bool {
    config.executor.is_some() || config.non_armada_minimum != ArmadaConfig::default().non_armada_minimum
}
