//! What `web/js` calls. Its declaration there is `web/js/wasm.ts`.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use super::bridge::Bridge;
use super::{AppProps, Host, Shared};
use crate::app::App;

/// One mounted app.
#[wasm_bindgen]
pub struct Planner {
    host: Host,
    app: AppHandle<App>,
}

#[wasm_bindgen]
impl Planner {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, bridge: Bridge, options: &str) -> Self {
        let host = Host(Rc::new(Shared { bridge }));
        let app = Renderer::with_root_and_props(root, props(&host, options)).render();
        Self { host, app }
    }

    #[wasm_bindgen(js_name = setOptions)]
    pub fn set_options(&mut self, options: &str) {
        self.app.update(props(&self.host, options));
    }
}

fn props(host: &Host, options: &str) -> AppProps {
    AppProps { host: host.clone(), options: Rc::new(serde_json::from_str(options).unwrap_or_default()) }
}
