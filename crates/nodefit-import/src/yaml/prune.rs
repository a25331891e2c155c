//! Drops unwanted values from a long list by their indentation alone, before the far slower parser sees them.
//!
//! Only plain block style is pruned. Under anything else, every line is kept.

use super::key_and_value;
use crate::shape::Shape;

pub(super) struct Pruner {
    item: &'static Shape,
    /// The keys that enclose the current line, outermost first.
    path: Vec<Key>,
}

struct Key {
    column: usize,
    /// `None` if its value is dropped.
    shape: Option<&'static Shape>,
    has_member: bool,
}

impl Pruner {
    pub(super) fn new(item: &'static Shape) -> Self {
        Self { item, path: Vec::new() }
    }

    /// How much of the start of a line of the list to keep: all of it, only its key, or nothing.
    pub(super) fn kept_length(&mut self, line: &[u8], indent: usize) -> usize {
        let content = line[indent..].trim_ascii_end();
        if content.starts_with(b"#") {
            return line.len();
        }
        let is_item = matches!(content, [b'-'] | [b'-', b' ', ..]);
        // A list's dashes may stand in the column of its key.
        while self.path.pop_if(|key| key.column > indent || key.column == indent && !is_item).is_some() {}
        let (parent, is_first) = match self.path.last_mut() {
            Some(Key { shape: None, .. }) => return 0,
            Some(Key { shape: Some(shape), has_member, .. }) => (*shape, !std::mem::replace(has_member, true)),
            None => (self.item, false),
        };
        let parent = parent.members();
        if !matches!(parent, Shape::Only(_) | Shape::Open(_)) {
            return line.len();
        }
        let member = if is_item { content[1..].trim_ascii_start() } else { content };
        let column = indent + content.len() - member.len();
        let is_plain = |(key, _): &(&[u8], &[u8])| member[0].is_ascii_alphanumeric() && member[key.len()] == b':';
        let Some((key, value)) = key_and_value(member).filter(is_plain) else {
            self.path.push(Key { column: column.saturating_sub(1), shape: Some(&Shape::Any), has_member: true });
            return line.len();
        };
        let shape = parent.field(key).map(|shape| if value.is_empty() { shape } else { &Shape::Any });
        self.path.push(Key { column, shape, has_member: false });
        match shape {
            Some(_) => line.len(),
            // The first key stays, so that its map does not turn into a null.
            None if is_item || is_first => column + key.len() + 1,
            None => 0,
        }
    }
}
