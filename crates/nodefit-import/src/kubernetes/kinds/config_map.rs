//! Of all ConfigMaps only the cluster autoscaler's status is read, for its node groups' maximum sizes.

use nodefit_core::AutoscaledPool;

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::{Cluster, push};
use crate::output::{Holds, Output};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "ConfigMap",
    spec: &[],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Hint(add),
    in_manifests: InManifests::Skipped,
};

fn add(_: &mut Cluster, object: Value, output: &mut Output) -> Result<bool> {
    if object.get("metadata").get("name").text() != "cluster-autoscaler-status" {
        return Ok(false);
    }
    output.note(Holds::Cluster);
    let Some(groups) = node_groups(object.get("data").get("status").text()) else {
        let message = "the cluster autoscaler's status does not give a name and a maxSize for each node group";
        output.warn(Some(object.line()), "autoscaler-status", message);
        return Ok(true);
    };
    for group in groups {
        push(&mut output.builder.facts.objects.autoscaled_pools, group)?;
    }
    Ok(true)
}

/// The status is YAML since 1.30, with `name:` and `maxSize: 4`. Before that it is text, with `Name:` and `maxSize=4`.
fn node_groups(status: &str) -> Option<Vec<AutoscaledPool>> {
    let (_, groups) = status.split_once("nodeGroups:").or_else(|| status.split_once("NodeGroups:"))?;
    let (mut names, mut sizes) = (Vec::new(), Vec::new());
    for line in groups.lines().map(|line| line.trim_start_matches([' ', '-'])) {
        if let Some(name) = line.strip_prefix("name:").or_else(|| line.strip_prefix("Name:")) {
            names.push(name.trim().trim_matches(['"', '\'']));
        } else if let Some(size) = line.strip_prefix("maxSize: ").or_else(|| Some(line.split_once(", maxSize=")?.1)) {
            sizes.push(size.trim_end_matches([')', ' ']).parse().ok()?);
        }
    }
    let group = |(name, most): (&&str, &u32)| AutoscaledPool {
        name: (*name).into(),
        most_nodes: Some(*most),
        ..AutoscaledPool::default()
    };
    (names.len() == sizes.len()).then(|| names.iter().zip(&sizes).map(group).collect())
}
