//! A namespace, for the labels that pod affinity terms select it by, and for what it adds to its pods.

use nodefit_core::{Facts, Labels, Namespace};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::{Cluster, keep_last, push};
use crate::kubernetes::fields::{labels, required_name};
use crate::kubernetes::mesh;
use crate::kubernetes::shape::NAMESPACE_SELECTORS;
use crate::output::Output;
use crate::shape::Shape::Scalar;
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "Namespace",
    spec: &[],
    status: &[("phase", Scalar)],
    recognise: Some(|object| object.get("status").get("phase").text() == "Active"),
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object { add, finish: Some(finish) },
    in_manifests: InManifests::Setting(|manifests, object, _| push(&mut manifests.namespaces, read(object)?)),
};

fn add(_: &mut Cluster, object: Value, output: &mut Output) -> Result<()> {
    push(&mut output.builder.facts.namespaces, read(object)?)
}

fn finish(facts: &mut Facts) {
    keep_last(&mut facts.namespaces, |namespace| namespace.name.clone());
}

fn read(object: Value) -> Result<Namespace> {
    let metadata = object.get("metadata");
    Ok(Namespace {
        name: required_name(metadata, "name")?,
        labels: labels(metadata.get("labels"))?,
        node_selector: node_selector(metadata.get("annotations"))?,
        mesh: mesh::of_namespace(metadata),
    })
}

fn node_selector(annotations: Value) -> Result<Labels> {
    let mut selector = Labels::default();
    for value in NAMESPACE_SELECTORS.map(|key| annotations.get(key)) {
        for pair in value.text().split(',').filter(|pair| !pair.trim().is_empty()) {
            let (key, wanted) = pair.split_once('=').ok_or_else(|| value.expected("a list of KEY=VALUE"))?;
            selector.insert(key.trim(), wanted.trim());
        }
    }
    Ok(selector)
}
