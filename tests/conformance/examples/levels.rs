//! P1 and P2: Armada's room at each priority.

use nodefit_core::LevelLedger;

use crate::support::cluster::{cpu_memory, size};

const LEVELS: [i32; 7] = [-2, -1, 0, 1, 2, 3, 30_000];

fn with_two_jobs() -> LevelLedger {
    let mut ledger = LevelLedger::new(size("32/256Gi"));
    ledger.bind("preemptible", size("1/4Gi"), 0).unwrap();
    ledger.bind("firm", size("1/4Gi"), LevelLedger::NEVER_PREEMPTED).unwrap();
    ledger
}

/// The lowest `count` levels have `low`, and the rest `high`.
fn assert_levels(ledger: &LevelLedger, count: usize, low: &str, high: &str) {
    for (at, level) in LEVELS.into_iter().enumerate() {
        assert_eq!(cpu_memory(&ledger.available(level)), size(if at < count { low } else { high }), "level {level}");
    }
}

#[test]
fn p1_a_non_preemptible_job_is_deducted_at_every_level() {
    assert_levels(&with_two_jobs(), 3, "30/248Gi", "31/252Gi");
}

#[test]
fn p2_evicted_jobs_hold_only_the_lowest_level_until_they_are_unbound() {
    let mut ledger = with_two_jobs();
    assert!(ledger.bind("firm", size("1/4Gi"), 3).is_err());
    ["preemptible", "firm"].iter().for_each(|job| ledger.evict(job).unwrap());
    assert!(ledger.evict("firm").is_err());
    assert_levels(&ledger, 1, "30/248Gi", "32/256Gi");
    ["preemptible", "firm", "absent"].iter().for_each(|job| ledger.unbind(job));
    assert_levels(&ledger, 0, "0/0", "32/256Gi");
}
