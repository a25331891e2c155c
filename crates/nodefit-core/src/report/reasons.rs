//! Why nodes refuse a workload. Each (node, resource, code) is kept once, in first-seen order.

use std::rc::Rc;

use serde::Serialize;

use super::Gate;
use crate::model::unit_of_quota;
use crate::{Name, Platform};

/// How many nodes people are shown.
const SHOWN_NODES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    /// The node would be short even if it were empty.
    TooSmall,
    /// The workload's own replicas have filled the node.
    Full,
    OverCommitted,
    HeldByJob,
    HeldByNonPreemptible,
    LoadGuard,
    CountCap,
    PoolExhausted,
    NotReady,
    Cordoned,
    Taint,
    Selector,
    HostPort,
    Spread,
    /// The node lacks a label that a spread or uniformity rule needs.
    MissingLabel,
    PodAffinity,
    PodAntiAffinity,
    /// A running pod's anti-affinity keeps the workload away.
    ExistingAntiAffinity,
    DomainLimit,
    /// No one value of a gang's uniformity label has room for all members.
    Uniformity,
    TasksPerNode,
    /// The platform refuses the request before it looks at any node.
    Rejected,
    /// The API server's validation refuses the manifest.
    Invalid,
    LimitRange,
    Quota,
    /// The node runs another operating system, or lacks a feature that the pod needs.
    NodeFeature,
    /// The node shares its GPUs in a way that gives a container only one.
    SharedGpu,
    /// A claim is missing or cannot be bound, whatever the node.
    VolumeClaim,
    /// The claim's volume is somewhere else.
    VolumeLocation,
    /// No volume is free or can be made for the claim on this node.
    NoVolume,
    AttachLimit,
    /// Another pod has the ReadWriteOncePod claim.
    VolumeInUse,
    /// A claim, its template or its class is missing, or a selector fails.
    DeviceClaim,
    /// The node would lack the devices even if it were empty.
    NoDevice,
    DevicesTaken,
}

impl Code {
    /// What is wrong with a node, to follow "3 nodes:".
    pub fn label(self) -> &'static str {
        match self {
            Self::TooSmall => "too small",
            Self::Full => "filled by this workload",
            Self::OverCommitted => "over-committed",
            Self::HeldByJob => "held by a job",
            Self::HeldByNonPreemptible => "held by non-preemptible work",
            Self::LoadGuard => "refused by a load guard",
            Self::CountCap => "at the count cap",
            Self::PoolExhausted => "shared pool exhausted",
            Self::NotReady => "not ready",
            Self::Cordoned => "cordoned",
            Self::Taint => "taint not tolerated",
            Self::Selector => "not selected",
            Self::HostPort => "host port in use",
            Self::Spread => "topology spread limit",
            Self::MissingLabel => "topology label missing",
            Self::PodAffinity => "pod affinity not met",
            Self::PodAntiAffinity => "pod anti-affinity",
            Self::ExistingAntiAffinity => "a running pod's anti-affinity",
            Self::DomainLimit => "distinct hosts or property limit",
            Self::Uniformity => "no one domain holds the whole gang",
            Self::TasksPerNode => "too few nodes hold their share of tasks",
            Self::Rejected => "rejected by the platform",
            Self::Invalid => "invalid manifest",
            Self::LimitRange => "refused by a limit range",
            Self::Quota => "refused by a quota",
            Self::NodeFeature => "node unsuitable",
            Self::SharedGpu => "shared, one unit to a container",
            Self::VolumeClaim => "volume claim not bound",
            Self::VolumeLocation => "volume elsewhere",
            Self::NoVolume => "no volume available",
            Self::AttachLimit => "attach limit reached",
            Self::VolumeInUse => "volume in use by another pod",
            Self::DeviceClaim => "resource claim not allocated",
            Self::NoDevice => "no matching devices",
            Self::DevicesTaken => "matching devices taken",
        }
    }

    /// For a refusal by volumes or devices: whether more of them would mend it.
    pub(crate) fn is_lack_of_claimed_room(self) -> bool {
        matches!(self, Self::AttachLimit | Self::NoDevice | Self::DevicesTaken)
    }

    pub(crate) fn gate(self) -> Gate {
        match self {
            Self::Rejected | Self::Invalid => Gate::Admission,
            Self::LimitRange => Gate::LimitRange,
            Self::Quota => Gate::Quota,
            Self::VolumeClaim | Self::VolumeLocation | Self::NoVolume | Self::AttachLimit | Self::VolumeInUse => {
                Gate::Volumes
            }
            Self::DeviceClaim | Self::NoDevice | Self::DevicesTaken => Gate::Devices,
            _ => Gate::Nodes,
        }
    }
}

/// The amounts are null for a reason that is not about a resource.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reason {
    pub code: Code,
    pub resource: Option<Name>,
    pub needed: Option<i64>,
    pub available: Option<i64>,
    pub missing: Option<i64>,
    /// The taint, label or rule at fault.
    pub detail: Option<Name>,
}

impl Reason {
    pub fn rule(code: Code, detail: Option<Name>) -> Self {
        Self { code, resource: None, needed: None, available: None, missing: None, detail }
    }

    pub fn shortage(code: Code, resource: Name, needed: i64, available: i64) -> Self {
        let available = available.max(0);
        let missing = Some(needed.saturating_sub(available).max(0));
        Self { code, resource: Some(resource), needed: Some(needed), available: Some(available), missing, detail: None }
    }

