use serde::Serialize;

use super::{Amounts, ReasonDigest, Remedy, Verdict, Warning};
use crate::{Name, Platform};

/// Everything that `nodefit doctor` says.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Readiness {
    pub version: u32,
    pub platform: Platform,
    pub headline: Headline,
    /// The headline as a sentence.
    pub message: String,
    /// The envelope that was checked. Null when it could not be read.
    pub envelope: Option<Amounts>,
    /// Where the envelope came from: "the question", "the default", or a Deployment's name.
    pub envelope_source: String,
    /// The envelope's verdict on the Ready nodes.
    pub verdict: Verdict,
    /// It fits only without its GPUs, and the settings allow that.
    pub gpu_fallback: bool,
    /// Causes first.
    pub findings: Vec<Finding>,
    pub waits_for: Vec<String>,
    pub reasons: ReasonDigest,
    pub nodes: Vec<NodeReadiness>,
    /// A recommended size at least twice the envelope, offered only when the envelope fits.
    pub growth_hint: Option<GrowthHint>,
    pub remedies: Vec<Remedy>,
    pub warnings: Vec<Warning>,
}

/// The first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Headline {
    PodFailure,
    OverCommitted,
    WaitingForJob,
    StuckPending,
    TooLarge,
    Blocked,
    Unverified,
    Ready,
}

impl Headline {
    /// As in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::PodFailure => "pod-failure",
            Self::OverCommitted => "over-committed",
            Self::WaitingForJob => "waiting-for-job",
            Self::StuckPending => "stuck-pending",
            Self::TooLarge => "too-large",
            Self::Blocked => "blocked",
            Self::Unverified => "unverified",
            Self::Ready => "ready",
        }
    }

    /// As people read it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Ready => "Ready",
            Self::WaitingForJob => "Ready, waiting for a job",
            Self::Unverified => "Could not check",
            _ => "Not ready",
        }
    }

    /// Whether `nodefit doctor` exits 2.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ready | Self::WaitingForJob | Self::Unverified)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Finding {
    pub code: Name,
    pub severity: Severity,
    pub message: String,
    /// The pods it is about, as `namespace/name`.
    pub pods: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Fail,
    Warn,
    Unknown,
    Note,
    Ok,
}

/// One Ready node. All but `allocatable` are null when its usage is unknown.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NodeReadiness {
    pub name: Name,
    pub allocatable: Amounts,
    /// Free once jobs end: the exact limit for one replica.
    pub steady_free: Option<Amounts>,
    pub now_free: Option<Amounts>,
    /// `steady_free` less the margin, in whole cores and Gi. Also null below 1 CPU or 2Gi.
    pub recommended: Option<Amounts>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GrowthHint {
    pub node: Name,
    pub requests: Amounts,
}
