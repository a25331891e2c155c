//! Cuts a wasm module into parts, so that an embed downloads only what its first answer needs.
//!
//! The first part, the base, owns the memory, tables and globals. Each other part imports those, brings the read-only
//! data and function pointers that its code can reach, and puts the functions that others call into their slots in one
//! added table. A call to another part goes to a stub, which has that part loaded if the slot is empty.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use walrus::ir::{BinaryOp, Call, Const, Value};
use walrus::{
    ConstExpr, DataKind, ElementItems, ElementKind, FunctionBuilder, FunctionId, FunctionKind, GlobalKind,
    ImportedFunction, LocalFunction, Module, RefType, TableId, ValType,
};

use super::panics;
use super::parts::Function;
use super::plan::{Plan, function_table};

/// The import modules that the glue supplies: the page's functions, the base's exports and the base's slots.
const HOST: &str = "split";
const BASE: &str = "base";
const SLOTS: &str = "slots";

/// Reads the module as every step must see it, so that all number its functions alike.
pub(super) fn load(whole: &[u8]) -> Result<Module> {
    let mut module = Module::from_buffer(whole)?;
    panics::silence(&mut module);
    Ok(module)
}

/// Makes every function tell `split.ran` its number. Also lists the functions.
pub(super) fn instrument(whole: &[u8]) -> Result<(Vec<u8>, Vec<Function>)> {
    let mut module = load(whole)?;
    let describe = |(id, body): (FunctionId, &LocalFunction)| Function {
        number: id.index(),
        name: module.funcs.get(id).name.clone().unwrap_or_default(),
        size: body.size(),
    };
    let functions = module.funcs.iter_local().map(describe).collect();
    let signature = module.types.add(&[ValType::I32], &[]);
    let (ran, _) = module.add_import_func(HOST, "ran", signature);
    for (id, function) in module.funcs.iter_local_mut() {
        let number = Const { value: Value::I32(id.index() as i32) };
        function.builder_mut().func_body().instr_at(0, number).instr_at(1, Call { func: ran });
    }
    Ok((module.emit_wasm(), functions))
}

/// Makes the glue take a function `part`, which gives a part as a compiled module.
pub(super) fn patch_glue(glue: &str) -> Result<String> {
    const IMPORTS: &str = "const imports = __wbg_get_imports();";
    ensure!(glue.contains(IMPORTS), "wasm-bindgen's glue no longer has `{IMPORTS}`");
    let slots = format!("new Proxy({{}}, {{ get: (_, slot) => wasm.{SLOTS}.get(slot) }})");
    let instance = format!("new WebAssembly.Instance(part(number), {{ ...imports, {BASE}: wasm, {SLOTS}: {slots} }})");
    Ok(glue.replace(IMPORTS, &format!("{IMPORTS}\nimports.{HOST} = {{ load: (number) => {{ {instance}; }} }};")))
}

/// Makes one part's module. The memory goes by the name `stamp`, by which the script knows its own build's parts.
pub(super) fn cut(whole: &[u8], plan: &Plan, part: usize, stamp: &str) -> Result<Vec<u8>> {
    let mut module = load(whole)?;
    let ids: BTreeMap<_, _> = module.funcs.iter().map(|function| (function.id().index(), function.id())).collect();
    let (function_table, pointed_at) = function_table(&module)?;
    module.elements = Default::default();
    module.tables.iter_mut().for_each(|table| table.elem_segments.clear());
    let slots = plan.first_slot(plan.parts.len()).into();
    let table = module.tables.add_local(false, slots, Some(slots), RefType::FUNCREF);
    let loader =
        if part == 0 { make_base(&mut module, plan, table, stamp)? } else { make_guest(&mut module, table, stamp) };

    for (home, contents) in plan.parts.iter().enumerate() {
        let slotted = (plan.first_slot(home)..).zip(contents.slotted.iter().map(|function| ids[function]));
        match home {
            _ if home == part => {
                fill(&mut module, table, (part == 0).then_some((0, loader)).into_iter().chain(slotted))
            }
            0 => slotted.for_each(|(slot, id)| import_from_slot(&mut module, id, slot)),
            _ => slotted.for_each(|(slot, id)| make_stub(&mut module, id, slot, loader, table)),
        }
    }
    let entries = plan.parts[part].table_entries.iter();
    fill(&mut module, function_table, entries.filter_map(|entry| Some((*entry, *pointed_at.get(entry)?))));
    let memory = module.get_memory_id()?;
    for (start, bytes) in plan.constants.segments(&plan.parts[part].data) {
        let segment = module.data.add(DataKind::Active { memory, offset: address(start) }, bytes);
        module.memories.get_mut(memory).data_segments.insert(segment);
    }
    walrus::passes::gc::run(&mut module);
    Ok(module.emit_wasm())
}

