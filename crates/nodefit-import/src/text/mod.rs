//! From a piece's bytes to records and sections: `gzip`, then `encoding`, then `scrub`, then `splitter`.
//!
//! Each stage keeps what it cannot settle yet, so the result never depends on where chunks split.

mod draft;
mod encoding;
mod gzip;
mod lines;
mod scrub;
mod splitter;

use self::encoding::Encoding;
pub(crate) use self::encoding::whole_text;
use self::gzip::Gunzip;
use self::scrub::Scrubber;
use self::splitter::Splitter;
use crate::error::{ImportError, Result};
use crate::readers::Readers;
use crate::{AddOn, limits};

/// Large chunks are taken in slices that stay in the processor's cache from one stage to the next.
pub(crate) const SLICE: usize = 128 << 10;
/// Bytes needed to tell what a piece is. A tar archive's mark comes last, at 257.
const HEAD: usize = 262;

/// One piece on its way in.
pub(crate) struct Piece {
    stage: Stage,
    is_unpacked: bool,
}

enum Stage {
    Head(Vec<u8>),
    Gzip(Box<(Gunzip, Piece)>),
    Zip(Vec<u8>),
    Text(Box<(Encoding, Scrubber, Splitter)>),
}

impl Piece {
    pub(crate) fn new() -> Self {
        Self { stage: Stage::Head(Vec::new()), is_unpacked: false }
    }

    pub(crate) fn feed(&mut self, bytes: &[u8], readers: &mut Readers) -> Result<()> {
        match &mut self.stage {
            Stage::Head(head) => {
                head.extend_from_slice(bytes);
                if head.len() >= HEAD { self.identify(readers) } else { Ok(()) }
            }
            Stage::Gzip(stages) => stages.0.feed(bytes, &mut |bytes| stages.1.feed(bytes, readers)),
            Stage::Zip(archive) => {
                archive.extend_from_slice(bytes);
                limits::OBJECT_SIZE.check(archive.len(), 1)
            }
            Stage::Text(stages) => {
                let (encoding, scrubber, splitter) = &mut **stages;
                splitter.feed(scrubber.scrub(&encoding.decode(bytes)), readers)
            }
        }
    }

    pub(crate) fn end(mut self, readers: &mut Readers) -> Result<()> {
        self.identify(readers)?;
        match self.stage {
            Stage::Head(_) => Ok(()),
            Stage::Gzip(stages) => {
                let (gunzip, mut inner) = *stages;
                if !gunzip.finish(&mut |bytes| inner.feed(bytes, readers))? {
                    readers.output.gap(None, "cut-short", "the gzip data is cut short or damaged");
                }
                inner.end(readers)
            }
            Stage::Zip(archive) => readers.convert(AddOn::Xlsx, &archive),
            Stage::Text(stages) => stages.2.end(readers),
        }
    }

    fn identify(&mut self, readers: &mut Readers) -> Result<()> {
        let Stage::Head(head) = &mut self.stage else { return Ok(()) };
        let head = std::mem::take(head);
        self.stage = match head[..] {
            [0x1f, 0x8b, ..] if self.is_unpacked => return Err(unreadable("packed twice; unpack it once")),
            [0x1f, 0x8b, ..] => Stage::Gzip(Box::new((Gunzip::new(), Self { is_unpacked: true, ..Self::new() }))),
            [b'P', b'K', 3, 4, ..] => Stage::Zip(Vec::new()),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err(unreadable("an old or locked Office file; save it as xlsx or CSV"));
            }
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0xfd, b'7', b'z', ..] | [b'B', b'Z', b'h', _, b'1', ..] => {
                return Err(unreadable("packed with zstd, xz or bzip2; unpack it, or use gzip"));
            }
            [b'%', b'P', b'D', b'F', ..] | [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => {
                return Err(unreadable("a PDF or a picture; give the text itself"));
            }
            _ if head.get(257..HEAD) == Some(b"ustar") && head.contains(&0) => {
                return Err(unreadable("a tar archive; unpack it and give the folder, or a zip of that"));
            }
            _ => Stage::Text(Box::new((Encoding::of(&head), Scrubber::default(), Splitter::default()))),
        };
        self.feed(&head, readers)
    }
}

fn unreadable(what: &str) -> ImportError {
    ImportError::new(format!("this file is {what}"))
}
