//! How a user settles a column that its header leaves open.

use std::str::FromStr;

use nodefit_core::{DISK, GPU, POOL_LABEL, ZONE_LABEL};
use serde::{Deserialize, Serialize};

use super::header::{self, Amount, Field, Stage};
use super::unit::Unit;
use crate::error::{ImportError, quote};

/// Reads a table's column as if it had another header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnMapping {
    /// The header in the table. Case and punctuation do not matter. `column 3` is the third, whatever its header.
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
    let units = Some(Unit::usual_words(resource)).filter(|units| !units.is_empty()).unwrap_or(&[""]);
    let spell = |stage, unit| format!("{stage} {resource} {unit}").trim().to_owned();
    let spelled = stages.iter().flat_map(|stage| units.iter().map(move |unit| spell(*stage, *unit)));
    spelled.chain(["ignore".into()]).collect()
}

/// The meaning that gives this field, without its unit.
pub(super) fn spell(field: &Field) -> Option<String> {
    let word = match field {
        Field::Name | Field::NodeName | Field::WorkloadName => "name",
        Field::Count | Field::NodeCount | Field::Replicas => "count",
        Field::MaxReplicas => "max replicas",
        Field::Amount(amount) => {
            let resource = match amount.resource.as_str() {
                DISK => "disk",
                GPU => "gpu",
                other => other,
            };
            return Some(format!("{} {resource}", amount.stage.word()).trim().into());
        }
        Field::Label(POOL_LABEL) => "pool",
        Field::Label(ZONE_LABEL) => "zone",
        Field::Label(_) => "instance type",
        Field::Labels => "labels",
        Field::Taints => "taints",
        Field::Tolerations => "tolerations",
        Field::Status => "status",
        Field::Platform => "platform",
        Field::Namespace => "namespace",
        Field::Priority => "priority",
        Field::Kind => "kind",
        Field::OnePerNode => "one per node",
        Field::Ignored => "ignore",
        Field::Unclear(_) | Field::Unknown => return None,
    };
    Some(word.into())
}

/// The units that a column of this meaning can be given.
pub(super) fn units(amount: &Amount) -> Vec<String> {
    let mut units = Unit::usual_words(&amount.resource).to_vec();
    if matches!(amount.stage, Stage::Reserved | Stage::Used | Stage::Free) {
        units.extend(["%", "fraction"]);
    }
    units.into_iter().map(Into::into).collect()
}

/// What a column of nodes, or of workloads, can mean.
pub(super) fn all_meanings(of_nodes: bool) -> Vec<String> {
    let mut meanings: Vec<String> = ["name", "count", "cpu", "memory", "disk", "gpu"].map(Into::into).into();
    let (stages, others): (&[&str], &[&str]) = if of_nodes {
        (&["allocatable", "reserved", "used", "free"], &["pods", "used pods", "taints", "status", "platform"])
    } else {
        (&["limit"], &["max replicas", "tolerations", "namespace", "priority", "kind", "one per node"])
    };
    for stage in stages {
        meanings.extend(["cpu", "memory", "disk", "gpu"].map(|resource| format!("{stage} {resource}")));
    }
    meanings
        .extend(others.iter().chain(&["pool", "zone", "instance type", "labels", "ignore"]).map(|&word| word.into()));
    meanings
}

pub(super) fn ask(line: u32, message: String, headers: Vec<String>, meanings: Vec<String>) -> ImportError {
    ImportError { question: Some(Box::new(ColumnQuestion { headers, meanings })), ..ImportError::at(line, message) }
}
