//! Offers each record and section to the formats in turn, and notices what none of them takes.

use crate::error::{Result, quote};
use crate::format::{Format, Opening, Record, Section, formats};
use crate::output::{Output, Purpose};
use crate::parts::{self, Part, PartKind};
use crate::shape::Shape;
use crate::text::{Piece, SLICE};
use crate::{AddOn, Converter, ImportError, bundle, kubernetes, limits, nomad, partial, table};

pub(crate) struct Readers {
    pub output: Output,
    pub converters: Vec<(AddOn, Converter)>,
    formats: Vec<Box<dyn Format>>,
    is_converting: bool,
    /// Whether any of the current piece was in a known format.
    is_recognised: bool,
    /// The error to give if none was.
    first_unknown: Option<ImportError>,
    unknown_count: usize,
    /// The current file is one of a folder's or an archive's, which may be empty.
    is_member: bool,
    has_read_job: bool,
}

impl Readers {
    pub(crate) fn new(output: Output) -> Self {
        let (converters, formats) = (AddOn::built_in(), formats());
        Self {
            output,
            converters,
            formats,
            is_converting: false,
            is_recognised: false,
            first_unknown: None,
            unknown_count: 0,
            is_member: false,
            has_read_job: false,
        }
    }

    pub(crate) fn begin(&mut self, name: &str) {
        self.output.begin(name);
        (self.is_recognised, self.first_unknown, self.is_member) = (false, None, false);
    }

