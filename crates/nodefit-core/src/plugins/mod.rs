//! One file for each rule, under the name that Kubernetes gives it. A rule that only one other platform has is in that
//! platform's directory. ARCHITECTURE.md maps each upstream plugin to its file.
//!
//! `lookup` and `layered` are no rules: several plugins use them.

pub(crate) mod controller_labels;
pub(crate) mod default_preemption;
pub(crate) mod default_toleration_seconds;
pub(crate) mod distinct_property;
pub(crate) mod dynamic_resources;
pub(crate) mod extended_resource_toleration;
pub(crate) mod gang_scheduling;
pub(crate) mod inter_pod_affinity;
pub(crate) mod kubelet;
mod layered;
pub(crate) mod limit_ranger;
pub(crate) mod lookup;
pub(crate) mod match_label_keys;
pub(crate) mod new_size;
pub(crate) mod node_affinity;
pub(crate) mod node_declared_features;
pub(crate) mod node_eligibility;
pub(crate) mod node_name;
pub(crate) mod node_ports;
pub(crate) mod node_ready;
pub(crate) mod node_resources_fit;
pub(crate) mod node_unschedulable;
pub(crate) mod pod_node_selector;
pub(crate) mod pod_topology_spread;
pub(crate) mod priority;
pub(crate) mod resource_quota;
pub(crate) mod runtime_class;
pub(crate) mod shared_gpus;
pub(crate) mod shared_pools;
pub(crate) mod sidecar_injection;
pub(crate) mod taint_toleration;
pub(crate) mod validation;
pub(crate) mod volumes;
