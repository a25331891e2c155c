//! Kubernetes: `kubectl get -o json|yaml`, API lists, manifests, `describe nodes` and `top nodes`.

mod cluster;
mod describe;
pub(crate) mod fields;
mod footprint;
mod manifest;
mod objects;
mod pod;
mod shape;
mod tables;
mod template;

use self::cluster::Cluster;
use self::describe::Descriptions;
pub(crate) use self::footprint::footprint;
use self::manifest::Manifests;
pub(crate) use self::shape::{ARMADA_GANG, OBJECT, POD_SPEC};
use self::tables::Tables;
pub(crate) use self::template::template;
use crate::ImportError;
use crate::error::{Result, quote};
use crate::format::{Format, Opening, Record, Section};
use crate::output::{Output, Purpose};
use crate::tree::Value;

/// The one command that prints all that nodefit uses of a Kubernetes cluster.
pub const SNAPSHOT_COMMAND: &str =
    "kubectl get nodes,pods,priorityclasses,namespaces,poddisruptionbudgets,runtimeclasses -A -o json";

#[derive(Default)]
pub(crate) struct Kubernetes {
    cluster: Cluster,
    manifests: Manifests,
    descriptions: Descriptions,
    tables: Tables,
}

impl Format for Kubernetes {
    fn opens(&self, line: &str) -> Option<Opening> {
        (describe::opens(line) || tables::opens(line)).then_some(Opening::Output)
    }

    fn read_record(&mut self, record: Record, output: &mut Output) -> Result<bool> {
        let object = record.value;
        let Some(kind) = kind_of(record) else { return Ok(false) };
        if kind.ends_with("List") && !object.get("spec").exists() {
            self.cluster.end_list(kind, object);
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
        if is_namesake(object) {
            return Ok(false);
        }
        if is_misspelled(kind, object) {
            let message = format!("{} is not a kind as Kubernetes spells them", quote(kind));
            output.gap(Some(object.get("kind").line()), "unreadable-object", &message);
            return Ok(true);
        }
        match output.purpose {
            Purpose::Snapshot if kind == "NodeMetrics" => self.tables.read_metrics(object).map(|()| true),
            Purpose::Snapshot => self.cluster.read(kind, record, output),
            Purpose::Workloads => self.manifests.read(kind, object, output),
        }
    }

    fn read_text(&mut self, section: Section, output: &mut Output) -> Result<bool> {
        if output.purpose == Purpose::Workloads {
            return Ok(false);
        }
        Ok(self.tables.read(section, output)? || self.descriptions.read(section, output)?)
    }

    fn finish(&mut self, output: &mut Output) -> Result<()> {
        self.cluster.finish(output);
        self.manifests.finish(output);
        self.tables.finish(output);
        Ok(())
    }
}

/// The API leaves the kind out of a list's items, and a tool that sorts keys puts the list's own after them.
fn kind_of(record: Record<'_>) -> Option<&str> {
    let object = record.value;
    let stated = object.get("kind").as_str().or(record.list_kind.strip_suffix("List")).filter(|kind| !kind.is_empty());
    if stated.is_some() || !object.get("metadata").exists() {
        return stated;
    }
    let (spec, status) = (object.get("spec"), object.get("status"));
    let signs = [
        (spec.get("containers").exists() || spec.get("nodeName").exists(), "Pod"),
        (status.get("allocatable").exists() || status.get("capacity").exists(), "Node"),
        (object.get("value").exists(), "PriorityClass"),
        (object.get("handler").exists(), "RuntimeClass"),
        (status.get("disruptionsAllowed").exists(), "PodDisruptionBudget"),
        (status.get("phase").text() == "Active", "Namespace"),
    ];
    signs.iter().find(|(is_seen, _)| *is_seen).map(|(_, kind)| *kind)
}

/// Custom resources reuse built-in names: Longhorn has a `Node`, and Volcano a `Job`.
fn is_namesake(object: Value) -> bool {
    let group = object.get("apiVersion").text().rsplit_once('/').map_or("", |(group, _)| group);
    let is_built_in = !group.contains('.') || group.ends_with(".k8s.io");
    let kind = object.get("kind").text();
    !is_built_in
        && (matches!(kind, "Node" | "Pod" | "Namespace")
            || !object.get("spec").get("template").exists() && kind == "Job")
}

/// Such an object must not be skipped as one of no interest, since it may well be a pod.
fn is_misspelled(kind: &str, object: Value) -> bool {
    const KINDS: [&str; 8] = ["Pod", "Node", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob"];
    let is_alike = |known: &&str| known.eq_ignore_ascii_case(kind.strip_suffix('s').unwrap_or(kind));
    !KINDS.contains(&kind)
        && object.get("metadata").exists()
        && (KINDS.iter().any(is_alike)
            || !kind.bytes().all(|byte| byte.is_ascii_alphanumeric())
            || object.get("apiVersion").text() == "v1" && object.get("spec").get("containers").exists())
}

/// Names the object that an error is about.
fn about(kind: &str, object: Value, error: ImportError) -> ImportError {
    let name = quote(object.get("metadata").get("name").text());
    ImportError { message: format!("{kind} {name} could not be read: {}", error.message), ..error }
}
