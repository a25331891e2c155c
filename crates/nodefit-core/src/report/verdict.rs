use serde::Serialize;

/// The first of these that holds for all replicas asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Fits,
    FitsWithPreemption,
    WaitsForJobs,
    /// It would fit if the nodes were empty.
    OverCommitted,
    /// It would not fit even if the nodes were empty.
    TooLarge,
    /// Admission, a quota, a claim or placement rules refuse it, not room.
    Blocked,
    /// Missing data leaves it open.
    Unverified,
}

impl Verdict {
    /// As in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fits => "fits",
            Self::FitsWithPreemption => "fits-with-preemption",
            Self::WaitsForJobs => "waits-for-jobs",
            Self::OverCommitted => "over-committed",
            Self::TooLarge => "too-large",
            Self::Blocked => "blocked",
            Self::Unverified => "unverified",
        }
    }

    /// As people read it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Fits => "Fits",
            Self::FitsWithPreemption => "Fits with preemption",
            Self::WaitsForJobs => "Waits for jobs",
            Self::OverCommitted => "Over-committed",
            Self::TooLarge => "Too large",
            Self::Blocked => "Blocked",
            Self::Unverified => "Unverified",
        }
    }

    /// Whether the workload will not run until something is changed.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::OverCommitted | Self::TooLarge | Self::Blocked)
    }
}

/// How firm a refusal is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    /// No placement exists.
    Impossible,
    /// A placement exists, but the scheduler does not reach it in this order of arrival.
    OrderDependent,
    /// None was found, though one may exist.
    NoPlacementFound,
}
