//! The page's views. Each answers one question.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum View {
    /// Will this workload fit, and how large can it be?
    #[default]
    Fit,
    /// What do I have, who uses it, and what is wrong?
    Cluster,
    /// Will this drain, outage or upgrade go through?
    Changes,
    /// What can be given back?
    Savings,
    /// What should we buy for this install?
    Sizing,
}

impl View {
    pub(crate) const ALL: [Self; 5] = [Self::Fit, Self::Cluster, Self::Changes, Self::Savings, Self::Sizing];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Fit => "Fit",
            Self::Cluster => "Cluster",
            Self::Changes => "Changes",
            Self::Savings => "Savings",
            Self::Sizing => "Sizing",
        }
    }
}
