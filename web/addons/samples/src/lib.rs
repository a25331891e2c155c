//! The samples of the other platforms, which most visitors never open.

use wasm_bindgen::prelude::*;

/// The files of a folder in `examples`, one after another, as they would be pasted.
#[wasm_bindgen]
pub fn run(request: &[u8]) -> Result<Vec<u8>, String> {
    let files: &[&str] = match request {
        b"nomad" => &[
            include_str!("../../../../examples/nomad/nodes.json"),
            include_str!("../../../../examples/nomad/allocations.json"),
            include_str!("../../../../examples/nomad/jobs.json"),
            include_str!("../../../../examples/nomad/scheduler.json"),
        ],
        b"cubesandbox" => &[
            include_str!("../../../../examples/cubesandbox/nodes.json"),
            include_str!("../../../../examples/cubesandbox/cubemaster.yaml"),
            include_str!("../../../../examples/cubesandbox/cubelet.yaml"),
        ],
        b"tables" => &[include_str!("../../../../examples/tables/nodes.csv")],
        _ => return Err("there is no such sample".into()),
    };
    Ok(files.join("---\n").into_bytes())
}
