//! One of nodefit's own documents, written in YAML or JSON, made ready for serde.

use super::{Dialect, Fault, parser};
use crate::error::{ImportError, Result};
use crate::format::Section;
use crate::text::whole_text;
use crate::tree::{Kind, Value};

/// The document as JSON in which each value stays on its line, so that serde's errors point into the original.
pub fn document_as_json(bytes: &[u8]) -> Result<String> {
    let text = whole_text(bytes);
    let parsed = parser::parse(Section { text: &text, first_line: 1 }, Dialect::Own);
    let documents = parsed.map_err(|(Fault::Syntax(error) | Fault::Refused(error))| error)?;
    let [document] = documents.as_slice() else { return Err(ImportError::new("it must hold exactly one document")) };
    let mut writer = Writer { json: String::new(), line: 1 };
    writer.value(document.root(), false);
    Ok(writer.json)
}

struct Writer {
    json: String,
    line: u32,
}

impl Writer {
    fn value(&mut self, value: Value, has_key: bool) {
        while self.line < value.line() {
            self.json.push('\n');
            self.line += 1;
        }
        if has_key {
            self.string(value.key());
            self.json.push(':');
        }
        match value.kind() {
            Kind::Null => self.json += "null",
            Kind::Scalar if is_bare(value.text()) => self.json += value.text(),
            Kind::Scalar => self.string(value.text()),
            Kind::List => self.children(value, ['[', ']']),
            Kind::Map => self.children(value, ['{', '}']),
        }
    }

    fn children(&mut self, value: Value, [open, close]: [char; 2]) {
        self.json.push(open);
        for (index, child) in value.children().enumerate() {
            if index > 0 {
                self.json.push(',');
            }
            self.value(child, value.kind() == Kind::Map);
        }
        self.json.push(close);
    }

    fn string(&mut self, text: &str) {
        self.json.push('"');
        for character in text.chars() {
            match character {
                '"' | '\\' | '\0'..' ' => self.json += &format!("\\u{:04x}", u32::from(character)),
                _ => self.json.push(character),
            }
        }
        self.json.push('"');
    }
}

/// A boolean, or a number short enough to pass through a float unchanged.
fn is_bare(text: &str) -> bool {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0'));
    matches!(text, "true" | "false") || (is_number && text.len() <= 15)
}
