//! Which name becomes which.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::storage::OwnClaim;
use crate::Name;
use crate::model::{
    HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, Labels, Mesh, Node, NomadConstraint, POOL_LABELS, SPOT_LABELS,
    SelectorEvaluator, Snapshot,
};

/// Keys that the platforms define, which tell nothing about their users.
const PUBLIC_KEY_PREFIXES: [&str; 11] = [
    "kubernetes.io/",
    "app.kubernetes.io/",
    "batch.kubernetes.io/",
    "beta.kubernetes.io/",
    "failure-domain.beta.kubernetes.io/",
    "node.kubernetes.io/",
    "statefulset.kubernetes.io/",
    "topology.kubernetes.io/",
    "nvidia.com/",
    "attr.",
    "node.",
];
const PUBLIC_KEYS: [&str; 14] = [
    "CriticalAddonsOnly",
    "armadaproject.io/armada",
    "armadaproject.io/gpu",
    "armadaproject.io/pc-armada-default",
    "armadaproject.io/pc-armada-preemptible",
    "armadaproject.io/pool",
    "armadaproject.io/reservation",
    "controller-revision-hash",
    "controller-uid",
    "eks.amazonaws.com/compute-type",
    "job-name",
    "node-role.kubernetes.io/control-plane",
    "node-role.kubernetes.io/master",
    "pod-template-hash",
];
const KEYS_WITH_PUBLIC_VALUES: [&str; 7] = [
    INSTANCE_TYPE_LABEL,
    "beta.kubernetes.io/instance-type",
    "kubernetes.io/arch",
    "kubernetes.io/cpu-cores",
    "kubernetes.io/memory-size",
    "kubernetes.io/os",
    "nvidia.com/gpu.sharing-strategy",
];
/// On Nomad, a key's first word says whether its absence is known.
const NOMAD_KEY_PREFIXES: [&str; 3] = ["meta.", "device.", "volume."];
const BUILT_IN_CLASSES: [&str; 4] =
    ["armada-default", "armada-preemptible", "system-cluster-critical", "system-node-critical"];

/// Names that are compared with one another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Node,
    Namespace,
    /// Pods too, since a question may name either.
    Workload,
    Container,
    Class,
    Zone,
    Pool,
    Key,
    Value,
    /// Claims, volumes, quotas and the like.
    Object,
    /// A pod's name without its last part.
    Stem,
}

const PREFIXES: [&str; 11] =
    ["node", "namespace", "app", "container", "class", "zone", "pool", "key", "value", "object", ""];

/// Until [`Aliases::assign`] it only learns names. After that it replaces them.
pub(super) struct Aliases<'a> {
    names: [Vec<Name>; PREFIXES.len()],
    pub(super) assigned: bool,
    /// Describe text names no owners, so a shared stem is the only sign of a DaemonSet.
    keeps_stems: bool,
    resources: FxHashSet<Name>,
    /// Keys that some rule compares as numbers.
    numeric_keys: Vec<Name>,
    pub(super) nodes: &'a [Arc<Node>],
    pub(super) constraints: Vec<NomadConstraint>,
    /// By the claim's name, or for a StatefulSet's claims by what comes before the ordinal.
    pub(super) own_claims: FxHashMap<Name, OwnClaim>,
    /// By the pod's name, the StatefulSet and the ordinal of each pod that has claims.
    pub(super) ordinals: FxHashMap<Name, (Name, u32)>,
    pub(super) selectors: Vec<Name>,
    pub(super) evaluator: Option<SelectorEvaluator>,
    /// The device attributes that some claim's constraint compares.
    pub(super) matched_attributes: Vec<Name>,
}

