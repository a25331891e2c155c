//! Every cache in the engine, with the key of each. A slider's move changes one value, and these keep the rest.
//!
//! A key must hold all that its value depends on, apart from what the cache belongs to: a cluster, or a snapshot.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::allocators::Allocators;
use super::inter_pod::InterPodState;
use super::static_filter::StaticFilter;
use super::topology_counter::Eligibility;
use super::{EvictablePods, ResourceLedger};
use crate::Name;
use crate::cluster::{Cluster, Domains, Requested, Target};
use crate::framework::{Additions, AllocatorBasis, EligibilityKey, ProfileKey};
use crate::model::{Kind, NodeRules, Template};
use crate::prices::Prices;
use crate::report::{Amounts, ContainerRequests, Verdict};
use crate::scenario::{Edit, Policy, Pricing, Protection, Scenario, ScenarioError, SharedPool};

/// A cluster, with what has been worked out about it. An edited cluster starts afresh.
pub(crate) struct CachedCluster {
    cluster: Cluster,
    /// By resource.
    pub(super) requested: Lru<Name, Requested>,
    /// By topology key.
    pub(super) domains: Lru<Option<Name>, Domains>,
    pub(super) ledgers: Lru<LedgerKey, ResourceLedger>,
    pub(super) static_filters: Lru<StaticFilterKey, StaticFilter>,
    /// By a spread's topology key, the labels that it requires, and its rules.
    pub(super) eligibilities: Lru<(Option<Name>, Vec<Name>, EligibilityKey), Eligibility>,
    pub(super) inter_pod_states: Lru<InterPodKey, InterPodState>,
    /// Each template's.
    pub(super) preemption_priorities: Lru<PreemptionKey, Vec<i32>>,
    pub(super) evictable_pods: Lru<EvictableKey, EvictablePods>,
    /// What those pods hold on each node.
    pub(super) evictable_room: Lru<EvictableRoomKey, Vec<i64>>,
    /// For each template, the disruption budgets that cover its pods.
    pub(super) disruption_budgets: Lru<(), Vec<Vec<usize>>>,
    pub(super) charged: Lru<ObjectsKey, RefCell<ChargedToPods>>,
    pub(super) allocators: Lru<AllocatorsKey, Allocators>,
    pub(super) knows_all_pods: Lru<AssumesEmpty, bool>,
}

impl CachedCluster {
    pub(crate) fn new(cluster: Cluster) -> Rc<Self> {
        Rc::new(Self {
            cluster,
            requested: Lru::new(32),
            domains: Lru::new(16),
            // Each stop of a ratio's slider adds one, which is half a megabyte on the largest cluster.
            ledgers: Lru::new(12),
            static_filters: Lru::new(32),
            eligibilities: Lru::new(32),
            inter_pod_states: Lru::new(128),
            preemption_priorities: Lru::new(3),
            evictable_pods: Lru::new(6),
            evictable_room: Lru::new(32),
            disruption_budgets: Lru::new(1),
            charged: Lru::new(3),
            allocators: Lru::new(8),
            knows_all_pods: Lru::new(2),
        })
    }
}

impl Deref for CachedCluster {
    type Target = Cluster;

    fn deref(&self) -> &Cluster {
        &self.cluster
    }
}

/// The scenario takes nodes whose usage is not given to hold nothing.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct AssumesEmpty(pub bool);

#[derive(Clone, PartialEq)]
pub(super) struct LedgerKey {
    pub resource: Name,
    pub assumes_empty: AssumesEmpty,
    pub policy: Policy,
    pub profile: ProfileKey,
}

#[derive(Clone, PartialEq)]
pub(super) struct StaticFilterKey {
    pub profile: ProfileKey,
    pub rules: NodeRules,
}

#[derive(Clone, PartialEq)]
pub(super) struct InterPodKey {
    pub template: Arc<Template>,
    pub assumes_neighbours: bool,
    pub profile: ProfileKey,
}

#[derive(Clone, PartialEq)]
pub(super) struct PreemptionKey {
    pub profile: ProfileKey,
    pub protect: Protection,
}

#[derive(Clone, PartialEq)]
pub(super) enum EvictableKey {
    Jobs,
    Below { priority: i32, preemption: PreemptionKey },
}

#[derive(Clone, PartialEq)]
pub(super) struct EvictableRoomKey {
    pub resource: Name,
    pub pods: EvictableKey,
}

#[derive(Clone, PartialEq)]
pub(super) struct ObjectsKey {
    pub profile: ProfileKey,
    pub additions: Additions,
}

#[derive(Clone, PartialEq)]
pub(super) struct AllocatorsKey {
    pub objects: ObjectsKey,
    pub basis: AllocatorBasis,
    pub without: Option<EvictableKey>,
}

