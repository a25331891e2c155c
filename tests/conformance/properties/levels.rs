//! Binding, evicting and unbinding are symmetric.

use nodefit_core::{Amounts, CPU, LevelLedger, Resources};

use crate::support::cluster::size;
use crate::support::seeded::{Case, for_each_case};

const LEVELS: [i32; 6] = [LevelLedger::EVICTED, -1, 0, 100, 1000, 30_000];

fn job(case: &mut Case, at: usize) -> (String, Resources, i32) {
    let cutoff = case.pick(&[-1, 0, 100, 1000, LevelLedger::NEVER_PREEMPTED]);
    (format!("job{at}"), case.plain_workload("job").requests, cutoff)
}

fn ledger_of(jobs: &[(String, Resources, i32)]) -> LevelLedger {
    let mut ledger = LevelLedger::new(size("8/16Gi"));
    jobs.iter().for_each(|(id, requests, cutoff)| ledger.bind(id, requests.clone(), *cutoff).unwrap());
    ledger
}

fn levels(ledger: &LevelLedger) -> [Amounts; 6] {
    LEVELS.map(|level| ledger.available(level))
}

#[test]
fn bind_then_unbind_restores_every_level_whatever_the_order_of_jobs() {
    for_each_case(200, |case| {
        let mut jobs: Vec<_> = (0..case.rng.usize(0..8)).map(|at| job(case, at)).collect();
        let mut ledger = ledger_of(&jobs);
        let before = levels(&ledger);
        assert!(before.iter().map(|room| room.amount(CPU)).is_sorted());
        case.rng.shuffle(&mut jobs);
        assert_eq!(levels(&ledger_of(&jobs)), before);

        let (id, requests, cutoff) = job(case, jobs.len());
        ledger.bind(&id, requests.clone(), cutoff).unwrap();
        let bound = levels(&ledger);
        assert_ne!(bound, before);
        if case.chance(50) {
            ledger.evict(&id).unwrap();
            ledger.bind(&id, requests, cutoff).unwrap();
            assert_eq!(levels(&ledger), bound);
            ledger.evict(&id).unwrap();
        }
        ledger.unbind(&id);
        assert_eq!(levels(&ledger), before);
    });
}
