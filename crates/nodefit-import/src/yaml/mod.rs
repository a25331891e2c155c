//! YAML, with memory bounded by a batch of list items and not by the file.
//!
//! libyaml pulls its input, while chunks are pushed to us. So a long `items` list is cut between items, by indentation,
//! and each batch is parsed as a document of its own.

mod document;
mod events;
mod number;
mod own_events;
mod parser;
mod prune;

pub use self::document::document_as_json;
pub(crate) use self::parser::{Dialect, Fault, parse};
use self::prune::Pruner;
use crate::error::Result;
use crate::format::{Record, Section};
use crate::shape::Shape;
use crate::tree::{Kind, Value};

/// Text gathered before a list's items are parsed.
const BATCH: usize = 128 << 10;

/// What the lines of one document have shown so far.
#[derive(Default)]
pub(crate) struct Outline {
    pub has_api_version: bool,
    /// The top-level `kind`, which kubectl prints after the items.
    pub kind: Option<String>,
    in_items: bool,
    item_indent: Option<usize>,
    /// Where in the text the latest item starts.
    last_item: usize,
    /// A later item may refer to an anchor, so the list has to be parsed in one go.
    has_anchor: bool,
    /// Set once the list has proved long.
    pruner: Option<Pruner>,
}

impl Outline {
    /// Notes a line that is not blank, at `offset` in the text. Returns whether a full batch of items ends before it.
    pub(crate) fn note(&mut self, content: &[u8], indent: usize, is_top_level: bool, offset: usize) -> bool {
        let is_item = matches!(content, [b'-'] | [b'-', b' ', ..]);
        let mut ends_batch = false;
        if self.in_items && is_item && *self.item_indent.get_or_insert(indent) == indent {
            self.last_item = offset;
            ends_batch = offset > BATCH && !self.has_anchor;
        } else if is_top_level && let Some((key, value)) = key_and_value(content) {
            self.in_items = key == b"items" && matches!(value, [] | [b'#', ..]);
            self.has_api_version |= key == b"apiVersion";
            if key == b"kind" {
                self.kind = Some(String::from_utf8_lossy(value).trim_matches(['"', '\'']).into());
            }
        }
        self.has_anchor |= memchr::memchr(b'&', content).is_some_and(|at| {
            let before = content[..at].trim_ascii_end();
            before.len() < at
                && (before == b"-" || key_and_value(before.trim_ascii()).is_some_and(|(_, v)| v.is_empty()))
        });
        ends_batch
    }

    /// The text that the next batch starts with, in place of the items already read.
    pub(crate) fn restart(&mut self, margin: usize, item: &'static Shape) -> Vec<u8> {
        let head = [" ".repeat(margin).as_bytes(), b"items:\n"].concat();
        self.last_item = head.len();
        self.pruner = Some(Pruner::new(item));
        head
    }

    /// The part of a line that the parser needs to see.
    pub(crate) fn prune<'a>(&mut self, line: &'a [u8], indent: usize) -> &'a [u8] {
        match &mut self.pruner {
            Some(pruner) if self.in_items => &line[..pruner.kept_length(line, indent)],
            _ => line,
        }
    }

    pub(crate) fn is_kubernetes(&self) -> bool {
        self.has_api_version || self.kind.is_some()
    }

    /// If the text stops inside kubectl's list, where its last item starts, since that one may be incomplete.
    pub(crate) fn cut_at(&self) -> Option<usize> {
        (self.in_items && self.kind.is_none() && self.has_api_version).then_some(self.last_item)
    }
}

/// Splits `key: value`, for a key without spaces.
pub(crate) fn key_and_value(content: &[u8]) -> Option<(&[u8], &[u8])> {
    let (key, rest) = content.split_at(memchr::memchr(b':', content)?);
    let key = key.strip_prefix(b"- ").unwrap_or(key).trim_ascii_end();
    let is_key = !key.is_empty() && !key.iter().any(u8::is_ascii_whitespace);
    (is_key && rest.get(1).is_none_or(u8::is_ascii_whitespace)).then(|| (key, rest[1..].trim_ascii()))
}

/// Hands over each record of the section, as [`Record`] describes. `list_kind` is the kind of its list, if known.
pub(crate) fn read(
    section: Section,
    list_kind: &str,
    emit: &mut dyn FnMut(Record) -> Result<()>,
) -> std::result::Result<(), Fault> {
    for document in parse(section, Dialect::Kubectl)? {
        emit_records(document.root(), list_kind, emit).map_err(Fault::Refused)?;
    }
    Ok(())
}

fn emit_records(root: Value, list_kind: &str, emit: &mut dyn FnMut(Record) -> Result<()>) -> Result<()> {
    let items = if root.kind() == Kind::List { root } else { root.get("items") };
    if items.kind() == Kind::List {
        items.children().try_for_each(|value| emit(Record { value, list_kind, is_item: true, is_in_shape: false }))?;
    }
    if root.kind() == Kind::Map {
        emit(Record { value: root, list_kind: "", is_item: false, is_in_shape: false })
    } else {
        Ok(())
    }
}
