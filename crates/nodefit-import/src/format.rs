//! The seam between the text layer and the platforms: a format is one `Format` and one line in `formats`.

use crate::AddOn;
use crate::error::Result;
use crate::output::Output;
use crate::tree::Value;

/// Every format, in the order they are offered input. Those that accept the most come last.
pub(crate) fn formats() -> Vec<Box<dyn Format>> {
    vec![
        Box::new(crate::kubernetes::Kubernetes::default()),
        Box::new(crate::armada::Armada::default()),
        Box::new(crate::nomad::Nomad::default()),
        Box::new(crate::cube::Cube),
        Box::new(crate::krr::Krr),
        Box::new(crate::table::Tables),
    ]
}

/// A reader for one platform's files. It lives for a whole import, so it can join what several pieces say.
///
/// The `read_` methods return whether the input was theirs. Input that is not is offered to the next format.
pub(crate) trait Format {
    /// Whether this line begins one of the format's outputs, and so ends whatever was pasted before it.
    fn opens(&self, _line: &str) -> Option<Opening> {
        None
    }

    fn read_record(&mut self, _record: Record, _output: &mut Output) -> Result<bool> {
        Ok(false)
    }

    fn read_text(&mut self, _section: Section, _output: &mut Output) -> Result<bool> {
        Ok(false)
    }

    /// Called once, after the last piece.
    fn finish(&mut self, _output: &mut Output) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opening {
    /// Text that runs to the next prompt, fence or opening line, and is then offered to `read_text`.
    Output,
    /// Source code, which may quote anything. It runs to a fence or the end of the piece, and the add-on converts it.
    Source(AddOn),
}

/// One object of JSON or YAML.
///
/// The items of a top-level list, or of a top-level `items` key, come one at a time. After them comes the object that
/// held `items`, which may have lost them. An empty top-level list comes as itself.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub value: Value<'a>,
    /// The `kind` of the list this is an item of, if it came before the items; otherwise `""`.
    pub list_kind: &'a str,
    pub is_item: bool,
    /// Whether the parser already found it to be in the shape of a Kubernetes object.
    pub is_in_shape: bool,
}

/// A stretch of text with no prompts, fences, quote marks, colour codes or carriage returns.
#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    pub text: &'a str,
    pub first_line: u32,
}

impl<'a> Section<'a> {
    /// Each line with its number in the piece.
    pub(crate) fn lines(self) -> impl Iterator<Item = (u32, &'a str)> + Clone {
        self.text.lines().enumerate().map(move |(index, line)| (self.first_line.saturating_add(index as u32), line))
    }
}
