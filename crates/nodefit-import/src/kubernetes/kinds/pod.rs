//! A pod. In a snapshot it has an owner, a state and a health; in a manifest it is a workload of one replica.

use nodefit_core::{
    ArmadaJob, HOSTNAME_LABEL, Kind, Name, Owner, Phase, Pod, PodStatus, SnapshotBuilder, Template, Waiting,
};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind, controller_kind};
use crate::error::Result;
use crate::kubernetes::claims;
use crate::kubernetes::cluster::Cluster;
use crate::kubernetes::fields::{do_not_disrupt, flag, optional_name, required_name, seconds};
use crate::kubernetes::footprint::{add_resizes, footprint};
use crate::kubernetes::jobs_manager::{envelope, is_jobs_manager};
use crate::kubernetes::shape::{
    ARMADA_GANG, ARMADA_POOL, CONDITION, METADATA, MIRROR_POD, NODE_SELECTOR, REQUIRED, RESOURCES, SELECTOR,
};
use crate::kubernetes::template::template;
use crate::kubernetes::workload::one_replica;
use crate::output::Output;
use crate::shape::Fields;
use crate::shape::Shape::{self, Any, List, Mentioning, Only, Open, Scalar, Scalars};
use crate::tree::Value;

pub(in crate::kubernetes) static KIND: ObjectKind = ObjectKind {
    name: "Pod",
    spec: SPEC,
    status: STATUS,
    recognise: Some(recognise),
    report_misspelling: true,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object { add, finish: None },
    in_manifests: InManifests::Workload { kind: Kind::Pod, read: |object| one_replica(object.get("metadata"), object) },
};

pub(crate) const POD_SPEC: Shape = Only(SPEC);
pub(super) const POD_TEMPLATE: Shape = Only(&[("metadata", METADATA), ("spec", POD_SPEC)]);

const SPEC: Fields = &[
    ("containers", List(&CONTAINER)),
    ("initContainers", List(&CONTAINER)),
    ("nodeName", Scalar),
    // A ResourceSlice has one of another form, so this one is checked as it is read.
    ("nodeSelector", Any),
    ("affinity", AFFINITY),
    ("tolerations", List(&Scalars)),
    ("topologySpreadConstraints", List(&SPREAD)),
    ("priority", Scalar),
    ("priorityClassName", Scalar),
    ("preemptionPolicy", Scalar),
    ("runtimeClassName", Scalar),
    ("schedulerName", Scalar),
    ("hostNetwork", Scalar),
    ("overhead", Scalars),
    ("resources", RESOURCES),
    // Matches both persistentVolumeClaim and an ephemeral volume's volumeClaimTemplate.
    (
        "volumes",
        Mentioning("olumeClaim", &List(&Only(&[("name", Any), ("persistentVolumeClaim", Any), ("ephemeral", Any)]))),
    ),
    ("resourceClaims", Any),
    ("schedulingGates", Any),
    ("schedulingGroup", Scalars),
    ("os", Scalars),
    ("hostUsers", Scalar),
    ("activeDeadlineSeconds", Scalar),
    // A NodePool's template has these in place of a pod's fields.
    ("requirements", Any),
];

const CONTAINER: Shape = Only(&[
    ("name", Scalar),
    ("resources", RESOURCES),
    ("restartPolicy", Scalar),
    (
        "ports",
        List(&Only(&[("containerPort", Scalar), ("hostPort", Scalar), ("protocol", Scalar), ("hostIP", Scalar)])),
    ),
    ("env", Mentioning("RESOURCE_REQUESTS", &List(&Only(&[("name", Any), ("value", Any)])))),
    ("restartPolicyRules", List(&Only(&[("action", Scalar)]))),
    ("volumeMounts", Mentioning("bindMountOptions", &List(&Only(&[("bindMountOptions", Any)])))),
]);

const AFFINITY: Shape = Only(&[
    ("nodeAffinity", Only(&[(REQUIRED, NODE_SELECTOR)])),
    ("podAffinity", Only(&[(REQUIRED, List(&POD_TERM))])),
    ("podAntiAffinity", Only(&[(REQUIRED, List(&POD_TERM))])),
]);
const POD_TERM: Shape = Open(&[
    ("labelSelector", SELECTOR),
    ("namespaceSelector", SELECTOR),
    ("namespaces", List(&Scalar)),
    ("matchLabelKeys", List(&Scalar)),
    ("mismatchLabelKeys", List(&Scalar)),
]);
const SPREAD: Shape = Open(&[("labelSelector", SELECTOR), ("matchLabelKeys", List(&Scalar))]);

