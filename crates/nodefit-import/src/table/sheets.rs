//! Chooses which of a workbook's sheets to read. Many lists have CPU and memory, and few of them are nodes.

use nodefit_core::INSTANCE_TYPE_LABEL;

use super::columns::{self, Grid};
use super::grid::{self, Separator};
use super::header::{self, Field};
use super::{LACKS_COLUMNS, read_grid, reading, skip_other_kind};
use crate::error::{ImportError, Result, quote};
use crate::output::{Output, Purpose};
use crate::parts::{Part, PartKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Nodes,
    Workloads,
    VirtualMachines,
    Prices,
    /// Not today's figures.
    Aside,
    /// A table of nodes and one of workloads.
    Both,
    Unsaid,
}

/// The first of these that a sheet's name has a word of is what it holds.
const NAMES: [(Content, &[&str]); 5] = [
    (Content::Aside, &["old", "archive", "retired", "decommissioned", "forecast", "planned", "future", "proposed"]),
    (Content::Prices, &["price", "prices", "pricing", "pricelist", "catalog", "catalogue", "skus", "types", "flavors"]),
    (Content::Nodes, &["node", "nodes", "host", "hosts", "servers", "workers", "hardware", "pools", "nodepools"]),
    (Content::VirtualMachines, &["vm", "vms", "virtual", "guests"]),
    (Content::Workloads, &["workload", "workloads", "services", "apps", "applications", "pods", "components", "jobs"]),
];

struct Sheet<'a> {
    name: &'a str,
    is_hidden: bool,
    grids: Vec<Grid>,
    /// A table with no header that is known.
    unknown: Option<Grid>,
}

pub(crate) fn read_workbook(parts: &[Part], output: &mut Output) -> Result<()> {
    let mut sheets = Vec::new();
    for part in parts {
        let text = String::from_utf8_lossy(part.bytes);
        let grids = columns::grids_in(grid::sheet_rows(&text), Separator::Comma, &output.choices.columns);
        let mut unknown = None;
        if grids.is_empty() {
            unknown = columns::unknown_grid(grid::sheet_rows(&text), Separator::Comma, &output.choices.columns);
        }
        sheets.push(Sheet { name: part.name, is_hidden: part.kind == PartKind::HiddenSheet, grids, unknown });
    }
    let wanted = if output.purpose == Purpose::Snapshot { Content::Nodes } else { Content::Workloads };
    let is_chosen = !output.choices.sheets.is_empty();
    let reasons = if is_chosen { as_chosen(&sheets, &output.choices.sheets)? } else { choose(&sheets, wanted) };

    let (mut used, mut left_out) = (Vec::new(), Vec::new());
    for (sheet, reason) in sheets.into_iter().zip(reasons) {
        let Some(reason) = reason else {
            used.push(sheet);
            continue;
        };
        let Some(grid) = sheet.grids.first().or(sheet.unknown.as_ref()) else { continue };
        output.sheet = Some(sheet.name.into());
        if !is_chosen && sheet.content() == wanted.opposite() {
            skip_other_kind(grid, output);
        } else {
            reading::record_unused(grid, reason, output);
            if !is_chosen {
                output.warn(None, "sheet-left-out", &format!("the table was left out, as {reason}"));
            }
        }
        left_out.push(format!("{} was left out, as {reason}", quote(sheet.name)));
    }
    output.sheet = None;
    if used.is_empty() {
        let message = match &left_out[..] {
            [] => "no sheet of this workbook has a table with columns for CPU and memory".into(),
            _ => format!("no sheet seems to list {}, so choose one: {}", wanted.noun(), left_out.join("; ")),
        };
        return Err(ImportError::new(message));
    }
    if used.len() > 1 && !is_chosen {
        report_several(&used, wanted, output);
    }
    for sheet in used {
        output.sheet = Some(sheet.name.into());
        let outcome = read_sheet(sheet, wanted, output);
        outcome.map_err(|error| ImportError { message: output.on_sheet(&error.message), ..error })?;
    }
    output.sheet = None;
    Ok(())
}

fn read_sheet(sheet: Sheet, wanted: Content, output: &mut Output) -> Result<()> {
    if let Some(grid) = &sheet.unknown {
        reading::record_unused(grid, LACKS_COLUMNS, output);
        return Err(grid.why_unknown());
    }
    if sheet.grids.is_empty() {
        return Err(ImportError::new("there is no table with columns for CPU and memory"));
    }
    let is_other_kind = |grid: &Grid| grid.holds_nodes() == Some(wanted != Content::Nodes);
    // The user chose this sheet, so a lone table is read whatever its header suggests.
    let has_own = !sheet.grids.iter().all(is_other_kind);
    for grid in sheet.grids {
        if has_own && is_other_kind(&grid) {
            skip_other_kind(&grid, output);
        } else {
            read_grid(grid, output)?;
        }
    }
    Ok(())
}

/// Two sheets of nodes may be two clusters, or two plans for one.
fn report_several(used: &[Sheet], wanted: Content, output: &mut Output) {
    let names: Vec<String> = used.iter().take(12).map(|sheet| quote(sheet.name)).collect();
    let message =
        format!("the sheets {} were all read as {}; choose the ones that are meant", names.join(", "), wanted.noun());
    if wanted == Content::Nodes && used.iter().any(|sheet| by_name(sheet.name) != Content::Nodes) {
        output.gap(None, "several-sheets", &message);
    } else {
        output.warn(None, "several-sheets", &message);
    }
}

