//! How and where volumes are made. Its parameters, which may name secrets, are not read.

use nodefit_core::{NodeTerm, Operator, Requirement, StorageClass};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::claims::IN_TREE_DRIVERS;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{choice, names, required_name, seconds};
use crate::kubernetes::shape::DEFAULT_CLASS;
use crate::kubernetes::template::each;
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "StorageClass",
    spec: &[],
    status: &[],
    recognise: Some(|object| object.get("provisioner").exists()),
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.storage_classes, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Setting(|manifests, object, _| {
        push(&mut manifests.objects.storage_classes, read(object)?)
    }),
};

fn read(object: Value) -> Result<StorageClass> {
    let metadata = object.get("metadata");
    let provisioner = required_name(object, "provisioner")?;
    let migrated =
        IN_TREE_DRIVERS.iter().find(|driver| driver.provisioner == provisioner).map(|driver| driver.name.into());
    Ok(StorageClass {
        name: required_name(metadata, "name")?,
        provisioner: migrated.or(Some(provisioner)).filter(|name| name != "kubernetes.io/no-provisioner"),
        waits_for_consumer: choice(object.get("volumeBindingMode"), &["Immediate", "WaitForFirstConsumer"])? == Some(1),
        is_default: DEFAULT_CLASS.iter().any(|key| metadata.get("annotations").get(key).text() == "true"),
        created: seconds(metadata.get("creationTimestamp")),
        allowed_topologies: each(object.get("allowedTopologies"), topology)?,
    })
}

fn topology(term: Value) -> Result<NodeTerm> {
    let requirement = |value: Value| {
        Ok(Requirement {
            key: required_name(value, "key")?,
            operator: Operator::In,
            values: names(value.get("values")),
        })
    };
    Ok(NodeTerm { expressions: each(term.get("matchLabelExpressions"), requirement)?, fields: Vec::new() })
}
