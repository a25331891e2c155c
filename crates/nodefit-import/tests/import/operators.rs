//! Operators' resources as the pods that they make.

use nodefit_core::{CPU, MEMORY, MIB};

use crate::support::{assert_contains, workload_error, workloads};

const SIZE: &str = "{requests: {cpu: 2, memory: 4Gi}}";

/// In `spec`, `SIZE` stands for 2 CPU and 4Gi, and `POD` for a template of that size.
fn resource(kind: &str, spec: &str) -> String {
    let (group, kind) = kind.split_once('/').unwrap();
    let spec = spec.replace("POD", "{spec: {containers: [{name: main, resources: SIZE}]}}").replace("SIZE", SIZE);
    format!(
        "---\napiVersion: {group}/v1\nkind: {kind}\nmetadata: {{name: x, labels: {{strimzi.io/cluster: x}}}}\nspec: {spec}\n"
    )
}

/// Each group's replicas, millicores and MiB.
fn pods(manifests: &str) -> Vec<(u32, i64, i64)> {
    let mut found = Vec::new();
    for workload in workloads(manifests) {
        assert!(!workload.is_unsized(), "{manifests}");
        let requests = workload.effective_requests();
        found.push((workload.replicas, requests.amount(CPU), requests.amount(MEMORY) / MIB));
    }
    found
}

#[test]
fn each_known_kind_gives_its_pods() {
    let whole = |replicas| (replicas, 2000, 4096);
    #[rustfmt::skip]
    let cases: [(&str, &str, &[_]); 17] = [
        ("argoproj.io/Rollout", "{replicas: 3, template: POD}", &[whole(3)]),
        ("apps.openshift.io/DeploymentConfig", "{replicas: 3, template: POD}", &[whole(3)]),
        ("serving.knative.dev/Service", "{template: {metadata: {annotations: {autoscaling.knative.dev/min-scale: '3'}}, spec: {containers: [{resources: SIZE}]}}}", &[(3, 2025, 4096)]),
        ("monitoring.coreos.com/Prometheus", "{replicas: 2, shards: 3, resources: SIZE}", &[(6, 2010, 4146)]),
        ("monitoring.coreos.com/Alertmanager", "{replicas: 3}", &[(3, 10, 250)]),
        ("postgresql.cnpg.io/Cluster", "{instances: 3, resources: SIZE, storage: {size: 1Gi}}", &[whole(3)]),
        ("kafka.strimzi.io/Kafka", "{kafka: {replicas: 3, resources: SIZE}, zookeeper: {replicas: 5, resources: SIZE}}", &[whole(3), whole(5)]),
        ("kafka.strimzi.io/KafkaConnect", "{resources: SIZE}", &[whole(3)]),
        ("elasticsearch.k8s.elastic.co/Elasticsearch", "{nodeSets: [{name: a, count: 3}, {name: b, count: 2, podTemplate: {spec: {containers: [{name: elasticsearch, resources: SIZE}]}}}]}", &[(3, 100, 2048), whole(2)]),
        ("ray.io/RayCluster", "{headGroupSpec: {template: POD}, workerGroupSpecs: [{groupName: a, replicas: 1, minReplicas: 2, numOfHosts: 2, template: POD}]}", &[whole(1), whole(4)]),
        ("ray.io/RayJob", "{rayClusterSpec: {headGroupSpec: {template: POD}}}", &[whole(1), (1, 500, 200)]),
        ("jobset.x-k8s.io/JobSet", "{replicatedJobs: [{name: a, replicas: 2, template: {spec: {parallelism: 4, template: POD}}}]}", &[whole(8)]),
        ("leaderworkerset.x-k8s.io/LeaderWorkerSet", "{replicas: 2, leaderWorkerTemplate: {size: 4, workerTemplate: POD}}", &[whole(2), whole(6)]),
        ("kubeflow.org/PyTorchJob", "{pytorchReplicaSpecs: {Master: {template: POD}, Worker: {replicas: 7, template: POD}}}", &[whole(1), whole(7)]),
        ("batch.volcano.sh/Job", "{minAvailable: 1, tasks: [{name: a, replicas: 5, template: POD}]}", &[whole(5)]),
        // The overhead is a tenth of the heap, and at least 384Mi.
        ("sparkoperator.k8s.io/SparkApplication", "{type: Scala, driver: {cores: 1, memory: 512m}, executor: {instances: 4, cores: 2, memory: 10g}}", &[(1, 1000, 896), (4, 2000, 11_264)]),
        ("kafka.strimzi.io/KafkaNodePool", "{replicas: 3, resources: SIZE}", &[whole(3)]),
    ];
    for (kind, spec, expected) in cases {
        assert_eq!(pods(&resource(kind, spec)), expected, "{kind}");
    }
}

