//! The words that may follow a number.

use crate::value::{BYTES, CORES, COUNT, Outcome, SECONDS, Value};

pub(crate) fn named(word: &str) -> Option<Value> {
    let (amount, per, dimension) = match word {
        "%" => (1, 100, COUNT),
        "k" => (1000, 1, COUNT),
        "M" => (1_000_000, 1, COUNT),
        "m" | "millicores" => (1, 1000, CORES),
        "core" | "cores" | "CPU" | "vCPU" | "vCPUs" => (1, 1, CORES),
        "ms" => (1, 1000, SECONDS),
        "s" | "second" | "seconds" => (1, 1, SECONDS),
        "min" | "minute" | "minutes" => (60, 1, SECONDS),
        "h" | "hour" | "hours" => (3600, 1, SECONDS),
        "d" | "day" | "days" => (86_400, 1, SECONDS),
        _ => (bytes(word)?, 1, BYTES),
    };
    Some(Value::new(amount, per, dimension))
}

/// `GB` is decimal, and `Gi` or `GiB` binary. A bare `G` is neither, since `M` already means a million.
fn bytes(word: &str) -> Option<i128> {
    if matches!(word, "B" | "byte" | "bytes") {
        return Some(1);
    }
    let (prefix, rest) = word.split_at_checked(1)?;
    let power = "KMGTP".find(if prefix == "k" { "K" } else { prefix })? as u32 + 1;
    match rest {
        "B" => Some(1000_i128.pow(power)),
        "i" | "iB" => Some(1024_i128.pow(power)),
        _ => None,
    }
}

/// A declared unit such as `GB/day` or `samples/s`. A word that is no unit names what is counted.
pub(crate) fn declared(unit: &str) -> Outcome<Value> {
    let mut parts = unit.split('/').map(|word| named(word.trim()).unwrap_or(Value::ONE));
    let first = parts.next().unwrap_or(Value::ONE);
    parts.try_fold(first, Value::over)
}

/// A number followed by its declared unit.
pub(crate) fn label(number: &str, unit: &str) -> String {
    let gap = if unit.is_empty() || unit == "%" { "" } else { " " };
    format!("{number}{gap}{unit}")
}
