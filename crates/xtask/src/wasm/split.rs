//! Cuts a wasm module into parts, so that an embed downloads only what its first answer needs.
//!
//! The first part, the base, owns the memory, tables and globals. Each other part imports those, brings the read-only
//! data that its functions can reach, and puts the functions that others call into their slots in one added table.
//! A call to a function of another part goes to a stub, which has that part loaded if the slot is empty.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use walrus::ir::{BinaryOp, Call, Const, Instr, InstrLocId, Value, Visitor, dfs_in_order};
use walrus::{
    ConstExpr, DataKind, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, FunctionKind, GlobalKind,
    ImportedFunction, Module, RefType, TableId, ValType,
};

use super::constants::{Constants, Reach};
use super::panics;
use super::parts::Part;

/// The import modules that the glue supplies: the page's functions, the base's exports and the base's slots.
const HOST: &str = "split";
const BASE: &str = "base";
const SLOTS: &str = "slots";
/// A function of at most this many instructions is no larger than its stub would be, so it is copied instead.
const STUB_SIZE: u64 = 12;

/// Reads the module as every step must see it, so that all number its functions alike.
fn load(whole: &[u8]) -> Result<Module> {
    let mut module = Module::from_buffer(whole)?;
    panics::silence(&mut module);
    Ok(module)
}

/// Makes every function tell `split.ran` its number. Also gives each function's size.
pub(super) fn instrument(whole: &[u8]) -> Result<(Vec<u8>, BTreeMap<usize, u64>)> {
    let (mut module, mut sizes) = (load(whole)?, BTreeMap::new());
    let signature = module.types.add(&[ValType::I32], &[]);
    let (ran, _) = module.add_import_func(HOST, "ran", signature);
    for (id, function) in module.funcs.iter_local_mut() {
        sizes.insert(id.index(), function.size());
        let number = Const { value: Value::I32(id.index() as i32) };
        function.builder_mut().func_body().instr_at(0, number).instr_at(1, Call { func: ran });
    }
    Ok((module.emit_wasm(), sizes))
}

/// Makes the glue take a function `part`, which gives a part as a compiled module.
pub(super) fn patch_glue(glue: &str) -> Result<String> {
    const IMPORTS: &str = "const imports = __wbg_get_imports();";
    ensure!(glue.contains(IMPORTS), "wasm-bindgen's glue no longer has `{IMPORTS}`");
    let slots = format!("new Proxy({{}}, {{ get: (_, slot) => wasm.{SLOTS}.get(slot) }})");
    let instance = format!("new WebAssembly.Instance(part(number), {{ ...imports, {BASE}: wasm, {SLOTS}: {slots} }})");
    Ok(glue.replace(IMPORTS, &format!("{IMPORTS}\nimports.{HOST} = {{ load: (number) => {{ {instance}; }} }};")))
}

