//! DynamicResources: a pod's resource claims must each be given devices that its node can use.
//!
//! | File | Job |
//! |---|---|
//! | `inventory` | The snapshot's devices, and which of them each selector takes |
//! | `needs` | What each claim of a replica comes to, before any node is looked at |
//! | `state` | Which devices are taken so far, and whether one node can serve those needs |
//! | `search` | Choosing devices on one node |

mod inventory;
mod needs;
mod search;
mod state;

use std::rc::Rc;

pub(super) use self::inventory::Inventory;
use self::needs::Needs;
pub(super) use self::needs::{class_serving, device_claim, device_template};
use self::state::DeviceState;
use super::lookup::Lookup;
use crate::cluster::Cluster;
use crate::framework::{Allocator, AllocatorBasis, Doubt, Notes, Plugin, Replica};
use crate::model::{DeviceChoice, Selected};
use crate::report::{CheckName, Warning};
use crate::scenario::Assumption;
use crate::words::counted;

const COMMAND: &str = "kubectl get deviceclasses,resourceslices,resourceclaims,resourceclaimtemplates -A -o json";

pub(crate) struct DynamicResources {
    pub lookup: Rc<Lookup>,
}

impl Plugin for DynamicResources {
    fn has_claims(&self, replica: Replica<'_>) -> bool {
        has_claims(&self.lookup, replica)
    }

    fn allocator(&self, cluster: &Cluster, basis: AllocatorBasis) -> Option<Box<dyn Allocator>> {
        Some(Box::new(DeviceState::new(self.lookup.clone(), cluster, basis)))
    }

    fn explain_claims(&self, replica: Replica<'_>, notes: &mut Notes) {
        if !has_claims(&self.lookup, replica) {
            return;
        }
        let needs = match Needs::of(&self.lookup, replica) {
            Ok(needs) => needs,
            Err(cause) => {
                return notes.add(CheckName::Devices, format!("{} cannot have its devices: {cause}.", replica.name()));
            }
        };
        let mut open = needs
            .is_unknown
            .then(|| ("the input does not show the devices, or which are in use".to_owned(), Some(COMMAND)));
        if needs.is_unknown {
            notes.add(CheckName::Devices, format!("{} claims devices.", replica.name()));
        }
        for need in &needs.claims {
            if need.claim.unmodelled {
                open.get_or_insert((
                    format!("the claim {} uses a feature that nodefit does not model", need.claim.name),
                    None,
                ));
            }
            for choice in need.claim.requests.iter().flat_map(|request| &request.choices) {
                let (sentence, cause) = self.describe(&need.claim.name, choice);
                notes.add(CheckName::Devices, sentence);
                open = open.or(cause.map(|cause| (cause, None)));
            }
        }
        if let Some((cause, command)) = open.filter(|_| !self.lookup.assumes(Assumption::Devices)) {
            let message = format!("Whether {} gets its devices is open: {cause}.", replica.name());
            let doubt = Doubt::new(CheckName::Devices, Warning::new("devices-unknown", message));
            notes.doubts.push(Doubt { command, assumptions: &[Assumption::Devices], ..doubt });
        }
    }
}

impl DynamicResources {
    /// A sentence about one way to serve a request, and why it cannot be decided, if it cannot.
    fn describe(&self, claim: &str, choice: &DeviceChoice) -> (String, Option<String>) {
        let inventory = self.lookup.inventory();
        let matcher = inventory.matcher(&self.lookup, choice);
        let count = |wanted| (0..inventory.len()).filter(|&device| matcher.test(device) == wanted).count();
        let wanted = choice.count.map_or("all of a node's devices".into(), |count| counted(count, "device"));
        let mut sentence = format!(
            "The claim {claim} asks for {wanted} of the class {}. The cluster has {}, free or taken.",
            choice.class,
            counted(count(Selected::Yes), "such device")
        );
        if matcher.may_fail() && count(Selected::Error) > 0 {
            sentence += &format!(
                " A selector fails on {}, as by reading an attribute that is not there.",
                counted(count(Selected::Error), "device")
            );
        }
        let cause = match matcher.unevaluated() {
            Some(expression) => Some(format!("the selector `{expression}` could not be evaluated")),
            None if count(Selected::Unknown) > 0 => {
                Some("some devices are tainted, shared or partitioned, which nodefit does not model".into())
            }
            None => None,
        };
        (sentence, cause)
    }
}

fn has_claims(lookup: &Lookup, replica: Replica<'_>) -> bool {
    replica.claims.iter().any(|claim| !claim.is_for_volume())
        || replica.template.has_unnamed_device_claim()
        || replica.requests.iter().any(|(resource, amount)| amount > 0 && class_serving(lookup, resource).is_some())
}
