//! Small pieces of English.

use std::fmt::Display;

use crate::{PODS, Platform, Resources};

/// "1 node", "3 nodes".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// "a", "a and b", "a, b, c and 4 more".
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let mut parts: Vec<String> =
        names.iter().take(if names.len() > 4 { 3 } else { 4 }).map(|name| name.as_ref().into()).collect();
    if names.len() > parts.len() {
        parts.push(format!("{} more", names.len() - parts.len()));
    }
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} and {last}", parts.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// "2 CPU and 8Gi memory".
pub(crate) fn amounts(platform: Platform, resources: &Resources) -> String {
    let shown = resources.iter().filter(|(name, amount)| *amount > 0 && *name != PODS);
    listed(&shown.map(|(name, amount)| platform.describe(name, amount)).collect::<Vec<_>>())
}

/// What a platform calls the thing that it places.
pub(crate) fn unit_of_work(platform: Platform) -> &'static str {
    match platform {
        Platform::Kubernetes => "pod",
        Platform::Armada => "job",
        Platform::Nomad => "allocation",
        Platform::CubeSandbox => "sandbox instance",
    }
}

/// A share in whole percent. It reads 0% only for nothing, and 100% only for all.
#[doc(hidden)]
pub fn percent(part: i64, whole: i64) -> String {
    let share = i128::from(part) * 100 / i128::from(whole.max(1));
    if share == 0 && part > 0 { "<1%".to_owned() } else { format!("{share}%") }
}

/// A word for a POSIX shell. A name from a table can hold anything, and must stay one argument.
pub(crate) fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_./:".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}
