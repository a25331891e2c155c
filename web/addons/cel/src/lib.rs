//! Evaluates a device selector. The expression and the devices in, a result for each device out, both as JSON.

use nodefit_core::{Device, Name};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn run(request: &[u8]) -> Result<Vec<u8>, String> {
    console_error_panic_hook::set_once();
    evaluate(request).map_err(|error| error.to_string())
}

fn evaluate(request: &[u8]) -> serde_json::Result<Vec<u8>> {
    let (expression, devices): (String, Vec<(Name, Device)>) = serde_json::from_slice(request)?;
    let devices: Vec<_> = devices.iter().map(|(driver, device)| (driver, device)).collect();
    serde_json::to_vec(&nodefit_cel::evaluate(&expression, &devices))
}
