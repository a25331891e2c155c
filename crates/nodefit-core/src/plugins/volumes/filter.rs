//! Whether a node can serve a replica's claims, in the scheduler's order: ReadWriteOncePod, the attach limit, binding,
//! and the zone labels.
//!
//! A claim that waits for its pod takes the smallest free volume that suffices and that the node can reach. With none,
//! a volume is made, if the class allows the node and has the capacity. A replica with claims of 10Gi and 50Gi, on a
//! node with free volumes of 20Gi and 100Gi, takes both. The next replica there needs a class that makes volumes.

use smol_str::format_smolstr;

use super::mounts::MountsOfClaim;
use super::needs::{Need, Sharing, Source, could_serve, offered_volumes, ordinals_with_claims};
use super::state::{Binding, VolumeState};
use crate::Name;
use crate::framework::{ClaimFilter, Coupling, Limit, Origin, Refusal, Replica};
use crate::model::{AccessMode, Claim, Labels, Node, StorageClass, TOPOLOGY_LABELS, Volume, VolumeClaim};
use crate::plugins::lookup::Lookup;
use crate::report::Code;

const UNBOUND: &str = "pod has unbound immediate PersistentVolumeClaims";
const IN_USE: &str =
    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod";
const TOO_MANY: &str = "node(s) exceed max volume count";
const ELSEWHERE: &str = "node(s) didn't match PersistentVolume's node affinity";
const NO_VOLUME: &str = "node(s) didn't find available persistent volumes to bind";
const NO_STORAGE: &str = "node(s) did not have enough free storage";
const ELSEWHERE_AND_NO_VOLUME: &str =
    "node(s) didn't match PersistentVolume's node affinity\nnode(s) didn't find available persistent volumes to bind";
const ELSEWHERE_AND_NO_STORAGE: &str =
    "node(s) didn't match PersistentVolume's node affinity\nnode(s) did not have enough free storage";
const OTHER_ZONE: &str = "node(s) had no available volume zone";

pub(super) struct VolumeFilter<'a> {
    state: &'a VolumeState,
    needs: Vec<Need<'a>>,
    /// By need, as are `drivers` and `mounts`.
    places: Vec<Place<'a>>,
    drivers: Vec<Option<&'a Name>>,
    mounts: Vec<MountsOfClaim<'a>>,
    /// The size and the position of each need that waits for a node, the smallest first.
    unbound: Vec<(i64, usize)>,
    /// The bindings that are made before any node is chosen.
    immediate: Vec<Choice>,
    in_use: Option<Refusal>,
    /// Any node that has the drivers can serve the claims, so counting need not choose a volume on each.
    suits_any_node: bool,
    coupling: Coupling,
}

