//! The fields and enum values of reports and stored documents, as their JSON Schemas give them.

use std::collections::BTreeSet;

use nodefit_calculator::{Calculation, Calculator};
use nodefit_core::{
    Document, LedgerLine, Overview, PodLine, Readiness, Report, Resilience, Savings, Summary, UpgradeReport,
};
use nodefit_sizing::SizingReport;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::list::assert_nothing_went;

#[test]
fn every_released_field_and_enum_value_remains() {
    let (output, input) = (SchemaSettings::draft07().for_serialize(), SchemaSettings::draft07().for_deserialize());
    let schemas = [
        ("report", schema::<Report>(&output)),
        ("summary", schema::<Summary>(&output)),
        ("readiness", schema::<Readiness>(&output)),
        ("resilience", schema::<Resilience>(&output)),
        ("ledger-line", schema::<LedgerLine>(&output)),
        ("pod-line", schema::<PodLine>(&output)),
        ("upgrade", schema::<UpgradeReport>(&output)),
        ("overview", schema::<Overview>(&output)),
        ("savings", schema::<Savings>(&output)),
        ("sizing", schema::<SizingReport>(&output)),
        ("calculation", schema::<Calculation>(&output)),
        ("document", schema::<Document>(&input)),
        ("calculator", schema::<Calculator>(&input)),
    ];
    let mut lines = BTreeSet::new();
    for (name, schema) in schemas {
        describe(name, &schema, &mut lines);
    }
    assert_nothing_went("fields.txt", &lines);
}

/// With every type written in place, so that the names of Rust types play no part.
fn schema<T: JsonSchema>(settings: &SchemaSettings) -> Value {
    let settings = settings.clone().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Adds lines such as `report.nodes[].name: string` and `report.verdict = "fits"`.
fn describe(path: &str, schema: &Value, lines: &mut BTreeSet<String>) {
    assert!(schema.get("$ref").is_none(), "{path} holds itself, so its fields cannot be listed");
    for name in one_or_many(&schema["type"]) {
        if name != "null" {
            lines.insert(format!("{path}: {}", name.as_str().unwrap()));
        }
    }
    for value in one_or_many(&schema["enum"]).iter().chain(one_or_many(&schema["const"])) {
        if !value.is_null() {
            lines.insert(format!("{path} = {value}"));
        }
    }
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if field == true {
            lines.insert(format!("{path}.{name}: any"));
        }
        describe(&format!("{path}.{name}"), field, lines);
    }
    for (keyword, step) in
        [("items", "[]"), ("additionalProperties", ".*"), ("oneOf", ""), ("anyOf", ""), ("allOf", "")]
    {
        for part in one_or_many(&schema[keyword]) {
            describe(&format!("{path}{step}"), part, lines);
        }
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(many) => many,
        one => std::slice::from_ref(one),
    }
}
