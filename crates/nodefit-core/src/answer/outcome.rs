//! Where the replicas land, and who has to go for that.

use crate::fit::{Attempt, Evicting, Judgement, Outlook, Question, Trial};
use crate::{Displaced, Landing, Move, PoolOutcome, Preemption, Verdict, WorkloadOutcome};

pub(super) struct Outcome {
    /// For each of the question's asks, its replicas' nodes with how many each has.
    pub landed: Vec<Vec<(usize, u32)>>,
    wanted: Vec<u32>,
    /// For each batch of stranded pods, the nodes that preemption clears for them.
    rescued: Vec<Vec<usize>>,
    /// Residents, sorted.
    pub victims: Vec<u32>,
    first_node: Option<usize>,
    budget_violations: u32,
    pub waits_for: Vec<String>,
}

impl Outcome {
    pub(super) fn new(question: &Question, judgement: Judgement) -> Self {
        let trial = question.trial(judgement.outlook);
        let evicting = match judgement.seen {
            Verdict::FitsWithPreemption => trial.evicting(Evicting::LowerPriority),
            Verdict::WaitsForJobs => trial.evicting(Evicting::Jobs),
            _ => None,
        };
        let later =
            (judgement.seen == Verdict::WaitsForJobs && evicting.is_none()).then(|| trial.after_jobs()).flatten();
        // What is only hoped for is not shown as placed.
        let sure = (judgement.outlook == Outlook::Hopeful && judgement.seen == Verdict::Fits)
            .then(|| question.trial(Outlook::Cautious));
        let attempt = evicting
            .unwrap_or_else(|| later.as_ref().or(sure.as_ref()).unwrap_or(&trial).attempt(Evicting::Nobody, true));
        let stranded = trial.asks.len() - question.asks.len();
        let is_waiting = judgement.seen == Verdict::WaitsForJobs;
        let mut victims = if is_waiting { Vec::new() } else { attempt.toll.victims.clone() };
        crate::sort_by(&mut victims, Ord::cmp);
        Self {
            landed: attempt.landed[stranded..]
                .iter()
                .map(|nodes| tally(nodes, trial.ground.cluster.nodes.len()))
                .collect(),
            wanted: attempt.wanted[stranded..].to_vec(),
            rescued: if judgement.seen == Verdict::FitsWithPreemption {
                attempt.landed[..stranded].to_vec()
            } else {
                Vec::new()
            },
            victims,
            first_node: attempt.landed[stranded..].iter().chain(&attempt.landed).flatten().next().copied(),
            budget_violations: attempt.toll.budget_violations,
            waits_for: if is_waiting { jobs_in_the_way(&trial, &attempt, later.is_some()) } else { Vec::new() },
        }
    }

    pub(super) fn preemption(&self, question: &Question) -> Option<Preemption> {
        let cluster = &question.ground.cluster;
        let mut victims: Vec<_> = self.victims.iter().map(|&id| cluster.pod_at(id).full_name()).collect();
        crate::sort_by(&mut victims, Ord::cmp);
        let node = cluster.nodes[self.first_node.filter(|_| !victims.is_empty())?].name.clone();
        Some(Preemption { node, victims, budget_violations: self.budget_violations })
    }

    /// A displaced pod that evicts another is not left Pending: it moves.
    pub(super) fn move_rescued(&self, question: &Question, displaced: &mut Displaced) {
        let mut moved = 0;
        for (batch, nodes) in question.edited.stranded.iter().zip(&self.rescued) {
            let to = nodes.iter().map(|&node| question.ground.cluster.nodes[node].name.clone());
            let moves = batch.pods.iter().zip(to).map(|(pod, to)| Move {
                pod: pod.full_name(),
                from: pod.status.node.clone(),
                to,
            });
            displaced.moved.extend(moves);
            moved += batch.pods.len();
        }
        displaced.pending.drain(..moved);
    }

    pub(super) fn workloads(&self, question: &Question) -> Vec<WorkloadOutcome> {
        let mut outcomes: Vec<WorkloadOutcome> = Vec::new();
        for (at, ask) in question.asks.iter().enumerate() {
            // A rolling update's second ask adds to its first.
            if ask.workload == Some(outcomes.len()) {
                let (name, requests) = (ask.name.clone(), (&ask.requests).into());
                outcomes.push(WorkloadOutcome {
                    name,
                    requests,
                    priority: ask.priority(),
                    asked: 0,
                    placed: 0,
                    nodes: Vec::new(),
                });
            }
            let Some(outcome) = outcomes.last_mut() else { continue };
            outcome.asked += self.wanted[at];
            let earlier = outcome.nodes.len();
            for &(node, replicas) in &self.landed[at] {
                let node = &question.ground.cluster.names[node];
                outcome.placed += replicas;
                match outcome.nodes[..earlier].iter_mut().find(|landing| landing.node == *node) {
                    Some(landing) => landing.replicas += replicas,
                    None => outcome.nodes.push(Landing { node: node.clone(), replicas }),
                }
            }
        }
        outcomes
    }

    /// How many of one ask's replicas land on a node.
    pub(super) fn on(&self, ask: usize, node: usize) -> u32 {
        self.landed[ask].binary_search_by_key(&node, |(node, _)| *node).map_or(0, |at| self.landed[ask][at].1)
    }
}

/// Each node with its count, in input order.
fn tally(landed: &[usize], nodes: usize) -> Vec<(usize, u32)> {
    let mut counts = vec![0; nodes];
    landed.iter().for_each(|&node| counts[node] += 1);
    counts.into_iter().enumerate().filter(|(_, count)| *count > 0).collect()
}

/// The jobs that were taken away, or all of them when only the end of all made room.
fn jobs_in_the_way(trial: &Trial, attempt: &Attempt<'_>, needs_all: bool) -> Vec<String> {
    let cluster = &trial.ground.cluster;
    let chosen = attempt.toll.victims.iter().map(|&id| &cluster.residents[id as usize]);
    let all = cluster.residents.iter().filter(|each| needs_all && cluster.template(each).batch);
    let pods = chosen.chain(all).map(|each| cluster.pod(each));
    let mut jobs: Vec<_> = pods.map(|pod| format!("{}/{}", pod.template.namespace, pod.workload_name())).collect();
    crate::sort_by(&mut jobs, Ord::cmp);
    jobs.dedup();
    jobs
}

/// The shared pools that the workloads draw on.
pub(super) fn pools(question: &Question) -> Vec<PoolOutcome> {
    let outcome = |pool: &crate::fit::Pool| {
        let each = question.asks.iter().map(|ask| ask.pooled.amount(&pool.name).saturating_mul(ask.replicas.into()));
        PoolOutcome {
            name: pool.name.clone(),
            total: pool.total,
            used: pool.used,
            needed: each.fold(0, i64::saturating_add),
        }
    };
    question.ground.pools.iter().map(outcome).filter(|pool| pool.needed > 0).collect()
}
