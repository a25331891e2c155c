//! What pods use: `kubectl top pods`, the metrics API, VerticalPodAutoscalers and KRR's exports.

use nodefit_core::{MIB, Recommender};
use nodefit_import::Imported;
use serde_json::json;

use crate::support::{assert_contains, list, merged, node, pod, snapshot_error};

fn cluster() -> String {
    list(&[node("n1"), pod("web-1", "1")])
}

#[track_caller]
fn with_cluster(text: &str) -> Imported {
    merged(&[&cluster(), text])
}

/// As `namespace/pod/container millicores MiB`.
fn readings(imported: &Imported) -> Vec<String> {
    let readings = imported.snapshot.facts().objects.pod_readings.iter();
    readings.map(|it| format!("{}/{}/{} {} {}", it.namespace, it.pod, it.container, it.cpu, it.memory / MIB)).collect()
}

/// The same for each workload's container, with `?` for no figure.
#[track_caller]
fn recommendations(text: &str, by: Recommender) -> Vec<String> {
    let shown = |amount: Option<i64>, unit| amount.map_or("?".into(), |amount| format!("{}", amount / unit));
    let mut all = Vec::new();
    for it in &with_cluster(text).snapshot.facts().objects.recommendations {
        assert_eq!(it.by, by);
        let (cpu, memory) = (shown(it.cpu, 1), shown(it.memory, MIB));
        all.push(format!("{}/{}/{} {cpu} {memory}", it.namespace, it.workload, it.container));
    }
    all
}

#[test]
fn top_pods_is_read_with_or_without_namespaces_containers_and_sums() {
    for (text, reading) in [
        ("NAME    CPU(cores)   MEMORY(bytes)\nweb-1   12m          300Mi\n", "/web-1/ 12 300"),
        ("NAMESPACE NAME CPU(cores) MEMORY(bytes)\r\ndefault web-1 12m 300Mi\r\n", "default/web-1/ 12 300"),
        ("POD NAME CPU(cores) MEMORY(bytes)\nweb-1 app 12m 300Mi\n", "/web-1/app 12 300"),
        (
            "NAMESPACE POD NAME CPU(cores) MEMORY(bytes)\ndefault web-1 app 12m 300Mi\n  ________ ________\n  12m 300Mi\n",
            "default/web-1/app 12 300",
        ),
    ] {
        for imported in [with_cluster(text), merged(&[text, &cluster()])] {
            assert_eq!(readings(&imported), [reading], "{text}");
            assert!(imported.warnings.iter().all(|warning| warning.code != "unreadable-reading"), "{text}");
        }
    }
}

#[test]
fn a_row_of_top_pods_that_is_cut_short_is_left_out_with_a_warning() {
    let imported = with_cluster("NAME CPU(cores) MEMORY(bytes)\nweb-1 12m 300Mi\nweb-2 15m 30");
    assert_eq!(readings(&imported), ["/web-1/ 12 300"]);
    assert!(imported.warnings.iter().any(|warning| warning.code == "unreadable-reading"));
}

#[test]
fn the_metrics_api_gives_a_reading_for_each_container() {
    let metrics = |usage| {
        let containers =
            json!([{"name": "app", "usage": usage}, {"name": "log", "usage": {"cpu": "0", "memory": "8Mi"}}]);
        let item =
            json!({"metadata": {"name": "web-1", "namespace": "shop"}, "window": "15s", "containers": containers});
        json!({"kind": "PodMetricsList", "apiVersion": "metrics.k8s.io/v1beta1", "items": [item]}).to_string()
    };
    let imported = with_cluster(&metrics(json!({"cpu": "11200345n", "memory": "307200Ki"})));
    assert_eq!(readings(&imported), ["shop/web-1/app 12 300", "shop/web-1/log 0 8"]);
    assert_eq!(imported.snapshot.pods().len(), 1);
    assert_contains(snapshot_error(metrics(json!({"cpu": "1m"}))), "needs both cpu and memory");
}

#[test]
fn a_vertical_autoscaler_recommends_its_target_or_the_uncapped_one_if_that_is_higher() {
    let text = "\
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web-vpa, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
status:
  recommendation:
    containerRecommendations:
    - containerName: app
      lowerBound: {cpu: 10m, memory: 100Mi}
      target: {cpu: 100m, memory: 256Mi}
      uncappedTarget: {cpu: 25m, memory: \"419430400\"}
      upperBound: {cpu: \"2\", memory: 4Gi}
    - containerName: log
      target: {cpu: 15m}
";
    let read = recommendations(text, Recommender::VerticalPodAutoscaler);
    assert_eq!(read, ["shop/web/app 100 400", "shop/web/log 15 ?"]);
}

#[test]
fn each_of_krrs_exports_gives_the_same_recommendations() {
    let scan = |container, cpu, memory| {
        let requests = json!({"cpu": {"value": cpu, "severity": "OK"}, "memory": {"value": memory, "severity": "OK"}});
        let object = json!({"namespace": "shop", "name": "web", "kind": "Deployment", "container": container});
        json!({"object": object, "recommended": {"requests": requests}})
    };
    let scans = [scan("app", json!(0.25), json!(419_430_400.0)), scan("log", json!("?"), json!(104_857_600))];
    let json = json!({"scans": scans, "score": 80, "strategy": {"name": "simple"}}).to_string();
    let csv = "\
Namespace,Name,Pods,Old Pods,Type,Container,Severity,CPU Diff,CPU Requests,CPU Limits,Memory Diff,Memory Requests,Memory Limits
shop,web,2,0,Deployment,app,WARNING,-1500m,(-750m) 1.0 -> 250m,unset,-1248Mi,(-624Mi) 1Gi -> 400Mi,1Gi -> 400Mi
,,,,,log,UNKNOWN,,unset -> ?,unset,+200Mi,(+100Mi) unset -> 100Mi,unset -> 100Mi
";
    let raw = "\
Namespace,Name,Pods,Old Pods,Type,Container,Severity,CPU Requests Current,CPU Requests Recommended,\
Memory Requests Current,Memory Requests Recommended,Memory Limits Current
shop,web,2,0,Deployment,app,WARNING,1.0,0.25,1073741824.0,419430400.0,unset
shop,web,2,0,Deployment,log,UNKNOWN,unset,?,unset,104857600.0,unset
";
    for text in [&json, csv, raw] {
        assert_eq!(recommendations(text, Recommender::Krr), ["shop/web/app 250 400", "shop/web/log ? 100"], "{text}");
    }
    assert_contains(snapshot_error(&raw[..raw.len() - 12]), "cut short");
}

#[test]
fn krrs_table_for_the_terminal_is_refused_with_the_flag_to_use() {
    let table = "┃ Number ┃ Namespace ┃ Name ┃ Pods ┃ Old Pods ┃ Type ┃\n│ 1. │ shop │ we… │ 2 │ 0 │ Deplo… │\n";
    assert_contains(snapshot_error(table), "--formatter json");
}
