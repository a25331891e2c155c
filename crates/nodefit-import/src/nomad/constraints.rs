//! The rules that keep a group off some nodes: those its job writes, and those Nomad adds.

use nodefit_core::{DomainLimit, Labels, NomadConstraint, Selector, Template, nomad_label};

use super::node::READ_ONLY;
use super::task::JOB_LABEL;
use crate::error::Result;
use crate::kubernetes::fields::flag;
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
                let (operator, value) = if flag(volume.get("ReadOnly"))? { ("is_set", "") } else { ("!=", READ_ONLY) };
                let label = format!("volume.{}", volume.get("Source").text());
                require(constraint(&label, "is_set", ""), template);
                require(constraint(&label, operator, value), template);
            }
            _ => note("a CSI or per-allocation volume", template),
        }
    }
    for network in group.get("Networks").children() {
        let mut ports = network.get("ReservedPorts").children().chain(network.get("DynamicPorts").children());
        if ports.any(|port| !matches!(port.get("HostNetwork").text(), "" | "default")) {
            note("a named host network", template);
        }
        match network.get("Mode").text() {
            "" | "host" | "none" => {}
            "bridge" => {
                for plugin in ["bridge", "firewall", "host-local", "loopback", "portmap"] {
                    imply(&format!("attr.plugins.cni.version.{plugin}"), ">= 0.4.0", template);
                }
            }
            _ => note("CNI networking", template),
        }
    }
    for holder in tasks.chain([group]) {
        add_implied(holder, group, template);
        add_devices(holder.get("Resources"), template)?;
    }
    // Nomad gives every group the constraints of the whole job's secrets.
    for task in job.get("TaskGroups").children().flat_map(|group| group.get("Tasks").children()) {
        for secret in task.get("Secrets").children().map(|secret| secret.get("Provider").text()) {
            // The built-in providers are on every node.
            if !matches!(secret, "nomad" | "vault") {
                imply(&format!("attr.plugins.secrets.{secret}.version"), "", template);
            }
        }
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
fn add_implied(holder: Value, group: Value, template: &mut Template) {
    for service in holder.get("Services").children().filter(|service| service.get("Provider").text() != "nomad") {
        let clusters = [service, holder.get("Consul"), group.get("Consul")].map(|block| block.get("Cluster").text());
        match clusters.into_iter().find(|cluster| !matches!(*cluster, "" | "default")) {
            Some(cluster) => imply(&format!("attr.consul.{cluster}.version"), ">= 1.8.0", template),
            None => imply("attr.consul.version", ">= 1.8.0", template),
        }
    }
    match holder.get("Vault").get("Cluster").text() {
        _ if !holder.get("Vault").exists() => {}
        "" | "default" => imply("attr.vault.version", ">= 0.6.1", template),
        cluster => imply(&format!("attr.vault.{cluster}.version"), ">= 1.11.0", template),
    }
    if holder.get("Resources").get("NUMA").get("Affinity").text() == "require" {
        note("NUMA affinity", template);
    }
}

/// The engine counts a model's devices by these constraints, so equal ones are all kept.
fn add_devices(resources: Value, template: &mut Template) -> Result<()> {
    for device in resources.get("Devices").children() {
        let (name, count) = (device.get("Name").text(), device.get("Count").integer::<u32>()?.unwrap_or(1));
        if name.contains('/') || count > 1 {
            let constraint = constraint(&format!("device.{name}"), ">=", &count.to_string());
            // A table's nodes have a count of each type, and no groups.
            let constraint = NomadConstraint { implied: !name.contains('/'), ..constraint };
            template.nomad.get_or_insert_default().constraints.push(constraint);
        }
        if device.get("Constraints").has_children() {
            note("a constraint on a device", template);
        }
    }
    Ok(())
}

fn constraint(label: &str, operator: &str, value: &str) -> NomadConstraint {
    let attribute = format!("${{{label}}}").into();
    NomadConstraint { attribute, operator: operator.into(), value: value.into(), implied: false }
}

/// With no `version`, any will do. A constraint that the job writes on the attribute takes its place.
fn imply(label: &str, version: &str, template: &mut Template) {
    let implied = constraint(label, if version.is_empty() { "is_set" } else { "semver" }, version);
    if template.nomad.get_or_insert_default().constraints.iter().all(|known| known.attribute != implied.attribute) {
        require(NomadConstraint { implied: true, ..implied }, template);
    }
}

fn require(constraint: NomadConstraint, template: &mut Template) {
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
