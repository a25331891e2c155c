//! The kinds of Kubernetes object that are read. Each has one file, with its shape and its reader, and a place in `ALL`.

mod config_map;
mod cron_job;
mod csi_driver;
mod csi_node;
mod csi_storage_capacity;
mod daemon_set;
mod deployment;
mod device_class;
mod horizontal_pod_autoscaler;
mod job;
mod limit_range;
mod namespace;
mod node;
mod node_metrics;
mod node_pool;
mod persistent_volume;
mod persistent_volume_claim;
pub(super) mod pod;
mod pod_disruption_budget;
mod pod_group;
mod pod_metrics;
mod priority_class;
mod replica_set;
mod replication_controller;
mod resource_claim;
mod resource_claim_template;
mod resource_quota;
mod resource_slice;
mod runtime_class;
mod scaled_object;
pub(super) mod service;
mod stateful_set;
mod storage_class;
mod vertical_pod_autoscaler;
mod volume_attachment;

use nodefit_core::{Facts, Kind, Workload};

use super::cluster::Cluster;
use super::controllers::strategy;
use super::manifest::Manifests;
use super::misplaced;
use super::shape::OBJECT;
use crate::error::Result;
use crate::output::Output;
use crate::shape::Fields;
use crate::tree::Value;

/// An object that states no kind is taken for the first of these that recognises it.
pub(super) static ALL: &[&ObjectKind] = &[
    &pod::KIND,
    &node::KIND,
    &priority_class::KIND,
    &runtime_class::KIND,
    &pod_disruption_budget::KIND,
    &namespace::KIND,
    &node_metrics::KIND,
    &pod_metrics::KIND,
    &deployment::KIND,
    &stateful_set::KIND,
    &daemon_set::KIND,
    &replica_set::KIND,
    &replication_controller::KIND,
    &job::KIND,
    &cron_job::KIND,
    &horizontal_pod_autoscaler::KIND,
    &scaled_object::KIND,
    &vertical_pod_autoscaler::KIND,
    &csi_driver::KIND,
    &csi_node::KIND,
    &csi_storage_capacity::KIND,
    &device_class::KIND,
    &limit_range::KIND,
    &persistent_volume::KIND,
    &persistent_volume_claim::KIND,
    &pod_group::KIND,
    &resource_claim::KIND,
    &resource_claim_template::KIND,
    &resource_quota::KIND,
    &resource_slice::KIND,
    &service::KIND,
    &storage_class::KIND,
    &volume_attachment::KIND,
    &node_pool::KIND,
    &config_map::KIND,
];

/// All that the importer knows of a kind. No field has a default, so a kind that leaves one out does not compile.
pub(super) struct ObjectKind {
    pub name: &'static str,
    /// The keys of `spec` that its reader needs. The parser drops those that no kind names.
    pub spec: Fields,
    /// The same for `status`. Other top-level keys are kept whole.
    pub status: Fields,
    /// Tells an object of this kind by its fields, for the items of an API list, which state no kind.
    pub recognise: Option<fn(Value) -> bool>,
    /// Whether a name such as `pods` or `deployment` leaves a gap, because skipping the object would hide pods or nodes.
    pub report_misspelling: bool,
    pub namesakes: Namesakes,
    pub in_snapshot: InSnapshot,
    pub in_manifests: InManifests,
}

/// What becomes of a custom resource that has this kind's name. Longhorn has a `Node`, and Volcano a `Job`.
pub(super) enum Namesakes {
    Read,
    ReadIf(fn(Value) -> bool),
    Skipped,
}

/// What an object does when it comes with a cluster.
pub(super) enum InSnapshot {
    Skipped,
    /// It is part of the cluster. Its shape is checked, and one that cannot be read leaves a gap.
    Object {
        add: fn(&mut Cluster, Value, &mut Output) -> Result<()>,
        /// Runs after the last piece of input, as to drop objects that were given twice.
        finish: Option<fn(&mut Facts)>,
    },
    /// It holds no room and admits nothing, and it may be a manifest. The function returns whether the object was of use.
    Hint(fn(&mut Cluster, Value, &mut Output) -> Result<bool>),
}

/// What an object does when it comes with the workloads.
pub(super) enum InManifests {
    Skipped,
    Workload {
        kind: Kind,
        read: fn(Value) -> Result<Workload>,
    },
    /// It applies to workloads that may come before or after it.
    Setting(fn(&mut Manifests, Value, &mut Output) -> Result<()>),
}

pub(super) fn named(name: &str) -> Option<&'static ObjectKind> {
    ALL.iter().copied().find(|kind| kind.name == name)
}

/// Reads an object as the built-in workload of this name.
pub(super) fn read_workload(name: &str, object: Value) -> Result<Workload> {
    let Some(&InManifests::Workload { kind, read }) = named(name).map(|known| &known.in_manifests) else {
        return Err(object.error(format!("{name} is not a kind of workload")));
    };
    misplaced::check_object(kind, object)?;
    OBJECT.check(object)?;
    Ok(Workload { kind, strategy: strategy(kind, object.get("spec"))?, ..read(object)? })
}

/// The kind of workload that a pod's owner or an autoscaler's target is.
pub(super) fn controller_kind(name: &str) -> Option<Kind> {
    match named(name)?.in_manifests {
        InManifests::Workload { kind, .. } if kind != Kind::Pod => Some(kind),
        InManifests::Workload { .. } | InManifests::Setting(_) | InManifests::Skipped => None,
    }
}
