//! The section being gathered, line by line, and how it is read once it ends.

use super::encoding::to_text;
use super::lines;
use crate::error::{ImportError, Result};
use crate::format::{Opening, Section};
use crate::limits;
use crate::readers::Readers;
use crate::yaml::{self, Fault, Outline};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Style {
    /// Nothing but blank lines and comments so far.
    #[default]
    Empty,
    Yaml,
    Opened(Opening),
    /// Prose, or a format with no telling first line.
    Other,
}

#[derive(Default)]
pub(super) struct Draft {
    pub style: Style,
    /// The least indentation so far. Lines indented further belong to the section, whatever they say.
    pub margin: usize,
    pub is_after_blank: bool,
    pub outline: Outline,
    text: Vec<u8>,
    first_line: u32,
    /// The lines that are not blank, unless it is YAML.
    text_lines: usize,
}

impl Draft {
    /// Adds a blank line or a comment.
    pub(super) fn add_filler(&mut self, line: &[u8], number: u32) -> Result<()> {
        if self.style == Style::Empty {
            return Ok(());
        }
        self.is_after_blank = line.trim_ascii().is_empty();
        self.append(line, number)
    }

    pub(super) fn add(&mut self, line: &[u8], indent: usize, number: u32, readers: &mut Readers) -> Result<()> {
        let content = line[indent..].trim_ascii_end();
        if self.text.is_empty() {
            (self.first_line, self.margin) = (number, indent);
        }
        if self.style == Style::Empty {
            self.style = if starts_yaml(content) { Style::Yaml } else { Style::Other };
        }
        self.margin = self.margin.min(indent);
        self.is_after_blank = false;
        self.text_lines += usize::from(self.style != Style::Yaml);
        limits::TEXT_LINES.check(self.text_lines, number)?;
        if self.style == Style::Yaml && self.outline.note(content, indent, indent == self.margin, self.text.len()) {
            self.read_yaml(readers).map_err(|(Fault::Syntax(error) | Fault::Refused(error))| error)?;
            self.text.clear();
            self.text.extend(self.outline.restart(self.margin, readers.shape()));
            self.first_line = number - 1;
        }
        let line = self.outline.prune(line, indent);
        self.append(line, number)
    }

    fn append(&mut self, line: &[u8], number: u32) -> Result<()> {
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
        limits::OBJECT_SIZE.check(self.text.len(), number)
    }

    /// Reads what was gathered, and starts afresh.
    pub(super) fn end(&mut self, readers: &mut Readers) -> Result<()> {
        let mut draft = std::mem::take(self);
        if let Some(at) = memchr::memchr(0, &draft.text) {
            return Err(ImportError::at(draft.line_at(at), "this is not text in UTF-8 or UTF-16: it has a NUL byte"));
        }
        match draft.style {
            Style::Empty => Ok(()),
            Style::Yaml => draft.end_yaml(readers),
            Style::Opened(Opening::Source(add_on)) => {
                // Blank lines stand in for what came before, so that the add-on's line numbers are the piece's.
                let padding = "\n".repeat(draft.first_line.min(1 << 20) as usize - 1);
                readers.convert(add_on, (padding + &to_text(&draft.text)).as_bytes())
            }
            Style::Opened(Opening::Output) | Style::Other => draft.read_text(None, readers),
        }
    }

    fn line_at(&self, offset: usize) -> u32 {
        self.first_line.saturating_add(memchr::memchr_iter(b'\n', &self.text[..offset]).count() as u32)
    }

    fn end_yaml(&mut self, readers: &mut Readers) -> Result<()> {
        if let Some(length) = self.outline.cut_at() {
            readers.output.cut_short(self.line_at(self.text.trim_ascii_end().len()), "the YAML list");
            self.text.truncate(length);
        }
        match self.read_yaml(readers) {
            Ok(true) => Ok(()),
            Ok(false) if self.outline.is_kubernetes() => self.set_aside(readers),
            Ok(false) => self.read_text(None, readers),
            Err(Fault::Syntax(error)) if !self.outline.is_kubernetes() => self.read_text(Some(error), readers),
            Err(Fault::Syntax(error) | Fault::Refused(error)) => Err(error),
        }
    }

    /// Returns whether a format took any record.
    fn read_yaml(&self, readers: &mut Readers) -> std::result::Result<bool, Fault> {
        let section = Section { text: &to_text(&self.text), first_line: self.first_line };
        let mut is_taken = false;
        yaml::read(section, self.outline.kind.as_deref().unwrap_or_default(), &mut |record| {
            is_taken |= readers.record(record)?;
            Ok(())
        })?;
        Ok(is_taken)
    }

    /// Offers the text to the formats. If none takes it, the fault it has as YAML is the best explanation.
    fn read_text(&self, as_yaml: Option<ImportError>, readers: &mut Readers) -> Result<()> {
        let text = to_text(&self.text);
        if readers.section(Section { text: &text, first_line: self.first_line })? {
            return Ok(());
        }
        let keys = text.lines().filter(|line| yaml::key_and_value(line.trim().as_bytes()).is_some());
        if let Some(error) = as_yaml.filter(|_| keys.count() > 2) {
            return Err(error);
        }
        self.set_aside(readers)
    }

    fn set_aside(&self, readers: &mut Readers) -> Result<()> {
        let text = to_text(&self.text);
        if lines::is_fragment(&text) {
            let message = "this looks like only part of a Kubernetes object; give the whole of it, or for a chart \
                           the output of `helm template`";
            readers.output.gap(Some(self.first_line), "fragment", message);
        } else if !text.trim().is_empty() {
            readers.unrecognised(self.first_line, text.trim_start().lines().next().unwrap_or_default());
        }
        readers.count_unknown(self.first_line)
    }
}

/// Prose starts with a capital, and the keys of every YAML format read here do not.
fn starts_yaml(content: &[u8]) -> bool {
    content.starts_with(b"{") || yaml::key_and_value(content).is_some_and(|(key, _)| !key[0].is_ascii_uppercase())
}
