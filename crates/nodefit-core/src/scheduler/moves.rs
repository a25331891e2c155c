//! The cluster's own pods, as they stop and start again elsewhere in a simulation.
//!
//! A replacement has the template and the size of the pod that it replaces, so it goes by the same id. A pod that stops
//! is terminating first: it then still holds its room and repels others, but no longer counts in a spread.

use rustc_hash::FxHashMap;

use super::Simulation;
use super::cycle_state::{CycleState, Need};

#[derive(Clone, Default)]
pub(super) struct Moves {
    /// By id, the node of each replacement.
    nodes: FxHashMap<u32, usize>,
    /// The same by node.
    arrived: FxHashMap<usize, Vec<u32>>,
    /// By template, the nodes of the terminating pods.
    pub terminating: FxHashMap<usize, Vec<usize>>,
}

pub(super) fn remove_one<T: PartialEq>(list: Option<&mut Vec<T>>, item: T) {
    if let Some(list) = list
        && let Some(position) = list.iter().rposition(|each| *each == item)
    {
        list.swap_remove(position);
    }
}

impl Simulation<'_> {
    /// Where the pod or its replacement runs.
    pub(crate) fn node_of(&self, id: u32) -> Option<usize> {
        if let Some(&node) = self.moves.nodes.get(&id) {
            return Some(node);
        }
        let pod = &self.context.cluster.bound_pods[id as usize];
        (pod.has_node() && !self.is_removed(id)).then_some(pod.node as usize)
    }

    pub(super) fn has_moved(&self, id: u32) -> bool {
        !self.moves.nodes.is_empty() && self.moves.nodes.contains_key(&id)
    }

    /// The replacements on a node.
    pub(super) fn arrived_on(&self, node: usize) -> &[u32] {
        if self.moves.arrived.is_empty() {
            return &[];
        }
        self.moves.arrived.get(&node).map_or(&[], Vec::as_slice)
    }

    /// The pods that run on a node now.
    pub(crate) fn pods_on(&self, node: usize) -> Vec<u32> {
        let staying = self.context.cluster.pod_ids(node).filter(|&id| !self.is_removed(id));
        staying.chain(self.arrived_on(node).iter().copied()).collect()
    }

    /// Starts the replacement of a pod that runs nowhere. The caller has found that it fits.
    pub(crate) fn start_pod(&mut self, cycle: &mut CycleState<'_>, id: u32, node: usize) {
        self.start_copy(cycle, id, node);
        self.note_arrival(id, node);
    }

    /// The same if there is room, and if it is admitted. Its rules were met when it was first placed.
    pub(crate) fn keep_on(&mut self, group: &super::PodGroup, id: u32, node: usize) -> bool {
        let needs = Need::all_of(self.context, group);
        let has_room = self.has_room(&needs, node) && self.admits(group);
        if has_room {
            self.take(group, &needs, node);
            self.replacements.entry(self.context.cluster.template_of(id)).or_default().push(node);
            self.note_arrival(id, node);
        }
        has_room
    }

    fn note_arrival(&mut self, id: u32, node: usize) {
        self.moves.nodes.insert(id, node);
        self.moves.arrived.entry(node).or_default().push(id);
    }

    /// Starts one more pod like that of `id`. It has no id of its own, so nothing preempts it.
    pub(super) fn start_copy(&mut self, cycle: &mut CycleState<'_>, id: u32, node: usize) {
        self.take(cycle.group, &cycle.needs, node);
        self.replacements.entry(self.context.cluster.template_of(id)).or_default().push(node);
        cycle.inter_pod.add_own(node, 1);
    }

    /// Takes a pod off its node's list, and gives back nothing. `None` when it runs nowhere.
    pub(super) fn unlist(&mut self, id: u32) -> Option<usize> {
        let node = self.node_of(id)?;
        let template = self.context.cluster.template_of(id);
        if self.moves.nodes.remove(&id).is_some() {
            remove_one(self.moves.arrived.get_mut(&node), id);
            remove_one(self.replacements.get_mut(&template), node);
        } else if self.is_taken_as_gone(template) {
            return None;
        } else {
            self.removed.insert(id);
        }
        Some(node)
    }

    /// Gives its node, or `None` when it runs nowhere.
    pub(crate) fn start_terminating(&mut self, id: u32) -> Option<usize> {
        let node = self.unlist(id)?;
        self.moves.terminating.entry(self.context.cluster.template_of(id)).or_default().push(node);
        Some(node)
    }

    pub(super) fn start_terminating_copy(&mut self, id: u32, node: usize) {
        let template = self.context.cluster.template_of(id);
        remove_one(self.replacements.get_mut(&template), node);
        self.moves.terminating.entry(template).or_default().push(node);
    }

    pub(crate) fn finish_terminating(&mut self, id: u32, node: usize) {
        self.forget_terminating(id, node);
        self.release(id, node);
    }

    /// For a pod that has been released already.
    pub(crate) fn forget_terminating(&mut self, id: u32, node: usize) {
        remove_one(self.moves.terminating.get_mut(&self.context.cluster.template_of(id)), node);
    }

    /// Gives back all that a pod held: its room, its claims and its charges.
    pub(crate) fn release(&mut self, id: u32, node: usize) {
        self.give_back_room(id, node);
        self.refund(id);
    }

    fn give_back_room(&mut self, id: u32, node: usize) {
        if self.basis.empty {
            return;
        }
        let context = self.context;
        for (ledger, room) in context.ledgers.iter().zip(&mut self.room) {
            room[node] = room[node].saturating_add(ledger.refund(node, id));
        }
        self.allocators.release(&context.cluster, &context.cluster.bound_pods[id as usize].on(node));
    }

    /// Gives back a pod's room, but not its charges, which its replacement would take. Returns its node.
    pub(super) fn remove_pod(&mut self, id: u32) -> Option<usize> {
        let node = self.unlist(id)?;
        self.give_back_room(id, node);
        Some(node)
    }

    /// Removes a pod at once, with its charges. Returns its node.
    pub(crate) fn delete_pod(&mut self, id: u32) -> Option<usize> {
        let node = self.unlist(id)?;
        self.release(id, node);
        Some(node)
    }
}
