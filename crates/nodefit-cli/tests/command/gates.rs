//! Gates besides the scheduler's resource filter, on `tests/samples/gates`.

use serde_json::{Value, json};

use crate::support::{Desk, has_warning};

/// A desk with one case's files on it.
fn desk_with(case: &str) -> Desk {
    Desk::with(format!("tests/samples/gates/{case}"))
}

fn check(case: &str, arguments: &str) -> Value {
    desk_with(case).json(&format!("check {arguments}")).1
}

fn state<'a>(report: &'a Value, name: &str) -> &'a Value {
    &report["checks"].as_array().unwrap().iter().find(|check| check["name"] == name).unwrap()["state"]
}

const JSON: &str = "cluster.json -f workload.yaml";
const YAML: &str = "cluster.yaml -f workload.yaml";

#[test]
fn each_decided_case_has_its_verdict_count_gate_and_cause() {
    #[rustfmt::skip]
    let cases = [
        ("autoscaler-minimum", YAML, "too-large", 3, "nodes", "room for 3 of 5"),
        ("hpa-minimum", JSON, "too-large", 2, "nodes", "room for 2 of 3"),
        ("daemonset-host-network", JSON, "too-large", 1, "nodes", "room for 1 of 2"),
        ("job-controller-uid", JSON, "too-large", 1, "nodes", "topology spread"),
        ("gpu-mps", YAML, "too-large", 0, "nodes", "It has 1 for a replica that needs 4"),
        ("gpu-taint", YAML, "fits", 1, "nodes", "nvidia.com/gpu"),
        ("invalid-manifests", "cluster.json -f request-over-limit.yaml", "blocked", 0, "admission", "line 15, container c requests 2Gi"),
        ("invalid-manifests", "cluster.json -f gpu-without-limit.yaml", "blocked", 0, "admission", "with no limit"),
        ("invalid-manifests", "cluster.json -f half-gpu.yaml", "blocked", 0, "admission", "whole number"),
        ("invalid-manifests", "cluster.json -f pod-level-below-containers.yaml", "blocked", 0, "admission", "pod-level request of 1Gi"),
        ("invalid-manifests", "cluster.json -f unknown-priority-class.yaml", "blocked", 0, "admission", "no priority class named nope"),
        ("request-over-limit", YAML, "blocked", 0, "admission", "above its limit of 1"),
        ("limit-range", YAML, "too-large", 1, "nodes", "4 replicas of 1 CPU"),
        ("quota", YAML, "blocked", 1, "quota", "billing/team has 1 left of requests.cpu"),
        ("mesh-sidecar", YAML, "over-committed", 2, "nodes", "600m CPU and 384Mi"),
        ("namespace-node-selector", JSON, "too-large", 0, "nodes", "The closest, a,"),
        ("namespace-selector", YAML, "over-committed", 0, "nodes", "The closest, infra-1,"),
        ("node-name-cordoned", JSON, "fits", 40, "nodes", "room for 40"),
        ("node-name-preemption", JSON, "over-committed", 0, "nodes", "3Gi missing"),
        ("static-victim", "cluster.json --memory 8Gi --priority 100", "over-committed", 0, "nodes", "4Gi missing"),
        ("pod-os", "cluster.json -f windows.yaml", "blocked", 0, "nodes", "it runs linux, not windows"),
        ("pod-os", "mixed.json -f linux.yaml", "too-large", 0, "nodes", "The closest, lin,"),
        ("windows-node", YAML, "over-committed", 0, "nodes", "The closest, lin-1,"),
        ("pending-daemonset", "cluster.json --pending default/logs-mt4xx", "over-committed", 0, "nodes", "732Mi missing"),
        ("pending-daemonset-2", "cluster.yaml --pending mon/exporter-m7q4z", "over-committed", 0, "nodes", "50m missing"),
        ("volume-zone", "cluster.yaml --pending books/ledger-db-0", "over-committed", 0, "volumes", "volume is out of reach"),
        ("v1.35-gt-toleration", "cluster.json -f equal.yaml", "blocked", 0, "nodes", "sla=900"),
        ("v1.35-gt-toleration", "cluster.json -f lower.yaml --assume feature-gates", "fits", 80, "nodes", "room for 80"),
        ("v1.36-declared-features", JSON, "blocked", 0, "nodes", "RestartAllContainersOnContainerExits"),
        ("v1.36-dra-extended-resource", JSON, "fits", 1, "devices", "no room for another"),
        ("v1.36-pod-level-resize", "cluster.json --memory 8Gi", "over-committed", 0, "nodes", "It has 2Gi"),
        ("v1.37-pod-group", JSON, "too-large", 0, "nodes", "whole gang: rack"),
        ("v1.37-pod-group", "cluster.json -f min-count.yaml", "blocked", 0, "admission", "starts with 4 pods"),
        ("v1.37-resize-swap", "cluster.json --memory 8Gi", "fits", 1, "nodes", "no room for another"),
    ];
    for (case, arguments, verdict, most, gate, words) in cases {
        let report = check(case, arguments);
        let found = json!([report["verdict"], report["max_replicas"], report["stopped_by"]]);
        assert_eq!(found, json!([verdict, most, gate]), "{case}: {arguments}");
        let said = format!("{} {}", report["headline"], report["detail"]);
        assert!(said.contains(words), "{case}: {said}");
    }
}

