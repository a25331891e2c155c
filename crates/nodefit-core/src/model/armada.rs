use serde::{Deserialize, Serialize};

use crate::{CPU, DISK, GPU, MEMORY, MIB, Name, Resources, is_default};

/// Armada's scheduler config. The default is the shipped one.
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
}
