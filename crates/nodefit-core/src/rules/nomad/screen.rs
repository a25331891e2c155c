//! Which nodes are candidates for a job, in the order that Nomad rules them out.

use smol_str::format_smolstr;

use super::constraint::holds;
use crate::rules::Screening;
use crate::rules::kubernetes::selects;
use crate::{Code, NOMAD_DEFAULT_POOL, Name, Node, NomadJob, POOL_LABEL, Template};

const EVERY_POOL: &str = "all";

pub(super) fn screen(node: &Node, template: &Template, job: &NomadJob) -> Screening {
    let not_selected = |rule: Name| Screening::Refuse(Code::Selector, Some(rule));
    let (facts, datacenter) = (node.nomad.as_deref(), node.zone());
    if node.not_ready || node.cordoned {
        return Screening::Refuse(if node.not_ready { Code::NotReady } else { Code::Cordoned }, None);
    }
    let is_named = |datacenter: &Name| job.datacenters.iter().any(|pattern| matches_datacenter(pattern, datacenter));
    if let Some(datacenter) = datacenter.filter(|datacenter| !job.datacenters.is_empty() && !is_named(datacenter)) {
        return not_selected(format_smolstr!("datacenter {datacenter}"));
    }
    // A node from a table may be in a pool that no job file knows of, so only a pool that is asked for binds it.
    let asked = template.node_selector.get(POOL_LABEL).or(job.pool.as_ref()).map(Name::as_str);
    let pool = node.labels.get(POOL_LABEL).map_or(NOMAD_DEFAULT_POOL, Name::as_str);
    if asked.or(facts.map(|_| NOMAD_DEFAULT_POOL)).is_some_and(|asked| asked != EVERY_POOL && asked != pool) {
        return not_selected(format_smolstr!("node pool {pool}"));
    }
    if !selects(node, template) {
        return not_selected("node selector".into());
    }
    let drivers = facts.and_then(|facts| facts.drivers.as_ref());
    if let Some(driver) = job.drivers.iter().find(|driver| drivers.is_some_and(|drivers| !drivers.contains(driver))) {
        return not_selected(format_smolstr!("missing driver {driver}"));
    }
    let mut is_open = facts.is_some() && drivers.is_none() && !job.drivers.is_empty();
    for constraint in &job.constraints {
        match holds(constraint, node) {
            Some(true) => {}
            Some(false) => {
                let rule = format!("{} {} {}", constraint.attribute, constraint.operator, constraint.value);
                return not_selected(rule.trim_end().into());
            }
            None => is_open |= !constraint.implied,
        }
    }
    for port in template.host_ports.iter().map(|port| port.port) {
        if facts.is_some_and(|facts| facts.closed_ports.iter().any(|&[low, high]| (low..=high).contains(&port))) {
            return Screening::Refuse(Code::HostPort, Some(format_smolstr!("{port}")));
        }
        is_open |= facts.is_some_and(|facts| !facts.exact);
    }
    if is_open { Screening::Unknown } else { Screening::Pass }
}

/// `*` stands for any run of characters.
pub(crate) fn matches_datacenter(pattern: &str, datacenter: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == datacenter };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    let between = datacenter.strip_prefix(head).and_then(|rest| rest.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::matches_datacenter;

    #[test]
    fn wildcards() {
        for (pattern, expected) in
            [("*", true), ("eu-*", true), ("*-w*-1", true), ("eu", false), ("eu-*eu-west-1", false)]
        {
            assert_eq!(matches_datacenter(pattern, "eu-west-1"), expected, "{pattern}");
        }
    }
}
