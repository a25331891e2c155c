//! Which devices are taken part-way through a placement, and whether a node can serve a replica's claims.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use super::has_claims;
use super::inventory::Matcher;
use super::needs::Needs;
use super::search::{Search, Wanted};
use crate::Name;
use crate::cluster::Cluster;
use crate::framework::{
    Allocator, AllocatorBasis, ClaimFilter, Coupling, Limit, NextReplica, Origin, Refusal, Replica,
};
use crate::model::{Claim, Node, NodeTerm, Phase, Pod, Selected};
use crate::plugins::layered::Layered;
use crate::plugins::lookup::{Key, Lookup};
use crate::report::Code;
use crate::scenario::Assumption;

const CANNOT_ALLOCATE: &str = "cannot allocate all claims";
const ELSEWHERE: &str = "resourceclaim not available on the node";

/// A device's position in the inventory. A node that a what-if adds has devices of its own like its model's, and
/// those have the node's position too.
type Slot = (usize, Option<usize>);

#[derive(Clone)]
pub(super) struct DeviceState {
    lookup: Rc<Lookup>,
    nodes: Rc<[Arc<Node>]>,
    is_hopeful: bool,
    taken: Layered<Slot, ()>,
    /// By shared claim. All of one pod's own claims are together under [`key_of_pod`].
    allocations: Layered<Key, Allocation>,
}

#[derive(Clone, Default)]
struct Allocation {
    slots: Vec<Slot>,
    /// A node must meet one term of each list.
    reach: Vec<Vec<NodeTerm>>,
    /// The devices are given back when the last of these pods goes.
    pods: u32,
}

/// No claim's name has a space in it.
fn key_of_pod(namespace: &Name, pod: &str) -> Key {
    (namespace.clone(), format_smolstr!("pod {pod}"))
}

/// The allocations that a running pod may have a part in.
fn keys_of(pod: &Pod) -> impl Iterator<Item = Key> {
    let namespace = &pod.template.namespace;
    let shared = pod.claims.iter().filter_map(|claim| match claim {
        Claim::Devices(name) => Some((namespace.clone(), name.clone())),
        _ => None,
    });
    shared.chain([key_of_pod(namespace, &pod.name)])
}

impl DeviceState {
    pub(super) fn new(lookup: Rc<Lookup>, cluster: &Cluster, basis: AllocatorBasis) -> Self {
        let is_hopeful = basis.is_hopeful || lookup.assumes(Assumption::Devices);
        let allocations = if basis.is_empty { FxHashMap::default() } else { running_allocations(&lookup, cluster) };
        let mut state = Self {
            lookup,
            nodes: cluster.nodes.as_slice().into(),
            is_hopeful,
            taken: Layered::default(),
            allocations: Layered::default(),
        };
        for (key, allocation) in allocations {
            for &slot in &allocation.slots {
                state.taken.insert(slot, ());
            }
            state.allocations.insert(key, allocation);
        }
        state.taken.share();
        state.allocations.share();
        state
    }

    fn slot(&self, device: usize, node: usize) -> Slot {
        let is_copy = self.nodes[node].copy_of.is_some() && self.lookup.inventory().slice(device).node.is_some();
        (device, is_copy.then_some(node))
    }
}

/// The snapshot's allocations, without those whose pods edits have all taken away.
fn running_allocations(lookup: &Lookup, cluster: &Cluster) -> FxHashMap<Key, Allocation> {
    let mut allocations = FxHashMap::<Key, Allocation>::default();
    for claim in &lookup.listed().device_claims {
        let Some(listed) = &claim.allocation else { continue };
        let key = claim
            .owner
            .as_ref()
            .map_or((claim.namespace.clone(), claim.name.clone()), |pod| key_of_pod(&claim.namespace, pod));
        let allocation = allocations.entry(key).or_default();
        allocation
            .slots
            .extend(listed.devices.iter().filter_map(|id| Some((lookup.inventory().position_of(id)?, None))));
        allocation.reach.extend(listed.node_affinity.clone());
    }
    if allocations.is_empty() {
        return allocations;
    }
    for bound in cluster
        .bound_pods
        .iter()
        .filter(|it| (it.has_claims || it.has_other_resources) && cluster.is_as_in_snapshot(it))
    {
        for key in keys_of(cluster.pod(bound)) {
            if let Some(allocation) = allocations.get_mut(&key) {
                allocation.pods += 1;
            }
        }
    }
    if allocations.values().any(|allocation| allocation.pods == 0) {
        let is_running = |pod: &&Arc<Pod>| pod.status.node.is_some() && pod.status.phase != Phase::Finished;
        for key in lookup.snapshot().pods().iter().filter(is_running).flat_map(|pod| keys_of(pod)) {
            if allocations.get(&key).is_some_and(|allocation| allocation.pods == 0) {
                allocations.remove(&key);
            }
        }
    }
    allocations
}

