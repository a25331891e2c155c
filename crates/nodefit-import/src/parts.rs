//! Several named things in one run of bytes, which is all that passes between the importer and an add-on.

/// No text or job file starts like this.
const MARK: &[u8] = b"\0parts";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PartKind {
    File,
    /// CSV whose first column says `hidden` in a row that is.
    Sheet,
    HiddenSheet,
    Variable,
    VariableFile,
}

const KINDS: [PartKind; 5] =
    [PartKind::File, PartKind::Sheet, PartKind::HiddenSheet, PartKind::Variable, PartKind::VariableFile];

pub(crate) struct Part<'a> {
    pub kind: PartKind,
    pub name: &'a str,
    pub bytes: &'a [u8],
}

pub(crate) fn none() -> Vec<u8> {
    MARK.to_vec()
}

pub(crate) fn add(parts: &mut Vec<u8>, part: Part) {
    parts.push(part.kind as u8);
    for field in [part.name.as_bytes(), part.bytes] {
        parts.extend((field.len() as u32).to_le_bytes());
        parts.extend_from_slice(field);
    }
}

/// `None` for bytes that are not parts.
pub(crate) fn read(bytes: &[u8]) -> Option<Vec<Part<'_>>> {
    let (mut rest, mut parts) = (bytes.strip_prefix(MARK)?, Vec::new());
    while let Some(&kind) = rest.split_off_first() {
        let mut field = || {
            let length = u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?);
            rest.split_off(..length as usize)
        };
        let (name, bytes) = (str::from_utf8(field()?).ok()?, field()?);
        parts.push(Part { kind: *KINDS.get(usize::from(kind))?, name, bytes });
    }
    Some(parts)
}
