//! Cuts clean text into the outputs it holds: JSON values, YAML documents and other sections.

use super::draft::{Draft, Style};
use super::encoding::to_text;
use super::lines::{self, Complaint};
use super::scrub::Unquoter;
use crate::error::{ImportError, Result, quote};
use crate::format::Opening;
use crate::json::{JsonStream, State};
use crate::output::Purpose;
use crate::readers::Readers;
use crate::{limits, yaml};

/// An item that is not all there is parsed again later. Waiting for more makes that rare: up to this
/// much, as the input proves long.
const REFILL: usize = 128 << 10;

const LOG_START: &[u8] = b"==== START logs for container ";
/// A log that does not end in a line break has this on its last line.
const LOG_END: &[u8] = b"==== END logs for container ";

#[derive(Default)]
pub(super) struct Splitter {
    buffer: Vec<u8>,
    /// The length the buffer must reach before it is worth looking at again.
    awaited: usize,
    refill: usize,
    unquoter: Option<Unquoter>,
    cursor: Cursor,
}

#[derive(Default)]
struct Cursor {
    lines_passed: u32,
    json: Option<JsonStream>,
    /// The last line on which text followed a mark. Once a line is enough, and keeps the work linear.
    marked_line: u32,
    draft: Draft,
    /// Within a container's log in `kubectl cluster-info dump`, which may hold anything.
    is_in_log: bool,
}

enum Step {
    Used(usize),
    /// Used this much, and the rest is not enough to go on with.
    Starved(usize),
    QuoteFound,
}

impl Splitter {
    pub(super) fn feed(&mut self, bytes: &[u8], readers: &mut Readers) -> Result<()> {
        match &mut self.unquoter {
            Some(unquoter) => unquoter.unquote(bytes, &mut self.buffer),
            None => self.buffer.extend_from_slice(bytes),
        }
        if self.buffer.len() >= self.awaited { self.split(false, readers) } else { Ok(()) }
    }

    pub(super) fn end(mut self, readers: &mut Readers) -> Result<()> {
        self.split(true, readers)?;
        if self.cursor.json.is_some() {
            let breaks = memchr::memchr_iter(b'\n', self.buffer.trim_ascii_end()).count() as u32;
            readers.output.cut_short(self.cursor.line().saturating_add(breaks), "the JSON");
        }
        if self.cursor.is_in_log {
            readers.output.cut_short(self.cursor.line(), "the dump");
        }
        self.cursor.draft.end(readers)
    }

    fn split(&mut self, is_all: bool, readers: &mut Readers) -> Result<()> {
        let mut start = 0;
        while start < self.buffer.len() {
            match self.cursor.step(&self.buffer[start..], is_all, self.unquoter.is_none(), readers)? {
                Step::Used(length) => start += length,
                Step::Starved(length) => {
                    start += length;
                    break;
                }
                Step::QuoteFound => {
                    let quoted = self.buffer.split_off(start);
                    self.unquoter.insert(Unquoter::default()).unquote(&quoted, &mut self.buffer);
                }
            }
        }
        self.buffer.drain(..start);
        self.refill = REFILL.min(self.refill + start / 64);
        self.awaited = self.buffer.len() + self.refill.max(self.buffer.len() / 2);
        Ok(())
    }
}

impl Cursor {
    fn line(&self) -> u32 {
        self.lines_passed.saturating_add(1)
    }

