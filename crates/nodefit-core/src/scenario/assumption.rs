use serde::{Deserialize, Serialize};

use super::Scenario;

/// What the user takes to be so of one cluster, where the input cannot show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Assumption {
    Volumes,
    Devices,
    Classes,
    DefaultSidecar,
    NoSidecar,
    ExtendedResourceToleration,
    FeatureGates,
    StaleMessage,
    NoConstraints,
    ImpliedConstraints,
}

impl Assumption {
    /// Those about Kubernetes. [`Self::all`] has every one.
    pub const ALL: [Self; 8] = [
        Self::Volumes,
        Self::Devices,
        Self::Classes,
        Self::DefaultSidecar,
        Self::NoSidecar,
        Self::ExtendedResourceToleration,
        Self::FeatureGates,
        Self::StaleMessage,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().chain([Self::NoConstraints, Self::ImpliedConstraints])
    }

    /// As in JSON, and after `--assume`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Volumes => "volumes",
            Self::Devices => "devices",
            Self::Classes => "classes",
            Self::DefaultSidecar => "default-sidecar",
            Self::NoSidecar => "no-sidecar",
            Self::ExtendedResourceToleration => "extended-resource-toleration",
            Self::FeatureGates => "feature-gates",
            Self::StaleMessage => "stale-message",
            Self::NoConstraints => "no-constraints",
            Self::ImpliedConstraints => "implied-constraints",
        }
    }

    /// A sentence, without its full stop.
    pub fn statement(self) -> &'static str {
        match self {
            Self::Volumes => "Volumes that the input does not show can be had on any node",
            Self::Devices => "Devices that the input does not settle can be had",
            Self::Classes => "Classes and pod groups that the input lacks exist, and change nothing",
            Self::DefaultSidecar => "The mesh's sidecar has its default size",
            Self::NoSidecar => "No sidecar is injected",
            Self::ExtendedResourceToleration => "A pod tolerates the taint of each extended resource that it requests",
            Self::FeatureGates => "The feature gates that the manifest needs are on",
            Self::StaleMessage => "The scheduler's message on the Pending pod is out of date",
            Self::NoConstraints => "Nomad jobs that the input does not show have no constraints",
            Self::ImpliedConstraints => "Nomad's nodes have the Consul, Vault and plugins that the job needs",
        }
    }
}

impl Scenario {
    /// Adds an assumption once, in the place of one that contradicts it.
    pub fn assume(&mut self, assumption: Assumption) {
        let about_sidecar = |it| matches!(it, Assumption::DefaultSidecar | Assumption::NoSidecar);
        self.assumptions.retain(|&made| made != assumption && !(about_sidecar(made) && about_sidecar(assumption)));
        self.assumptions.push(assumption);
    }
}
