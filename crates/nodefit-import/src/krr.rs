//! Robusta's KRR: its recommended requests, as its `json`, `yaml`, `csv` and `csv-raw` formats write them.

use nodefit_core::{CPU, MEMORY, Name, Recommendation, Recommender, parse_quantity};

use crate::ImportError;
use crate::error::{Result, quote};
use crate::format::{Format, Record, Section};
use crate::kubernetes::fields::required_name;
use crate::output::{Output, Purpose};
use crate::table::grid::{self, Row, Separator};

pub(crate) struct Krr;

impl Format for Krr {
    fn read_record(&mut self, record: Record, output: &mut Output) -> Result<bool> {
        let export = record.value;
        if output.purpose != Purpose::Snapshot || !export.get("scans").exists() || !export.get("strategy").exists() {
            return Ok(false);
        }
        for scan in export.get("scans").children() {
            let (object, requests) = (scan.get("object"), scan.get("recommended").get("requests"));
            let request = |resource| {
                let stated = requests.get(resource);
                amount(resource, if stated.has_children() { stated.get("value") } else { stated }.text(), scan.line())
            };
            output.add_recommendation(Recommendation {
                namespace: required_name(object, "namespace")?,
                workload: required_name(object, "name")?,
                container: required_name(object, "container")?,
                by: Recommender::Krr,
                cpu: request(CPU)?,
                memory: request(MEMORY)?,
            })?;
        }
        Ok(true)
    }

    fn read_text(&mut self, section: Section, output: &mut Output) -> Result<bool> {
        const OWN_HEADER: &str = "Old Pods";
        /// The header comes after no more than a few lines of log.
        const MOST_LINES_BEFORE: usize = 50;
        if output.purpose != Purpose::Snapshot
            || !section.text.lines().take(MOST_LINES_BEFORE).any(|it| it.contains(OWN_HEADER))
        {
            return Ok(false);
        }
        for separator in [Separator::Comma, Separator::Semicolon, Separator::Tab] {
            let mut rows = grid::rows(section, separator);
            if let Some(header) = rows.find(|row| row.filled().any(|cell| cell == OWN_HEADER)) {
                return read_table(&header, rows, output).map(|()| true);
            }
        }
        Err(ImportError::at(
            section.first_line,
            "KRR's own table cuts names short; run it with --formatter json or csv-raw",
        ))
    }
}

fn read_table(header: &Row, rows: impl Iterator<Item = Row>, output: &mut Output) -> Result<()> {
    let column = |names: &[&str]| {
        let found = names.iter().find_map(|name| header.cells.iter().position(|cell| cell == name));
        found.ok_or_else(|| ImportError::at(header.line, format!("KRR's table has no column {}", quote(names[0]))))
    };
    let [namespace, name, container] = [column(&["Namespace"])?, column(&["Name"])?, column(&["Container"])?];
    let cpu = column(&["CPU Requests Recommended", "CPU Requests"])?;
    let memory = column(&["Memory Requests Recommended", "Memory Requests"])?;
    let mut workload = <(Name, Name)>::default();
    for row in rows {
        // The `csv` format names a workload only in the row of its first container.
        if !row.cell(name).is_empty() {
            workload = (row.cell(namespace).into(), row.cell(name).into());
        }
        // There, a cell is `(-90m) 100m -> 10m`.
        let recommended =
            |column: usize| row.cell(column).rsplit("->").next().unwrap_or_default().trim().replace(',', ".");
        if row.cells.len() <= memory + 1 || workload.1.is_empty() {
            return Err(ImportError::at(row.line, "this row of KRR's table is cut short"));
        }
        output.add_recommendation(Recommendation {
            namespace: workload.0.clone(),
            workload: workload.1.clone(),
            container: row.cell(container).into(),
            by: Recommender::Krr,
            cpu: amount(CPU, &recommended(cpu), row.line)?,
            memory: amount(MEMORY, &recommended(memory), row.line)?,
        })?;
    }
    Ok(())
}

/// In cores or bytes. KRR writes `?` where it has too little history, and for a workload that has an autoscaler.
fn amount(resource: &str, text: &str, line: u32) -> Result<Option<i64>> {
    if ["", "?", "unset"].contains(&text) {
        return Ok(None);
    }
    parse_quantity(resource, text).map(Some).map_err(|error| ImportError::at(line, format!("{resource}: {error}")))
}
