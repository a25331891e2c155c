//! The answer to "does it survive any one loss?".

use nodefit_core::Survival;

use crate::Page;
use crate::phrase::{self, SHOWN};

/// Whether the cluster survives each kind of loss that was tried, and what the worst one leaves Pending.
pub fn resilience(survivals: &[&Survival]) -> Page {
    let mut page = Page::new("Surviving a loss");
    for survival in survivals {
        page.paragraph(&survival.headline);
        if let Some(worst) = survival.worst.as_ref().filter(|worst| !worst.pending.is_empty()) {
            page.paragraph(&format!("Left Pending without {}:", worst.name));
            page.list(phrase::first_of(&worst.pending, SHOWN));
        }
    }
    page
}
