//! Text to rows of cells, whichever way they are separated.

use super::{HIDDEN_ROW, number};
use crate::format::Section;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Separator {
    Tab,
    Semicolon,
    Comma,
    /// A Markdown table, or one drawn in a terminal.
    Bar,
    /// Columns lined up with two or more spaces.
    Spaces,
}

pub(super) const SEPARATORS: [Separator; 5] =
    [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Bar, Separator::Spaces];

const BARS: [char; 2] = ['|', '│'];

pub(crate) struct Row {
    pub line: u32,
    pub cells: Vec<String>,
    pub is_hidden: bool,
    pub is_bold: bool,
}

impl Row {
    /// A cell's text, and `""` past the row's end.
    pub(crate) fn cell(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", String::as_str)
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// The rows that hold something, without rules such as `|---|---|`.
pub(crate) fn rows<'a>(section: Section<'a>, separator: Separator) -> impl Iterator<Item = Row> + 'a {
    let by_line = |split: fn(&str) -> Vec<String>| -> Box<dyn Iterator<Item = Row>> {
        Box::new(section.lines().map(move |(line, text)| Row {
            line,
            cells: split(text.trim()),
            is_hidden: false,
            is_bold: text.contains("**"),
        }))
    };
    let rows = match separator {
        Separator::Tab => delimited(section, b'\t'),
        Separator::Semicolon => delimited(section, b';'),
        Separator::Comma => delimited(section, b','),
        Separator::Bar => by_line(between_bars),
        Separator::Spaces => by_line(|text| text.split("  ").map(clean).filter(|cell| !cell.is_empty()).collect()),
    };
    let is_rule = |cell: &str| cell.chars().all(|c| matches!(c, '-' | ':' | '=' | '+' | ' ' | '─'..='╿'));
    rows.filter(move |row| !row.filled().all(is_rule))
}

/// The rows of a sheet as the `xlsx` add-on writes it.
pub(super) fn sheet_rows(text: &str) -> impl Iterator<Item = Row> {
    let rows = rows(Section { text, first_line: 1 }, Separator::Comma).map(|mut row| {
        row.is_hidden = row.cells.remove(0) == HIDDEN_ROW;
        row
    });
    rows.filter(|row| row.filled().next().is_some())
}

fn delimited<'a>(section: Section<'a>, delimiter: u8) -> Box<dyn Iterator<Item = Row> + 'a> {
    let text = section.text.as_bytes();
    let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
    Box::new(reader.into_byte_records().flatten().map(move |record| {
        // The reader's position is before any blank lines that it passed over.
        let (start, line) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        let blank_lines = text.iter().skip(start).take_while(|&&byte| byte == b'\n').count();
        Row {
            line: section.first_line.saturating_add((line + blank_lines - 1) as u32),
            cells: record.iter().map(|cell| clean(&String::from_utf8_lossy(cell))).collect(),
            is_hidden: false,
            is_bold: false,
        }
    }))
}

fn between_bars(text: &str) -> Vec<String> {
    let text = text.strip_prefix(BARS).unwrap_or(text);
    let text = text.strip_suffix(BARS).unwrap_or(text).replace("\\|", "\0");
    text.split(BARS).map(|cell| clean(cell.trim().trim_matches(['*', '`'])).replace('\0', "|")).collect()
}

/// Drops padding, quotes that padding hid from the CSV reader, and the marks that make a spreadsheet keep text as text.
fn clean(cell: &str) -> String {
    let cell = cell.trim();
    let cell = cell.strip_prefix('=').filter(|rest| rest.starts_with('"')).unwrap_or(cell);
    let unquoted = |(open, close)| cell.strip_prefix::<char>(open)?.strip_suffix::<char>(close);
    let cell = [('"', '"'), ('“', '”'), ('\'', '\'')].into_iter().find_map(unquoted).unwrap_or(cell);
    let cell = cell.strip_prefix('\'').unwrap_or(cell).trim();
    number::without_exponent(cell).unwrap_or_else(|| cell.to_owned())
}
