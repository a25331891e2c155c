//! Splits a wasm module in two, so that an embed downloads only the functions that its first verdict needs.
//!
//! The first part keeps the data and the functions that ran in a rehearsal. Any other function that it can reach
//! becomes a stub, which has the rest loaded if it is not yet, and jumps there through a table. The rest imports the
//! first part's memory, tables, globals and functions, and fills that table when it is instantiated.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use walrus::ir::{Call, Const, Value, Visitor, dfs_in_order};
use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, FunctionKind, GlobalKind,
    ImportedFunction, Module, RefType, TableId, ValType,
};

/// The import modules that the glue supplies.
const HOST: &str = "split";
const FIRST: &str = "first";
/// A function of at most this many instructions is no larger than its stub would be.
const STUB_SIZE: u64 = 12;

/// Makes every function tell `split.ran` its number.
pub(super) fn instrument(whole: &[u8]) -> Result<Vec<u8>> {
    let mut module = Module::from_buffer(whole)?;
    let signature = module.types.add(&[ValType::I32], &[]);
    let (ran, _) = module.add_import_func(HOST, "ran", signature);
    for (id, function) in module.funcs.iter_local_mut() {
        let number = Const { value: Value::I32(id.index() as i32) };
        function.builder_mut().func_body().instr_at(0, number).instr_at(1, Call { func: ran });
    }
    Ok(module.emit_wasm())
}

/// Makes the glue take a function `rest`, which gives the rest as a compiled module.
pub(super) fn patch_glue(glue: &str) -> Result<String> {
    const IMPORTS: &str = "const imports = __wbg_get_imports();";
    if !glue.contains(IMPORTS) {
        bail!("wasm-bindgen's glue no longer has `{IMPORTS}`");
    }
    let load = format!("() => {{ new WebAssembly.Instance(rest(), {{ ...imports, {FIRST}: wasm }}); }}");
    Ok(glue.replace(IMPORTS, &format!("{IMPORTS}\nimports.{HOST} = {{ load: {load} }};")))
}

/// The first part and the rest, given the numbers of the functions that ran.
pub(super) fn split(whole: &[u8], ran: &BTreeSet<usize>) -> Result<[Vec<u8>; 2]> {
    let (first, rest) = (Half::new(whole, ran)?, Half::new(whole, ran)?);
    Ok([first.into_first(), rest.into_rest()])
}

/// The whole module on its way to being one of the parts. Both number their items alike.
struct Half {
    module: Module,
    /// Functions of the rest that the first part calls or holds, in the order of their slots in `table`.
    entries: Vec<FunctionId>,
    /// Functions of the first part that the rest calls.
    shared: Vec<FunctionId>,
    table: TableId,
}

impl Half {
    fn new(whole: &[u8], ran: &BTreeSet<usize>) -> Result<Self> {
        let mut module = Module::from_buffer(whole)?;
        let (mut from_first, mut from_rest, mut deferred) = (Mentions::default(), Mentions::default(), BTreeSet::new());
        for (id, function) in module.funcs.iter_local() {
            let stays = ran.contains(&id.index()) || function.size() <= STUB_SIZE;
            deferred.extend((!stays).then_some(id));
            dfs_in_order(if stays { &mut from_first } else { &mut from_rest }, function, function.entry_block());
        }
        for element in module.elements.iter() {
            let ElementItems::Functions(functions) = &element.items else { bail!("a table is filled by expressions") };
            from_first.0.extend(functions);
        }
        for export in module.exports.iter() {
            if let ExportItem::Function(function) = export.item {
                from_first.0.insert(function);
            }
        }
        let entries: Vec<_> = from_first.0.intersection(&deferred).copied().collect();
        let is_local = |id: &FunctionId| matches!(module.funcs.get(*id).kind, FunctionKind::Local(_));
        let shared = from_rest.0.difference(&deferred).copied().filter(is_local).collect();
        let slots = entries.len() as u64;
        let table = module.tables.add_local(false, slots, Some(slots), RefType::FUNCREF);
        Ok(Self { module, entries, shared, table })
    }

    fn into_first(self) -> Vec<u8> {
        let Self { mut module, entries, shared, table } = self;
        let signature = module.types.add(&[], &[]);
        let (load, _) = module.add_import_func(HOST, "load", signature);
        let mut ensure = FunctionBuilder::new(&mut module.types, &[], &[]);
        ensure.func_body().i32_const(0).table_get(table).ref_is_null().if_else(
            None,
            |then| _ = then.call(load),
            |_| (),
        );
        let ensure = ensure.finish(Vec::new(), &mut module.funcs);

        for (slot, &id) in entries.iter().enumerate() {
            let function = module.funcs.get_mut(id).kind.unwrap_local_mut();
            let (signature, arguments) = (function.ty(), function.args.clone());
            let mut body = function.builder_mut().func_body();
            body.instrs_mut().clear();
            body.call(ensure);
            for argument in arguments {
                body.local_get(argument);
            }
            body.i32_const(slot as i32).call_indirect(signature, table);
        }

        for (position, &id) in shared.iter().enumerate() {
            module.exports.add(&position.to_string(), id);
        }
        let exports = &mut module.exports;
        module.memories.iter().for_each(|memory| _ = exports.add(&name('m', memory.id().index()), memory.id()));
        module.tables.iter().for_each(|table| _ = exports.add(&name('t', table.id().index()), table.id()));
        module.globals.iter().for_each(|global| _ = exports.add(&name('g', global.id().index()), global.id()));
        finish(module)
    }

    fn into_rest(self) -> Vec<u8> {
        let Self { mut module, entries, shared, table } = self;
        (module.start, module.exports, module.data, module.elements) = Default::default();
        let imports = &mut module.imports;
        for (position, &id) in shared.iter().enumerate() {
            let function = module.funcs.get_mut(id);
            let import = imports.add(FIRST, &position.to_string(), id);
            function.kind = FunctionKind::Import(ImportedFunction { import, ty: function.ty() });
        }
        for memory in module.memories.iter_mut() {
            memory.data_segments.clear();
            memory.import = Some(imports.add(FIRST, &name('m', memory.id().index()), memory.id()));
        }
        for table in module.tables.iter_mut() {
            table.elem_segments.clear();
            table.import = Some(imports.add(FIRST, &name('t', table.id().index()), table.id()));
        }
        for id in module.globals.iter().map(|global| global.id()).collect::<Vec<_>>() {
            module.globals.get_mut(id).kind = GlobalKind::Import(imports.add(FIRST, &name('g', id.index()), id));
        }
        let at_start = ElementKind::Active { table, offset: ConstExpr::Value(Value::I32(0)) };
        let filling = module.elements.add(at_start, ElementItems::Functions(entries));
        module.tables.get_mut(table).elem_segments.insert(filling);
        finish(module)
    }
}

fn name(kind: char, index: usize) -> String {
    format!("{kind}{index}")
}

fn finish(mut module: Module) -> Vec<u8> {
    walrus::passes::gc::run(&mut module);
    module.emit_wasm()
}

#[derive(Default)]
struct Mentions(BTreeSet<FunctionId>);

impl Visitor<'_> for Mentions {
    fn visit_function_id(&mut self, function: &FunctionId) {
        self.0.insert(*function);
    }
}
