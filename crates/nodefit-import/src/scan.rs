//! The hand-tuned part of reading: finding where blanks, strings and unwanted values end, many bytes at a time.
//!
//! `wide` compiles these comparisons to SSE2, NEON or simd128. Every function returns `None`, or says `Unfinished`,
//! when the input stops first.

use wide::u8x16;

const LANES: usize = 16;
const BLOCK: usize = 64;

/// How skipping a list or map ended. Lengths and line breaks are counted from its opening bracket.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Skipped {
    Closed {
        length: usize,
        line_breaks: u32,
    },
    Unfinished,
    /// A line ended inside a string, so quotes no longer pair up.
    OpenString {
        length: usize,
        line_breaks: u32,
    },
    TooDeep,
}

/// The usual blanks of printed JSON, a line break and some spaces, without a loop: their length and the next byte.
#[inline(always)]
pub(crate) fn indented_line(bytes: &[u8]) -> Option<(usize, u8)> {
    let [b'\n', line @ ..] = bytes.first_chunk::<{ 3 * LANES + 2 }>()? else { return None };
    let spaces = |index: usize| {
        let lanes = u8x16::from_array(line.as_chunks().0[index]);
        u64::from(equal(lanes, b' ').to_bitmask()) << (index * LANES)
    };
    let indent = (spaces(0) | spaces(1) | spaces(2)).trailing_ones() as usize;
    line.get(indent).filter(|&&byte| byte > b' ').map(|&byte| (indent + 1, byte))
}

/// The length of the leading run of blanks, and the line breaks in it.
#[inline(always)]
pub(crate) fn blanks(bytes: &[u8]) -> Option<(usize, u32)> {
    let (mut length, mut line_breaks) = (0, 0);
    while length < bytes.len() {
        let lanes = lanes_of(&bytes[length..]);
        let breaks = equal(lanes, b'\n');
        let run = (equal(lanes, b' ') | equal(lanes, b'\t') | breaks).to_bitmask().trailing_ones();
        line_breaks += (breaks.to_bitmask() & ((1 << run) - 1)).count_ones();
        length += run as usize;
        if run < LANES as u32 {
            return (length < bytes.len()).then_some((length, line_breaks));
        }
    }
    None
}

/// The position of the first quote, backslash or line break.
#[inline(always)]
pub(crate) fn plain_text(bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    while length < bytes.len() {
        let lanes = lanes_of(&bytes[length..]);
        let stops = (equal(lanes, b'"') | equal(lanes, b'\\') | equal(lanes, b'\n')).to_bitmask();
        if stops != 0 {
            return Some(length + stops.trailing_zeros() as usize);
        }
        length += LANES;
    }
    None
}

/// The position of the first escape code, carriage return or byte beyond ASCII.
pub(crate) fn ordinary_text(bytes: &[u8]) -> Option<usize> {
    let is_ordinary = |block: &&[u8; BLOCK]| {
        let marks = |index: usize| {
            let lanes = u8x16::from_array(block.as_chunks().0[index]);
            lanes | equal(lanes, 0x1b) | equal(lanes, b'\r')
        };
        (marks(0) | marks(1) | marks(2) | marks(3)).to_bitmask() == 0
    };
    let start = bytes.as_chunks().0.iter().take_while(is_ordinary).count() * BLOCK;
    bytes[start..].iter().position(|byte| matches!(byte, 0x1b | b'\r' | 0x80..)).map(|at| start + at)
}

/// Whether two keys are the same. `==` calls `memcmp`, which in wasm goes byte by byte.
#[inline(always)]
pub(crate) fn is_same_key(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        length if length != b.len() => false,
        0 => true,
        length @ 1..4 => a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1],
        4..8 => a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk(),
        _ => {
            a.last_chunk::<8>() == b.last_chunk()
                && a.as_chunks::<8>().0.iter().zip(b.as_chunks().0).all(|(a, b)| a == b)
        }
    }
}

