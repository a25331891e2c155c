//! Streaming JSON: a top-level value is read one list item or one member at a time, so memory follows the largest item.

mod parser;
#[cfg(test)]
mod tests;

use std::mem::take;

use self::parser::{Parser, Stop};
use crate::error::{ImportError, Result};
use crate::format::Record;
use crate::limits;
use crate::shape::Shape;
use crate::tree::{Kind, Span, TreeBuilder};

/// Reads one top-level list or map.
pub(crate) struct JsonStream {
    shape: &'static Shape,
    place: Place,
    is_first: bool,
    /// The top-level value, without its items.
    outer: TreeBuilder,
    item: TreeBuilder,
    list_kind: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Start,
    InMap,
    InItems,
    InList,
    Closed,
}

/// How far a call to [`JsonStream::read`] came.
pub(crate) struct Progress {
    /// Bytes that are done with.
    pub length: usize,
    pub line: u32,
    pub state: State,
}

pub(crate) enum State {
    Closed,
    Unfinished,
    Broken { expected: &'static str, at: usize, line: u32 },
}

impl JsonStream {
    pub(crate) fn new(shape: &'static Shape) -> Self {
        let (outer, item) = Default::default();
        Self { shape, place: Place::Start, is_first: true, outer, item, list_kind: String::new() }
    }

    /// Reads as many whole items as `bytes` holds. The first call's bytes start with `{` or `[`, and each later call's
    /// with what the call before did not use.
    pub(crate) fn read(
        &mut self,
        bytes: &[u8],
        line: u32,
        emit: &mut dyn FnMut(Record) -> Result<()>,
    ) -> Result<Progress> {
        let mut parser = Parser { bytes, at: 0, line };
        while self.place != Place::Closed {
            let (length, line) = (parser.at, parser.line);
            let kept = (self.outer.entries.len(), self.outer.text.len());
            let step = self.step(&mut parser);
            let end = if matches!(step, Err(Stop::Unfinished)) { bytes.len() } else { parser.at };
            limits::OBJECT_SIZE.check(end - length + kept.1, line)?;
            let state = match step {
                Ok(()) if self.item.entries.is_empty() => continue,
                Ok(()) => {
                    let is_in_shape = !self.item.has_misfit;
                    let tree = take(&mut self.item).finish();
                    emit(Record { value: tree.root(), list_kind: &self.list_kind, is_item: true, is_in_shape })?;
                    self.item = tree.recycle();
                    continue;
                }
                Err(Stop::Over(limit)) => return Err(ImportError::at(parser.line, limit.refusal())),
                Err(Stop::Unfinished) => State::Unfinished,
                Err(Stop::Expected(expected)) => State::Broken { expected, at: parser.at, line: parser.line },
            };
            self.outer.entries.truncate(kept.0);
            self.outer.text.truncate(kept.1);
            self.item.entries.clear();
            self.item.text.clear();
            return Ok(Progress { length, line, state });
        }
        if !self.outer.entries.is_empty() {
            self.outer.close(0);
            emit(Record {
                value: take(&mut self.outer).finish().root(),
                list_kind: "",
                is_item: false,
                is_in_shape: false,
            })?;
        }
        Ok(Progress { length: parser.at, line: parser.line, state: State::Closed })
    }

    /// Reads one bracket, member or item. The place changes only if all of it was there.
    fn step(&mut self, parser: &mut Parser) -> std::result::Result<(), Stop> {
        let (place, is_first) = match self.place {
            Place::Start | Place::Closed => {
                let (kind, place) =
                    if parser.peek()? == b'{' { (Kind::Map, Place::InMap) } else { (Kind::List, Place::InList) };
                self.outer.push(kind, Span::default(), Span::default(), parser.line);
                parser.at += 1;
                (place, true)
            }
            Place::InMap if parser.has_next(b'}', self.is_first)? => self.member(parser)?,
            Place::InItems | Place::InList if parser.has_next(b']', self.is_first)? => {
                parser.value(Span::default(), self.shape, &mut self.item, 2)?;
                if self.place == Place::InList {
                    self.outer.entries.clear();
                }
                (self.place, false)
            }
            Place::InItems => (Place::InMap, false),
            Place::InMap | Place::InList => (Place::Closed, false),
        };
        (self.place, self.is_first) = (place, is_first);
        Ok(())
    }

    fn member(&mut self, parser: &mut Parser) -> std::result::Result<(Place, bool), Stop> {
        let key = parser.key()?;
        if key.bytes == b"items" && parser.peek()? == b'[' {
            let key = key.store(&mut self.outer)?;
            self.outer.push(Kind::List, key, Span::default(), parser.line);
            parser.at += 1;
            return Ok((Place::InItems, true));
        }
        parser.member(key, self.shape, &mut self.outer, 1)?;
        if let (b"kind", Some(entry)) = (key.bytes, self.outer.entries.last()) {
            self.list_kind = String::from_utf8_lossy(&self.outer.text[entry.text.range()]).into();
        }
        Ok((Place::InMap, false))
    }
}
