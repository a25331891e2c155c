//! The parts of Kubernetes objects that are read. The parser has one shape for all kinds, since `kind` may come last or
//! not at all. It is joined here from each kind's own, with the parts that several kinds have.
//!
//! What no kind names, such as commands, images and most annotations, is never parsed out of JSON.

use std::sync::LazyLock;

use nodefit_core::DoNotDisrupt;

use super::kinds::{self, ObjectKind};
use super::mesh::{ISTIO_INJECT, ISTIO_SIZES, LINKERD_INJECT, LINKERD_SIZES};
use crate::shape::Fields;
use crate::shape::Shape::{self, Any, List, Only, Open, Scalar, Scalars};

pub(crate) const ARMADA_POOL: &str = "armadaproject.io/pool";
pub(crate) const ARMADA_GANG: &str = "armadaproject.io/gangId";
pub(super) const MIRROR_POD: &str = "kubernetes.io/config.mirror";
pub(super) const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";
pub(super) const BETA_STORAGE_CLASS: &str = "volume.beta.kubernetes.io/storage-class";
pub(super) const DEFAULT_CLASS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];
pub(super) const NAMESPACE_SELECTORS: [&str; 2] =
    ["openshift.io/node-selector", "scheduler.alpha.kubernetes.io/node-selector"];

/// Top-level keys that Kubernetes does not use are kept whole, for the other formats.
pub(crate) static OBJECT: LazyLock<Shape> = LazyLock::new(|| Open(&*PARTS));
static PARTS: LazyLock<[(&str, Shape); 3]> =
    LazyLock::new(|| [("metadata", METADATA), ("spec", Only(&SPEC)), ("status", Only(&STATUS))]);
static SPEC: LazyLock<Vec<(&str, Shape)>> = LazyLock::new(|| of_all_kinds(|kind| kind.spec));
static STATUS: LazyLock<Vec<(&str, Shape)>> = LazyLock::new(|| of_all_kinds(|kind| kind.status));

pub(super) const METADATA: Shape = Only(&[
    ("name", Scalar),
    ("namespace", Scalar),
    ("generateName", Scalar),
    ("labels", Scalars),
    ("annotations", ANNOTATIONS),
    ("creationTimestamp", Scalar),
    ("deletionTimestamp", Scalar),
    ("ownerReferences", List(&Only(&[("kind", Scalar), ("name", Scalar), ("controller", Scalar)]))),
    ("continue", Scalar),
    ("remainingItemCount", Scalar),
    ("selfLink", Scalar),
]);

/// A kubelet puts this on its node as it registers it.
pub(super) const SET_BY_KUBELET: &str = "volumes.kubernetes.io/controller-managed-attach-detach";

const ANNOTATIONS: Shape = Only(&[
    (MIRROR_POD, Any),
    (SET_BY_KUBELET, Any),
    (ARMADA_POOL, Any),
    (ARMADA_GANG, Any),
    (DoNotDisrupt::ALL[0].key(), Any),
    (DoNotDisrupt::ALL[1].key(), Any),
    (DoNotDisrupt::ALL[2].key(), Any),
    (DoNotDisrupt::ALL[3].key(), Any),
    (DoNotDisrupt::ALL[4].key(), Any),
    (SELECTED_NODE, Any),
    (BETA_STORAGE_CLASS, Any),
    (DEFAULT_CLASS[0], Any),
    (DEFAULT_CLASS[1], Any),
    (NAMESPACE_SELECTORS[0], Any),
    (NAMESPACE_SELECTORS[1], Any),
    (ISTIO_INJECT, Any),
    (ISTIO_SIZES[0], Any),
    (ISTIO_SIZES[1], Any),
    (ISTIO_SIZES[2], Any),
    (ISTIO_SIZES[3], Any),
    (LINKERD_INJECT, Any),
    (LINKERD_SIZES[0], Any),
    (LINKERD_SIZES[1], Any),
    (LINKERD_SIZES[2], Any),
    (LINKERD_SIZES[3], Any),
]);

pub(super) const RESOURCES: Shape = Open(&[("requests", Scalars), ("limits", Scalars)]);

pub(super) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

pub(super) const REQUIREMENTS: Shape = List(&Open(&[("values", List(&Scalar))]));
pub(super) const SELECTOR: Shape = Open(&[("matchLabels", Scalars), ("matchExpressions", REQUIREMENTS)]);

pub(super) const NODE_SELECTOR: Shape =
    Only(&[("nodeSelectorTerms", List(&Open(&[("matchExpressions", REQUIREMENTS), ("matchFields", REQUIREMENTS)])))]);

pub(super) const CONDITION: Shape = Only(&[
    ("type", Scalar),
    ("status", Scalar),
    ("reason", Scalar),
    ("message", Scalar),
    ("lastTransitionTime", Scalar),
    ("lastHeartbeatTime", Scalar),
]);

/// One part of every kind's shape. Pods come first, since the keys are searched in order and most objects are pods.
fn of_all_kinds(part: fn(&ObjectKind) -> Fields) -> Vec<(&'static str, Shape)> {
    let mut all: Vec<(&str, Shape)> = Vec::new();
    for kind in kinds::ALL {
        for &(key, shape) in part(kind) {
            if !all.iter().any(|&(known, _)| known == key) {
                all.push((key, shape));
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A key has one shape for all kinds, so the later of two would lose its fields without a word.
    #[test]
    fn kinds_that_share_a_key_give_it_one_shape() {
        for kind in kinds::ALL {
            for (own, all) in [(kind.spec, &*SPEC), (kind.status, &*STATUS)] {
                for field in own {
                    assert!(all.contains(field), "{} gives \"{}\" a second shape", kind.name, field.0);
                }
            }
        }
    }
}
