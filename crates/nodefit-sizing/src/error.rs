use nodefit_core::{Name, ScenarioError};

use crate::packing::Fault;

/// The most workloads that one install may have.
pub(crate) const MAX_WORKLOADS: usize = 2000;
pub(crate) const MAX_ZONES: u32 = 100;

/// Why an install cannot be sized.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizingError {
    #[error("there is nothing to size: no workload asks for a replica, DaemonSets aside")]
    NoWorkloads,
    #[error("choose a provider, or give one node's room")]
    NoNodes,
    #[error("the install has more than {MAX_WORKLOADS} workloads, which is the limit")]
    TooManyWorkloads,
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    #[error("{provider} has no instance type \"{name}\" in the catalogue; {hint}")]
    UnknownInstance { provider: &'static str, name: Name, hint: String },
    #[error("no instance type in the catalogue has {0} vCPUs")]
    NoSuchSize(u32),
    #[error("the node \"{0}\" needs both cpu and memory, each above zero and below 1Ei")]
    IncompleteShape(Name),
    #[error("the reservation rule \"{rule}\" is not one of {provider}'s")]
    WrongReservation { provider: &'static str, rule: &'static str },
    #[error("the utilisation target must be from 1 to 100 percent")]
    Utilisation,
    #[error("zones must number from 1 to {MAX_ZONES}, and at least 2 to survive losing one")]
    Zones,
    #[error("the workload \"{workload}\" cannot be sized: {cause}")]
    Unsupported { workload: Name, cause: String },
    #[error("a packing failed its check ({0}); this is a bug in nodefit, so please report it")]
    Packing(#[from] Fault),
}