const STATUS: Fields = &[
    ("phase", Scalar),
    ("conditions", List(&CONDITION)),
    ("containerStatuses", List(&CONTAINER_STATUS)),
    ("initContainerStatuses", List(&CONTAINER_STATUS)),
    ("startTime", Scalar),
    ("nominatedNodeName", Scalar),
    ("resize", Scalar),
    ("resources", Only(&[("requests", Scalars)])),
    ("allocatedResources", Scalars),
];

const CONTAINER_STATUS: Shape = Only(&[
    ("name", Scalar),
    ("restartCount", Scalar),
    ("state", Only(&[("waiting", STATE), ("running", STATE), ("terminated", STATE)])),
    ("resources", Only(&[("requests", Scalars)])),
    ("allocatedResources", Scalars),
]);
const STATE: Shape = Only(&[("reason", Scalar), ("startedAt", Scalar), ("finishedAt", Scalar)]);

const ARMADA_JOB_LABEL: &str = "armada_job_id";
const BATCH_LABELS: [&str; 3] = ["job-name", "batch.kubernetes.io/job-name", ARMADA_JOB_LABEL];

fn recognise(object: Value) -> bool {
    let spec = object.get("spec");
    let is_of_node = spec.get("attacher").exists() || spec.get("driver").exists();
    spec.get("containers").exists() || (spec.get("nodeName").exists() && !is_of_node)
}

fn add(cluster: &mut Cluster, object: Value, output: &mut Output) -> Result<()> {
    let pod = read(object, &mut output.builder)?;
    cluster.note_pod();
    if let Some(owner) = &pod.template.owner
        && owner.kind == Kind::Deployment
        && is_jobs_manager(&owner.name)
        && !cluster.has_declared_envelope
        && (!pod.status.terminating || output.builder.facts.envelope.is_none())
    {
        let envelope = envelope(&pod.template.namespace, &owner.name, object.get("spec"));
        output.builder.facts.envelope = Some(envelope);
    }
    output.add_pod(pod)
}

fn read(object: Value, builder: &mut SnapshotBuilder) -> Result<Pod> {
    let (metadata, spec, status) = (object.get("metadata"), object.get("spec"), object.get("status"));
    let name = required_name(metadata, "name")?;
    let mut footprint = footprint(spec)?;
    add_resizes(&mut footprint, status)?;

    let mut template = template(metadata, spec)?;
    template.owner = owner(metadata, &name, &template)?;
    template.batch = BATCH_LABELS.iter().any(|key| template.labels.get(key).is_some());
    template.armada = armada_job(metadata, &template);
    if template.priority_class.is_none() {
        template.priority.get_or_insert(0);
    }
    let is_daemon = template.owner.as_ref().is_some_and(|owner| owner.kind == Kind::DaemonSet);
    let made_for = if is_daemon { unpin(&mut template) } else { None };

    let chosen_by_armada = template.armada.as_ref().and_then(|_| template.node_selector.get(HOSTNAME_LABEL));
    let node = spec.get("nodeName").as_str().filter(|name| !name.is_empty()).or(chosen_by_armada.map(Name::as_str));
    let waiting = Waiting { message: node.is_none().then(|| scheduler_message(status)).flatten(), node: made_for };
    let mut status = pod_status(metadata, status, node.map(|name| builder.share_node_name(name)))?;
    if status.node.is_none() && waiting != Waiting::default() {
        status.waiting = Some(Box::new(waiting));
    }
    Ok(Pod {
        name,
        id: Name::default(),
        template: builder.share_template(template),
        footprint: builder.share_footprint(footprint),
        claims: claims::of_pod(spec)?,
        status,
    })
}

fn owner(metadata: Value, name: &Name, template: &Template) -> Result<Option<Owner>> {
    let static_pod = || Some(Owner { kind: Kind::StaticPod, name: name.clone() });
    if metadata.get("annotations").get(MIRROR_POD).exists() {
        return Ok(static_pod());
    }
    let references = metadata.get("ownerReferences").children();
    let controller = references.clone().find(|reference| flag(reference.get("controller")) == Ok(true));
    let Some(reference) = controller.or(references.clone().next()) else { return Ok(None) };
    let (kind, name) = (reference.get("kind").text(), reference.get("name").text());
    let hash = template.labels.get("pod-template-hash").filter(|_| kind == "ReplicaSet");
    Ok(match hash.and_then(|hash| name.strip_suffix(hash.as_str())?.strip_suffix('-')) {
        Some(deployment) => Some(Owner { kind: Kind::Deployment, name: deployment.into() }),
        None if kind == "Node" => static_pod(),
        None => Some(Owner { kind: controller_kind(kind).unwrap_or(Kind::Other), name: name.into() }),
    })
}

