use nodefit_core::{Snapshot, SnapshotBuilder, Warning, Workload};

use crate::error::Result;
use crate::output::{Output, Purpose};
use crate::pieces::Header;
use crate::readers::Readers;
use crate::text::{Piece, SLICE};
use crate::{AddOn, Choices, ColumnMapping, Converter, ImportError, ImportWarning, Summary, TableReading, limits};

/// Reads named pieces, a chunk at a time, and merges them. Each piece's format is told from its content.
///
/// After an error, every later call repeats it.
pub struct Importer {
    readers: Readers,
    piece: Option<Piece>,
    size: u64,
    failure: Option<ImportError>,
}

/// All that an import found.
#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    /// Empty when workloads were read.
    pub snapshot: Snapshot,
    /// Empty when a snapshot was read.
    pub workloads: Vec<Workload>,
    pub summary: Summary,
    /// A snapshot keeps these too, so that every report repeats them. Workloads do not.
    pub warnings: Vec<ImportWarning>,
}

impl Imported {
    /// The warnings about workload files, as a report gives them. A snapshot carries its own.
    pub fn workload_warnings(&self) -> Vec<Warning> {
        let located =
            self.warnings.iter().map(|it| Warning { code: it.code.as_str().into(), message: format!("{it}.") });
        let skipped: Vec<_> = self.summary.skipped.iter().map(ToString::to_string).collect();
        let message = (!skipped.is_empty()).then(|| format!("Skipped, as not workloads: {}.", skipped.join(", ")));
        located.chain(message.map(|message| Warning::new("skipped-objects", message))).collect()
    }
}

/// Reads one whole piece as a snapshot.
pub fn read_snapshot(name: &str, bytes: &[u8]) -> Result<Imported> {
    let mut importer = Importer::for_snapshot();
    importer.read(name, bytes)?;
    importer.finish()
}

/// Reads one whole piece as workloads.
pub fn read_workloads(name: &str, bytes: &[u8]) -> Result<Imported> {
    let mut importer = Importer::for_workloads();
    importer.read(name, bytes)?;
    importer.finish()
}

impl Importer {
    pub fn for_snapshot() -> Self {
        Self::new(Purpose::Snapshot, SnapshotBuilder::default())
    }

    /// Merges the pieces into a copy of an earlier snapshot.
    pub fn on_top_of(snapshot: &Snapshot) -> Self {
        Self::new(Purpose::Snapshot, snapshot.into())
    }

    /// For [`Self::finish_piece`].
    #[doc(hidden)]
    pub fn for_piece() -> Self {
        let mut importer = Self::for_snapshot();
        importer.readers.output.header = Some(Header::default());
        importer
    }

    pub fn for_workloads() -> Self {
        Self::new(Purpose::Workloads, SnapshotBuilder::default())
    }

    fn new(purpose: Purpose, builder: SnapshotBuilder) -> Self {
        Self { readers: Readers::new(Output::new(purpose, builder)), piece: None, size: 0, failure: None }
    }

    /// Supplies an add-on, in place of any that was compiled in.
    #[must_use]
    pub fn with_converter(mut self, add_on: AddOn, converter: Converter) -> Self {
        self.readers.converters.push((add_on, converter));
        self
    }

    /// Says what tables' columns mean, where their headers leave it open.
    #[must_use]
    pub fn with_columns(mut self, columns: Vec<ColumnMapping>) -> Self {
        self.readers.output.choices.columns = columns;
        self
    }

    /// Says how to read tables and job files, in place of all that was said before.
    #[must_use]
    pub fn with_choices(mut self, choices: Choices) -> Self {
        self.readers.output.choices = choices;
        self
    }

    /// How each table so far was understood. After an error, the one at fault is the last.
    pub fn tables(&self) -> &[TableReading] {
        &self.readers.output.tables
    }

    /// Starts one of the [`files_to_read`](crate::files_to_read) of a folder, which is one piece with them all.
    /// Returns whether its content is wanted.
    #[doc(hidden)]
    pub fn begin_in_folder(&mut self, folder: &str, path: &str) -> Result<bool> {
        self.end()?;
        if !self.readers.output.is_in(folder) {
            self.readers.begin(folder);
        }
        let is_wanted = self.readers.begin_member(folder, path);
        self.piece = is_wanted.then(Piece::new);
        Ok(is_wanted)
    }

    /// Starts a piece, after ending the one before. The name appears in messages.
    pub fn begin(&mut self, name: &str) -> Result<()> {
        self.end()?;
        self.readers.begin(name);
        self.piece = Some(Piece::new());
        Ok(())
    }

    /// Takes the next chunk of the piece. The result does not depend on where chunks split.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<()> {
        if self.piece.is_none() {
            self.begin("input")?;
        }
        self.attempt(&mut |importer| {
            importer.size += chunk.len() as u64;
            if importer.size > limits::INPUT_SIZE.most {
                return Err(ImportError::new(limits::INPUT_SIZE.refusal()));
            }
            let Some(piece) = &mut importer.piece else { return Ok(()) };
            chunk.chunks(SLICE).try_for_each(|slice| piece.feed(slice, &mut importer.readers))
        })
    }

    /// The nodes and pods read so far. Later input may replace some, but never removes or reorders any.
    #[doc(hidden)]
    pub fn so_far(&self) -> Option<&SnapshotBuilder> {
        let output = &self.readers.output;
        (output.purpose == Purpose::Snapshot).then_some(&output.builder)
    }

    /// Ends the current piece, if there is one.
    pub fn end(&mut self) -> Result<()> {
        self.attempt(&mut |importer| {
            let Some(piece) = importer.piece.take() else { return Ok(()) };
            piece.end(&mut importer.readers)?;
            importer.readers.end()
        })
    }

    /// Reads one whole piece.
    pub fn read(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.begin(name)?;
        self.feed(bytes)?;
        self.end()
    }

    /// Fails if the pieces together hold no node, or no workload.
    pub fn finish(mut self) -> Result<Imported> {
        self.end()?;
        self.readers.finish()?.finish()
    }

    /// Like [`Self::finish`], for a part of a cluster. It need have no node, as long as it has something to add to some.
    #[doc(hidden)]
    pub fn finish_piece(mut self) -> Result<(Header, Snapshot)> {
        self.end()?;
        self.readers.finish()?.finish_piece()
    }

    fn attempt(&mut self, work: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.failure.is_none() {
            self.failure = work(self).err().map(|error| self.readers.output.locate(error));
        }
        self.failure.clone().map_or(Ok(()), Err)
    }
}
