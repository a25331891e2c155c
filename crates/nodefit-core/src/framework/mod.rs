//! What rules and the scheduler know of each other.
//!
//! kube-scheduler calls each plugin for each pod on each node. nodefit counts thousands of replicas without placing
//! them, so here a [`Plugin`] states its rule once, as one of five forms of constraint:
//!
//! | Form | Asks | Examples |
//! |---|---|---|
//! | A static filter's [`Status`] | Is the node a candidate, whatever it holds? | Taints, node affinity |
//! | [`CapacityConstraint`] | Has the node enough of a resource left? | CPU, memory, pod slots |
//! | [`TopologyConstraint`] | How many matching pods has the node's domain? | Host ports, spread, pod affinity |
//! | [`Budget`] | Has the cluster as a whole enough left? | Quotas, shared pools |
//! | [`Allocator`] | Can this replica have its volumes and devices on the node? | Volume binding, dynamic resources |
//!
//! The scheduler knows these forms and no rule. A platform is a [`Profile`]: a list of plugins, with its ledger and
//! its way of preempting.

mod admission;
mod allocator;
mod budget;
mod constraint;
mod ledger_rules;
mod notes;
mod plugin;
mod preemption;
mod profile;
mod topology;

pub(crate) use self::admission::{Admission, Bound, Rejection};
pub(crate) use self::allocator::{Allocator, AllocatorBasis, ClaimFilter, Coupling, Limit, NextReplica};
pub(crate) use self::budget::{Budget, BudgetKind, Charge};
pub(crate) use self::constraint::{Amount, CapacityConstraint, Origin, Refusal, Replica, Status};
pub(crate) use self::ledger_rules::{LedgerRules, SetAside, Supply};
pub(crate) use self::notes::{Doubt, Notes};
pub(crate) use self::plugin::Plugin;
pub(crate) use self::preemption::{NEVER_PREEMPTED, Preemption, PreemptionCandidate, Rank};
pub(crate) use self::profile::{Additions, FilterFailure, Ordered, Profile, ProfileKey, Scoring};
pub(crate) use self::topology::{
    EligibilityKey, Exclusion, PodLimit, PodSelector, SkewRule, TopologyConstraint, TopologyRule,
};
