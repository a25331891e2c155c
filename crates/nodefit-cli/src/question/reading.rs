//! Flags that say how to read the workloads' files.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use nodefit_import::{Imported, Importer};

use super::TableFlags;
use crate::document;

#[derive(Args)]
#[command(next_help_heading = "Tables")]
pub(crate) struct ReadingFlags {
    #[command(flatten)]
    pub(crate) tables: TableFlags,
    /// A workbook's sheet that lists the workloads; repeatable [default: nodefit chooses]
    #[arg(long, value_name = "NAME", requires = "workload")]
    workload_sheet: Vec<String>,

    /// A variable of a Nomad job; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable, requires = "workload", help_heading = "Nomad jobs")]
    var: Vec<(String, String)>,
    /// A file of such variables, in HCL or JSON; repeatable
    #[arg(long, value_name = "FILE", requires = "workload", help_heading = "Nomad jobs")]
    var_file: Vec<PathBuf>,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}

impl ReadingFlags {
    pub(crate) fn read_workloads(&self, paths: &[PathBuf]) -> Result<Imported> {
        let mut choices = self.tables.choices(&self.workload_sheet);
        choices.variables.clone_from(&self.var);
        for path in &self.var_file {
            let (name, bytes) = document::read_whole(path)?;
            choices.variable_files.push((name, String::from_utf8_lossy(&bytes).into_owned()));
        }
        self.tables.import(Importer::for_workloads().with_choices(choices), paths, "--workload-sheet")
    }
}
