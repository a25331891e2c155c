//! Keeps users' text as text.

use std::fmt::Write;

/// `text` on one line, with the characters that a terminal would act on spelled out.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => shown.push(' '),
            // The last two ranges reverse the direction of the text that follows.
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                let _ = write!(shown, "\\u{:04x}", u32::from(character));
            }
            _ => shown.push(character),
        }
    }
    shown
}

/// `text` as Markdown that reads back as `text`, in a paragraph, a heading, a list or a table.
pub(crate) fn markdown(text: &str) -> String {
    let text = visible(text);
    let text = text.trim_matches(' ');
    let first_mark = text.bytes().position(|byte| !byte.is_ascii_digit());
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let ends_word = matches!(text.as_bytes().get(at + 1), None | Some(b' '));
        let starts_block = match character {
            '-' | '+' | '=' => at == 0,
            '.' | ')' => Some(at) == first_mark && ends_word,
            _ => false,
        };
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => escaped.extend(['\\', character]),
            _ if starts_block => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// One CSV field. An apostrophe stops a spreadsheet from running text as a formula.
pub(crate) fn csv(text: &str) -> String {
    let mut field = visible(text);
    if field.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(&field) {
        field.insert(0, '\'');
    }
    // Semicolons are quoted too: they separate fields in many locales.
    if field.contains([',', '"', ';']) { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
}

fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}
