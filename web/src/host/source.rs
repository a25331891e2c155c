//! Input as `web/js/sources.ts` takes it.

use js_sys::{Array, JsString, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::File;

use super::bridge::object;

/// One file or text. Its content stays on the JavaScript side, so size costs the page nothing.
#[derive(Clone, PartialEq)]
pub(crate) struct Source(pub(super) JsValue);

impl Source {
    /// The name of text that has no file.
    pub(crate) const PASTED: &str = "pasted text";

    pub(crate) fn file(file: File) -> Self {
        Self::new(&file.name(), &file)
    }

    pub(crate) fn text(name: &str, text: impl Into<JsString>) -> Self {
        Self::new(name, &text.into())
    }

    pub(crate) fn name(&self) -> String {
        self.field("name").as_string().unwrap_or_default()
    }

    /// In bytes for a file, and in characters for text.
    pub(crate) fn size(&self) -> f64 {
        let content = self.field("content");
        match content.dyn_ref::<JsString>() {
            Some(text) => text.length().into(),
            None => content.dyn_ref::<File>().map_or(0.0, |file| file.size()),
        }
    }

    pub(super) fn array(sources: &[Self]) -> Array {
        sources.iter().map(|source| &source.0).collect()
    }

    fn field(&self, name: &str) -> JsValue {
        Reflect::get(&self.0, &name.into()).unwrap_or_default()
    }

    fn new(name: &str, content: &JsValue) -> Self {
        Self(object(&[("name", &name.into()), ("content", content)]))
    }
}