    /// What to keep of each object. All of a manifest is needed, to find misplaced keys and operators' pods.
    pub(crate) fn shape(&self) -> &'static Shape {
        match self.output.purpose {
            Purpose::Snapshot => &kubernetes::OBJECT,
            Purpose::Workloads => &Shape::Any,
        }
    }

    pub(crate) fn opens(&self, line: &str) -> Option<Opening> {
        self.formats.iter().find_map(|format| format.opens(line))
    }

    /// Returns whether the record was of a known format, even if it was of no use.
    pub(crate) fn record(&mut self, record: Record) -> Result<bool> {
        let is_taken = self.offer(&|format, output| format.read_record(record, output))?;
        if is_taken {
            return Ok(true);
        }
        let kind = record.value.get("kind").as_str().or(record.list_kind.strip_suffix("List"));
        let Some(kind) = kind.filter(|kind| !kind.is_empty()) else {
            let is_object = ["metadata", "spec"].iter().any(|key| record.value.get(key).has_children());
            if is_object {
                self.output.gap(Some(record.value.line()), "unreadable-object", "this object has no \"kind\"");
            }
            return Ok(is_object);
        };
        self.output.skip(kind);
        self.is_recognised = true;
        Ok(true)
    }

    /// Unlike YAML, JSON cannot be prose or a table, so what no format takes is reported here.
    pub(crate) fn json_record(&mut self, record: Record) -> Result<()> {
        const UNKNOWN: &str = "this JSON is not an export that nodefit knows";
        match self.record(record)? {
            true => return Ok(()),
            // Its neighbours in the list may be nodes or pods, and then so was it.
            false if record.is_item => self.output.gap(Some(record.value.line()), "unreadable-object", UNKNOWN),
            false => self.unknown(record.value.error(UNKNOWN), "unknown JSON value"),
        }
        self.count_unknown(record.value.line())
    }

    /// Every format tries each passage in vain, so a large file of something else is refused early.
    pub(crate) fn count_unknown(&mut self, line: u32) -> Result<()> {
        self.unknown_count += 1;
        // If nothing at all was known, saying so helps more than naming the limit.
        limits::UNKNOWN_PASSAGES.check(self.unknown_count, line).or_else(|refusal| self.end().and(Err(refusal)))
    }

    pub(crate) fn section(&mut self, section: Section) -> Result<bool> {
        self.offer(&|format, output| format.read_text(section, output))
    }

    pub(crate) fn unrecognised(&mut self, line: u32, start: &str) {
        let message = format!("the text that starts {} is in no format that nodefit knows", quote(start));
        // A collector writes this for a list with no items.
        if self.is_member && start == "null" {
            return;
        }
        self.unknown(ImportError::at(line, message), "passage of other text");
    }

    fn unknown(&mut self, error: ImportError, what: &str) {
        self.output.skip(what);
        self.first_unknown.get_or_insert(error);
    }

    fn offer(&mut self, read: &dyn Fn(&mut dyn Format, &mut Output) -> Result<bool>) -> Result<bool> {
        for format in &mut self.formats {
            if read(format.as_mut(), &mut self.output)? {
                self.is_recognised = true;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Has an add-on turn the bytes into text, and reads that.
    pub(crate) fn convert(&mut self, add_on: AddOn, bytes: &[u8]) -> Result<()> {
        if std::mem::replace(&mut self.is_converting, true) {
            return Err(ImportError::new("this holds another workbook or job file; give that by itself"));
        }
        let (_, converter) =
            self.converters.iter().rfind(|(known, _)| *known == add_on).ok_or_else(|| add_on.needed())?;
        self.has_read_job |= add_on == AddOn::Hcl;
        let job = (add_on == AddOn::Hcl).then(|| nomad::with_variables(bytes, &self.output.choices)).flatten();
        let converted = converter(job.as_deref().unwrap_or(bytes)).map_err(ImportError::from_converter)?;
        let outcome = match parts::read(&converted) {
            Some(parts) if parts.iter().all(|part| part.kind == PartKind::File) => self.read_archive(&parts),
            Some(sheets) => {
                self.is_recognised = true;
                table::read_workbook(&sheets, &mut self.output)
            }
            None => self.read_whole(&converted),
        };
        self.is_converting = false;
        outcome.map_err(|mut error| {
            // A workbook's rows keep their numbers, but lines of a job's JSON would mean nothing to its author.
            error.place.line = error.place.line.filter(|_| add_on == AddOn::Xlsx);
            error
        })
    }

    fn read_whole(&mut self, bytes: &[u8]) -> Result<()> {
        let mut piece = Piece::new();
        for slice in bytes.chunks(SLICE) {
            piece.feed(slice, self)?;
        }
        piece.end(self)
    }

    fn read_archive(&mut self, files: &[Part]) -> Result<()> {
        let archive = self.output.place(None).file;
        for file in files {
            if self.begin_member(&archive, file.name) {
                let outcome = self.read_whole(file.bytes).and_then(|()| self.end());
                outcome.map_err(|error| self.output.locate(error))?;
            }
        }
        self.output.begin_file(archive);
        self.is_recognised = !files.is_empty();
        Ok(())
    }

    /// Starts a file of a folder or an archive. Returns whether its content is wanted.
    pub(crate) fn begin_member(&mut self, folder: &str, path: &str) -> bool {
        self.output.begin_file(format!("{}/{path}", folder.trim_end_matches('/')));
        (self.is_recognised, self.first_unknown, self.is_member) = (false, None, true);
        let Some(resource) = bundle::reported_failure(&format!("{folder}/{path}")).map(str::to_owned) else {
            return true;
        };
        self.output.gap(None, "command-failed", &format!("the bundle's collector could not list all {resource}"));
        false
    }

    /// A piece with nothing known in it is an error, however good the others are.
    pub(crate) fn end(&mut self) -> Result<()> {
        if self.is_recognised {
            return Ok(());
        }
        let cause = self.output.first_gap_of_piece().or(self.output.unknown_table.take()).or(self.first_unknown.take());
        match cause {
            None if self.is_member => Ok(()),
            cause => Err(cause.unwrap_or_else(|| ImportError::new("there is nothing to read in it"))),
        }
    }

    pub(crate) fn finish(mut self) -> Result<Output> {
        self.output.end_of_pieces();
        for format in &mut self.formats {
            format.finish(&mut self.output)?;
        }
        partial::settle(&mut self.output);
        let choices = &self.output.choices;
        if !self.has_read_job && choices.variables.len() + choices.variable_files.len() > 0 {
            self.output.warn(None, "flag-ignored", "variables are for a Nomad job in HCL, so they change nothing here");
        }
        if !self.output.choices.sheets.is_empty() && self.output.tables.iter().all(|table| table.sheet.is_none()) {
            self.output.warn(None, "flag-ignored", "sheets are for a workbook, so choosing one changes nothing here");
        }
        Ok(self.output)
    }
}
