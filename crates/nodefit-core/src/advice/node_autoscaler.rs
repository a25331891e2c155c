//! An estimate of the nodes that a node autoscaler would add.
//!
//! Karpenter and the cluster autoscaler both add nodes only for pods that have none, only where a new node would take
//! such a pod, and only within a pool's limits. So this buys as the remedy of adding nodes does, a pool at a time: the
//! fewest copies of one of the pool's nodes that place as many pods as its whole allowance would. With 10 pods Pending,
//! room for 3 on each new node and 2 nodes allowed, it adds 2, and goes on to another pool for the last 4.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::add_nodes::{LARGE_CLUSTER, purchases, replicas_on_new_node};
use super::pool_limits::PoolLimit;
use super::remedy::Adviser;
use super::search::Trials;
use crate::Name;
use crate::answer::Answer;
use crate::model::NodeSize;
use crate::pausable::pause;
use crate::question::Evaluator;
use crate::report::{AutoscalerEstimate, NodesAdded, Remedy, RemedyKind, Verdict};
use crate::scenario::{Change, Edit, MAX_ADDED_NODES, PoolMaximum, Scenario, ScenarioError};
use crate::scheduler::{PodGroup, SchedulingContext};
use crate::words::counted;

/// The most purchases, and the most kinds of pod for which each is looked for.
const MOST_ROUNDS: usize = 24;
const MOST_GROUPS: usize = 8;

pub(crate) struct Autoscaled {
    /// With the new nodes among its edits.
    pub scenario: Scenario,
    pub estimate: AutoscalerEstimate,
}

pub(crate) async fn autoscale(evaluator: Evaluator, mut scenario: Scenario) -> Result<Autoscaled, ScenarioError> {
    let limits = PoolLimit::all(&evaluator.snapshot, &scenario)?;
    let mut nodes_added: Vec<NodesAdded> = Vec::new();
    let other = evaluator.for_other_edits();
    let mut round = 0;
    loop {
        let answer = Answer::in_steps(&evaluator, &scenario).await?;
        let trials = Trials::default();
        let adviser = Adviser {
            evaluator: &evaluator,
            other: &other,
            scenario: &scenario,
            answer: &answer,
            trials: &trials,
            shrink: None,
            remedies: Vec::new(),
        };
        let changes = loop {
            pause().await;
            trials.allow(1);
            let found = adviser.next_purchase(&limits).filter(|_| round < MOST_ROUNDS);
            if !trials.were_cut_short() {
                break found;
            }
        };
        let Some(changes) = changes else {
            let limit = adviser.limit_reached(&limits);
            return Ok(Autoscaled { scenario, estimate: AutoscalerEstimate { nodes_added, limit } });
        };
        for change in &changes {
            note_nodes(&evaluator, change, &mut nodes_added);
            scenario.apply(change);
        }
        round += 1;
    }
}

fn note_nodes(evaluator: &Evaluator, change: &Change, added: &mut Vec<NodesAdded>) {
    let Change::Edit(Edit::AddNodes { count, like: Some(like), .. }) = change else { return };
    let Some(model) = evaluator.snapshot.nodes().iter().find(|node| node.name == *like) else { return };
    let (pool, zone, instance) =
        (model.autoscaled_pool().clone(), model.zone().cloned(), model.instance_type().cloned());
    match added.iter_mut().find(|known| (&known.pool, &known.zone, &known.instance) == (&pool, &zone, &instance)) {
        Some(known) => known.count += count,
        None => added.push(NodesAdded { pool, zone, instance, count: *count }),
    }
}

