//! The pages of a list that the API server gave in parts, and whether any is missing.

use rustc_hash::FxHashSet;

use crate::tree::Value;

#[derive(Default)]
pub(super) struct Pages {
    has_any_page: bool,
    has_last_page: bool,
    /// For each page with another after it, the items that it says remain.
    promised: Vec<u64>,
    /// For each page, its own items and those that remain.
    delivered: FxHashSet<u64>,
    /// Some page does not say how many remain, as with a label selector.
    has_uncounted_page: bool,
}

impl Pages {
    pub(super) fn add(&mut self, list: Value, items: u64) {
        let metadata = list.get("metadata");
        self.has_any_page = true;
        if metadata.get("continue").text().is_empty() {
            self.has_last_page = true;
            self.delivered.insert(items);
        } else if let Ok(Some(remaining)) = metadata.get("remainingItemCount").integer::<u64>() {
            self.promised.push(remaining);
            self.delivered.insert(items.saturating_add(remaining));
        } else {
            self.has_uncounted_page = true;
        }
    }

    /// Which page is missing, in words. Nothing shows that a first page is.
    pub(super) fn missing(&self) -> Option<&'static str> {
        if self.has_any_page && !self.has_last_page {
            return Some("the last");
        }
        let has_hole = self.promised.iter().any(|remaining| !self.delivered.contains(remaining));
        (has_hole && !self.has_uncounted_page).then_some("one in the middle")
    }
}
