//! Finds an object by name, among the snapshot's and those that come with the manifests.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dynamic_resources::Inventory;
use super::kubelet::OS_LABEL;
use super::volumes::StorageIndex;
use crate::Name;
use crate::cluster::positions;
use crate::framework::Additions;
use crate::model::{Facts, LimitRange, Namespace, Node, Objects, Pod, ResourceQuota, SelectorEvaluator, Snapshot};
use crate::scenario::{Assumption, Edit, Scenario, ScenarioError, Workload};

/// By what was looked for, and the name that it was looked for under.
type FoundPods = FxHashMap<(&'static str, Name), Option<Arc<Pod>>>;
type PodSearch<'a> = dyn Fn(&[Arc<Pod>]) -> Option<&Arc<Pod>> + 'a;

/// A namespace and a name.
pub(super) type Key = (Name, Name);

/// What is worked out once for a snapshot, each part when it is first needed.
pub(crate) struct SnapshotIndex {
    snapshot: Arc<Snapshot>,
    selectors: Option<SelectorEvaluator>,
    policies: OnceCell<FxHashMap<Name, Policies>>,
    nodes: OnceCell<FxHashMap<Name, usize>>,
    has_linux_and_windows: OnceCell<bool>,
    release: OnceCell<Option<u16>>,
    storage: OnceCell<StorageIndex>,
    devices: OnceCell<Inventory>,
    /// By what was looked for. Admission runs many times for one slider's move, and must not read every pod each time.
    found_pods: RefCell<FoundPods>,
}

/// One namespace's objects, by their positions in the snapshot.
#[derive(Default)]
struct Policies {
    namespace: Option<usize>,
    limit_ranges: Vec<usize>,
    quotas: Vec<usize>,
}

impl SnapshotIndex {
    pub(crate) fn new(snapshot: Arc<Snapshot>, selectors: Option<SelectorEvaluator>) -> Rc<Self> {
        let (policies, nodes, has_linux_and_windows, release, storage, devices, found_pods) = Default::default();
        Rc::new(Self {
            snapshot,
            selectors,
            policies,
            nodes,
            has_linux_and_windows,
            release,
            storage,
            devices,
            found_pods,
        })
    }

    pub(crate) fn selectors(&self) -> Option<SelectorEvaluator> {
        self.selectors
    }

    fn policies(&self, namespace: &str) -> Option<&Policies> {
        let by_namespace = self.policies.get_or_init(|| {
            let facts = self.snapshot.facts();
            let mut by_namespace = FxHashMap::<Name, Policies>::default();
            for (position, namespace) in facts.namespaces.iter().enumerate() {
                by_namespace.entry(namespace.name.clone()).or_default().namespace = Some(position);
            }
            for (position, range) in facts.objects.limit_ranges.iter().enumerate() {
                by_namespace.entry(range.namespace.clone()).or_default().limit_ranges.push(position);
            }
            for (position, quota) in facts.objects.quotas.iter().enumerate() {
                by_namespace.entry(quota.namespace.clone()).or_default().quotas.push(position);
            }
            by_namespace
        });
        by_namespace.get(namespace)
    }
}

/// The objects that one scenario meets.
pub(crate) struct Lookup {
    index: Rc<SnapshotIndex>,
    pub additions: Additions,
}

impl Lookup {
    pub(crate) fn new(index: &Rc<SnapshotIndex>, scenario: &Scenario) -> Result<Rc<Self>, ScenarioError> {
        let mut added = Objects::default();
        for workload in &scenario.workloads {
            added.extend(&workload.objects);
        }
        added.drop_repeats();
        for edit in &scenario.edits {
            if let Edit::SetQuota { quota, key, hard } = edit {
                set_quota(&mut added, &index.snapshot.facts().objects, quota, key, *hard)?;
            }
        }
        let additions = Additions { objects: Rc::new(added), assumptions: scenario.assumptions.clone() };
        Ok(Rc::new(Self { index: index.clone(), additions }))
    }

    pub(crate) fn snapshot(&self) -> &Arc<Snapshot> {
        &self.index.snapshot
    }

    pub(super) fn facts(&self) -> &Facts {
        self.index.snapshot.facts()
    }

    /// The snapshot's objects.
    pub(super) fn listed(&self) -> &Objects {
        &self.facts().objects
    }

    /// The manifests' objects.
    pub(super) fn added(&self) -> &Objects {
        &self.additions.objects
    }

    pub(super) fn assumes(&self, assumption: Assumption) -> bool {
        self.additions.assumptions.contains(&assumption)
    }

    /// As the snapshot has it.
    pub(super) fn node(&self, name: &Name) -> Option<&Node> {
        let nodes = self.snapshot().nodes();
        let by_name = self.index.nodes.get_or_init(|| positions(nodes.iter().map(|node| &node.name)));
        Some(&nodes[*by_name.get(name)?])
    }

    pub(super) fn has_linux_and_windows(&self) -> bool {
        let has =
            |os: &str| self.snapshot().nodes().iter().any(|node| node.labels.get(OS_LABEL).is_some_and(|it| it == os));
        *self.index.has_linux_and_windows.get_or_init(|| has("windows") && has("linux"))
    }

    /// The control plane is at least as new as its newest node.
    pub(crate) fn release(&self) -> Option<u16> {
        *self.index.release.get_or_init(|| self.snapshot().nodes().iter().filter_map(|node| node.release).max())
    }

    pub(super) fn storage(&self) -> &StorageIndex {
        self.index.storage.get_or_init(|| StorageIndex::new(self.snapshot()))
    }

    pub(super) fn inventory(&self) -> &Inventory {
        self.index.devices.get_or_init(|| Inventory::new(self.snapshot().clone(), self.index.selectors))
    }

    /// Applying a Namespace keeps the labels and annotations that the manifest does not name, so both count.
    pub(super) fn namespaces_of<'a>(&'a self, workload: &'a Workload) -> impl Iterator<Item = &'a Namespace> {
        let name = &workload.template.namespace;
        let position = self.index.policies(name).and_then(|policies| policies.namespace);
        let own = workload.own_namespace.iter().filter(move |own| own.name == *name);
        own.chain(position.map(|position| &self.facts().namespaces[position]))
    }

    /// One in the manifests takes the place of the snapshot's of the same name.
    pub(super) fn limit_ranges(&self, namespace: &str) -> Vec<&LimitRange> {
        let mut ranges: Vec<_> =
            self.added().limit_ranges.iter().filter(|range| range.namespace == namespace).collect();
        for &position in self.index.policies(namespace).map_or(&[][..], |policies| &policies.limit_ranges) {
            let listed = &self.listed().limit_ranges[position];
            if ranges.iter().all(|range| range.name != listed.name) {
                ranges.push(listed);
            }
        }
        ranges
    }

    /// One in the manifests takes the place of the snapshot's of the same name, and keeps what that has used.
    pub(super) fn quotas(&self, namespace: &str) -> Vec<ResourceQuota> {
        let mut quotas: Vec<_> =
            self.added().quotas.iter().filter(|quota| quota.namespace == namespace).cloned().collect();
        for &position in self.index.policies(namespace).map_or(&[][..], |policies| &policies.quotas) {
            let listed = &self.listed().quotas[position];
            let Some(newer) = quotas.iter_mut().find(|quota| quota.name == listed.name) else {
                quotas.push(listed.clone());
                continue;
            };
            for item in &mut newer.items {
                item.used = listed.items.iter().find(|old| old.key == item.key).and_then(|old| old.used).or(item.used);
            }
        }
        quotas
    }

    /// `search` runs once for each `purpose` and `name`.
    pub(super) fn find_pod(&self, purpose: &'static str, name: &Name, search: &PodSearch<'_>) -> Option<Arc<Pod>> {
        let mut found = self.index.found_pods.borrow_mut();
        found.entry((purpose, name.clone())).or_insert_with(|| search(self.snapshot().pods()).cloned()).clone()
    }
}

/// Puts the quota, with its new limit, among the added objects.
fn set_quota(added: &mut Objects, listed: &Objects, path: &Name, key: &Name, hard: i64) -> Result<(), ScenarioError> {
    let (namespace, name) = path.split_once('/').unwrap_or(("default", path));
    let is_it = |quota: &ResourceQuota| quota.namespace == namespace && quota.name == name;
    if !added.quotas.iter().any(is_it) {
        added.quotas.extend(listed.quotas.iter().find(|quota| is_it(quota)).cloned());
    }
    let mut items = added.quotas.iter_mut().filter(|quota| is_it(quota)).flat_map(|quota| &mut quota.items);
    let item =
        items.find(|item| item.key == *key).ok_or_else(|| ScenarioError::UnknownQuota(path.clone(), key.clone()))?;
    item.hard = hard.max(0);
    Ok(())
}
