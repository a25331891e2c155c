//! Where along a slider the answer changes.

use super::{Search, Sizer, last_that_holds, last_that_holds_near};
use crate::fit::Outlook;
use crate::rules::rules_for;
use crate::{Corner, Planner, Ratio, Ratios, Scenario, Slider, Stretch, Verdict};

/// The largest overcommit that is looked at, in percent.
const MOST_RATIO: i64 = 2000;
const MOST_GROWTH: i64 = 100_000;

fn percent(value: i64) -> Ratio {
    Ratio::percent(value.clamp(1, u32::MAX.into()) as u32)
}

impl Slider {
    /// Puts the slider at `value`: an amount, a count, or a percentage for ratios and growth.
    pub fn set(&self, scenario: &mut Scenario, value: i64) {
        match (self, scenario.focused_mut()) {
            (Self::Request(resource), Some(workload)) => workload.requests.set(resource, value),
            (Self::Replicas, Some(workload)) => workload.replicas = value.clamp(0, u32::MAX.into()) as u32,
            (Self::Request(_) | Self::Replicas, None) => {}
            (Self::CpuRatio, _) => scenario.policy.cpu_ratio = Some(percent(value)),
            (Self::MemoryRatio, _) => scenario.policy.memory_ratio = Some(percent(value)),
            (Self::Growth, _) => scenario.growth = percent(value),
        }
    }

    fn moved(&self, scenario: &Scenario, value: i64) -> Scenario {
        let mut moved = scenario.clone();
        self.set(&mut moved, value);
        moved
    }
}

impl Planner {
    fn has_plain_ratios(&self, scenario: &Scenario) -> bool {
        rules_for(self.platform(scenario), self.snapshot(), scenario).has_plain_ratios()
    }

    /// The verdicts along a slider from `low` to `high`. Boundaries are found to a thousandth of the range, and more
    /// finely near `low`, where a slider's steps are small.
    pub fn track(&self, scenario: &Scenario, slider: &Slider, low: i64, high: i64) -> Vec<Stretch> {
        self.track_search(scenario, slider, low, high).finish()
    }

    /// [`Self::track`], in steps.
    pub fn track_search(&self, scenario: &Scenario, slider: &Slider, low: i64, high: i64) -> Search<Vec<Stretch>> {
        let is_ratio = matches!(slider, Slider::CpuRatio | Slider::MemoryRatio);
        let planner = if is_ratio { self.scratch(false) } else { self.twin() };
        let (scenario, slider) = (scenario.clone(), slider.clone());
        // A verdict can come back further on, on CubeSandbox above all, so the ends alone do not tell.
        let samples = if self.has_plain_ratios(&scenario) { 4 } else { 40 };
        // Displaced pods are placed again under each ratio.
        Search::new(is_ratio && !scenario.edits.is_empty(), move |trials| {
            let verdict = |value: i64| {
                let try_out = || planner.verdict(&slider.moved(&scenario, value)).unwrap_or(Verdict::Unverified);
                trials.get_or(value, &try_out).unwrap_or(Verdict::Unverified)
            };
            stretches(low, high, samples, &verdict)
        })
    }

    /// The corners of the CPU-by-memory region in which the focused workload fits, by rising CPU.
    /// It is empty when nothing fits or free room is unknown.
    pub fn frontier(&self, scenario: &Scenario) -> Vec<Corner> {
        let Ok(question) = self.question(scenario) else { return Vec::new() };
        let Some(focus) = question.focus().filter(|_| question.is_sizable()) else { return Vec::new() };
        let corners = |outlook: Outlook| {
            let trial = question.trial(outlook);
            Sizer::new(&trial, &trial.state(), focus).frontier()
        };
        // What is sure to fit is worth showing, even where rounding leaves a little more in doubt.
        let sure = corners(Outlook::Cautious);
        let is_close = |hoped: Vec<Corner>| {
            let near = |sure: i64, hoped: i64| hoped - sure <= hoped / 20;
            hoped
                .iter()
                .all(|hoped| sure.iter().any(|sure| near(sure.cpu, hoped.cpu) && near(sure.memory, hoped.memory)))
        };
        if question.outlooks().len() == 1 || is_close(corners(Outlook::Hopeful)) { sure } else { Vec::new() }
    }

