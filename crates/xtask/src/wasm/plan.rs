//! What each part must hold beside its own functions, found by following calls, data and function pointers.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use walrus::ir::{Const, Instr, InstrLocId, Value, Visitor, dfs_in_order};
use walrus::{ConstExpr, ElementItems, ElementKind, ExportItem, FunctionId, FunctionKind, Module, TableId};

use super::constants::{Constants, Reach};
use super::parts::Part;

/// A function of at most this many instructions is no larger than its stub would be, so it is copied instead.
const STUB_SIZE: u64 = 12;

pub(super) struct Plan<'a> {
    pub(super) constants: &'a Constants,
    pub(super) parts: Vec<Contents>,
}

/// Nothing that the base holds is in another part's contents.
#[derive(Clone, Default)]
pub(super) struct Contents {
    /// The numbers of its functions that other parts call.
    pub(super) slotted: BTreeSet<usize>,
    pub(super) table_entries: BTreeSet<u32>,
    pub(super) data: Reach,
}

impl<'a> Plan<'a> {
    pub(super) fn new(module: &Module, constants: &'a Constants, parts: &[Part]) -> Result<Self> {
        let numbered = parts.iter().enumerate();
        let home_of: BTreeMap<_, _> =
            numbered.flat_map(|(at, part)| part.functions.iter().map(move |&function| (function, at))).collect();
        let (_, pointed_at) = function_table(module)?;
        let (mut contents, mut bodies) =
            (vec![Contents::default(); parts.len()], vec![Mentions::default(); parts.len()]);
        let exported = module.exports.iter().filter_map(|export| match export.item {
            ExportItem::Function(function) => Some(function),
            _ => None,
        });
        let mut waiting: Vec<_> = exported.chain(module.start).map(|id| (0, id)).collect();
        let mut seen = BTreeSet::new();
        while !waiting.is_empty() {
            while let Some((part, id)) = waiting.pop() {
                let FunctionKind::Local(function) = &module.funcs.get(id).kind else { continue };
                let home = home_of[&id.index()];
                if !seen.insert((part, id)) {
                    continue;
                }
                if home == part || function.size() <= STUB_SIZE {
                    dfs_in_order(&mut bodies[part], function, function.entry_block());
                    waiting.extend(bodies[part].functions.drain(..).map(|callee| (part, callee)));
                } else {
                    contents[home].slotted.insert(id.index());
                    waiting.push((home, id));
                }
            }
            for (part, Mentions { numbers, .. }) in bodies.iter().enumerate() {
                let mut data = constants.reach(numbers);
                let mut entries = constants.table_entries(numbers, &data);
                if part > 0 {
                    data.iter_mut().zip(&contents[0].data).for_each(|(wanted, in_base)| *wanted &= !in_base);
                    entries.retain(|entry| !contents[0].table_entries.contains(entry));
                }
                let new = entries.difference(&contents[part].table_entries);
                waiting.extend(new.filter_map(|entry| pointed_at.get(entry)).map(|&id| (part, id)));
                (contents[part].data, contents[part].table_entries) = (data, entries);
            }
        }
        Ok(Self { constants, parts: contents })
    }

    /// Slots follow the order of the parts, after slot 0 for the base's loader.
    pub(super) fn first_slot(&self, part: usize) -> u32 {
        1 + self.parts[..part].iter().map(|contents| contents.slotted.len() as u32).sum::<u32>()
    }
}

/// The table that function pointers index, and what it holds.
pub(super) fn function_table(module: &Module) -> Result<(TableId, BTreeMap<u32, FunctionId>)> {
    let (mut found, mut entries) = (None, BTreeMap::new());
    for element in module.elements.iter() {
        let (ElementKind::Active { table, offset: ConstExpr::Value(Value::I32(start)) }, ElementItems::Functions(ids)) =
            (&element.kind, &element.items)
        else {
            bail!("a table is not filled with functions at a fixed place")
        };
        found = Some(*table);
        entries.extend((*start as u32..).zip(ids.iter().copied()));
    }
    let Some(table) = found else { bail!("the module has no function table") };
    Ok((table, entries))
}

#[derive(Clone, Default)]
struct Mentions {
    functions: Vec<FunctionId>,
    /// Constants and offsets, which is where the linker writes addresses.
    numbers: BTreeSet<u32>,
}

impl Visitor<'_> for Mentions {
    fn visit_function_id(&mut self, function: &FunctionId) {
        self.functions.push(*function);
    }

    fn visit_instr(&mut self, instruction: &Instr, _: &InstrLocId) {
        self.numbers.extend(match instruction {
            Instr::Const(Const { value: Value::I32(number) }) => Some(*number as u32),
            Instr::Load(load) => Some(load.arg.offset as u32),
            Instr::LoadSimd(load) => Some(load.arg.offset as u32),
            _ => None,
        });
    }
}
