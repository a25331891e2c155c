//! The DefaultPreemption plugin.

use crate::Code;
use crate::fit::Site;
use crate::rules::Rank;

/// Takes every candidate away, then spares as many as it can: first those whose eviction would break a disruption
/// budget, then the rest, each by priority and age. So the victims are not always the fewest.
pub(super) fn choose(site: &mut Site<'_, '_>) -> Option<Rank> {
    if matches!(site.first_refusal(), Some(Code::PodAffinity | Code::MissingLabel)) {
        return None;
    }
    let mut candidates = site.candidates();
    let guarded = site.budget_breakers(&candidates);
    if !guarded.is_empty() {
        candidates.retain(|candidate| !guarded.contains(candidate));
        candidates.splice(0..0, guarded.iter().copied());
    }
    site.spare_in_order(&candidates)?;

    let victims = site.removed();
    let top = victims.iter().map(|&victim| site.cutoff(victim)).max()?;
    let oldest_at_top =
        victims.iter().filter(|&&victim| site.cutoff(victim) == top).map(|&victim| site.started(victim)).min()?;
    Some([
        victims.iter().filter(|victim| guarded.contains(victim)).count() as i64,
        top.into(),
        // The offset keeps a node with many victims of negative priority from looking cheap.
        victims.iter().map(|&victim| i64::from(site.cutoff(victim)) + (1 << 31)).sum(),
        victims.len() as i64,
        oldest_at_top.saturating_neg(),
    ])
}
