//! The functions that job files use to work out counts, sizes and names. Any other is named in an error.

use hcl::eval::{Context, Func, FuncArgs, FuncDef, ParamType};
use hcl::{Number, Value};

use super::scope::plain_text;
use super::{Result, guard};

pub(super) fn context() -> Context<'static> {
    let functions: [(&str, Func); 12] = [
        ("min", |arguments| numeric(&arguments, f64::min, |number| number)),
        ("max", |arguments| numeric(&arguments, f64::max, |number| number)),
        ("ceil", |arguments| numeric(&arguments[..1], f64::max, f64::ceil)),
        ("floor", |arguments| numeric(&arguments[..1], f64::max, f64::floor)),
        ("lower", |arguments| Ok(plain_text(&arguments[0]).to_lowercase().into())),
        ("upper", |arguments| Ok(plain_text(&arguments[0]).to_uppercase().into())),
        ("concat", |arguments| Ok(arguments.iter().filter_map(Value::as_array).flatten().cloned().collect())),
        ("coalesce", |arguments| Ok(arguments.iter().find(|value| !value.is_null()).cloned().unwrap_or_default())),
        ("length", length),
        ("lookup", lookup),
        ("split", split),
        ("join", join),
    ];
    let mut context = Context::new();
    for (name, function) in functions.into_iter().chain(guard::FUNCTIONS) {
        let any = || ParamType::nullable(ParamType::Any);
        context.declare_func(name, FuncDef::builder().param(any()).variadic_param(any()).build(function));
    }
    context
}

fn numeric(arguments: &[Value], combine: fn(f64, f64) -> f64, round: fn(f64) -> f64) -> Result<Value> {
    let numbers: Option<Vec<f64>> = arguments.iter().map(Value::as_f64).collect();
    let number = numbers.and_then(|numbers| numbers.into_iter().reduce(combine)).map(round);
    number.and_then(Number::from_f64).map(Value::Number).ok_or_else(|| "it takes numbers".into())
}

fn length(arguments: FuncArgs) -> Result<Value> {
    match &arguments[0] {
        Value::Array(items) => Ok(items.len().into()),
        Value::Object(entries) => Ok(entries.len().into()),
        _ => Err("it takes a list or a map".into()),
    }
}

fn lookup(arguments: FuncArgs) -> Result<Value> {
    match &arguments[..] {
        [Value::Object(entries), key, default] => Ok(entries.get(&plain_text(key)).unwrap_or(default).clone()),
        _ => Err("it takes a map, a key and a default".into()),
    }
}

fn split(arguments: FuncArgs) -> Result<Value> {
    match &arguments[..] {
        [Value::String(separator), Value::String(text)] => {
            let parts = text.split(separator.as_str());
            parts.map(|part| guard::charge(part.len()).map(|()| Value::from(part))).collect()
        }
        _ => Err("it takes a separator and a string".into()),
    }
}

fn join(arguments: FuncArgs) -> Result<Value> {
    match &arguments[..] {
        [Value::String(separator), Value::Array(items)] => {
            guard::charge(separator.len().saturating_mul(items.len()))?;
            Ok(items.iter().map(plain_text).collect::<Vec<_>>().join(separator).into())
        }
        _ => Err("it takes a separator and a list".into()),
    }
}
