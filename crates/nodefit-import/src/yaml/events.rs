//! libyaml's events. kubectl's parser is a port of the same library, so this accepts what kubectl accepts.
//!
//! This is the project's only unsafe code. The port has C's interface, and the one with a safe interface
//! (libyaml-safer 0.3) panics on input such as `[!tag, b]`, which a page cannot recover from.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::mem::MaybeUninit;

/// Anchors and tags are empty when there is none.
pub(super) enum Event<'a> {
    Scalar { text: &'a [u8], is_plain: bool, tag: &'a [u8], anchor: &'a [u8] },
    Alias(&'a [u8]),
    ListStart(&'a [u8]),
    MapStart(&'a [u8]),
    End,
    DocumentEnd,
    StreamEnd,
    Other,
}

pub(super) struct SyntaxError {
    /// Counted from 0.
    pub line: u64,
    pub problem: String,
}

/// An event and its line, counted from 0.
pub(super) type Next<'a> = Result<(Event<'a>, u64), SyntaxError>;

pub(super) struct Parser<'a> {
    /// It points into itself, so it stays on the heap and is reached only through this pointer.
    parser: *mut libyaml::yaml_parser_t,
    /// The last event, which owns the text that `next` lends.
    event: Option<libyaml::yaml_event_t>,
    text: &'a str,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let parser = Box::into_raw(Box::new(MaybeUninit::<libyaml::yaml_parser_t>::uninit())).cast();
        // SAFETY: `initialize` fills the allocation in, and aborts if memory runs out. `text` outlives the parser.
        unsafe {
            let _ = libyaml::yaml_parser_initialize(parser);
            libyaml::yaml_parser_set_encoding(parser, libyaml::YAML_UTF8_ENCODING);
            libyaml::yaml_parser_set_input_string(parser, text.as_ptr(), text.len() as u64);
        }
        Self { parser, event: None, text }
    }

    pub(super) fn next(&mut self) -> Next<'_> {
        self.free_event();
        let mut event = MaybeUninit::uninit();
        // SAFETY: the parser is initialised, and it fills the event in unless it fails.
        let event = unsafe {
            if libyaml::yaml_parser_parse(self.parser, event.as_mut_ptr()).fail {
                return Err(self.error());
            }
            self.event.insert(event.assume_init())
        };
        // SAFETY: the type says which member of the union is set. Its strings last until the event is freed, which
        // takes another borrow of `self`.
        let found = unsafe {
            match event.type_ {
                libyaml::YAML_SCALAR_EVENT => {
                    let scalar = event.data.scalar;
                    Event::Scalar {
                        text: std::slice::from_raw_parts(scalar.value, scalar.length as usize),
                        is_plain: scalar.style == libyaml::YAML_PLAIN_SCALAR_STYLE,
                        tag: until_nul(scalar.tag),
                        anchor: until_nul(scalar.anchor),
                    }
                }
                libyaml::YAML_ALIAS_EVENT => Event::Alias(until_nul(event.data.alias.anchor)),
                libyaml::YAML_SEQUENCE_START_EVENT => Event::ListStart(until_nul(event.data.sequence_start.anchor)),
                libyaml::YAML_MAPPING_START_EVENT => Event::MapStart(until_nul(event.data.mapping_start.anchor)),
                libyaml::YAML_SEQUENCE_END_EVENT | libyaml::YAML_MAPPING_END_EVENT => Event::End,
                libyaml::YAML_DOCUMENT_END_EVENT => Event::DocumentEnd,
                libyaml::YAML_STREAM_END_EVENT | libyaml::YAML_NO_EVENT => Event::StreamEnd,
                _ => Event::Other,
            }
        };
        Ok((found, event.start_mark.line))
    }

    fn error(&self) -> SyntaxError {
        // SAFETY: the parser is initialised, and its messages are static strings or null.
        let (parser, problem) = unsafe {
            let parser = &*self.parser;
            (parser, until_nul(parser.problem.cast()))
        };
        let line = if parser.error == libyaml::YAML_READER_ERROR {
            // It finds a control character while it reads ahead, and knows only its offset.
            self.text.bytes().take(parser.problem_offset as usize).filter(|&byte| byte == b'\n').count() as u64
        } else {
            parser.problem_mark.line
        };
        SyntaxError { line, problem: String::from_utf8_lossy(problem).into() }
    }

    fn free_event(&mut self) {
        if let Some(mut event) = self.event.take() {
            // SAFETY: the parser made it, and taking it keeps it from being freed twice.
            unsafe { libyaml::yaml_event_delete(&raw mut event) };
        }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        self.free_event();
        // SAFETY: `new` allocated and initialised it, and nothing uses it after this.
        unsafe {
            libyaml::yaml_parser_delete(self.parser);
            drop(Box::from_raw(self.parser.cast::<MaybeUninit<libyaml::yaml_parser_t>>()));
        }
    }
}

/// # Safety
///
/// The pointer is null, or is to a string that ends in a NUL and lasts for `'a`.
unsafe fn until_nul<'a>(text: *const u8) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text.cast()) }.to_bytes() }
}
