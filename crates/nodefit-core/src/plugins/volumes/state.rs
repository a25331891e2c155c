//! What is attached, bound and used up, part-way through a placement.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::format_smolstr;

use super::filter::{Choice, Supply, VolumeFilter};
use super::has_claims;
use super::mounts::Mounts;
use super::needs::{Need, Sharing, Source};
use super::site::Site;
use crate::Name;
use crate::cluster::{Cluster, positions};
use crate::framework::{Allocator, AllocatorBasis, NextReplica, Replica};
use crate::model::{Claim, Labels, Phase, Pod};
use crate::plugins::lookup::{Key, Lookup};
use crate::scenario::Assumption;

#[derive(Clone)]
pub(super) struct VolumeState {
    pub site: Rc<Site>,
    pub mounts: Mounts,
    /// By position among the site's drivers, the distinct volumes that count against its limit.
    pub attached: Vec<u32>,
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
    New { driver: Name, topology: Labels },
}

impl VolumeState {
    pub(super) fn new(lookup: Rc<Lookup>, cluster: &Cluster, basis: AllocatorBasis) -> Self {
        let is_hopeful = basis.is_hopeful || lookup.assumes(Assumption::Volumes);
        let site = Site::new(lookup.clone(), &cluster.nodes, is_hopeful);
        let (attached, mounts) = (vec![0; site.drivers.len()], Mounts::new(lookup));
        let (bindings, taken_volumes, provisioned) = Default::default();
        let mut state = Self { site: Rc::new(site), mounts, attached, bindings, taken_volumes, provisioned };
        let mut running = Vec::new();
        for node in 0..cluster.nodes.len() {
            let first_on_node = running.len();
            for bound in cluster.pods_on(node).iter().filter(|it| it.has_claims && cluster.is_as_in_snapshot(it)) {
                for (key, driver) in state.claims_of_running(cluster.pod(bound)) {
                    let is_new = running[first_on_node..].iter().all(|(known, _)| *known != key);
                    if let Some(driver) = driver.filter(|_| is_new && !basis.is_empty) {
                        state.count_attachment(node, &driver, 1);
                    }
                    running.push((key, node));
                }
            }
        }
        state.mounts.start_with(running);
        if !basis.is_empty {
            state.add_unused_attachments(cluster);
        }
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
                self.count_attachment(node, &attachment.driver, 1);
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
            (Some(Binding::New { driver, .. }), _) => Some(driver),
            (None, Source::Bound(volume)) => volume.driver.as_ref(),
            (None, Source::Selected(class, _) | Source::OnNode(class) | Source::Immediate(Some(class))) => {
                class.provisioner.as_ref()
            }
            (None, _) => None,
        }
    }

    fn count_attachment(&mut self, node: usize, driver: &Name, change: i32) {
        if let Some(position) = self.site.driver_on(node, driver) {
            self.attached[position] = self.attached[position].saturating_add_signed(change);
        }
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
        let site = self.site.clone();
        let needs = Need::all_of(&site.lookup, replica, number);
        let choices = VolumeFilter::new(self, replica, number).and_then(|filter| filter.choose(node));
        for Choice { need, supply, capacity } in choices.unwrap_or_default() {
            let need = &needs[need];
            let binding = match supply {
                Supply::Existing(volume) => {
                    self.taken_volumes.insert(volume.clone());
                    Binding::Existing(volume)
                }
                Supply::MadeBy(driver) => Binding::New { topology: site.topology_on(node, &driver), driver },
            };
            if let Some(capacity) = capacity {
                *self.provisioned.entry(capacity).or_default() += need.spec.map_or(0, |spec| spec.size);
            }
            self.bindings.insert(need.key.clone(), binding);
        }
        for need in &needs {
            let is_ephemeral = need.sharing == Sharing::Ephemeral;
            let is_new = is_ephemeral || !self.mounts.of(&need.key).includes(node);
            if let Some(driver) = self.driver_of(need).filter(|_| is_new).cloned() {
                self.count_attachment(node, &driver, 1);
            }
            self.mounts.add(need.key.clone(), node);
            if is_ephemeral {
                // Nothing will ask for this claim again, and pods that stand in one group share its name.
                self.bindings.remove(&need.key);
            }
        }
    }

    fn release(&mut self, pod: &Pod, node: usize) {
        for (key, driver) in self.claims_of_running(pod) {
            if self.mounts.remove(&key, node)
                && !self.mounts.of(&key).includes(node)
                && let Some(driver) = driver
            {
                self.count_attachment(node, &driver, -1);
            }
        }
    }
}
