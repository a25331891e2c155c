//! What resource claims, their templates and device classes have in common.

use nodefit_core::{DeviceChoice, DeviceClaim, DeviceRequest, MatchAttribute, Name};

use super::fields::{choice, names, optional_name, required_name};
use super::template::{each, namespace};
use crate::error::Result;
use crate::limits;
use crate::tree::Value;

pub(super) fn selectors(owner: Value) -> Result<Vec<Name>> {
    limits::CLAIMS.check(owner.get("selectors").children().count(), owner.line())?;
    each(owner.get("selectors"), |selector| required_name(selector.get("cel"), "expression"))
}

pub(super) fn device_claim(metadata: Value, spec: Value) -> Result<DeviceClaim> {
    let devices = spec.get("devices");
    let mut claim = DeviceClaim {
        namespace: namespace(metadata),
        name: required_name(metadata, "name")?,
        ..DeviceClaim::default()
    };
    for list in [devices.get("requests"), devices.get("constraints")] {
        limits::CLAIMS.check(list.children().count(), list.line())?;
    }
    for request in devices.get("requests").children() {
        let mut choices = Vec::new();
        for alternative in request.get("firstAvailable").children() {
            choices.push(DeviceChoice { name: required_name(alternative, "name")?, ..device_choice(alternative)? });
            claim.unmodelled |= alternative.get("capacity").exists();
            limits::CLAIMS.check(choices.len(), alternative.line())?;
        }
        if choices.is_empty() {
            // In v1beta1 these fields are the request's own.
            let exactly = if request.get("exactly").exists() { request.get("exactly") } else { request };
            choices.push(device_choice(exactly)?);
            claim.unmodelled |= exactly.get("capacity").exists() || exactly.get("adminAccess").boolean()? == Some(true);
        }
        claim.requests.push(DeviceRequest { name: required_name(request, "name")?, choices });
    }
    for constraint in devices.get("constraints").children() {
        match optional_name(constraint.get("matchAttribute")) {
            Some(attribute) => {
                claim.constraints.push(MatchAttribute { attribute, requests: names(constraint.get("requests")) })
            }
            None => claim.unmodelled = true,
        }
    }
    Ok(claim)
}

fn device_choice(value: Value) -> Result<DeviceChoice> {
    let is_all = choice(value.get("allocationMode"), &["ExactCount", "All"])? == Some(1);
    Ok(DeviceChoice {
        name: Name::default(),
        class: required_name(value, "deviceClassName")?,
        selectors: selectors(value)?,
        // The API server takes a count of 0 for one that is not given.
        count: Some(value.get("count").integer()?.unwrap_or(1).max(1)).filter(|_| !is_all),
    })
}
