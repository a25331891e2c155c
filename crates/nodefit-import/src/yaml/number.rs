//! The numbers of YAML 1.1 that JSON writes otherwise, as kubectl's parser resolves them.

/// `010` is 8, `0x1F` is 31 and `1_000.5` is 1000.5. `None` for anything else, which is read as it is written.
pub(super) fn in_decimal(plain: &[u8]) -> Option<String> {
    let is_unusual = matches!(plain, [b'0', b'0'..=b'9' | b'A'..=b'z', ..] | [b'+' | b'-', b'0', ..] | [b'+', ..])
        || plain.first().is_some_and(|first| first.is_ascii_digit() || *first == b'-') && plain.contains(&b'_');
    if !is_unusual {
        return None;
    }
    let text = str::from_utf8(plain).ok()?.replace('_', "");
    let digits = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let sign = if text.starts_with('-') { "-" } else { "" };
    let (radix, body) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'o' | b'O', ..] => (8, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    if let Some(whole) = u64::from_str_radix(body, radix).ok().filter(|_| !body.starts_with('+')) {
        return Some(format!("{sign}{whole}"));
    }
    // What is no integer may still be a float, as `08` is.
    let is_float = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') && digits.parse::<f64>().is_ok();
    is_float.then(|| format!("{sign}{digits}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_resolve_as_in_kubectl() {
        for (written, read) in
            [("010", "8"), ("0o17", "15"), ("0x1F", "31"), ("0b11", "3"), ("1_000", "1000"), ("1_0.5", "10.5")]
        {
            assert_eq!(super::in_decimal(written.as_bytes()).as_deref(), Some(read), "{written}");
        }
        assert_eq!(super::in_decimal(b"08").as_deref(), Some("08"));
        for text in ["10", "0", "0.5", "010m", "1_000Mi", "0x", "a_1", "1:30", "+inf"] {
            assert_eq!(super::in_decimal(text.as_bytes()), None, "{text}");
        }
    }
}