#[test]
fn what_the_input_leaves_open_is_unverified_until_it_is_assumed() {
    for (case, arguments, open, assumption) in [
        ("gpu-auto-toleration", JSON, "admission", "extended-resource-toleration"),
        ("v1.35-gt-toleration", "cluster.json -f lower.yaml", "manifest", "feature-gates"),
    ] {
        let desk = desk_with(case);
        let (_, report) = desk.json(&format!("check {arguments}"));
        assert_eq!((&report["verdict"], state(&report, open)), (&json!("unverified"), &json!("unknown")), "{case}");
        assert!(desk.run(&format!("check {arguments}")).stdout.contains(&format!("--assume {assumption}")));

        let assumed = format!("check {arguments} --assume {assumption}");
        let (_, report) = desk.json(&format!("{assumed} --save saved.json"));
        assert_eq!((&report["verdict"], &report["assumptions"]), (&json!("fits"), &json!([assumption])), "{case}");
        assert!(desk.read("saved.json").contains(assumption));
        assert!(desk.run(&format!("{assumed} -o markdown")).stdout.contains("Assumed: "));
        assert!(desk.run(&format!("{assumed} -o csv")).stdout.contains(assumption));
    }
}

#[test]
fn a_pending_pods_own_message_is_shown_and_never_contradicted_silently() {
    let pending = "cluster.yaml --pending books/ledger-db-0";
    let report = check("pending-says-why", pending);
    assert_eq!(report["verdict"], "unverified");
    assert!(report["warnings"].to_string().contains("volume node affinity conflict"));
    assert_eq!(check("pending-says-why", &format!("{pending} --assume volumes"))["verdict"], "unverified");
    assert_eq!(check("pending-says-why", &format!("{pending} --assume volumes,stale-message"))["verdict"], "fits");
}

#[test]
fn a_daemonsets_pending_pod_is_not_told_to_leave_its_node() {
    let remedies = check("pending-daemonset", "cluster.json --pending default/logs-mt4xx")["remedies"].to_string();
    assert!(remedies.contains("Shrink") && !remedies.contains("node selector"), "{remedies}");
}

#[test]
fn the_quota_that_is_offered_is_the_least_that_fits() {
    let remedies = check("quota", YAML)["remedies"].to_string();
    assert!(remedies.contains("Raise the quota: requests.cpu in billing/team to 6"), "{remedies}");
    assert_eq!(check("quota", &format!("{YAML} --set-quota billing/team:requests.cpu=6"))["verdict"], "fits");
    assert_eq!(check("quota", &format!("{YAML} --set-quota billing/team:requests.cpu=5999m"))["verdict"], "blocked");
    let desk = desk_with("quota");
    desk.assert_fails(&format!("check {YAML} --set-quota team:requests.cpu=6"), "NAMESPACE/NAME");
    desk.assert_fails(&format!("check {YAML} --set-quota billing/team"), "KEY=QUANTITY");
}

#[test]
fn an_envelope_is_charged_to_the_namespace_that_is_named() {
    let report = check("quota", "cluster.yaml --cpu 1 --memory 1Gi -n billing");
    assert_eq!(json!([report["max_replicas"], report["ceiling_gates"]["cpu"]]), json!([1, "quota"]));
    assert_eq!(state(&check("quota", "cluster.yaml --cpu 1 --memory 1Gi"), "quota"), "not-in-input");
}

#[test]
fn a_request_or_a_ceiling_past_the_limit_raises_the_limit_and_says_so() {
    let desk = Desk::new();
    let container = "{name: app, resources: {requests: {cpu: 1, memory: 1Gi}, limits: {memory: 2Gi}}}";
    desk.write("pod.yaml", format!("kind: Pod\nmetadata: {{name: web}}\nspec: {{containers: [{container}]}}"));
    for flags in ["", "--memory 4Gi"] {
        let text = desk.run(&format!("check cluster.json -f pod.yaml {flags}")).stdout;
        assert!(text.contains("limits:\n      memory: 23Gi  # raised from 2Gi"), "{text}");
    }
    let report = desk.check("-f pod.yaml --memory 4Gi");
    assert!(report["verdict"] == "fits" && has_warning(&report, "limit-raised"), "{report}");
}
