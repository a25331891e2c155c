//! A workbook's sheets, with what calamine does not tell of them: hidden rows, and formulas that were never worked out.

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::Event;

use super::sheet::Sheet;
use super::{Archive, Result, damaged, unpack};
use crate::limits::OBJECT_SIZE;
use crate::parts::{self, Part, PartKind};

pub(super) fn convert(bytes: &[u8], archive: &mut Archive) -> Result<Vec<u8>> {
    let mut room = OBJECT_SIZE.most;
    for index in 0..archive.len() {
        room -= unpack(archive.by_index(index).map_err(damaged)?, room, &OBJECT_SIZE)?.len() as u64;
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let index = part(archive, "xl/workbook.xml")?;
    // XlsxWriter stores 0 as every formula's value, and asks for all to be worked out when the file is opened.
    let has_stale_zeros = elements(&index, "calcPr", ["fullCalcOnLoad"])?.iter().any(|[flag]| is_true(flag));
    let ids = elements(&index, "sheet", ["name", "id"])?;
    let targets = elements(&part(archive, "xl/_rels/workbook.xml.rels")?, "Relationship", ["Id", "Target"])?;

    let (mut converted, mut room) = (parts::none(), OBJECT_SIZE.most);
    let sheets = workbook.sheets_metadata().to_vec();
    for about in sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let id = ids.iter().find(|[name, _]| *name == about.name).map(|[_, id]| id);
        let target = targets.iter().find(|[own, _]| Some(own) == id).ok_or_else(|| damaged("a sheet is missing"))?;
        let xml = part(archive, &format!("xl/{}", target[1].trim_start_matches('/').trim_start_matches("xl/")))?;
        // Many sheets may name one part.
        room = room.checked_sub(xml.len() as u64).ok_or_else(|| OBJECT_SIZE.refusal())?;
        let csv = Sheet::read(&mut workbook, &about.name, has_stale_zeros)?.to_csv(&hidden_rows(&xml)?)?;
        let kind = if about.visible == SheetVisible::Visible { PartKind::Sheet } else { PartKind::HiddenSheet };
        parts::add(&mut converted, Part { kind, name: &about.name, bytes: &csv });
        if OBJECT_SIZE.is_passed_by(converted.len()) {
            return Err(OBJECT_SIZE.refusal());
        }
    }
    Ok(converted)
}

fn part(archive: &mut Archive, path: &str) -> Result<Vec<u8>> {
    unpack(archive.by_name(path).map_err(damaged)?, OBJECT_SIZE.most, &OBJECT_SIZE)
}

/// Counted from 0. A filter hides rows in the same way.
fn hidden_rows(sheet: &[u8]) -> Result<BTreeSet<u32>> {
    let (mut hidden, mut number) = (BTreeSet::new(), 0_u32);
    for [stated, flag] in elements(sheet, "row", ["r", "hidden"])? {
        number = stated.parse().unwrap_or(number.saturating_add(1));
        if is_true(&flag) {
            hidden.insert(number.saturating_sub(1));
        }
    }
    Ok(hidden)
}

fn is_true(flag: &str) -> bool {
    matches!(flag, "1" | "true")
}

/// These attributes of each element of this name, with `""` for one that it lacks.
fn elements<const N: usize>(xml: &[u8], name: &str, keys: [&str; N]) -> Result<Vec<[String; N]>> {
    let (mut reader, mut found) = (quick_xml::Reader::from_reader(xml), Vec::new());
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(element) | Event::Empty(element) if element.local_name().as_ref() == name => {
                let mut values = [(); N].map(|()| String::new());
                for attribute in element.attributes().flatten() {
                    if let Some(at) = keys.iter().position(|key| attribute.key.local_name().as_ref() == *key) {
                        values[at] = quick_xml::escape::unescape(&attribute.value).map_err(damaged)?.into();
                    }
                }
                found.push(values);
            }
            Event::Eof => return Ok(found),
            _ => {}
        }
    }
}
