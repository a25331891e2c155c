//! Placing displaced pods again, under their own rules.
//!
//! A pod whose node is still there stays if it has room, the most important first. The rest are gathered into batches
//! of one template and size, and each batch is placed in one go. Shrink a node that runs pods of priority 9, 5 and 1
//! to the room for two, and the first two stay while the third looks for another node.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{BeforePlacement, EditedCluster};
use crate::Name;
use crate::amount::{CPU, MEMORY};
use crate::cluster::{importance, positions};
use crate::model::Pod;
use crate::report::{Move, Warning};
use crate::scheduler::{Basis, CachedCluster, Order, PodGroup, SchedulingContext, Simulation};

/// In a large cluster the scheduler scores only a sample of the nodes.
const SAMPLE: usize = 100;
/// Other placements are searched for only where batches times nodes is at most this. Each of the two counts as at
/// least the figure below, which also keeps the search to 200 batches and to 1,000 nodes.
const MOST_SEARCHED_PAIRS: usize = 20_000;
const LEAST_BATCHES: usize = 20;
const LEAST_NODES: usize = 100;
/// The claims of this many displaced pods are told in the checks.
const PODS_TOLD: usize = 5;

/// A pod that needs a place.
pub(super) struct DisplacedPod {
    pub pod: Arc<Pod>,
    /// The node it stays on if that still has room.
    pub home: Option<Name>,
    /// It has to be created even if it stays, so it must pass admission.
    pub is_new: bool,
}

/// Pods with one template and one size.
pub(crate) struct PodBatch {
    pub group: PodGroup,
    pub pods: Vec<Arc<Pod>>,
    /// For pods that found no node: the input leaves open where their claims let them go.
    pub is_in_doubt: bool,
}

impl PodBatch {
    /// In the scheduler's order: by priority. Within a priority, workloads of small pods go first, the harder order.
    pub(crate) fn all_of(context: &SchedulingContext, pods: Vec<Arc<Pod>>) -> Vec<Self> {
        let size = |pod: &Pod| (pod.footprint.request(CPU), pod.footprint.request(MEMORY));
        let template = |pod: &Pod| Arc::as_ptr(&pod.template).addr();
        let mut smallest_of_template = FxHashMap::default();
        for pod in &pods {
            let own = (size(pod), &pod.template.namespace, &pod.name);
            let smallest = smallest_of_template.entry(template(pod)).or_insert(own);
            *smallest = own.min(*smallest);
        }
        let mut in_order: Vec<_> = pods.iter().collect();
        in_order
            .sort_by_cached_key(|pod| (importance(pod).0, &smallest_of_template[&template(pod)], size(pod), &pod.name));

        // What a pod's claims allow can depend on its name and on the node that it was on.
        let has_no_claims = |pod: &Pod| pod.claims.is_empty() && pod.template.unmodelled.is_empty();
        let is_alike = |left: &&Arc<Pod>, right: &&Arc<Pod>| {
            left.template == right.template
                && left.footprint == right.footprint
                && has_no_claims(left)
                && has_no_claims(right)
        };
        let mut batches = Vec::new();
        for alike in in_order.chunk_by(is_alike) {
            let mut group = PodGroup::replacing(context, alike[0]);
            group.set_replicas(alike.len() as u32);
            batches.push(Self { group, pods: alike.iter().map(|&pod| pod.clone()).collect(), is_in_doubt: false });
        }
        batches
    }
}

/// Places what it can, tells `on_placed` of each pod's node, and leaves in `batches` the pods that found none.
pub(crate) fn place_batches(
    simulation: &mut Simulation<'_>,
    batches: &mut Vec<PodBatch>,
    on_placed: &mut dyn FnMut(Arc<Pod>, usize),
) {
    let nodes = simulation.context.cluster.nodes.len();
    let mut next_sampled = 0;
    loop {
        let mut has_placed = false;
        let mut previous = None;
        for PodBatch { group, pods, .. } in batches.iter_mut() {
            let mut cycle = simulation.next_cycle_state(previous, group);
            let sample_size = nodes.min(SAMPLE.max(pods.len() * 2));
            let sample: Vec<_> = (0..sample_size).map(|offset| (next_sampled + offset) % nodes).collect();
            next_sampled += sample_size % nodes.max(1);
            let mut placed = simulation.place(&mut cycle, pods.len() as u64, Order::Scheduler, Some(&sample));
            if placed.len() < pods.len() && sample_size < nodes {
                placed.extend(simulation.place(&mut cycle, (pods.len() - placed.len()) as u64, Order::Scheduler, None));
            }
            has_placed |= !placed.is_empty();
            for (pod, node) in pods.drain(..placed.len()).zip(placed) {
                on_placed(as_admitted(pod, group), node);
            }
            previous = Some(cycle);
        }
        batches.retain(|batch| !batch.pods.is_empty());
        for batch in batches.iter_mut() {
            batch.group.set_replicas(batch.pods.len() as u32);
        }
        // The scheduler tries again, which helps a pod that was waiting for a neighbour.
        if !has_placed || !batches.iter().any(|batch| batch.group.may_gain_from_others()) {
            break;
        }
    }
    for batch in batches {
        batch.is_in_doubt = !simulation.context.profile.explain_claims(batch.group.replica()).doubts.is_empty();
    }
}

