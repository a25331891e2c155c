//! How a user settles a column that its header leaves open.

use std::str::FromStr;

use nodefit_core::{CPU, MEMORY, is_size};
use serde::{Deserialize, Serialize};

use super::header::{self, Field};
use crate::error::{ImportError, quote};

/// Reads a table's column as if it had another header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnMapping {
    /// The header in the table. Case and punctuation do not matter.
    pub header: String,
    /// A header that nodefit knows, such as `memory GiB`, `reserved cpu millicores`, `count` or `ignore`.
    pub meaning: String,
}

/// The mappings that would get past an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnQuestion {
    /// The columns in doubt.
    pub headers: Vec<String>,
    /// What one of them may mean, likeliest first.
    pub meanings: Vec<String>,
}

impl FromStr for ColumnMapping {
    type Err = String;

    /// Reads `HEADER=MEANING`.
    fn from_str(text: &str) -> Result<Self, String> {
        let (header, meaning) = text.rsplit_once('=').ok_or("write it as HEADER=MEANING, like \"RAM=memory GiB\"")?;
        if matches!(header::field(meaning), Field::Unknown | Field::Unclear(_)) {
            let examples = "name, count, cpu cores, memory GiB, reserved cpu millicores, used memory MiB or ignore";
            return Err(format!("{} is not a meaning; write one like {examples}", quote(meaning)));
        }
        Ok(Self { header: header.trim().into(), meaning: meaning.trim().into() })
    }
}

/// The meaning given to a header, the latest mapping first.
pub(super) fn meaning_of<'a>(header: &str, mappings: &'a [ColumnMapping]) -> Option<&'a str> {
    let key = |header: &str| header::words(header).concat();
    let is_same = |mapping: &&ColumnMapping| {
        mapping.header == header || !key(header).is_empty() && key(&mapping.header) == key(header)
    };
    mappings.iter().rev().find(is_same).map(|mapping| mapping.meaning.as_str())
}

/// Each way to spell a resource's column at these stages, with each of its units.
pub(super) fn meanings(resource: &str, stages: &[&str]) -> Vec<String> {
    let units: &[&str] = match resource {
        CPU => &["cores", "millicores", "MHz"],
        _ if resource == MEMORY || is_size(resource) => &["GiB", "MiB", "GB", "MB", "KiB", "TiB", "bytes"],
        _ => &[""],
    };
    let spell = |stage, unit| format!("{stage} {resource} {unit}").trim().to_owned();
    let spelled = stages.iter().flat_map(|stage| units.iter().map(move |unit| spell(*stage, *unit)));
    spelled.chain(["ignore".into()]).collect()
}

pub(super) fn ask(line: u32, message: String, headers: Vec<String>, meanings: Vec<String>) -> ImportError {
    ImportError { question: Some(Box::new(ColumnQuestion { headers, meanings })), ..ImportError::at(line, message) }
}
