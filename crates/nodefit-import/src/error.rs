//! Errors and warnings, each with the place in the input that it is about.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{AddOn, ColumnQuestion};

pub(crate) type Result<T> = std::result::Result<T, ImportError>;

/// A place in the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The name the piece was given. Empty when the fault lies in no single piece.
    pub file: String,
    /// Counted from 1.
    pub line: Option<u32>,
}

/// Why the input could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportError {
    pub place: Place,
    pub message: String,
    /// Set when the piece is fine, but reading it takes an add-on that this importer was not given.
    pub add_on: Option<AddOn>,
    /// Set when mapping a table's column would get past it.
    pub question: Option<Box<ColumnQuestion>>,
}

/// Something that was read with a doubt, or left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportWarning {
    pub code: String,
    pub message: String,
    pub place: Place,
}

impl ImportError {
    /// An error about a whole piece. The importer fills in the piece's name.
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { place: Place::default(), message: message.into(), add_on: None, question: None }
    }

    pub(crate) fn at(line: u32, message: impl Into<String>) -> Self {
        Self { place: Place { file: String::new(), line: Some(line) }, ..Self::new(message) }
    }

    /// A converter's message, which may start with `line 12: `.
    pub(crate) fn from_converter(message: String) -> Self {
        let located = message.strip_prefix("line ").and_then(|rest| rest.split_once(": "));
        let located = located.and_then(|(line, cause)| Some(Self::at(line.parse().ok()?, cause)));
        located.unwrap_or_else(|| Self::new(message))
    }
}

impl Place {
    fn introduce(&self, message: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_str(), self.line) {
            ("", None) => f.write_str(message),
            ("", Some(line)) => write!(f, "line {line}: {message}"),
            (file, None) => write!(f, "{file}: {message}"),
            (file, Some(line)) => write!(f, "{file}, line {line}: {message}"),
        }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.introduce(&self.message, f)
    }
}

impl fmt::Display for ImportWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.introduce(&self.message, f)
    }
}

impl std::error::Error for ImportError {}

/// The start of some input, in quotes, short and plain enough to show in a message.
///
/// An error repeats input only in quotes, and has none inside them, which is how `--hide-names` finds it.
pub(crate) fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let shown: String = text
        .chars()
        .take(SHOWN)
        .map(|c| {
            if c.is_control() {
                ' '
            } else if c == '"' {
                '\''
            } else {
                c
            }
        })
        .collect();
    format!("\"{shown}{}\"", if text.chars().nth(SHOWN).is_some() { "..." } else { "" })
}
