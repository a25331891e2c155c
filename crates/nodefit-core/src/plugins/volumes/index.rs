//! The snapshot's storage objects by name, and which of its pods mount each claim.

use rustc_hash::FxHashMap;

use crate::Name;
use crate::cluster::positions;
use crate::model::{Claim, CsiNode, Labels, Node, Phase, Snapshot, Volume, VolumeClaim, split_ordinal};
use crate::plugins::lookup::{Key, Lookup};

pub(in crate::plugins) struct StorageIndex {
    /// A listed claim's id is its position. Those that are only mounted come after.
    claim_ids: FxHashMap<Key, u32>,
    volumes: FxHashMap<Name, usize>,
    csi_nodes: FxHashMap<Name, usize>,
    /// The positions of the volumes that a claim may still take.
    pub(super) offered: Vec<usize>,
    /// Each claim's id with the position of each pod that mounts it, sorted.
    mounts: Vec<(u32, u32)>,
    /// For `data-db-0` and `data-db-2`, listed or mounted, the stem `data-db` has 0 and 2.
    ordinals: FxHashMap<Key, Vec<u32>>,
    /// By driver, the first two of the places that its nodes are in, which shows whether there is more than one.
    topologies: FxHashMap<Name, Vec<Labels>>,
    pub(super) has_several_zones: bool,
}

impl StorageIndex {
    pub(in crate::plugins) fn new(snapshot: &Snapshot) -> Self {
        let objects = &snapshot.facts().objects;
        let keys = objects.volume_claims.iter().map(|claim| (claim.namespace.clone(), claim.name.clone()));
        let mut claim_ids: FxHashMap<Key, u32> = keys.zip(0..).collect();
        let mut mounts = Vec::new();
        for (pod, position) in snapshot.pods().iter().zip(0..).filter(|(pod, _)| !pod.claims.is_empty()) {
            let is_on_a_node = pod.status.node.is_some() && pod.status.phase != Phase::Finished;
            for claim in pod.claims.iter().filter(|_| is_on_a_node) {
                if let Claim::Volume(name) = claim {
                    let unused_id = (objects.volume_claims.len() + mounts.len()) as u32;
                    let id = claim_ids.entry((pod.template.namespace.clone(), name.clone())).or_insert(unused_id);
                    mounts.push((*id, position));
                }
            }
        }
        mounts.sort_unstable();
        let mut ordinals = FxHashMap::<Key, Vec<u32>>::default();
        for (namespace, name) in claim_ids.keys() {
            if let Some((stem, ordinal)) = split_ordinal(name) {
                ordinals.entry((namespace.clone(), stem.into())).or_default().push(ordinal);
            }
        }
        let csi_nodes = positions(objects.csi_nodes.iter().map(|node| &node.name));
        let mut topologies = FxHashMap::<Name, Vec<Labels>>::default();
        for node in snapshot.nodes() {
            for driver in csi_nodes.get(&node.name).map_or(&[][..], |&position| &objects.csi_nodes[position].drivers) {
                let known = topologies.entry(driver.name.clone()).or_default();
                let own = driver
                    .topology_keys
                    .iter()
                    .filter_map(|key| Some((key.clone(), node.labels.get(key)?.clone())))
                    .collect();
                if known.len() < 2 && !known.contains(&own) {
                    known.push(own);
                }
            }
        }
        let mut zones = snapshot.nodes().iter().filter_map(|node| node.zone());
        let first_zone = zones.next();
        Self {
            claim_ids,
            topologies,
            has_several_zones: zones.any(|zone| Some(zone) != first_zone),
            volumes: positions(objects.volumes.iter().map(|volume| &volume.name)),
            csi_nodes,
            offered: (0..objects.volumes.len()).filter(|&position| objects.volumes[position].offer.is_some()).collect(),
            mounts,
            ordinals,
        }
    }

    pub(in crate::plugins) fn listed_claim<'a>(
        &self,
        lookup: &'a Lookup,
        namespace: &Name,
        name: &Name,
    ) -> Option<&'a VolumeClaim> {
        lookup.listed().volume_claims.get(self.claim_id(&(namespace.clone(), name.clone()))? as usize)
    }

    /// For a claim that the snapshot lists, or that one of its pods mounts.
    pub(super) fn claim_id(&self, claim: &Key) -> Option<u32> {
        self.claim_ids.get(claim).copied()
    }

    pub(super) fn volume<'a>(&self, lookup: &'a Lookup, name: &Name) -> Option<&'a Volume> {
        let listed = self.volumes.get(name).map(|&position| &lookup.listed().volumes[position]);
        listed.or_else(|| lookup.added().volumes.iter().find(|volume| volume.name == *name))
    }

    pub(super) fn csi_node<'a>(&self, lookup: &'a Lookup, node: &Node) -> Option<&'a CsiNode> {
        Some(&lookup.listed().csi_nodes[*self.csi_nodes.get(node.model_name())?])
    }

    /// The node of each of the snapshot's pods that mounts the claim.
    pub(super) fn mounted_on<'a>(
        &'a self,
        lookup: &'a Lookup,
        claim: &Key,
    ) -> impl Iterator<Item = &'a Name> + use<'a> {
        let id = self.claim_id(claim);
        let first = id.map_or(0, |id| self.mounts.partition_point(|&(its, _)| its < id));
        let own = self.mounts[first..].iter().take_while(move |&&(its, _)| Some(its) == id);
        own.filter_map(|&(_, pod)| lookup.snapshot().pods()[pod as usize].status.node.as_ref())
    }

    /// `None` when no node has registered the driver.
    pub(super) fn topologies(&self, driver: &Name) -> Option<&[Labels]> {
        self.topologies.get(driver).map(Vec::as_slice)
    }

    pub(super) fn has_mounts(&self) -> bool {
        !self.mounts.is_empty()
    }

    pub(super) fn ordinals(&self, stem: &Key) -> &[u32] {
        self.ordinals.get(stem).map_or(&[], Vec::as_slice)
    }
}
