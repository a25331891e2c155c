//! Builds trees from saphyr's YAML events, resolving aliases and merge keys within limits.

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::error::{ImportError, Result};
use crate::format::Section;
use crate::limits;
use crate::tree::{Entry, Kind, Span, Tree, TreeBuilder};

pub(crate) enum Fault {
    /// The text is not YAML. It may still be something else.
    Syntax(ImportError),
    Refused(ImportError),
}

/// Each document of the section.
pub(super) fn parse(section: Section) -> std::result::Result<Vec<Tree>, Fault> {
    let line_of = |line: usize| section.first_line.saturating_add(line.saturating_sub(1) as u32);
    // saphyr scans a whole flow collection before its first event, so values are also estimated beforehand.
    if limits::OBJECT_VALUES.is_passed_by(section.text.len()) {
        let marks = section.text.bytes().filter(|byte| b",:[]{}\"'&*!?#".contains(byte)).count();
        limits::OBJECT_VALUES.check(marks, section.first_line).map_err(Fault::Refused)?;
    }
    let (mut documents, mut builder) = (Vec::new(), Builder::default());
    for event in Parser::new_from_str(section.text) {
        let (event, span) = event.map_err(|error| {
            let (line, message) = (line_of(error.marker().line()), error.info());
            if message.contains("recursion limit") {
                Fault::Refused(ImportError::at(line, limits::NESTING.refusal()))
            } else if message.contains("unknown anchor") {
                let advice =
                    "in a long list, anchors must start within the first items; `yq 'explode(.)'` removes them";
                Fault::Syntax(ImportError::at(line, format!("this YAML alias has no anchor ({advice})")))
            } else {
                Fault::Syntax(ImportError::at(line, format!("this is not valid YAML: {message}")))
            }
        })?;
        if event == Event::DocumentEnd {
            documents.push(std::mem::take(&mut builder.tree).finish());
            builder.anchors.clear();
        } else {
            builder.add(event, line_of(span.start.line())).map_err(Fault::Refused)?;
        }
    }
    Ok(documents)
}

#[derive(Default)]
struct Builder {
    tree: TreeBuilder,
    open: Vec<Open>,
    /// The key that was read, and its line, while its value is awaited.
    key: Option<(Span, u32)>,
    anchors: FxHashMap<usize, Vec<Entry>>,
    copied: usize,
}

struct Open {
    index: usize,
    anchor: usize,
    has_merge_key: bool,
}

impl Builder {
    fn add(&mut self, event: Event, line: u32) -> Result<()> {
        limits::OBJECT_VALUES.check(self.tree.entries.len(), line)?;
        match event {
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                let kind = if is_null { Kind::Null } else { Kind::Scalar };
                let text = self.tree.store(text.as_bytes());
                let entry = Entry { kind, line, key: Span::default(), text, size: 1 };
                if anchor != 0 {
                    self.anchors.insert(anchor, vec![entry]);
                }
                self.place(&[entry], line)
            }
            Event::Alias(anchor) => {
                let entries = self.anchors.get(&anchor).cloned();
                let entries = entries.ok_or_else(|| ImportError::at(line, "this YAML alias refers to itself"))?;
                self.count_copies(&entries, line)?;
                limits::NESTING.check(self.open.len() + depth(&entries), line)?;
                self.place(&entries, line)
            }
            Event::SequenceStart(anchor, _) => self.start(Kind::List, anchor, line),
            Event::MappingStart(anchor, _) => self.start(Kind::Map, anchor, line),
            Event::SequenceEnd | Event::MappingEnd => self.end(line),
            _ => Ok(()),
        }
    }

    /// Adds a value with its descendants, or takes it as the key that a map awaits.
    fn place(&mut self, entries: &[Entry], line: u32) -> Result<()> {
        let parent = self.open.last_mut().filter(|open| self.tree.entries[open.index].kind == Kind::Map);
        if let (Some(parent), None) = (parent, self.key) {
            if matches!(entries[0].kind, Kind::List | Kind::Map) {
                let message =
                    "a key must be plain text; if this is a Helm template, give the output of `helm template`";
                return Err(ImportError::at(line, message));
            }
            parent.has_merge_key |= self.tree.text[entries[0].text.range()] == *b"<<";
            self.key = Some((entries[0].text, line));
            return Ok(());
        }
        let (key, line) = self.key.take().unwrap_or((Span::default(), line));
        self.tree.entries.push(Entry { key, line, ..entries[0] });
        self.tree.entries.extend_from_slice(&entries[1..]);
        Ok(())
    }

    fn start(&mut self, kind: Kind, anchor: usize, line: u32) -> Result<()> {
        let index = self.tree.entries.len();
        self.place(&[Entry { kind, line, key: Span::default(), text: Span::default(), size: 1 }], line)?;
        self.open.push(Open { index, anchor, has_merge_key: false });
        limits::NESTING.check(self.open.len(), line)
    }

    fn end(&mut self, line: u32) -> Result<()> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        if open.has_merge_key {
            self.merge(open.index);
        }
        self.tree.close(open.index);
        if open.anchor != 0 {
            let entries = self.tree.entries[open.index..].to_vec();
            self.count_copies(&entries, line)?;
            self.anchors.insert(open.anchor, entries);
        }
        Ok(())
    }

    /// Replaces the map's `<<` members by those of their members that it does not have itself.
    fn merge(&mut self, index: usize) {
        let TreeBuilder { entries, text, .. } = &mut self.tree;
        let members = entries.split_off(index + 1);
        let key = |member: &[Entry]| &text[member[0].key.range()];
        let mut keys = FxHashSet::default();
        for member in siblings(&members).filter(|member| key(member) != b"<<") {
            keys.insert(key(member));
            entries.extend_from_slice(member);
        }
        for merged in siblings(&members).filter(|member| key(member) == b"<<") {
            for map in siblings(if merged[0].kind == Kind::List { &merged[1..] } else { merged }) {
                for member in siblings(&map[1..]).filter(|member| keys.insert(key(member))) {
                    entries.extend_from_slice(member);
                }
            }
        }
    }

    /// Long texts count as several values, since readers copy them again.
    fn count_copies(&mut self, entries: &[Entry], line: u32) -> Result<()> {
        let weight = |entry: &Entry| 1 + (entry.key.range().len() + entry.text.range().len()) / 128;
        self.copied = entries.iter().map(weight).fold(self.copied, usize::saturating_add);
        limits::YAML_ALIASES.check(self.copied, line)
    }
}

fn siblings(mut entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    std::iter::from_fn(move || entries.split_off(..entries.first()?.size as usize))
}

fn depth(value: &[Entry]) -> usize {
    siblings(&value[1..]).map(|child| depth(child) + 1).max().unwrap_or(0)
}
