//! Chooses devices on one node for some claims, as the scheduler does: the first that fit, going back when a later
//! request then cannot be served.
//!
//! A claim wants a GPU and a network card on one PCIe root. The node's first GPU is on root 0 and its second on root 1,
//! and its only card is on root 1. The search takes the first GPU, finds no card for it, and takes the second.

use super::inventory::{Inventory, Matcher};
use crate::model::{Attribute, DeviceChoice, DeviceClaim, DeviceRequest, MatchAttribute, Selected};

/// The most devices that one claim can hold.
const MOST_DEVICES: usize = 32;
/// The scheduler too gives up on a node, after ten seconds.
const MOST_STEPS: usize = 20_000;

/// One request, with a matcher for each of its choices.
pub(super) struct Wanted<'a> {
    /// The claim's position among the replica's.
    pub position: usize,
    pub claim: &'a DeviceClaim,
    pub request: &'a DeviceRequest,
    pub matchers: &'a [Matcher<'a>],
}

pub(super) struct Search<'a> {
    pub inventory: &'a Inventory,
    /// Those that the node can use.
    pub devices: &'a [usize],
    pub is_taken: &'a dyn Fn(usize) -> bool,
    /// A device of which it is not known whether it matches is taken to.
    pub is_hopeful: bool,
}

#[derive(Clone, Copy)]
struct Pick<'a> {
    device: usize,
    wanted: &'a Wanted<'a>,
    choice: &'a DeviceChoice,
}

#[derive(Default)]
struct Progress<'a> {
    picks: Vec<Pick<'a>>,
    steps: usize,
}

impl Search<'_> {
    /// Each device that is chosen, with its claim's position.
    pub(super) fn run(&self, wanted: &[Wanted<'_>]) -> Option<Vec<(usize, usize)>> {
        let mut progress = Progress::default();
        self.serve(wanted, &mut progress)
            .then(|| progress.picks.iter().map(|pick| (pick.device, pick.wanted.position)).collect())
    }

    fn serve<'w>(&self, wanted: &'w [Wanted<'w>], progress: &mut Progress<'w>) -> bool {
        let Some((first, rest)) = wanted.split_first() else { return true };
        for (choice, matcher) in first.request.choices.iter().zip(first.matchers) {
            let is_match = |&device: &usize| match matcher.test(device) {
                Selected::Yes => true,
                // Asking for all of them fails if one of those in doubt is taken.
                Selected::Unknown => self.is_hopeful || choice.count.is_none(),
                Selected::No | Selected::Error => false,
            };
            let matching: Vec<_> = self.devices.iter().copied().filter(is_match).collect();
            let count = choice.count.map_or(matching.len().max(1), |count| count as usize);
            let held = progress.picks.iter().filter(|pick| pick.wanted.position == first.position).count();
            let is_sure = self.is_hopeful || matching.iter().all(|&device| matcher.test(device) == Selected::Yes);
            let pick = Pick { device: 0, wanted: first, choice };
            if is_sure
                && count.saturating_add(held) <= MOST_DEVICES
                && self.pick(pick, count, &matching, rest, progress)
            {
                return true;
            }
        }
        false
    }

    /// Picks `count` more of `candidates` for one choice, and then serves the `rest`.
    fn pick<'w>(
        &self,
        like: Pick<'w>,
        count: usize,
        candidates: &[usize],
        rest: &'w [Wanted<'w>],
        progress: &mut Progress<'w>,
    ) -> bool {
        if count == 0 {
            return self.serve(rest, progress);
        }
        let is_usable = |&device: &usize| self.is_usable(Pick { device, ..like }, &progress.picks);
        let usable: Vec<_> = candidates.iter().copied().filter(is_usable).collect();
        for position in 0..(usable.len() + 1).saturating_sub(count) {
            progress.steps += 1;
            if progress.steps > MOST_STEPS {
                return false;
            }
            progress.picks.push(Pick { device: usable[position], ..like });
            if self.pick(like, count - 1, &usable[position + 1..], rest, progress) {
                return true;
            }
            progress.picks.pop();
        }
        false
    }

    fn is_usable(&self, new: Pick<'_>, picks: &[Pick<'_>]) -> bool {
        if (self.is_taken)(new.device) || picks.iter().any(|pick| pick.device == new.device) {
            return false;
        }
        new.wanted.claim.constraints.iter().filter(|constraint| applies(constraint, new)).all(|constraint| {
            let own = self.attribute(new.device, &constraint.attribute);
            let earlier =
                picks.iter().find(|&&pick| pick.wanted.position == new.wanted.position && applies(constraint, pick));
            own.is_some() && earlier.is_none_or(|pick| self.attribute(pick.device, &constraint.attribute) == own)
        })
    }

    fn attribute(&self, device: usize, qualified: &str) -> Option<&Attribute> {
        let driver = &self.inventory.slice(device).driver;
        let short = qualified.split_once('/').filter(|(domain, _)| domain == driver).map(|(_, name)| name);
        let mut attributes = self.inventory.device(device).attributes.iter();
        let is_it = |name: &str| name == qualified || Some(name) == short;
        attributes.find(|(name, value)| is_it(name) && !matches!(value, Attribute::Quantity(_))).map(|(_, value)| value)
    }
}

fn applies(constraint: &MatchAttribute, pick: Pick<'_>) -> bool {
    let (request, choice) = (pick.wanted.request.name.as_str(), pick.choice.name.as_str());
    constraint.requests.is_empty()
        || constraint.requests.iter().any(|name| name == request || name.split_once('/') == Some((request, choice)))
}