/// Where a claim's volume is, as the placement stands.
enum Place<'a> {
    Anywhere,
    At(&'a Volume),
    Labelled(Labels),
    OnlyOn(&'a Name),
    /// Taken to be in this zone, or on the nodes that have none.
    InZone(Option<&'a Name>),
    /// `has_offers` is false when only a new volume can serve it.
    ToBeChosen {
        class: &'a StorageClass,
        spec: &'a VolumeClaim,
        has_offers: bool,
        tracks_capacity: bool,
    },
}

impl Place<'_> {
    fn suits_any_node(&self) -> bool {
        match self {
            Self::Anywhere => true,
            Self::ToBeChosen { class, spec, tracks_capacity, .. } => {
                let makes_volume = class.provisioner.is_some() && spec.selector.is_none();
                makes_volume && class.allowed_topologies.is_empty() && !tracks_capacity
            }
            Self::At(_) | Self::Labelled(_) | Self::OnlyOn(_) | Self::InZone(_) => false,
        }
    }
}

#[derive(Clone)]
pub(super) struct Choice {
    /// Its position among the replica's needs.
    pub need: usize,
    pub supply: Supply,
    /// The position of the storage capacity that a new volume comes out of.
    pub capacity: Option<usize>,
}

#[derive(Clone)]
pub(super) enum Supply {
    /// The volume of this name.
    Existing(Name),
    /// A new volume from this driver.
    MadeBy(Name),
}

fn refusal(code: Code, claim: &Name, message: &'static str) -> Refusal {
    Refusal { code, detail: Some(claim.clone()).filter(|claim| !claim.is_empty()), message }
}

impl<'a> VolumeFilter<'a> {
    pub(super) fn new(state: &'a VolumeState, replica: Replica<'a>, number: u32) -> Result<Self, Refusal> {
        let needs = Need::all_of(&state.site.lookup, replica, number);
        let drivers = needs.iter().map(|need| state.driver_of(need)).collect();
        let mounts = needs.iter().map(|need| state.mounts.of(&need.key)).collect();
        let mut filter = Self {
            state,
            mounts,
            unbound: Vec::new(),
            needs,
            places: Vec::new(),
            drivers,
            immediate: Vec::new(),
            in_use: None,
            suits_any_node: false,
            coupling: Coupling::Independent,
        };
        for position in 0..filter.needs.len() {
            let place = filter.place_of(position)?;
            let need = &filter.needs[position];
            if let Place::ToBeChosen { spec, has_offers, tracks_capacity, .. } = place {
                filter.unbound.push((spec.size, position));
                if replica.template.node_name.is_some() {
                    let cause =
                        format_smolstr!("the claim {} waits for the scheduler, which nodeName skips", need.key.1);
                    return Err(refusal(Code::VolumeClaim, &cause, UNBOUND));
                }
                if need.sharing == Sharing::Shared {
                    filter.coupling = Coupling::Differing;
                } else if has_offers || tracks_capacity {
                    filter.coupling = filter.coupling.max(Coupling::Competing);
                }
            }
            if need.has_mode(AccessMode::ReadWriteOncePod) && need.sharing != Sharing::Ephemeral {
                if !filter.mounts[position].is_empty() {
                    filter.in_use = Some(refusal(Code::VolumeInUse, &need.key.1, IN_USE));
                }
                if need.sharing == Sharing::Shared {
                    filter.coupling = filter.coupling.max(Coupling::Competing);
                }
            }
            filter.places.push(place);
        }
        filter.unbound.sort();
        filter.suits_any_node = filter.places.iter().all(Place::suits_any_node);
        if has_claims_left(state, replica, number) {
            filter.coupling = Coupling::Differing;
        }
        Ok(filter)
    }

    fn place_of(&mut self, position: usize) -> Result<Place<'a>, Refusal> {
        let (state, need) = (self.state, &self.needs[position]);
        let lookup: &'a Lookup = &state.site.lookup;
        match state.bindings.get(&need.key) {
            Some(Binding::Existing(name)) => {
                return Ok(lookup.storage().volume(lookup, name).map_or(Place::Anywhere, Place::At));
            }
            Some(Binding::New { topology, .. }) => return Ok(Place::Labelled(topology.clone())),
            None => {}
        }
        match (&need.source, need.spec) {
            (Source::Bound(volume), _) => Ok(Place::At(volume)),
            (Source::Selected(_, node), _) => Ok(Place::OnlyOn(node)),
            (&Source::OnNode(class), Some(spec)) => {
                let has_offers = offered_volumes(lookup).any(|volume| could_serve(lookup, volume, spec));
                let mut drivers = lookup.listed().csi_drivers.iter();
                let tracks_capacity =
                    drivers.any(|driver| driver.tracks_capacity && Some(&driver.name) == class.provisioner.as_ref());
                Ok(Place::ToBeChosen { class, spec, has_offers, tracks_capacity })
            }
            (&Source::Immediate(class), Some(spec)) => self.bind_at_once(position, class, spec),
            (Source::Impossible(cause), _) => Err(refusal(Code::VolumeClaim, cause, UNBOUND)),
            (Source::OutOfBounds(cause), _) => Err(refusal(Code::LimitRange, cause, UNBOUND)),
            _ if state.site.is_hopeful => Ok(Place::Anywhere),
            (Source::SeenOn(node), _) => Ok(Place::InZone(lookup.node(node).and_then(Node::zone))),
            _ => Err(refusal(Code::VolumeClaim, &"the input does not show its volume".into(), UNBOUND)),
        }
    }

    /// An Immediate claim is bound with no regard for its pod.
    fn bind_at_once(
        &mut self,
        position: usize,
        class: Option<&'a StorageClass>,
        spec: &VolumeClaim,
    ) -> Result<Place<'a>, Refusal> {
        let lookup: &'a Lookup = &self.state.site.lookup;
        let need = &self.needs[position];
        if let Some(volume) = self.smallest_free(offered_volumes(lookup), spec, &self.immediate) {
            if need.sharing != Sharing::Shared {
                self.coupling = Coupling::Differing;
            }
            self.drivers[position] = volume.driver.as_ref();
            self.immediate.push(Choice {
                need: position,
                supply: Supply::Existing(volume.name.clone()),
                capacity: None,
            });
            return Ok(Place::At(volume));
        }
        let Some(class) = class.filter(|class| class.provisioner.is_some() && spec.selector.is_none()) else {
            let cause = format_smolstr!("no free volume suits the claim {}, and no class makes one", need.key.1);
            return Err(refusal(Code::VolumeClaim, &cause, UNBOUND));
        };
        match only_topology(lookup, class) {
            Some(topology) => Ok(Place::Labelled(topology)),
            None if self.state.site.is_hopeful => Ok(Place::Anywhere),
            None => Err(refusal(Code::VolumeClaim, &"its volume may be made in any zone".into(), UNBOUND)),
        }
    }

    fn smallest_free(
        &self,
        volumes: impl Iterator<Item = &'a Volume>,
        spec: &VolumeClaim,
        chosen: &[Choice],
    ) -> Option<&'a Volume> {
        let is_free = |volume: &&Volume| {
            let is_chosen = |choice: &Choice| matches!(&choice.supply, Supply::Existing(name) if *name == volume.name);
            !self.state.taken_volumes.contains(&volume.name) && !chosen.iter().any(is_chosen)
        };
        let suitable = volumes.filter(|volume| could_serve(&self.state.site.lookup, volume, spec)).filter(is_free);
        suitable.min_by_key(|volume| (volume.offer.as_ref().map(|offer| offer.size), &volume.name))
    }

    /// How many replicas the node's attach limits allow, if they limit them, and the driver whose limit that is.
    fn by_attach_limits(&self, node: usize) -> Option<(u64, &Name)> {
        let mut lowest: Option<(u64, &Name)> = None;
        for position in self.state.site.drivers_on(node)? {
            let driver = &self.state.site.drivers[position];
            let Some(limit) = driver.attach_limit else { continue };
            let (mut once, mut each) = (0, 0);
            for ((need, its), mounts) in self.needs.iter().zip(&self.drivers).zip(&self.mounts) {
                if *its == Some(&driver.name) && (need.sharing == Sharing::Ephemeral || !mounts.includes(node)) {
                    *(if need.sharing == Sharing::Shared { &mut once } else { &mut each }) += 1;
                }
            }
            let free = limit.saturating_sub(self.state.attached[position]);
            let replicas = if free < once + each { Some(0) } else { (free - once).checked_div(each) };
            if let Some(replicas) = replicas.map(u64::from)
                && lowest.is_none_or(|(known, _)| replicas < known)
            {
                lowest = Some((replicas, &driver.name));
            }
        }
        lowest
    }

    /// The bindings that the replica would make on this node.
    pub(super) fn choose(&self, position: usize) -> Result<Vec<Choice>, Refusal> {
        let node = &*self.state.site.nodes[position];
        let mut out_of_reach = None;
        for (need, place) in self.needs.iter().zip(&self.places) {
            let is_reachable = match place {
                Place::Anywhere | Place::ToBeChosen { .. } => true,
                Place::At(volume) => meets_affinity(volume, node),
                Place::Labelled(topology) => node.labels.contains_all(topology),
                Place::OnlyOn(name) => node.name == **name,
                Place::InZone(zone) => node.zone() == *zone,
            };
            if !is_reachable {
                out_of_reach.get_or_insert(&need.key.1);
            }
        }
        let mut choices = self.immediate.clone();
        for &(_, index) in &self.unbound {
            match (self.find_or_make(index, position, &choices), out_of_reach) {
                (Ok(choice), _) => choices.push(choice),
                (Err(cause), None) => return Err(cause),
                (Err(cause), Some(claim)) => {
                    let both =
                        if cause.message == NO_STORAGE { ELSEWHERE_AND_NO_STORAGE } else { ELSEWHERE_AND_NO_VOLUME };
                    return Err(refusal(Code::VolumeLocation, claim, both));
                }
            }
        }
        if let Some(claim) = out_of_reach {
            return Err(refusal(Code::VolumeLocation, claim, ELSEWHERE));
        }
        for ((need, place), driver) in self.needs.iter().zip(&self.places).zip(&self.drivers) {
            if matches!(place, Place::At(volume) if !meets_zone_labels(volume, node)) {
                return Err(refusal(Code::VolumeLocation, &need.key.1, OTHER_ZONE));
            }
            if let Some(driver) = driver.filter(|driver| self.lacks_driver(position, driver)) {
                return Err(refusal(Code::NoVolume, &format_smolstr!("the node lacks the driver {driver}"), NO_VOLUME));
            }
        }
        Ok(choices)
    }

    /// The scheduler does not check this, but the volume could never be mounted. Only a driver that other nodes
    /// register is missed.
    fn lacks_driver(&self, node: usize, driver: &Name) -> bool {
        let site = &self.state.site;
        site.drivers_on(node).is_some()
            && site.driver_on(node, driver).is_none()
            && site.lookup.storage().topologies(driver).is_some()
    }

    fn find_or_make(&self, need: usize, position: usize, earlier: &[Choice]) -> Result<Choice, Refusal> {
        let Place::ToBeChosen { class, spec, has_offers, tracks_capacity } = self.places[need] else {
            unreachable!("only claims that wait for their pod are chosen for")
        };
        let site: &'a _ = &*self.state.site;
        let (node, claim) = (&*site.nodes[position], &self.needs[need].key.1);
        if has_offers {
            let near = site.offers_near(position).filter_map(|name| site.lookup.storage().volume(&site.lookup, name));
            if let Some(volume) = self.smallest_free(near.filter(|volume| meets_affinity(volume, node)), spec, earlier)
            {
                return Ok(Choice { need, supply: Supply::Existing(volume.name.clone()), capacity: None });
            }
        }
        let is_allowed =
            class.allowed_topologies.is_empty() || class.allowed_topologies.iter().any(|term| term.is_met_by(node));
        // No provisioner makes a volume for a claim that selects one by its labels.
        let Some(driver) = class.provisioner.as_ref().filter(|_| is_allowed && spec.selector.is_none()) else {
            return Err(refusal(Code::NoVolume, claim, NO_VOLUME));
        };
        let mut capacity = None;
        if tracks_capacity {
            capacity =
                site.capacities_near(position).copied().find(|&it| self.has_room(it, class, spec, node, earlier));
            if capacity.is_none() {
                return Err(refusal(Code::NoVolume, &format_smolstr!("too little storage for {claim}"), NO_STORAGE));
            }
        }
        Ok(Choice { need, supply: Supply::MadeBy(driver.clone()), capacity })
    }

    fn has_room(
        &self,
        position: usize,
        class: &StorageClass,
        spec: &VolumeClaim,
        node: &Node,
        earlier: &[Choice],
    ) -> bool {
        let storage = &self.state.site.lookup.listed().storage_capacities[position];
        let mut taken = self.state.provisioned.get(&position).copied().unwrap_or(0);
        for choice in earlier.iter().filter(|choice| choice.capacity == Some(position)) {
            taken = taken.saturating_add(self.needs[choice.need].spec.map_or(0, |spec| spec.size));
        }
        let largest = match (storage.largest_volume, storage.capacity) {
            (Some(largest), Some(capacity)) if taken > 0 => largest.min(capacity.saturating_sub(taken)),
            (largest, capacity) => largest.or(capacity).unwrap_or(0).saturating_sub(taken),
        };
        storage.class == class.name
            && spec.size <= largest
            && storage.nodes.as_ref().is_some_and(|nodes| nodes.matches(&node.labels))
    }
}

