//! Flags that take the workloads from a vendor's calculator.

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use nodefit_calculator::{Calculation, Calculator, MAX_CALCULATOR_SIZE};
use nodefit_core::{Name, Scenario};

use crate::input::Source;
use crate::values;

#[derive(Args)]
#[command(next_help_heading = "Calculator")]
pub(crate) struct CalculatorFlags {
    /// A calculator file, whose formulas give the workloads
    #[arg(long, value_name = "FILE", conflicts_with_all = ["workload", "resize", "pending"])]
    calculator: Option<PathBuf>,
    /// One of its inputs, in place of the default; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::label, requires = "calculator")]
    input: Vec<(Name, Name)>,
}

impl CalculatorFlags {
    pub(crate) fn apply(&self, scenario: &mut Scenario) -> Result<Option<Calculation>> {
        let Some(path) = &self.calculator else { return Ok(None) };
        let (Source { name, reader, .. }, mut bytes) = (Source::open(path)?, Vec::new());
        let read = reader.take(MAX_CALCULATOR_SIZE as u64 + 1).read_to_end(&mut bytes);
        read.with_context(|| format!("cannot read {name}"))?;
        self.input.iter().for_each(|(name, value)| scenario.inputs.insert(name.clone(), value.clone()));
        Ok(Some(Calculator::read(&name, &bytes)?.apply_to(scenario)?))
    }
}
