//! What a node's `status` cell says.

use super::cells::{Table, value};
use super::grid::Row;
use super::header::{self, Field};

#[derive(Clone, Copy, Default)]
pub(super) struct Status {
    pub is_cordoned: bool,
    pub is_down: bool,
}

const CORDONED: [&str; 7] = ["cordon", "disabled", "drain", "ineligible", "maintenance", "unschedulable", "noschedule"];
const DOWN: [&str; 16] = [
    "notready",
    "unready",
    "down",
    "off",
    "unhealthy",
    "unknown",
    "stopped",
    "retired",
    "inactive",
    "fail",
    "disconnected",
    "unreachable",
    "unavailable",
    "notresponding",
    "dead",
    "terminat",
];
const READY: [&str; 29] = [
    "ready",
    "up",
    "ok",
    "online",
    "active",
    "running",
    "healthy",
    "available",
    "connected",
    "schedulable",
    "eligible",
    "enabled",
    "true",
    "yes",
    "production",
    "prod",
    "live",
    "powered",
    "on",
    "in",
    "use",
    "service",
    "normal",
    "green",
    "good",
    "operational",
    "deployed",
    "uncordoned",
    "idle",
];

/// What all its status columns say. The error is a status that is not known, which may well mean that the node is not there.
pub(super) fn of_row<'a>(table: &Table, row: &'a Row) -> Result<Status, &'a str> {
    let mut all = Status::default();
    for (at, _) in table.grid.columns.iter().enumerate().filter(|(_, column)| column.field == Field::Status) {
        let status = read(value(row, at)).ok_or(value(row, at))?;
        all.is_cordoned |= status.is_cordoned;
        all.is_down |= status.is_down;
    }
    Ok(all)
}

fn read(cell: &str) -> Option<Status> {
    let words = header::words(cell);
    // Under a header such as `Ready`.
    match words.concat().as_str() {
        "false" | "no" | "n" | "0" => return Some(Status { is_down: true, ..Status::default() }),
        "y" | "1" => return Some(Status::default()),
        _ => {}
    }
    if words.iter().all(|word| READY.contains(&word.as_str())) {
        return (cell.is_empty() || !words.is_empty()).then(Status::default);
    }
    let joined = words.concat();
    let says = |parts: &[&str]| parts.iter().any(|part| joined.contains(part));
    let status = Status { is_cordoned: says(&CORDONED), is_down: says(&DOWN) };
    (status.is_cordoned || status.is_down).then_some(status)
}