impl ClaimFilter for VolumeFilter<'_> {
    fn limit(&self, node: usize, most: u64) -> Option<Limit> {
        if let Some(refusal) = &self.in_use {
            return Some(Limit { replicas: 0, refusal: refusal.clone() });
        }
        let attach_limit = self.by_attach_limits(node).filter(|(replicas, _)| *replicas < most);
        let lacks_driver = |driver: &&Name| self.lacks_driver(node, driver);
        if attach_limit.is_none_or(|(replicas, _)| replicas > 0)
            && (!self.suits_any_node || self.drivers.iter().flatten().any(lacks_driver))
            && let Err(refusal) = self.choose(node)
        {
            return Some(Limit { replicas: 0, refusal });
        }
        attach_limit.map(|(replicas, driver)| Limit { replicas, refusal: refusal(Code::AttachLimit, driver, TOO_MANY) })
    }

    fn coupling(&self) -> Coupling {
        self.coupling
    }
}

/// Whether this replica of a StatefulSet, or a later one, finds a claim that decides where it may go.
fn has_claims_left(state: &VolumeState, replica: Replica<'_>, number: u32) -> bool {
    let Origin::Workload(_, workload) = replica.origin else { return false };
    let lookup = &state.site.lookup;
    if state.site.is_hopeful && lookup.listed().volume_claims.is_empty() && lookup.added().volume_claims.is_empty() {
        return false;
    }
    let ordinal = workload.first_ordinal.saturating_add(number);
    replica.claims.iter().any(|claim| match claim {
        Claim::VolumeTemplate(spec) => ordinals_with_claims(lookup, workload, spec).iter().any(|&left| left >= ordinal),
        _ => false,
    })
}

