//! Manifests as workloads.

use nodefit_core::{CPU, Claim, GIB, Kind, MEMORY, Protocol};
use nodefit_import::read_workloads;

use crate::support::*;

const TEMPLATE: &str = "template: {spec: {containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}";

fn controller(kind: &str, settings: &str) -> String {
    format!("---\napiVersion: apps/v1\nkind: {kind}\nmetadata:\n  name: web\nspec: {{{settings} {TEMPLATE}}}\n")
}

fn pod_with(spec: &str) -> String {
    format!("kind: Pod\nmetadata: {{name: web}}\nspec:\n  {spec}\n")
}

#[test]
fn each_kind_has_its_own_count() {
    let cron = format!("kind: CronJob\nspec:\n  jobTemplate: {{spec: {{parallelism: 2, {TEMPLATE}}}}}");
    for (text, kind, replicas) in [
        (controller("Deployment", ""), Kind::Deployment, 1),
        (controller("Deployment", "replicas: 0,"), Kind::Deployment, 0),
        (controller("StatefulSet", "replicas: 3,"), Kind::StatefulSet, 3),
        (controller("ReplicaSet", "replicas: '4',"), Kind::ReplicaSet, 4),
        (controller("DaemonSet", ""), Kind::DaemonSet, 1),
        (controller("Job", "completions: 9,"), Kind::Job, 1),
        (controller("Job", "parallelism: 8, completions: 3,"), Kind::Job, 3),
        (cron, Kind::CronJob, 2),
    ] {
        let workload = &workloads(&text)[0];
        assert_eq!(
            (workload.kind, workload.replicas, workload.footprint.request(CPU)),
            (kind, replicas, 500),
            "{text}"
        );
        assert_eq!(workload.template.batch, matches!(kind, Kind::Job | Kind::CronJob));
    }
}

#[test]
fn requests_default_from_limits() {
    let requests = |spec| {
        let requests = workloads(&pod_with(spec))[0].effective_requests();
        (requests.amount(CPU), requests.amount(MEMORY))
    };
    assert_eq!(
        requests("containers: [{resources: {limits: {cpu: 2, memory: 1Gi}, requests: {cpu: 0.5}}}]"),
        (500, GIB)
    );
    assert_eq!(requests("containers: [{resources: {limits: {cpu: 2}, requests: {cpu: null}}}]"), (2000, 0));
    let pod_level = "containers: [{resources: {requests: {cpu: 1}}}]\n  resources: {limits: {cpu: 4, memory: 2Gi}}";
    assert_eq!(requests(pod_level), (1000, 2 * GIB));
}

#[test]
fn host_network_makes_every_lasting_port_a_host_port() {
    let spec = "hostNetwork: true\n  containers: [{ports: [{containerPort: 53, protocol: UDP}]}]\n  initContainers: \
                [{ports: [{containerPort: 1}]}, {restartPolicy: Always, ports: [{containerPort: 2}]}]";
    let ports = workloads(&pod_with(spec)).remove(0).template.host_ports;
    let ports: Vec<_> = ports.iter().map(|port| (port.port, port.protocol)).collect();
    assert_eq!(ports, [(2, Protocol::Tcp), (53, Protocol::Udp)]);
}

#[test]
fn a_chart_is_read_whole() {
    let chart = [
        "---\n# Source: shop/templates/empty.yaml\n",
        "---\napiVersion: v1\nkind: ConfigMap\ndata:\n  \
         readme: |\n    ```\n    $ kubectl get pods\n    ---\n    kind: Pod\n",
        "---\nkind: HorizontalPodAutoscaler\nspec:\n  scaleTargetRef: {kind: Deployment, name: web}\n  \
         minReplicas: 2\n  maxReplicas: 9\n",
        &controller("Deployment", ""),
        &controller("DaemonSet", ""),
        &controller("Deployment", ""),
        &controller("Rollout", ""),
        "---\napiVersion: v1\nkind: Service\n\nNOTES:\nThanks for installing: enjoy: it\n",
    ];
    let imported = read_workloads("chart", chart.concat().as_bytes()).unwrap();
    let found: Vec<_> = imported.workloads.iter().map(|each| (each.kind, each.replicas, each.autoscaler_max)).collect();
    assert_eq!(found, [(Kind::Deployment, 2, Some(9)), (Kind::DaemonSet, 1, None), (Kind::Other, 1, None)]);
    let skipped: Vec<_> = imported.summary.skipped.iter().map(ToString::to_string).collect();
    assert_eq!(skipped, ["1 ConfigMap", "1 Service", "1 passage of other text"]);
}

