//! What each of a replica's claims comes to: a volume that exists, one still to be found or made, or neither.

use smol_str::format_smolstr;

use crate::Name;
use crate::framework::{Origin, Replica};
use crate::model::{AccessMode, Claim, StorageClass, Volume, VolumeClaim, split_ordinal};
use crate::plugins::limit_ranger::claim_out_of_bounds;
use crate::plugins::lookup::{Key, Lookup};
use crate::scenario::Workload;

pub(super) struct Need<'a> {
    pub key: Key,
    /// Absent for a claim that is not in the input.
    pub spec: Option<&'a VolumeClaim>,
    pub source: Source<'a>,
    pub sharing: Sharing,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sharing {
    /// All replicas mount this one claim.
    Shared,
    /// The replica's own, which outlasts it.
    Kept,
    Ephemeral,
}

pub(super) enum Source<'a> {
    Bound(&'a Volume),
    /// Its volume is being made for this node.
    Selected(&'a StorageClass, &'a Name),
    /// A volume is found or made once the pod has a node.
    OnNode(&'a StorageClass),
    /// A volume is found or made at once, wherever that may be. It has no class that exists if this is `None`.
    Immediate(Option<&'a StorageClass>),
    /// The input lacks its volume, but a pod has mounted it on this node.
    SeenOn(&'a Name),
    Unknown,
    Impossible(Name),
    /// The claim is still to be made, and a limit range refuses it for this cause.
    OutOfBounds(Name),
}

impl<'a> Need<'a> {
    /// For the replica of this number.
    pub(super) fn all_of(lookup: &'a Lookup, replica: Replica<'a>, number: u32) -> Vec<Self> {
        let namespace = &replica.template.namespace;
        let own_key = |spec: &VolumeClaim, is_ephemeral: bool| {
            let pod = match replica.origin {
                Origin::Pod(pod) if number == 0 => pod.name.clone(),
                Origin::Pod(pod) => format_smolstr!("{} {number}", pod.name),
                Origin::Workload(_, workload) => {
                    format_smolstr!("{}-{}", workload.name, workload.first_ordinal.saturating_add(number))
                }
            };
            let name = if is_ephemeral {
                format_smolstr!("{pod}-{}", spec.name)
            } else {
                format_smolstr!("{}-{pod}", spec.name)
            };
            (namespace.clone(), name)
        };
        let mut needs = Vec::new();
        for claim in replica.claims {
            match claim {
                Claim::Volume(name) => needs.push(Self::named(lookup, (namespace.clone(), name.clone()), None)),
                Claim::VolumeTemplate(spec) => {
                    let mut need = Self::named(lookup, own_key(spec, false), Some(spec));
                    if let Origin::Workload(_, workload) = replica.origin
                        && let Some(cause) = claim_out_of_bounds(&lookup.limit_ranges(namespace), spec)
                        && !has_claim(lookup, workload, spec, number)
                    {
                        need.source = Source::OutOfBounds(cause);
                    }
                    needs.push(need);
                }
                Claim::EphemeralVolume(spec) => {
                    let key = own_key(spec, true);
                    let source = source_of_unbound(lookup, &key, spec, true);
                    needs.push(Self { key, spec: Some(spec), source, sharing: Sharing::Ephemeral });
                }
                Claim::Devices(_) | Claim::DeviceTemplate(_) => {}
            }
        }
        if replica.template.has_unnamed_volume_claim() {
            let node = if let Origin::Pod(pod) = replica.origin { pod.status.node.as_ref() } else { None };
            let source = node.map_or(Source::Unknown, Source::SeenOn);
            needs.push(Self {
                key: (namespace.clone(), Name::default()),
                spec: None,
                source,
                sharing: Sharing::Ephemeral,
            });
        }
        needs
    }

    /// The claim of this name, or else the one that `template` makes.
    pub(super) fn named(lookup: &'a Lookup, key: Key, template: Option<&'a VolumeClaim>) -> Self {
        let (storage, (namespace, name)) = (lookup.storage(), &key);
        let seen = storage.mounted_on(lookup, &key).next().map(Source::SeenOn);
        let mut added = lookup.added().volume_claims.iter();
        let new = added.find(|claim| claim.name == *name && claim.namespace == *namespace).or(template);
        let (spec, source) = match (storage.listed_claim(lookup, namespace, name), seen, new) {
            (Some(claim), ..) if claim.terminating => {
                (Some(claim), Source::Impossible(format_smolstr!("the claim {name} is being deleted")))
            }
            (Some(claim), seen, _) => match source_of_claim(lookup, &key, claim, false) {
                Source::Unknown => (Some(claim), seen.unwrap_or(Source::Unknown)),
                source => (Some(claim), source),
            },
            (None, Some(seen), _) => (new, seen),
            (None, None, Some(claim)) => (Some(claim), source_of_claim(lookup, &key, claim, true)),
            (None, None, None) if lists_claims(lookup) => {
                (None, Source::Impossible(format_smolstr!("the namespace {namespace} has no claim named {name}")))
            }
            (None, None, None) => (None, Source::Unknown),
        };
        Self { key, spec, source, sharing: if template.is_some() { Sharing::Kept } else { Sharing::Shared } }
    }

    pub(super) fn has_mode(&self, mode: AccessMode) -> bool {
        self.spec.is_some_and(|spec| spec.access_modes.contains(&mode))
    }
}

fn source_of_claim<'a>(lookup: &'a Lookup, key: &Key, claim: &'a VolumeClaim, is_new: bool) -> Source<'a> {
    match &claim.volume {
        Some(name) => lookup.storage().volume(lookup, name).map_or(Source::Unknown, Source::Bound),
        None => source_of_unbound(lookup, key, claim, is_new),
    }
}

fn source_of_unbound<'a>(lookup: &'a Lookup, key: &Key, claim: &'a VolumeClaim, is_new: bool) -> Source<'a> {
    let is_reserved = |volume: &&Volume| {
        let owner = volume.offer.as_ref().and_then(|offer| offer.reserved_for.as_ref()?.split_once('/'));
        owner == Some((&key.0, &key.1)) && volume.offer.as_ref().is_some_and(|offer| offer.size >= claim.size)
    };
    if let Some(volume) = offered_volumes(lookup).find(is_reserved) {
        return Source::Bound(volume);
    }
    let name = class_name(lookup, claim);
    let class = name.and_then(|name| classes(lookup).find(|class| class.name == *name));
    let has_offer = || offered_volumes(lookup).any(|volume| could_serve(lookup, volume, claim));
    let lacks_classes =
        class.is_none() && name.is_none_or(|name| !name.is_empty()) && lookup.listed().storage_classes.is_empty();
    let needs_offer = class.is_none_or(|class| class.provisioner.is_none());
    if (lacks_classes || (needs_offer && !lists_volumes(lookup))) && !has_offer() {
        return Source::Unknown;
    }
    match (class, &claim.selected_node) {
        (Some(class), Some(node)) if class.waits_for_consumer => Source::Selected(class, node),
        (Some(class), None) if class.waits_for_consumer => Source::OnNode(class),
        // The binder has had its chance with a claim that the snapshot shows unbound.
        _ if !is_new && !has_offer() => Source::Impossible(format_smolstr!("the claim {} is not bound", key.1)),
        _ => Source::Immediate(class),
    }
}

/// A kind with no object may have none, or may not have been listed. Those that are listed with it tell which.
fn lists_volumes(lookup: &Lookup) -> bool {
    let listed = lookup.listed();
    !listed.volumes.is_empty() || !listed.csi_nodes.is_empty() || !listed.volume_claims.is_empty()
}

fn lists_claims(lookup: &Lookup) -> bool {
    let listed = lookup.listed();
    !listed.volume_claims.is_empty()
        || (lists_volumes(lookup) && !listed.storage_classes.is_empty() && !lookup.storage().has_mounts())
}

/// The manifests' come first.
fn classes(lookup: &Lookup) -> impl Iterator<Item = &StorageClass> {
    lookup.added().storage_classes.iter().chain(&lookup.listed().storage_classes)
}

/// The claim's own class, or the newest default. One that the manifests bring is newer than any.
pub(in crate::plugins) fn class_name<'a>(lookup: &'a Lookup, claim: &'a VolumeClaim) -> Option<&'a Name> {
    claim.class.as_ref().or_else(|| {
        let defaults = classes(lookup).filter(|class| class.is_default);
        defaults
            .min_by_key(|class| (std::cmp::Reverse(class.created.unwrap_or(i64::MAX)), &class.name))
            .map(|class| &class.name)
    })
}

/// The volumes that no claim had taken when the snapshot was made, and the new ones in the manifests.
pub(super) fn offered_volumes(lookup: &Lookup) -> impl Iterator<Item = &Volume> {
    let storage = lookup.storage();
    let is_new =
        move |volume: &&Volume| storage.volume(lookup, &volume.name).is_some_and(|found| std::ptr::eq(found, *volume));
    let listed = storage.offered.iter().map(|&position| &lookup.listed().volumes[position]);
    listed.chain(lookup.added().volumes.iter().filter(is_new))
}

/// Whether the claim may take the volume, wherever that is.
pub(super) fn could_serve(lookup: &Lookup, volume: &Volume, claim: &VolumeClaim) -> bool {
    let Some(offer) = &volume.offer else { return false };
    offer.reserved_for.is_none()
        && offer.size >= claim.size
        && offer.block == claim.block
        && offer.attributes_class == claim.attributes_class
        && claim.access_modes.iter().all(|mode| offer.access_modes.contains(mode))
        && claim.selector.as_ref().is_none_or(|selector| selector.matches(&offer.labels))
        && offer.class == class_name(lookup, claim).map_or("", Name::as_str)
}

pub(in crate::plugins) fn claim_exists(lookup: &Lookup, namespace: &Name, name: &Name) -> bool {
    lookup.storage().claim_id(&(namespace.clone(), name.clone())).is_some()
}

/// The StatefulSet's ordinals for which the claim of this template is there already, or comes with the manifests.
pub(in crate::plugins) fn ordinals_with_claims(
    lookup: &Lookup,
    workload: &Workload,
    template: &VolumeClaim,
) -> Vec<u32> {
    let namespace = &workload.template.namespace;
    let stem = format_smolstr!("{}-{}", template.name, workload.name);
    let mut ordinals = lookup.storage().ordinals(&(namespace.clone(), stem.clone())).to_vec();
    for claim in lookup.added().volume_claims.iter().filter(|claim| claim.namespace == *namespace) {
        if let Some((own_stem, ordinal)) = split_ordinal(&claim.name)
            && own_stem == stem
            && !ordinals.contains(&ordinal)
        {
            ordinals.push(ordinal);
        }
    }
    ordinals.retain(|&ordinal| ordinal >= workload.first_ordinal);
    ordinals
}

fn has_claim(lookup: &Lookup, workload: &Workload, template: &VolumeClaim, number: u32) -> bool {
    ordinals_with_claims(lookup, workload, template).contains(&workload.first_ordinal.saturating_add(number))
}

/// The claims that are created before the workload's first pod.
pub(in crate::plugins) fn claims_before_first_pod<'a>(lookup: &Lookup, workload: &'a Workload) -> Vec<&'a VolumeClaim> {
    let mut claims: Vec<_> = workload.objects.volume_claims.iter().collect();
    claims.retain(|claim| !claim_exists(lookup, &claim.namespace, &claim.name));
    for claim in &workload.claims {
        // A template's size is 0 where it is unknown.
        if let Claim::VolumeTemplate(spec) = claim
            && spec.size != 0
            && !has_claim(lookup, workload, spec, 0)
        {
            claims.push(spec);
        }
    }
    claims
}
