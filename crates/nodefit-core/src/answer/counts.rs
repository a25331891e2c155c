//! How many replicas of the focused workload fit. A figure is given only when both outlooks agree on it.

use super::Explanation;
use crate::amount::Ratio;
use crate::bisect::in_steps;
use crate::pausable::pause;
use crate::question::{Evaluator, Question};
use crate::report::{Gate, Verdict};
use crate::scenario::{MAX_REPLICAS, Scenario};
use crate::scheduler::{Evicting, Extent, Layout, Outlook, PodGroup, UNBOUNDED, add_counts};

pub(super) struct Counts {
    pub max_replicas: Option<u64>,
    pub stopped_by: Option<Gate>,
    /// By node, as is `replicas`.
    pub feasible: Vec<bool>,
    pub replicas: Vec<Option<u64>>,
}

impl Counts {
    pub(super) async fn new(
        evaluator: &Evaluator,
        question: &Question,
        explanation: &Explanation,
        verdict: Verdict,
    ) -> Self {
        let nodes = question.context.cluster.nodes.len();
        let Some(focus) = question.focus() else {
            return Self {
                max_replicas: None,
                stopped_by: None,
                feasible: vec![false; nodes],
                replicas: vec![None; nodes],
            };
        };
        let under = |outlook| count_under(evaluator, question, explanation, focus, outlook);
        let Count { feasible, by_node: sure, stopped_by } = under(Outlook::Cautious).await;
        let hopeful = if question.outlooks().len() > 1 { Some(under(Outlook::Hopeful).await) } else { None };
        let (hoped, stopped_by) =
            hopeful.as_ref().map_or((&sure, stopped_by), |count| (&count.by_node, count.stopped_by));

        let total = |by_node: &[u64]| by_node.iter().copied().fold(0, add_counts);
        let least = total(&sure);
        let stands_despite_gaps = least == 0 && verdict != Verdict::Unverified;
        let is_settled = least == total(hoped) && least < UNBOUNDED && (stands_despite_gaps || !question.has_gaps());
        let mut replicas = Vec::with_capacity(nodes);
        for (&sure, &hoped) in sure.iter().zip(hoped) {
            let is_known = (sure == hoped || is_settled) && sure < UNBOUNDED;
            replicas.push(is_known.then_some(sure));
        }
        Self {
            max_replicas: is_settled.then_some(least),
            stopped_by: is_settled.then_some(stopped_by),
            feasible,
            replicas,
        }
    }
}

/// At one outlook.
struct Count {
    /// By node, whether it takes the first replica.
    feasible: Vec<bool>,
    by_node: Vec<u64>,
    stopped_by: Gate,
}

async fn count_under(
    evaluator: &Evaluator,
    question: &Question,
    explanation: &Explanation,
    focus: usize,
    outlook: Outlook,
) -> Count {
    let problem = question.workloads_problem(outlook);
    let diagnosis_counts_it = problem.countable_group().is_some() || problem.groups[focus].layout == Layout::EachNode;
    let is_same_problem =
        explanation.problem.basis == problem.basis && explanation.problem.groups.len() == problem.groups.len();
    let mut count = match &explanation.diagnosis {
        Some(known) if is_same_problem && (known.subject == focus || !diagnosis_counts_it) => {
            Count { feasible: known.feasible.clone(), by_node: known.by_node.clone(), stopped_by: known.stopped_by }
        }
        _ => {
            let diagnosis = problem.diagnose(focus, diagnosis_counts_it || problem.fits());
            Count { feasible: diagnosis.feasible, by_node: diagnosis.by_node, stopped_by: diagnosis.stopped_by }
        }
    };
    // With nothing to limit it, the search would place a million replicas over and over, and find only that limit.
    let is_unlimited = count.by_node.iter().copied().fold(0, add_counts) >= UNBOUNDED && problem.fits();
    if !diagnosis_counts_it && !is_unlimited {
        (count.by_node, count.stopped_by) = most_beside_others(evaluator, question, outlook).await;
    }
    count
}

/// By node, the most replicas of the focused workload at which everything is still placed, and what stops one more.
async fn most_beside_others(evaluator: &Evaluator, question: &Question, outlook: Outlook) -> (Vec<u64>, Gate) {
    let original = &question.context.scenario;
    let focus = original.focus_position();
    let mut scenario = Scenario { growth: Ratio::ONE, autoscale: false, ..Scenario::clone(original) };
    for workload in &mut scenario.workloads {
        workload.replicas = original.replicas_of(workload);
    }
    scenario.workloads[focus].max_tasks = None;
    let wanted = i64::from(scenario.workloads[focus].replicas);
    let mut problem_with = |replicas: i64| {
        scenario.workloads[focus].replicas = replicas as u32;
        Some(evaluator.question_of_plan(scenario.clone().into()).ok()?.workloads_problem(outlook))
    };
    let mut fits = async |replicas: i64| {
        pause().await;
        problem_with(replicas).is_some_and(|problem| problem.fits())
    };
    let (low, high) = if fits(wanted).await { (wanted, MAX_REPLICAS.into()) } else { (0, wanted - 1) };
    let most = in_steps::last_that_holds_near(low, high, fits).await;
    pause().await;

    let mut by_node = vec![0; question.context.cluster.nodes.len()];
    if most > 0
        && let Some(problem) = problem_with(most)
    {
        let attempt = problem.attempt(Evicting::Nobody, Extent::UntilSettled);
        let own = problem.groups.iter().zip(&attempt.placed).filter(|(group, _)| group.workload == Some(focus));
        // A surge is placed too, but is not counted.
        for &node in own.flat_map(|(_, nodes)| nodes).take(most as usize) {
            by_node[node] += 1;
        }
    }
    pause().await;
    let has_gates = question.groups.iter().any(PodGroup::meets_other_gates);
    let one_more = if has_gates { problem_with(most + 1) } else { None };
    (by_node, one_more.map_or(Gate::Nodes, |problem| problem.diagnose(0, false).stopped_by))
}
