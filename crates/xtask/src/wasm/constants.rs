//! Which read-only data and function pointers a function can reach, from the relocations that the linker kept.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use wasmparser::{
    BinaryReader, DataKind, KnownCustom, Linking, Operator, Parser, Payload, RelocationEntry, RelocationType,
    SymbolInfo,
};

/// A gap this short costs less to repeat than a new segment costs to begin.
const BRIDGED_GAP: usize = 8;

#[derive(Default)]
pub(super) struct Constants {
    /// The address of the read-only segment, which is the module's first.
    pub(super) start: u32,
    bytes: Vec<u8>,
    /// Each symbol's place in `bytes`.
    places: HashMap<u32, Range<usize>>,
    /// The symbols that a number in the code may stand for. The number need not lie within them.
    by_number: HashMap<u32, Vec<u32>>,
    /// Where in `bytes` there is a pointer, and to which symbol.
    pointers: BTreeSet<(usize, u32)>,
    /// The symbols that writable data points to.
    always: Vec<u32>,
    /// Function pointers, which are places in the function table: those in code, and those in data with where in
    /// `bytes` they stand. One in writable data stands nowhere.
    entries_in_code: BTreeSet<u32>,
    entries_in_data: Vec<(Option<usize>, u32)>,
}

/// A flag for each byte of the read-only segment.
pub(super) type Reach = Vec<bool>;

