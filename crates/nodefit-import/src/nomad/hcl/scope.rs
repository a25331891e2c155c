//! Variables, locals and `dynamic` blocks: what a job file's expressions evaluate to.

use std::ops::Range;
use std::rc::Rc;

use hcl::edit::Span;
use hcl::edit::structure::{Attribute, Block, Body};
use hcl::eval::{Context, ErrorKind, Evaluate};
use hcl::template::Element;
use hcl::{Expression, Map, Template, Value};

use super::guard::{self, RUNTIME_ROOTS, size};
use super::{Result, functions};
use crate::parts::Part;

/// Locals can double one another, and `dynamic` blocks multiply.
const MAX_LOCAL_SIZE: usize = 1 << 20;
const MAX_BLOCKS: usize = 1000;
/// Roughly the memory that a context's functions take.
const FUNCTIONS_SIZE: usize = 4096;

#[derive(Clone)]
pub(super) struct Scope<'a> {
    text: &'a str,
    context: Rc<Context<'static>>,
    /// The size of all that was declared, which each turn of a `dynamic` block copies.
    declared: usize,
}

/// A block, or one turn of a `dynamic` block, with the names that its expressions may use.
pub(super) struct Found<'a> {
    pub label: String,
    pub body: &'a Body,
    pub scope: Scope<'a>,
}

impl<'a> Scope<'a> {
    pub(super) fn empty(text: &'a str) -> Self {
        Self { text, context: functions::context().into(), declared: FUNCTIONS_SIZE }
    }

    /// What cannot be evaluated is left out. It is an error only if something that bears on placement uses it.
    pub(super) fn of_file(text: &'a str, file: &'a Body, given: &[Part]) -> Result<Self> {
        let mut scope = Self::empty(text);
        let mut variables = Map::new();
        for block in file.get_blocks("variable") {
            let default = block.body.get_attribute("default").and_then(|default| scope.value(default).ok());
            variables.extend(default.map(|default| (label(block), default)));
        }
        for variable in file.get_blocks("variables").flat_map(|block| block.body.attributes()) {
            variables.extend(scope.value(variable).ok().map(|value| (variable.key.as_str().to_owned(), value)));
        }
        for part in given {
            super::variables::set(part, file, &mut variables)?;
        }
        scope.declare("var", variables);

        let mut locals = Map::new();
        let mut waiting: Vec<&Attribute> =
            file.get_blocks("locals").flat_map(|block| block.body.attributes()).collect();
        // Locals may use one another in any order.
        loop {
            scope.declare("local", locals.clone());
            let before = waiting.len();
            waiting.retain(|local| {
                let value = scope.value(local).ok().filter(|value| size(value) <= MAX_LOCAL_SIZE);
                value.map(|value| locals.insert(local.key.as_str().to_owned(), value)).is_none()
            });
            if waiting.len() == before {
                return Ok(scope);
            }
        }
    }

    fn declare(&mut self, name: &str, values: Map<String, Value>) {
        let values = Value::Object(values);
        self.declared = self.declared.saturating_add(size(&values));
        Rc::make_mut(&mut self.context).declare_var(hcl::Identifier::sanitized(name), values);
    }

    pub(super) fn value(&self, attribute: &Attribute) -> Result<Value> {
        let expression = guard::guarded(&attribute.value, attribute.span().map_or(0, |span| span.len()))?;
        let for_nomad = match &expression {
            Expression::TemplateExpr(template) => {
                Template::from_expr(template).ok().and_then(|template| self.text_for_nomad(&template))
            }
            _ => None,
        };
        let value = for_nomad.unwrap_or_else(|| expression.evaluate(&self.context).map_err(explain));
        value.map_err(|cause| self.fault(attribute, &format!("cannot be worked out: {cause}")))
    }

