//! JSON for the whole crate.

mod cursor;

use std::io;

use js_sys::JsString;
use serde::Serialize;

pub(crate) use self::cursor::from_json;
pub(super) use self::cursor::{check_syntax, from_valid_json};

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the model's maps have text keys")
}

/// Like [`to_json`], but the text grows outside wasm memory, which never shrinks. A large cluster makes 50 MB of it.
pub(super) fn to_js_json(value: &impl Serialize) -> JsString {
    let mut text = JsText { done: JsString::from(""), pending: Vec::new() };
    serde_json::to_writer(&mut text, value).expect("the model's maps have text keys");
    text.hand_over();
    text.done
}

struct JsText {
    done: JsString,
    pending: Vec<u8>,
}

impl JsText {
    /// serde_json writes whole characters, so what is pending is always valid text.
    fn hand_over(&mut self) {
        self.done = self.done.concat(&String::from_utf8_lossy(&self.pending).as_ref().into());
        self.pending.clear();
    }
}

impl io::Write for JsText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= 1 << 18 {
            self.hand_over();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use nodefit_core::Document;
    use serde_json::Value;

    use super::*;

    const DOCUMENT: &str = include_str!("../../../../tests/formats/document-1.json");

    #[test]
    fn it_reads_every_kind_of_value_as_serde_json_does() {
        let json = r#" {"a" : [1, -2, 1.5e3, 18446744073709551615, true, false, null, [], {}],
            "b\"\\": "é\u00e9\ud83d\ude00\n,:]"} "#;
        assert_eq!(from_json::<Value>(json.as_bytes()).unwrap(), serde_json::from_str::<Value>(json).unwrap());
    }

    #[test]
    fn it_agrees_with_serde_json_on_a_document_and_on_any_one_byte_changed() {
        assert!(from_json::<Document>(DOCUMENT.as_bytes()).is_ok());
        for at in 0..DOCUMENT.len() {
            for &byte in b"\"\\{}[],:0-n " {
                let mut json = DOCUMENT.as_bytes().to_vec();
                json[at] = byte;
                assert_eq!(from_json::<Document>(&json).ok(), serde_json::from_slice(&json).ok(), "at {at}");
            }
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        let json = ["[".repeat(100_000), "]".repeat(100_000)].concat();
        assert!(from_json::<Value>(json.as_bytes()).unwrap_err().contains("nested more than 128 deep"));
    }

    #[test]
    fn an_error_names_the_line_and_the_cause() {
        let error = from_json::<Document>(b"{\"version\": 1,\n\"scenario\": {\"workloads\": 3}}").unwrap_err();
        assert_eq!(error, "invalid type: 3, expected a sequence at line 2");
    }
}
