//! Standard output, in the format that was asked for.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use clap::ValueEnum;
use nodefit_render::{Page, Table};
use serde::Serialize;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    Csv,
}

impl Format {
    /// Prints one of a report's forms. Only that one is built.
    pub(crate) fn print(
        self,
        json: &impl Serialize,
        page: impl FnOnce() -> Page,
        table: impl FnOnce() -> Table,
    ) -> Result<()> {
        let text = match self {
            Self::Text => page().text(),
            Self::Json => to_json(json)?,
            Self::Markdown => page().markdown(),
            Self::Csv => table().csv(),
        };
        print(text.as_bytes())
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(value)?;
    if json.bytes().all(|byte| byte < 0x7f) {
        return Ok(json + "\n");
    }
    // serde_json leaves some control characters as they are. `visible` spells them the way JSON does.
    Ok(json.lines().map(|line| nodefit_render::visible(line) + "\n").collect())
}

/// A reader that has gone, such as `head`, is no error: the exit code is still the answer's.
pub(crate) fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the report"),
    }
}
