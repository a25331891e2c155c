//! One entry of a rule's `pods`, as workloads.

use nodefit_core::{Kind, Workload};

use super::path::Scope;
use super::{Neighbours, formulas};
use crate::editable::Editable;
use crate::error::Result;
use crate::kubernetes::controllers::strategy;
use crate::kubernetes::fields::{choice, flag, only_keys};
use crate::kubernetes::kinds::read_workload;
use crate::kubernetes::template::namespace;
use crate::kubernetes::workload::{count, name};
use crate::limits;
use crate::tree::{self, Value};

const CONTROLLERS: [&str; 4] = ["Deployment", "StatefulSet", "DaemonSet", "Job"];
const LISTS: [&str; 6] = ["times", "atLeast", "labels", "pod", "controller", "claims"];
const OTHER_KEYS: [&str; 16] = [
    "as",
    "each",
    "when",
    "unless",
    "name",
    "replicas",
    "atMost",
    "autoscaleTo",
    "template",
    "workloadRef",
    "placement",
    "formula",
    "batch",
    "guess",
    "unknownRules",
    "note",
];
/// What `placement` takes from a map.
const PLACEMENT: [&str; 8] = [
    "nodeSelector",
    "affinity",
    "tolerations",
    "topologySpreadConstraints",
    "priorityClassName",
    "runtimeClassName",
    "schedulerName",
    "hostNetwork",
];

pub(super) fn check_rule(set: Value) -> Result<()> {
    only_keys(set, &[&OTHER_KEYS[..], &LISTS].concat())?;
    choice(set.get("as"), &CONTROLLERS)?;
    choice(set.get("formula"), &formulas::NAMES)?;
    if let Some(other) = LISTS.iter().map(|key| set.get(key)).find(|it| it.exists() && it.kind() != tree::Kind::List) {
        return Err(other.expected("a list"));
    }
    let claim_keys = ["each", "when", "unless", "name", "size", "class", "spec"];
    set.get("claims").children().try_for_each(|claim| only_keys(claim, &claim_keys))
}

pub(super) fn add(set: Value, scope: Scope, neighbours: &Neighbours, workloads: &mut Vec<Workload>) -> Result<()> {
    for_each(set, scope, &mut |scope| {
        let mut workload = read(set, scope, neighbours)?;
        set_counts(set, scope, &mut workload)?;
        workload.template.batch |= flag(set.get("batch"))?;
        if let Some(condition) = set.get("unknownRules").as_str() {
            workload.template.opaque = scope.holds(condition)?;
        }
        let kind = scope.object.get("kind").text();
        if flag(set.get("guess"))? {
            workload.unknown_kind = Some(kind.into());
        }
        if let Some(note) = set.get("note").as_str() {
            workload.notes.push(format!("{kind} {}: {note}.", name(scope.object.get("metadata"))));
        }
        workloads.push(workload);
        limits::LIST_ITEMS.check(workloads.len(), scope.object.line())
    })
}

/// Calls `visit` for each item of the rule's `each` that its conditions allow, or once if it has none.
fn for_each(rule: Value, scope: Scope, visit: &mut dyn FnMut(Scope) -> Result<()>) -> Result<()> {
    let Some(paths) = rule.get("each").as_str() else {
        return if scope.allows(rule)? { visit(scope) } else { Ok(()) };
    };
    for (key, item) in scope.items(paths)? {
        let scope = Scope { each: Some(item), key: &key, ..scope };
        if scope.allows(rule)? {
            visit(scope)?;
        }
    }
    Ok(())
}

fn read(set: Value, scope: Scope, neighbours: &Neighbours) -> Result<Workload> {
    let (kind, tree) = (set.get("as").as_str(), manifest(set, scope)?.to_tree());
    let (metadata, spec) = (tree.root().get("metadata"), tree.root().get("spec"));
    let reference = set.get("workloadRef").as_str().map(|path| scope.find(path)).transpose()?.flatten();
    let Some(reference) = reference else {
        // A StatefulSet has all that another controller may have.
        let workload = read_workload(kind.unwrap_or("StatefulSet"), tree.root())?;
        return Ok(if kind.is_some() { workload } else { Workload { kind: Kind::Other, ..workload } });
    };
    let (own_name, namespace) = (name(metadata), namespace(metadata));
    let (other_kind, other_name) = (reference.get("kind").text(), reference.get("name").text());
    if let Some(other) = (neighbours.workload)(&namespace, other_kind, other_name) {
        return Ok(Workload { name: own_name, replicas: 1, strategy: strategy(other.kind, spec)?, ..other.clone() });
    }
    let mut guess = Workload { name: own_name, kind: Kind::Other, ..Workload::default() };
    guess.template.namespace = namespace;
    guess.unknown_kind = Some(scope.object.get("kind").text().into());
    guess
        .notes
        .push(format!("{} takes its pods from the {other_kind} {other_name}, which the input lacks.", guess.name));
    Ok(guess)
}

