//! Trials of draining and then removing sets of nodes, for a search that makes many on one cluster.
//!
//! A trial makes the same runs as the edit `RetireNodes` would. But it builds no new cluster, and ends at the first run
//! that stalls or preempts.

use std::cell::Cell;

use super::blockers::describe;
use super::controllers::is_bare;
use super::events::{Run, Until};
use super::node_edits::cordoned;
use super::rehearsal::Rehearsal;
use super::runs::{runs_needed, work_of};
use super::{Event, Setup};
use crate::report::Cause;
use crate::scheduler::{NodeState, SchedulingContext};
use crate::words::{counted, unit_of_work};

/// With more nodes, going on past a Pending pod takes too long, since each later step offers it every node again.
const MOST_NODES_FOR_WHOLE_RUNS: usize = 100;

/// The cluster with some nodes gone, and their pods running elsewhere.
#[derive(Clone)]
pub(crate) struct Remaining<'a>(Rehearsal<'a>);

/// Why nodes cannot go.
#[derive(Clone)]
pub(crate) struct Hold {
    /// A clause.
    pub reason: String,
    /// More nodes would end it.
    pub is_for_room: bool,
}

impl<'a> Remaining<'a> {
    /// With no node gone yet.
    pub(crate) fn all_of(setup: &'a Setup) -> Self {
        Self(Rehearsal::new(setup, setup.simulation(&[]), 0))
    }

    pub(crate) fn context(&self) -> &'a SchedulingContext {
        &self.0.setup.context
    }

    pub(crate) fn has_node(&self, node: usize) -> bool {
        self.0.simulation.node(node).is_some()
    }

    /// The ids of the pods that run on a node.
    pub(crate) fn pods_on(&self, node: usize) -> Vec<u32> {
        self.0.simulation.pods_on(node)
    }

    /// What a node's pods request of the resource in one of the context's ledgers.
    pub(crate) fn requested(&self, column: usize, node: usize) -> i64 {
        let ledger = &self.context().ledgers[column];
        ledger.requested.total[node].saturating_add(self.0.simulation.taken_since_start(column, node))
    }

    /// Why one of a node's pods must not be evicted, or cannot be known to run elsewhere. It is a clause.
    pub(crate) fn pod_that_stays(&self, node: usize) -> Option<String> {
        let context = self.context();
        let protect = &context.scenario.protect;
        for id in self.pods_on(node) {
            let pod = self.0.setup.pod(id);
            let (template, name) = (&pod.template, || pod.full_name());
            if pod.status.terminating {
                continue;
            }
            if let Some(mark) = pod.status.do_not_disrupt {
                return Some(format!("{} has the annotation {}", name(), mark.annotation()));
            }
            if pod.is_node_bound() {
                continue;
            }
            if template.opaque || self.0.has_unknown_constraints(id) {
                return Some(format!("the input does not show the rules of {}", name()));
            }
            if context.profile.has_controllers && is_bare(pod) {
                return Some(format!("{} has no controller, so nothing would replace it", name()));
            }
            if let Some(feature) = template.unmodelled_features().first() {
                return Some(format!("{} uses {feature}, which nodefit does not model", name()));
            }
            if protect.namespaces.contains(&template.namespace)
                || template.priority_class.as_ref().is_some_and(|class| protect.priority_classes.contains(class))
            {
                return Some(format!("{} is among those that you never evict", name()));
            }
        }
        None
    }

    /// Retires the nodes in as many runs as the edit would. Gives the first run's cluster, and adds to `work`.
    pub(crate) async fn retire(&self, nodes: &[usize], work: &Cell<usize>) -> Result<Self, Hold> {
        let first = self.retire_in_run(nodes, 0, work).await?;
        for run in 1..runs_needed(&first.0) {
            self.retire_in_run(nodes, run as u32, work).await?;
        }
        Ok(first)
    }

    /// The same in one run, which is quicker and less sure.
    pub(crate) async fn retire_once(&self, nodes: &[usize]) -> Result<Self, Hold> {
        self.retire_in_run(nodes, 0, &Cell::new(0)).await
    }

    async fn retire_in_run(&self, nodes: &[usize], run: u32, work: &Cell<usize>) -> Result<Self, Hold> {
        let (setup, cluster) = (self.0.setup, &self.context().cluster);
        let mut start = self.0.for_run(run);
        let mut events = Vec::new();
        for &node in nodes {
            start.simulation.set_node(node, NodeState::Tainted(cordoned(&cluster.nodes[node])));
            events.push(Event::Drain(node));
        }
        events.extend([Event::Pause, Event::Remove(nodes.to_vec())]);
        let until =
            if cluster.nodes.len() > MOST_NODES_FOR_WHOLE_RUNS { Until::FirstPending } else { Until::FirstStall };
        let run = Run::play(start, &events, until).await;
        work.set(work.get() + work_of(run.state()));
        setup.spend(cluster.nodes.len() / 20).await;

        if let Some(blocker) = describe(setup, &run.obstacles).into_iter().next() {
            let is_for_room = matches!(blocker.cause, Cause::Room | Cause::Placement);
            return Err(Hold { reason: blocker.message, is_for_room });
        }
        if let Some(&victim) = run.state().evictions.victims.first() {
            let unit = unit_of_work(self.context().profile.platform());
            let victims = counted(run.state().evictions.victims.len(), unit);
            let reason = format!("its {unit}s would preempt {victims}, such as {}", setup.pod(victim).full_name());
            return Err(Hold { reason, is_for_room: true });
        }
        Ok(Self(run.into_state()))
    }

    /// How many pods would be left without a node if these nodes were lost too.
    pub(crate) async fn pending_without(&self, nodes: &[usize]) -> usize {
        let mut after = self.0.for_run(0);
        after.remove(nodes).await;
        after.queue.len()
    }
}
