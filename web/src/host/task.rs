//! Work that runs off the page's thread.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use yew::Callback;

use super::Host;
use super::bridge::{Abort, Listener};

/// Work in progress. Dropping it cancels the work, and no further event arrives.
#[must_use]
pub(crate) struct Task {
    abort: Abort,
    _listener: Listener,
}

impl Task {
    pub(super) fn start(start: impl FnOnce(&Listener) -> Abort, hear: impl FnMut(String, JsValue) + 'static) -> Self {
        let listener = Listener::new(hear);
        Self { abort: start(&listener), _listener: listener }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        // The default reason is an error, whose stack would keep this instance's memory alive.
        self.abort.abort("cancelled");
    }
}

pub(crate) enum RunEvent {
    Progress(Vec<u8>),
    Done(Vec<u8>),
    Failed(String),
}

impl Host {
    /// Runs the crate `web/addons/{name}`, fetching it first if need be.
    pub(crate) fn run_addon(&self, name: &str, request: &[u8], on_event: Callback<RunEvent>) -> Task {
        Task::start(
            |listener| self.0.bridge.run_addon(name, request.into(), listener),
            move |kind, data| {
                on_event.emit(match kind.as_str() {
                    "progress" => RunEvent::Progress(Uint8Array::from(data).to_vec()),
                    "done" => RunEvent::Done(Uint8Array::from(data).to_vec()),
                    _ => RunEvent::Failed(data.as_string().unwrap_or_default()),
                });
            },
        )
    }
}
