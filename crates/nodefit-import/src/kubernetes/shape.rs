//! The parts of Kubernetes objects that are read. One shape serves all kinds, since `kind` may come last or not at all.
//!
//! What is not named here, such as commands, images and most annotations, is never parsed out of JSON.

use crate::shape::Shape::{self, Any, List, Mentioning, Only, Open, Scalar, Scalars};

pub(crate) const ARMADA_POOL: &str = "armadaproject.io/pool";
pub(crate) const ARMADA_GANG: &str = "armadaproject.io/gangId";
pub(super) const MIRROR_POD: &str = "kubernetes.io/config.mirror";

/// Top-level keys that Kubernetes does not use are kept whole, for the other formats.
pub(crate) static OBJECT: Shape = Open(&[("metadata", METADATA), ("spec", Only(&SPEC)), ("status", STATUS)]);
pub(crate) static POD_SPEC: Shape = Only(&SPEC);

const METADATA: Shape = Only(&[
    ("name", Scalar),
    ("namespace", Scalar),
    ("generateName", Scalar),
    ("labels", Scalars),
    ("annotations", Only(&[(MIRROR_POD, Any), (ARMADA_POOL, Any), (ARMADA_GANG, Any)])),
    ("creationTimestamp", Scalar),
    ("deletionTimestamp", Scalar),
    ("ownerReferences", List(&Only(&[("kind", Scalar), ("name", Scalar), ("controller", Scalar)]))),
    ("continue", Scalar),
]);

static SPEC: [(&str, Shape); 32] = [
    ("containers", List(&CONTAINER)),
    ("initContainers", List(&CONTAINER)),
    ("nodeName", Scalar),
    ("nodeSelector", Scalars),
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
    ("volumes", Mentioning("olumeClaim", &List(&Only(&[("persistentVolumeClaim", Any), ("ephemeral", Any)])))),
    ("resourceClaims", Any),
    ("schedulingGates", Any),
    // Nodes.
    ("taints", List(&Scalars)),
    ("unschedulable", Scalar),
    // Controllers, budgets and autoscalers.
    ("template", Only(&TEMPLATE)),
    ("jobTemplate", Only(&TEMPLATE)),
    ("replicas", Scalar),
    ("parallelism", Scalar),
    ("completions", Scalar),
    ("volumeClaimTemplates", List(&Only(&[]))),
    ("selector", Any),
    ("scaleTargetRef", Scalars),
    ("minReplicas", Scalar),
    ("maxReplicas", Scalar),
    ("minReplicaCount", Scalar),
    ("maxReplicaCount", Scalar),
];

static TEMPLATE: [(&str, Shape); 2] = [("metadata", METADATA), ("spec", Only(&SPEC))];

const CONTAINER: Shape = Only(&[
    ("name", Scalar),
    ("resources", RESOURCES),
    ("restartPolicy", Scalar),
    (
        "ports",
        List(&Only(&[("containerPort", Scalar), ("hostPort", Scalar), ("protocol", Scalar), ("hostIP", Scalar)])),
    ),
    ("env", Mentioning("RESOURCE_REQUESTS", &List(&Only(&[("name", Any), ("value", Any)])))),
    // Wrongly indented, and reported as such.
    ("requests", Any),
    ("limits", Any),
]);

const RESOURCES: Shape = Open(&[("requests", Scalars), ("limits", Scalars)]);

pub(super) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

const AFFINITY: Shape = Only(&[
    ("nodeAffinity", Only(&[(REQUIRED, Only(&[("nodeSelectorTerms", List(&NODE_TERM))]))])),
    ("podAffinity", Only(&[(REQUIRED, List(&POD_TERM))])),
    ("podAntiAffinity", Only(&[(REQUIRED, List(&POD_TERM))])),
]);
const REQUIREMENTS: Shape = List(&Open(&[("values", List(&Scalar))]));
const NODE_TERM: Shape = Open(&[("matchExpressions", REQUIREMENTS), ("matchFields", REQUIREMENTS)]);
pub(super) const SELECTOR: Shape = Open(&[("matchLabels", Scalars), ("matchExpressions", REQUIREMENTS)]);
const POD_TERM: Shape = Open(&[
    ("labelSelector", SELECTOR),
    ("namespaceSelector", SELECTOR),
    ("namespaces", List(&Scalar)),
    ("matchLabelKeys", List(&Scalar)),
    ("mismatchLabelKeys", List(&Scalar)),
]);
const SPREAD: Shape = Open(&[("labelSelector", SELECTOR), ("matchLabelKeys", List(&Scalar))]);

const STATUS: Shape = Only(&[
    ("phase", Scalar),
    ("conditions", List(&CONDITION)),
    ("containerStatuses", List(&CONTAINER_STATUS)),
    ("initContainerStatuses", List(&CONTAINER_STATUS)),
    ("startTime", Scalar),
    ("nominatedNodeName", Scalar),
    ("resize", Scalar),
    ("allocatable", Scalars),
    ("capacity", Scalars),
    ("disruptionsAllowed", Scalar),
    ("disruptedPods", Scalars),
]);

const CONDITION: Shape = Only(&[
    ("type", Scalar),
    ("status", Scalar),
    ("reason", Scalar),
    ("lastTransitionTime", Scalar),
    ("lastHeartbeatTime", Scalar),
]);

const CONTAINER_STATUS: Shape = Only(&[
    ("name", Scalar),
    ("restartCount", Scalar),
    ("state", Only(&[("waiting", STATE), ("running", STATE), ("terminated", STATE)])),
    ("resources", Only(&[("requests", Scalars)])),
    ("allocatedResources", Scalars),
]);
const STATE: Shape = Only(&[("reason", Scalar), ("startedAt", Scalar), ("finishedAt", Scalar)]);
