//! Unpacks gzip a little at a time, so that a bomb is stopped before it has grown.

use std::io::Write;

use flate2::write::MultiGzDecoder;

use crate::error::{ImportError, Result};
use crate::limits::{DECOMPRESSION, DECOMPRESSION_GRACE, INPUT_SIZE};

/// Packed bytes taken at once. Fixed, so that damaged data yields the same text however it is chunked.
const STEP: usize = 4096;

type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

pub(super) struct Gunzip {
    decoder: MultiGzDecoder<Vec<u8>>,
    waiting: Vec<u8>,
    packed: u64,
    unpacked: u64,
    is_damaged: bool,
}

impl Gunzip {
    pub(super) fn new() -> Self {
        Self {
            decoder: MultiGzDecoder::new(Vec::new()),
            waiting: Vec::new(),
            packed: 0,
            unpacked: 0,
            is_damaged: false,
        }
    }

    pub(super) fn feed(&mut self, mut bytes: &[u8], sink: Sink) -> Result<()> {
        while let Some(filling) = bytes.split_off(..STEP - self.waiting.len()) {
            self.waiting.extend_from_slice(filling);
            self.unpack(sink)?;
        }
        self.waiting.extend_from_slice(bytes);
        Ok(())
    }

    /// Returns whether the data was whole and matched its checksum.
    pub(super) fn finish(mut self, sink: Sink) -> Result<bool> {
        self.unpack(sink)?;
        let is_whole = self.decoder.try_finish().is_ok() && !self.is_damaged;
        self.pass_on(sink)?;
        Ok(is_whole)
    }

    fn unpack(&mut self, sink: Sink) -> Result<()> {
        self.packed += self.waiting.len() as u64;
        self.is_damaged = self.is_damaged || self.decoder.write_all(&self.waiting).is_err();
        self.waiting.clear();
        self.pass_on(sink)
    }

    fn pass_on(&mut self, sink: Sink) -> Result<()> {
        let unpacked = self.decoder.get_mut();
        self.unpacked += unpacked.len() as u64;
        if self.unpacked > DECOMPRESSION_GRACE.max(self.packed * DECOMPRESSION.most) {
            return Err(ImportError::new(DECOMPRESSION.refusal()));
        }
        if self.unpacked > INPUT_SIZE.most {
            return Err(ImportError::new(INPUT_SIZE.refusal()));
        }
        sink(unpacked)?;
        unpacked.clear();
        Ok(())
    }
}