    /// The least overcommit on all nodes, in steps of 0.01, at which everything fits.
    pub fn smallest_ratio(&self, scenario: &Scenario) -> Option<Ratios> {
        self.smallest_ratio_search(scenario).finish()
    }

    /// [`Self::smallest_ratio`], in steps.
    pub fn smallest_ratio_search(&self, scenario: &Scenario) -> Search<Option<Ratios>> {
        let (planner, mut plain) = (self.scratch(false), scenario.clone());
        plain.policy.groups.iter_mut().for_each(|group| (group.cpu_ratio, group.memory_ratio) = (None, None));
        // On CubeSandbox more quota can fit less, so every step is tried.
        let is_monotonic = self.has_plain_ratios(scenario);
        Search::new(!scenario.edits.is_empty(), move |trials| {
            let fits = |cpu: i64, memory: i64| {
                let try_out = || planner.fits(&Slider::MemoryRatio.moved(&Slider::CpuRatio.moved(&plain, cpu), memory));
                trials.get_or((cpu, memory), &try_out).unwrap_or(false)
            };
            least_ratios(is_monotonic, &fits)
        })
    }

    /// The largest growth, in steps of 0.01, at which everything fits.
    pub fn growth_ceiling(&self, scenario: &Scenario) -> Option<Ratio> {
        let mut fits = |growth: i64| self.fits(&Slider::Growth.moved(scenario, growth));
        let ceiling = match fits(100) {
            true => last_that_holds_near(1, MOST_GROWTH / 100, &mut |times| fits(times * 100)) * 100,
            false => fits(1).then_some(1)?,
        };
        Some(percent(last_that_holds(ceiling, (ceiling / 100 * 100 + 99).min(MOST_GROWTH), &mut fits)))
    }
}

fn stretches(low: i64, high: i64, samples: i128, verdict: &dyn Fn(i64) -> Verdict) -> Vec<Stretch> {
    let (low, span) = (low.max(0), high.saturating_sub(low.max(0)).max(0));
    let even = (1..=samples).map(|step| (i128::from(span) * step / samples) as i64);
    let near_low = [256, 16].map(|parts| span / (parts * samples as i64));
    let mut stretches = Vec::new();
    let (mut from, mut current) = (low, verdict(low));
    for offset in near_low.into_iter().chain(even) {
        let (sample, unit) = (low + offset, (offset / 1000).max(1));
        let at_sample = verdict(sample);
        while current != at_sample {
            let steps =
                last_that_holds(0, (sample - from - 1) / unit, &mut |steps| verdict(from + steps * unit) == current);
            stretches.push(Stretch { up_to: from + steps * unit, verdict: current });
            from = (from + (steps + 1) * unit).min(sample);
            current = verdict(from);
        }
        from = sample;
    }
    stretches.push(Stretch { up_to: low + span, verdict: current });
    stretches
}

fn least_ratios(is_monotonic: bool, fits: &dyn Fn(i64, i64) -> bool) -> Option<Ratios> {
    let least = |high: i64, fits: &mut dyn FnMut(i64) -> bool| match is_monotonic {
        true if fits(100) => Some(100),
        true => fits(high).then(|| last_that_holds(100, high - 1, &mut |ratio| !fits(ratio)) + 1),
        false => (100..=high).find(|&ratio| fits(ratio)),
    };
    let both = least(MOST_RATIO, &mut |ratio| fits(ratio, ratio));
    let both =
        both.map(|ratio| (ratio, ratio)).or_else(|| Some((least(MOST_RATIO, &mut |cpu| fits(cpu, 100))?, 100)))?;
    // Memory is lowered first, since running out of it kills and running out of CPU only slows.
    let memory = least(both.1, &mut |memory| fits(both.0, memory))?;
    let cpu = least(both.0, &mut |cpu| fits(cpu, memory))?;
    Some(Ratios { cpu: percent(cpu), memory: percent(memory) })
}
