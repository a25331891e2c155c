//! Browsers compile wasm well only once it has run for a while, and share the result between threads. So a worker
//! reads a made-up cluster while the page is idle, and the user's own is then read about a third sooner.

use std::error::Error;

use nodefit_core::{GIB, Planner, Resources, Scenario, SnapshotBuilder, Verdict, Workload};
use nodefit_import::Importer;
use wasm_bindgen::prelude::*;

use super::json::to_json;
use super::reader::add_part;

/// A node and a pod on it.
const PAIR: &str = include_str!("warm_up.json");
const PAIRS: u32 = 3000;

#[wasm_bindgen(js_name = warmUp)]
pub fn warm_up() -> Result<(), String> {
    verdicts(PAIRS).map(drop).map_err(|error| error.to_string())
}

/// Asks what a slider would on its way through the verdicts.
fn verdicts(pairs: u32) -> Result<Vec<Verdict>, Box<dyn Error>> {
    let mut importer = Importer::for_snapshot();
    for number in 0..pairs {
        importer.feed(PAIR.replace("NUMBER", &number.to_string()).as_bytes())?;
    }
    let mut received = SnapshotBuilder::default();
    importer.finish()?.snapshot.parts().try_for_each(|part| add_part(&mut received, to_json(&part).as_bytes()))?;
    let planner = Planner::new(received.finish().into());
    let ask = |(cpu, replicas, priority)| {
        let mut workload = Workload::envelope(Resources::cpu_memory(cpu, GIB), replicas);
        workload.template.priority = Some(priority);
        Ok(planner.evaluate(&Scenario::of(workload))?.summary().verdict)
    };
    [(1000, 5 * pairs, 0), (7800, 2, 1), (7800, 2, 0), (9000, 2, 0)].into_iter().map(ask).collect()
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Fits, FitsWithPreemption, OverCommitted, TooLarge};

    #[test]
    fn the_made_up_cluster_goes_all_the_way_to_each_verdict() {
        assert_eq!(super::verdicts(3).unwrap(), [Fits, FitsWithPreemption, OverCommitted, TooLarge]);
    }
}
