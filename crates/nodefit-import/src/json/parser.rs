//! Parses one JSON value into a tree, keeping what a shape wants and skipping the rest.

use crate::limits::{self, Limit};
use crate::scan::{self, Skipped};
use crate::shape::Shape;
use crate::tree::{Kind, Span, TreeBuilder};

/// Why parsing stopped. The parser's position is then at the cause.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    /// The input ended inside the value.
    Unfinished,
    Expected(&'static &'static str),
    Over(&'static Limit),
}

type Step<T> = Result<T, Stop>;

const CLOSING_QUOTE: Stop = Stop::Expected(&"a closing quote before the end of the line");

pub(super) struct Parser<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    pub line: u32,
}

/// The inside of a string, as written.
#[derive(Clone, Copy)]
pub(super) struct Raw<'a> {
    pub bytes: &'a [u8],
    /// The input from the same start.
    onward: &'a [u8],
    has_escapes: bool,
}

impl<'a> Parser<'a> {
    /// Moves to the next byte that is not blank, and returns it.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Step<u8> {
        match self.bytes[self.at..] {
            [byte @ b'!'..=u8::MAX, ..] => Ok(byte),
            [b' ', byte @ b'!'..=u8::MAX, ..] => {
                self.at += 1;
                Ok(byte)
            }
            _ => match scan::indented_line(&self.bytes[self.at..]) {
                Some((length, byte)) => {
                    self.advance(length, 1);
                    Ok(byte)
                }
                None => self.peek_past_blanks(),
            },
        }
    }

    #[inline(never)]
    fn peek_past_blanks(&mut self) -> Step<u8> {
        let (length, line_breaks) = scan::blanks(&self.bytes[self.at..]).ok_or(Stop::Unfinished)?;
        self.advance(length, line_breaks);
        Ok(self.bytes[self.at])
    }

    /// Moves past the comma before the next member, or past `closer`. Returns whether a member follows.
    #[inline(always)]
    pub(super) fn has_next(&mut self, closer: u8, is_first: bool) -> Step<bool> {
        let byte = self.peek()?;
        if byte != closer && is_first {
            return Ok(true);
        }
        if byte != closer && byte != b',' {
            return Err(Stop::Expected(if closer == b'}' { &"a comma or }" } else { &"a comma or ]" }));
        }
        self.at += 1;
        Ok(byte == b',')
    }

    /// Reads a key and its colon.
    #[inline(always)]
    pub(super) fn key(&mut self) -> Step<Raw<'a>> {
        if self.peek()? != b'"' {
            return Err(Stop::Expected(&"a key in double quotes"));
        }
        let key = self.string()?;
        if self.peek()? != b':' {
            return Err(Stop::Expected(&"a colon"));
        }
        self.at += 1;
        Ok(key)
    }

    /// Reads the value of `key` in a map of shape `parent`, if it is wanted.
    pub(super) fn member(&mut self, key: Raw, parent: &Shape, tree: &mut TreeBuilder, depth: u32) -> Step<()> {
        self.wanted(key, parent, tree, depth)?.map_or(Ok(()), |(key, shape)| self.value(key, shape, tree, depth))
    }

    /// Stores the key and gives its value's shape, or else skips the value.
    #[inline(always)]
    fn wanted(
        &mut self,
        key: Raw,
        parent: &Shape,
        tree: &mut TreeBuilder,
        depth: u32,
    ) -> Step<Option<(Span, &'static Shape)>> {
        let shape = if key.has_escapes { Some(&Shape::Any) } else { parent.field(key.bytes) };
        tree.has_misfit |= key.has_escapes;
        let Some(mut shape) = shape else { return self.skip(depth).map(|()| None) };
        if let Shape::Mentioning(text, inner) = shape {
            if !self.skip_unless_mentioned(text, depth)? {
                return Ok(None);
            }
            shape = inner;
        }
        Ok(Some((key.store(tree)?, shape)))
    }

    /// Says whether the value holds `text`, and stays before it if so.
    #[inline(never)]
    fn skip_unless_mentioned(&mut self, text: &str, depth: u32) -> Step<bool> {
        let (start, line) = (self.at, self.line);
        self.skip(depth)?;
        let is_mentioned = memchr::memmem::find(&self.bytes[start..self.at], text.as_bytes()).is_some();
        if is_mentioned {
            (self.at, self.line) = (start, line);
        }
        Ok(is_mentioned)
    }

    #[inline(never)]
    pub(super) fn value(&mut self, key: Span, shape: &Shape, tree: &mut TreeBuilder, depth: u32) -> Step<()> {
        self.value_inline(key, shape, tree, depth)
    }

    /// Inlined only in `container`, which reads nearly every value.
    #[inline(always)]
    fn value_inline(&mut self, key: Span, shape: &Shape, tree: &mut TreeBuilder, depth: u32) -> Step<()> {
        if limits::OBJECT_VALUES.is_passed_by(tree.entries.len() + 1) {
            return Err(Stop::Over(&limits::OBJECT_VALUES));
        }
        let (kind, text) = match self.peek()? {
            b'{' => return self.container(Kind::Map, key, shape, tree, depth + 1),
            b'[' => return self.container(Kind::List, key, shape, tree, depth + 1),
            b'"' => (Kind::Scalar, self.string()?.store(tree)?),
            _ => match self.literal()? {
                b"null" => (Kind::Null, Span::default()),
                literal => (Kind::Scalar, tree.store(literal)),
            },
        };
        tree.has_misfit |= !shape.admits(kind);
        tree.push(kind, key, text, self.line);
        Ok(())
    }

    #[inline(never)]
    fn container(&mut self, kind: Kind, key: Span, shape: &Shape, tree: &mut TreeBuilder, depth: u32) -> Step<()> {
        if limits::NESTING.is_passed_by(depth as usize) {
            return Err(Stop::Over(&limits::NESTING));
        }
        tree.has_misfit |= !shape.admits(kind);
        let index = tree.push(kind, key, Span::default(), self.line);
        self.at += 1;
        let mut is_first = true;
        while self.has_next(if kind == Kind::Map { b'}' } else { b']' }, is_first)? {
            is_first = false;
            let wanted = match kind {
                Kind::Map => {
                    let key = self.key()?;
                    self.wanted(key, shape, tree, depth)?
                }
                _ => Some((Span::default(), shape.item())),
            };
            if let Some((key, shape)) = wanted {
                self.value_inline(key, shape, tree, depth)?;
            }
        }
        tree.close(index);
        Ok(())
    }

    fn skip(&mut self, depth: u32) -> Step<()> {
        match self.peek()? {
            b'"' => self.string().map(drop),
            b'{' | b'[' => match scan::container(&self.bytes[self.at..], limits::NESTING.most as u32 - depth) {
                Skipped::Closed { length, line_breaks } => {
                    self.advance(length, line_breaks);
                    Ok(())
                }
                Skipped::OpenString { length, line_breaks } => {
                    self.advance(length, line_breaks);
                    Err(CLOSING_QUOTE)
                }
                Skipped::Unfinished => Err(Stop::Unfinished),
                Skipped::TooDeep => Err(Stop::Over(&limits::NESTING)),
            },
            _ => self.literal().map(drop),
        }
    }

    #[inline(always)]
    fn string(&mut self) -> Step<Raw<'a>> {
        let (start, mut has_escapes) = (self.at + 1, false);
        let mut end = start;
        loop {
            end += self.bytes.get(end..).and_then(scan::plain_text).ok_or(Stop::Unfinished)?;
            match self.bytes[end] {
                b'"' => break,
                b'\\' if self.bytes.get(end + 1) == Some(&b'\n') => end += 1,
                b'\\' => (end, has_escapes) = (end + 2, true),
                _ => {
                    self.at = end;
                    return Err(CLOSING_QUOTE);
                }
            }
        }
        self.at = end + 1;
        Ok(Raw { bytes: &self.bytes[start..end], onward: &self.bytes[start..], has_escapes })
    }

    fn literal(&mut self) -> Step<&'a [u8]> {
        let rest = &self.bytes[self.at..];
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let literal = &rest[..rest.iter().position(|byte| !is_part(byte)).ok_or(Stop::Unfinished)?];
        let is_number = matches!(literal, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
            && literal.iter().all(|byte| !byte.is_ascii_alphabetic() || byte.eq_ignore_ascii_case(&b'e'));
        if !is_number && !matches!(literal, b"true" | b"false" | b"null") {
            return Err(Stop::Expected(&"a value"));
        }
        self.at += literal.len();
        Ok(literal)
    }

    #[inline(always)]
    fn advance(&mut self, length: usize, line_breaks: u32) {
        self.at += length;
        self.line = self.line.saturating_add(line_breaks);
    }
}

