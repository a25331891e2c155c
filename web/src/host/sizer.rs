//! The worker's side of sizing. A scenario in, a `SizingView` out, both as JSON.
//! Each progress message is the view so far.

use std::error::Error;

use js_sys::{Date, Function, Uint8Array};
use nodefit_core::Scenario;
use nodefit_render::SizingView;
use nodefit_sizing::Search;
use wasm_bindgen::prelude::*;

use super::json::{from_json, to_json};

/// The clock decides only when to report, never what the answer is.
const FIRST_REPORT_MS: f64 = 50.0;
const REPORT_EVERY_MS: f64 = 250.0;

#[wasm_bindgen]
pub fn run(request: &[u8], progress: &Function) -> Result<Vec<u8>, String> {
    size(request, progress).map_err(|error| error.to_string())
}

fn size(request: &[u8], progress: &Function) -> Result<Vec<u8>, Box<dyn Error>> {
    let scenario: Scenario = from_json(request)?;
    let mut search = Search::new(&scenario)?;
    let view = |search: &Search| SizingView::new(&search.report(), search.progress());
    let mut due = Date::now() + FIRST_REPORT_MS;
    while !search.step()? {
        if Date::now() >= due {
            let mut so_far = view(&search);
            if !so_far.is_satisfied {
                so_far.headline = "No instance type works so far.".into();
            }
            progress.call1(&JsValue::NULL, &Uint8Array::from(to_json(&so_far).as_bytes())).ok();
            due = Date::now() + REPORT_EVERY_MS;
        }
    }
    Ok(to_json(&view(&search)).into_bytes())
}
