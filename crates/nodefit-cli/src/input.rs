//! Files, folders and standard input, streamed to the importer.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};

use nodefit_import::{ImportError, Importer, files_to_read};
use walkdir::WalkDir;

use crate::progress::Progress;

/// Small enough to still be in the processor's cache when it is scanned.
const CHUNK_BYTES: usize = 256 * 1024;
const MEGABYTE: u64 = 1_000_000;

/// A file, or standard input for `-`.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) reader: Box<dyn Read>,
    size: Option<u64>,
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
        if path == Path::new("-") {
            if STDIN_TAKEN.swap(true, Ordering::Relaxed) {
                bail!("standard input (-) can be given only once; save one of the inputs to a file");
            }
            return Ok(Self { name: "standard input".into(), reader: Box::new(std::io::stdin()), size: None });
        }
        let name = path.display().to_string();
        if path.is_dir() {
            bail!("{name} is a directory; name a file");
        }
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        let size = file.metadata().ok().map(|metadata| metadata.len()).filter(|&size| size > 0);
        Ok(Self { name, reader: Box::new(file), size })
    }

    fn progress(&self, done: u64) -> String {
        match self.size {
            Some(size) => format!("Reading {}: {}% of {} MB", self.name, done * 100 / size, size / MEGABYTE),
            None => format!("Reading {}: {} MB", self.name, done / MEGABYTE),
        }
    }
}

/// Reads each of `paths` in turn, holding one chunk at a time.
pub(crate) fn feed(importer: &mut Importer, paths: &[PathBuf]) -> Result<()> {
    let mut progress = Progress::start();
    for path in paths {
        if path.is_dir() {
            feed_folder(importer, path, &mut progress)?;
        } else {
            let source = Source::open(path)?;
            importer.begin(&source.name).map_err(explain)?;
            feed_source(importer, source, &mut progress)?;
        }
    }
    Ok(())
}

fn feed_folder(importer: &mut Importer, folder: &Path, progress: &mut Progress) -> Result<()> {
    let name = folder.display().to_string();
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry.map_err(|error| anyhow::anyhow!("cannot read {name}: \"{error}\""))?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/"));
        }
    }
    let chosen = files_to_read(&files);
    if chosen.is_empty() {
        bail!("{name} is a directory with no file that nodefit reads");
    }
    for file in chosen {
        if importer.begin_in_folder(&name, file).map_err(explain)? {
            feed_source(importer, Source::open(&folder.join(file))?, progress)?;
        }
    }
    Ok(())
}

fn feed_source(importer: &mut Importer, mut source: Source, progress: &mut Progress) -> Result<()> {
    let (mut chunk, mut done) = (vec![0; CHUNK_BYTES], 0);
    loop {
        let length = match source.reader.read(&mut chunk) {
            Ok(0) => return importer.end().map_err(explain),
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            read => read.with_context(|| format!("cannot read {}", source.name))?,
        };
        importer.feed(&chunk[..length]).map_err(explain)?;
        done += length as u64;
        progress.show(|| source.progress(done));
    }
}

/// Adds the flag that would settle a table's column.
fn explain(error: ImportError) -> anyhow::Error {
    let mapping = error.question.as_ref().and_then(|it| Some((it.headers.first()?, it.meanings.first()?)));
    let Some((header, meaning)) = mapping else { return error.into() };
    let quoted = format!("{header}={meaning}").replace('\'', "'\\''");
    anyhow::anyhow!("{error} (to say, add a flag such as --column '{quoted}')")
}
