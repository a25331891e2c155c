//! The snapshot's storage objects by name, and which of its pods mount each claim.

use rustc_hash::FxHashMap;

use crate::Name;
use crate::cluster::positions;
use crate::model::{Claim, CsiNode, Labels, Node, Phase, Snapshot, Volume, VolumeClaim, split_ordinal};
use crate::plugins::lookup::{Key, Lookup};

pub(in crate::plugins) struct StorageIndex {
    claims: FxHashMap<Key, usize>,
    volumes: FxHashMap<Name, usize>,
    csi_nodes: FxHashMap<Name, usize>,
    /// The positions of the volumes that a claim may still take.
    pub(super) offered: Vec<usize>,
    /// By claim, the nodes of the pods that mount it.
    mounted_on: FxHashMap<Key, Vec<Name>>,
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
        let claims: FxHashMap<Key, usize> = keys.zip(0..).collect();
        let mut mounted_on = FxHashMap::<Key, Vec<Name>>::default();
        for pod in snapshot.pods().iter().filter(|pod| !pod.claims.is_empty() && pod.status.phase != Phase::Finished) {
            for claim in &pod.claims {
                if let (Claim::Volume(name), Some(node)) = (claim, &pod.status.node) {
                    let nodes = mounted_on.entry((pod.template.namespace.clone(), name.clone())).or_default();
                    nodes.reserve_exact(usize::from(nodes.is_empty()));
                    nodes.push(node.clone());
                }
            }
        }
        let mut ordinals = FxHashMap::<Key, Vec<u32>>::default();
        for (namespace, name) in claims.keys().chain(mounted_on.keys().filter(|key| !claims.contains_key(key))) {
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
            claims,
            topologies,
            has_several_zones: zones.any(|zone| Some(zone) != first_zone),
            volumes: positions(objects.volumes.iter().map(|volume| &volume.name)),
            csi_nodes,
            offered: (0..objects.volumes.len()).filter(|&position| objects.volumes[position].offer.is_some()).collect(),
            mounted_on,
            ordinals,
        }
    }

    pub(in crate::plugins) fn listed_claim<'a>(
        &self,
        lookup: &'a Lookup,
        namespace: &Name,
        name: &Name,
    ) -> Option<&'a VolumeClaim> {
        Some(&lookup.listed().volume_claims[*self.claims.get(&(namespace.clone(), name.clone()))?])
    }

    pub(super) fn volume<'a>(&self, lookup: &'a Lookup, name: &Name) -> Option<&'a Volume> {
        let listed = self.volumes.get(name).map(|&position| &lookup.listed().volumes[position]);
        listed.or_else(|| lookup.added().volumes.iter().find(|volume| volume.name == *name))
    }

    pub(super) fn csi_node<'a>(&self, lookup: &'a Lookup, node: &Node) -> Option<&'a CsiNode> {
        Some(&lookup.listed().csi_nodes[*self.csi_nodes.get(node.model_name())?])
    }

    pub(super) fn mounted_on(&self, claim: &Key) -> &[Name] {
        self.mounted_on.get(claim).map_or(&[], Vec::as_slice)
    }

    /// `None` when no node has registered the driver.
    pub(super) fn topologies(&self, driver: &Name) -> Option<&[Labels]> {
        self.topologies.get(driver).map(Vec::as_slice)
    }

    pub(super) fn has_mounts(&self) -> bool {
        !self.mounted_on.is_empty()
    }

    pub(super) fn ordinals(&self, stem: &Key) -> &[u32] {
        self.ordinals.get(stem).map_or(&[], Vec::as_slice)
    }
}
