//! Browsers compile wasm well only once it has run for a while, and share the result between threads. So a worker
//! reads a made-up cluster while the page is idle, and the user's own is then read in about half the time.

use std::error::Error;

use nodefit_core::{GIB, Planner, Resources, Scenario, SnapshotBuilder, Workload};
use nodefit_import::Importer;
use wasm_bindgen::prelude::*;

use super::json::to_json;
use super::reader::add_part;

/// A node and a pod on it.
const PAIR: &str = include_str!("warm_up.json");
const PAIRS: usize = 3000;

#[wasm_bindgen(js_name = warmUp)]
pub fn warm_up() -> Result<(), String> {
    most_replicas(PAIRS).map(drop).map_err(|error| error.to_string())
}

fn most_replicas(pairs: usize) -> Result<Option<u64>, Box<dyn Error>> {
    let mut importer = Importer::for_snapshot();
    for number in 0..pairs {
        importer.feed(PAIR.replace("NUMBER", &number.to_string()).as_bytes())?;
    }
    let mut received = SnapshotBuilder::default();
    importer.finish()?.snapshot.parts().try_for_each(|part| add_part(&mut received, to_json(&part).as_bytes()))?;
    let scenario = Scenario::of(Workload::envelope(Resources::cpu_memory(1000, GIB), 10));
    Ok(Planner::new(received.finish().into()).evaluate(&scenario)?.summary().max_replicas)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_made_up_cluster_goes_all_the_way_to_an_answer() {
        assert_eq!(super::most_replicas(3).unwrap(), Some(3 * 7));
    }
}
