//! From groups of pods and a cluster to placements and a verdict. It knows the framework's forms of constraint, and
//! no rule or platform.
//!
//! | Type | Is | Lasts for |
//! |---|---|---|
//! | [`CachedCluster`] | A cluster, with all that has been worked out about it | Many scenarios |
//! | [`SchedulingContext`] | A cluster under one scenario and profile | One scenario |
//! | [`PodGroup`] | Replicas of one shape, with their constraints | One scenario |
//! | [`SchedulingProblem`] | Groups to place in a context, under one [`Outlook`] | One verdict |
//! | [`Simulation`] | The room left part-way through a placement | One placement |
//! | [`CycleState`](cycle_state::CycleState) | One group's view of a simulation | That group's turn |

mod allocators;
mod attempt;
mod budgets;
mod cache;
mod candidate;
mod ceiling;
mod context;
mod count;
mod cycle_state;
mod diagnosis;
mod disruption;
mod evictable;
mod gang;
mod install;
mod inter_pod;
mod ledger;
mod moves;
mod node_changes;
mod node_index;
mod node_reasons;
mod one_pod;
mod pod_group;
mod preempt;
mod problem;
mod proof;
mod queue;
mod rollout;
mod score;
mod simulation;
mod size_rules;
mod static_filter;
mod topology_counter;

pub(crate) use self::attempt::{Arrival, Attempt, Extent, scheduling_units};
pub(crate) use self::budgets::BudgetNeed;
pub(crate) use self::cache::{CachedCluster, EditsKey, QuestionCache, TargetKey};
pub(crate) use self::ceiling::{Ceiling, Sizer};
pub(crate) use self::context::SchedulingContext;
pub(crate) use self::count::{Binding, UNBOUNDED, add_counts};
pub(crate) use self::diagnosis::Diagnosis;
pub(crate) use self::evictable::EvictablePods;
pub(crate) use self::ledger::{Basis, Outlook, ResourceLedger};
pub(crate) use self::node_changes::NodeState;
pub(crate) use self::one_pod::{Chance, Siblings};
pub(crate) use self::pod_group::{Layout, PodGroup};
pub(crate) use self::preempt::{Evicting, Evictions};
pub(crate) use self::problem::SchedulingProblem;
pub(crate) use self::rollout::{Rollout, Steps};
pub(crate) use self::score::Order;
pub(crate) use self::simulation::Simulation;
