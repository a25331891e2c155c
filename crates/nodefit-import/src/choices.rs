//! What the user says about input that can be read in more than one way.

use serde::{Deserialize, Serialize};

use crate::ColumnMapping;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Choices {
    pub columns: Vec<ColumnMapping>,
    /// The sheets of a workbook to read. With none, nodefit chooses.
    pub sheets: Vec<String>,
    /// Of two about one row, the later counts.
    pub rows: Vec<RowChoice>,
    /// A Nomad job's variables, each with its name, as for `nomad job run -var`.
    pub variables: Vec<(String, String)>,
    /// The name and the text of each file of them, as for `-var-file`.
    pub variable_files: Vec<(String, String)>,
}

/// Uses a table's row or leaves it out, whatever nodefit would do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RowChoice {
    /// A sheet's name, or the end of a file's. Absent for every table.
    #[serde(default)]
    pub table: Option<String>,
    /// The row of a sheet or the line of a text, counted from 1.
    pub line: u32,
    pub used: bool,
}

impl RowChoice {
    #[doc(hidden)]
    pub fn is_about(&self, file: &str, sheet: Option<&str>) -> bool {
        let Some(name) = &self.table else { return true };
        let is_file = file.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', '\\']));
        is_file || sheet.is_some_and(|sheet| sheet.eq_ignore_ascii_case(name))
    }
}
