//! Evaluates the CEL selectors of dynamic resource allocation. Give [`evaluate`] to `Planner::with_selectors`.
//!
//! The language is the `cel` crate's. This crate adds what Kubernetes adds: the variable `device`, quantities and
//! semantic versions.

mod device;
mod library;

use std::sync::Arc;

use cel::{Context, DeclarationError, Env, ExecutionError, Program, RuntimeOptions, Value, extensions};
use nodefit_core::{Device, Name, Selected};

/// The API server refuses a longer expression.
const MAX_BYTES: usize = 10 * 1024;
/// The evaluator recurses once for each link of a chain such as `a + b + c`, and every link has a symbol or a space.
const MAX_SYMBOLS: usize = 500;
/// The scheduler has a limit on cost instead, so an expression that needs more is unknown and not wrong.
const MAX_ITERATIONS: u64 = 10_000;
const MAX_UNKNOWN_DOMAINS: usize = 16;

/// The expression's result for each device, which comes with its driver's name.
pub fn evaluate(expression: &str, devices: &[(&Name, &Device)]) -> Vec<Selected> {
    let Some((program, context)) = compile(expression) else {
        return vec![Selected::Unknown; devices.len()];
    };
    devices.iter().map(|(driver, device)| select(&program, &context, driver, device)).collect()
}

fn compile(expression: &str) -> Option<(Program, Context<'static, 'static>)> {
    let symbols = expression.bytes().filter(u8::is_ascii_punctuation).count() + expression.split_whitespace().count();
    if expression.len() > MAX_BYTES || symbols > MAX_SYMBOLS {
        return None;
    }
    let environment = environment().ok()?;
    let program = environment.compile(expression).ok()?;
    let mut context = Context::with_env(Arc::new(environment));
    library::add_functions(&mut context).ok()?;
    Some((program, context))
}

fn environment() -> Result<Env, DeclarationError> {
    let mut environment = Env::stdlib().with_optional_support(true);
    environment.add_extension(extensions::bindings)?;
    environment.add_extension(extensions::strings)?;
    environment.add_extension(extensions::sets)?;
    environment.add_extension(extensions::two_var_comprehensions)?;
    environment.set_options(RuntimeOptions::default().with_max_iterations(MAX_ITERATIONS));
    Ok(environment)
}

fn select(program: &Program, context: &Context, driver: &Name, device: &Device) -> Selected {
    // In Kubernetes an unknown domain gives an empty map, and only an unknown attribute is an error. So a missing key
    // is tried again as an empty domain, and is an attribute if it is still missing then.
    let mut empty_domains: Vec<Arc<String>> = Vec::new();
    while empty_domains.len() <= MAX_UNKNOWN_DOMAINS {
        let Some(variable) = device::variable(driver, device, &empty_domains) else {
            return Selected::Unknown;
        };
        let mut scope = context.new_inner_scope();
        scope.add_variable_from_value("device", variable);
        match program.execute(&scope) {
            Ok(Value::Bool(true)) => return Selected::Yes,
            Ok(Value::Bool(false)) => return Selected::No,
            Ok(_) => return Selected::Error,
            Err(ExecutionError::NoSuchKey(key)) if empty_domains.contains(&key) => return Selected::Error,
            Err(ExecutionError::NoSuchKey(key)) => empty_domains.push(key),
            // It may well use something that Kubernetes has and we lack.
            Err(_) => return Selected::Unknown,
        }
    }
    Selected::Unknown
}
