//! Makes an expression safe to evaluate. hcl-rs panics or wraps on `1 / 0` and on overflow, and puts no bound on loops,
//! so arithmetic is rewritten as calls of checked functions, and whatever copies or repeats is charged to a budget.

use std::cell::Cell;

use hcl::edit::Ident;
use hcl::edit::expr::{BinaryOperator, Expression, ForIntro, FuncCall};
use hcl::edit::template::ForTemplateExpr;
use hcl::edit::visit_mut::{self, VisitMut};
use hcl::eval::{Func, FuncArgs};
use hcl::{Number, Value};

use super::Result;
use crate::limits::HCL_WORK;

/// The names of a node's variables, which are for Nomad to fill in.
pub(super) const RUNTIME_ROOTS: [&str; 4] = ["attr", "meta", "node", "device"];
/// What one value, block or turn of a loop costs, besides its text.
const VALUE_COST: usize = 128;

pub(super) const FUNCTIONS: [(&str, Func); 7] = [
    ("addition", |operands| arithmetic(&operands, |a, b| a + b)),
    ("subtraction", |operands| arithmetic(&operands, |a, b| a - b)),
    ("multiplication", |operands| arithmetic(&operands, |a, b| a * b)),
    ("division", |operands| arithmetic(&operands, |a, b| a / b)),
    ("remainder", |operands| arithmetic(&operands, |a, b| a % b)),
    ("variable", |arguments| charge(size(&arguments[0])).map(|()| arguments[0].clone())),
    ("loop", repeat),
];

thread_local! {
    /// hcl-rs takes plain function pointers, which can reach no other state.
    static SPENT: Cell<usize> = const { Cell::new(0) };
}

pub(super) fn start_file() {
    SPENT.set(0);
}

pub(super) fn charge(bytes: usize) -> Result<()> {
    SPENT.set(SPENT.get().saturating_add(bytes).saturating_add(VALUE_COST));
    if HCL_WORK.is_passed_by(SPENT.get()) { Err(HCL_WORK.refusal()) } else { Ok(()) }
}

/// Roughly the memory that a value takes.
pub(super) fn size(value: &Value) -> usize {
    VALUE_COST
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(size).sum(),
            Value::Object(entries) => entries.iter().map(|(key, value)| key.len() + size(value)).sum(),
            _ => 0,
        }
}

/// `length` is that of the expression's text, which bounds what one turn of a loop in it can make.
pub(super) fn guarded(expression: &Expression, length: usize) -> Result<hcl::Expression> {
    charge(length)?;
    let mut expression = expression.clone();
    Guard { length }.visit_expr_mut(&mut expression);
    Ok(expression.into())
}

struct Guard {
    length: usize,
}

impl Guard {
    fn meter_loop(&self, collection: &mut Expression) {
        *collection = call("loop", vec![take(collection), (self.length as u64).into()]);
    }
}

impl VisitMut for Guard {
    fn visit_expr_mut(&mut self, expression: &mut Expression) {
        visit_mut::visit_expr_mut(self, expression);
        match expression {
            Expression::Variable(name) if !RUNTIME_ROOTS.contains(&name.as_str()) => {
                *expression = call("variable", vec![take(expression)]);
            }
            Expression::BinaryOp(operation) => {
                let name = match operation.operator.value() {
                    BinaryOperator::Plus => "addition",
                    BinaryOperator::Minus => "subtraction",
                    BinaryOperator::Mul => "multiplication",
                    BinaryOperator::Div => "division",
                    BinaryOperator::Mod => "remainder",
                    _ => return,
                };
                *expression = call(name, vec![take(&mut operation.lhs_expr), take(&mut operation.rhs_expr)]);
            }
            _ => {}
        }
    }

    fn visit_for_intro_mut(&mut self, intro: &mut ForIntro) {
        self.visit_expr_mut(&mut intro.collection_expr);
        self.meter_loop(&mut intro.collection_expr);
    }

    fn visit_for_template_expr_mut(&mut self, directive: &mut ForTemplateExpr) {
        self.visit_expr_mut(&mut directive.collection_expr);
        self.meter_loop(&mut directive.collection_expr);
        self.visit_template_mut(&mut directive.template);
    }
}

fn take(expression: &mut Expression) -> Expression {
    std::mem::replace(expression, Expression::null())
}

fn call(name: &str, arguments: Vec<Expression>) -> Expression {
    FuncCall::new(Ident::new(name), arguments.into()).into()
}

/// Floats hold every count and size of a job exactly. As in Nomad, a number may be given as text.
fn arithmetic(operands: &[Value], operate: fn(f64, f64) -> f64) -> Result<Value> {
    let number = |at: usize| operands.get(at).and_then(|value| value.as_f64().or_else(|| value.as_str()?.parse().ok()));
    let (left, right) = number(0).zip(number(1)).ok_or("it takes numbers")?;
    let result = Number::from_f64(operate(left, right));
    result.map(Value::Number).ok_or_else(|| "it divides by zero, or its result is too large".into())
}

fn repeat(arguments: FuncArgs) -> Result<Value> {
    let collection = &arguments[0];
    let turns = collection.as_array().map(Vec::len).or(collection.as_object().map(|map| map.len())).unwrap_or(0);
    let length = arguments.get(1).and_then(Value::as_u64).unwrap_or(0) as usize;
    charge(turns.saturating_mul(length.saturating_mul(16))).map(|()| collection.clone())
}