/// Skips the list or map that `bytes` starts with. Only quotes and the count of brackets are checked.
pub(crate) fn container(bytes: &[u8], deepest: u32) -> Skipped {
    let (mut depth, mut line_breaks) = (0, 0);
    let (mut starts_escaped, mut starts_in_string) = (false, 0);
    let mut offset = 0;
    let mut last_block;
    while offset < bytes.len() {
        let block = match bytes[offset..].first_chunk() {
            Some(block) => block,
            None => {
                last_block = padded(&bytes[offset..]);
                &last_block
            }
        };
        let masks = Masks::of(block);
        let quotes = masks.quotes & !escaped(masks.backslashes, &mut starts_escaped);
        let in_string = prefix_parity(quotes) ^ starts_in_string;
        starts_in_string = ((in_string as i64) >> 63) as u64;
        let broken = masks.line_breaks & in_string;
        let mut events = (masks.brackets & !in_string) | broken;
        while events != 0 {
            let bit = events & events.wrapping_neg();
            events ^= bit;
            // Of the four brackets, only the opening ones have this bit.
            depth = if block[bit.trailing_zeros() as usize % BLOCK] & 2 != 0 { depth + 1 } else { depth - 1 };
            if depth == 0 || broken & bit != 0 {
                let length = offset + bit.trailing_zeros() as usize;
                let line_breaks = line_breaks + (masks.line_breaks & (bit - 1)).count_ones();
                return match broken & bit {
                    0 => Skipped::Closed { length: length + 1, line_breaks },
                    _ => Skipped::OpenString { length, line_breaks },
                };
            }
            if depth > deepest {
                return Skipped::TooDeep;
            }
        }
        line_breaks += masks.line_breaks.count_ones();
        offset += BLOCK;
    }
    Skipped::Unfinished
}

/// One bit per byte of a block.
struct Masks {
    quotes: u64,
    backslashes: u64,
    line_breaks: u64,
    brackets: u64,
}

impl Masks {
    #[inline(always)]
    fn of(block: &[u8; BLOCK]) -> Self {
        let chunks = block.as_chunks::<LANES>().0;
        // Written out, since a build tuned for size would keep a loop.
        let lanes @ [a, b, c, d] = [
            u8x16::from_array(chunks[0]),
            u8x16::from_array(chunks[1]),
            u8x16::from_array(chunks[2]),
            u8x16::from_array(chunks[3]),
        ];
        let backslashes @ [w, x, y, z] = all_equal(lanes, b'\\');
        Self {
            quotes: bits(all_equal(lanes, b'"')),
            backslashes: if (w | x | y | z).to_bitmask() == 0 { 0 } else { bits(backslashes) },
            line_breaks: bits(all_equal(lanes, b'\n')),
            brackets: bits([brackets(a), brackets(b), brackets(c), brackets(d)]),
        }
    }
}

#[inline(always)]
fn all_equal([a, b, c, d]: [u8x16; 4], byte: u8) -> [u8x16; 4] {
    [equal(a, byte), equal(b, byte), equal(c, byte), equal(d, byte)]
}

#[inline(always)]
fn brackets(lanes: u8x16) -> u8x16 {
    // Square and curly brackets differ in this one bit.
    let curled = lanes | u8x16::splat(0x20);
    equal(curled, b'{') | equal(curled, b'}')
}

#[inline(always)]
fn bits([a, b, c, d]: [u8x16; 4]) -> u64 {
    u64::from(a.to_bitmask() | b.to_bitmask() << LANES) | u64::from(c.to_bitmask() | d.to_bitmask() << LANES) << 32
}

/// The bytes that a backslash escapes. `carry` passes a block's final backslash to the next block.
#[inline(always)]
fn escaped(backslashes: u64, carry: &mut bool) -> u64 {
    let mut escaped = u64::from(std::mem::take(carry));
    let mut pending = backslashes & !escaped;
    while pending != 0 {
        let bit = pending & pending.wrapping_neg();
        escaped |= bit << 1;
        *carry = bit >> 63 == 1;
        pending &= !(bit | bit << 1);
    }
    escaped
}

/// Sets each bit that has an odd number of set bits at or below it.
#[inline(always)]
fn prefix_parity(bits: u64) -> u64 {
    let double = |bits: u64, shift: u32| bits ^ (bits << shift);
    double(double(double(double(double(double(bits, 1), 2), 4), 8), 16), 32)
}

#[inline(always)]
fn equal(lanes: u8x16, byte: u8) -> u8x16 {
    lanes.simd_eq(u8x16::splat(byte))
}

/// The end of the input, filled out with zeros, which no scan looks for.
#[cold]
#[inline(never)]
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut block = [0; N];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

/// The first bytes as lanes, which stay out of memory unless the input is about to end.
#[inline(always)]
fn lanes_of(bytes: &[u8]) -> u8x16 {
    match bytes.first_chunk() {
        Some(lanes) => u8x16::from_array(*lanes),
        None => u8x16::from_array(padded(bytes)),
    }
}
