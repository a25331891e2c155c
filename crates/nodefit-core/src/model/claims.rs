use serde::{Deserialize, Serialize};

use super::VolumeClaim;
use crate::Name;

/// A volume or devices that a pod needs besides its node. Names are in the pod's namespace.
///
/// Claims often differ from one replica to the next, so they are not part of the template that replicas share.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Claim {
    /// A PersistentVolumeClaim.
    Volume(Name),
    /// A StatefulSet's. Replica 0 of `db` gets the claim `NAME-db-0`, which outlasts it.
    VolumeTemplate(Box<VolumeClaim>),
    /// Each pod gets a claim that goes when the pod goes.
    EphemeralVolume(Box<VolumeClaim>),
    /// A ResourceClaim.
    Devices(Name),
    /// A ResourceClaimTemplate, from which each pod gets a claim.
    DeviceTemplate(Name),
}

impl Claim {
    pub fn is_for_volume(&self) -> bool {
        matches!(self, Self::Volume(_) | Self::VolumeTemplate(_) | Self::EphemeralVolume(_))
    }
}

/// For `data-db-2`, the stem `data-db` and the ordinal 2.
pub(crate) fn split_ordinal(name: &str) -> Option<(&str, u32)> {
    let (stem, digits) = name.rsplit_once('-')?;
    let ordinal: u32 = digits.parse().ok()?;
    (ordinal.to_string() == digits).then_some((stem, ordinal))
}
