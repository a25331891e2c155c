//! Counts the manifests' objects as a quota does. Only the counts are kept, so no Secret's name enters the model.

use std::collections::BTreeMap;

use nodefit_core::{Name, Workload};
use rustc_hash::FxHashMap;

use super::kinds::service;
use super::template::namespace;
use crate::tree::Value;

#[derive(Default)]
pub(super) struct ObjectCounts {
    /// By namespace, resource and name, so that an object which is given twice counts once.
    usage: FxHashMap<(Name, Name, Name), Vec<(Name, usize)>>,
}

impl ObjectCounts {
    pub(super) fn add(&mut self, kind: &str, object: Value) {
        let metadata = object.get("metadata");
        let Some(name) = metadata.get("name").as_str() else { return };
        let group = Some(super::group_of(object)).filter(|group| !group.is_empty());
        let key: Name = match group {
            Some(group) => format!("count/{}.{group}", plural(kind)).into(),
            None => format!("count/{}", plural(kind)).into(),
        };
        let mut usage = vec![(key.clone(), 1)];
        if key == "count/services" {
            usage.extend(service::quota_usage(object.get("spec")).map(|(key, count)| (key.into(), count)));
        }
        self.usage.insert((namespace(metadata), key, name.into()), usage);
    }

    pub(super) fn len(&self) -> usize {
        self.usage.len()
    }

    /// Gives each namespace's counts to its first workload.
    pub(super) fn attach(&self, workloads: &mut [Workload]) {
        let mut by_namespace = FxHashMap::<&Name, BTreeMap<Name, u32>>::default();
        for ((namespace, ..), usage) in &self.usage {
            for (key, count) in usage.iter().filter(|(_, count)| *count > 0) {
                let total = by_namespace.entry(namespace).or_default().entry(key.clone()).or_default();
                *total = total.saturating_add(*count as u32);
            }
        }
        for workload in workloads {
            workload.object_counts.extend(by_namespace.remove(&workload.template.namespace).unwrap_or_default());
        }
    }
}

/// A manifest does not state its kind's plural, so this is the English one.
fn plural(kind: &str) -> String {
    let singular = kind.to_ascii_lowercase();
    match singular.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if singular == "endpoints" => singular,
        _ if singular.ends_with(['s', 'x']) => format!("{singular}es"),
        _ => format!("{singular}s"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn plurals_are_those_of_the_api() {
        let plurals = ["Secret", "Ingress", "NetworkPolicy", "Gateway", "Endpoints"].map(super::plural);
        assert_eq!(plurals, ["secrets", "ingresses", "networkpolicies", "gateways", "endpoints"]);
    }
}
