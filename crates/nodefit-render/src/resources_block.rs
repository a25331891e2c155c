//! A first container's resources, ready to paste.

use nodefit_core::{Amounts, CPU, Ceilings, MEMORY, MIB, Platform, Summary, format_quantity, manifest_floor};

/// The requests with one side at its ceiling. Empty when no side has one.
///
/// Each ceiling holds only while the other requests stay as they are, so the other sides are comments.
pub(crate) fn resources_block(summary: &Summary) -> String {
    block(summary.platform, &summary.container_ceiling, &summary.container_limits, [MEMORY, CPU], "# or, instead, ")
}

/// Like `resources_block`, for the ceilings at a corner of the frontier, where both sides hold together.
pub fn corner_block(platform: Platform, ceiling: &Ceilings) -> String {
    corner_block_with_limits(platform, ceiling, &Amounts::default())
}

/// Like [`corner_block`]. A limit that a request would pass is raised to it, as it was when the ceiling was found.
pub fn corner_block_with_limits(platform: Platform, ceiling: &Ceilings, limits: &Amounts) -> String {
    block(platform, ceiling, limits, [CPU, MEMORY], "")
}

fn block(
    platform: Platform,
    ceiling: &Ceilings,
    limits: &Amounts,
    resources: [&str; 2],
    before_second: &str,
) -> String {
    let mut requests = Vec::new();
    let mut raised_limits = Vec::new();
    for resource in resources {
        let Some(amount) = ceiling.side(resource).filter(|&amount| amount > 0) else { continue };
        let rounded = manifest_floor(resource, amount);
        let setting = match (platform, resource) {
            (Platform::Nomad, CPU) => format!("cpu = {amount}"),
            (Platform::Nomad, _) => format!("memory = {}", amount / MIB),
            _ => format!("{resource}: {}", format_quantity(resource, rounded)),
        };
        let line = if requests.is_empty() { setting } else { format!("{before_second}{setting}") };
        match limits.get(resource) {
            // Zero stands for a limit that is to equal the request.
            Some(0) => raised_limits.push(line.clone()),
            Some(&limit) if limit < rounded => {
                let old = format_quantity(resource, limit);
                raised_limits.push(format!("{line}  # raised from {old}, since a request cannot pass its limit"));
            }
            _ => {}
        }
        requests.push(line);
    }
    match platform {
        _ if requests.is_empty() => String::new(),
        Platform::Nomad => format!("resources {{\n  {}\n}}\n", requests.join("\n  ")),
        Platform::CubeSandbox => String::new(),
        _ => format!("resources:\n{}{}", yaml_map("requests", &requests), yaml_map("limits", &raised_limits)),
    }
}

fn yaml_map(key: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    // An empty `limits:` would take the manifest's own away.
    let comment = if lines.iter().all(|line| line.starts_with('#')) { "# " } else { "" };
    format!("  {comment}{key}:\n    {}\n", lines.join("\n    "))
}
