//! The worker's side of reading input: the importer, as `web/js/runner.ts` drives it.

use js_sys::{Function, Uint8Array};
use nodefit_core::{PartSender, SnapshotBuilder, SnapshotPart};
use nodefit_import::{AddOn, ImportError, Imported, Importer};
use wasm_bindgen::prelude::*;

use super::bridge::object;
use super::json::{from_json, to_json};

#[wasm_bindgen]
pub struct Reader {
    importer: Importer,
    for_workloads: bool,
    sender: PartSender,
}

#[wasm_bindgen]
impl Reader {
    #[wasm_bindgen(constructor)]
    pub fn new(for_workloads: bool, choices: &str) -> Result<Self, String> {
        let importer = if for_workloads { Importer::for_workloads() } else { Importer::for_piece() };
        let importer = importer.with_choices(from_json(choices.as_bytes())?);
        Ok(Self { importer, for_workloads, sender: PartSender::default() })
    }

    #[wasm_bindgen(js_name = withConverter)]
    pub fn with_converter(self, name: &str, convert: Function) -> Self {
        let add_on = if name == AddOn::Xlsx.name() { AddOn::Xlsx } else { AddOn::Hcl };
        let converter = move |bytes: &[u8]| match convert.call1(&JsValue::NULL, &Uint8Array::from(bytes)) {
            Ok(converted) => Ok(Uint8Array::from(converted).to_vec()),
            Err(error) => Err(error.as_string().unwrap_or_else(|| "it is too large or too complex to read".into())),
        };
        Self { importer: self.importer.with_converter(add_on, Box::new(converter)), ..self }
    }

    pub fn begin(&mut self, name: &str) -> Result<(), JsValue> {
        self.importer.begin(name).map_err(refusal)
    }

    pub fn feed(&mut self, chunk: &[u8], on_part: &Function) -> Result<(), JsValue> {
        self.importer.feed(chunk).map_err(refusal)?;
        if let Some(builder) = self.importer.so_far() {
            self.sender.send_so_far(builder, &mut |part| hand_over(&part, on_part));
        }
        Ok(())
    }

    pub fn end(&mut self) -> Result<(), JsValue> {
        self.importer.end().map_err(refusal)
    }

    pub fn tables(&self) -> String {
        to_json(&self.importer.tables())
    }

    pub fn finish(self, on_part: &Function) -> Result<Vec<u8>, JsValue> {
        if self.for_workloads {
            let Imported { workloads, summary, warnings, .. } = self.importer.finish().map_err(refusal)?;
            return Ok(to_json(&(workloads, summary, warnings)).into_bytes());
        }
        let (header, snapshot) = self.importer.finish_piece().map_err(refusal)?;
        self.sender.send_rest(&snapshot, &mut |part| hand_over(&part, on_part));
        // The instance is dropped whole, which is quicker than freeing each pod.
        std::mem::forget(snapshot);
        Ok(to_json(&header).into_bytes())
    }
}

fn refusal(error: ImportError) -> JsValue {
    let (addon, question) = (error.add_on.map(AddOn::name), error.question.as_ref().map(to_json));
    object(&[("message", &error.to_string().into()), ("addon", &addon.into()), ("question", &question.into())])
}

fn hand_over(part: &SnapshotPart, on_part: &Function) {
    on_part.call1(&JsValue::NULL, &encode(part)).unwrap_throw();
}

pub(super) fn encode(part: &SnapshotPart) -> Uint8Array {
    to_json(part).as_bytes().into()
}

pub(super) fn add_part(builder: &mut SnapshotBuilder, json: &[u8]) -> Result<(), String> {
    builder.add_part(from_json(json)?).map_err(|error| error.to_string())
}
