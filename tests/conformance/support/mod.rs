pub(crate) mod cluster;
pub(crate) mod oracle;
pub(crate) mod recordings;
pub(crate) mod seeded;

use std::sync::Arc;

use nodefit_core::{Planner, Snapshot};

/// As the command makes one.
pub(crate) fn planner_with_selectors(snapshot: Snapshot) -> Planner {
    Planner::with_selectors(Arc::new(snapshot), nodefit_cel::evaluate)
}
