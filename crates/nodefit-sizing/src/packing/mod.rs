//! How many identical nodes a set of pods needs. Amounts are plain integers, and nothing here has a name.
//!
//! Floating point only steers the searches. Every bound is worked out again in integers, and every packing goes
//! through [`check`], so a rounding error can cost tightness and never truth.

mod any_order;
mod blocker;
mod budget;
mod checker;
mod greedy;
mod knapsack;
mod problem;
mod simplex;
mod tightest;
mod topology;

pub use any_order::nodes_for_any_order;
pub use budget::Budget;
pub use checker::{Fault, check};
pub use problem::{Fill, Item, Problem, node_count};
pub use tightest::{Tightest, tightest};
pub use topology::{Rule, RuleKind, Scope, Topology};
