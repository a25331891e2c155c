//! One object of JSON or YAML, held flat, so that every format has one reader for both.

use std::str::FromStr;

use crate::error::{ImportError, Result, quote};
use crate::scan::is_same_key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// An explicit null, or a key that is not there.
    Null,
    /// Text, a number or a boolean, as it was written.
    Scalar,
    List,
    Map,
}

/// A stretch of a tree's text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

/// One value. Its descendants follow it.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub kind: Kind,
    pub line: u32,
    pub key: Span,
    pub text: Span,
    /// This entry and its descendants.
    pub size: u32,
}

#[derive(Default)]
pub(crate) struct TreeBuilder {
    pub entries: Vec<Entry>,
    pub text: Vec<u8>,
    /// Whether some value may not be of the kind that its shape wants.
    pub has_misfit: bool,
}

pub(crate) struct Tree {
    entries: Vec<Entry>,
    text: String,
}

/// A place in a tree. Looking up a key that is not there gives a null, so look-ups chain.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    text: &'a str,
    /// The value and its descendants; empty when it is absent.
    entries: &'a [Entry],
    line: u32,
}

impl Span {
    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl TreeBuilder {
    #[inline(always)]
    pub(crate) fn store(&mut self, text: &[u8]) -> Span {
        let start = self.text.len();
        self.text.extend_from_slice(text);
        self.span_from(start)
    }

    /// Stores the first `length` bytes. Copying a fixed number and dropping the excess spares wasm a call.
    #[inline(always)]
    pub(crate) fn store_start(&mut self, bytes: &[u8], length: usize) -> Span {
        let Some(chunk) = bytes.first_chunk::<32>().filter(|chunk| length <= chunk.len()) else {
            return self.store(&bytes[..length]);
        };
        let start = self.text.len();
        self.text.extend_from_slice(chunk);
        self.text.truncate(start + length);
        self.span_from(start)
    }

    #[inline(always)]
    pub(crate) fn span_from(&self, start: usize) -> Span {
        Span { start: start as u32, end: self.text.len() as u32 }
    }

    /// Adds a value and returns its index. A list or map takes in what is added until it is closed.
    #[inline(always)]
    pub(crate) fn push(&mut self, kind: Kind, key: Span, text: Span, line: u32) -> usize {
        self.entries.push(Entry { kind, line, key, text, size: 1 });
        self.entries.len() - 1
    }

    pub(crate) fn close(&mut self, index: usize) {
        self.entries[index].size = (self.entries.len() - index) as u32;
    }

    pub(crate) fn finish(self) -> Tree {
        let text = String::from_utf8(self.text).unwrap_or_else(|error| {
            // One byte for one byte, so that spans stay in place.
            let mut text = String::new();
            for chunk in error.as_bytes().utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|_| '?'));
            }
            text
        });
        Tree { entries: self.entries, text }
    }
}

impl Tree {
    pub(crate) fn root(&self) -> Value<'_> {
        Value { text: &self.text, entries: &self.entries, line: self.entries.first().map_or(1, |root| root.line) }
    }

    /// An empty builder that reuses this tree's memory.
    pub(crate) fn recycle(mut self) -> TreeBuilder {
        self.entries.clear();
        self.text.clear();
        TreeBuilder { entries: self.entries, text: self.text.into_bytes(), has_misfit: false }
    }
}

impl<'a> Value<'a> {
    pub(crate) fn kind(self) -> Kind {
        self.entries.first().map_or(Kind::Null, |entry| entry.kind)
    }

    /// Whether there is a value here other than null.
    pub(crate) fn exists(self) -> bool {
        self.kind() != Kind::Null
    }

    /// The line the value starts on; for an absent value, its parent's.
    pub(crate) fn line(self) -> u32 {
        self.line
    }

    /// The key this value has in its map.
    pub(crate) fn key(self) -> &'a str {
        self.entries.first().map_or("", |entry| self.slice(entry.key))
    }

    /// The value of `key`. Of a key given twice the last counts, as in Go's decoders.
    pub(crate) fn get(self, key: &str) -> Self {
        let (mut at, mut found) = (1, 0);
        while let Some(entry) = self.entries.get(at) {
            if (entry.key.end - entry.key.start) as usize == key.len()
                && is_same_key(&self.text.as_bytes()[entry.key.range()], key.as_bytes())
            {
                found = at;
            }
            at += entry.size as usize;
        }
        match self.entries.get(found).filter(|_| found > 0) {
            Some(entry) => {
                let entries = self.entries.get(found..found + entry.size as usize).unwrap_or_default();
                Self { text: self.text, entries, line: entry.line }
            }
            None => Self { entries: &[], ..self },
        }
    }

    /// The items of a list, or the values of a map (see [`Self::key`]). Nothing for other kinds.
    pub(crate) fn children(self) -> Children<'a> {
        Children { text: self.text, rest: self.entries.get(1..).unwrap_or_default() }
    }

    pub(crate) fn has_children(self) -> bool {
        self.entries.len() > 1
    }

    /// A scalar as it was written, whether text, number or boolean.
    pub(crate) fn as_str(self) -> Option<&'a str> {
        self.entries.first().filter(|entry| entry.kind == Kind::Scalar).map(|entry| self.slice(entry.text))
    }

    /// A scalar's text, and `""` for anything else.
    pub(crate) fn text(self) -> &'a str {
        self.as_str().unwrap_or_default()
    }

    /// A whole number that fits `T`; `None` for null.
    pub(crate) fn integer<T: FromStr>(self) -> Result<Option<T>> {
        if !self.exists() {
            return Ok(None);
        }
        // Tools that hold all numbers as floats write 3 as 3.0.
        self.text()
            .strip_suffix(".0")
            .unwrap_or(self.text())
            .parse()
            .map(Some)
            .map_err(|_| self.expected("a whole number in its range"))
    }

    /// A boolean in any of YAML 1.1's spellings, as Kubernetes reads them; `None` for null.
    pub(crate) fn boolean(self) -> Result<Option<bool>> {
        let is_any = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(self.text()));
        match self.kind() {
            Kind::Null => Ok(None),
            _ if is_any(["true", "yes", "y", "on"]) => Ok(Some(true)),
            _ if is_any(["false", "no", "n", "off"]) => Ok(Some(false)),
            _ => Err(self.expected("true or false")),
        }
    }

    pub(crate) fn error(self, message: impl Into<String>) -> ImportError {
        ImportError::at(self.line, message)
    }

    /// An error that says what should have stood here.
    pub(crate) fn expected(self, wanted: &str) -> ImportError {
        let subject = if self.key().is_empty() { "this value".into() } else { quote(self.key()) };
        let found = match self.kind() {
            Kind::Null => "nothing".into(),
            Kind::Scalar => quote(self.text()),
            Kind::List => "a list".into(),
            Kind::Map => "a map".into(),
        };
        self.error(format!("{subject} must be {wanted}, not {found}"))
    }

    fn slice(self, span: Span) -> &'a str {
        self.text.get(span.range()).unwrap_or_default()
    }
}

#[derive(Clone)]
pub(crate) struct Children<'a> {
    text: &'a str,
    rest: &'a [Entry],
}

impl<'a> Iterator for Children<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        let first = self.rest.first()?;
        let (entries, rest) = self.rest.split_at_checked(first.size as usize)?;
        self.rest = rest;
        Some(Value { text: self.text, entries, line: first.line })
    }
}
