//! The snapshot's devices, known by their positions here, and which of them each selector takes.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::needs::device_class;
use crate::Name;
use crate::model::{
    Claim, Device, DeviceChoice, DeviceId, Node, Phase, ResourceSlice, Selected, SelectorEvaluator, Snapshot,
};
use crate::plugins::lookup::Lookup;

pub(in crate::plugins) struct Inventory {
    snapshot: Arc<Snapshot>,
    evaluator: Option<SelectorEvaluator>,
    /// Each device's slice, and its position in that.
    devices: Vec<(usize, usize)>,
    by_id: FxHashMap<DeviceId, usize>,
    by_node: FxHashMap<Name, Vec<usize>>,
    /// Those that more than one node can use.
    pub(super) networked: Vec<usize>,
    /// Running pods have claims, and the input has none, so any device may be taken.
    pub(super) lacks_claims: bool,
    selections: RefCell<FxHashMap<Name, Rc<Selection>>>,
}

/// One selector's results.
struct Selection {
    expression: Name,
    by_device: Vec<Selected>,
    has_error: bool,
    has_unknown: bool,
}

/// Tests devices against a class's selectors, and then a request's own.
pub(super) struct Matcher<'a> {
    inventory: &'a Inventory,
    selections: Vec<Rc<Selection>>,
}

impl Inventory {
    pub(in crate::plugins) fn new(snapshot: Arc<Snapshot>, evaluator: Option<SelectorEvaluator>) -> Self {
        let objects = &snapshot.facts().objects;
        // By pool, its newest generation and how many slices of that there are.
        let mut pools = FxHashMap::<(&Name, &Name), (u32, u32)>::default();
        for slice in &objects.resource_slices {
            let (generation, slices) = pools.entry((&slice.driver, &slice.pool)).or_insert((slice.generation, 0));
            if slice.generation > *generation {
                (*generation, *slices) = (slice.generation, 0);
            }
            *slices += u32::from(slice.generation == *generation);
        }
        let (mut devices, mut networked) = (Vec::new(), Vec::new());
        let (mut by_id, mut by_node) = (FxHashMap::default(), FxHashMap::<Name, Vec<usize>>::default());
        for (position, slice) in objects.resource_slices.iter().enumerate() {
            let (newest, slices) = pools[&(&slice.driver, &slice.pool)];
            if slice.generation < newest || slices < slice.slices_in_pool {
                continue;
            }
            for (in_slice, device) in slice.devices.iter().enumerate() {
                let id =
                    DeviceId { driver: slice.driver.clone(), pool: slice.pool.clone(), device: device.name.clone() };
                if *by_id.entry(id).or_insert(devices.len()) < devices.len() {
                    continue;
                }
                match &slice.node {
                    Some(node) => by_node.entry(node.clone()).or_default().push(devices.len()),
                    None => networked.push(devices.len()),
                }
                devices.push((position, in_slice));
            }
        }
        let lacks_claims = objects.device_claims.is_empty()
            && snapshot
                .pods()
                .iter()
                .filter(|pod| pod.status.node.is_some() && pod.status.phase != Phase::Finished)
                .any(|pod| !pod.claims.iter().all(Claim::is_for_volume) || pod.template.has_unnamed_device_claim());
        Self { snapshot, evaluator, devices, by_id, by_node, networked, lacks_claims, selections: RefCell::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.devices.len()
    }

    pub(super) fn slice(&self, device: usize) -> &ResourceSlice {
        &self.snapshot.facts().objects.resource_slices[self.devices[device].0]
    }

    pub(super) fn device(&self, device: usize) -> &Device {
        &self.slice(device).devices[self.devices[device].1]
    }

    pub(super) fn position_of(&self, id: &DeviceId) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// The devices that a node can use.
    pub(super) fn on(&self, node: &Node) -> Vec<usize> {
        let mut devices = self.by_node.get(node.model_name()).cloned().unwrap_or_default();
        for &device in &self.networked {
            if self
                .slice(device)
                .node_affinity
                .as_ref()
                .is_none_or(|terms| terms.iter().any(|term| term.is_met_by(node)))
            {
                devices.push(device);
            }
        }
        devices
    }

    pub(super) fn matcher(&self, lookup: &Lookup, choice: &DeviceChoice) -> Matcher<'_> {
        let of_class = device_class(lookup, &choice.class).map_or(&[][..], |class| &class.selectors);
        let selections = of_class.iter().chain(&choice.selectors).map(|expression| self.selection(expression));
        Matcher { inventory: self, selections: selections.collect() }
    }

    fn selection(&self, expression: &Name) -> Rc<Selection> {
        let evaluate = || {
            let devices: Vec<_> =
                (0..self.len()).map(|device| (&self.slice(device).driver, self.device(device))).collect();
            let mut by_device = self.evaluator.map(|evaluate| evaluate(expression, &devices)).unwrap_or_default();
            by_device.resize(devices.len(), Selected::Unknown);
            let (has_error, has_unknown) =
                (by_device.contains(&Selected::Error), by_device.contains(&Selected::Unknown));
            Rc::new(Selection { expression: expression.clone(), by_device, has_error, has_unknown })
        };
        self.selections.borrow_mut().entry(expression.clone()).or_insert_with(evaluate).clone()
    }
}

impl Matcher<'_> {
    /// The scheduler stops at the first selector that does not take the device.
    pub(super) fn test(&self, device: usize) -> Selected {
        let mut result = if self.inventory.device(device).unmodelled { Selected::Unknown } else { Selected::Yes };
        for selection in &self.selections {
            match selection.by_device[device] {
                Selected::Yes => {}
                Selected::Unknown => result = Selected::Unknown,
                Selected::Error if result == Selected::Unknown => {}
                settled @ (Selected::No | Selected::Error) => return settled,
            }
        }
        result
    }

    pub(super) fn may_fail(&self) -> bool {
        self.selections.iter().any(|selection| selection.has_error)
    }

    /// A selector whose result is not known for some device.
    pub(super) fn unevaluated(&self) -> Option<&Name> {
        Some(&self.selections.iter().find(|selection| selection.has_unknown)?.expression)
    }
}