/// Undoes the DaemonSet controller's pinning of each pod to its node, so that the pods share the DaemonSet's template.
/// Returns that node.
fn unpin(template: &mut Template) -> Option<Name> {
    let mut node = None;
    for term in template.node_affinity.iter_mut().flatten() {
        node = std::mem::take(&mut term.fields).into_iter().flat_map(|field| field.values).next().or(node);
    }
    template.node_affinity.take_if(|terms| terms.iter().any(|term| term.expressions.is_empty()));
    node
}

/// Why the scheduler last turned the pod down.
fn scheduler_message(status: Value) -> Option<String> {
    /// It lists each untolerated taint, and so has no end on a large cluster.
    const MOST_CHARACTERS: usize = 1000;
    let condition = status.get("conditions").children().find(|&it| is_false(it, "PodScheduled"))?;
    let text =
        [condition.get("message").text(), condition.get("reason").text()].into_iter().find(|text| !text.is_empty())?;
    Some(text.chars().take(MOST_CHARACTERS).collect())
}

fn is_false(condition: Value, of_type: &str) -> bool {
    condition.get("type").text() == of_type && condition.get("status").text().eq_ignore_ascii_case("false")
}

fn armada_job(metadata: Value, template: &Template) -> Option<Box<ArmadaJob>> {
    template.labels.get(ARMADA_JOB_LABEL)?;
    let annotations = metadata.get("annotations");
    let queue = template.labels.get("armada_queue_id").map_or("", Name::as_str);
    Some(Box::new(ArmadaJob {
        preemptible: template.labels.get("armada_preemptible").and_then(|text| text.parse().ok()),
        pool: optional_name(annotations.get(ARMADA_POOL)),
        gang: optional_name(annotations.get(ARMADA_GANG)).map(|id| format!("{queue}/{id}").into()),
        grace_period: None,
    }))
}

fn pod_status(metadata: Value, status: Value, node: Option<Name>) -> Result<PodStatus> {
    let created = seconds(metadata.get("creationTimestamp"));
    if created.is_some() && node.is_none() && !status.exists() {
        return Err(metadata.error("it has neither a node nor a status, so it seems to be cut short"));
    }
    let phase = match status.get("phase").text() {
        "Succeeded" | "Failed" => Phase::Finished,
        "Pending" => Phase::Pending,
        "Running" if node.is_none() => return Err(status.error("it is running, but spec.nodeName is missing")),
        _ if node.is_none() => Phase::Pending,
        _ => Phase::Running,
    };
    let (mut crash_looping, mut restarts) = (false, 0);
    for report in container_reports(status) {
        crash_looping |= report.get("state").get("waiting").get("reason").text() == "CrashLoopBackOff";
        restarts = report.get("restartCount").integer()?.unwrap_or(0).max(restarts);
    }
    Ok(PodStatus {
        node,
        nominated_node: optional_name(status.get("nominatedNodeName")),
        phase,
        terminating: metadata.get("deletionTimestamp").exists(),
        created,
        started: seconds(status.get("startTime")),
        crash_looping,
        unready: status.get("conditions").children().any(|it| is_false(it, "Ready")),
        restarts,
        do_not_disrupt: do_not_disrupt(metadata),
        waiting: None,
    })
}

fn container_reports(status: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    status.get("initContainerStatuses").children().chain(status.get("containerStatuses").children())
}

/// The latest moment that an object records. A deletion time may lie in the future, and is left out.
pub(in crate::kubernetes) fn newest_time(object: Value) -> Option<i64> {
    let status = object.get("status");
    let mut newest = seconds(object.get("metadata").get("creationTimestamp")).max(seconds(status.get("startTime")));
    let states = container_reports(status).flat_map(|report| report.get("state").children());
    for field in status.get("conditions").children().chain(states).flat_map(Value::children) {
        if matches!(field.key(), "lastTransitionTime" | "lastHeartbeatTime" | "startedAt" | "finishedAt") {
            newest = newest.max(seconds(field));
        }
    }
    newest
}
