//! JSON for the whole crate, at a small download.
//!
//! serde_json compiles its parser afresh for every type it reads, which for the model comes to a fifth of an embed's
//! budget. So it only checks the syntax here, and a cursor whose steps all types share then walks the valid text.

use std::borrow::Cow;
use std::io;

use js_sys::JsString;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, IgnoredAny, Unexpected, Visitor};
use serde::{Serialize, forward_to_deserialize_any};
use serde_json::{Error, Number};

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

pub(crate) fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    let mut cursor = Cursor::new(json)?;
    T::deserialize(&mut cursor).map_err(|error| cursor.locate(&error))
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn new(json: &'a [u8]) -> Result<Self, String> {
        let text = str::from_utf8(json).map_err(|_| "it is not UTF-8 text")?;
        serde_json::from_str::<IgnoredAny>(text).map_err(|error| error.to_string())?;
        Ok(Self { text, at: 0 })
    }

    fn locate(&self, error: &Error) -> String {
        format!("{error} at line {}", self.text[..self.at].bytes().filter(|&byte| byte == b'\n').count() + 1)
    }

    /// The first byte of the next token. In valid JSON, commas and colons say nothing.
    #[inline(never)]
    fn peek(&mut self) -> u8 {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(b' ' | b'\n' | b'\r' | b'\t' | b',' | b':') => self.at += 1,
                next => return next.copied().unwrap_or(b']'),
            }
        }
    }

    #[inline(never)]
    fn is_at_end(&mut self) -> bool {
        matches!(self.peek(), b']' | b'}')
    }

    #[inline(never)]
    fn open(&mut self, bracket: u8, expected: &dyn de::Expected) -> Result<(), Error> {
        if self.peek() != bracket {
            return Err(self.mismatch(expected));
        }
        self.at += 1;
        Ok(())
    }

    #[inline(never)]
    fn close(&mut self) -> Result<(), Error> {
        if !self.is_at_end() {
            return Err(Error::custom("there are too many items"));
        }
        self.at += 1;
        Ok(())
    }

    #[inline(never)]
    fn string(&mut self, expected: &dyn de::Expected) -> Result<Cow<'a, str>, Error> {
        self.open(b'"', expected)?;
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let mut escaped = false;
        while bytes[self.at] != b'"' {
            escaped |= bytes[self.at] == b'\\';
            self.at += if bytes[self.at] == b'\\' { 2 } else { 1 };
        }
        self.at += 1;
        if escaped {
            return serde_json::from_str(&self.text[start - 1..self.at]).map(Cow::Owned);
        }
        Ok(Cow::Borrowed(&self.text[start..self.at - 1]))
    }

    /// A number, `true`, `false` or `null`.
    #[inline(never)]
    fn word(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        self.at += length;
        &rest[..length]
    }

    #[inline(never)]
    fn number(&mut self, expected: &dyn de::Expected) -> Result<Number, Error> {
        if !matches!(self.peek(), b'-' | b'0'..=b'9') {
            return Err(self.mismatch(expected));
        }
        self.word().parse()
    }

    #[inline(never)]
    fn take_null(&mut self) -> bool {
        self.peek() == b'n' && !self.word().is_empty()
    }

    fn mismatch(&mut self, expected: &dyn de::Expected) -> Error {
        let found = match self.peek() {
            b'{' => "an object",
            b'[' => "a list",
            b'"' => "text",
            _ => self.word(),
        };
        Error::invalid_type(Unexpected::Other(found), expected)
    }
}

macro_rules! forward {
    ($to:ident: $($method:ident($($ignored:ty),*))*) => {$(
        fn $method<V: Visitor<'a>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value, Error> {
            self.$to(visitor)
        }
    )*};
}

impl<'a> de::Deserializer<'a> for &mut Cursor<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.peek() {
            b'{' => self.deserialize_map(visitor),
            b'[' => self.deserialize_seq(visitor),
            b'"' => self.deserialize_str(visitor),
            b't' | b'f' => self.deserialize_bool(visitor),
            _ if self.take_null() => visitor.visit_unit(),
            _ => self.deserialize_f64(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.peek() {
            b't' | b'f' => visitor.visit_bool(self.word() == "true"),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.number(&visitor)?.deserialize_any(visitor)
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = self.string(&visitor)?;
        visitor.visit_str(&text)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.take_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.open(b'[', &visitor)?;
        visitor.visit_seq(&mut *self).and_then(|value| self.close().map(|()| value))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.open(b'{', &visitor)?;
        visitor.visit_map(&mut *self).and_then(|value| self.close().map(|()| value))
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.peek() == b'"' {
            let name = self.string(&visitor)?;
            return visitor.visit_enum(de::value::StrDeserializer::new(&name));
        }
        self.open(b'{', &visitor)?;
        let value = visitor.visit_enum(de::value::MapAccessDeserializer::new(&mut *self))?;
        self.close().map(|()| value)
    }

    forward!(deserialize_f64: deserialize_f32() deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64());
    forward!(deserialize_f64: deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64());
    forward!(deserialize_str: deserialize_char() deserialize_string() deserialize_identifier());
    forward!(deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize));
    forward!(deserialize_map: deserialize_struct(&'static str, &'static [&'static str]));
    forward_to_deserialize_any!(<V: Visitor<'a>> bytes byte_buf unit unit_struct ignored_any);
}

impl<'a> de::SeqAccess<'a> for Cursor<'a> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if self.is_at_end() { Ok(None) } else { seed.deserialize(self).map(Some) }
    }
}

impl<'a> de::MapAccess<'a> for Cursor<'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }
}

#[cfg(test)]
mod tests {
    use nodefit_core::Document;
    use serde_json::Value;

    use super::*;

    const DOCUMENT: &str = include_str!("../../../tests/formats/document-1.json");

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
    fn an_error_names_the_line_and_the_cause() {
        let error = from_json::<Document>(b"{\"version\": 1,\n\"scenario\": {\"workloads\": 3}}").unwrap_err();
        assert_eq!(error, "invalid type: 3, expected a sequence at line 2");
    }
}
