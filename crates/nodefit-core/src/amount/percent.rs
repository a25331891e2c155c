use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Ratio;
use super::quantity::excerpt;

const HUNDREDTHS_IN_ALL: u32 = 10_000;

/// A part of a whole, from 0 to below 100, with two decimal places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "f64", into = "f64")]
pub struct Percent(u32);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a percentage from 0 to below 100, like 20 or 12.5")]
pub struct PercentError(String);

impl Percent {
    /// It stops at 99.
    pub const fn whole(percent: u32) -> Self {
        Self(if percent > 99 { 9900 } else { percent * 100 })
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// What is left without this part: 0.8 for 20%.
    pub fn rest(self) -> Ratio {
        Ratio::ONE.portion(i64::from(HUNDREDTHS_IN_ALL - self.0), HUNDREDTHS_IN_ALL.into())
    }
}

impl FromStr for Percent {
    type Err = PercentError;

    /// Reads `20`, `12.5%` or `12,5`.
    fn from_str(text: &str) -> Result<Self, PercentError> {
        let number = text.trim().trim_end_matches('%').trim_end().replace(',', ".").parse::<f64>().ok();
        number.and_then(|number| number.try_into().ok()).ok_or_else(|| PercentError(format!("\"{}\"", excerpt(text))))
    }
}

impl TryFrom<f64> for Percent {
    type Error = PercentError;

    fn try_from(percent: f64) -> Result<Self, PercentError> {
        let hundredths = (percent * 100.0).round();
        if (0.0..f64::from(HUNDREDTHS_IN_ALL)).contains(&hundredths) {
            Ok(Self(hundredths as u32))
        } else {
            Err(PercentError("this value".into()))
        }
    }
}

impl From<Percent> for f64 {
    fn from(percent: Percent) -> f64 {
        f64::from(percent.0) / 100.0
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = format!("{}.{:02}", self.0 / 100, self.0 % 100);
        write!(out, "{}%", number.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_read_as_people_type_it_and_stays_below_the_whole() {
        for text in ["12.5", "12.5%", " 12,5 % "] {
            let percent: Percent = text.parse().unwrap();
            assert_eq!((percent.to_string(), percent.rest().times(1000)), ("12.5%".into(), 875));
        }
        assert_eq!(Percent::whole(0).to_string(), "0%");
        assert_eq!(Percent::whole(20).to_string(), "20%");
        for text in ["", "100", "99.999", "-1", "NaN", "a fifth"] {
            assert!(text.parse::<Percent>().is_err(), "{text}");
        }
    }
}
