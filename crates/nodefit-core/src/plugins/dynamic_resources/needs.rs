//! The resource claims of one replica, found by name or made from its extended resources.

use std::borrow::Cow;

use smol_str::format_smolstr;

use crate::Name;
use crate::framework::Replica;
use crate::model::{Claim, DeviceChoice, DeviceClaim, DeviceClass, DeviceRequest};
use crate::plugins::lookup::Lookup;

/// With a class's name after it, this is a resource that the class serves without saying so.
const IMPLICIT_RESOURCE: &str = "deviceclass.resource.kubernetes.io/";

pub(super) struct Needs<'a> {
    pub claims: Vec<Need<'a>>,
    /// It has more claims, which the input cannot settle.
    pub is_unknown: bool,
}

pub(super) struct Need<'a> {
    pub claim: Cow<'a, DeviceClaim>,
    /// All replicas use this one claim.
    pub is_shared: bool,
    /// The claim stands for this extended resource, and so is not needed on a node that lists that.
    pub resource: Option<&'a Name>,
}

impl<'a> Needs<'a> {
    /// The error says why no node could take the replica.
    pub(super) fn of(lookup: &'a Lookup, replica: Replica<'a>) -> Result<Self, Name> {
        let (listed, namespace) = (lookup.listed(), &replica.template.namespace);
        // Every driver installs a class, so an input with none did not list devices.
        let lists_devices = !listed.device_classes.is_empty()
            || (!listed.resource_slices.is_empty() && !lookup.added().device_classes.is_empty());
        let is_unnamed = replica.template.has_unnamed_device_claim();
        if !lists_devices || is_unnamed || lookup.inventory().lacks_claims {
            return Ok(Self { claims: Vec::new(), is_unknown: true });
        }
        let mut claims = Vec::new();
        for claim in replica.claims {
            let (found, noun, name) = match claim {
                Claim::Devices(name) => {
                    (device_claim(lookup, namespace, name).map(|(claim, _)| claim), "resource claim", name)
                }
                Claim::DeviceTemplate(name) => {
                    (device_template(lookup, namespace, name), "resource claim template", name)
                }
                _ => continue,
            };
            let found = found.ok_or_else(|| format_smolstr!("the namespace {namespace} has no {noun} named {name}"))?;
            claims.push(Need {
                claim: Cow::Borrowed(found),
                is_shared: matches!(claim, Claim::Devices(_)),
                resource: None,
            });
        }
        for (resource, amount) in replica.requests.iter() {
            if let Some(class) = class_serving(lookup, resource).filter(|_| amount > 0) {
                let choice = DeviceChoice {
                    class: class.name.clone(),
                    count: Some(amount.try_into().unwrap_or(u32::MAX)),
                    ..DeviceChoice::default()
                };
                let requests = vec![DeviceRequest { name: resource.clone(), choices: vec![choice] }];
                let claim = DeviceClaim { name: format_smolstr!("for {resource}"), requests, ..DeviceClaim::default() };
                claims.push(Need { claim: Cow::Owned(claim), is_shared: false, resource: Some(resource) });
            }
        }
        for need in claims.iter().filter(|need| need.claim.allocation.is_none()) {
            let mut choices = need.claim.requests.iter().flat_map(|request| &request.choices);
            if let Some(choice) = choices.find(|choice| device_class(lookup, &choice.class).is_none()) {
                return Err(format_smolstr!("the cluster has no device class named {}", choice.class));
            }
        }
        Ok(Self { claims, is_unknown: false })
    }
}

fn classes(lookup: &Lookup) -> impl Iterator<Item = &DeviceClass> {
    lookup.added().device_classes.iter().chain(&lookup.listed().device_classes)
}

pub(super) fn device_class<'a>(lookup: &'a Lookup, name: &str) -> Option<&'a DeviceClass> {
    classes(lookup).find(|class| class.name == name)
}

pub(in crate::plugins) fn class_serving<'a>(lookup: &'a Lookup, resource: &str) -> Option<&'a DeviceClass> {
    match resource.strip_prefix(IMPLICIT_RESOURCE) {
        Some(name) => device_class(lookup, name),
        None => classes(lookup).find(|class| class.extended_resource.as_deref() == Some(resource)),
    }
}

/// With whether the snapshot has it already.
pub(in crate::plugins) fn device_claim<'a>(
    lookup: &'a Lookup,
    namespace: &Name,
    name: &Name,
) -> Option<(&'a DeviceClaim, bool)> {
    let find =
        |claims: &'a [DeviceClaim]| claims.iter().find(|claim| claim.name == *name && claim.namespace == *namespace);
    find(&lookup.listed().device_claims)
        .map(|claim| (claim, true))
        .or_else(|| Some((find(&lookup.added().device_claims)?, false)))
}

pub(in crate::plugins) fn device_template<'a>(
    lookup: &'a Lookup,
    namespace: &Name,
    name: &Name,
) -> Option<&'a DeviceClaim> {
    let mut templates = lookup.added().device_templates.iter().chain(&lookup.listed().device_templates);
    templates.find(|template| template.name == *name && template.namespace == *namespace)
}
