//! Money is in cents a month: hundredths of the currency's unit, for 730 hours.

use super::{CPU, GIB, GPU, MEMORY, Ratio};

pub const HOURS_A_MONTH: i64 = 730;
/// The currency of the list prices.
pub const US_DOLLARS: &str = "USD";

/// Roughly how the clouds price them: a core as 8 GiB, and a GPU as 32 cores.
const BYTES_A_MILLICORE: i64 = 8 * GIB / 1000;
const MILLICORES_A_GPU: i64 = 32_000;

/// To the nearest cent.
pub(crate) fn monthly_cents(hourly_price: Ratio) -> i64 {
    (hourly_price.times(HOURS_A_MONTH * 1000) + 5) / 10
}

/// CPU, memory and GPUs as one number of millicores, by what each usually costs. `amount_of` is given a resource's name.
#[doc(hidden)]
pub fn worth(amount_of: impl Fn(&str) -> i64) -> i64 {
    let gpus = amount_of(GPU).saturating_mul(MILLICORES_A_GPU);
    amount_of(CPU).saturating_add(amount_of(MEMORY) / BYTES_A_MILLICORE).saturating_add(gpus)
}

/// `$9,100` or `9,100 EUR`, to the nearest unit. Below ten units it has the cents too.
pub fn format_money(cents: i64, currency: &str) -> String {
    let (sign, cents) = (if cents < 0 { "-" } else { "" }, cents.unsigned_abs());
    let mut digits = ((cents + 50) / 100).to_string();
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    if (1..1000).contains(&cents) {
        digits = format!("{}.{:02}", cents / 100, cents % 100);
    }
    if currency == US_DOLLARS { format!("{sign}${digits}") } else { format!("{sign}{digits} {currency}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_rounded_and_grouped() {
        assert_eq!(monthly_cents("0.768".parse().unwrap()), 56_064);
        let shown = [0, 49, 999, 56_064, -123_456_789].map(|cents| format_money(cents, US_DOLLARS));
        assert_eq!(shown, ["$0", "$0.49", "$9.99", "$561", "-$1,234,568"]);
        assert_eq!(format_money(910_000, "EUR"), "9,100 EUR");
    }
}
