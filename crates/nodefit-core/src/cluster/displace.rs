//! Placing pods again, under their own rules.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Edited, importance, positions};
use crate::fit::{Ask, Basis, Ground, Order, State};
use crate::{CPU, MEMORY, Move, Name, Pod, Warning};

/// In a large cluster the scheduler scores only a sample of the nodes.
const SAMPLE: usize = 100;
/// The most batches times nodes for which other placements are searched.
const SEARCHABLE: usize = 20_000;

/// A pod that needs a place.
#[derive(Clone)]
pub(crate) struct Mover {
    pub pod: Arc<Pod>,
    /// The node it stays on if that still has room.
    pub home: Option<Name>,
}

/// Pods with one template and one size.
#[derive(Clone)]
pub(crate) struct Batch {
    pub ask: Ask,
    pub pods: Vec<Arc<Pod>>,
}

impl Batch {
    fn whole_ask(&self) -> Ask {
        let mut ask = self.ask.clone();
        ask.set_replicas(self.pods.len() as u32);
        ask
    }

    /// In the scheduler's order: by priority. Within a priority, workloads of small pods go first, the harder order.
    pub(crate) fn all(ground: &Ground, pods: Vec<Arc<Pod>>) -> Vec<Self> {
        let size = |pod: &Pod| (pod.footprint.request(CPU), pod.footprint.request(MEMORY));
        let template = |pod: &Pod| Arc::as_ptr(&pod.template).addr();
        let mut smallest = FxHashMap::default();
        for pod in &pods {
            let own = (size(pod), pod.template.namespace.clone(), pod.name.clone());
            smallest
                .entry(template(pod))
                .and_modify(|least| *least = own.clone().min(Clone::clone(least)))
                .or_insert(own);
        }
        let mut keyed: Vec<_> =
            pods.into_iter().map(|pod| ((importance(&pod).0, &smallest[&template(&pod)], size(&pod)), pod)).collect();
        crate::sort_by(&mut keyed, |(left_key, left), (right_key, right)| {
            (left_key, &left.name).cmp(&(right_key, &right.name))
        });
        let mut batches: Vec<Self> = Vec::new();
        for (_, pod) in keyed {
            match batches.last_mut() {
                Some(last) if last.pods[0].template == pod.template && last.pods[0].footprint == pod.footprint => {
                    last.pods.push(pod)
                }
                _ => batches.push(Self { ask: Ask::of_pod(ground, &pod), pods: vec![pod] }),
            }
        }
        batches
    }
}

/// Places what it can, and leaves in `batches` the pods that found no node.
pub(crate) fn place_again(state: &mut State<'_>, batches: &mut Vec<Batch>, moved: &mut dyn FnMut(Arc<Pod>, usize)) {
    let nodes = state.ground.cluster.nodes.len();
    let mut cursor = 0;
    loop {
        let mut progressed = false;
        let mut previous = None;
        for Batch { ask, pods } in batches.iter_mut() {
            let mut seat = state.seat_after(previous, ask);
            let sample: Vec<_> =
                (0..nodes.min(SAMPLE.max(pods.len() * 2))).map(|step| (cursor + step) % nodes).collect();
            cursor += sample.len() % nodes.max(1);
            let mut landed = state.place(&mut seat, pods.len() as u64, Order::Scheduler, Some(&sample));
            if landed.len() < pods.len() && sample.len() < nodes {
                landed.extend(state.place(&mut seat, (pods.len() - landed.len()) as u64, Order::Scheduler, None));
            }
            progressed |= !landed.is_empty();
            pods.drain(..landed.len()).zip(landed).for_each(|(pod, node)| moved(pod, node));
            previous = Some(seat);
        }
        batches.retain(|batch| !batch.pods.is_empty());
        // The scheduler tries again, which helps a pod that was waiting for a neighbour.
        if !progressed || !batches.iter().any(|batch| batch.ask.may_gain_from_others()) {
            return;
        }
    }
}

