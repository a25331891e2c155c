use serde::{Deserialize, Serialize};

use super::{HOSTNAME_LABEL, TaintEffect, Toleration};
use crate::{CPU, DISK, GIB, GPU, MEMORY, MIB, Name, Ratio, Resources, is_default};

/// The config of Armada's scheduler, with those of its executor and server. Each default is the shipped one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ArmadaConfig {
    pub priority_classes: Vec<ArmadaClass>,
    pub default_class: Name,
    /// The class name written on every pod, which hides the real one.
    pub class_override: Option<Name>,
    pub respect_pod_limits: bool,
    /// Other resources are ignored, floating ones aside.
    pub supported_resources: Vec<Name>,
    pub indexed_labels: Vec<Name>,
    pub floating: Vec<FloatingResource>,
    /// The smaller of the two scheduling bursts. A larger gang never schedules.
    pub largest_gang: u32,
    /// The least that each node sets aside for other pods.
    pub non_armada_minimum: Resources,
    /// Keys that are set but not modelled, such as `awayNodeTypes`.
    #[serde(skip_serializing_if = "is_default")]
    pub unmodelled: Vec<Name>,
    /// Nodes in other pools take no job.
    pub pools: Vec<Name>,
    /// `indexedResources`, in order, each with its resolution.
    pub index: Vec<(Name, i64)>,
    #[serde(skip_serializing_if = "is_default")]
    pub indexed_taints: Vec<Name>,
    /// Absent when it was not given, as is `server`.
    #[serde(skip_serializing_if = "is_default")]
    pub executor: Option<ArmadaExecutor>,
    #[serde(skip_serializing_if = "is_default")]
    pub server: Option<ArmadaServer>,
    /// Only the executor's or the server's config was given.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks_scheduler: bool,
}

impl Default for ArmadaConfig {
    fn default() -> Self {
        let class = |name: &str, preemptible| ArmadaClass { name: name.into(), priority: 1000, preemptible };
        Self {
            priority_classes: vec![class("armada-default", false), class("armada-preemptible", true)],
            default_class: "armada-default".into(),
            class_override: Some("armada-default".into()),
            respect_pod_limits: false,
            supported_resources: [MEMORY, CPU, DISK, GPU].map(Name::from).into(),
            indexed_labels: Vec::new(),
            floating: Vec::new(),
            largest_gang: 1000,
            non_armada_minimum: Resources::cpu_memory(1000, 200 * MIB),
            unmodelled: Vec::new(),
            pools: vec!["default".into()],
            index: vec![(GPU.into(), 1), (CPU.into(), 100), (MEMORY.into(), 100 * MIB), (DISK.into(), GIB)],
            indexed_taints: Vec::new(),
            executor: None,
            server: None,
            lacks_scheduler: false,
        }
    }
}

/// What the executor tells the scheduler about nodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ArmadaExecutor {
    /// The scheduler sees no other label.
    pub tracked_labels: Vec<Name>,
    /// A node with any other `NoSchedule` taint takes no job, whatever the job tolerates.
    pub tolerated_taints: Vec<Name>,
    /// The pool of a node that lacks `pool_label`.
    pub pool: Name,
    pub pool_label: Name,
    /// A reserved node is in a pool of its own, whose name ends in `-reserved`.
    pub has_reserved_pools: bool,
}

impl Default for ArmadaExecutor {
    fn default() -> Self {
        Self {
            tracked_labels: vec![HOSTNAME_LABEL.into()],
            tolerated_taints: Vec::new(),
            pool: "default".into(),
            pool_label: "armadaproject.io/pool".into(),
            has_reserved_pools: true,
        }
    }
}

/// The `submission` section of the server's config: what it adds to a job, and what it refuses.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ArmadaServer {
    pub allowed_classes: Vec<Name>,
    /// For what a container leaves out.
    pub default_limits: Resources,
    pub tolerations: Vec<Toleration>,
    pub tolerations_by_class: Vec<(Name, Toleration)>,
    pub tolerations_by_resource: Vec<(Name, Toleration)>,
    pub restricted_tolerations: Vec<Name>,
    /// How many times its request a limit may be. For a resource that is not listed, once.
    pub oversubscription: Vec<(Name, Ratio)>,
    pub least_requests: Resources,
    /// The shortest and the longest termination grace period, in seconds.
    pub grace_period: [i64; 2],
    /// An init container may not ask for a whole number of CPUs.
    pub needs_fractional_init_cpu: bool,
}

impl Default for ArmadaServer {
    fn default() -> Self {
        let toleration = |key: &str| Toleration {
            key: format!("armadaproject.io/{key}").into(),
            value: "true".into(),
            effect: Some(TaintEffect::NoSchedule),
            ..Toleration::default()
        };
        let of_class = |class: &str| (class.into(), toleration(&format!("pc-{class}")));
        Self {
            allowed_classes: ["armada-default", "armada-preemptible", "armada-resilient"].map(Name::from).into(),
            default_limits: Resources::cpu_memory(1000, GIB).with(DISK, 8 * GIB),
            tolerations: vec![toleration("armada")],
            tolerations_by_class: vec![of_class("armada-default"), of_class("armada-preemptible")],
            tolerations_by_resource: vec![(GPU.into(), toleration("gpu"))],
            restricted_tolerations: Vec::new(),
            oversubscription: Vec::new(),
            least_requests: Resources::default().with(MEMORY, MIB),
            grace_period: [1, 300],
            needs_fractional_init_cpu: true,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ArmadaClass {
    pub name: Name,
    pub priority: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub preemptible: bool,
}

/// One pool's quantity of a resource that belongs to no node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct FloatingResource {
    pub name: Name,
    pub pool: Name,
    pub quantity: i64,
}

/// Marks a pod or a submitted job as Armada's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ArmadaJob {
    /// The `armada_preemptible` label.
    #[serde(skip_serializing_if = "is_default")]
    pub preemptible: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub pool: Option<Name>,
    /// Queue and gang id, as `queue/id`. Evicting one member evicts them all.
    #[serde(skip_serializing_if = "is_default")]
    pub gang: Option<Name>,
    /// A submitted job's `terminationGracePeriodSeconds`.
    #[serde(skip_serializing_if = "is_default")]
    pub grace_period: Option<i64>,
}
