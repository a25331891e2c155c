//! What is mounted, bound and used up, part-way through a placement.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::format_smolstr;

use super::filter::{Choice, VolumeFilter};
use super::has_claims;
use super::needs::{Need, Sharing, Source, offered_volumes};
use crate::Name;
use crate::cluster::{Cluster, positions};
use crate::framework::{Allocator, AllocatorBasis, NextReplica, Replica};
use crate::model::{Claim, CsiNode, Labels, Node, Operator, Phase, Pod};
use crate::plugins::layered::Layered;
use crate::plugins::lookup::{Key, Lookup};
use crate::scenario::Assumption;

#[derive(Clone)]
pub(super) struct VolumeState {
    pub site: Rc<Site>,
    /// By claim, the node of each pod that mounts it.
    pub mounts: Layered<Key, Vec<usize>>,
    /// By node and driver, the distinct volumes that count against its limit.
    pub attached: Layered<(usize, Name), u32>,
    /// The claims that have been bound since the snapshot.
    pub bindings: FxHashMap<Key, Binding>,
    pub taken_volumes: FxHashSet<Name>,
    /// By position among the storage capacities, the bytes that new volumes have taken.
    pub provisioned: FxHashMap<usize, i64>,
}

#[derive(Clone)]
pub(super) enum Binding {
    /// To the volume of this name.
    Existing(Name),
    /// To a new volume, which only nodes with these labels can reach.
    New { driver: Option<Name>, topology: Labels },
}

/// What stays the same throughout a placement.
pub(super) struct Site {
    pub lookup: Rc<Lookup>,
    pub nodes: Vec<Arc<Node>>,
    pub is_hopeful: bool,
    /// The names of the offered volumes, and the positions of the storage capacities.
    offers: OnceCell<ByLabel<Name>>,
    capacities: OnceCell<ByLabel<usize>>,
}

/// Things that each suit only nodes with some label, so that one node need not look through those of thousands.
struct ByLabel<T> {
    labelled: FxHashMap<(Name, Name), Vec<T>>,
    keys: Vec<Name>,
    others: Vec<T>,
}

impl<T: Clone> ByLabel<T> {
    /// Each item comes with labels of which a node must have one, or with none if that cannot be said.
    fn new(items: impl Iterator<Item = (T, Vec<(Name, Name)>)>) -> Self {
        let mut index = Self { labelled: FxHashMap::default(), keys: Vec::new(), others: Vec::new() };
        for (item, labels) in items {
            if labels.is_empty() {
                index.others.push(item.clone());
            }
            for label in labels {
                if !index.keys.contains(&label.0) {
                    index.keys.push(label.0.clone());
                }
                index.labelled.entry(label).or_default().push(item.clone());
            }
        }
        index
    }

    /// At least those that suit the node.
    fn near<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a T> {
        let of_key = |key: &Name| self.labelled.get(&(key.clone(), node.labels.get(key)?.clone()));
        self.keys.iter().filter_map(of_key).flatten().chain(&self.others)
    }
}

impl Site {
    pub(super) fn csi_node(&self, node: usize) -> Option<&CsiNode> {
        self.lookup.storage().csi_node(&self.lookup, &self.nodes[node])
    }

    pub(super) fn offers_near(&self, node: usize) -> impl Iterator<Item = &Name> {
        let index = self.offers.get_or_init(|| {
            ByLabel::new(offered_volumes(&self.lookup).map(|volume| {
                let test = match volume.node_affinity.as_deref().map(Vec::as_slice) {
                    Some([only]) => only.expressions.iter().find(|test| test.operator == Operator::In),
                    _ => None,
                };
                let labels =
                    test.into_iter().flat_map(|test| test.values.iter().map(|value| (test.key.clone(), value.clone())));
                (volume.name.clone(), labels.collect())
            }))
        });
        index.near(&self.nodes[node])
    }

    pub(super) fn capacities_near(&self, node: usize) -> impl Iterator<Item = &usize> {
        let index = self.capacities.get_or_init(|| {
            ByLabel::new(self.lookup.listed().storage_capacities.iter().enumerate().map(|(position, capacity)| {
                let label = capacity.nodes.as_ref().and_then(|selector| selector.labels.iter().next());
                (position, label.map(|(key, value)| (key.clone(), value.clone())).into_iter().collect())
            }))
        });
        index.near(&self.nodes[node])
    }
}

impl VolumeState {
    pub(super) fn new(lookup: Rc<Lookup>, cluster: &Cluster, basis: AllocatorBasis) -> Self {
        let is_hopeful = basis.is_hopeful || lookup.assumes(Assumption::Volumes);
        let site = Site {
            lookup,
            nodes: cluster.nodes.clone(),
            is_hopeful,
            offers: OnceCell::new(),
            capacities: OnceCell::new(),
        };
        let (mounts, attached, bindings, taken_volumes, provisioned) = Default::default();
        let mut state = Self { site: Rc::new(site), mounts, attached, bindings, taken_volumes, provisioned };
        for bound in cluster.bound_pods.iter().filter(|bound| bound.has_claims && cluster.is_as_in_snapshot(bound)) {
            for (key, driver) in state.claims_of_running(cluster.pod(bound)) {
                state.mount(key, driver.filter(|_| !basis.is_empty), bound.node as usize);
            }
        }
        if !basis.is_empty {
            state.add_unused_attachments(cluster);
        }
        state.mounts.share();
        state.attached.share();
        state
    }

