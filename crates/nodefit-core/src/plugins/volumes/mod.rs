//! VolumeRestrictions, NodeVolumeLimits, VolumeBinding and VolumeZone, which share what they know of each claim.
//!
//! | File | Job |
//! |---|---|
//! | `index` | The snapshot's storage objects, by name |
//! | `needs` | What each claim of a replica comes to, before any node is looked at |
//! | `site` | Each node's drivers, and the volumes and capacity near it |
//! | `mounts` | Which nodes mount each claim |
//! | `state` | What is attached, bound and used up so far |
//! | `filter` | Whether one node can serve those needs, and how |
//! | `explain` | All that in words |

mod explain;
mod filter;
mod index;
mod mounts;
mod needs;
mod site;
mod state;

use std::rc::Rc;

pub(super) use self::index::StorageIndex;
pub(super) use self::needs::{claim_exists, claims_before_first_pod, class_name, ordinals_with_claims};
use self::state::VolumeState;
use super::lookup::Lookup;
use crate::Name;
use crate::cluster::Cluster;
use crate::framework::{Allocator, AllocatorBasis, Notes, Plugin, Replica};
use crate::model::Claim;
use crate::report::Warning;

pub(crate) struct Volumes {
    pub lookup: Rc<Lookup>,
}

impl Plugin for Volumes {
    fn has_claims(&self, replica: Replica<'_>) -> bool {
        has_claims(replica)
    }

    fn allocator(&self, cluster: &Cluster, basis: AllocatorBasis) -> Option<Box<dyn Allocator>> {
        Some(Box::new(VolumeState::new(self.lookup.clone(), cluster, basis)))
    }

    fn explain_claims(&self, replica: Replica<'_>, notes: &mut Notes) {
        if has_claims(replica) {
            explain::claims(&self.lookup, replica, notes);
        }
    }

    fn placement_warning(&self, replica: Replica<'_>, nodes: &[&Name]) -> Option<Warning> {
        explain::shared_disk(&self.lookup, replica, nodes)
    }
}

fn has_claims(replica: Replica<'_>) -> bool {
    replica.claims.iter().any(Claim::is_for_volume) || replica.template.has_unnamed_volume_claim()
}
