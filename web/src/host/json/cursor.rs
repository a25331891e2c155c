//! Reads JSON at a small download.
//!
//! serde_json compiles its parser afresh for every type it reads, which for the model comes to a fifth of an embed's
//! budget. So it only checks the syntax here, and a cursor whose steps all types share then walks the valid text.

use std::borrow::Cow;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, IgnoredAny, Unexpected, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::{Error, Number};

/// As in serde_json. Its check of the syntax has no limit, and reading recurses.
const DEEPEST: usize = 128;

pub(crate) fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    check_syntax(json)?;
    from_valid_json(json)
}

/// For what `to_json` has just written. It may panic on other text.
pub(crate) fn from_valid_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    let mut cursor = Cursor { text: as_text(json)?, at: 0, depth: 0 };
    T::deserialize(&mut cursor).map_err(|error| cursor.locate(&error))
}

pub(crate) fn check_syntax(json: &[u8]) -> Result<(), String> {
    serde_json::from_str::<IgnoredAny>(as_text(json)?).map(drop).map_err(|error| error.to_string())
}

fn as_text(json: &[u8]) -> Result<&str, String> {
    str::from_utf8(json).map_err(|_| "it is not UTF-8 text".into())
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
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
        self.depth += usize::from(bracket != b'"');
        if self.depth > DEEPEST {
            return Err(Error::custom("it is nested more than 128 deep, which is the limit"));
        }
        Ok(())
    }

    #[inline(never)]
    fn close(&mut self) -> Result<(), Error> {
        if !self.is_at_end() {
            return Err(Error::custom("there are too many items"));
        }
        (self.at, self.depth) = (self.at + 1, self.depth - 1);
        Ok(())
    }

    #[inline(never)]
    fn string(&mut self, expected: &dyn de::Expected) -> Result<Cow<'a, str>, Error> {
        self.open(b'"', expected)?;
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let (mut end, mut escaped) = (start, false);
        loop {
            match bytes[end] {
                b'"' => break,
                b'\\' => (end, escaped) = (end + 2, true),
                _ => end += 1,
            }
        }
        self.at = end + 1;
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
