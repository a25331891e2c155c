//! Text encodings. `encoding_rs` would do this, but its tables for East Asian scripts cannot be left out of the page.

use std::borrow::Cow;

pub(super) enum Encoding {
    Utf8,
    /// What Windows PowerShell's `>` and Excel's "Unicode text" write.
    Utf16 {
        is_big_endian: bool,
        waiting: Vec<u8>,
    },
}

impl Encoding {
    pub(super) fn of(head: &[u8]) -> Self {
        match head {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, _, 0, ..] => Self::Utf16 { is_big_endian: false, waiting: Vec::new() },
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, _, ..] => Self::Utf16 { is_big_endian: true, waiting: Vec::new() },
            _ => Self::Utf8,
        }
    }

    /// The next chunk as UTF-8.
    pub(super) fn decode<'a>(&mut self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let Self::Utf16 { is_big_endian, waiting } = self else { return bytes.into() };
        waiting.extend_from_slice(bytes);
        let unit = |pair: &[u8; 2]| if *is_big_endian { u16::from_be_bytes(*pair) } else { u16::from_le_bytes(*pair) };
        let mut units: Vec<u16> = waiting.as_chunks().0.iter().map(unit).collect();
        units.pop_if(|unit| (0xd800..0xdc00).contains(unit));
        waiting.drain(..units.len() * 2);
        String::from_utf16_lossy(&units).into_bytes().into()
    }
}

/// Text that is UTF-8, or else Latin-1 as older Windows programs save it.
pub(super) fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    let latin_1 = |&byte: &u8| if byte == 0xa0 { ' ' } else { char::from(byte) };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(latin_1).collect(), Cow::Borrowed)
}

/// A whole small file as text, without its byte-order mark.
pub(crate) fn whole_text(bytes: &[u8]) -> String {
    to_text(&Encoding::of(bytes).decode(bytes)).trim_start_matches('\u{feff}').to_owned()
}
