//! Unpacks gzip (RFC 1952) a little at a time, so that a bomb is stopped before it has grown.
//!
//! miniz_oxide inflates. The framing is read here because flate2 embeds 16 KB of checksum tables, which every page
//! would download; the `crc` crate builds them when a gzip file comes.

use crc::{CRC_32_ISO_HDLC, Crc, Table};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

use crate::error::{ImportError, Result};
use crate::limits::{DECOMPRESSION, DECOMPRESSION_GRACE, INPUT_SIZE};

/// Packed bytes taken at once. Fixed, so that damaged data yields the same text however it is chunked.
const STEP: usize = 16 << 10;
const LONGEST_HEADER: usize = 128 << 10;

type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

pub(super) struct Gunzip {
    stage: Stage,
    inflater: Box<InflateState>,
    tables: Box<Crc<u32, Table<16>>>,
    checksum: u32,
    waiting: Vec<u8>,
    window: Vec<u8>,
    packed: u64,
    unpacked: u64,
}

/// A file may hold several members, one after another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    BetweenMembers,
    Body,
    Trailer,
    Damaged,
}

impl Gunzip {
    pub(super) fn new() -> Self {
        Self {
            stage: Stage::BetweenMembers,
            inflater: InflateState::new_boxed(DataFormat::Raw),
            tables: Box::new(Crc::<u32, Table<16>>::new(std::hint::black_box(&CRC_32_ISO_HDLC))),
            checksum: 0,
            waiting: Vec::new(),
            window: vec![0; 128 << 10],
            packed: 0,
            unpacked: 0,
        }
    }

    pub(super) fn feed(&mut self, mut bytes: &[u8], sink: Sink) -> Result<()> {
        while !bytes.is_empty() && self.stage != Stage::Damaged {
            let room = STEP - (self.packed % STEP as u64) as usize;
            let (filling, rest) = bytes.split_at(room.min(bytes.len()));
            self.waiting.extend_from_slice(filling);
            (self.packed, bytes) = (self.packed + filling.len() as u64, rest);
            if filling.len() == room {
                self.unpack(sink)?;
            }
        }
        Ok(())
    }

    /// Returns whether the data was whole and matched its checksum.
    pub(super) fn finish(mut self, sink: Sink) -> Result<bool> {
        self.unpack(sink)?;
        Ok(self.stage == Stage::BetweenMembers && self.waiting.is_empty())
    }

    fn unpack(&mut self, sink: Sink) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let mut rest = &waiting[..];
        loop {
            self.stage = match self.stage {
                Stage::BetweenMembers => match after_header(rest) {
                    Some(body) if rest.starts_with(&[0x1f, 0x8b, 8]) => {
                        (rest, self.checksum) = (body, 0);
                        self.inflater.reset(DataFormat::Raw);
                        Stage::Body
                    }
                    None if rest.len() < LONGEST_HEADER => break,
                    _ => Stage::Damaged,
                },
                Stage::Body => match self.inflate(&mut rest, sink)? {
                    Some(next) => next,
                    None => break,
                },
                Stage::Trailer => match rest.split_off(..8) {
                    Some(trailer) if trailer.starts_with(&self.checksum.to_le_bytes()) => Stage::BetweenMembers,
                    Some(_) => Stage::Damaged,
                    None => break,
                },
                Stage::Damaged => break,
            };
        }
        self.waiting = rest.to_vec();
        Ok(())
    }

    /// Fills the window once. Returns the stage to go on in, or `None` if more input must come first.
    fn inflate(&mut self, rest: &mut &[u8], sink: Sink) -> Result<Option<Stage>> {
        let step = inflate(&mut self.inflater, rest, &mut self.window, MZFlush::None);
        *rest = &rest[step.bytes_consumed..];
        self.unpacked += step.bytes_written as u64;
        if self.unpacked > DECOMPRESSION_GRACE.max(self.packed * DECOMPRESSION.most) {
            return Err(ImportError::new(DECOMPRESSION.refusal()));
        }
        if self.unpacked > INPUT_SIZE.most {
            return Err(ImportError::new(INPUT_SIZE.refusal()));
        }
        let text = &self.window[..step.bytes_written];
        let mut digest = self.tables.digest_with_initial((!self.checksum).reverse_bits());
        digest.update(text);
        self.checksum = digest.finalize();
        sink(text)?;
        Ok(match step.status {
            Ok(MZStatus::StreamEnd) => Some(Stage::Trailer),
            Ok(MZStatus::Ok) | Err(MZError::Buf) => (step.bytes_consumed + text.len() > 0).then_some(Stage::Body),
            _ => Some(Stage::Damaged),
        })
    }
}

/// What follows a member's header, if all of the header is there.
fn after_header(bytes: &[u8]) -> Option<&[u8]> {
    const CHECKSUM: u8 = 2;
    const EXTRA: u8 = 4;
    const NAME: u8 = 8;
    const COMMENT: u8 = 16;
    let (fixed, mut rest) = bytes.split_first_chunk::<10>()?;
    let has = |flag: u8| fixed[3] & flag != 0;
    if has(EXTRA) {
        let (length, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(*length))..)?;
    }
    for _ in [NAME, COMMENT].into_iter().filter(|&flag| has(flag)) {
        rest = &rest[memchr::memchr(0, rest)? + 1..];
    }
    rest.get(if has(CHECKSUM) { 2 } else { 0 }..)
}