/// Where a class makes its volumes when no pod says where, if there is only one such place.
pub(super) fn only_topology(lookup: &Lookup, class: &StorageClass) -> Option<Labels> {
    if let [term] = class.allowed_topologies.as_slice()
        && term.expressions.iter().all(|test| test.values.len() == 1)
    {
        return Some(term.expressions.iter().map(|test| (test.key.clone(), test.values[0].clone())).collect());
    }
    match lookup.storage().topologies(class.provisioner.as_ref()?) {
        Some([only]) => Some(only.clone()),
        Some(_) => None,
        // With no word from the driver, a cluster in one zone leaves no choice.
        None => (!lookup.storage().has_several_zones).then(Labels::default),
    }
}

fn meets_affinity(volume: &Volume, node: &Node) -> bool {
    volume.node_affinity.as_ref().is_none_or(|terms| terms.iter().any(|term| term.is_met_by(node)))
}

/// A node with none of the zone and region labels passes. A volume's label may list zones as `a__b`.
fn meets_zone_labels(volume: &Volume, node: &Node) -> bool {
    if volume.topology.is_empty() || TOPOLOGY_LABELS.iter().all(|key| node.labels.get(key).is_none()) {
        return true;
    }
    volume.topology.iter().all(|(key, zones)| {
        let current_key = key.replace("failure-domain.beta.", "topology.");
        let own = node.labels.get(key).or_else(|| node.labels.get(&current_key));
        own.is_some_and(|own| zones.split("__").any(|zone| zone.trim() == own))
    })
}
