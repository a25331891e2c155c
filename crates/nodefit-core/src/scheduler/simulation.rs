//! The cluster part-way through a placement: the room that is left, and who has come and gone.
//!
//! Tests that run once for each node are always inlined, since an embed's wasm is otherwise compiled for size.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::allocators::Allocators;
use super::count::NodeCount;
use super::cycle_state::{CycleState, Need};
use super::inter_pod::InterPodState;
use super::moves::{Moves, remove_one};
use super::node_changes::NodeChanges;
use super::{Basis, EvictablePods, PodGroup, SchedulingContext};
use crate::Name;
use crate::model::Template;

#[derive(Clone)]
pub(crate) struct Simulation<'a> {
    pub context: &'a SchedulingContext,
    pub(super) basis: Basis,
    /// By the context's ledger, then by node.
    pub(super) room: Vec<Vec<i64>>,
    /// Laid out like `room`: the most that one replica may request.
    pub(super) largest_request: Vec<&'a [i64]>,
    /// For CPU and memory.
    pub(super) per_schedulable: [&'a [f64]; 2],
    /// By budget's id, what has been charged since the start, less what has been given back.
    pub(super) spent: FxHashMap<Name, i64>,
    pub(super) allocators: Allocators,
    /// By workload, how many replicas have been placed. It is kept only for those that have charges or claims.
    pub(super) started: FxHashMap<usize, u32>,
    /// The nodes of the pods placed so far, by their template's position in the cluster.
    pub(super) replacements: FxHashMap<usize, Vec<usize>>,
    /// Those of templates that the cluster does not have, in runs of one template.
    newcomers: Vec<(Arc<Template>, Vec<usize>)>,
    /// The positions of those runs that can keep another pod away.
    excluding_newcomers: Vec<usize>,
    /// Pods that are taken to be gone, all together.
    without: Option<Rc<EvictablePods>>,
    /// The ids of the pods that have left one by one.
    pub(super) removed: FxHashSet<u32>,
    pub(super) moves: Moves,
    pub(super) node_changes: NodeChanges,
    /// Nominated pods keep their room against this priority and below.
    priority: i32,
}

impl<'a> Simulation<'a> {
    /// Nominated pods keep their room against `priority` and below.
    pub(crate) fn new(context: &'a SchedulingContext, basis: Basis, priority: i32) -> Self {
        let mut room: Vec<_> = context.ledgers.iter().map(|ledger| ledger.rooms(basis).to_vec()).collect();
        if !basis.empty {
            for nominee in context.cluster.nominated_ahead_of(priority) {
                for (ledger, room) in context.ledgers.iter().zip(&mut room) {
                    let left = &mut room[nominee.node as usize];
                    *left = left.saturating_sub(context.cluster.request(nominee, &ledger.resource));
                }
            }
        }
        Self {
            context,
            basis,
            room,
            largest_request: context.ledgers.iter().map(|ledger| ledger.largest_requests(basis.outlook)).collect(),
            per_schedulable: [0, 1].map(|column| context.ledgers[column].per_schedulable()),
            spent: FxHashMap::default(),
            allocators: if context.tracks_claims {
                Allocators::clone(&context.allocators(basis))
            } else {
                Allocators::default()
            },
            started: FxHashMap::default(),
            replacements: FxHashMap::default(),
            newcomers: Vec::new(),
            excluding_newcomers: Vec::new(),
            without: None,
            removed: FxHashSet::default(),
            moves: Moves::default(),
            node_changes: NodeChanges::default(),
            priority,
        }
    }

    /// The pods that come next have this priority, so they may take the room of nominated pods below it.
    pub(crate) fn set_priority(&mut self, priority: i32) {
        let (context, before) = (self.context, std::mem::replace(&mut self.priority, priority));
        if self.basis.empty || before == priority {
            return;
        }
        for nominee in &context.cluster.nominated {
            let own = context.cluster.template(nominee).priority.unwrap_or(0);
            let freed = i64::from(own >= before) - i64::from(own >= priority);
            for (ledger, room) in context.ledgers.iter().zip(&mut self.room) {
                let left = &mut room[nominee.node as usize];
                *left = left.saturating_add(freed * context.cluster.request(nominee, &ledger.resource));
            }
        }
    }

