//! The events of nodefit's own files, which are YAML 1.2.
//!
//! Calculator files that people have saved must keep opening, and libyaml refuses some of them: one with a tab on an
//! empty line, for instance.

use saphyr_parser::{Event as Parsed, Parser, ScalarStyle};

use super::events::{Event, Next, SyntaxError};

/// Gives `take` each event.
pub(super) fn each<E>(text: &str, take: &mut dyn FnMut(Next) -> Result<(), E>) -> Result<(), E> {
    let from_zero = |line: usize| line.saturating_sub(1) as u64;
    // This parser numbers anchors, from 1.
    let name = |anchor: usize| if anchor == 0 { Vec::new() } else { anchor.to_le_bytes().to_vec() };
    for parsed in Parser::new_from_str(text) {
        let (parsed, span) = match parsed {
            Ok(parsed) => parsed,
            Err(error) => {
                return take(Err(SyntaxError { line: from_zero(error.marker().line()), problem: error.info().into() }));
            }
        };
        let event = match &parsed {
            Parsed::Scalar(text, style, anchor, _) => Event::Scalar {
                text: text.as_bytes(),
                is_plain: *style == ScalarStyle::Plain,
                tag: &[],
                anchor: &name(*anchor),
            },
            Parsed::Alias(anchor) => Event::Alias(&name(*anchor)),
            Parsed::SequenceStart(anchor, _) => Event::ListStart(&name(*anchor)),
            Parsed::MappingStart(anchor, _) => Event::MapStart(&name(*anchor)),
            Parsed::SequenceEnd | Parsed::MappingEnd => Event::End,
            Parsed::DocumentEnd => Event::DocumentEnd,
            _ => Event::Other,
        };
        take(Ok((event, from_zero(span.start.line()))))?;
    }
    Ok(())
}
