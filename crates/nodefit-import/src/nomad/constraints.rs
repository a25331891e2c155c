//! The rules that keep a group off some nodes: those its job writes, and those Nomad adds.

use nodefit_core::{DomainLimit, Labels, NomadConstraint, Selector, Template, nomad_label};

use super::task::JOB_LABEL;
use crate::error::Result;
use crate::tree::Value;

const OPERATORS: &str = "= == is != not < <= > >= is_set is_not_set regexp version semver set_contains \
                         set_contains_all set_contains_any";

pub(super) fn read(job: Value, group: Value, template: &mut Template) -> Result<()> {
    let of_group = template.labels.clone();
    let of_job: Labels = of_group.get(JOB_LABEL).map(|id| (JOB_LABEL, id.clone())).into_iter().collect();
    let tasks = group.get("Tasks").children();
    let holders = [(job, &of_job), (group, &of_group)].into_iter().chain(tasks.clone().map(|task| (task, &of_group)));
    for (holder, scope) in holders {
        for constraint in holder.get("Constraints").children() {
            add_written(constraint, scope, template)?;
        }
    }
    for volume in group.get("Volumes").children() {
        match volume.get("Type").text() {
            "" | "host" if volume.get("PerAlloc").text() != "true" => {
                require(&format!("volume.{}", volume.get("Source").text()), false, template);
            }
            _ => note("a CSI or per-allocation volume", template),
        }
    }
    for network in group.get("Networks").children() {
        let mut ports = network.get("ReservedPorts").children().chain(network.get("DynamicPorts").children());
        if ports.any(|port| !matches!(port.get("HostNetwork").text(), "" | "default")) {
            note("a named host network", template);
        }
        if !matches!(network.get("Mode").text(), "" | "host" | "none") {
            note("bridge or CNI networking", template);
        }
    }
    for holder in tasks.chain([group]) {
        add_implied(holder, template);
    }
    Ok(())
}

fn add_written(constraint: Value, scope: &Labels, template: &mut Template) -> Result<()> {
    let [attribute, operator, value] = ["LTarget", "Operand", "RTarget"].map(|key| constraint.get(key).text());
    let mut limit_to = |topology_key: Option<&str>, limit| {
        let (topology_key, selector) = (topology_key.map(Into::into), Selector::of(scope.clone()));
        template.domain_limits.push(DomainLimit { topology_key, limit, selector });
    };
    match operator {
        "distinct_hosts" if value.eq_ignore_ascii_case("false") => {}
        "distinct_hosts" => limit_to(None, 1),
        "distinct_property" => {
            let label =
                nomad_label(attribute).ok_or_else(|| constraint.get("LTarget").expected("like ${meta.rack}"))?;
            limit_to(Some(label), if value.is_empty() { 1 } else { constraint.get("RTarget").integer()?.unwrap_or(1) });
        }
        _ if operator.is_empty() || OPERATORS.split(' ').any(|known| known == operator) => {
            let operator = if operator.is_empty() { "=" } else { operator }.into();
            let constraint =
                NomadConstraint { attribute: attribute.into(), operator, value: value.into(), implied: false };
            template.nomad.get_or_insert_default().constraints.push(constraint);
        }
        _ => return Err(constraint.get("Operand").expected("one of Nomad's constraint operators")),
    }
    Ok(())
}

/// What a task's or a group's other blocks need of a node.
fn add_implied(holder: Value, template: &mut Template) {
    let uses_consul = holder.get("Services").children().any(|service| service.get("Provider").text() != "nomad");
    if uses_consul && matches!(holder.get("Consul").get("Cluster").text(), "" | "default") {
        require("attr.consul.version", true, template);
    }
    if holder.get("Vault").exists() && matches!(holder.get("Vault").get("Cluster").text(), "" | "default") {
        require("attr.vault.version", true, template);
    }
    let resources = holder.get("Resources");
    for device in resources.get("Devices").children() {
        if device.get("Name").text().contains('/') {
            require(&format!("device.{}", device.get("Name").text()), false, template);
        }
        if device.get("Constraints").has_children() {
            note("a constraint on a device", template);
        }
    }
    if resources.get("NUMA").get("Affinity").text() == "require" {
        note("NUMA affinity", template);
    }
}

fn require(label: &str, implied: bool, template: &mut Template) {
    let attribute = format!("${{{label}}}").into();
    let constraint = NomadConstraint { attribute, operator: "is_set".into(), implied, ..NomadConstraint::default() };
    let constraints = &mut template.nomad.get_or_insert_default().constraints;
    if !constraints.contains(&constraint) {
        constraints.push(constraint);
    }
}

fn note(feature: &str, template: &mut Template) {
    if !template.unmodelled.iter().any(|known| known == feature) {
        template.unmodelled.push(feature.into());
    }
}
