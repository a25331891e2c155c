//! Finds keys that bear on size or placement and stand in the wrong place, or are misspelt.
//!
//! The API server would refuse or drop them. Read as absent, they would shrink the question. Keys that bear on neither
//! are let be, since each release adds some.

use nodefit_core::Kind;

use super::shape::REQUIRED;
use crate::error::{Result, quote};
use crate::spelling::meant;
use crate::tree::Value;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Object,
    Spec(Kind),
    JobTemplate,
    Template,
    Pod,
    Container,
    Port,
    Affinity,
    Rules,
    NodeTerms,
    PodTerm,
    Toleration,
    Spread,
    /// It holds the user's own keys, or is checked as it is read.
    Free,
    /// Nothing in it bears on size or placement.
    Other,
}

use Place::{Free, Other};

const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
const IN_POD: &str = "the pod's spec";

/// The keys that mean something in only one or two places, and where that is.
const HOMES: [(&str, &str); 24] = [
    ("replicas", "the spec of a Deployment, StatefulSet or ReplicaSet"),
    ("parallelism", "a Job's spec"),
    ("volumeClaimTemplates", "a StatefulSet's spec"),
    ("containers", IN_POD),
    ("initContainers", IN_POD),
    ("nodeSelector", IN_POD),
    ("nodeName", IN_POD),
    ("affinity", IN_POD),
    ("tolerations", IN_POD),
    ("topologySpreadConstraints", IN_POD),
    ("priorityClassName", IN_POD),
    ("runtimeClassName", IN_POD),
    ("hostNetwork", IN_POD),
    ("resourceClaims", IN_POD),
    ("volumes", IN_POD),
    ("resources", "a container"),
    ("requests", "\"resources\""),
    ("limits", "\"resources\""),
    ("hostPort", "a container's port"),
    ("nodeAffinity", "\"affinity\""),
    ("podAffinity", "\"affinity\""),
    ("podAntiAffinity", "\"affinity\""),
    (REQUIRED, "nodeAffinity, podAffinity or podAntiAffinity"),
    ("nodeSelectorTerms", "a required nodeAffinity"),
];

/// Maps whose keys are the user's own, and parts that have some of the keys above with another meaning.
const FREE: [&str; 12] = [
    "labels",
    "annotations",
    "matchLabels",
    "managedFields",
    "status",
    "volumeAttributes",
    "options",
    "parameters",
    "volumeClaimTemplate",
    "ephemeralContainers",
    "selector",
    "updateStrategy",
];

