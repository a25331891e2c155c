//! Values for a job's variables, as `-var` and `-var-file` give them to Nomad.

use hcl::edit::structure::Body;
use hcl::{Map, Value};

use super::scope::Scope;
use super::{Result, parse};
use crate::error::quote;
use crate::parts::{Part, PartKind};

/// `variables` has the defaults, and the values that were given earlier.
pub(super) fn set(given: &Part, job: &Body, variables: &mut Map<String, Value>) -> Result<()> {
    let text = String::from_utf8_lossy(given.bytes);
    let values = if given.kind == PartKind::VariableFile {
        of_file(&text).map_err(|cause| format!("in the variables of {}, {cause}", given.name))?
    } else if takes_text(given.name, job, variables) {
        vec![(given.name.to_owned(), text.as_ref().into())]
    } else {
        let value = of_file(&format!("value = {text}\n")).ok().and_then(|values| values.into_iter().next());
        let (_, value) = value.ok_or_else(|| format!("the value of the variable {} is not HCL", quote(given.name)))?;
        vec![(given.name.to_owned(), value)]
    };
    for (name, value) in values {
        if !variables.contains_key(&name) && declaration(&name, job).is_none() {
            return Err(format!("the variable {} is set, but the job does not declare it", quote(&name)));
        }
        variables.insert(name, value);
    }
    Ok(())
}

fn of_file(text: &str) -> Result<Vec<(String, Value)>> {
    if text.trim_start().starts_with('{') {
        let values = serde_json::from_str::<Map<String, Value>>(text);
        return Ok(values.map_err(|error| format!("this is not valid JSON: {error}"))?.into_iter().collect());
    }
    let (body, scope) = (parse(text)?, Scope::empty(text));
    if body.blocks().next().is_some() {
        return Err("each line must be like name = value".into());
    }
    body.attributes().map(|attribute| Ok((attribute.key.as_str().to_owned(), scope.value(attribute)?))).collect()
}

fn declaration<'a>(name: &str, job: &'a Body) -> Option<&'a Body> {
    let mut blocks = job.get_blocks("variable");
    blocks.find(|block| block.labels.first().is_some_and(|label| label.as_str() == name)).map(|block| &block.body)
}

/// On the command line, a string has no quotes. With no stated type, a variable has its default's.
fn takes_text(name: &str, job: &Body, variables: &Map<String, Value>) -> bool {
    match declaration(name, job).and_then(|body| body.get_attribute("type")) {
        Some(stated) => stated.value.as_variable().is_some_and(|name| name.as_str() == "string"),
        None => variables.get(name).is_none_or(Value::is_string),
    }
}
