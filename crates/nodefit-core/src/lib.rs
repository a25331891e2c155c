//! The nodefit engine: a [`Snapshot`] and a [`Scenario`] in, a [`Report`] out.
//!
//! It is pure and deterministic, and knows nothing of input formats, files or the browser.
//!
//! ```
//! use nodefit_core::{GIB, Node, NodeSize, Planner, Resources, Scenario, SnapshotBuilder, Verdict, Workload};
//!
//! let mut cluster = SnapshotBuilder::default();
//! let size = NodeSize::from_capacity(Resources::cpu_memory(4000, 16 * GIB), &Resources::cpu_memory(100, GIB));
//! cluster.add_node(Node::new("worker", size));
//! let planner = Planner::new(cluster.finish().into());
//!
//! let mut scenario = Scenario::of(Workload::envelope(Resources::cpu_memory(1000, 4 * GIB), 2));
//! assert_eq!(planner.verdict(&scenario)?, Verdict::Unverified); // Nothing says what the node holds.
//! scenario.empty = true;
//! assert_eq!(planner.evaluate(&scenario)?.summary().max_replicas, Some(3));
//! # Ok::<(), nodefit_core::ScenarioError>(())
//! ```

mod advice;
mod amount;
mod answer;
mod cluster;
mod fit;
mod hiding;
mod model;
mod planner;
mod report;
mod rules;
mod scenario;
mod sort;
mod words;

pub use advice::{RemedySearch, ResilienceCheck, Search};
pub use amount::*;
pub use answer::{Answer, NodeFilter, NodeGroup, NodeGrouping, NodeQuery, NodeSort};
pub use fit::{ports_clash, term_matches};
pub use hiding::hide_names;
pub use model::*;
pub use planner::Planner;
pub use report::*;
pub use scenario::*;
use sort::sort_by;
use words::{counted, listed};

/// A name, key or value. Short ones need no allocation, and all are cheap to clone.
pub type Name = smol_str::SmolStr;

/// Keeps stored documents short: a field at its default is left out.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
