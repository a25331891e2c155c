//! Resources whose pods an operator makes. A rule in `data/kinds.yaml`, or in the user's input, says which pods.
//!
//! A rule writes the manifest of a built-in controller for each set of pods, and that is then read like any other.

mod formulas;
mod path;
mod pods;
mod unknown;

use nodefit_core::{Name, Workload};

use self::path::Scope;
use super::fields::{only_keys, optional_name};
use super::template::namespace;
use crate::editable::Editable;
use crate::error::Result;
use crate::format::Section;
use crate::limits;
use crate::tree::{Kind, Tree, Value};
use crate::yaml::{self, Dialect, Fault};

pub(super) const RULES_KIND: &str = "WorkloadKinds";

/// What a rule may look up in the rest of the input. Each takes a namespace and a kind, and a workload a name too.
pub(super) struct Neighbours<'a> {
    pub objects: &'a dyn Fn(&Name, &str) -> &'a [Value<'a>],
    pub workload: &'a dyn Fn(&Name, &str, &str) -> Option<&'a Workload>,
}

#[derive(Default)]
pub(super) struct Rules {
    /// Documents of the kind `WorkloadKinds`. Later ones outrank earlier ones.
    documents: Vec<Tree>,
}

impl Rules {
    pub(super) fn add(&mut self, document: Value) -> Result<()> {
        if document.get("kinds").kind() != Kind::List {
            return Err(document.error("it needs a list under \"kinds\""));
        }
        for rule in document.get("kinds").children() {
            only_keys(rule, &["matches", "spec", "related", "pods"])?;
            only_keys(rule.get("related"), &["kind", "name", "label"])?;
            let (matches, sets) = (rule.get("matches"), rule.get("pods"));
            if !matches.has_children() || matches.children().any(|it| !it.text().contains('/')) {
                return Err(rule.error("\"matches\" must be a list such as [example.com/Database]"));
            }
            if sets.kind() != Kind::List {
                return Err(rule.error("\"pods\" must be a list"));
            }
            limits::CONTAINERS.check(sets.children().count(), sets.line())?;
            sets.children().try_for_each(pods::check_rule)?;
        }
        self.documents.push(Editable::copy_of(document).to_tree());
        let rules = self.documents.iter().map(|document| document.root().get("kinds").children().count());
        limits::CLASSES.check(rules.sum(), document.line())
    }

    /// Puts the shipped rules behind the user's.
    pub(super) fn add_shipped(&mut self) -> Result<()> {
        let text = include_str!("../../../data/kinds.yaml");
        let shipped = yaml::parse(Section { text, first_line: 1 }, Dialect::Own);
        self.documents.splice(..0, shipped.map_err(|(Fault::Syntax(error) | Fault::Refused(error))| error)?);
        Ok(())
    }

    /// The workloads of an object of any kind that is not built in. Most kinds have none.
    pub(super) fn workloads(&self, object: Value, neighbours: &Neighbours) -> Result<Vec<Workload>> {
        let Some(rule) = self.rule_for(object) else { return Ok(unknown::guesses(object)) };
        let mut scope = Scope { object, spec: object.get("spec"), related: None, each: None, key: "" };
        if let Some(paths) = rule.get("spec").as_str() {
            scope.spec = scope.find(paths)?.unwrap_or(scope.spec);
        }
        if let Some(kind) = optional_name(rule.get("related").get("kind")) {
            let (related, metadata) = (rule.get("related"), object.get("metadata"));
            let name = related.get("name").as_str().map(|path| scope.evaluate(path)).transpose()?;
            let is_related = |other: &Value| {
                let other = other.get("metadata");
                let names_this = |label| other.get("labels").get(label).text() == metadata.get("name").text();
                name.as_ref().is_none_or(|name| other.get("name").text() == name.text)
                    && related.get("label").as_str().is_none_or(names_this)
            };
            scope.related = (neighbours.objects)(&namespace(metadata), &kind).iter().copied().find(is_related);
        }
        let mut workloads = Vec::new();
        for set in rule.get("pods").children() {
            pods::add(set, scope, neighbours, &mut workloads)?;
        }
        // The rule may be for another version of the kind, unless the pods are a related object's.
        if workloads.is_empty() && scope.related.is_none() && rule.get("pods").has_children() {
            return Ok(unknown::guesses(object));
        }
        Ok(workloads)
    }

    fn rule_for(&self, object: Value) -> Option<Value<'_>> {
        let (group, kind) = (super::group_of(object), object.get("kind").text());
        let is_match = |pattern: Value| {
            pattern
                .text()
                .split_once('/')
                .is_some_and(|(own, wanted)| own == group && (wanted == kind || wanted == "*"))
        };
        let mut rules = self.documents.iter().rev().flat_map(|document| document.root().get("kinds").children());
        rules.find(|rule| rule.get("matches").children().any(is_match))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_rules_pass_the_checks_on_a_users() {
        let mut shipped = Rules::default();
        shipped.add_shipped().unwrap();
        assert_eq!(Rules::default().add(shipped.documents[0].root()), Ok(()));
    }
}
