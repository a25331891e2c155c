//! How far a scenario can be pushed: in size, in growth, and down to the least overcommit that it needs.

use super::Search;
use super::track::{has_plain_ratios, percent};
use crate::amount::Ratio;
use crate::bisect::{in_steps, last_that_holds};
use crate::pausable::pause;
use crate::question::Evaluator;
use crate::report::{Corner, Ratios, Slider};
use crate::scenario::Scenario;
use crate::scheduler::Outlook;

/// The largest overcommit and growth that are looked at, in percent.
const MOST_RATIO: i64 = 2000;
const MOST_GROWTH: i64 = 100_000;

pub(crate) async fn frontier(evaluator: &Evaluator, scenario: &Scenario) -> Vec<Corner> {
    let Ok(question) = evaluator.question(scenario) else { return Vec::new() };
    let Some(focus) = question.sizable_focus() else { return Vec::new() };
    let corners =
        async |outlook| question.problem(outlook).with_sizer(focus, async |sizer| sizer.frontier().await).await;
    let sure = corners(Outlook::Cautious).await;
    // What is sure to fit is worth showing, even where rounding leaves up to 5% more in doubt.
    let is_near = |sure: i64, hoped: i64| hoped - sure <= hoped / 20;
    let is_nearly_sure =
        |hoped: &Corner| sure.iter().any(|sure| is_near(sure.cpu, hoped.cpu) && is_near(sure.memory, hoped.memory));
    if question.outlooks().len() > 1 && !corners(Outlook::Hopeful).await.iter().all(is_nearly_sure) {
        return Vec::new();
    }
    sure
}

/// Finds the whole multiple first, and then the hundredths: x2 fits and x3 does not, so it bisects from 2.00 to 2.99.
pub(crate) async fn growth_ceiling(evaluator: &Evaluator, scenario: &Scenario) -> Option<Ratio> {
    let fits = async |growth: i64| {
        pause().await;
        evaluator.fits(&Slider::Growth.moved(scenario, growth))
    };
    let low = if fits(100).await {
        in_steps::last_that_holds_near(1, MOST_GROWTH / 100, async |times| fits(times * 100).await).await * 100
    } else if fits(1).await {
        1
    } else {
        return None;
    };
    Some(percent(in_steps::last_that_holds(low, (low / 100 * 100 + 99).min(MOST_GROWTH), fits).await))
}

/// Only the policy's own two ratios move, as they do with a slider or a flag. A group that has a ratio keeps it.
pub(crate) fn smallest_ratio(evaluator: &Evaluator, scenario: &Scenario) -> Search<Option<Ratios>> {
    let is_monotonic = has_plain_ratios(evaluator, scenario);
    let is_hopeless = evaluator.question(scenario).is_ok_and(|question| question.edited.stalls_whatever_the_room());
    let evaluator = evaluator.for_other_edits();
    let scenario = scenario.clone();
    Search::new(!scenario.edits.is_empty() || scenario.workloads.len() > 1, move |trials| {
        let fits = |cpu: i64, memory: i64| {
            let try_out = || {
                let mut changed = Slider::CpuRatio.moved(&scenario, cpu);
                Slider::MemoryRatio.set(&mut changed, memory);
                evaluator.prepare(&changed).then(|| evaluator.fits(&changed))
            };
            trials.get_or((cpu, memory), &try_out).unwrap_or(false)
        };
        if is_hopeless { None } else { least_ratios(is_monotonic, &fits) }
    })
}

/// Raises both ratios together until it fits, and then lowers each as far as it goes. Memory is lowered first, since
/// running out of it kills and running out of CPU only slows. If it first fits at x1.5 for both, and only CPU was
/// short, memory goes back to x1.
fn least_ratios(is_monotonic: bool, fits: &dyn Fn(i64, i64) -> bool) -> Option<Ratios> {
    let least = |high, fits: &dyn Fn(i64) -> bool| least_ratio(is_monotonic, high, fits);
    let (cpu, memory) = match least(MOST_RATIO, &|ratio| fits(ratio, ratio)) {
        Some(ratio) => (ratio, ratio),
        None => (least(MOST_RATIO, &|cpu| fits(cpu, 100))?, 100),
    };
    let memory = least(memory, &|memory| fits(cpu, memory))?;
    let cpu = least(cpu, &|cpu| fits(cpu, memory))?;
    Some(Ratios { cpu: percent(cpu), memory: percent(memory) })
}

/// In percent, from 100 to `high`. Where a higher ratio can fit less, every step is tried.
fn least_ratio(is_monotonic: bool, high: i64, fits: &dyn Fn(i64) -> bool) -> Option<i64> {
    if !is_monotonic {
        return (100..=high).find(|&ratio| fits(ratio));
    }
    if fits(100) {
        return Some(100);
    }
    fits(high).then(|| last_that_holds(100, high - 1, &mut |ratio| !fits(ratio)) + 1)
}
