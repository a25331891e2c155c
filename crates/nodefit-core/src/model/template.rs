use serde::{Deserialize, Serialize};

use super::{ArmadaJob, Labels, Node, NomadJob, Operator, Requirement, Selector, TaintEffect};
use crate::{Name, is_default};

/// In `unmodelled`, all that format version 1 kept of a pod's claims.
const UNKNOWN_VOLUME_CLAIM: &str = "a volume claim";
const UNKNOWN_DEVICE_CLAIM: &str = "a resource claim";

/// What replicas share besides their size: who they are and where they may go. Only required rules are kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Template {
    pub namespace: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Labels,
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<Owner>,
    /// Work that ends by itself, so that waiting frees its room.
    #[serde(skip_serializing_if = "is_default")]
    pub batch: bool,
    /// The input did not show labels, priority, ports or rules, as in `kubectl describe`.
    #[serde(skip_serializing_if = "is_default")]
    pub opaque: bool,
    /// A running pod whose priority is unknown is never evicted.
    #[serde(skip_serializing_if = "is_default")]
    pub priority: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub priority_class: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub never_preempts: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub runtime_class: Option<Name>,
    /// A manifest's `spec.nodeName`.
    #[serde(skip_serializing_if = "is_default")]
    pub node_name: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub node_selector: Labels,
    /// A node must meet one of these terms.
    #[serde(skip_serializing_if = "is_default")]
    pub node_affinity: Option<Vec<NodeTerm>>,
    #[serde(skip_serializing_if = "is_default")]
    pub tolerations: Vec<Toleration>,
    #[serde(skip_serializing_if = "is_default")]
    pub host_ports: Vec<HostPort>,
    #[serde(skip_serializing_if = "is_default")]
    pub host_network: bool,
    /// `spec.os.name`.
    #[serde(skip_serializing_if = "is_default")]
    pub os: Option<Name>,
    /// What a node must have among its declared features.
    #[serde(skip_serializing_if = "is_default")]
    pub node_features: Vec<Name>,
    /// It has `activeDeadlineSeconds`, which puts it in a quota's `Terminating` scope.
    #[serde(skip_serializing_if = "is_default")]
    pub has_deadline: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub pod_group: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub pod_affinity: Vec<PodTerm>,
    #[serde(skip_serializing_if = "is_default")]
    pub pod_anti_affinity: Vec<PodTerm>,
    /// The `DoNotSchedule` topology spread constraints.
    #[serde(skip_serializing_if = "is_default")]
    pub spread: Vec<Spread>,
    #[serde(skip_serializing_if = "is_default")]
    pub domain_limits: Vec<DomainLimit>,
    /// What it uses that nodefit does not model, each as a noun phrase: "a custom scheduler".
    #[serde(skip_serializing_if = "is_default")]
    pub unmodelled: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub armada: Option<Box<ArmadaJob>>,
    #[serde(skip_serializing_if = "is_default")]
    pub nomad: Option<Box<NomadJob>>,
}

impl Default for Template {
    fn default() -> Self {
        Self {
            namespace: Name::new_static("default"),
            labels: Labels::default(),
            owner: None,
            batch: false,
            opaque: false,
            priority: None,
            priority_class: None,
            never_preempts: false,
            runtime_class: None,
            node_name: None,
            node_selector: Labels::default(),
            node_affinity: None,
            tolerations: Vec::new(),
            host_ports: Vec::new(),
            host_network: false,
            os: None,
            node_features: Vec::new(),
            has_deadline: false,
            pod_group: None,
            pod_affinity: Vec::new(),
            pod_anti_affinity: Vec::new(),
            spread: Vec::new(),
            domain_limits: Vec::new(),
            unmodelled: Vec::new(),
            armada: None,
            nomad: None,
        }
    }
}

impl Template {
    /// Whether the pod belongs to its node, so that it goes when the node goes.
    pub fn is_node_bound(&self) -> bool {
        self.owner.as_ref().is_some_and(|owner| matches!(owner.kind, Kind::DaemonSet | Kind::StaticPod))
    }

    pub(crate) fn has_unnamed_volume_claim(&self) -> bool {
        self.unmodelled.iter().any(|what| what == UNKNOWN_VOLUME_CLAIM)
    }

    pub(crate) fn has_unnamed_device_claim(&self) -> bool {
        self.unmodelled.iter().any(|what| what == UNKNOWN_DEVICE_CLAIM)
    }