/// What the parts must agree on. Functions go by their numbers.
pub(super) struct Plan<'a> {
    whole: &'a [u8],
    constants: &'a Constants,
    part_of: BTreeMap<usize, usize>,
    /// For each part, its functions that others call. Slots follow this order, after slot 0 for the base's loader.
    entries: Vec<Vec<usize>>,
    data: Vec<Reach>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(whole: &'a [u8], constants: &'a Constants, parts: &[Part]) -> Result<Self> {
        let module = load(whole)?;
        let numbered = parts.iter().enumerate();
        let part_of = numbered.flat_map(|(at, part)| part.functions.iter().map(move |&function| (function, at)));
        let mut plan = Self { whole, constants, part_of: part_of.collect(), entries: Vec::new(), data: Vec::new() };
        let (mut entries, mut bodies) = (vec![BTreeSet::new(); parts.len()], vec![Mentions::default(); parts.len()]);
        let mut waiting: Vec<_> = roots(&module)?.into_iter().map(|id| (0, id)).collect();
        let mut seen = BTreeSet::new();
        while let Some((part, id)) = waiting.pop() {
            let FunctionKind::Local(function) = &module.funcs.get(id).kind else { continue };
            let home = plan.part_of[&id.index()];
            if !seen.insert((part, id)) {
                continue;
            }
            if home == part || function.size() <= STUB_SIZE {
                dfs_in_order(&mut bodies[part], function, function.entry_block());
                waiting.extend(bodies[part].functions.drain(..).map(|callee| (part, callee)));
            } else {
                entries[home].insert(id.index());
                waiting.push((home, id));
            }
        }
        plan.entries = entries.into_iter().map(Vec::from_iter).collect();
        plan.data = bodies.iter().map(|body| constants.reach(&body.numbers)).collect();
        if let [base, others @ ..] = &mut plan.data[..] {
            for reach in others {
                reach.iter_mut().zip(&*base).for_each(|(wanted, in_base)| *wanted &= !in_base);
            }
        }
        Ok(plan)
    }

    fn first_slot(&self, part: usize) -> usize {
        1 + self.entries[..part].iter().map(Vec::len).sum::<usize>()
    }

    pub(super) fn cut(&self, part: usize) -> Result<Vec<u8>> {
        let mut module = load(self.whole)?;
        let ids: BTreeMap<_, _> = module.funcs.iter_local().map(|(id, _)| (id.index(), id)).collect();
        let slots = self.first_slot(self.entries.len()) as u64;
        let table = module.tables.add_local(false, slots, Some(slots), RefType::FUNCREF);
        let loader = if part == 0 { self.make_base(&mut module, table)? } else { make_guest(&mut module, table) };

        for (home, entries) in self.entries.iter().enumerate().filter(|&(home, _)| home != part) {
            for (slot, function) in (self.first_slot(home)..).zip(entries) {
                match home {
                    0 => import_from_slot(&mut module, ids[function], slot),
                    _ => make_stub(&mut module, ids[function], slot, loader, table),
                }
            }
        }
        let mut own: Vec<_> = self.entries[part].iter().map(|function| ids[function]).collect();
        own.splice(..0, (part == 0).then_some(loader));
        let offset = address(if part == 0 { 0 } else { self.first_slot(part) as u32 });
        let filling = module.elements.add(ElementKind::Active { table, offset }, ElementItems::Functions(own));
        module.tables.get_mut(table).elem_segments.insert(filling);

        let memory = module.get_memory_id()?;
        for (start, bytes) in self.constants.segments(&self.data[part]) {
            let segment = module.data.add(DataKind::Active { memory, offset: address(start) }, bytes);
            module.memories.get_mut(memory).data_segments.insert(segment);
        }
        walrus::passes::gc::run(&mut module);
        Ok(module.emit_wasm())
    }

    /// Gives the loader, which takes a slot, sees that it is filled and returns it.
    fn make_base(&self, module: &mut Module, table: TableId) -> Result<FunctionId> {
        let is_read_only = |kind: &DataKind| match kind {
            DataKind::Active { offset: ConstExpr::Value(Value::I32(at)), .. } => *at as u32 == self.constants.start,
            _ => false,
        };
        let Some(read_only) = module.data.iter().find(|data| is_read_only(&data.kind)).map(|data| data.id()) else {
            bail!("wasm-bindgen has moved the read-only data")
        };
        module.data.delete(read_only);
        module.memories.iter_mut().for_each(|memory| _ = memory.data_segments.remove(&read_only));

        let exports = &mut module.exports;
        module.memories.iter().for_each(|memory| _ = exports.add(&name('m', memory.id().index()), memory.id()));
        module.tables.iter().for_each(|other| _ = exports.add(&table_name(other.id(), table), other.id()));
        module.globals.iter().for_each(|global| _ = exports.add(&name('g', global.id().index()), global.id()));

        let signature = module.types.add(&[ValType::I32], &[]);
        let (load, _) = module.add_import_func(HOST, "load", signature);
        let slot = module.locals.add(ValType::I32);
        let mut loader = FunctionBuilder::new(&mut module.types, &[ValType::I32], &[ValType::I32]);
        let load_its_part = |then: &mut walrus::InstrSeqBuilder| {
            then.i32_const(0);
            for part in 1..self.entries.len() {
                then.local_get(slot).i32_const(self.first_slot(part) as i32);
                then.binop(BinaryOp::I32GeU).binop(BinaryOp::I32Add);
            }
            then.call(load);
        };
        loader.func_body().local_get(slot).table_get(table).ref_is_null().if_else(None, load_its_part, |_| ());
        loader.func_body().local_get(slot);
        Ok(loader.finish(vec![slot], &mut module.funcs))
    }
}

/// Makes the module take everything but its functions from the base, and gives the base's loader.
fn make_guest(module: &mut Module, slots: TableId) -> FunctionId {
    (module.start, module.exports, module.data, module.elements) = Default::default();
    let imports = &mut module.imports;
    for memory in module.memories.iter_mut() {
        memory.data_segments.clear();
        memory.import = Some(imports.add(BASE, &name('m', memory.id().index()), memory.id()));
    }
    for table in module.tables.iter_mut() {
        table.elem_segments.clear();
        table.import = Some(imports.add(BASE, &table_name(table.id(), slots), table.id()));
    }
    for id in module.globals.iter().map(|global| global.id()).collect::<Vec<_>>() {
        module.globals.get_mut(id).kind = GlobalKind::Import(imports.add(BASE, &name('g', id.index()), id));
    }
    let signature = module.types.add(&[ValType::I32], &[ValType::I32]);
    module.add_import_func(SLOTS, "0", signature).0
}

fn import_from_slot(module: &mut Module, id: FunctionId, slot: usize) {
    let function = module.funcs.get_mut(id);
    let import = module.imports.add(SLOTS, &slot.to_string(), id);
    function.kind = FunctionKind::Import(ImportedFunction { import, ty: function.ty() });
}

fn make_stub(module: &mut Module, id: FunctionId, slot: usize, loader: FunctionId, table: TableId) {
    let function = module.funcs.get_mut(id).kind.unwrap_local_mut();
    let (signature, arguments) = (function.ty(), function.args.clone());
    let mut body = function.builder_mut().func_body();
    body.instrs_mut().clear();
    for argument in arguments {
        body.local_get(argument);
    }
    body.i32_const(slot as i32).call(loader).call_indirect(signature, table);
}

/// The functions that JavaScript or a function pointer can reach.
fn roots(module: &Module) -> Result<Vec<FunctionId>> {
    let mut roots = Vec::from_iter(module.start);
    for element in module.elements.iter() {
        let ElementItems::Functions(functions) = &element.items else { bail!("a table is filled by expressions") };
        roots.extend(functions);
    }
    for export in module.exports.iter() {
        if let ExportItem::Function(function) = export.item {
            roots.push(function);
        }
    }
    Ok(roots)
}

fn address(at: u32) -> ConstExpr {
    ConstExpr::Value(Value::I32(at as i32))
}

fn name(kind: char, index: usize) -> String {
    format!("{kind}{index}")
}

fn table_name(table: TableId, slots: TableId) -> String {
    if table == slots { SLOTS.into() } else { name('t', table.index()) }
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