impl Adviser<'_> {
    /// The kinds of pod that are left without a node.
    fn short_groups(&self) -> impl Iterator<Item = &PodGroup> {
        let (question, workloads) = (self.question(), &self.answer.summary().workloads);
        let is_short = |group: &&PodGroup| {
            let outcome = group.workload.map(|position| &workloads[position]);
            self.answer.summary().preemption.is_some()
                || outcome.is_some_and(|it| it.placed < it.asked)
                || self.answer.summary().verdict == Verdict::WaitsForJobs
        };
        let pending = question.edited.pending.iter().map(|batch| &batch.group);
        pending.chain(question.groups.iter().filter(is_short)).filter(|group| !group.is_rejected()).take(MOST_GROUPS)
    }

    /// The snapshot's nodes, which new ones are copied from, and those of them that are of no use for that.
    fn models(&self, limits: &[PoolLimit], needs_allowance: bool) -> Option<(SchedulingContext, FxHashSet<Name>)> {
        let edited = &self.question().context;
        let untouched = self.evaluator.context(edited.profile.platform(), edited.scenario.clone()).ok()?;
        let mut unsuited = self.nodes_unsuited_to_claims();
        let lost_zones: Vec<_> = self
            .scenario
            .edits
            .iter()
            .filter_map(|edit| if let Edit::LoseZone { zone } = edit { Some(zone) } else { None })
            .collect();
        // Nodes of one size in one pool have one allowance, and working it out reads every node.
        let mut allowed: Vec<(usize, &NodeSize, bool)> = Vec::new();
        for node in &untouched.cluster.nodes {
            let limit = limits.iter().position(|limit| limit.may_copy(node));
            let is_of_use = limit.is_some_and(|limit| {
                if let Some(&(.., known)) =
                    allowed.iter().find(|(of, size, _)| *of == limit && size.capacity() == node.size.capacity())
                {
                    return known;
                }
                let has_allowance = !needs_allowance || limits[limit].allowance(&edited.cluster.nodes, node).0 > 0;
                allowed.push((limit, &node.size, has_allowance));
                has_allowance
            });
            if !is_of_use || node.zone().is_some_and(|zone| lost_zones.contains(&zone)) {
                unsuited.insert(node.name.clone());
            }
        }
        Some((untouched, unsuited))
    }

    /// The new nodes of the one pool that comes first by weight, and then by the pods that it places.
    fn next_purchase(&self, limits: &[PoolLimit]) -> Option<Vec<Change>> {
        let summary = self.answer.summary();
        // Preemption that leaves nothing Pending gives the autoscaler nothing to do.
        let leaves_pending = summary.displaced.as_ref().is_some_and(|displaced| !displaced.pending.is_empty());
        if summary.verdict == Verdict::Fits || (summary.verdict == Verdict::FitsWithPreemption && !leaves_pending) {
            return None;
        }
        let unplaced = self.question().unplaced();
        let (context, unsuited) = self.models(limits, true)?;
        let (cluster, now) = (&context.cluster, &self.question().context.cluster.nodes);
        let added_so_far = now.len().saturating_sub(cluster.nodes.len()) as i64;
        for group in self.short_groups() {
            let mut best = None;
            for purchase in purchases(&context, group, &unsuited, false, true) {
                let mut most = (unplaced as i64)
                    .saturating_mul(purchase.models.len() as i64)
                    .min(i64::from(MAX_ADDED_NODES) - added_so_far);
                let limit_of = |model: usize| limits.iter().find(|limit| limit.may_copy(&cluster.nodes[model]));
                let first = limit_of(purchase.models[0])?;
                for &model in &purchase.models {
                    let limit = limit_of(model)?;
                    // The nodes are dealt out to the zones in turn, and a limit may be one zone's or all of theirs.
                    let sharing =
                        purchase.models.iter().filter(|&&other| limit.includes(&cluster.nodes[other])).count();
                    let allowance = limit.allowance(now, &cluster.nodes[model]).0;
                    most = most.min(allowance.saturating_mul((purchase.models.len() / sharing) as i64));
                }
                let left_out = if most > 0 { self.tried(&purchase.changes(cluster, most)).unplaced } else { unplaced };
                let per_node = replicas_on_new_node(cluster, group, purchase.models[0]).max(1);
                let guess = (unplaced.saturating_sub(left_out) as i64 / per_node).clamp(1, most.max(1));
                if left_out < unplaced
                    && let Some(count) = self.fewest(cluster, &purchase, guess, most, Some(left_out))
                {
                    let rank = (Reverse(first.weight), left_out, count);
                    if best.as_ref().is_none_or(|(best, _)| rank < *best) {
                        best = Some((rank, purchase.changes(cluster, count)));
                    }
                    if cluster.bound_pods.len() > LARGE_CLUSTER {
                        break;
                    }
                }
            }
            if let Some((_, changes)) = best {
                return Some(changes);
            }
        }
        None
    }

    /// What keeps the autoscaler from placing the pods that are left, if any are.
    fn limit_reached(&self, limits: &[PoolLimit]) -> Option<String> {
        let summary = self.answer.summary();
        if summary.verdict == Verdict::Fits || summary.verdict == Verdict::Unverified {
            return None;
        }
        let mut quotas = summary.quotas.iter();
        if let Some(line) =
            quotas.find(|it| it.needed > 0 && it.used.is_some_and(|used| used.saturating_add(it.needed) > it.hard))
        {
            return Some(format!("the quota {} has too little {} left", line.quota, line.key));
        }
        self.short_groups().next()?;
        if limits.is_empty() {
            return Some("no pool's maximum is known, from the snapshot or from you".into());
        }
        let (context, unsuited) = self.models(limits, false)?;
        let now = &self.question().context.cluster.nodes;
        for group in self.short_groups() {
            for model in purchases(&context, group, &unsuited, false, true).iter().flat_map(|it| &it.models) {
                let model = &context.cluster.nodes[*model];
                if let (0, clause) = limits.iter().find(|limit| limit.may_copy(model))?.allowance(now, model) {
                    return Some(clause);
                }
            }
        }
        let empty = limits.iter().find(|limit| !context.cluster.nodes.iter().any(|node| limit.may_copy(node)))?;
        Some(format!("the pool {} has no node to copy, so what it would add is not known", empty.pool))
    }
}

/// A remedy that adds nodes to a pool which the autoscaler grows, as a higher maximum for that pool.
pub(super) fn as_higher_maximum(answer: &Answer, remedy: Remedy) -> Remedy {
    let nodes = &answer.question().context.cluster.nodes;
    let (mut pool, mut added, mut changes) = (None, 0, Vec::new());
    for change in &remedy.changes {
        match change {
            Change::Edit(Edit::AddNodes { count, like: Some(like), allocatable, .. }) if allocatable.is_empty() => {
                pool = nodes.iter().find(|node| node.name == *like).map(|node| node.autoscaled_pool());
                added += count;
            }
            other => changes.push(other.clone()),
        }
    }
    let Some(pool) = pool.filter(|_| changes.is_empty()) else { return remedy };
    let most = nodes.iter().filter(|node| node.autoscaled_pool() == pool).count() as u32 + added;
    Remedy {
        kind: RemedyKind::RaisePoolMaximum,
        label: format!("Let the pool {pool} grow to {}", counted(most, "node")),
        changes: vec![Change::PoolMaximum(PoolMaximum { pool: pool.clone(), nodes: most })],
        containers: Vec::new(),
        ..remedy
    }
}
