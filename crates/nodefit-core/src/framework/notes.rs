//! What plugins tell the user of each check.

use crate::report::{CheckName, Warning};
use crate::scenario::Assumption;

#[derive(Clone, Default)]
pub(crate) struct Notes {
    /// A check that has a line applies to the workload.
    pub lines: Vec<(CheckName, String)>,
    pub doubts: Vec<Doubt>,
}

/// A gate applies, and the input does not show enough to decide it.
#[derive(Clone, PartialEq)]
pub(crate) struct Doubt {
    pub check: CheckName,
    /// Says what is missing.
    pub warning: Warning,
    /// What prints it.
    pub command: Option<&'static str>,
    /// Any one of these settles it.
    pub assumptions: &'static [Assumption],
}

impl Doubt {
    pub(crate) fn new(check: CheckName, warning: Warning) -> Self {
        Self { check, warning, command: None, assumptions: &[] }
    }
}

impl Notes {
    pub(crate) fn add(&mut self, check: CheckName, sentence: String) {
        self.lines.push((check, sentence));
    }

    pub(crate) fn append(&mut self, mut other: Self) {
        self.lines.append(&mut other.lines);
        self.doubts.append(&mut other.doubts);
    }
}