    /// A template that names a node's variables, with those left as they are written.
    fn text_for_nomad(&self, template: &Template) -> Option<Result<Value>> {
        let runtime_name = |element: &Element| {
            let Element::Interpolation(interpolation) = element else { return None };
            let name = hcl::format::to_string(&interpolation.expr).ok()?;
            RUNTIME_ROOTS.contains(&name.split_once('.')?.0).then(|| format!("${{{name}}}"))
        };
        template.elements().iter().find_map(runtime_name)?;
        let piece = |element: &Element| match runtime_name(element) {
            Some(name) => Ok(name),
            None => Template::from_iter([element.clone()]).evaluate(&self.context).map_err(explain),
        };
        Some(template.elements().iter().map(piece).collect::<Result<String>>().map(Value::String))
    }

    pub(super) fn fault(&self, attribute: &Attribute, problem: &str) -> String {
        self.fault_at(attribute.span(), attribute.key.as_str(), problem)
    }

    pub(super) fn fault_at(&self, span: Option<Range<usize>>, key: &str, problem: &str) -> String {
        let before = self.text.get(..span.map_or(0, |span| span.start)).unwrap_or_default();
        format!("line {}: \"{key}\" {problem}", before.matches('\n').count() + 1)
    }

    /// The blocks of one kind in a body, with `dynamic` ones unrolled.
    pub(super) fn blocks(&self, body: &'a Body, kind: &str) -> Result<Vec<Found<'a>>> {
        if let Some(attribute) = body.get_attribute(kind) {
            return Err(self.fault(attribute, "must be a block, written with no equals sign"));
        }
        let mut found = Vec::new();
        for block in body.blocks() {
            guard::charge(0)?;
            if block.has_ident(kind) {
                found.push(Found { label: label(block), body: &block.body, scope: self.clone() });
            } else if block.has_ident("dynamic") && label(block) == kind {
                self.unroll(block, &mut found)?;
            }
            if found.len() > MAX_BLOCKS {
                return Err(format!("there are more than {MAX_BLOCKS} {kind} blocks in one place"));
            }
        }
        Ok(found)
    }

    fn unroll(&self, dynamic: &'a Block, found: &mut Vec<Found<'a>>) -> Result<()> {
        let (each, content) = (dynamic.body.get_attribute("for_each"), dynamic.body.get_blocks("content").next());
        let (each, content) = each.zip(content).ok_or("a dynamic block needs for_each and content")?;
        let turns: Vec<(Value, Value)> = match self.value(each)? {
            Value::Array(items) => (0_u64..).map(Value::from).zip(items).collect(),
            Value::Object(entries) => entries.into_iter().map(|(key, value)| (key.into(), value)).collect(),
            _ => return Err(self.fault(each, "must be a list or a map")),
        };
        let iterator = dynamic.body.get_attribute("iterator").and_then(|name| name.value.as_variable());
        let iterator = iterator.map_or_else(|| label(dynamic), |name| name.as_str().to_owned());
        for (key, value) in turns.into_iter().take(MAX_BLOCKS + 1) {
            guard::charge(self.declared)?;
            let mut scope = self.clone();
            let turn = Map::from_iter([("key".to_owned(), key), ("value".to_owned(), value)]);
            scope.declare(&iterator, turn);
            let labels = dynamic.body.get_attribute("labels").map(|labels| scope.value(labels)).transpose()?;
            let label = labels.as_ref().and_then(|labels| labels.as_array()?.first()).map(plain_text);
            found.push(Found { label: label.unwrap_or_default(), body: &content.body, scope });
        }
        Ok(())
    }
}

impl<'a> Found<'a> {
    /// An attribute's value, or null when it is not there.
    pub(super) fn get(&self, key: &str) -> Result<Value> {
        self.body.get_attribute(key).map_or(Ok(Value::Null), |attribute| self.scope.value(attribute))
    }

    pub(super) fn blocks(&self, kind: &str) -> Result<Vec<Found<'a>>> {
        self.scope.blocks(self.body, kind)
    }
}

pub(super) fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn explain(error: hcl::eval::Error) -> String {
    match error.kind() {
        ErrorKind::NoSuchKey(key) => {
            format!("\"{key}\" has no default that nodefit can read; set the variable, or give it one")
        }
        other => other.to_string(),
    }
}

fn label(block: &Block) -> String {
    block.labels.first().map(|label| label.as_str().to_owned()).unwrap_or_default()
}