fn manifest(set: Value, scope: Scope) -> Result<Editable> {
    let (line, metadata) = (scope.object.line(), scope.object.get("metadata"));
    let mut manifest = Editable::new(tree::Kind::Map, line);
    let suffix = scope.fill(set.get("name"))?.text;
    let separator = if suffix.is_empty() { "" } else { "-" };
    manifest.set(&["metadata", "name"], format!("{}{separator}{suffix}", name(metadata)), line);
    manifest.set(&["metadata", "namespace"], namespace(metadata), line);

    let spec = manifest.at(&["spec"]);
    lay_over(spec, set.get("controller"), scope)?;
    spec.at(&["template"]).merge(scope.fill(set.get("template"))?);
    lay_over(spec.at(&["template", "metadata", "labels"]), set.get("labels"), scope)?;
    for rule in set.get("claims").children() {
        for_each(rule, scope, &mut |scope| {
            spec.at(&["volumeClaimTemplates"]).push(claim(rule, scope)?);
            Ok(())
        })?;
    }

    let pod = spec.at(&["template", "spec"]);
    if let Some(paths) = set.get("placement").as_str() {
        for key in PLACEMENT {
            let at_each: Vec<_> = paths.split(" | ").map(|path| format!("{}.{key}", path.trim())).collect();
            pod.at(&[key]).merge(scope.evaluate(&at_each.join(" | "))?);
        }
    }
    if let Some(formula) = set.get("formula").as_str() {
        let mut containers = Editable::new(tree::Kind::List, line);
        containers.push(formulas::container(formula, scope)?);
        pod.at(&["containers"]).merge(containers);
    }
    lay_over(pod, set.get("pod"), scope)?;
    Ok(manifest)
}

fn lay_over(base: &mut Editable, layers: Value, scope: Scope) -> Result<()> {
    for layer in layers.children() {
        if scope.allows(layer)? {
            base.merge(scope.fill(layer)?);
        }
    }
    Ok(())
}

fn claim(rule: Value, scope: Scope) -> Result<Editable> {
    let mut claim = Editable::new(tree::Kind::Map, scope.object.line());
    claim.at(&["metadata", "name"]).merge(scope.fill(rule.get("name"))?);
    let spec = claim.at(&["spec"]);
    spec.merge(scope.fill(rule.get("spec"))?);
    spec.at(&["resources", "requests", "storage"]).merge(scope.fill(rule.get("size"))?);
    spec.at(&["storageClassName"]).merge(scope.fill(rule.get("class"))?);
    let modes = spec.at(&["accessModes"]);
    if modes.children.is_empty() {
        modes.push(Editable::scalar("ReadWriteOnce", modes.line));
    }
    Ok(claim)
}

fn set_counts(set: Value, scope: Scope, workload: &mut Workload) -> Result<()> {
    let number = |path: Value| count(scope.fill(path)?.to_tree().root());
    let mut replicas = number(set.get("replicas"))?.unwrap_or(1).min(number(set.get("atMost"))?.unwrap_or(u32::MAX));
    for least in set.get("atLeast").children() {
        replicas = replicas.max(number(least)?.unwrap_or(0));
    }
    // A Job's parallelism is a factor too.
    let mut factor = workload.replicas;
    for times in set.get("times").children() {
        factor = factor.saturating_mul(number(times)?.unwrap_or(1));
    }
    workload.replicas = replicas.saturating_mul(factor);
    // A maximum of 0, or of the largest integer, stands for no limit.
    let most = number(set.get("autoscaleTo"))?.map(|most| most.saturating_mul(factor));
    workload.autoscaler_max =
        most.filter(|&most| most > workload.replicas && !limits::REPLICAS.is_passed_by(most as usize));
    Ok(())
}
