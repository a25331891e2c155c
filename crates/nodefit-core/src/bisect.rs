//! Searches for the point at which a condition stops holding.

use crate::pausable::finish;

/// The largest value up to `high` for which `holds` is true, given that it is true at `low`.
pub(crate) fn last_that_holds(low: i64, high: i64, holds: &mut dyn FnMut(i64) -> bool) -> i64 {
    finish(in_steps::last_that_holds(low, high, async |value| holds(value)))
}

/// Like [`last_that_holds`], but quick when the answer is near `low`: it steps up by 1, 2, 4 and so on, and bisects
/// only the step that fails.
pub(crate) fn last_that_holds_near(low: i64, high: i64, holds: &mut dyn FnMut(i64) -> bool) -> i64 {
    finish(in_steps::last_that_holds_near(low, high, async |value| holds(value)))
}

/// The same searches, for trials that pause.
pub(crate) mod in_steps {
    pub(crate) async fn last_that_holds(mut low: i64, mut high: i64, mut holds: impl AsyncFnMut(i64) -> bool) -> i64 {
        while low < high {
            let middle = high - (high - low) / 2;
            if holds(middle).await { low = middle } else { high = middle - 1 }
        }
        low
    }

    pub(crate) async fn last_that_holds_near(mut low: i64, high: i64, mut holds: impl AsyncFnMut(i64) -> bool) -> i64 {
        let mut step = 1;
        while low < high {
            let next = low.saturating_add(step).min(high);
            if !holds(next).await {
                return last_that_holds(low, next - 1, holds).await;
            }
            low = next;
            step *= 2;
        }
        low
    }
}