/// `entries` are in order.
fn fill(module: &mut Module, table: TableId, entries: impl Iterator<Item = (u32, FunctionId)>) {
    for run in entries.collect::<Vec<_>>().chunk_by(|before, after| before.0 + 1 == after.0) {
        let functions = ElementItems::Functions(run.iter().map(|&(_, id)| id).collect());
        let segment = module.elements.add(ElementKind::Active { table, offset: address(run[0].0) }, functions);
        module.tables.get_mut(table).elem_segments.insert(segment);
    }
}

/// Gives the loader, which takes a slot, sees that it is filled and returns it.
fn make_base(module: &mut Module, plan: &Plan, table: TableId, stamp: &str) -> Result<FunctionId> {
    let is_read_only = |kind: &DataKind| match kind {
        DataKind::Active { offset: ConstExpr::Value(Value::I32(at)), .. } => *at as u32 == plan.constants.start,
        _ => false,
    };
    let Some(read_only) = module.data.iter().find(|data| is_read_only(&data.kind)).map(|data| data.id()) else {
        bail!("wasm-bindgen has moved the read-only data")
    };
    module.data.delete(read_only);
    module.memories.iter_mut().for_each(|memory| _ = memory.data_segments.remove(&read_only));

    let exports = &mut module.exports;
    module.memories.iter().for_each(|memory| _ = exports.add(stamp, memory.id()));
    module.tables.iter().for_each(|other| _ = exports.add(&table_name(other.id(), table), other.id()));
    module.globals.iter().for_each(|global| _ = exports.add(&name('g', global.id().index()), global.id()));

    let signature = module.types.add(&[ValType::I32], &[]);
    let (load, _) = module.add_import_func(HOST, "load", signature);
    let slot = module.locals.add(ValType::I32);
    let mut loader = FunctionBuilder::new(&mut module.types, &[ValType::I32], &[ValType::I32]);
    let load_its_part = |then: &mut walrus::InstrSeqBuilder| {
        then.i32_const(0);
        for part in 1..plan.parts.len() {
            then.local_get(slot).i32_const(plan.first_slot(part) as i32);
            then.binop(BinaryOp::I32GeU).binop(BinaryOp::I32Add);
        }
        then.call(load);
    };
    loader.func_body().local_get(slot).table_get(table).ref_is_null().if_else(None, load_its_part, |_| ());
    loader.func_body().local_get(slot);
    Ok(loader.finish(vec![slot], &mut module.funcs))
}

/// Makes the module take everything but its functions from the base, and gives the base's loader.
fn make_guest(module: &mut Module, slots: TableId, stamp: &str) -> FunctionId {
    (module.start, module.exports, module.data) = Default::default();
    let imports = &mut module.imports;
    for memory in module.memories.iter_mut() {
        memory.data_segments.clear();
        memory.import = Some(imports.add(BASE, stamp, memory.id()));
    }
    for table in module.tables.iter_mut() {
        table.import = Some(imports.add(BASE, &table_name(table.id(), slots), table.id()));
    }
    for id in module.globals.iter().map(|global| global.id()).collect::<Vec<_>>() {
        module.globals.get_mut(id).kind = GlobalKind::Import(imports.add(BASE, &name('g', id.index()), id));
    }
    let signature = module.types.add(&[ValType::I32], &[ValType::I32]);
    module.add_import_func(SLOTS, "0", signature).0
}

fn import_from_slot(module: &mut Module, id: FunctionId, slot: u32) {
    let function = module.funcs.get_mut(id);
    let import = module.imports.add(SLOTS, &slot.to_string(), id);
    function.kind = FunctionKind::Import(ImportedFunction { import, ty: function.ty() });
}

fn make_stub(module: &mut Module, id: FunctionId, slot: u32, loader: FunctionId, table: TableId) {
    let function = module.funcs.get_mut(id).kind.unwrap_local_mut();
    let (signature, arguments) = (function.ty(), function.args.clone());
    let mut body = function.builder_mut().func_body();
    body.instrs_mut().clear();
    for argument in arguments {
        body.local_get(argument);
    }
    body.i32_const(slot as i32).call(loader).call_indirect(signature, table);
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