#[test]
fn a_machine_takes_its_memory_and_the_launchers() {
    let spec = "{template: {spec: {domain: {cpu: {cores: 4}, memory: {guest: 8Gi}, devices: {}}}}}";
    let [(replicas, cpu, mebibytes)] = pods(&resource("kubevirt.io/VirtualMachine", spec))[..] else {
        panic!("one pod")
    };
    assert_eq!((replicas, cpu), (1, 400));
    assert!((8192 + 200..8192 + 400).contains(&mebibytes), "{mebibytes}");
}

#[test]
fn a_node_pool_takes_its_size_from_its_cluster_and_a_cluster_alone_is_a_guess() {
    let cluster = resource("kafka.strimzi.io/Kafka", "{kafka: {resources: SIZE}}");
    assert_eq!(pods(&(resource("kafka.strimzi.io/KafkaNodePool", "{replicas: 5}") + &cluster)), [(5, 2000, 4096)]);
    assert!(workloads(&cluster)[0].is_unsized());
    let other_pool = resource("kafka.strimzi.io/KafkaNodePool", "{replicas: 5}").replace("cluster: x", "cluster: y");
    assert!(workloads(&(cluster + &other_pool))[0].is_unsized());
}

#[test]
fn a_test_hook_does_not_count_and_other_hooks_do() {
    let hook = |events: &str| {
        let pod = format!(
            "---\nkind: Pod\nmetadata: {{name: h, annotations: {{helm.sh/hook: '{events}'}}}}\nspec: {{containers: [{{name: a}}]}}\n"
        );
        pods(&(resource("postgresql.cnpg.io/Cluster", "{instances: 3, resources: SIZE}") + &pod)).len()
    };
    assert_eq!(["test", "test-success", "pre-install", "post-install,test"].map(hook), [1, 1, 2, 2]);
}

#[test]
fn a_kind_with_no_rule_is_a_guess_until_the_user_gives_one() {
    let cache = resource("example.com/Cache", "{shards: 3, copies: 2, each: {resources: SIZE}}");
    assert_eq!(workloads(&cache)[0].unknown_kind.as_deref(), Some("Cache"));
    let rule = "---\napiVersion: nodefit/v1\nkind: WorkloadKinds\nkinds:\n- matches: [example.com/Cache]\n  pods:\n  \
                - {replicas: $spec.shards, times: [$spec.copies], pod: [containers: [{name: a, resources: $spec.each.resources}]]}\n";
    assert_eq!(pods(&format!("{cache}{rule}")), [(6, 2000, 4096)]);
    assert_contains(workload_error(&format!("{}{cache}", rule.replace("times", "tims"))), "tims");
    assert_contains(workload_error(&resource("example.com/Route", "{host: a}")), "no workload was found");
}

#[test]
fn a_misspelt_key_is_an_error_in_any_kind() {
    for (kind, key) in [
        ("apps/Deployment", "replica"),
        ("argoproj.io/Rollout", "replicaCount"),
        ("postgresql.cnpg.io/Cluster", "instance"),
    ] {
        assert_contains(
            workload_error(&resource(kind, &format!("{{{key}: 9, template: POD}}"))),
            &format!("\"{key}\""),
        );
    }
}
