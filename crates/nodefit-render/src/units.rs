//! Amounts as people read them: "34.9 of 118 cores", "39.6 GiB". Text boxes and the ledger keep exact quantities.

pub use nodefit_core::percent;
use nodefit_core::{CPU, GIB, MIB, Platform, is_size};

/// One unit for a column of amounts. Figures are cut off and not rounded, so they never overstate room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    size: i64,
    /// Empty for a count.
    name: &'static str,
}

impl Unit {
    /// The unit that suits amounts up to `largest`.
    pub fn new(platform: Platform, resource: &str, largest: i64) -> Self {
        let (size, name) = match resource {
            CPU if platform != Platform::Nomad => (1000, "cores"),
            CPU if largest >= 100_000 => (1000, "GHz"),
            CPU => (1, "MHz"),
            _ if !is_size(resource) => (1, ""),
            _ if largest >= 10_000 * GIB => (1024 * GIB, "TiB"),
            _ if largest >= GIB => (GIB, "GiB"),
            _ => (MIB, "MiB"),
        };
        Self { size, name }
    }

    /// "39.6 GiB".
    pub fn show(self, amount: i64) -> String {
        self.named(self.figures([amount, 0])[0].clone())
    }

    /// "34.9 of 118 cores".
    pub fn part_of(self, part: i64, whole: i64) -> String {
        let [part, whole] = self.figures([part, whole]);
        format!("{part} of {}", self.named(whole))
    }

    fn named(self, figure: String) -> String {
        match self.name {
            "" => figure,
            "cores" if figure == "1" => "1 core".to_owned(),
            name => format!("{figure} {name}"),
        }
    }

    /// Three digits each, and more where it takes more to tell the amounts from each other or from zero.
    fn figures(self, amounts: [i64; 2]) -> [String; 2] {
        let mut extra = 0;
        loop {
            let figures = amounts.map(|amount| self.figure(amount.max(0), extra));
            let looks_equal = figures[0] == figures[1] && amounts[0].max(0) != amounts[1].max(0);
            let looks_empty = (0..2).any(|at| figures[at] == "0" && amounts[at] > 0);
            if !looks_equal && !looks_empty {
                return figures;
            }
            extra += 1;
        }
    }

    fn figure(self, amount: i64, extra_decimals: usize) -> String {
        let whole = amount / self.size;
        let mut figure = with_commas(whole);
        let decimals = 3_usize.saturating_sub(figure.trim_start_matches('0').len()) + extra_decimals;
        let fraction = i128::from(amount % self.size) * 10_i128.pow(decimals as u32) / i128::from(self.size);
        if fraction > 0 {
            figure.push('.');
            figure.push_str(format!("{fraction:0decimals$}").trim_end_matches('0'));
        }
        figure
    }
}

/// One amount in the unit that suits it.
pub fn readable(platform: Platform, resource: &str, amount: i64) -> String {
    Unit::new(platform, resource, amount).show(amount)
}

fn with_commas(number: i64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
}

#[cfg(test)]
mod tests {
    use nodefit_core::{MEMORY, PODS};

    use super::*;

    const KUBERNETES: Platform = Platform::Kubernetes;

    #[test]
    fn amounts_have_three_digits_and_a_unit() {
        assert_eq!(Unit::new(KUBERNETES, CPU, 118_650).part_of(34_990, 118_650), "34.9 of 118 cores");
        assert_eq!(readable(KUBERNETES, MEMORY, 40_576 * MIB), "39.6 GiB");
        assert_eq!([715, 1000].map(|cpu| readable(KUBERNETES, CPU, cpu)), ["0.715 cores", "1 core"]);
        assert_eq!(readable(KUBERNETES, PODS, 150_000), "150,000");
        assert_eq!(readable(Platform::Nomad, CPU, 3500), "3,500 MHz");
    }

    #[test]
    fn different_amounts_never_read_the_same() {
        let gibibytes = Unit::new(KUBERNETES, MEMORY, GIB);
        assert_eq!(gibibytes.part_of(28_160 * MIB, 28_200 * MIB), "27.5 of 27.53 GiB");
        assert_eq!(gibibytes.part_of(MIB, 16 * GIB), "0.0009 of 16 GiB");
        assert_eq!(gibibytes.part_of(16 * GIB, 16 * GIB), "16 of 16 GiB");
        assert_eq!(gibibytes.part_of(GIB, GIB + 1), "1 of 1.0000000009 GiB");
        assert_eq!([percent(1, 1000), percent(999, 1000), percent(0, 0)], ["<1%", "99%", "0%"]);
    }
}