/// With the defaults that admission has given its replacement.
fn as_admitted(mut pod: Arc<Pod>, group: &PodGroup) -> Arc<Pod> {
    if pod.footprint != group.footprint {
        Arc::make_mut(&mut pod).footprint = group.footprint.clone();
    }
    pod
}

impl EditedCluster {
    /// Finds places for the displaced pods in the edited cluster, which so far lacks them.
    pub(super) fn place_displaced(&mut self, untouched: &SchedulingContext, mut displaced: Vec<DisplacedPod>) {
        displaced.sort_by(|left, right| {
            let turn = |pod| (!Pod::is_node_bound(pod), importance(pod));
            turn(&left.pod).cmp(&turn(&right.pod))
        });
        // Replicas share a group, or thousands of new nodes' DaemonSet pods would fill the memory.
        let shape = |each: &DisplacedPod| {
            let own = (!each.pod.claims.is_empty()).then(|| Arc::as_ptr(&each.pod).addr());
            (Arc::as_ptr(&each.pod.template).addr(), Arc::as_ptr(&each.pod.footprint).addr(), own, each.is_new)
        };
        let mut groups = Vec::new();
        let mut group_of_shape = FxHashMap::default();
        for each in &displaced {
            group_of_shape.entry(shape(each)).or_insert_with(|| {
                groups.push(if each.is_new {
                    PodGroup::replacing(untouched, &each.pod)
                } else {
                    PodGroup::of_pod(untouched, &each.pod)
                });
                groups.len() - 1
            });
        }
        let context = untouched.on(self.cluster.clone()).for_groups(&groups);
        let mut simulation = Simulation::new(&context, Basis::CAUTIOUS, i32::MIN);
        let names = &context.cluster.names;
        let node_position = positions(names.iter());

        let mut placed = Vec::new();
        let mut moving = Vec::new();
        for each in displaced {
            let group = &groups[group_of_shape[&shape(&each)]];
            let DisplacedPod { pod, home, is_new: _ } = each;
            match home.and_then(|name| node_position.get(&name).copied()) {
                Some(node) if simulation.keep_on(group, node) => {
                    placed.push(bound_to(as_admitted(pod, group), &names[node]))
                }
                Some(node) if pod.is_node_bound() => {
                    let mut group = group.clone();
                    group.change_template(&context, |template| template.node_name = Some(names[node].clone()));
                    self.pending.push(PodBatch { group, pods: vec![pod], is_in_doubt: false });
                }
                _ => moving.push(pod),
            }
        }
        if !moving.is_empty() {
            self.move_pods(&mut simulation, moving, &mut placed);
        }
        if !self.pending.is_empty() {
            let pending = self.pending.iter().flat_map(|batch| &batch.pods);
            self.displaced.get_or_insert_default().pending = pending.map(|pod| pod.full_name()).collect();
        }
        self.cluster = CachedCluster::new(context.cluster.with(&placed));
    }

    /// Keeps the notes on the first few pods that have claims, and the first doubt of each check.
    fn note_claims(&mut self, context: &SchedulingContext, batches: &[PodBatch]) {
        for (position, batch) in batches.iter().filter(|batch| batch.group.has_claims).enumerate() {
            let mut notes = context.profile.explain_claims(batch.group.replica());
            notes.doubts.retain(|new| self.notes.doubts.iter().all(|known| known.check != new.check));
            notes
                .lines
                .retain(|(check, _)| position < PODS_TOLD || self.notes.lines.iter().all(|(known, _)| known != check));
            self.notes.append(notes);
        }
    }

    /// Places the pods that cannot stay where they were, and adds those that find a node to `placed`.
    fn move_pods(&mut self, simulation: &mut Simulation<'_>, moving: Vec<Arc<Pod>>, placed: &mut Vec<Arc<Pod>>) {
        let context = simulation.context;
        let cluster = &context.cluster;
        self.incomplete |= moving.iter().any(|pod| pod.template.opaque);
        if let Some(pod) = moving.iter().find(|pod| !pod.template.unmodelled_features().is_empty()) {
            let (name, uses) = (pod.full_name(), pod.template.unmodelled_features().join(" and "));
            let message = format!(
                "Displaced pods such as {name} use {uses}, which nodefit does not model and which may keep them from \
                 moving."
            );
            self.warnings.push(Warning::new("not-modelled", message));
        }

        let mut batches = PodBatch::all_of(context, moving);
        self.note_claims(context, &batches);
        if batches.len().max(LEAST_BATCHES) * cluster.nodes.len().max(LEAST_NODES) <= MOST_SEARCHED_PAIRS {
            self.before_placement = Some(BeforePlacement {
                cluster: CachedCluster::new(cluster.with(placed)),
                displaced: self.pending.iter().chain(&batches).map(|batch| batch.group.clone()).collect(),
            });
        }
        let moved = &mut self.displaced.get_or_insert_default().moved;
        place_batches(simulation, &mut batches, &mut |pod, node| {
            moved.push(Move { pod: pod.full_name(), from: pod.status.node.clone(), to: cluster.names[node].clone() });
            placed.push(bound_to(pod, &cluster.names[node]));
        });
        self.pending.append(&mut batches);
    }
}

fn bound_to(mut pod: Arc<Pod>, node: &Name) -> Arc<Pod> {
    Arc::make_mut(&mut pod).status.node = Some(node.clone());
    pod
}
