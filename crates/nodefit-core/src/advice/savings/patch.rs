//! The command that gives a workload new requests.

use super::suggestions::differences;
use crate::amount::{Resources, format_quantity};
use crate::model::{Footprint, Kind, Pod, Role};
use crate::words::shell_word;

/// A strategic merge patch, which finds containers by name. `None` for a controller whose template is not known.
pub(super) fn patch_command(model: &Pod, old: &Footprint, new: &Footprint) -> Option<String> {
    let kind = match model.kind() {
        Kind::Deployment => "deployment",
        Kind::StatefulSet => "statefulset",
        Kind::DaemonSet => "daemonset",
        _ => return None,
    };
    let mut lists = Vec::new();
    for (key, role) in [("containers", Role::App), ("initContainers", Role::Sidecar)] {
        let mut containers = Vec::new();
        for (old, new) in old.containers.iter().zip(&new.containers).filter(|(old, new)| new.role == role && old != new)
        {
            let parts = [
                ("requests", differences(&old.requests, &new.requests)),
                ("limits", differences(&old.limits, &new.limits)),
            ];
            let parts: Vec<_> = parts.iter().filter(|(_, amounts)| !amounts.is_empty()).map(member).collect();
            containers.push(format!(r#"{{"name":{:?},"resources":{{{}}}}}"#, new.name.as_str(), parts.join(",")));
        }
        if !containers.is_empty() {
            lists.push(format!(r#""{key}":[{}]"#, containers.join(",")));
        }
    }
    let patch = format!(r#"{{"spec":{{"template":{{"spec":{{{}}}}}}}}}"#, lists.join(","));
    let target = format!("{kind}/{}", model.workload_name());
    let [namespace, target, patch] = [model.template.namespace.as_str(), &target, &patch].map(shell_word);
    Some(format!("kubectl patch -n {namespace} {target} -p {patch}"))
}

/// `"requests":{"cpu":"250m"}`.
fn member((key, amounts): &(&str, Resources)) -> String {
    let quantity =
        |(resource, amount): (&crate::Name, i64)| format!(r#""{resource}":"{}""#, format_quantity(resource, amount));
    format!(r#""{key}":{{{}}}"#, amounts.iter().map(quantity).collect::<Vec<_>>().join(","))
}
