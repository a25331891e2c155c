//! An Excel workbook to CSV: the visible sheets, one after another.

use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};

use crate::limits::OBJECT_SIZE;

/// Cells further right are notes, and would pad every row.
const COLUMNS: u32 = 256;

/// Converts a workbook to CSV that the importer reads.
pub fn convert(bytes: &[u8]) -> Result<Vec<u8>, String> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut csv = Vec::new();
    let sheets = workbook.sheets_metadata().to_vec();
    for sheet in
        sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet)
    {
        // Cell by cell, since one far-off cell would make a whole range huge.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let mut rows: Vec<(u32, Vec<String>)> = Vec::new();
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let ((row, column), text) = (cell.get_position(), text(cell.get_value().clone().into()));
            if column >= COLUMNS || text.is_empty() {
                continue;
            }
            if rows.last().is_none_or(|(last, _)| *last != row) {
                rows.push((row, Vec::new()));
            }
            if let Some((_, cells)) = rows.last_mut() {
                cells.resize(cells.len().max(column as usize + 1), String::new());
                cells[column as usize] = text;
            }
        }
        write_sheet(&rows, &mut csv)?;
    }
    Ok(csv)
}

fn text(value: Data) -> String {
    match value {
        // A fourth decimal shows that the point is not a thousands separator.
        Data::Float(number) if number.fract() != 0.0 => format!("{number:.6}"),
        other => other.to_string().replace(['\r', '\n'], " "),
    }
}

/// Keeps empty rows, so that on the first sheet a line's number is its row's. A fence ends the sheet.
fn write_sheet(rows: &[(u32, Vec<String>)], csv: &mut Vec<u8>) -> Result<(), String> {
    let width = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    let mut next = 0;
    for (row, cells) in rows {
        csv.resize(csv.len() + row.saturating_sub(next).min(1 << 20) as usize, b'\n');
        next = row.saturating_add(1);
        let quoted = (0..width)
            .map(|at| format!("\"{}\"", cells.get(at).map_or(String::new(), |cell| cell.replace('"', "\"\""))));
        csv.extend(quoted.collect::<Vec<_>>().join(",").bytes().chain([b'\n']));
        if OBJECT_SIZE.is_passed_by(csv.len()) {
            return Err(OBJECT_SIZE.refusal());
        }
    }
    csv.extend(b"```\n");
    Ok(())
}

/// Sizes in the archive's directory can lie, so the parts are unpacked to be measured.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = OBJECT_SIZE.most;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(|| OBJECT_SIZE.refusal())?;
    }
    Ok(())
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("this is not an xlsx workbook that can be read ({error}); save it as xlsx or CSV")
}
