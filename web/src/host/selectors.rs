//! Device selectors, which the `cel` add-on evaluates.

use std::cell::RefCell;

use js_sys::{Function, Uint8Array};
use nodefit_core::{Device, Name, Selected};
use wasm_bindgen::prelude::*;

use super::{Host, Task, from_json, to_json};
use crate::state::Action;

thread_local! {
    static RUN: RefCell<Option<Function>> = const { RefCell::new(None) };
}

impl Host {
    /// Fetches the add-on. Until it is here, a workload that depends on a selector is unverified.
    pub(crate) fn load_selectors(&self) -> Task {
        let host = self.clone();
        Task::start(
            |listener| self.0.bridge.load_addon("cel", listener),
            move |_, data| match data.dyn_into::<Function>() {
                Ok(run) => {
                    RUN.set(Some(run));
                    host.dispatch(Action::UseSelectors(evaluate));
                }
                Err(cause) => {
                    let cause = cause.as_string().unwrap_or_default();
                    host.dispatch(Action::Problem(Some(format!("Device selectors cannot be evaluated. {cause}"))));
                }
            },
        )
    }
}

fn evaluate(expression: &str, devices: &[(&Name, &Device)]) -> Vec<Selected> {
    let request = Uint8Array::from(to_json(&(expression, devices)).as_bytes());
    let reply = RUN.with_borrow(|run| run.as_ref()?.call1(&JsValue::NULL, &request).ok());
    let results = reply.and_then(|reply| from_json(&Uint8Array::from(reply).to_vec()).ok());
    results.unwrap_or_else(|| vec![Selected::Unknown; devices.len()])
}
