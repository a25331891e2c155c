//! How one manifest names another.

use nodefit_core::Name;

use super::template::namespace;
use crate::tree::Value;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity {
    pub namespace: Name,
    pub kind: Name,
    name: Name,
    /// A custom resource that shares its name with a built-in workload, as Volcano's Job does, is another object.
    is_namesake: bool,
}

impl Identity {
    pub(super) fn new(object: Value, kind: &str, name: Name) -> Self {
        let is_namesake = super::is_namesake(object) && super::kinds::controller_kind(kind).is_some();
        Self { is_namesake, ..Self::named(&namespace(object.get("metadata")), kind, &name) }
    }

    pub(super) fn named(namespace: &Name, kind: &str, name: &str) -> Self {
        Self { namespace: namespace.clone(), kind: kind.into(), name: name.into(), is_namesake: false }
    }
}

/// An object's owners. A ReplicaSet's name shows its own owner, which may be in the input without it.
pub(super) fn of(metadata: Value) -> Vec<Identity> {
    let (namespace, mut owners) = (namespace(metadata), Vec::new());
    for reference in metadata.get("ownerReferences").children() {
        let (kind, name) = (reference.get("kind").text(), reference.get("name").text());
        owners.push(Identity::named(&namespace, kind, name));
        owners.push(Identity { is_namesake: true, ..Identity::named(&namespace, kind, name) });
        for (label, above) in [("pod-template-hash", "Deployment"), ("rollouts-pod-template-hash", "Rollout")] {
            let hash = metadata.get("labels").get(label).as_str().filter(|_| kind == "ReplicaSet");
            let stem = hash.and_then(|hash| name.strip_suffix(hash)?.strip_suffix('-'));
            owners.extend(stem.map(|stem| Identity::named(&namespace, above, stem)));
        }
    }
    owners
}
