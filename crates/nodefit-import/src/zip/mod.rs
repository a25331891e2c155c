//! The `xlsx` add-on: a zip archive to its parts. A workbook gives its sheets, and any other archive its files.

mod sheet;
mod workbook;

use std::io::{Cursor, Read};

use ::zip::ZipArchive;

use crate::limits::{ARCHIVE_SIZE, DECOMPRESSION, DECOMPRESSION_GRACE, Limit};
use crate::parts::{self, Part, PartKind};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;
type Result<T> = std::result::Result<T, String>;

/// Converts a workbook or an archive of files to what the importer reads.
pub fn convert(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut paths = Vec::new();
    for index in 0..archive.len() {
        paths.push(archive.by_index_raw(index).map_err(damaged)?.name().map_err(damaged)?.into_owned());
    }
    // Office's and OpenDocument's files are zip archives too.
    if paths.iter().any(|path| matches!(path.as_str(), "[Content_Types].xml" | "mimetype") || path.starts_with("xl/")) {
        return workbook::convert(bytes, &mut archive);
    }
    let (mut converted, mut unpacked) = (parts::none(), 0);
    let by_ratio = DECOMPRESSION_GRACE.max(bytes.len() as u64 * DECOMPRESSION.most);
    let (most, limit) =
        if by_ratio < ARCHIVE_SIZE.most { (by_ratio, DECOMPRESSION) } else { (ARCHIVE_SIZE.most, ARCHIVE_SIZE) };
    for path in crate::files_to_read(&paths) {
        let content = unpack(archive.by_name(path).map_err(damaged)?, most - unpacked, &limit)?;
        unpacked += content.len() as u64;
        parts::add(&mut converted, Part { kind: PartKind::File, name: path, bytes: &content });
    }
    Ok(converted)
}

/// Sizes in the archive's directory can lie, so a file is measured as it is unpacked.
fn unpack(file: impl Read, room: u64, limit: &Limit) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    file.take(room + 1).read_to_end(&mut content).map_err(damaged)?;
    if content.len() as u64 > room { Err(limit.refusal()) } else { Ok(content) }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("this is not an xlsx workbook or a zip archive that can be read ({error}); save it as xlsx or CSV")
}
