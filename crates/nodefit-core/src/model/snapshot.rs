use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    ArmadaConfig, CubeConfig, DisruptionBudget, Envelope, Namespace, Node, NomadConfig, Objects, Pod, PriorityClass,
    RuntimeClass, Usage,
};
use crate::{Name, Warning, is_default};

/// A cluster at one moment. [`SnapshotBuilder`](super::SnapshotBuilder) makes one; what-ifs never change it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub(super) nodes: Vec<Arc<Node>>,
    pub(super) pods: Vec<Arc<Pod>>,
    pub(super) facts: Facts,
}

impl Snapshot {
    /// In input order.
    pub fn nodes(&self) -> &[Arc<Node>] {
        &self.nodes
    }

    pub fn pods(&self) -> &[Arc<Pod>] {
        &self.pods
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Whether what some node holds is not known.
    pub fn lacks_usage(&self) -> bool {
        self.facts.pod_list != Coverage::Complete && self.nodes.iter().any(|node| node.usage != Usage::Reported)
    }

    /// The namespace, when all pods share one.
    pub(crate) fn sole_namespace(&self) -> Option<&Name> {
        let first = &self.pods.first()?.template.namespace;
        // kubectl sorts by namespace, so the last pod nearly always settles it.
        self.pods.iter().rev().all(|pod| pod.template.namespace == *first).then_some(first)
    }

    pub fn platform(&self) -> Platform {
        self.facts.platform
    }
}

/// Everything in a snapshot that is neither a node nor a pod.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Facts {
    pub platform: Platform,
    pub pod_list: Coverage,
    /// The nodes come from a table that names no platform, so the question may choose one.
    #[serde(skip_serializing_if = "is_default")]
    pub tabular: bool,
    /// What was cut short or could not be read, a sentence each. With any gap, nothing is said to fit.
    #[serde(skip_serializing_if = "is_default")]
    pub gaps: Vec<String>,
    /// What the reader should know about the input. Every report repeats them.
    #[serde(skip_serializing_if = "is_default")]
    pub warnings: Vec<Warning>,
    /// The newest timestamp in the input, in seconds since 1970. Ages are measured against it.
    #[serde(skip_serializing_if = "is_default")]
    pub newest_time: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub priority_classes: Vec<PriorityClass>,
    #[serde(skip_serializing_if = "is_default")]
    pub runtime_classes: Vec<RuntimeClass>,
    #[serde(skip_serializing_if = "is_default")]
    pub namespaces: Vec<Namespace>,
    #[serde(skip_serializing_if = "is_default")]
    pub budgets: Vec<DisruptionBudget>,
    #[serde(skip_serializing_if = "is_default")]
    pub objects: Objects,
    #[serde(skip_serializing_if = "is_default")]
    pub envelope: Option<Envelope>,
    #[serde(skip_serializing_if = "is_default")]
    pub armada: Option<ArmadaConfig>,
    #[serde(skip_serializing_if = "is_default")]
    pub nomad: Option<NomadConfig>,
    #[serde(skip_serializing_if = "is_default")]
    pub cube: Option<CubeConfig>,
}

impl Facts {
    /// A copy without the one field that can be large.
    pub(super) fn without_objects(&self) -> Self {
        Self {
            platform: self.platform,
            pod_list: self.pod_list,
            tabular: self.tabular,
            gaps: self.gaps.clone(),
            warnings: self.warnings.clone(),
            newest_time: self.newest_time,
            priority_classes: self.priority_classes.clone(),
            runtime_classes: self.runtime_classes.clone(),
            namespaces: self.namespaces.clone(),
            budgets: self.budgets.clone(),
            objects: Objects::default(),
            envelope: self.envelope.clone(),
            armada: self.armada.clone(),
            nomad: self.nomad.clone(),
            cube: self.cube.clone(),
        }
    }

    /// The priority classes that a platform's scheduler knows, with their priorities.
    pub fn priorities(&self, platform: Platform) -> Vec<(Name, i32)> {
        if platform != Platform::Armada {
            return self.priority_classes.iter().map(|class| (class.name.clone(), class.value)).collect();
        }
        let classes = self.armada.clone().unwrap_or_default().priority_classes;
        classes.into_iter().map(|class| (class.name, class.priority)).collect()
    }
}

/// Whose rules apply. A table of nodes follows Kubernetes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Platform {
    #[default]
    Kubernetes,
    /// Kubernetes nodes under Armada's scheduler. A snapshot stays `kubernetes`; the question decides.
    Armada,
    Nomad,
    CubeSandbox,
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kubernetes => "Kubernetes",
            Self::Armada => "Armada",
            Self::Nomad => "Nomad",
            Self::CubeSandbox => "CubeSandbox",
        }
    }
}

/// How much of the cluster's pod list the input holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    #[default]
    Missing,
    /// Cut short, or with a pod that could not be read.
    Partial,
    Complete,
}
