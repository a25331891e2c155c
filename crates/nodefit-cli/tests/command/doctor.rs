use serde_json::json;

use crate::support::Desk;

#[test]
fn each_headline_has_its_exit_code() {
    let desk = Desk::new();
    let cluster = desk.read("cluster.json");
    let crashing =
        r#""phase": "Running", "containerStatuses": [{"state": {"waiting": {"reason": "CrashLoopBackOff"}}}]"#;
    desk.write("crashing.json", cluster.replacen(r#""phase": "Running""#, crashing, 1));
    desk.write("later.json", cluster.replacen("09:00:00Z", "10:00:00Z", 1));
    desk.write("node.yaml", "kind: Node\nmetadata: {name: a}\nstatus:\n  allocatable: {cpu: 4, memory: 16Gi, pods: 110}\n  conditions: [{type: Ready, status: 'True'}]\n");
    for (question, headline, code) in [
        ("crashing.json", "pod-failure", 2),
        ("crashing.json --namespace shop --namespace analytics", "ready", 0),
        ("cluster.json --memory 26Gi", "over-committed", 2),
        ("later.json --memory 20Gi --replicas 2", "waiting-for-job", 0),
        ("later.json", "stuck-pending", 2),
        ("cluster.json --gpu 1", "too-large", 2),
        ("cluster.json --gpu 1 --gpu-fallback", "ready", 0),
        ("cluster.json --selector disk=ssd", "blocked", 2),
        ("node.yaml", "unverified", 0),
    ] {
        let (found, report) = desk.json(&format!("doctor {question}"));
        assert_eq!((report["headline"].as_str().unwrap(), found), (headline, code), "{question}");
        assert_eq!(desk.run(&format!("doctor {question} --strict")).code, if headline == "ready" { 0 } else { 2 });
    }
}

#[test]
fn one_request_changes_the_default_envelope_and_keeps_the_rest() {
    let envelope = |flags: &str| Desk::new().json(&format!("doctor cluster.json {flags}")).1["envelope"].clone();
    assert_eq!([&envelope("--memory 1Gi")["cpu"], &envelope("--cpu 1")["memory"]], [2000, 8_i64 << 30]);
}

#[test]
fn the_margin_changes_only_what_is_recommended() {
    let (code, report) = Desk::new().json("doctor cluster.json --memory 23Gi --margin cpu=1,memory=3Gi");
    assert_eq!((code, &report["nodes"][2]["recommended"]), (0, &json!({"cpu": 4000, "memory": 20_i64 << 30})));
}

#[test]
fn csv_has_the_findings() {
    let csv = Desk::new().run("doctor cluster.json --memory 26Gi --output csv").stdout;
    assert!(csv.starts_with("severity,code,message,pods\nfail,capacity,"), "{csv}");
}
