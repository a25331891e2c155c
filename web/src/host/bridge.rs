//! The declaration of `web/js/bridge.ts`.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

/// Takes a kind of update and its data.
pub(super) type Listener = Closure<dyn FnMut(String, JsValue)>;

#[wasm_bindgen]
extern "C" {
    pub type Bridge;

    #[wasm_bindgen(method, js_name = runAddon)]
    pub(super) fn run_addon(this: &Bridge, name: &str, request: Uint8Array, listener: &Listener) -> Abort;

    pub(super) type Abort;

    #[wasm_bindgen(method)]
    pub(super) fn abort(this: &Abort);
}