impl Constants {
    /// `linked` is the linker's own output, made with `--emit-relocs`.
    pub(super) fn read(linked: &[u8]) -> Result<Self> {
        let (mut constants, mut in_section) = (Self::default(), 0..0);
        let (mut in_code, mut in_data) = (Vec::<RelocationEntry>::new(), Vec::<RelocationEntry>::new());
        let (mut code_origin, mut data_origin) = (0, 0);
        for payload in Parser::new(0).parse_all(linked) {
            match payload? {
                Payload::CodeSectionStart { range, .. } => code_origin = range.start,
                Payload::DataSection(section) => {
                    data_origin = section.range().start;
                    let first = section.into_iter().next().context("the module has no data")??;
                    let DataKind::Active { offset_expr, .. } = first.kind else { bail!("its data is passive") };
                    let Operator::I32Const { value } = offset_expr.get_operators_reader().read()? else {
                        bail!("its data has no fixed address")
                    };
                    (constants.start, constants.bytes) = (value as u32, first.data.to_vec());
                    in_section = first.range.end - first.data.len()..first.range.end;
                }
                Payload::CustomSection(section) => match section.as_known() {
                    KnownCustom::Linking(linking) => linking.into_iter().try_for_each(|it| constants.link(it?))?,
                    KnownCustom::Reloc(relocations) if section.name() == "reloc.CODE" => {
                        in_code = relocations.entries().into_iter().collect::<Result<_, _>>()?;
                    }
                    KnownCustom::Reloc(relocations) if section.name() == "reloc.DATA" => {
                        in_data = relocations.entries().into_iter().collect::<Result<_, _>>()?;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        ensure!(!in_code.is_empty() && !in_data.is_empty(), "the module was linked without --emit-relocs");
        for entry in in_code {
            let mut written = BinaryReader::new(&linked[code_origin + entry.offset as usize..], 0);
            match entry.ty {
                RelocationType::TableIndexSleb => _ = constants.entries_in_code.insert(written.read_var_i32()? as u32),
                RelocationType::MemoryAddrLeb | RelocationType::MemoryAddrSleb => {
                    let Some(place) = constants.places.get(&entry.index) else { continue };
                    let number = i64::from(constants.start) + place.start as i64 + entry.addend;
                    constants.by_number.entry(number as u32).or_default().push(entry.index);
                }
                _ => {}
            }
        }
        for entry in in_data {
            let at = data_origin + entry.offset as usize;
            match (entry.ty, in_section.contains(&at).then(|| at - in_section.start)) {
                (RelocationType::TableIndexI32, place) => {
                    constants.entries_in_data.push((place, BinaryReader::new(&linked[at..], 0).read_u32()?));
                }
                (RelocationType::MemoryAddrI32, Some(place)) => _ = constants.pointers.insert((place, entry.index)),
                (RelocationType::MemoryAddrI32, None) => constants.always.push(entry.index),
                (other, _) => bail!("the data has a relocation of the kind {other:?}"),
            }
        }
        Ok(constants)
    }

    fn link(&mut self, subsection: Linking) -> Result<()> {
        match subsection {
            Linking::SegmentInfo(segments) => {
                let first = segments.into_iter().next().context("the module names no segment")??;
                ensure!(first.name == ".rodata", "its first segment is {}, not .rodata", first.name);
            }
            Linking::SymbolTable(symbols) => {
                for (number, symbol) in (0..).zip(symbols) {
                    if let SymbolInfo::Data { symbol: Some(data), .. } = symbol?
                        && data.index == 0
                    {
                        self.places.insert(number, data.offset as usize..(data.offset + data.size) as usize);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The bytes that code with these numbers in it can read. A number that only looks like an address does no harm.
    pub(super) fn reach(&self, numbers: &BTreeSet<u32>) -> Reach {
        let named = numbers.iter().filter_map(|number| self.by_number.get(number)).flatten();
        let mut waiting: Vec<u32> = named.chain(&self.always).copied().collect();
        let (mut seen, mut reach) = (BTreeSet::new(), vec![false; self.bytes.len()]);
        while let Some(symbol) = waiting.pop() {
            let Some(place) = self.places.get(&symbol).filter(|_| seen.insert(symbol)) else { continue };
            // The linker's own symbols, such as the heap's base, lie outside.
            reach.get_mut(place.clone()).unwrap_or_default().fill(true);
            waiting.extend(self.pointers.range((place.start, 0)..(place.end, 0)).map(|&(_, target)| target));
        }
        reach
    }

    /// The places in the function table that such code, with such data, can call.
    pub(super) fn table_entries(&self, numbers: &BTreeSet<u32>, reach: &[bool]) -> BTreeSet<u32> {
        let in_data = self.entries_in_data.iter().filter(|(place, _)| place.is_none_or(|at| reach[at]));
        in_data.map(|(_, entry)| entry).chain(self.entries_in_code.intersection(numbers)).copied().collect()
    }

    /// The address and bytes of each run in `reach`. Runs of different parts may overlap, since they agree.
    pub(super) fn segments(&self, reach: &[bool]) -> Vec<(u32, Vec<u8>)> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for at in (0..reach.len()).filter(|&at| reach[at] && self.bytes[at] != 0) {
            match runs.last_mut() {
                Some(run) if at - run.end <= BRIDGED_GAP => run.end = at + 1,
                _ => runs.push(at..at + 1),
            }
        }
        runs.into_iter().map(|run| (self.start + run.start as u32, self.bytes[run].to_vec())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_reaches_what_it_names_and_what_that_points_to() {
        let constants = Constants {
            start: 1000,
            bytes: (1..=60).collect(),
            places: [(0, 0..4), (1, 20..24), (2, 40..44)].into(),
            // A lookup table is often named by an address before its start.
            by_number: [(952, vec![0]), (1020, vec![1])].into(),
            pointers: [(0, 2)].into(),
            entries_in_code: [7, 8].into(),
            entries_in_data: vec![(Some(20), 1), (Some(40), 2), (None, 3)],
            ..Constants::default()
        };
        let numbers = [7, 9, 952].into();
        let reach = constants.reach(&numbers);
        assert_eq!(constants.segments(&reach), [(1000, vec![1, 2, 3, 4]), (1040, vec![41, 42, 43, 44])]);
        assert_eq!(constants.table_entries(&numbers, &reach), [2, 3, 7].into());
    }
}
