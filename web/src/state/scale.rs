//! The round values that a slider stops at.

use nodefit_core::{CPU, GIB, MIB, is_size};

/// The most steps on a slider.
const MOST_STEPS: usize = 100;

/// Ascending values, evenly spaced along a track. Steps grow with the value, so small sizes are as easy to hit as large.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scale(Vec<i64>);

impl Scale {
    /// Even steps from `low` to `high`: `step`, or the least multiple of it that keeps the slider short.
    pub(crate) fn even(low: i64, high: i64, step: i64) -> Self {
        let (span, step) = (high.saturating_sub(low).max(1), step.max(1));
        let step = step.saturating_mul((span - 1) / step / MOST_STEPS as i64 + 1);
        let stops = (0..=MOST_STEPS as i64).map(|at| low.saturating_add(step.saturating_mul(at)));
        Self(stops.take_while(|&stop| stop < high).chain([high]).collect())
    }

    /// From `low` to `high` by round multiples of `unit`, which grow with the value.
    pub(crate) fn round(low: i64, high: i64, unit: i64) -> Self {
        let decade = |power| [10, 12, 15, 20, 25, 30, 40, 50, 60, 80].map(|tenths| tenths * 10_i64.pow(power) / 10);
        let stops = (0..10).flat_map(decade).map(|count| count * unit);
        let mut stops: Vec<i64> = [low].into_iter().chain(stops.filter(|&it| low < it && it < high)).collect();
        stops.truncate(MOST_STEPS);
        stops.push(high);
        stops.dedup();
        if stops.len() < 8 { Self::even(low, high, unit / 10) } else { Self(stops) }
    }

    /// Requests for a resource, to just beyond `largest`.
    pub(crate) fn requests(resource: &str, largest: i64) -> Self {
        match resource {
            CPU => Self::doubling(&[0, 10, 25, 50, 100, 150, 200, 250, 300, 400, 500, 600, 750], 1000, largest),
            _ if is_size(resource) => {
                Self::doubling(&[0, 16, 32, 64, 128, 192, 256, 384, 512, 640, 768].map(|it| it * MIB), GIB, largest)
            }
            _ => Self::doubling(&[0, 1, 2, 3], 4, largest),
        }
    }

    /// Every count to 20, then round ones to `most` or just beyond.
    pub(crate) fn counts(most: i64) -> Self {
        let round = |decade: i64| [25, 30, 35, 40, 45, 50, 60, 70, 80, 90, 100, 120, 150, 200].map(|it| it * decade);
        Self::ending_after((1..=20).chain([1, 10, 100, 1000].into_iter().flat_map(round)).collect(), most - 1)
    }

    /// Overcommit ratios in percent.
    pub(crate) fn ratios() -> Self {
        Self(
            (100..200)
                .step_by(10)
                .chain((200..400).step_by(25))
                .chain([400, 500, 600, 800, 1000, 1200, 1600])
                .collect(),
        )
    }

    /// Growth in percent.
    pub(crate) fn growth() -> Self {
        Self((25..400).step_by(25).chain((400..=1000).step_by(100)).collect())
    }

    /// `small`, then four steps to each doubling of `unit`.
    fn doubling(small: &[i64], unit: i64, largest: i64) -> Self {
        let doublings = (0..20).flat_map(|power| (4..8).map(move |quarters| (unit << power) / 4 * quarters));
        Self::ending_after(small.iter().copied().chain(doublings).collect(), largest.max(unit))
    }

    fn ending_after(mut stops: Vec<i64>, largest: i64) -> Self {
        stops.truncate(stops.partition_point(|&stop| stop <= largest) + 1);
        Self(stops)
    }

    pub(crate) fn low(&self) -> i64 {
        self.0[0]
    }

    pub(crate) fn high(&self) -> i64 {
        self.0[self.last_position()]
    }

    pub(crate) fn last_position(&self) -> usize {
        self.0.len() - 1
    }

    /// The last stop at or below `value`.
    pub(crate) fn position(&self, value: i64) -> usize {
        self.0.partition_point(|&stop| stop <= value).saturating_sub(1)
    }

    /// The value after the thumb goes from `value` to `position`. One step from between two stops lands on either.
    pub(crate) fn moved_to(&self, position: usize, value: i64) -> i64 {
        if position + 1 == self.position(value) {
            self.below(value)
        } else {
            self.0[position.min(self.last_position())]
        }
    }

    /// The next stop down.
    pub(crate) fn below(&self, value: i64) -> i64 {
        self.0[self.position(value.saturating_sub(1))]
    }

    /// The next stop up.
    pub(crate) fn above(&self, value: i64) -> i64 {
        self.0.iter().copied().find(|&stop| stop > value).unwrap_or(value)
    }

    /// How far along the track `value` is.
    pub(crate) fn thousandths(&self, value: i64) -> u32 {
        let at = self.position(value);
        let between = |next: &i64| (value - self.0[at]).max(0) as f64 / (next - self.0[at]) as f64;
        ((at as f64 + self.0.get(at + 1).map_or(0.0, between)) * 1000.0 / self.last_position().max(1) as f64) as u32
    }
}

#[cfg(test)]
mod tests {
    use nodefit_core::MEMORY;

    use super::*;

    #[test]
    fn steps_land_on_round_values() {
        let memory = Scale::requests(MEMORY, 16 * GIB);
        assert_eq!([memory.below(8 * GIB), memory.above(8 * GIB), memory.high()], [7 * GIB, 10 * GIB, 20 * GIB]);
        let cpu = Scale::requests(CPU, 7910);
        let at = cpu.position(3854);
        assert_eq!([cpu.moved_to(at - 1, 3854), cpu.moved_to(at + 1, 3854)], [3500, 4000]);
        assert_eq!(cpu.moved_to(at - 1, 3500), 3000);
    }

    #[test]
    fn every_scale_ascends_and_is_short_enough() {
        let huge = [Scale::requests(MEMORY, i64::MAX), Scale::requests(CPU, i64::MAX), Scale::counts(i64::MAX)];
        let even = [Scale::even(0, 5000, 1), Scale::even(0, 101, 1), Scale::even(0, 0, 1), Scale::even(1, i64::MAX, 0)];
        for scale in huge.into_iter().chain(even).chain([Scale::ratios(), Scale::growth(), Scale::counts(0)]) {
            assert!(scale.0.is_sorted_by(|a, b| a < b) && scale.last_position() <= MOST_STEPS, "{scale:?}");
        }
    }

    #[test]
    fn marks_fall_between_stops() {
        let scale = Scale::even(0, 40, 10);
        assert_eq!([-5, 0, 15, 40, 99].map(|value| scale.thousandths(value)), [0, 0, 375, 1000, 1000]);
    }
}
