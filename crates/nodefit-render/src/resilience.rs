//! The answer to "does it survive any one loss?".

use nodefit_core::{Name, Survival};

use crate::phrase::{self, SHOWN};
use crate::{Page, Table};

/// Whether the cluster survives each kind of loss that was tried, which losses fail and why, and what the worst one
/// leaves out.
pub fn resilience(survivals: &[&Survival]) -> Page {
    let mut page = Page::new("Surviving a loss");
    let names = |names: &[Name], most| {
        phrase::first_of(&names.iter().map(Name::to_string).collect::<Vec<_>>(), most).join(", ")
    };
    for survival in survivals {
        let mut table = Table::new(&["Cause", "Workloads", "Cannot be lost"]);
        for group in &survival.failures {
            table.row(vec![group.cause.label().into(), names(&group.workloads, 5), names(&group.losses, SHOWN)]);
        }
        page.paragraph(&survival.headline).table(table);
        let Some(worst) = &survival.worst else { continue };
        for (fate, pods) in [("Left Pending", &worst.pending), ("Not replaced", &worst.not_replaced)] {
            if !pods.is_empty() {
                page.paragraph(&format!("{fate} without {}:", worst.name)).list(phrase::first_of(pods, SHOWN));
            }
        }
    }
    page
}