#[test]
fn classes_in_the_manifests_apply() {
    let pod = pod_with("priorityClassName: high\n  runtimeClassName: kata\n  containers: [{name: app}]");
    let classes = "---\nkind: PriorityClass\nmetadata: {name: high}\nvalue: 900\n\
                   ---\nkind: RuntimeClass\nmetadata: {name: kata}\noverhead: {podFixed: {cpu: 250m}}\n";
    let workload = &workloads(&(pod + classes))[0];
    assert_eq!((workload.template.priority, workload.footprint.request(CPU)), (Some(900), 250));
}

#[test]
fn anchors_and_merge_keys_resolve() {
    let spec = "containers:\n  - &base {name: a, resources: {requests: &small {cpu: 1, memory: 1Gi}}}\n  \
                - {<<: *base, name: b}\n  - resources: {requests: {cpu: 3, <<: [*small]}}";
    let footprint = workloads(&pod_with(spec)).remove(0).footprint;
    // To kubectl, a merge replaces the keys that stand before it.
    assert_eq!((footprint.request(CPU), footprint.request(MEMORY)), (3000, 3 * GIB));
    assert_eq!(footprint.containers[1].name, "b");
}

#[test]
fn claims_are_read_and_what_is_not_modelled_is_flagged() {
    let spec = "containers: [{name: a}]\n  schedulerName: volcano\n  resourceClaims: [{name: gpu, resourceClaimName: one}]\n  \
                volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {}}}]";
    let pod = workloads(&pod_with(spec)).remove(0);
    assert_eq!(pod.template.unmodelled, ["a custom scheduler"]);
    assert!(
        matches!(&pod.claims[..], [Claim::EphemeralVolume(_), Claim::Devices(name)] if name == "one"),
        "{:?}",
        pod.claims
    );
    let stateful = controller("StatefulSet", "volumeClaimTemplates: [{metadata: {name: data}}],");
    assert!(matches!(&workloads(&stateful)[0].claims[..], [Claim::VolumeTemplate(claim)] if claim.name == "data"));
}

#[test]
fn slips_that_would_shrink_the_question_are_errors() {
    for (spec, cause) in [
        ("containers: [{resources: {request: {cpu: 1}}}]", "\"request\" is not one of requests, limits"),
        ("containers: [{resources: null, requests: {cpu: 1}}]", "\"requests\" belongs under \"resources\""),
        ("containers: [{resources: [{requests: {cpu: 1}}]}]", "\"resources\" must be a map, not a list"),
        ("containers: [{resources: {requests: {memory: 1GB}}}]", "memory: \"1GB\" is not a quantity"),
        ("containers: [{resources: {requests: {cpu: -1}}}]", "is negative"),
        ("containers: [{resources: {requests: {cpu: {{ .Values.cpu }} }}}]", "helm template"),
        ("containers: {name: app}", "\"containers\" must be a list"),
    ] {
        let error = workload_error(&pod_with(spec));
        assert_contains(&error, "paste, line 4: ");
        assert_contains(&error, cause);
    }
    assert_contains(workload_error(&pod_with("nodeName: n1")), "Pod \"web\" could not be read: it has no containers");
    assert_contains(workload_error(&controller("Deployment", "replicas: -1,")), "must be a whole number");
    assert_contains(workload_error("kind: Service\n"), "no workload was found, only 1 Service");
    let list = list(&[pod("a", "1"), pod("b", "1")]);
    assert_contains(workload_error(&list[..list.len() - 200]), "cut short");
}

#[test]
fn the_manuals_pod_asks_for_what_the_manual_says() {
    let manual = std::fs::read_to_string(repository("docs/inputs.md")).unwrap();
    assert_contains(&manual, nodefit_import::SNAPSHOT_COMMAND);
    let example = manual.split_once("```yaml").unwrap().1.split_once("```").unwrap().0;
    assert_eq!(workloads(example)[0].effective_requests(), nodefit_core::Resources::cpu_memory(500, GIB));
}
