//! Builds trees from YAML events, resolving aliases and merge keys within limits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{Event, Next, Parser};
use super::{number, own_events};
use crate::error::{ImportError, Result};
use crate::format::Section;
use crate::limits;
use crate::tree::{Entry, Kind, Span, Tree, TreeBuilder};

pub(crate) enum Fault {
    /// The text is not YAML. It may still be something else.
    Syntax(ImportError),
    Refused(ImportError),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Numbers are YAML 1.1's, and a merge key overrides the keys before it.
    #[default]
    Kubectl,
    /// For nodefit's own files, in YAML 1.2: scalars stay as they are written, and a map's own keys always win.
    Own,
}

/// Each document of the section.
pub(crate) fn parse(section: Section, dialect: Dialect) -> std::result::Result<Vec<Tree>, Fault> {
    // A fault at the very end is marked on the line after the last.
    let last_line = section.text.trim_end().matches('\n').count() as u64;
    let line_of = |line: u64| section.first_line.saturating_add(line.min(last_line) as u32);
    let (mut documents, mut builder) = (Vec::new(), Builder { dialect, ..Builder::default() });
    let mut take = |next: Next| {
        let (event, line) = next.map_err(|error| {
            Fault::Syntax(ImportError::at(line_of(error.line), format!("this is not valid YAML: {}", error.problem)))
        })?;
        match event {
            Event::DocumentEnd => {
                documents.push(std::mem::take(&mut builder.tree).finish());
                builder.anchors.clear();
            }
            Event::Alias(anchor) if !builder.knows(anchor) => {
                let message = "this YAML alias has no anchor (in a long list, anchors must start within the first \
                               items; `yq 'explode(.)'` removes them)";
                return Err(Fault::Syntax(ImportError::at(line_of(line), message)));
            }
            event => builder.add(event, line_of(line)).map_err(Fault::Refused)?,
        }
        Ok(())
    };
    if dialect == Dialect::Own {
        // That parser scans a whole flow collection before its first event, so the values are estimated beforehand.
        if limits::OBJECT_VALUES.is_passed_by(section.text.len()) {
            let marks = section.text.bytes().filter(|byte| b",:[]{}\"'&*!?#".contains(byte)).count();
            limits::OBJECT_VALUES.check(marks, section.first_line).map_err(Fault::Refused)?;
        }
        own_events::each(section.text, &mut take)?;
        return Ok(documents);
    }
    let mut parser = Parser::new(section.text);
    loop {
        match parser.next() {
            Ok((Event::StreamEnd, _)) => return Ok(documents),
            next => take(next)?,
        }
    }
}

#[derive(Default)]
struct Builder {
    dialect: Dialect,
    tree: TreeBuilder,
    open: Vec<Open>,
    /// The key that was read, and its line, while its value is awaited.
    key: Option<(Span, u32)>,
    anchors: FxHashMap<Vec<u8>, Vec<Entry>>,
    copied: usize,
}

struct Open {
    index: usize,
    anchor: Vec<u8>,
    has_merge_key: bool,
}

impl Builder {
    fn knows(&self, anchor: &[u8]) -> bool {
        self.anchors.contains_key(anchor) || self.open.iter().any(|open| open.anchor == anchor)
    }

    fn add(&mut self, event: Event, line: u32) -> Result<()> {
        limits::OBJECT_VALUES.check(self.tree.entries.len(), line)?;
        match event {
            Event::Scalar { text, is_plain, tag, anchor } => {
                let is_resolved = is_plain && !tag.ends_with(b":str");
                let is_null = is_resolved && matches!(text, b"" | b"~" | b"null" | b"Null" | b"NULL");
                let kind = if is_null { Kind::Null } else { Kind::Scalar };
                let number = (is_resolved && self.dialect == Dialect::Kubectl).then(|| number::in_decimal(text));
                let text = self.tree.store(number.flatten().as_ref().map_or(text, |number| number.as_bytes()));
                let entry = Entry { kind, line, key: Span::default(), text, size: 1 };
                if !anchor.is_empty() {
                    self.anchors.insert(anchor.to_vec(), vec![entry]);
                }
                self.place(&[entry], line)
            }
            Event::Alias(anchor) => {
                let entries = self.anchors.get(anchor).cloned();
                let entries = entries.ok_or_else(|| ImportError::at(line, "this YAML alias refers to itself"))?;
                self.count_copies(&entries, line)?;
                limits::NESTING.check(self.open.len() + depth(&entries), line)?;
                self.place(&entries, line)
            }
            Event::ListStart(anchor) => self.start(Kind::List, anchor, line),
            Event::MapStart(anchor) => self.start(Kind::Map, anchor, line),
            Event::End => self.end(line),
            Event::DocumentEnd | Event::StreamEnd | Event::Other => Ok(()),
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

    fn start(&mut self, kind: Kind, anchor: &[u8], line: u32) -> Result<()> {
        let index = self.tree.entries.len();
        self.place(&[Entry { kind, line, key: Span::default(), text: Span::default(), size: 1 }], line)?;
        self.open.push(Open { index, anchor: anchor.to_vec(), has_merge_key: false });
        limits::NESTING.check(self.open.len(), line)
    }

    fn end(&mut self, line: u32) -> Result<()> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        if open.has_merge_key {
            self.merge(open.index);
        }
        self.tree.close(open.index);
        if !open.anchor.is_empty() {
            let entries = self.tree.entries[open.index..].to_vec();
            self.count_copies(&entries, line)?;
            self.anchors.insert(open.anchor, entries);
        }
        Ok(())
    }

    /// Replaces the map's `<<` members by their own members. Of the maps in one list, the first wins.
    fn merge(&mut self, index: usize) {
        let TreeBuilder { entries, text, .. } = &mut self.tree;
        let members = entries.split_off(index + 1);
        let key = |member: &[Entry]| &text[member[0].key.range()];
        let mut strongest_first: Vec<_> = siblings(&members).collect();
        match self.dialect {
            Dialect::Kubectl => strongest_first.reverse(),
            Dialect::Own => strongest_first.sort_by_key(|member| key(member) == b"<<"),
        }
        let mut keys = FxHashSet::default();
        for member in strongest_first {
            if key(member) != b"<<" {
                if keys.insert(key(member)) || self.dialect == Dialect::Own {
                    entries.extend_from_slice(member);
                }
                continue;
            }
            for map in siblings(if member[0].kind == Kind::List { &member[1..] } else { member }) {
                for merged in siblings(&map[1..]).filter(|merged| keys.insert(key(merged))) {
                    entries.extend_from_slice(merged);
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
