use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Claim, DoNotDisrupt, Footprint, Kind, Template};
use crate::{Name, is_default};

/// A pod, or a Nomad allocation. Replicas share their template and footprint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pod {
    pub name: Name,
    /// Tells apart Nomad allocations that have one name.
    pub id: Name,
    pub template: Arc<Template>,
    pub footprint: Arc<Footprint>,
    pub claims: Vec<Claim>,
    pub status: PodStatus,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PodStatus {
    /// The node it is bound to.
    #[serde(skip_serializing_if = "is_default")]
    pub node: Option<Name>,
    /// The node that preemption is clearing for it.
    #[serde(skip_serializing_if = "is_default")]
    pub nominated_node: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub phase: Phase,
    #[serde(skip_serializing_if = "is_default")]
    pub terminating: bool,
    /// Seconds since 1970.
    #[serde(skip_serializing_if = "is_default")]
    pub created: Option<i64>,
    /// Seconds since 1970.
    #[serde(skip_serializing_if = "is_default")]
    pub started: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub crash_looping: bool,
    /// Its Ready condition is false.
    #[serde(skip_serializing_if = "is_default")]
    pub unready: bool,
    /// The most restarts of any one container.
    #[serde(skip_serializing_if = "is_default")]
    pub restarts: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub do_not_disrupt: Option<DoNotDisrupt>,
    /// Present for some pods that have no node.
    #[serde(skip_serializing_if = "is_default")]
    pub waiting: Option<Box<Waiting>>,
}

/// What a pod with no node says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Waiting {
    /// The message of its `PodScheduled` condition.
    #[serde(skip_serializing_if = "is_default")]
    pub message: Option<String>,
    /// The one node that its DaemonSet made it for.
    #[serde(skip_serializing_if = "is_default")]
    pub node: Option<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Pending,
    #[default]
    Running,
    /// Succeeded or failed: it holds nothing.
    Finished,
}

impl Pod {
    /// Whether budgets and controllers count it as available.
    pub(crate) fn is_ready(&self) -> bool {
        let PodStatus { phase, terminating, unready, crash_looping, .. } = self.status;
        phase == Phase::Running && !terminating && !unready && !crash_looping
    }

    /// The kind of its controller. It is `Pod` when it has none.
    pub(crate) fn kind(&self) -> Kind {
        self.template.owner.as_ref().map_or(Kind::Pod, |owner| owner.kind)
    }

    /// `namespace/name` of the workload that it is a replica of.
    pub(crate) fn workload_path(&self) -> Name {
        smol_str::format_smolstr!("{}/{}", self.template.namespace, self.workload_name())
    }

    pub(crate) fn is_node_bound(&self) -> bool {
        self.template.is_node_bound()
    }

    /// Whether it is one of a number of replicas that are meant to keep running.
    #[doc(hidden)]
    pub fn is_scalable(&self) -> bool {
        !self.template.batch && !self.is_node_bound() && !matches!(self.kind(), Kind::Pod | Kind::Job | Kind::CronJob)
    }

    /// `namespace/name`, or the allocation's name on Nomad.
    pub fn full_name(&self) -> String {
        match self.template.nomad {
            Some(_) => self.name.to_string(),
            None => format!("{}/{}", self.template.namespace, self.name),
        }
    }

    /// The name of the workload it is a replica of, or its own when it has no owner.
    pub fn workload_name(&self) -> &Name {
        self.template.owner.as_ref().map_or(&self.name, |owner| &owner.name)
    }
}
