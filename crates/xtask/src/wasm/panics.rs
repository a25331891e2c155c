//! Makes a panic trap at once. It would trap anyway, after wording a message for the console.

use walrus::ir::{Call, Instr, InstrSeq, VisitorMut, dfs_pre_order_mut};
use walrus::{FunctionId, Module};

pub(super) fn silence(module: &mut Module) {
    let is_standard = |name: &str| ["core", "alloc", "std"].contains(&name.split([':', '[']).next().unwrap_or(""));
    let standard = module.funcs.iter().filter(|function| function.name.as_deref().is_some_and(is_standard));
    let mut silencer = Silencer { standard: standard.map(|function| function.id()).collect() };
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut silencer, function, function.entry_block());
    }
}

struct Silencer {
    standard: std::collections::BTreeSet<FunctionId>,
}

impl VisitorMut for Silencer {
    /// LLVM puts `unreachable` after each call that cannot return. In the standard library those are the panics.
    fn start_instr_seq_mut(&mut self, sequence: &mut InstrSeq) {
        let [before @ .., (Instr::Call(Call { func }), _), (Instr::Unreachable(_), _)] = &sequence.instrs[..] else {
            return;
        };
        if self.standard.contains(func) {
            let arguments = before.iter().rev().take_while(|(instruction, _)| only_computes(instruction)).count();
            sequence.instrs.drain(before.len() - arguments..=before.len());
        }
    }
}

fn only_computes(instruction: &Instr) -> bool {
    use Instr::{Binop, Const, Load, LocalGet, LocalSet, LocalTee, Store, Unop};
    matches!(instruction, Const(_) | LocalGet(_) | LocalSet(_) | LocalTee(_) | Binop(_) | Unop(_) | Load(_) | Store(_))
}
