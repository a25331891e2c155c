use std::rc::Rc;
use std::sync::Arc;

use super::cache::{AssumesEmpty, LedgerKey, ObjectsKey};
use super::{CachedCluster, PodGroup, ResourceLedger};
use crate::Name;
use crate::amount::{CPU, MEMORY, PODS, Resources};
use crate::cluster::{Domains, Requested};
use crate::framework::Profile;
use crate::model::{Coverage, Node, Snapshot, Usage};
use crate::scenario::{Policy, Scenario};

/// Rounding in a node's stated totals can leave this much memory that no listed pod accounts for.
const ROUNDING_BYTES: i64 = 1024;

/// A cluster under one scenario and one platform's profile, with the ledgers of the resources in question.
#[derive(Clone)]
pub(crate) struct SchedulingContext {
    pub snapshot: Arc<Snapshot>,
    pub scenario: Rc<Scenario>,
    pub profile: Rc<Profile>,
    pub cluster: Rc<CachedCluster>,
    /// A ledger's position is called its column. CPU and memory come first. It is empty until [`Self::for_groups`].
    pub ledgers: Vec<Rc<ResourceLedger>>,
    /// The resources that budgets have and nodes do not.
    pub floating_resources: Rc<[Name]>,
    /// Whether simulations keep track of volumes and devices, which is only done when some group needs them.
    pub tracks_claims: bool,
    /// The cluster before any edit, which is what a budget's stated use is about.
    pub untouched: Rc<CachedCluster>,
}

impl SchedulingContext {
    pub(crate) fn new(
        snapshot: Arc<Snapshot>,
        cluster: Rc<CachedCluster>,
        profile: Profile,
        scenario: Rc<Scenario>,
    ) -> Self {
        Self {
            snapshot,
            scenario,
            floating_resources: profile.floating_resources().into(),
            profile: Rc::new(profile),
            untouched: cluster.clone(),
            cluster,
            ledgers: Vec::new(),
            tracks_claims: false,
        }
    }

    /// The same scenario on another cluster.
    pub(crate) fn on(&self, cluster: Rc<CachedCluster>) -> Self {
        Self { cluster, ledgers: Vec::new(), ..self.clone() }
    }

    /// The same, with a ledger for each resource that the groups take from nodes.
    pub(crate) fn for_groups(&self, groups: &[PodGroup]) -> Self {
        let mut resources = Resources::cpu_memory(0, 0);
        for group in groups {
            for ordered in group.capacity.iter() {
                resources.set(&ordered.constraint.resource, 0);
            }
        }
        let ledgers = resources.iter().map(|(name, _)| self.ledger(name)).collect();
        Self { ledgers, tracks_claims: groups.iter().any(|group| group.has_claims), ..self.clone() }
    }

    pub(crate) fn column(&self, resource: &str) -> Option<usize> {
        self.ledgers.iter().position(|ledger| ledger.resource == resource)
    }

    pub(crate) fn ledger(&self, resource: &Name) -> Rc<ResourceLedger> {
        let mut policy = self.scenario.policy.clone();
        // One ratio's slider leaves the other resources' ledgers as they are.
        if self.profile.ledger.has_plain_ratios() {
            if resource != CPU {
                policy.cpu_ratio = None;
            }
            if resource != MEMORY {
                policy.memory_ratio = None;
            }
        }
        self.ledger_under(policy, resource)
    }

    fn ledger_under(&self, policy: Policy, resource: &Name) -> Rc<ResourceLedger> {
        let assumes_empty = AssumesEmpty(self.scenario.empty);
        let key = LedgerKey { resource: resource.clone(), assumes_empty, policy, profile: self.profile.key.clone() };
        self.cluster.ledgers.get_or(&key, || {
            let policy = &key.policy;
            // With one ratio on every node, scaling the ledger that has none is quicker than reading each node again.
            if let Some(ratio) = policy.cpu_ratio.or(policy.memory_ratio)
                && policy.groups.is_empty()
                && self.profile.ledger.has_plain_ratios()
            {
                let without_ratio = Policy { cpu_ratio: None, memory_ratio: None, ..policy.clone() };
                return self.ledger_under(without_ratio, resource).at_ratio(ratio);
            }
            ResourceLedger::new(self, policy, resource)
        })
    }

    pub(super) fn requested(&self, resource: &Name) -> Rc<Requested> {
        self.cluster.requested.get_or(resource, || Requested::new(&self.cluster, resource))
    }

    /// With no key, each node is its own domain.
    pub(super) fn domains(&self, topology_key: Option<&Name>) -> Rc<Domains> {
        self.cluster.domains.get_or(&topology_key.cloned(), || Domains::new(&self.cluster.nodes, topology_key))
    }

    pub(super) fn objects_key(&self) -> ObjectsKey {
        ObjectsKey { profile: self.profile.key.clone(), additions: self.profile.additions.clone() }
    }

    /// Whether the snapshot lists every pod on this node.
    pub(crate) fn knows_pods_of(&self, node: &Node, unlisted: &Resources) -> bool {
        let pod_list = self.snapshot.facts().pod_list;
        if pod_list == Coverage::Complete {
            return true;
        }
        match node.usage {
            Usage::FromPods => self.scenario.empty && pod_list == Coverage::Missing,
            Usage::Reported => unlisted.iter().all(|(resource, amount)| match resource.as_str() {
                // A count of pods may include finished ones.
                PODS => true,
                MEMORY => amount <= ROUNDING_BYTES,
                _ => amount == 0,
            }),
            Usage::AtLeast => false,
        }
    }

    /// Whether every pod's labels, ports and rules are in the snapshot.
    pub(crate) fn knows_all_pods(&self) -> bool {
        let cluster = &self.cluster;
        *cluster.knows_all_pods.get_or(&AssumesEmpty(self.scenario.empty), || {
            let mut nodes = cluster.nodes.iter().zip(&cluster.unlisted);
            !cluster.has_opaque && nodes.all(|(node, unlisted)| self.knows_pods_of(node, unlisted))
        })
    }
}