impl Allocator for DeviceState {
    fn boxed_clone(&self) -> Box<dyn Allocator> {
        Box::new(self.clone())
    }

    fn next_replica<'a>(&'a self, replica: Replica<'a>, _number: u32, candidates: &[bool]) -> NextReplica<'a> {
        if !has_claims(&self.lookup, replica) {
            return NextReplica::NeedsNothing;
        }
        let refused = |cause: Name| {
            NextReplica::Refused(Refusal { code: Code::DeviceClaim, detail: Some(cause), message: CANNOT_ALLOCATE })
        };
        let filter = match DeviceFilter::new(self, replica) {
            Ok(filter) => filter,
            Err(cause) => return refused(cause),
        };
        if !self.is_hopeful && (filter.needs.is_unknown || filter.needs.claims.iter().any(|need| need.claim.unmodelled))
        {
            return refused("the input does not settle it".into());
        }
        match filter.failing_selector(candidates) {
            Some(cause) => refused(cause),
            None => NextReplica::Filter(Box::new(filter)),
        }
    }

    fn reserve(&mut self, replica: Replica<'_>, _number: u32, node: usize) {
        if !has_claims(&self.lookup, replica) {
            return;
        }
        let Ok(filter) = DeviceFilter::new(self, replica) else { return };
        let namespace = &replica.template.namespace;
        let own_key = key_of_pod(namespace, if let Origin::Pod(pod) = replica.origin { &pod.name } else { "" });
        let key_of = |position: usize| {
            let need = &filter.needs.claims[position];
            if need.is_shared { (namespace.clone(), need.claim.name.clone()) } else { own_key.clone() }
        };
        let picks = filter.search(node, true, &|device| self.taken.get(&self.slot(device, node)).is_some());
        let picks: Vec<_> =
            picks.unwrap_or_default().into_iter().map(|(device, position)| (device, key_of(position))).collect();
        let mut keys: Vec<_> = (0..filter.needs.claims.len()).map(key_of).collect();
        keys.sort();
        keys.dedup();
        drop(filter);

        for (device, key) in picks {
            let (slot, slice) = (self.slot(device, node), self.lookup.inventory().slice(device));
            let reach = if slice.node.is_some() {
                Some(vec![NodeTerm::naming(&self.nodes[node].name)])
            } else {
                slice.node_affinity.clone()
            };
            let is_own = key == own_key;
            self.taken.insert(slot, ());
            self.allocations.update(key, |allocation| {
                allocation.slots.push(slot);
                allocation.reach.extend(reach.filter(|_| !is_own));
            });
        }
        for key in keys {
            self.allocations.update(key, |allocation| allocation.pods += 1);
        }
    }

    fn release(&mut self, pod: &Pod, _node: usize) {
        for key in keys_of(pod) {
            let Some(allocation) = self.allocations.get(&key).cloned() else { continue };
            if allocation.pods > 1 {
                self.allocations.update(key, |allocation| allocation.pods -= 1);
                continue;
            }
            for slot in allocation.slots {
                self.taken.remove(slot);
            }
            self.allocations.remove(key);
        }
    }
}

struct DeviceFilter<'a> {
    state: &'a DeviceState,
    needs: Needs<'a>,
    /// By claim, as is `matchers`. Present for a shared claim that has its devices.
    allocations: Vec<Option<&'a Allocation>>,
    /// Then by request, and by choice.
    matchers: Vec<Vec<Vec<Matcher<'a>>>>,
}

impl<'a> DeviceFilter<'a> {
    fn new(state: &'a DeviceState, replica: Replica<'a>) -> Result<Self, Name> {
        let lookup = &*state.lookup;
        let needs = Needs::of(lookup, replica)?;
        let (mut allocations, mut matchers) = (Vec::new(), Vec::new());
        for need in &needs.claims {
            let key = (replica.template.namespace.clone(), need.claim.name.clone());
            allocations.push(state.allocations.get(&key).filter(|_| need.is_shared));
            let mut by_request = Vec::new();
            for request in &need.claim.requests {
                by_request
                    .push(request.choices.iter().map(|choice| lookup.inventory().matcher(lookup, choice)).collect());
            }
            matchers.push(by_request);
        }
        Ok(Self { state, needs, allocations, matchers })
    }

