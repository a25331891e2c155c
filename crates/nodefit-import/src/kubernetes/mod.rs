//! Kubernetes: `kubectl get -o json|yaml`, API lists, manifests, `describe nodes` and `top nodes`.

mod claims;
mod cluster;
mod companions;
mod controllers;
mod describe;
mod devices;
pub(crate) mod fields;
mod footprint;
mod jobs_manager;
mod kinds;
mod lists;
mod manifest;
mod mesh;
mod misplaced;
mod object_counts;
mod operators;
mod owners;
mod pages;
mod shape;
mod tables;
mod template;
mod validation;
mod workload;

use self::cluster::Cluster;
pub(crate) use self::cluster::settle;
use self::describe::Descriptions;
pub(crate) use self::footprint::footprint;
pub(crate) use self::kinds::pod::POD_SPEC;
use self::kinds::{Namesakes, ObjectKind};
use self::manifest::Manifests;
pub(crate) use self::misplaced::check_pod_spec;
pub(crate) use self::shape::{ARMADA_GANG, OBJECT};
pub(crate) use self::template::{template, toleration};
use crate::ImportError;
use crate::error::{Result, quote};
use crate::format::{Format, Opening, Record, Section};
use crate::output::{Holds, Output, Purpose};
use crate::tree::Value;

/// The one command that prints a Kubernetes cluster. A report asks for volumes and devices only when it needs them.
pub const SNAPSHOT_COMMAND: &str = "kubectl get nodes,pods,priorityclasses,namespaces,poddisruptionbudgets,\
                                    runtimeclasses,limitranges,resourcequotas,\
                                    deployments,statefulsets,daemonsets,jobs,horizontalpodautoscalers -A -o json";

/// If this line of kubectl's says that it could not list a kind other than nodes and pods, that kind's plural.
pub(crate) fn unlisted_kind(line: &str) -> Option<&str> {
    let forbidden =
        || line.strip_prefix("Error from server (Forbidden): ")?.split_once(" is forbidden").map(|(kind, _)| kind);
    let absent = || line.strip_prefix("error: the server doesn't have a resource type \"")?.strip_suffix('"');
    let plural = forbidden().or_else(absent)?.split('.').next()?;
    let is_its_plural = |kind: &&&ObjectKind| {
        let singular = kind.name.to_ascii_lowercase();
        plural.strip_prefix(singular.trim_end_matches('y')).is_some_and(|ending| ["s", "es", "ies"].contains(&ending))
    };
    kinds::ALL.iter().find(is_its_plural).filter(|kind| !["Node", "Pod"].contains(&kind.name)).map(|_| plural)
}

#[derive(Default)]
pub(crate) struct Kubernetes {
    cluster: Cluster,
    manifests: Manifests,
    descriptions: Descriptions,
}

impl Format for Kubernetes {
    fn opens(&self, line: &str) -> Option<Opening> {
        (describe::opens(line) || describe::kube_capacity::opens(line) || tables::opens(line))
            .then_some(Opening::Output)
    }

    fn read_record(&mut self, record: Record, output: &mut Output) -> Result<bool> {
        let object = record.value;
        let Some(kind) = kind_of(record) else { return Ok(false) };
        if kind.ends_with("List") && !object.get("spec").exists() {
            self.cluster.end_list(kind, object, output);
            let items = object.get("items").children();
            for value in items.filter(|_| record.is_item) {
                self.read_record(Record { value, list_kind: kind, is_item: true, is_in_shape: false }, output)?;
            }
            return Ok(true);
        }
        if kind == "Status" && object.get("status").text() == "Failure" {
            let message = format!("the API server refused: {}", quote(object.get("reason").text()));
            output.gap(Some(object.line()), "command-failed", &message);
            return Ok(true);
        }
        if !is_namesake(object) && is_misspelled(kind, object) {
            let message = format!("{} is not a kind as Kubernetes spells them", quote(kind));
            output.gap(Some(object.get("kind").line()), "unreadable-object", &message);
            return Ok(true);
        }
        match output.purpose {
            Purpose::Snapshot => match kinds::named(kind).filter(|_| !is_namesake(object)) {
                Some(kind) => self.cluster.read(kind, record, output),
                None => {
                    if may_be_a_manifest(kind, object) {
                        output.note(Holds::Workloads);
                    }
                    Ok(false)
                }
            },
            Purpose::Workloads => self.manifests.read(kind, object, output),
        }
    }

    fn read_text(&mut self, section: Section, output: &mut Output) -> Result<bool> {
        if output.purpose == Purpose::Workloads {
            return describe::workload::read(section, &mut self.manifests, output);
        }
        Ok(self.cluster.tables.read(section, output)? || self.descriptions.read(section, output)?)
    }

    fn finish(&mut self, output: &mut Output) -> Result<()> {
        self.cluster.finish(output);
        self.manifests.finish(output)
    }
}

/// The API leaves the kind out of a list's items, and a tool that sorts keys puts the list's own after them.
fn kind_of(record: Record<'_>) -> Option<&str> {
    let object = record.value;
    let stated = object.get("kind").as_str().or(record.list_kind.strip_suffix("List")).filter(|kind| !kind.is_empty());
    if stated.is_some() || !object.get("metadata").exists() {
        return stated;
    }
    let recognised = kinds::ALL.iter().find(|kind| kind.recognise.is_some_and(|recognise| recognise(object)));
    recognised.map(|kind| kind.name)
}

fn group_of(object: Value<'_>) -> &str {
    object.get("apiVersion").text().rsplit_once('/').map_or("", |(group, _)| group)
}

/// For a kind that is not built in. What comes from a cluster has a creation time, and what is to go there has none.
fn may_be_a_manifest(kind: &str, object: Value) -> bool {
    kind == operators::RULES_KIND
        || object.get("spec").exists() && !object.get("metadata").get("creationTimestamp").exists()
}

/// Whether the object is a custom resource that only shares its name with a kind that is read.
fn is_namesake(object: Value) -> bool {
    let group = group_of(object);
    if !group.contains('.') || group.ends_with(".k8s.io") {
        return false;
    }
    match kinds::named(object.get("kind").text()).map(|kind| &kind.namesakes) {
        Some(Namesakes::Skipped) => true,
        Some(Namesakes::ReadIf(is_readable)) => !is_readable(object),
        Some(Namesakes::Read) | None => false,
    }
}

/// Such an object must not be skipped as one of no interest, since it may well be a pod.
fn is_misspelled(kind: &str, object: Value) -> bool {
    let mut names = kinds::ALL.iter().filter(|known| known.report_misspelling).map(|known| known.name);
    if names.clone().any(|name| name == kind) || !object.get("metadata").exists() {
        return false;
    }
    let singular = kind.strip_suffix('s').unwrap_or(kind);
    names.any(|name| name.eq_ignore_ascii_case(singular))
        || !kind.bytes().all(|byte| byte.is_ascii_alphanumeric())
        || object.get("apiVersion").text() == "v1" && object.get("spec").get("containers").exists()
}

/// Names the object that an error is about.
fn about(kind: &str, object: Value, error: ImportError) -> ImportError {
    let name = quote(object.get("metadata").get("name").text());
    ImportError { message: format!("{kind} {name} could not be read: {}", error.message), ..error }
}
