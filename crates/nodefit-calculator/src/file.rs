//! The calculator file.

use std::fmt;

use nodefit_core::{Name, SizingOptions};
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};

use crate::{CalculatorError, MAX_CALCULATOR_SIZE};

pub const CALCULATOR_VERSION: u32 = 1;

/// A vendor's sizing guide as data, in YAML or JSON.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Calculator {
    /// The format's version: 1.
    pub version: u32,
    pub title: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub inputs: Vec<Input>,
    /// Shown to the reader as the working. Each may use the inputs and the formulas before it.
    #[serde(default)]
    pub formulas: Vec<NamedFormula>,
    pub workloads: Vec<WorkloadFormulas>,
    /// Where the choice of nodes starts.
    #[serde(default)]
    pub sizing: SizingOptions,
}

/// A number that the reader sets.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "CalculatorInput"))]
#[serde(deny_unknown_fields)]
pub struct Input {
    pub name: Name,
    pub label: String,
    /// What the plain numbers below count: `s`, `GB`, `requests/s`.
    #[serde(default)]
    pub unit: String,
    pub default: Formula,
    pub min: Formula,
    pub max: Formula,
    /// The slider's step. Absent for round values that grow with the input.
    pub step: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NamedFormula {
    pub name: Name,
    pub label: String,
    pub formula: Formula,
    /// The unit to show the result in. The result must be of its kind.
    #[serde(default)]
    pub unit: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct WorkloadFormulas {
    pub name: Name,
    /// It must come to a whole number. Absent for 1.
    pub replicas: Option<Formula>,
    /// One replica's request, as are `memory`, `disk` and `gpus`.
    pub cpu: Formula,
    pub memory: Formula,
    pub disk: Option<Formula>,
    pub gpus: Option<Formula>,
    /// No two replicas share a node.
    #[serde(default)]
    pub one_per_node: bool,
    /// Replicas are spread evenly over zones.
    #[serde(default)]
    pub spread_zones: bool,
    /// It runs on every node, whatever `replicas` says.
    #[serde(default)]
    pub daemonset: bool,
    /// Workloads with one pool get nodes of their own to buy. On a pasted cluster they may go anywhere.
    pub pool: Option<Name>,
}

/// Arithmetic with units, such as `ceil(series / 300k) * 2.5 GB`, or a bare number.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("type" = ["string", "number"])))]
pub struct Formula(pub(crate) String);

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FormulaText).map(Self)
    }
}

struct FormulaText;

impl Visitor<'_> for FormulaText {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a formula or a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<String, E> {
        Ok(text.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<String, E> {
        Ok(number.to_string())
    }
}

/// Read first, so that a newer file is refused for its version and not for its fields.
#[derive(Deserialize)]
#[serde(expecting = "a calculator")]
struct Versioned {
    version: u32,
}

impl Calculator {
    /// Reads a file, and proves its formulas on the default inputs.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, CalculatorError> {
        let error = |line: Option<usize>, cause: String| CalculatorError {
            place: line.map_or_else(|| name.to_owned(), |line| format!("{name}, line {line}")),
            cause,
        };
        if bytes.len() > MAX_CALCULATOR_SIZE {
            return Err(error(None, format!("a calculator may be at most {} KiB", MAX_CALCULATOR_SIZE >> 10)));
        }
        let json = nodefit_import::document_as_json(bytes)
            .map_err(|fault| error(fault.place.line.map(|line| line as usize), fault.message))?;
        let located = |fault: serde_json::Error| {
            let message = fault.to_string();
            error(Some(fault.line()), message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).into())
        };
        let Versioned { version } = serde_json::from_str(&json).map_err(located)?;
        if version != CALCULATOR_VERSION {
            return Err(error(
                None,
                format!("it has format version {version}, and this nodefit reads {CALCULATOR_VERSION}"),
            ));
        }
        let calculator: Self = serde_json::from_str(&json).map_err(located)?;
        let proof = calculator.evaluate(&Default::default());
        proof.map_err(|fault| CalculatorError { place: format!("{name}, {}", fault.place), ..fault })?;
        Ok(calculator)
    }
}
