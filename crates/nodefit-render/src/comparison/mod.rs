//! Two scenarios side by side: their answers, and everything that differs in what was asked.
//!
//! Each side is listed as named settings, and the two lists are compared. The structs are taken apart field by field,
//! so a new field does not compile until it is listed.

mod cluster;
mod figures;
mod scenario;
mod settings;
mod what_ifs;

use nodefit_core::{Scenario, Snapshot, Summary};
use serde::Serialize;

pub use self::cluster::cluster_differences;
pub use self::figures::{comparison, comparison_table};
pub use self::scenario::scenario_differences;
pub use self::what_ifs::{describe_edit, what_ifs};
use crate::{Page, Table};

/// One side of a comparison: a question and its answer.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub snapshot: &'a Snapshot,
    pub scenario: &'a Scenario,
    pub summary: &'a Summary,
}

/// A setting of the scenario, or a fact about the cluster, that is not the same on both sides. It is worded for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    pub setting: String,
    pub pinned: String,
    pub current: String,
}

/// The scenarios' differences, then the clusters'.
pub fn differences(pinned: Side<'_>, current: Side<'_>) -> Vec<Difference> {
    let mut differences = scenario_differences(pinned, current);
    differences.extend(cluster_differences(pinned.snapshot, current.snapshot));
    differences
}

pub fn differences_table(differences: &[Difference]) -> Table {
    let mut table = Table::new(&["Setting", "Pinned", "Current"]);
    for Difference { setting, pinned, current } in differences {
        table.row(vec![setting.clone(), pinned.clone(), current.clone()]);
    }
    table
}

/// [`comparison`], then what differs between the questions, then each side's headline and what-ifs.
pub fn full_comparison(pinned: Side<'_>, current: Side<'_>) -> Page {
    let mut page = comparison(pinned.summary, current.summary);
    let differences = differences(pinned, current);
    page.heading("What differs").table(differences_table(&differences));
    if differences.is_empty() {
        page.paragraph("Nothing: the scenarios and the clusters are the same.");
    }
    for (title, side) in [("Pinned", pinned), ("Current", current)] {
        page.heading(title).paragraph(&side.summary.headline).list(what_ifs(side.scenario, side.summary.platform));
    }
    page
}