/// Finds places for `movers` in the edited cluster, which so far lacks them.
pub(super) fn settle(base: &Ground, edited: &mut Edited, mut movers: Vec<Mover>) {
    crate::sort_by(&mut movers, |left, right| {
        let rank = |pod| (!Pod::is_node_bound(pod), importance(pod));
        rank(&left.pod).cmp(&rank(&right.pod))
    });
    // Replicas share an ask, or thousands of new nodes' agents would fill the memory.
    let (mut asks, mut ask_at) = (Vec::new(), FxHashMap::default());
    let shape = |pod: &Pod| (Arc::as_ptr(&pod.template).addr(), Arc::as_ptr(&pod.footprint).addr());
    for Mover { pod, .. } in &movers {
        ask_at.entry(shape(pod)).or_insert_with(|| {
            asks.push(Ask::of_pod(base, pod));
            asks.len() - 1
        });
    }
    let ground = base.on(edited.cluster.clone(), &asks);
    let (nodes, mut state) = (&ground.cluster.nodes, State::new(&ground, Basis::CAUTIOUS, i32::MIN));
    let node_at = positions(ground.cluster.names.iter());

    let (mut pods, mut homeless, mut stranded) = (Vec::new(), Vec::new(), Vec::new());
    for Mover { pod, home } in movers {
        match home.and_then(|name| node_at.get(&name).copied()) {
            Some(node) if state.stay(&asks[ask_at[&shape(&pod)]], node) => pods.push(bound(pod, &nodes[node].name)),
            Some(node) if pod.is_node_bound() => {
                let mut ask = Ask::of_pod(base, &pod);
                Arc::make_mut(&mut ask.template).node_name = Some(nodes[node].name.clone());
                stranded.push(Batch { ask, pods: vec![pod] });
            }
            _ => homeless.push(pod),
        }
    }
    edited.stranded = stranded;
    if !homeless.is_empty() {
        rehouse(&mut state, edited, homeless, &mut pods);
    }
    let pending: Vec<_> = edited.stranded.iter().flat_map(|batch| &batch.pods).map(|pod| pod.full_name()).collect();
    if !pending.is_empty() {
        edited.displaced.get_or_insert_default().pending = pending;
    }
    edited.cluster = Rc::new(ground.cluster.with(&pods));
}

/// Places the pods that cannot stay where they were, and adds those that find a node to `placed`.
fn rehouse(state: &mut State<'_>, edited: &mut Edited, homeless: Vec<Arc<Pod>>, placed: &mut Vec<Arc<Pod>>) {
    let (ground, cluster) = (state.ground, &state.ground.cluster);
    edited.incomplete |= homeless.iter().any(|pod| pod.template.opaque);
    if let Some(pod) = homeless.iter().find(|pod| !pod.template.unmodelled.is_empty()) {
        let (name, uses) = (pod.full_name(), pod.template.unmodelled.join(" and "));
        let message = format!(
            "Displaced pods such as {name} use {uses}, which nodefit does not model and which may keep them from moving."
        );
        edited.warnings.push(Warning::new("not-modelled", message));
    }

    let mut batches = Batch::all(ground, homeless);
    if batches.len().max(20) * cluster.nodes.len().max(100) <= SEARCHABLE {
        let asks = edited.stranded.iter().chain(&batches).map(Batch::whole_ask).collect();
        edited.unsettled = Some((cluster.with(placed).into(), asks));
    }
    let moved = &mut edited.displaced.get_or_insert_default().moved;
    place_again(state, &mut batches, &mut |pod, node| {
        moved.push(Move { pod: pod.full_name(), from: pod.status.node.clone(), to: cluster.names[node].clone() });
        placed.push(bound(pod, &cluster.names[node]));
    });
    edited.stranded.extend(batches.into_iter().map(|batch| Batch { ask: batch.whole_ask(), ..batch }));
}

fn bound(mut pod: Arc<Pod>, node: &Name) -> Arc<Pod> {
    Arc::make_mut(&mut pod).status.node = Some(node.clone());
    pod
}
