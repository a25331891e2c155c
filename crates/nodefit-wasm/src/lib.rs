//! The engine as `js/index.ts` holds it: plain objects in and out, and no logic of its own.

mod convert;

use std::sync::Arc;

use nodefit_calculator::Calculator;
use nodefit_core::{Document, Planner, Scenario, Snapshot};
use nodefit_import::{ImportError, Importer};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, to_js};

#[wasm_bindgen(start)]
fn send_panics_to_console() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub struct Reader(Importer);

#[wasm_bindgen]
impl Reader {
    #[wasm_bindgen(constructor)]
    pub fn new(for_workloads: bool) -> Self {
        Self(if for_workloads { Importer::for_workloads() } else { Importer::for_snapshot() })
    }

    #[wasm_bindgen(js_name = setChoices)]
    pub fn set_choices(&mut self, choices: JsValue) -> Result<(), JsValue> {
        let choices = from_js("choices", choices)?;
        self.0 = std::mem::replace(&mut self.0, Importer::for_snapshot()).with_choices(choices);
        Ok(())
    }

    pub fn tables(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.tables())
    }

    pub fn begin(&mut self, name: &str) -> Result<(), JsValue> {
        self.0.begin(name).map_err(located)
    }

    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), JsValue> {
        self.0.feed(chunk).map_err(located)
    }

    pub fn end(&mut self) -> Result<(), JsValue> {
        self.0.end().map_err(located)
    }

    #[wasm_bindgen(js_name = intoCluster)]
    pub fn into_cluster(self) -> Result<Cluster, JsValue> {
        let imported = self.0.finish().map_err(located)?;
        Ok(Cluster::new(imported.snapshot, imported.warnings.iter().map(ToString::to_string).collect()))
    }

    #[wasm_bindgen(js_name = intoWorkloads)]
    pub fn into_workloads(self) -> Result<JsValue, JsValue> {
        let imported = self.0.finish().map_err(located)?;
        to_js(&serde_json::json!({ "workloads": imported.workloads, "warnings": imported.workload_warnings() }))
    }
}

#[wasm_bindgen]
pub struct Cluster {
    planner: Planner,
    warnings: Vec<String>,
}

impl Cluster {
    fn new(snapshot: Snapshot, warnings: Vec<String>) -> Self {
        let planner = Planner::with_selectors(Arc::new(snapshot), nodefit_cel::evaluate);
        planner.use_catalogue(nodefit_sizing::offers);
        Self { planner, warnings }
    }
}

#[wasm_bindgen]
impl Cluster {
    #[wasm_bindgen(js_name = fromDocument)]
    pub fn from_document(document: JsValue) -> Result<Option<Cluster>, JsValue> {
        let cluster = from_js::<Document>("document", document)?.cluster.map(Snapshot::from_part);
        Ok(cluster.transpose().map_err(plain)?.map(|snapshot| Self::new(snapshot, Vec::new())))
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    pub fn check(&self, scenario: JsValue) -> Result<JsValue, JsValue> {
        to_js(&self.planner.report(&read_scenario(scenario)?).map_err(plain)?)
    }

    pub fn summary(&self, scenario: JsValue) -> Result<JsValue, JsValue> {
        to_js(self.planner.evaluate(&read_scenario(scenario)?).map_err(plain)?.summary())
    }

    pub fn doctor(&self, scenario: JsValue) -> Result<JsValue, JsValue> {
        to_js(&self.planner.readiness(&read_scenario(scenario)?).map_err(plain)?)
    }

    #[wasm_bindgen(js_name = workloadOf)]
    pub fn workload_of(&self, name: &str) -> Result<JsValue, JsValue> {
        to_js(&self.planner.workload_of(name).map_err(plain)?)
    }

    #[wasm_bindgen(js_name = toDocument)]
    pub fn to_document(&self, scenario: JsValue, hidden: bool) -> Result<JsValue, JsValue> {
        let (snapshot, scenario) = (self.planner.snapshot(), read_scenario(scenario)?);
        to_js(&if hidden {
            let (snapshot, scenario) = self.planner.hide_names(&scenario);
            Document::new(scenario, Some(snapshot.to_part()))
        } else {
            Document::new(scenario, Some(snapshot.to_part()))
        })
    }
}

#[wasm_bindgen]
pub fn size(scenario: JsValue) -> Result<JsValue, JsValue> {
    to_js(&nodefit_sizing::size(&read_scenario(scenario)?).map_err(plain)?)
}

#[wasm_bindgen]
pub fn calculate(file: &str, inputs: JsValue) -> Result<JsValue, JsValue> {
    let calculator = Calculator::read("calculator", file.as_bytes()).map_err(plain)?;
    let mut scenario = Scenario { inputs: from_js("inputs", inputs)?, ..Scenario::default() };
    let calculation = calculator.apply_to(&mut scenario).map_err(plain)?;
    to_js(&serde_json::json!({ "calculation": calculation, "scenario": scenario }))
}

fn read_scenario(scenario: JsValue) -> Result<Scenario, JsValue> {
    from_js("scenario", scenario)
}

/// What every export throws. `js/index.ts` makes a `NodefitError` of it.
#[derive(Serialize)]
struct Refusal {
    message: String,
    file: Option<String>,
    line: Option<u32>,
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        serde_wasm_bindgen::to_value(&refusal).unwrap_or_else(Self::from)
    }
}

fn plain(error: impl ToString) -> JsValue {
    Refusal { message: error.to_string(), file: None, line: None }.into()
}

fn located(error: ImportError) -> JsValue {
    let message = error.to_string();
    Refusal { message, file: Some(error.place.file).filter(|file| !file.is_empty()), line: error.place.line }.into()
}
