//! Removes what terminals, editors and web pages add: colour codes, carriage returns and invisible characters.

use crate::scan;

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;

/// A no-break space, a byte-order mark and a zero-width space, and what each becomes.
const INVISIBLE: [(&str, &str); 3] = [("\u{a0}", " "), ("\u{feff}", ""), ("\u{200b}", "")];

#[derive(Default)]
pub(super) struct Scrubber {
    state: State,
    /// The first bytes of a character that may turn out to be invisible.
    character: Vec<u8>,
    clean: Vec<u8>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Text,
    AfterReturn,
    AfterEscape,
    /// In a colour or cursor code.
    InControl,
    /// In a window title or a link.
    InCommand,
}

impl Scrubber {
    pub(super) fn scrub<'a>(&'a mut self, mut bytes: &'a [u8]) -> &'a [u8] {
        self.clean.clear();
        while !bytes.is_empty() {
            if self.state == State::Text && self.character.is_empty() {
                let special = scan::ordinary_text(bytes);
                if special.is_none() && self.clean.is_empty() {
                    return bytes;
                }
                self.clean.extend_from_slice(bytes.split_off(..special.unwrap_or(bytes.len())).unwrap_or_default());
            }
            if let Some(&byte) = bytes.split_off_first() {
                self.step(byte);
            }
        }
        &self.clean
    }

    fn step(&mut self, byte: u8) {
        self.state = match (self.state, byte) {
            (State::AfterReturn, b'\n') => State::Text,
            // Converting CRLF twice gives CR CR LF.
            (State::AfterReturn, b'\r') => State::AfterReturn,
            (_, b'\r') => {
                self.keep(b'\n');
                State::AfterReturn
            }
            (_, ESCAPE) => State::AfterEscape,
            (State::Text | State::AfterReturn, _) | (_, b'\n') => {
                self.keep(byte);
                State::Text
            }
            (State::AfterEscape, b'[') | (State::InControl, b' '..=b'?') => State::InControl,
            (State::AfterEscape, b' '..=b'/') => State::AfterEscape,
            (State::InCommand, BELL) => State::Text,
            (State::AfterEscape, b']') | (State::InCommand, _) => State::InCommand,
            (State::AfterEscape | State::InControl, _) => State::Text,
        };
    }

    fn keep(&mut self, byte: u8) {
        if self.character.is_empty() && byte.is_ascii() {
            return self.clean.push(byte);
        }
        self.character.push(byte);
        match INVISIBLE.iter().find(|(character, _)| character.as_bytes().starts_with(&self.character)) {
            Some((character, _)) if character.len() > self.character.len() => {}
            Some((_, replacement)) => {
                self.clean.extend_from_slice(replacement.as_bytes());
                self.character.clear();
            }
            None => self.clean.append(&mut self.character),
        }
    }
}

/// Removes the `>` marks that Markdown and e-mail put before quoted lines.
#[derive(Default)]
pub(super) struct Unquoter {
    is_past_marks: bool,
    is_after_mark: bool,
}

impl Unquoter {
    pub(super) fn unquote(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        for &byte in bytes {
            let is_mark = !self.is_past_marks && byte == b'>';
            if !(is_mark || self.is_after_mark && byte == b' ') {
                out.push(byte);
                self.is_past_marks = byte != b'\n';
            }
            self.is_after_mark = is_mark;
        }
    }
}
