//! A linear axis of the ceiling chart.

use nodefit_core::{CPU, MIB, Platform, Ratio};

const MOST_TICKS: i64 = 6;

/// From zero to a round value.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) struct Axis {
    tick: i64,
    high: i64,
    /// A dragged point lands on multiples of this.
    snap: i64,
}

impl Axis {
    /// Reaches a little beyond both `region` and `point`.
    pub(crate) fn covering(resource: &str, region: i64, point: i64) -> Self {
        let extent = region.saturating_add(region / 5).max(point.saturating_add(point / 20)).clamp(1, i64::MAX / 4);
        let (small, unit, parts): (&[i64], _, _) =
            if resource == CPU { (&[20, 50, 100, 200, 500], 1000, 10) } else { (&[], 16 * MIB, 8) };
        let mut ticks = small.iter().copied().chain((0..63).map(|power| unit << power));
        let tick = ticks.find(|tick| tick * MOST_TICKS >= extent).unwrap_or(extent);
        Self { tick, high: (extent + tick - 1) / tick * tick, snap: tick / parts }
    }

    pub(crate) fn ticks(self) -> impl Iterator<Item = i64> {
        (0..=self.high / self.tick).map(move |at| at * self.tick)
    }

    /// A tick's label. CPU is in cores throughout, or in bare MHz on Nomad.
    pub(crate) fn label(platform: Platform, resource: &str, tick: i64) -> String {
        match (resource, platform) {
            (CPU, Platform::Nomad) => tick.to_string(),
            (CPU, _) if tick % 1000 != 0 => Ratio::percent((tick / 10) as u32).to_string(),
            _ => platform.show(resource, tick),
        }
    }

    /// How far along the axis `value` is.
    pub(crate) fn thousandths(self, value: i64) -> u32 {
        (value.clamp(0, self.high) as f64 * 1000.0 / self.high as f64) as u32
    }

    /// The round value at a fraction of the axis.
    pub(crate) fn value_at(self, fraction: f64) -> i64 {
        (fraction.clamp(0.0, 1.0) * (self.high / self.snap) as f64 + 0.5) as i64 * self.snap
    }
}

#[cfg(test)]
mod tests {
    use nodefit_core::{GIB, MEMORY};

    use super::*;

    #[test]
    fn ticks_and_dragged_values_are_round() {
        let cpu = Axis::covering(CPU, 3854, 1000);
        assert_eq!(cpu.ticks().collect::<Vec<_>>(), [0, 1000, 2000, 3000, 4000, 5000]);
        assert_eq!([-1.0, 0.333, 2.0].map(|at| cpu.value_at(at)), [0, 1700, 5000]);
        assert_eq!(
            [0, 20, 1500, 2000].map(|tick| Axis::label(Platform::Kubernetes, CPU, tick)),
            ["0", "0.02", "1.5", "2"]
        );
        let memory = Axis::covering(MEMORY, 4 * GIB, 7 * GIB);
        assert_eq!((memory.thousandths(4 * GIB), memory.value_at(0.51)), (500, 4 * GIB));
    }

    #[test]
    fn extreme_sizes_still_give_an_axis() {
        for (resource, size) in [(CPU, 0), (CPU, i64::MAX), (MEMORY, 0), (MEMORY, i64::MAX)] {
            assert!((2..=7).contains(&Axis::covering(resource, size, size).ticks().count()));
        }
    }
}