    /// A volume that is still attached, though no pod on the node uses it, counts against the limit too.
    fn add_unused_attachments(&mut self, cluster: &Cluster) {
        let lookup = self.site.lookup.clone();
        if lookup.listed().attachments.is_empty() {
            return;
        }
        let mut in_use = FxHashSet::default();
        for pod in lookup.snapshot().pods().iter().filter(|pod| pod.status.phase != Phase::Finished) {
            for (namespace, name) in pod.claims.iter().filter_map(|claim| key_of_running(pod, claim)) {
                let claim = lookup.storage().listed_claim(&lookup, &namespace, &name);
                in_use.extend(pod.status.node.as_ref().zip(claim.and_then(|claim| claim.volume.as_ref())));
            }
        }
        let node_position = positions(cluster.names.iter());
        for attachment in &lookup.listed().attachments {
            if !in_use.contains(&(&attachment.node, &attachment.volume))
                && let Some(&node) = node_position.get(&attachment.node)
            {
                self.count_attachment(node, attachment.driver.clone(), 1);
            }
        }
    }

    /// Each claim that a running pod mounts, with its driver.
    fn claims_of_running(&self, pod: &Pod) -> Vec<(Key, Option<Name>)> {
        let keys = pod.claims.iter().filter_map(|claim| key_of_running(pod, claim));
        keys.map(|key| (key.clone(), self.driver_of(&Need::named(&self.site.lookup, key, None)).cloned())).collect()
    }

    pub(super) fn driver_of<'a>(&'a self, need: &Need<'a>) -> Option<&'a Name> {
        let lookup = &self.site.lookup;
        match (self.bindings.get(&need.key), &need.source) {
            (Some(Binding::Existing(name)), _) => lookup.storage().volume(lookup, name)?.driver.as_ref(),
            (Some(Binding::New { driver, .. }), _) => driver.as_ref(),
            (None, Source::Bound(volume)) => volume.driver.as_ref(),
            (None, Source::Selected(class, _) | Source::OnNode(class) | Source::Immediate(Some(class))) => {
                class.provisioner.as_ref()
            }
            (None, _) => None,
        }
    }

    pub(super) fn is_mounted_on(&self, claim: &Key, node: usize) -> bool {
        self.mounts.get(claim).is_some_and(|nodes| nodes.contains(&node))
    }

    fn mount(&mut self, claim: Key, driver: Option<Name>, node: usize) {
        let is_new = !self.is_mounted_on(&claim, node);
        self.mounts.update(claim, |nodes| nodes.push(node));
        if let Some(driver) = driver.filter(|_| is_new) {
            self.count_attachment(node, driver, 1);
        }
    }

    fn count_attachment(&mut self, node: usize, driver: Name, change: i32) {
        self.attached.update((node, driver), |count| *count = count.saturating_add_signed(change));
    }
}

/// The claim that a pod has been given, if it is for a volume.
fn key_of_running(pod: &Pod, claim: &Claim) -> Option<Key> {
    let name = match claim {
        Claim::Volume(name) => name.clone(),
        Claim::VolumeTemplate(spec) => format_smolstr!("{}-{}", spec.name, pod.name),
        Claim::EphemeralVolume(spec) => format_smolstr!("{}-{}", pod.name, spec.name),
        Claim::Devices(_) | Claim::DeviceTemplate(_) => return None,
    };
    Some((pod.template.namespace.clone(), name))
}

impl Allocator for VolumeState {
    fn boxed_clone(&self) -> Box<dyn Allocator> {
        Box::new(self.clone())
    }

    fn next_replica<'a>(&'a self, replica: Replica<'a>, number: u32, _candidates: &[bool]) -> NextReplica<'a> {
        if !has_claims(replica) {
            return NextReplica::NeedsNothing;
        }
        match VolumeFilter::new(self, replica, number) {
            Ok(filter) => NextReplica::Filter(Box::new(filter)),
            Err(refusal) => NextReplica::Refused(refusal),
        }
    }

    fn reserve(&mut self, replica: Replica<'_>, number: u32, node: usize) {
        if !has_claims(replica) {
            return;
        }
        let choices = VolumeFilter::new(self, replica, number).and_then(|filter| filter.choose(node));
        let lookup = self.site.lookup.clone();
        let needs = Need::all_of(&lookup, replica, number);
        for Choice { need, binding, capacity } in choices.unwrap_or_default() {
            if let Binding::Existing(volume) = &binding {
                self.taken_volumes.insert(volume.clone());
            }
            if let Some(capacity) = capacity {
                *self.provisioned.entry(capacity).or_default() += needs[need].spec.map_or(0, |spec| spec.size);
            }
            self.bindings.insert(needs[need].key.clone(), binding);
        }
        for need in &needs {
            let driver = self.driver_of(need).cloned();
            if need.sharing == Sharing::Ephemeral {
                // Nothing will ask for this claim again, and pods that stand in one group share its name.
                self.bindings.remove(&need.key);
                self.mounts.update(need.key.clone(), |nodes| nodes.push(node));
                if let Some(driver) = driver {
                    self.count_attachment(node, driver, 1);
                }
            } else {
                self.mount(need.key.clone(), driver, node);
            }
        }
    }

    fn release(&mut self, pod: &Pod, node: usize) {
        for (key, driver) in self.claims_of_running(pod) {
            let Some(position) = self.mounts.get(&key).and_then(|nodes| nodes.iter().position(|&it| it == node)) else {
                continue;
            };
            self.mounts.update(key.clone(), |nodes| _ = nodes.swap_remove(position));
            if let Some(driver) = driver.filter(|_| !self.is_mounted_on(&key, node)) {
                self.count_attachment(node, driver, -1);
            }
        }
    }
}