    fn step(&mut self, bytes: &[u8], is_all: bool, may_unquote: bool, readers: &mut Readers) -> Result<Step> {
        if self.json.is_some() {
            return self.read_json(bytes, is_all, readers);
        }
        if self.is_in_log {
            return Ok(self.skip_log(bytes, is_all));
        }
        let indent = bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let is_free = match self.draft.style {
            Style::Empty => true,
            Style::Other if self.draft.is_after_blank || bytes.get(indent) == Some(&b'`') => true,
            _ => indent <= self.draft.margin,
        };
        if is_free && !matches!(self.draft.style, Style::Opened(Opening::Source(_))) {
            match opens_json(&bytes[indent..]) {
                Some(false) => {}
                None if !is_all && !limits::LINE_LENGTH.is_passed_by(bytes.len()) => return Ok(Step::Starved(0)),
                None if indent == bytes.len() => {}
                Some(true) | None => {
                    self.draft.end(readers)?;
                    self.json = Some(JsonStream::new(readers.shape()));
                    return Ok(Step::Used(indent));
                }
            }
            if may_unquote && bytes[0] == b'>' {
                self.draft.end(readers)?;
                return Ok(Step::QuoteFound);
            }
        }
        let end = memchr::memchr(b'\n', bytes);
        let line = &bytes[..end.unwrap_or(bytes.len())];
        limits::LINE_LENGTH.check(line.len(), self.line())?;
        if end.is_none() && !is_all {
            return Ok(Step::Starved(0));
        }
        if is_free && line[indent..].starts_with(LOG_START) {
            self.draft.end(readers)?;
            readers.output.skip_log();
            self.is_in_log = true;
            return Ok(Step::Used(line.len()));
        }
        if is_free
            && (self.marked_line != self.line() || line == b"```")
            && let Some(rest) = self.closing_mark(&line[indent..])
        {
            self.marked_line = self.line();
            self.draft.end(readers)?;
            return Ok(Step::Used(line.len() - rest));
        }
        // Chat programs leave the closing fence on the last line.
        let unfenced = line.strip_suffix(b"```").filter(|rest| !rest.trim_ascii().is_empty());
        self.read_line(unfenced.unwrap_or(line), indent, is_free, readers)?;
        self.lines_passed = self.line();
        Ok(Step::Used(end.map_or(line.len(), |end| end + 1)))
    }

    fn skip_log(&mut self, bytes: &[u8], is_all: bool) -> Step {
        let end = memchr::memmem::find(bytes, LOG_END);
        let line_end = end.and_then(|end| Some(end + memchr::memchr(b'\n', &bytes[end..])?));
        // Enough is kept for a mark that the next chunk completes.
        let kept_from = end.unwrap_or(bytes.len().saturating_sub(LOG_END.len()));
        let length = line_end.unwrap_or(if is_all { bytes.len() } else { kept_from });
        let breaks = memchr::memchr_iter(b'\n', &bytes[..length]).count();
        self.lines_passed = self.lines_passed.saturating_add(breaks as u32);
        self.is_in_log = line_end.is_none() && !(is_all && end.is_some());
        if self.is_in_log { Step::Starved(length) } else { Step::Used(length) }
    }

    /// If the line starts with a fence or a YAML document marker, the length of what is left of it to read.
    fn closing_mark(&self, content: &[u8]) -> Option<usize> {
        if !matches!(content.first(), Some(b'`' | b'~' | b'-' | b'.')) {
            return None;
        }
        let content = str::from_utf8(content).ok()?;
        let trimmed = content.trim_end();
        let is_source = matches!(self.draft.style, Style::Opened(Opening::Source(_)));
        let rest = lines::after_fence(trimmed).or_else(|| lines::after_document_marker(trimmed).filter(|_| !is_source));
        rest.map(|rest| rest.len() + content.len() - trimmed.len())
    }

    fn read_line(&mut self, line: &[u8], indent: usize, is_free: bool, readers: &mut Readers) -> Result<()> {
        let number = self.line();
        if line.trim_ascii().is_empty() {
            return self.draft.add_filler(line, number);
        }
        if !is_free || matches!(self.draft.style, Style::Opened(Opening::Source(_))) {
            return self.draft.add(line, indent, number, readers);
        }
        let text = to_text(&line[indent..]);
        let (text, style) = (text.trim_end(), self.draft.style);
        // A table's header may start with `#`, but then the sign is not followed by a space.
        let is_header = style == Style::Empty && matches!(text.as_bytes(), [b'#', b',' | b';' | b'\t', ..]);
        if lines::is_comment(text) && matches!(style, Style::Empty | Style::Yaml) && !is_header {
            return self.draft.add_filler(line, number);
        }
        if let Some(complaint) = lines::complaint(text) {
            if let Some(kind) =
                crate::kubernetes::unlisted_kind(text).filter(|_| readers.output.purpose == Purpose::Snapshot)
            {
                let message = format!("kubectl could not list {kind}, so any that the cluster has are not checked");
                readers.output.warn(Some(number), "kind-not-listed", &message);
            } else if matches!(complaint, Complaint::Failure) {
                let cause: String = text.chars().take(200).collect();
                readers.output.gap(Some(number), "command-failed", &format!("the command failed: {cause}"));
            }
            return self.draft.add_filler(b"", number);
        }
        // A comma is left between items when a list's opening was cut off.
        if lines::is_prompt(text) || style == Style::Empty && text == "," {
            return self.draft.end(readers);
        }
        let opening = readers.opens(text);
        if opening.is_some() || self.ends_draft(text) {
            self.draft.end(readers)?;
            self.draft.style = opening.map_or(Style::Empty, Style::Opened);
        }
        self.draft.add(line, indent, number, readers)
    }

