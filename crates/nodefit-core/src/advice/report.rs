//! The answer with all the advice that applies to it.

use std::cell::Cell;

use super::remedy_search::remedies;
use super::{Estimates, growth_ceiling, other_design, smallest_ratio};
use crate::question::Evaluator;
use crate::report::{Report, Verdict};
use crate::scenario::{Scenario, ScenarioError};

pub(crate) async fn report(
    evaluator: &Evaluator,
    estimates: &Estimates,
    asked: &Scenario,
    trials_per_step: usize,
) -> Result<Report, ScenarioError> {
    let answer = estimates.answer(evaluator, asked).await?;
    let scenario = answer.autoscaled_scenario().unwrap_or(asked);
    let mut report = answer.report_in_steps().await;
    report.summary.warnings.extend(other_design(evaluator, scenario));
    report.remedies = remedies(&evaluator.sharing_edits(), asked, &answer, &Cell::new(trials_per_step)).await;
    if report.summary.verdict != Verdict::Fits || report.summary.verdict_today != Verdict::Fits {
        report.smallest_ratio = smallest_ratio(evaluator, scenario).in_steps_of(trials_per_step).await;
    }
    if scenario.workloads.len() > 1 {
        report.growth_ceiling = growth_ceiling(evaluator, scenario).await;
    }
    Ok(report)
}