impl Place {
    /// The keys that bear on size or placement here, each with the place that its value is.
    fn keys(self, kind: Kind) -> Vec<(&'static str, Self)> {
        let free = |keys: &[&'static str]| keys.iter().map(|&key| (key, Free)).collect::<Vec<_>>();
        match self {
            Self::Object if kind == Kind::Pod => vec![("spec", Self::Pod)],
            Self::Object => vec![("spec", Self::Spec(kind))],
            Self::Spec(Kind::CronJob) => vec![("jobTemplate", Self::JobTemplate)],
            Self::Spec(kind) => {
                let mut keys = free(match kind {
                    Kind::Job => &["parallelism", "completions", "scheduling"],
                    // Charts that can be either give a DaemonSet a count too, which could never matter.
                    Kind::Deployment | Kind::ReplicaSet | Kind::DaemonSet => &["replicas"],
                    _ => &["replicas", "volumeClaimTemplates"],
                });
                keys.push(("template", Self::Template));
                keys
            }
            Self::JobTemplate => vec![("spec", Self::Spec(Kind::Job))],
            Self::Template => vec![("spec", Self::Pod)],
            Self::Pod => {
                let mut keys = free(&["nodeSelector", "nodeName", "priorityClassName", "runtimeClassName"]);
                keys.extend(free(&["hostNetwork", "resourceClaims", "resources", "overhead"]));
                keys.extend([("containers", Self::Container), ("initContainers", Self::Container), ("volumes", Other)]);
                keys.extend([("affinity", Self::Affinity), ("tolerations", Self::Toleration)]);
                keys.push(("topologySpreadConstraints", Self::Spread));
                keys
            }
            Self::Container => vec![("resources", Free), ("ports", Self::Port), ("restartPolicy", Free)],
            Self::Port => free(&["hostPort"]),
            Self::Affinity => {
                vec![("nodeAffinity", Self::Rules), ("podAffinity", Self::Rules), ("podAntiAffinity", Self::Rules)]
            }
            Self::Rules => vec![(REQUIRED, Self::PodTerm), (PREFERRED, Free)],
            Self::NodeTerms => free(&["nodeSelectorTerms"]),
            Self::PodTerm => free(&[
                "labelSelector",
                "topologyKey",
                "namespaces",
                "namespaceSelector",
                "matchLabelKeys",
                "mismatchLabelKeys",
            ]),
            Self::Toleration => free(&["key", "operator", "value", "effect", "tolerationSeconds"]),
            Self::Spread => free(&[
                "maxSkew",
                "topologyKey",
                "whenUnsatisfiable",
                "labelSelector",
                "minDomains",
                "nodeAffinityPolicy",
                "nodeTaintsPolicy",
                "matchLabelKeys",
            ]),
            Free | Other => Vec::new(),
        }
    }

    /// Whether all of its keys bear on placement, so that any other is a slip.
    fn is_closed(self) -> bool {
        matches!(self, Self::Affinity | Self::Rules | Self::NodeTerms | Self::PodTerm | Self::Toleration | Self::Spread)
    }
}

pub(super) fn check_object(kind: Kind, object: Value) -> Result<()> {
    check(object, Place::Object, kind)
}

pub(crate) fn check_pod_spec(spec: Value) -> Result<()> {
    check(spec, Place::Pod, Kind::Pod)
}

fn check(value: Value, place: Place, kind: Kind) -> Result<()> {
    if place == Free {
        return Ok(());
    }
    let keys = place.keys(kind);
    for child in value.children() {
        let key = child.key();
        // Helm leaves an empty value where none was set.
        let is_empty = !child.has_children() && child.text().is_empty();
        let inner = match keys.iter().find(|(known, _)| *known == key) {
            // A list's items have no key.
            _ if key.is_empty() => place,
            Some((_, Place::PodTerm)) if value.key() == "nodeAffinity" => Place::NodeTerms,
            Some(&(_, inner)) => inner,
            None if is_empty || FREE.contains(&key) && !place.is_closed() => Free,
            None => check_stray(child, place, &keys).map(|()| Other)?,
        };
        check(child, inner, kind)?;
    }
    Ok(())
}

fn check_stray(stray: Value, place: Place, keys: &[(&'static str, Place)]) -> Result<()> {
    let (key, known) = (stray.key(), keys.iter().map(|(key, _)| *key));
    let home = |key: &str| HOMES.iter().find(|(known, _)| *known == key).map(|(_, home)| *home);
    let problem = if let Some(home) = home(key) {
        format!("belongs under {home}; check its indentation")
    } else if let Some(meant) = meant(key, known.clone()) {
        format!("is not a key that Kubernetes knows; did you mean \"{meant}\"?")
    } else if place.is_closed() {
        format!("is not one of {}", known.collect::<Vec<_>>().join(", "))
    } else if let Some(meant) = meant(key, HOMES.map(|(key, _)| key)).filter(|_| place != Other) {
        format!("is not a key that Kubernetes knows, and \"{meant}\" belongs under {}", home(meant).unwrap_or_default())
    } else if matches!(place, Place::Container | Place::Pod) && matches!(key, "cpu" | "memory") {
        "belongs under \"requests\" or \"limits\"; check its indentation".into()
    } else {
        return Ok(());
    };
    Err(stray.error(format!("{} {problem}", quote(key))))
}
