use serde::{Deserialize, Serialize};

/// An annotation by which a node or a pod asks node autoscalers to leave it be. `kubectl drain` ignores them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum DoNotDisrupt {
    #[default]
    Karpenter,
    /// On a pod, in Karpenter's earlier releases.
    DoNotEvict,
    /// On a node, in Karpenter's earlier releases.
    DoNotConsolidate,
    /// On a pod, for the cluster autoscaler.
    NotSafeToEvict,
    /// On a node, for the cluster autoscaler.
    ScaleDownDisabled,
}

impl DoNotDisrupt {
    pub const ALL: [Self; 5] =
        [Self::Karpenter, Self::DoNotEvict, Self::DoNotConsolidate, Self::NotSafeToEvict, Self::ScaleDownDisabled];

    pub const fn key(self) -> &'static str {
        match self {
            Self::Karpenter => "karpenter.sh/do-not-disrupt",
            Self::DoNotEvict => "karpenter.sh/do-not-evict",
            Self::DoNotConsolidate => "karpenter.sh/do-not-consolidate",
            Self::NotSafeToEvict => "cluster-autoscaler.kubernetes.io/safe-to-evict",
            Self::ScaleDownDisabled => "cluster-autoscaler.kubernetes.io/scale-down-disabled",
        }
    }

    /// Whether the annotation asks for it with this value. Karpenter also takes a time, which is taken not to be over.
    pub fn is_asked_by(self, value: &str) -> bool {
        match self {
            Self::NotSafeToEvict => value == "false",
            Self::Karpenter => !matches!(value, "" | "false"),
            _ => value == "true",
        }
    }

    pub(crate) fn annotation(self) -> String {
        format!("{}{}", self.key(), if self == Self::NotSafeToEvict { "=false" } else { "" })
    }
}
