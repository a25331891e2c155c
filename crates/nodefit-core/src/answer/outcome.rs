//! Where the replicas land, and who has to go for that.

use crate::question::{Judgement, Question};
use crate::report::{Displaced, Landing, Move, PoolOutcome, Preemption, Verdict, WorkloadOutcome};
use crate::scheduler::{Attempt, BudgetNeed, Evicting, Extent, Outlook, SchedulingProblem};

pub(super) struct Outcome {
    /// For each of the question's groups, its replicas' nodes in input order, with how many each has.
    pub placed: Vec<Vec<(usize, u32)>>,
    wanted: Vec<u32>,
    /// For each batch of Pending pods, the nodes that preemption clears for them.
    cleared_for_pending: Vec<Vec<usize>>,
    /// Sorted ids.
    pub victims: Vec<u32>,
    first_node: Option<usize>,
    budget_violations: u32,
    pub waits_for: Vec<String>,
}

impl Outcome {
    pub(super) fn new(question: &Question, judgement: Judgement) -> Self {
        // What is only hoped to fit is not shown as placed.
        let outlook = if judgement.under_outlook == Verdict::Fits { Outlook::Cautious } else { judgement.outlook };
        let problem = question.problem(outlook);
        if judgement.under_outlook == Verdict::FitsWithPreemption
            && let Some(attempt) = problem.placement_evicting(Evicting::LowerPriority)
        {
            return Self::preempting(question, &attempt);
        }
        if judgement.under_outlook == Verdict::WaitsForJobs {
            if let Some(attempt) = problem.placement_evicting(Evicting::Jobs) {
                return Self::waiting(question, &attempt, attempt.evictions.victims.iter().copied());
            }
            // Only the end of all jobs makes room.
            if let Some(later) = problem.after_jobs() {
                let cluster = &question.context.cluster;
                let jobs =
                    (0..cluster.bound_pods.len() as u32).filter(|&id| cluster.templates[cluster.template_of(id)].batch);
                return Self::waiting(question, &later.attempt(Evicting::Nobody, Extent::Whole), jobs);
            }
        }
        if judgement.under_outlook == Verdict::FitsWithPreemption {
            return Self::preempting(question, &problem.attempt(Evicting::Nobody, Extent::Whole));
        }
        match problem.preview() {
            Some(nodes) => Self::of_placement(question, &[nodes], &[problem.groups[0].replicas]),
            None => Self::of(question, &problem.attempt(Evicting::Nobody, Extent::Whole)),
        }
    }

    fn of(question: &Question, attempt: &Attempt<'_>) -> Self {
        let budget_violations = attempt.evictions.budget_violations;
        Self { budget_violations, ..Self::of_placement(question, &attempt.placed, &attempt.wanted) }
    }

    /// `placed` and `wanted` are by the problem's groups, which start with those of the Pending pods.
    fn of_placement(question: &Question, placed: &[Vec<usize>], wanted: &[u32]) -> Self {
        let pending = placed.len() - question.groups.len();
        let of_workloads = &placed[pending..];
        Self {
            placed: of_workloads.iter().map(|nodes| tally(nodes, question.context.cluster.nodes.len())).collect(),
            wanted: wanted[pending..].to_vec(),
            cleared_for_pending: Vec::new(),
            victims: Vec::new(),
            first_node: of_workloads.iter().chain(placed).flatten().next().copied(),
            budget_violations: 0,
            waits_for: Vec::new(),
        }
    }

    fn preempting(question: &Question, attempt: &Attempt<'_>) -> Self {
        let pending = attempt.placed.len() - question.groups.len();
        let mut victims = attempt.evictions.victims.clone();
        victims.sort();
        Self { victims, cleared_for_pending: attempt.placed[..pending].to_vec(), ..Self::of(question, attempt) }
    }

    fn waiting(question: &Question, attempt: &Attempt<'_>, job_pods: impl Iterator<Item = u32>) -> Self {
        let pods = job_pods.map(|id| question.context.cluster.pod_at(id));
        let mut jobs: Vec<_> = pods.map(|pod| format!("{}/{}", pod.template.namespace, pod.workload_name())).collect();
        jobs.sort();
        jobs.dedup();
        Self { waits_for: jobs, ..Self::of(question, attempt) }
    }

    pub(super) fn preemption(&self, question: &Question) -> Option<Preemption> {
        if self.victims.is_empty() {
            return None;
        }
        let cluster = &question.context.cluster;
        let mut victims: Vec<_> = self.victims.iter().map(|&id| cluster.pod_at(id).full_name()).collect();
        victims.sort();
        Some(Preemption {
            node: cluster.names[self.first_node?].clone(),
            victims,
            budget_violations: self.budget_violations,
        })
    }

    /// A displaced pod that evicts another is not left Pending: it moves.
    pub(super) fn move_preempting_pods(&self, question: &Question, displaced: &mut Displaced) {
        let mut moved = 0;
        for (batch, nodes) in question.edited.pending.iter().zip(&self.cleared_for_pending) {
            for (pod, &node) in batch.pods.iter().zip(nodes) {
                let to = question.context.cluster.names[node].clone();
                displaced.moved.push(Move { pod: pod.full_name(), from: pod.status.node.clone(), to });
            }
            moved += batch.pods.len();
        }
        displaced.pending.drain(..moved);
    }

    pub(super) fn workloads(&self, question: &Question) -> Vec<WorkloadOutcome> {
        let mut outcomes: Vec<WorkloadOutcome> = Vec::new();
        for (position, group) in question.groups.iter().enumerate() {
            // A rolling update's second group adds to its first.
            if group.workload == Some(outcomes.len()) {
                outcomes.push(WorkloadOutcome {
                    name: group.name.clone(),
                    requests: group.requests().into(),
                    priority: group.priority(),
                    asked: 0,
                    placed: 0,
                    nodes: Vec::new(),
                });
            }
            let Some(outcome) = outcomes.last_mut() else { continue };
            outcome.asked += self.wanted[position];
            let earlier = outcome.nodes.len();
            for &(node, replicas) in &self.placed[position] {
                let node = &question.context.cluster.names[node];
                outcome.placed += replicas;
                match outcome.nodes[..earlier].iter_mut().find(|landing| landing.node == *node) {
                    Some(landing) => landing.replicas += replicas,
                    None => outcome.nodes.push(Landing { node: node.clone(), replicas }),
                }
            }
        }
        outcomes
    }

    /// How many of one group's replicas land on a node.
    pub(super) fn on(&self, group: usize, node: usize) -> u32 {
        let placed = &self.placed[group];
        placed.binary_search_by_key(&node, |(node, _)| *node).map_or(0, |position| placed[position].1)
    }
}

/// Each node that is used, with its count, in input order.
fn tally(placed: &[usize], nodes: usize) -> Vec<(usize, u32)> {
    let mut counts = vec![0; nodes];
    for &node in placed {
        counts[node] += 1;
    }
    counts.into_iter().enumerate().filter(|(_, count)| *count > 0).collect()
}

/// The shared pools that the workloads draw on.
pub(super) fn shared_pools(problem: &SchedulingProblem) -> Vec<PoolOutcome> {
    let mut pools = Vec::new();
    for BudgetNeed { budget, needed, .. } in problem.budget_needs() {
        if needed > 0 && !budget.is_quota() {
            pools.push(PoolOutcome { name: budget.name.clone(), total: budget.total, used: budget.used, needed });
        }
    }
    pools
}
