//! Reports as text, Markdown and CSV, shared by the command and the page.
//!
//! A report becomes a [`Page`] or a [`Table`] of plain strings, and only their writers escape. So a name from a
//! snapshot is never markup, a formula or a terminal command. Nothing here decides an answer.

mod check;
mod comparison;
mod escape;
mod nodes;
mod page;
pub mod phrase;
mod readiness;
mod reasons;
mod resilience;
mod sizing;
mod sizing_view;
mod table;
mod upgrade;
mod working;

pub use check::{ceiling_table, check, corner_block, pools_table, workloads_table};
pub use comparison::{comparison, comparison_table};
pub use escape::visible;
pub use nodes::{ledger, nodes_table, pods_table, stages_table};
pub use page::{Block, Page};
pub use phrase::count;
pub use readiness::{findings_table, readiness, ready_nodes_table};
pub use reasons::{describe as describe_reasons, omitted as omitted_reasons};
pub use resilience::resilience;
pub use sizing::{sizing, sizing_table};
pub use sizing_view::{NodesView, PoolView, SizingView};
pub use table::Table;
pub use upgrade::{upgrade, upgrade_labels_table, upgrade_limits, upgrade_nodes_table};
pub use working::working;
