use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::quantity::excerpt;

const MILLION: i64 = 1_000_000;

/// A positive multiplier held as an exact decimal of six places, so 4000m x 1.15 is 4600m.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "f64", into = "f64")]
pub struct Ratio(i64);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a ratio; write a number above 0 and at most 1000000, like 1.5")]
pub struct RatioError(String);

impl Ratio {
    pub const ONE: Self = Self(MILLION);

    /// `Ratio::percent(150)` is 1.5. Zero is raised to 0.01, since a ratio is positive.
    pub const fn percent(percent: u32) -> Self {
        Self(if percent == 0 { 1 } else { percent as i64 } * (MILLION / 100))
    }

    fn from_millionths(millionths: i64) -> Option<Self> {
        (1..=MILLION * MILLION).contains(&millionths).then_some(Self(millionths))
    }

    /// `amount x self`, rounded down. It saturates.
    pub fn times(self, amount: i64) -> i64 {
        match amount.checked_mul(self.0) {
            Some(product) => product / MILLION,
            None => (amount / MILLION).saturating_mul(self.0).saturating_add(amount % MILLION * self.0 / MILLION),
        }
    }

    /// `amount x self`, rounded up. It saturates.
    pub fn times_up(self, amount: i64) -> i64 {
        self.times(amount).saturating_add(i64::from(amount % MILLION * self.0 % MILLION > 0))
    }

    /// `self x part / whole`, to the nearest millionth. It stays within a ratio's range.
    #[doc(hidden)]
    #[must_use]
    pub fn portion(self, part: i64, whole: i64) -> Self {
        let whole = i128::from(whole.max(1));
        let millionths = (i128::from(self.0) * i128::from(part) + whole / 2) / whole;
        Self(millionths.clamp(1, (MILLION * MILLION).into()) as i64)
    }

    pub(crate) fn times_ratio(self, other: Self) -> Self {
        self.portion(other.0, MILLION)
    }

    /// `amount / self`, rounded down.
    pub(crate) fn divide(self, amount: i64) -> i64 {
        (amount / self.0).saturating_mul(MILLION).saturating_add(amount % self.0 * MILLION / self.0)
    }
}

impl Default for Ratio {
    fn default() -> Self {
        Self::ONE
    }
}

impl FromStr for Ratio {
    type Err = RatioError;

    /// Reads `1.5`, `1.5x` or `150%`. Places beyond the sixth are cut off.
    fn from_str(text: &str) -> Result<Self, RatioError> {
        let trimmed = text.trim().trim_matches(['x', '×']).trim();
        let (number, divisor) = trimmed.strip_suffix('%').map_or((trimmed, 1), |number| (number.trim(), 100));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let is_number = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        is_number
            .then(|| format!("{whole}{fraction:0<6.6}").parse::<i64>().ok())
            .flatten()
            .and_then(|millionths| Self::from_millionths(millionths / divisor))
            .ok_or_else(|| RatioError(format!("\"{}\"", excerpt(text))))
    }
}

impl TryFrom<f64> for Ratio {
    type Error = RatioError;

    fn try_from(value: f64) -> Result<Self, RatioError> {
        // The nudge absorbs binary error (1.15 is 1.1499...) while still cutting off a seventh place.
        Self::from_millionths((value * MILLION as f64 + 0.001) as i64).ok_or_else(|| RatioError("this value".into()))
    }
}

impl From<Ratio> for f64 {
    fn from(ratio: Ratio) -> f64 {
        ratio.0 as f64 / MILLION as f64
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:06}", self.0 / MILLION, self.0 % MILLION);
        out.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_are_exact_decimals() {
        let ratio: Ratio = "1.15".parse().unwrap();
        assert_eq!(ratio.times(4000), 4600);
        assert_eq!(ratio.divide(4600), 4000);
        assert_eq!(ratio.times_up(3), 4);
        assert_eq!(ratio.times(100_000_000_000_000), 115_000_000_000_000);
        assert_eq!(Ratio::try_from(1.15), Ok(ratio));
        assert_eq!("115%".parse(), Ok(ratio));
        assert_eq!(Ratio::percent(1000).to_string(), "10");
        assert_eq!(Ratio::percent(300).times(i64::MAX), i64::MAX);
    }

    #[test]
    fn only_positive_numbers_are_ratios() {
        for text in ["", "0", "-1", "NaN", "inf", "1e99", "1.2.3", "99999999999999999999", "1,5"] {
            assert!(text.parse::<Ratio>().is_err(), "{text}");
        }
        for value in [0.0, -1.0, f64::NAN, f64::INFINITY] {
            assert!(Ratio::try_from(value).is_err(), "{value}");
        }
    }
}
