//! The paths in a kind's rule, such as `$spec.replicas | 1`.

use crate::editable::Editable;
use crate::error::{Result, quote};
use crate::spelling::meant;
use crate::tree::{Kind, Value};

/// What paths start from.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub object: Value<'a>,
    pub spec: Value<'a>,
    pub related: Option<Value<'a>>,
    pub each: Option<Value<'a>>,
    /// The key or the position of `each`, in lower case.
    pub key: &'a str,
}

impl<'a> Scope<'a> {
    /// The first of the alternatives that is there. It is null if none is.
    pub(super) fn evaluate(self, expression: &str) -> Result<Editable> {
        for alternative in expression.split(" | ") {
            if let Some(found) = self.alternative(alternative.trim())? {
                return Ok(found);
            }
        }
        Ok(Editable::new(Kind::Null, self.object.line()))
    }

    fn alternative(self, text: &str) -> Result<Option<Editable>> {
        let line = self.object.line();
        if text.contains(" + ") {
            let mut joined = String::new();
            for term in text.split(" + ") {
                let Some(term) = self.term(term)? else { return Ok(None) };
                joined += &term.text;
            }
            return Ok(Some(Editable::scalar(joined, line)));
        }
        let Some(minuend) = text.strip_suffix(" - 1") else { return self.term(text) };
        let Some(found) = self.term(minuend)? else { return Ok(None) };
        let number = found.to_tree().root().integer::<u32>()?.unwrap_or(0);
        Ok(Some(Editable::scalar(number.saturating_sub(1).to_string(), found.line)))
    }

    fn term(self, text: &str) -> Result<Option<Editable>> {
        let line = self.object.line();
        Ok(match text {
            "$key" => Some(Editable::scalar(self.key, line)),
            "$name" => Some(Editable::scalar(crate::kubernetes::workload::name(self.object.get("metadata")), line)),
            path if path.starts_with('$') => self.follow(path)?.map(Editable::copy_of),
            literal => Some(Editable::scalar(literal, line)),
        })
    }

    /// The value at the first of the paths that is there.
    pub(super) fn find(self, paths: &str) -> Result<Option<Value<'a>>> {
        for path in paths.split(" | ") {
            if let Some(found) = self.follow(path.trim())? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// What `each` stands for in turn, with its key. A path that ends in `.*` gives the items of a list or a map.
    pub(super) fn items(self, paths: &str) -> Result<Vec<(String, Value<'a>)>> {
        for path in paths.split(" | ").map(str::trim) {
            let Some(found) = self.follow(path.strip_suffix(".*").unwrap_or(path))? else { continue };
            if !path.ends_with(".*") {
                return Ok(vec![(found.key().to_ascii_lowercase(), found)]);
            }
            if found.kind() == Kind::Scalar {
                return Err(found.expected("a list or a map"));
            }
            let key = |at: usize, item: Value| match item.key() {
                "" => at.to_string(),
                key => key.to_ascii_lowercase(),
            };
            return Ok(found.children().enumerate().map(|(at, item)| (key(at, item), item)).collect());
        }
        Ok(Vec::new())
    }

    fn follow(self, path: &str) -> Result<Option<Value<'a>>> {
        let (root, mut rest) = path.split_once('.').unwrap_or((path, ""));
        let start = match root {
            "$object" => Some(self.object),
            "$spec" => Some(self.spec),
            "$related" => self.related,
            "$each" => self.each,
            _ => {
                let message = format!("the path {} must start with $spec, $object, $each or $related", quote(path));
                return Err(self.object.error(message));
            }
        };
        let Some(mut value) = start else { return Ok(None) };
        while !rest.is_empty() && value.exists() {
            // The last key may have dots in it, as a label's does.
            if value.get(rest).exists() {
                return Ok(Some(value.get(rest)));
            }
            let key;
            (key, rest) = rest.split_once('.').unwrap_or((rest, ""));
            if value.kind() == Kind::List {
                let Some(item) = value.children().find(|item| item.get("name").text() == key) else { return Ok(None) };
                value = item;
                continue;
            }
            if !value.get(key).exists() {
                check_spelling(value, key)?;
            }
            value = value.get(key);
        }
        Ok(value.exists().then_some(value))
    }

    /// Whether all of a rule's `when` holds, and none of its `unless`.
    pub(super) fn allows(self, rule: Value) -> Result<bool> {
        for (key, wanted) in [("when", true), ("unless", false)] {
            let conditions = rule.get(key);
            for condition in conditions.children().chain([conditions]).filter_map(Value::as_str) {
                if self.holds(condition)? != wanted {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// `PATH = TEXT`, or a path to anything but `false`.
    pub(super) fn holds(self, condition: &str) -> Result<bool> {
        if let Some((expression, wanted)) = condition.split_once(" = ") {
            return Ok(self.evaluate(expression)?.text == wanted.trim());
        }
        let found = self.evaluate(condition)?.to_tree();
        Ok(found.root().exists() && found.root().boolean() != Ok(Some(false)))
    }

    /// A part of a rule, with each path in it replaced by its value. What is not there is left out.
    pub(super) fn fill(self, written: Value) -> Result<Editable> {
        if written.kind() == Kind::Scalar {
            return self.evaluate(written.text());
        }
        let mut filled = Editable::new(written.kind(), self.object.line());
        for child in written.children().filter(|child| !matches!(child.key(), "when" | "unless")) {
            let value = self.fill(child)?;
            if value.kind != Kind::Null {
                filled.children.push(Editable { key: child.key().into(), ..value });
            }
        }
        Ok(filled)
    }
}

/// A misspelt `replica:` would otherwise be read as the default.
fn check_spelling(map: Value, missing: &str) -> Result<()> {
    let is_slip = |key: &str| key != missing && meant(key, [missing]).is_some();
    match map.children().find(|child| child.exists() && is_slip(child.key())) {
        Some(stray) => {
            Err(stray.error(format!("{} is not a known key; did you mean \"{missing}\"?", quote(stray.key()))))
        }
        None => Ok(()),
    }
}
