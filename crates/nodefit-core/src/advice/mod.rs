//! Questions that are answered by evaluating scenarios again and again. Whatever is offered has been evaluated.

mod add_nodes;
mod change_fixes;
mod cube_design;
mod cube_upgrade;
mod limits;
mod node_autoscaler;
mod pod_health;
mod pool_limits;
mod preparation;
mod readiness;
mod remedy;
mod remedy_search;
mod resilience;
mod search;
mod track;

pub(crate) use self::cube_design::{other_design, ratio};
pub(crate) use self::cube_upgrade::cube_upgrade;
pub(crate) use self::limits::{frontier, growth_ceiling, smallest_ratio};
pub(crate) use self::preparation::Estimates;
pub use self::preparation::Preparation;
pub(crate) use self::readiness::readiness;
pub use self::remedy_search::RemedySearch;
pub use self::resilience::ResilienceCheck;
pub use self::search::Search;
pub(crate) use self::track::track;
use crate::question::Evaluator;
use crate::report::{REPORT_VERSION, Report, Verdict};
use crate::scenario::{Scenario, ScenarioError};

/// The answer with all the advice that applies to it.
pub(crate) fn report(evaluator: &Evaluator, estimates: &Estimates, asked: &Scenario) -> Result<Report, ScenarioError> {
    let answer = estimates.answer(evaluator, asked)?;
    let scenario = &*estimates.scaled(evaluator, asked);
    let mut summary = answer.summary().clone();
    summary.warnings.extend(other_design(evaluator, scenario));
    let lacks_room = summary.verdict != Verdict::Fits || summary.verdict_today != Verdict::Fits;
    Ok(Report {
        version: REPORT_VERSION,
        feasible_nodes: answer.feasible_nodes(),
        levels: answer.levels(),
        nodes: (0..answer.node_count()).map(|node| answer.node(node)).collect(),
        remedies: RemedySearch::for_answer(evaluator, estimates, asked, Some(answer)).finish(),
        smallest_ratio: if lacks_room { smallest_ratio(evaluator, scenario).finish() } else { None },
        growth_ceiling: if scenario.workloads.len() > 1 { growth_ceiling(evaluator, scenario) } else { None },
        summary,
    })
}