impl<'a> Aliases<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, evaluator: Option<SelectorEvaluator>) -> Self {
        let (nodes, keeps_stems) = (snapshot.nodes(), snapshot.pods().iter().any(|pod| pod.template.opaque));
        Self {
            names: Default::default(),
            assigned: false,
            keeps_stems,
            resources: nodes
                .iter()
                .flat_map(|node| node.size.allocatable().iter())
                .map(|(name, _)| name.clone())
                .collect(),
            numeric_keys: Vec::new(),
            nodes,
            constraints: Vec::new(),
            own_claims: FxHashMap::default(),
            ordinals: FxHashMap::default(),
            selectors: Vec::new(),
            evaluator,
            matched_attributes: Vec::new(),
        }
    }

    /// Aliases sort as the names did, because schedulers break ties by name.
    pub(super) fn assign(&mut self) {
        for names in &mut self.names {
            names.sort_unstable();
            names.dedup();
        }
        self.assigned = true;
    }

    pub(super) fn replace(&mut self, sort: Sort, name: &mut Name) {
        let is_built_in = match sort {
            Sort::Class => BUILT_IN_CLASSES.contains(&name.as_str()),
            Sort::Container => [Mesh::Istio, Mesh::Linkerd].iter().any(|mesh| mesh.container() == name),
            Sort::Pool => matches!(name.as_str(), "default" | "all"),
            // An edit may name a node that an earlier edit adds.
            Sort::Node => name.starts_with("new-node-") && self.nodes.iter().all(|node| node.name != *name),
            _ => false,
        };
        if name.is_empty() || is_built_in {
            return;
        }
        if sort == Sort::Workload
            && let Some((mut set, ordinal)) = self.ordinals.get(name).cloned()
        {
            self.replace(sort, &mut set);
            *name = format!("{set}-{ordinal}").into();
            return;
        }
        let stem = (sort == Sort::Workload && self.keeps_stems).then(|| self.number(Sort::Stem, &stem_of(name)) + "-");
        let number = self.number(sort, name);
        if self.assigned {
            *name = format!("{}-{}{number}", PREFIXES[sort as usize], stem.unwrap_or_default()).into();
        }
    }

    fn number(&mut self, sort: Sort, name: &Name) -> String {
        let names = &mut self.names[sort as usize];
        if self.assigned {
            let (Ok(at) | Err(at)) = names.binary_search(name);
            return format!("{:0width$}", at + 1, width = names.len().to_string().len());
        }
        if names.last() != Some(name) {
            names.push(name.clone());
        }
        String::new()
    }

    pub(super) fn replace_all(&mut self, sort: Sort, names: &mut [Name]) {
        for name in names {
            self.replace(sort, name);
        }
    }

    pub(super) fn replace_some(&mut self, sort: Sort, name: &mut Option<Name>) {
        self.replace_all(sort, name.as_mut_slice());
    }

    /// `namespace/name`. A bare name is in `default`.
    pub(super) fn qualified(&mut self, qualified: &mut Name) {
        let (namespace, name) = qualified.split_once('/').unwrap_or(("default", qualified));
        let (mut namespace, mut name) = (namespace.into(), name.into());
        self.replace(Sort::Namespace, &mut namespace);
        self.replace(Sort::Workload, &mut name);
        *qualified = format!("{namespace}/{name}").into();
    }

    pub(super) fn key(&mut self, key: &mut Name) {
        let is_public = PUBLIC_KEY_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
            && (!key.starts_with("node.") || key.starts_with("node.kubernetes.io/") || !key.contains('/'));
        // A taint may be named after a resource, and resources keep their names.
        let is_resource = || key.contains('/') && self.resources.contains(key);
        if !(is_public
            || is_resource()
            || PUBLIC_KEYS.contains(&key.as_str())
            || POOL_LABELS.iter().chain(&SPOT_LABELS).any(|public| key == public))
        {
            let prefix = nomad_prefix(key).unwrap_or_default();
            self.replace(Sort::Key, key);
            *key = format!("{prefix}{key}").into();
        }
    }

    /// A label's value. `key` is the key before it was replaced.
    pub(super) fn value(&mut self, key: &str, value: &mut Name) {
        let sort = match key {
            _ if KEYS_WITH_PUBLIC_VALUES.contains(&key) || SPOT_LABELS.contains(&key) => return,
            _ if value.parse::<i64>().is_ok() && self.numeric_keys.iter().any(|numeric| numeric == key) => return,
            _ if POOL_LABELS.contains(&key) || key == "armadaproject.io/pool" => Sort::Pool,
            _ if key.ends_with(".kubernetes.io/zone") => Sort::Zone,
            HOSTNAME_LABEL => Sort::Node,
            "job-name" | "batch.kubernetes.io/job-name" => Sort::Workload,
            "kubernetes.io/metadata.name" => Sort::Namespace,
            _ => Sort::Value,
        };
        self.replace(sort, value);
    }

    pub(super) fn taint_value(&mut self, key: &Name, value: &mut Name) {
        // Armada's shipped tolerations, which no input holds, have this value.
        if value != "true" && (!self.numeric_keys.contains(key) || value.parse::<i64>().is_err()) {
            self.replace(Sort::Value, value);
        }
    }

    pub(super) fn keep_numbers_of(&mut self, key: &Name) {
        if !self.numeric_keys.contains(key) {
            self.numeric_keys.push(key.clone());
        }
    }

    pub(super) fn labels(&mut self, labels: &mut Labels) {
        let mut hidden = Labels::default();
        for (key, value) in labels.iter() {
            let (mut key, mut value) = (key.clone(), value.clone());
            self.value(&key, &mut value);
            self.key(&mut key);
            hidden.insert(key, value);
        }
        *labels = hidden;
    }
}

pub(super) fn nomad_prefix(key: &str) -> Option<&'static str> {
    NOMAD_KEY_PREFIXES.into_iter().find(|prefix| key.starts_with(prefix))
}

fn stem_of(name: &str) -> Name {
    name.rsplit_once('-').map_or(name, |(stem, _)| stem).into()
}