    /// For people: "memory over-committed: needs 8Gi, 4Gi available, 4Gi missing".
    pub fn describe(&self, platform: Platform) -> String {
        let label = label(self.code, self.resource.as_ref(), platform);
        match (&self.resource, self.needed, self.available, self.missing, &self.detail) {
            (Some(resource), Some(needed), Some(available), Some(missing), detail) => {
                let unit = if self.code == Code::Quota { unit_of_quota(resource) } else { resource };
                let [needed, available, missing] =
                    [needed, available, missing].map(|amount| platform.show(unit, amount));
                let detail = detail.as_ref().map(|detail| format!(" ({detail})")).unwrap_or_default();
                format!("{label}: needs {needed}, {available} available, {missing} missing{detail}")
            }
            (.., Some(detail)) => format!("{label}: {detail}"),
            _ => label,
        }
    }
}

fn label(code: Code, resource: Option<&Name>, platform: Platform) -> String {
    match resource {
        // A quota's key is no node's resource, though `pods` is the name of both.
        Some(key) if code == Code::Quota => format!("{key} {}", code.label()),
        Some(resource) => format!("{} {}", platform.resource_name(resource), code.label()),
        None => code.label().to_owned(),
    }
}

/// The reasons of one attempt to place a workload, however many plans it tries.
#[derive(Clone, Debug, Default)]
pub struct ReasonSet {
    names: Rc<[Name]>,
    main: Option<Reason>,
    entries: Vec<Entry>,
    /// Each node's newest entry. A node has few, so finding a repeat takes constant time.
    newest: Vec<Option<u32>>,
}

#[derive(Clone, Debug)]
struct Entry {
    node: u32,
    previous: Option<u32>,
    reason: Reason,
}

impl ReasonSet {
    /// Nodes are known by their position in `names`.
    pub fn new(names: Rc<[Name]>) -> Self {
        Self { main: None, entries: Vec::with_capacity(names.len()), newest: vec![None; names.len()], names }
    }

    /// Records a reason unless the node has one with that resource and code, or is not one of the set's.
    pub fn insert(&mut self, node: usize, reason: Reason) {
        let Some(newest) = self.newest.get_mut(node) else { return };
        let is_repeat = |known: &Entry| known.reason.code == reason.code && known.reason.resource == reason.resource;
        if !chain(&self.entries, *newest).any(is_repeat) {
            let previous = newest.replace(self.entries.len() as u32);
            self.entries.push(Entry { node: node as u32, previous, reason });
        }
    }

    /// Records what blocks the workload as a whole, and clears the nodes' reasons.
    pub fn set_main(&mut self, reason: Reason) {
        *self = Self { main: Some(reason), ..Self::new(self.names.clone()) };
    }

    pub fn main(&self) -> Option<&Reason> {
        self.main.as_ref()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// In first-seen order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Reason)> {
        self.entries.iter().map(|entry| (entry.node as usize, &entry.reason))
    }

    pub(crate) fn of_node(&self, node: usize) -> Vec<Reason> {
        let newest_first = chain(&self.entries, self.newest.get(node).copied().flatten());
        let mut reasons: Vec<_> = newest_first.map(|entry| entry.reason.clone()).collect();
        reasons.reverse();
        reasons
    }

    /// What people are shown.
    pub fn digest(&self) -> ReasonDigest {
        let mut digest = ReasonDigest { main: self.main.clone(), ..ReasonDigest::default() };
        let mut is_shown = Vec::with_capacity(self.entries.len());
        for entry in &self.entries {
            let shown = entry.previous.map_or(digest.nodes.len() < SHOWN_NODES, |previous| is_shown[previous as usize]);
            is_shown.push(shown);
            count(&mut digest.tally, &entry.reason);
            if !shown {
                count(&mut digest.omitted, &entry.reason);
            } else if entry.previous.is_none() {
                let node = entry.node as usize;
                digest.nodes.push(NodeReasons { name: self.names[node].clone(), reasons: self.of_node(node) });
            }
        }
        digest.omitted_nodes = self.newest.iter().flatten().count() - digest.nodes.len();
        digest
    }
}

fn chain(entries: &[Entry], newest: Option<u32>) -> impl Iterator<Item = &Entry> {
    let entry = |at: u32| &entries[at as usize];
    std::iter::successors(newest.map(entry), move |newer| newer.previous.map(entry))
}

fn count(tallies: &mut Vec<Tally>, reason: &Reason) {
    match tallies.iter_mut().find(|tally| tally.code == reason.code && tally.resource == reason.resource) {
        Some(tally) => tally.nodes += 1,
        None => tallies.push(Tally { code: reason.code, resource: reason.resource.clone(), nodes: 1 }),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ReasonDigest {
    /// What blocks the workload as a whole.
    pub main: Option<Reason>,
    /// Over all nodes, in first-seen order.
    pub tally: Vec<Tally>,
    /// The first 50 nodes that have a reason.
    pub nodes: Vec<NodeReasons>,
    /// The reasons of the other nodes.
    pub omitted: Vec<Tally>,
    pub omitted_nodes: usize,
}

impl ReasonDigest {
    /// The reason found on most nodes; the first seen wins a tie.
    pub fn commonest(&self) -> Option<&Tally> {
        self.tally.iter().rev().max_by_key(|tally| tally.nodes)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tally {
    pub code: Code,
    pub resource: Option<Name>,
    pub nodes: usize,
}

impl Tally {
    /// For people: "memory over-committed".
    pub fn label(&self, platform: Platform) -> String {
        label(self.code, self.resource.as_ref(), platform)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NodeReasons {
    pub name: Name,
    pub reasons: Vec<Reason>,
}