    /// A new simulation, with all of these pods gone from their nodes. Budgets stay as they are: a pod that a budget
    /// refuses never gets as far as preempting.
    pub(super) fn without(mut self, pods: &Rc<EvictablePods>) -> Self {
        for (ledger, room) in self.context.ledgers.iter().zip(&mut self.room) {
            let freed = self.context.room_held_by(pods, ledger);
            // What a platform sets aside stays set aside, so a node never has more than when it is empty.
            let when_empty = ledger.rooms(Basis { empty: true, ..self.basis });
            for (room, (freed, when_empty)) in room.iter_mut().zip(freed.iter().zip(when_empty)) {
                *room = room.saturating_add(*freed).min(*when_empty);
            }
        }
        if self.context.tracks_claims {
            self.allocators = Allocators::clone(&self.context.allocators_without(self.basis, pods));
        }
        self.without = Some(pods.clone());
        self
    }

    /// The group's view of the cluster, brought up to date with all that has happened in this simulation.
    pub(crate) fn cycle_state<'g>(&self, group: &'g PodGroup) -> CycleState<'g> {
        let context = self.context;
        let mut inter_pod = if self.node_changes.is_empty() {
            InterPodState::clone(&context.inter_pod_state(group))
        } else {
            InterPodState::new(context, group, &self.node_changes)
        };
        if let Some(gone) = &self.without {
            inter_pod.add_all(&context.cluster, &|template| gone.includes[template], -1);
        }
        inter_pod.add_by_template(&self.replacements, false);
        inter_pod.add_by_template(&self.moves.terminating, true);
        if group.topology.is_empty() {
            // Looking at every earlier workload would make a long list of them quadratic.
            for (template, nodes) in self.excluding_newcomers.iter().map(|&run| &self.newcomers[run]) {
                inter_pod.add_newcomers(context, template, nodes);
            }
        } else {
            for (template, nodes) in &self.newcomers {
                inter_pod.add_newcomers(context, template, nodes);
            }
        }
        inter_pod.remove_pods(&context.cluster, &self.removed);

        let static_filter = context.static_filter(group.template());
        let candidates =
            self.node_changes.candidates(context, group.template(), static_filter.candidates(self.basis.outlook));
        CycleState { group, needs: Need::all_of(context, group), static_filter, candidates, inter_pod }
    }

    /// The nodes of `scope`, or all of them.
    pub(super) fn nodes_in<'s>(&self, scope: Option<&'s [usize]>) -> impl Iterator<Item = usize> + use<'s> {
        let count = scope.map_or(self.context.cluster.nodes.len(), <[usize]>::len);
        (0..count).map(move |position| scope.map_or(position, |scope| scope[position]))
    }

    /// Whether the group could go to the node, whatever the node holds.
    #[inline(always)]
    pub(super) fn is_candidate(&self, cycle: &CycleState<'_>, node: usize) -> bool {
        cycle.candidates.includes[node] && !cycle.group.is_rejected()
    }

    /// The nodes that [`Self::is_candidate`] passes, with no limit on their counts yet.
    pub(super) fn candidates(&self, cycle: &CycleState<'_>) -> Rc<[NodeCount]> {
        if cycle.group.is_rejected() { Rc::default() } else { cycle.candidates.nodes.clone() }
    }

    /// The candidates in `scope` that have room for a replica, and for how many.
    pub(super) fn candidates_with_room(&self, cycle: &CycleState<'_>, scope: Option<&[usize]>) -> Vec<NodeCount> {
        let candidates = match scope {
            Some(scope) => {
                scope.iter().copied().filter(|&node| self.is_candidate(cycle, node)).map(NodeCount::unbounded).collect()
            }
            None => self.candidates(cycle).to_vec(),
        };
        self.limited_by_room(candidates, &cycle.needs)
    }

    /// Lowers each count to what the node has room for, and drops the nodes that take none.
    pub(super) fn limited_by_room(&self, mut counts: Vec<NodeCount>, needs: &[Need]) -> Vec<NodeCount> {
        for need in needs {
            let (room, largest) = (&self.room[need.column][..], self.largest_request[need.column]);
            let mut kept = 0;
            // No branch depends on a node's figures, since the processor cannot predict those.
            for position in 0..counts.len() {
                let NodeCount { node, replicas } = counts[position];
                let replicas = replicas_in(need.usable(room[node], node), largest[node], need.on(node), replicas);
                counts[kept] = NodeCount { node, replicas };
                kept += usize::from(replicas > 0);
            }
            counts.truncate(kept);
        }
        counts
    }

    /// How many of `most` replicas one resource of a node has room for.
    #[inline(always)]
    pub(super) fn replicas_by(&self, need: &Need, node: usize, most: u64) -> u64 {
        let room = need.usable(self.room[need.column][node], node);
        replicas_in(room, self.largest_request[need.column][node], need.on(node), most)
    }

    /// What has been booked on a node, less what has been given back.
    pub(crate) fn taken_since_start(&self, column: usize, node: usize) -> i64 {
        self.context.ledgers[column].rooms(self.basis)[node] - self.room[column][node]
    }

    /// The most of one resource that one more replica could take on a node.
    #[inline(always)]
    pub(super) fn available(&self, column: usize, node: usize) -> i64 {
        self.room[column][node].min(self.largest_request[column][node])
    }

    #[inline(always)]
    pub(super) fn has_room(&self, needs: &[Need], node: usize) -> bool {
        for need in needs {
            let amount = need.on(node);
            if amount != 0
                && amount > need.usable(self.room[need.column][node], node).min(self.largest_request[need.column][node])
            {
                return false;
            }
        }
        true
    }

    /// The number of the group's next replica within its workload.
    pub(super) fn next_number(&self, group: &PodGroup) -> u32 {
        group.workload.and_then(|workload| self.started.get(&workload)).copied().unwrap_or(0)
    }

    /// Books one replica, which the caller has found to fit.
    pub(super) fn bind(&mut self, cycle: &mut CycleState<'_>, node: usize) {
        self.book(cycle.group, &cycle.needs, node);
        cycle.inter_pod.add_own(node, 1);
    }

    /// Takes back a replica that has no charges and no claims.
    pub(super) fn unbind(&mut self, group: &PodGroup, node: usize) {
        for need in Need::all_of(self.context, group) {
            self.room[need.column][node] += need.on(node);
        }
        let mut runs = self.newcomers.iter_mut();
        let run = runs.find(|(template, nodes)| Arc::ptr_eq(template, group.template()) && nodes.contains(&node));
        remove_one(run.map(|(_, nodes)| nodes), node);
    }

    pub(super) fn take_room(&mut self, needs: &[Need], node: usize) {
        for need in needs {
            self.room[need.column][node] -= need.on(node);
        }
    }

    /// Takes a replica's room, charges and claims.
    pub(super) fn take(&mut self, group: &PodGroup, needs: &[Need], node: usize) {
        self.take_room(needs, node);
        if group.has_claims || !group.charges.is_empty() {
            self.spend(group);
            let number = self.next_number(group);
            self.allocators.reserve(group.replica(), number, node);
            if let Some(workload) = group.workload {
                self.started.insert(workload, number + 1);
            }
        }
    }

    fn book(&mut self, group: &PodGroup, needs: &[Need], node: usize) {
        self.take(group, needs, node);
        if let Some((template, nodes)) = self.newcomers.last_mut()
            && Arc::ptr_eq(template, group.template())
        {
            nodes.push(node);
        } else if let Some(template) = self.context.cluster.position_of(group.template()) {
            self.replacements.entry(template).or_default().push(node);
        } else {
            if !group.template().pod_anti_affinity.is_empty() {
                self.excluding_newcomers.push(self.newcomers.len());
            }
            self.newcomers.push((group.template().clone(), vec![node]));
        }
    }

    pub(super) fn is_removed(&self, id: u32) -> bool {
        !self.removed.is_empty() && self.removed.contains(&id)
    }

    pub(super) fn is_taken_as_gone(&self, template: usize) -> bool {
        self.without.as_ref().is_some_and(|gone| gone.includes[template])
    }
}

/// How many of `most` replicas that each take `amount` fit in `room`.
#[inline(always)]
pub(super) fn replicas_in(room: i64, largest_request: i64, amount: i64, most: u64) -> u64 {
    if amount == 0 {
        return most;
    }
    (room.max(0) as u64 / amount as u64).min(most) * u64::from(amount <= largest_request)
}