    /// Whether an unindented line starts a new YAML document, or prose after one.
    fn ends_draft(&self, text: &str) -> bool {
        let (draft, key) = (&self.draft, yaml::key_and_value(text.as_bytes()).map(|(key, _)| key));
        if draft.style != Style::Yaml {
            return matches!(key, Some(b"apiVersion" | b"kind"))
                || draft.style == Style::Other && draft.is_after_blank && key.is_some_and(|key| key[0] >= b'a');
        }
        let is_item = text.starts_with('-');
        let is_prose =
            text.starts_with(|c: char| c.is_ascii_uppercase()) || draft.is_after_blank && key.is_none() && !is_item;
        draft.outline.has_api_version && (text.starts_with("apiVersion:") || is_prose)
    }

    fn read_json(&mut self, bytes: &[u8], is_all: bool, readers: &mut Readers) -> Result<Step> {
        let line = self.line();
        let Some(json) = &mut self.json else { return Ok(Step::Used(0)) };
        let progress = json.read(bytes, line, &mut |record| readers.json_record(record))?;
        self.lines_passed = progress.line - 1;
        let length = match progress.state {
            State::Unfinished => return Ok(Step::Starved(progress.length)),
            State::Closed => progress.length,
            State::Broken { expected, at, line } => {
                let Some(found) = found_at(&bytes[at..], is_all) else { return Ok(Step::Starved(progress.length)) };
                if !ends_output(found.trim()) {
                    let found = if found.starts_with('\n') { "a line break".into() } else { quote(&found) };
                    let message = format!("this is not valid JSON: expected {expected}, but found {found}");
                    return Err(ImportError::at(line, message));
                }
                readers.output.cut_short(line, "the JSON");
                self.lines_passed = line - 1;
                at
            }
        };
        self.json = None;
        Ok(Step::Used(length))
    }
}

/// Whether the text starts a JSON list or map of objects; `None` if it ends too soon to tell.
fn opens_json(bytes: &[u8]) -> Option<bool> {
    let next = || bytes[1..].trim_ascii_start().first();
    match bytes.first()? {
        b'{' => next().map(|byte| matches!(byte, b'"' | b'}')),
        // nomad-pack's templates start with `[[` too.
        b'[' if bytes.get(1) == Some(&b'[') => {
            bytes[2..].trim_ascii_start().first().map(|byte| matches!(byte, b'{' | b']' | b'['))
        }
        b'[' => next().map(|byte| matches!(byte, b'{' | b']' | b'[')),
        _ => Some(false),
    }
}

/// The text at a fault, to the end of its line or, if the fault is a line break, of the next. `None` if more must come.
fn found_at(bytes: &[u8], is_all: bool) -> Option<String> {
    const ENOUGH: usize = 200;
    let window = &bytes[..bytes.len().min(ENOUGH)];
    let end = window.iter().skip(1).position(|&byte| byte == b'\n').map(|index| index + 1);
    (end.is_some() || is_all || window.len() == ENOUGH).then(|| to_text(&window[..end.unwrap_or(window.len())]).into())
}

/// Whether text that breaks off some JSON is what follows a command's output, so that the JSON was only cut short.
fn ends_output(text: &str) -> bool {
    matches!(text, "" | "..." | "…" | "^C") || lines::after_fence(text).is_some() || lines::is_prompt(text)
}
