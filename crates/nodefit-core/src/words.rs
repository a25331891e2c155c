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