    /// `unmodelled`, without the claims that are modelled as unknown ones.
    pub(crate) fn unmodelled_features(&self) -> Vec<&str> {
        let all = self.unmodelled.iter().map(Name::as_str);
        all.filter(|what| ![UNKNOWN_VOLUME_CLAIM, UNKNOWN_DEVICE_CLAIM].contains(what)).collect()
    }

    /// The gang of a running pod. Evicting one member evicts them all.
    pub(crate) fn gang(&self) -> Option<&Name> {
        self.armada.as_ref()?.gang.as_ref()
    }
}

/// The workload a pod is a replica of. A Deployment's pods name the Deployment, not its ReplicaSet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Owner {
    pub kind: Kind,
    pub name: Name,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Plain requests, with no manifest behind them.
    #[default]
    Envelope,
    Pod,
    StaticPod,
    Deployment,
    ReplicaSet,
    StatefulSet,
    /// One replica on every node that takes it. Also a Nomad system job.
    DaemonSet,
    Job,
    CronJob,
    NomadGroup,
    ArmadaJob,
    /// Any other controller.
    Other,
}

/// All of its requirements must hold. An empty term matches no node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NodeTerm {
    #[serde(skip_serializing_if = "is_default")]
    pub expressions: Vec<Requirement>,
    /// Requirements on `metadata.name`.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<Requirement>,
}

impl NodeTerm {
    /// The term that only this node meets.
    pub(crate) fn naming(node: &Name) -> Self {
        let field = Requirement { key: "metadata.name".into(), operator: Operator::In, values: vec![node.clone()] };
        Self { expressions: Vec::new(), fields: vec![field] }
    }

    pub(crate) fn is_met_by(&self, node: &Node) -> bool {
        let is_empty = self.expressions.is_empty() && self.fields.is_empty();
        !is_empty
            && self.expressions.iter().all(|test| test.accepts(node.labels.get(&test.key)))
            && self.fields.iter().all(|test| test.accepts(Some(&node.name)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Toleration {
    /// Empty for any key.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Name,
    /// `operator: Exists`.
    #[serde(skip_serializing_if = "is_default")]
    pub any_value: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub value: Name,
    /// `operator: Gt` or `Lt`: the taint's value must be greater or less than `value`.
    #[serde(skip_serializing_if = "is_default")]
    pub comparison: Option<Operator>,
    /// Absent for any effect.
    #[serde(skip_serializing_if = "is_default")]
    pub effect: Option<TaintEffect>,
    /// Its effect is `NoExecute`, and it has no `tolerationSeconds`.
    #[serde(skip_serializing_if = "is_default")]
    pub endless: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct HostPort {
    pub port: u16,
    #[serde(skip_serializing_if = "is_default")]
    pub protocol: Protocol,
    /// Absent for all addresses, which `0.0.0.0` also means.
    #[serde(skip_serializing_if = "is_default")]
    pub ip: Option<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    #[default]
    Tcp,
    Udp,
    Sctp,
}

/// A pod affinity or anti-affinity term.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PodTerm {
    pub topology_key: Name,
    /// Absent matches no pod.
    pub selector: Option<Selector>,
    #[serde(skip_serializing_if = "is_default")]
    pub namespaces: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub namespace_selector: Option<Selector>,
    /// Labels whose value must equal this pod's.
    #[serde(skip_serializing_if = "is_default")]
    pub match_label_keys: Vec<Name>,
    /// Labels whose value must differ from this pod's.
    #[serde(skip_serializing_if = "is_default")]
    pub mismatch_label_keys: Vec<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Spread {
    pub topology_key: Name,
    pub max_skew: u32,
    /// Absent matches no pod.
    pub selector: Option<Selector>,
    #[serde(skip_serializing_if = "is_default")]
    pub min_domains: Option<u32>,
    /// `nodeAffinityPolicy: Ignore`.
    #[serde(skip_serializing_if = "is_default")]
    pub ignore_node_affinity: bool,
    /// `nodeTaintsPolicy: Honor`.
    #[serde(skip_serializing_if = "is_default")]
    pub honor_taints: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub match_label_keys: Vec<Name>,
}

/// At most `limit` matching pods of this namespace in each domain: Nomad's `distinct_hosts` and `distinct_property`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DomainLimit {
    /// Absent for each node by itself. A node without this label is refused.
    #[serde(skip_serializing_if = "is_default")]
    pub topology_key: Option<Name>,
    pub limit: u32,
    pub selector: Selector,
}