/// For each sheet, why it is left out.
fn as_chosen(sheets: &[Sheet], chosen: &[String]) -> Result<Vec<Option<&'static str>>> {
    let is_named = |sheet: &Sheet, name: &String| sheet.name.trim().eq_ignore_ascii_case(name.trim());
    if let Some(absent) = chosen.iter().find(|name| !sheets.iter().any(|sheet| is_named(sheet, name))) {
        let names: Vec<String> = sheets.iter().take(30).map(|sheet| quote(sheet.name)).collect();
        return Err(ImportError::new(format!("there is no sheet {}; there are: {}", quote(absent), names.join(", "))));
    }
    let reason = |sheet| (!chosen.iter().any(|name| is_named(sheet, name))).then_some("it was not chosen");
    Ok(sheets.iter().map(reason).collect())
}

/// For each sheet, why it is left out.
fn choose(sheets: &[Sheet], wanted: Content) -> Vec<Option<&'static str>> {
    let visible = || sheets.iter().filter(|sheet| !sheet.is_hidden);
    let tables = visible().filter(|sheet| !sheet.grids.is_empty()).count();
    let certain: Vec<&Sheet> = visible().filter(|sheet| !sheet.grids.is_empty() && sheet.content() == wanted).collect();
    let first_unknown = visible().find(|sheet| sheet.unknown.is_some()).map(|sheet| sheet.name);
    let reason = |sheet: &Sheet| match sheet.content() {
        _ if sheet.is_hidden => Some("its sheet is hidden"),
        content if sheet.grids.is_empty() => {
            // Its columns are asked about, if it is the likeliest sheet.
            let is_likeliest = content == wanted || tables == 0 && first_unknown == Some(sheet.name);
            let is_asked = sheet.unknown.is_some() && is_likeliest && certain.is_empty();
            (!is_asked).then_some(LACKS_COLUMNS)
        }
        content if content == wanted => None,
        Content::Both => None,
        Content::Nodes => Some("it lists nodes"),
        Content::Workloads => Some("it lists workloads"),
        Content::VirtualMachines => Some("it seems to list virtual machines"),
        Content::Prices => Some("it seems to list prices"),
        Content::Aside => (tables > 1).then_some("its name says that it is not today's"),
        Content::Unsaid if certain.is_empty() || certain.iter().any(|other| other.has_headers_of(sheet)) => None,
        Content::Unsaid => Some("nothing says what it lists"),
    };
    sheets.iter().map(reason).collect()
}

fn by_name(name: &str) -> Content {
    // RVTools lists virtual machines on these, and hosts on vHost.
    if ["vInfo", "vCPU", "vMemory"].contains(&name.trim_start_matches("tab")) {
        return Content::VirtualMachines;
    }
    let words = header::words(name);
    let named = NAMES.iter().filter(|(_, known)| words.iter().any(|word| known.contains(&word.as_str())));
    let contents: Vec<Content> = named.map(|(content, _)| *content).collect();
    match contents[..] {
        // `Pods by node` may list either.
        [] | [Content::Nodes, .., Content::Workloads] => Content::Unsaid,
        [first, ..] => first,
    }
}

fn by_header(grid: &Grid) -> Content {
    let headers: Vec<String> = grid.columns.iter().map(|column| header::words(&column.header).concat()).collect();
    let has = |field| grid.position(&field).is_some();
    let is_counted = has(Field::Count) || has(Field::NodeCount);
    let is_priced =
        headers.iter().any(|header| ["price", "cost", "hour", "usd"].iter().any(|word| header.contains(word)));
    if headers.iter().any(|header| ["vm", "vmname", "virtualmachine", "guestos"].contains(&header.as_str())) {
        return Content::VirtualMachines;
    }
    match grid.holds_nodes() {
        Some(true) => Content::Nodes,
        Some(false) => Content::Workloads,
        None if is_counted => Content::Unsaid,
        None if is_priced || has(Field::Label(INSTANCE_TYPE_LABEL)) && !has(Field::Name) => Content::Prices,
        None => Content::Unsaid,
    }
}

impl Sheet<'_> {
    fn content(&self) -> Content {
        let mut contents = self.grids.iter().map(by_header);
        let first = contents.next().unwrap_or(Content::Unsaid);
        let by_header = if contents.all(|content| content == first) { first } else { Content::Unsaid };
        let has = |of_nodes| self.grids.iter().any(|grid| grid.holds_nodes() == Some(of_nodes));
        if has(true)
            && has(false)
            && matches!(by_name(self.name), Content::Nodes | Content::Workloads | Content::Unsaid)
        {
            return Content::Both;
        }
        match (by_name(self.name), by_header) {
            (Content::Unsaid, content)
            | (Content::Nodes | Content::Workloads, content @ (Content::Nodes | Content::Workloads)) => content,
            (content, _) => content,
        }
    }

    fn has_headers_of(&self, other: &Self) -> bool {
        let headers = |sheet: &Self| -> Vec<String> {
            sheet
                .grids
                .iter()
                .take(1)
                .flat_map(|grid| &grid.columns)
                .map(|column| column.header.to_lowercase())
                .collect()
        };
        headers(self) == headers(other)
    }
}

impl Content {
    fn opposite(self) -> Self {
        if self == Self::Nodes { Self::Workloads } else { Self::Nodes }
    }

    fn noun(self) -> &'static str {
        if self == Self::Nodes { "nodes" } else { "workloads" }
    }
}