impl Raw<'_> {
    #[inline(always)]
    pub(super) fn store(self, tree: &mut TreeBuilder) -> Step<Span> {
        if !self.has_escapes {
            return Ok(tree.store_start(self.onward, self.bytes.len()));
        }
        let start = tree.text.len();
        unescape(self.bytes, &mut tree.text).ok_or(Stop::Expected(&"a valid escape after the backslash"))?;
        Ok(tree.span_from(start))
    }
}

fn unescape(mut rest: &[u8], out: &mut Vec<u8>) -> Option<()> {
    while let Some(backslash) = memchr::memchr(b'\\', rest) {
        out.extend_from_slice(&rest[..backslash]);
        rest = &rest[backslash..];
        let mut units = Vec::new();
        while let Some(digits) = rest.strip_prefix(b"\\u") {
            let digit = |unit: u16, byte: &u8| Some(unit << 4 | char::from(*byte).to_digit(16)? as u16);
            units.push(digits.get(..4)?.iter().try_fold(0, digit)?);
            rest = &digits[4..];
        }
        if units.is_empty() {
            let known = memchr::memchr(*rest.get(1)?, b"\"\\/bfnrt")?;
            out.push(b"\"\\/\x08\x0c\n\r\t"[known]);
            rest = &rest[2..];
        }
        out.extend_from_slice(String::from_utf16_lossy(&units).as_bytes());
    }
    out.extend_from_slice(rest);
    Some(())
}