/// By namespace and then by budget, what a cluster's pods are charged. A namespace is added when it is first needed.
pub(super) type ChargedToPods = FxHashMap<Name, FxHashMap<Name, i64>>;

/// What is remembered about whole questions on one snapshot. `Edited` is the layer above's edited cluster.
pub(crate) struct QuestionCache<Edited> {
    /// Clusters with only a resized workload's pods taken out. An answer needs one.
    pub resized: Rc<Lru<EditsKey, Edited>>,
    /// Clusters after edits. An answer needs three: under its policy, under today's, and once rolled out.
    pub edited: Rc<Lru<EditsKey, Edited>>,
    pub targets: Rc<Lru<TargetKey, Result<Target, ScenarioError>>>,
    /// Today's answers stay the same while a ratio's slider moves.
    pub verdicts_today: Rc<Lru<Scenario, Result<Verdict, ScenarioError>>>,
    /// Whether a Pending pod would fit as it is, which its scheduler has denied.
    pub pending_fits: Rc<Lru<Scenario, bool>>,
    pub requests_today: Rc<Lru<Scenario, Option<LoweredRequests>>>,
    /// The key also says whether there is a catalogue yet.
    pub prices: Rc<Lru<(Pricing, bool), Prices>>,
}

type LoweredRequests = (Amounts, Vec<ContainerRequests>);

impl<Edited> QuestionCache<Edited> {
    pub(crate) fn new() -> Self {
        Self {
            resized: Rc::new(Lru::new(2)),
            edited: Rc::new(Lru::new(3)),
            targets: Rc::new(Lru::new(64)),
            verdicts_today: Rc::new(Lru::new(2)),
            pending_fits: Rc::new(Lru::new(2)),
            requests_today: Rc::new(Lru::new(1)),
            prices: Rc::new(Lru::new(2)),
        }
    }

    /// For work on the user's own question.
    pub(crate) fn sharing_all(&self) -> Self {
        Self {
            verdicts_today: self.verdicts_today.clone(),
            pending_fits: self.pending_fits.clone(),
            requests_today: self.requests_today.clone(),
            ..self.sharing_edits()
        }
    }

    /// For a search that keeps the user's edits, and so can use the same edited clusters.
    pub(crate) fn sharing_edits(&self) -> Self {
        Self { resized: self.resized.clone(), edited: self.edited.clone(), ..self.for_other_edits() }
    }

    /// For a search whose edits must not push the user's out. An edited cluster is large, so it keeps only one.
    pub(crate) fn for_other_edits(&self) -> Self {
        let (resized, edited) = (Rc::new(Lru::new(1)), Rc::new(Lru::new(1)));
        Self { resized, edited, targets: self.targets.clone(), prices: self.prices.clone(), ..Self::new() }
    }
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct EditsKey {
    pub edits: Vec<Edit>,
    /// The running workloads that the scenario's workloads replace.
    pub replaced: Vec<Target>,
    /// These decide where displaced pods go. With no edits they are left at their defaults.
    pub policy: Policy,
    pub assumes_empty: bool,
    pub pools: Vec<SharedPool>,
    pub protect: Protection,
    pub additions: Additions,
}

#[derive(Clone, PartialEq)]
pub(crate) struct TargetKey {
    /// As `namespace/name`.
    pub workload: Name,
    pub kind: Kind,
}

/// Keeps the most recently used values. Only this file can make one, which keeps all caches here.
pub(crate) struct Lru<K, V> {
    /// The most recently used is last.
    entries: RefCell<Vec<(K, Rc<V>)>>,
    capacity: usize,
}

impl<K: PartialEq + Clone, V> Lru<K, V> {
    fn new(capacity: usize) -> Self {
        Self { entries: RefCell::default(), capacity }
    }

    pub(crate) fn get(&self, key: &K) -> Option<Rc<V>> {
        let mut entries = self.entries.borrow_mut();
        let position = entries.iter().rposition(|(known, _)| known == key)?;
        let entry = entries.remove(position);
        let value = entry.1.clone();
        entries.push(entry);
        Some(value)
    }

    pub(crate) fn put(&self, key: K, value: V) -> Rc<V> {
        self.make_room();
        let value = Rc::new(value);
        self.entries.borrow_mut().push((key, value.clone()));
        value
    }

    /// Drops the oldest entry if the cache is full. Before a large value is made, that lets it reuse the memory.
    pub(crate) fn make_room(&self) {
        let mut entries = self.entries.borrow_mut();
        if entries.len() >= self.capacity {
            entries.remove(0);
        }
    }

    pub(crate) fn get_or(&self, key: &K, make: impl FnOnce() -> V) -> Rc<V> {
        self.get(key).unwrap_or_else(|| self.put(key.clone(), make()))
    }
}
