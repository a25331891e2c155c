//! The nodefit engine: a [`Snapshot`] and a [`Scenario`] in, a [`Report`] out.
//!
//! It is pure and deterministic, and knows nothing of input formats, files or the browser.

mod amount;
mod hiding;
mod model;
mod report;
mod scenario;

pub use amount::*;
pub use hiding::hide_names;
pub use model::*;
pub use report::*;
pub use scenario::*;

/// A name, key or value. Short ones need no allocation, and all are cheap to clone.
pub type Name = smol_str::SmolStr;

/// Keeps stored documents short: a field at its default is left out.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
