//! Questions that are answered by asking the fit loop again and again. Whatever is offered has been evaluated.

mod add_nodes;
mod ceiling;
mod readiness;
mod remedy;
mod remedy_search;
mod resilience;
mod search;
mod sliders;

pub(crate) use ceiling::{Ceiling, Sizer, container_ceiling, most_writable};
pub use remedy_search::RemedySearch;
pub use resilience::ResilienceCheck;
pub use search::Search;

/// The largest value up to `high` for which `holds` is true, given that it is true at `low`.
pub(crate) fn last_that_holds(mut low: i64, mut high: i64, holds: &mut dyn FnMut(i64) -> bool) -> i64 {
    while low < high {
        let middle = high - (high - low) / 2;
        if holds(middle) { low = middle } else { high = middle - 1 }
    }
    low
}

/// Like [`last_that_holds`], but quick when the answer is near `low`.
pub(crate) fn last_that_holds_near(mut low: i64, high: i64, holds: &mut dyn FnMut(i64) -> bool) -> i64 {
    let mut step = 1;
    while low < high {
        let next = low.saturating_add(step).min(high);
        if !holds(next) {
            return last_that_holds(low, next - 1, holds);
        }
        (low, step) = (next, step * 2);
    }
    low
}