    /// A selector that fails on one free device of one candidate node keeps the pod off every node.
    fn failing_selector(&self, candidates: &[bool]) -> Option<Name> {
        let inventory = self.state.lookup.inventory();
        let unallocated = self.matchers.iter().zip(&self.allocations).filter(|(_, allocation)| allocation.is_none());
        for matcher in unallocated.flat_map(|(matchers, _)| matchers).flatten().filter(|matcher| matcher.may_fail()) {
            for node in (0..candidates.len()).filter(|&node| candidates[node]) {
                for device in inventory.on(&self.state.nodes[node]) {
                    if matcher.test(device) == Selected::Error
                        && self.state.taken.get(&self.state.slot(device, node)).is_none()
                    {
                        let (device, node) = (&inventory.device(device).name, &self.state.nodes[node].name);
                        return Some(format_smolstr!(
                            "a selector fails on the device {device} of {node}, which stops the pod on every node"
                        ));
                    }
                }
            }
        }
        None
    }

    /// The devices for one replica, each with its claim's position. Only the first replica allocates shared claims.
    fn search(&self, node: usize, is_first: bool, is_taken: &dyn Fn(usize) -> bool) -> Option<Vec<(usize, usize)>> {
        let node = &self.state.nodes[node];
        let mut wanted = Vec::new();
        for (position, need) in self.needs.claims.iter().enumerate() {
            let has_devices = need.is_shared && (!is_first || self.allocations[position].is_some());
            if has_devices || need.resource.is_some_and(|resource| node.size.allocatable().amount(resource) > 0) {
                continue;
            }
            for (request, matchers) in need.claim.requests.iter().zip(&self.matchers[position]) {
                wanted.push(Wanted { position, claim: &need.claim, request, matchers });
            }
        }
        let inventory = self.state.lookup.inventory();
        Search { inventory, devices: &inventory.on(node), is_taken, is_hopeful: self.state.is_hopeful }.run(&wanted)
    }
}

impl ClaimFilter for DeviceFilter<'_> {
    fn limit(&self, node: usize, most: u64) -> Option<Limit> {
        for (need, allocation) in self.needs.claims.iter().zip(&self.allocations) {
            let is_met = |terms: &Vec<NodeTerm>| terms.iter().any(|term| term.is_met_by(&self.state.nodes[node]));
            if allocation.is_some_and(|allocation| !allocation.reach.iter().all(is_met)) {
                let detail = Some(format_smolstr!("the claim {} has its devices elsewhere", need.claim.name));
                return Some(Limit {
                    replicas: 0,
                    refusal: Refusal { code: Code::NoDevice, detail, message: ELSEWHERE },
                });
            }
        }
        let mut used = Vec::new();
        for replicas in 0..most {
            let is_taken =
                |device| used.contains(&device) || self.state.taken.get(&self.state.slot(device, node)).is_some();
            let Some(picks) = self.search(node, replicas == 0, &is_taken) else {
                let has_them = replicas > 0 || self.search(node, true, &|_| false).is_some();
                let code = if has_them { Code::DevicesTaken } else { Code::NoDevice };
                return Some(Limit { replicas, refusal: Refusal { code, detail: None, message: CANNOT_ALLOCATE } });
            };
            if picks.is_empty() {
                break;
            }
            used.extend(picks.into_iter().map(|(device, _)| device));
        }
        None
    }

    fn coupling(&self) -> Coupling {
        if self
            .needs
            .claims
            .iter()
            .zip(&self.allocations)
            .any(|(need, allocation)| need.is_shared && allocation.is_none())
        {
            return Coupling::Differing;
        }
        let networked = &self.state.lookup.inventory().networked;
        let may_take_one = |matcher: &Matcher<'_>| networked.iter().any(|&device| matcher.test(device) != Selected::No);
        let own = self.needs.claims.iter().zip(&self.matchers).filter(|(need, _)| !need.is_shared);
        if own.flat_map(|(_, matchers)| matchers).flatten().any(may_take_one) {
            Coupling::Competing
        } else {
            Coupling::Independent
        }
    }
}
