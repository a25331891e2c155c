//! `check`'s public contract. The example's nodes have 2.5, 3.5 and 5.5 CPU free, and 7Gi, 11Gi and 23Gi.

use serde_json::{Value, json};

use crate::support::{Desk, has_warning};

const GIB: i64 = 1 << 30;
const NODE: &str = "kind: Node\nmetadata: {name: a}\nstatus: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}\n";

#[test]
fn each_verdict_has_its_exit_code() {
    let desk = Desk::new();
    desk.write("node.yaml", NODE);
    for (question, verdict, code) in [
        ("cluster.json --cpu 1 --memory 1Gi", "fits", 0),
        ("cluster.json --memory 20Gi --replicas 2 --priority 10", "fits-with-preemption", 0),
        ("cluster.json --memory 20Gi --replicas 2", "waits-for-jobs", 0),
        ("node.yaml --cpu 1", "unverified", 0),
        ("cluster.json --memory 26Gi", "over-committed", 2),
        ("cluster.json --memory 31Gi", "too-large", 2),
        ("cluster.json --cpu 1 --selector disk=ssd", "blocked", 2),
    ] {
        let (found, report) = desk.json(&format!("check {question}"));
        assert_eq!((report["verdict"].as_str().unwrap(), found), (verdict, code), "{question}");
        assert_eq!(desk.run(&format!("check {question} --strict")).code, if verdict == "fits" { 0 } else { 2 });
    }
}

#[test]
fn json_has_the_contracts_fields() {
    let report = Desk::new().check("--workload deployment.yaml --replicas 1");
    for (field, value) in [
        ("version", json!(1)),
        ("verdict_today", json!("fits")),
        ("max_replicas", json!(8)),
        ("feasible_nodes", json!(["worker-1", "worker-2", "worker-3"])),
        ("scheduler_message", Value::Null),
        ("preemption", Value::Null),
        ("ceiling", json!({"cpu": 5500, "memory": 23 * GIB})),
        ("container_ceiling", json!({"cpu": 5400, "memory": 23 * GIB - (128 << 20)})),
        ("warnings", json!([])),
    ] {
        assert_eq!(report.get(field), Some(&value), "{field}");
    }
    let node = &report["nodes"][0];
    assert_eq!((&node["name"], &node["replicas"], &node["reasons"]), (&json!("worker-1"), &json!(1), &json!([])));
    let cpu = ["allocatable", "schedulable", "requested", "free"].map(|stage| node[stage]["cpu"].as_i64().unwrap());
    assert_eq!(cpu, [7800, 7800, 5300, 2500]);
}

#[test]
fn a_refusal_names_the_amounts_and_the_schedulers_message() {
    let report = Desk::new().check("--cpu 1 --memory 26Gi");
    assert_eq!(report["scheduler_message"], "0/3 nodes are available: 3 Insufficient memory.");
    let reason = &report["nodes"][2]["reasons"][0];
    assert_eq!([&reason["code"], &reason["resource"]], ["over-committed", "memory"]);
    assert_eq!([&reason["needed"], &reason["available"]], [26 * GIB, 23 * GIB]);
}

#[test]
fn without_pods_usage_is_unknown_until_the_nodes_are_said_to_be_empty() {
    let desk = Desk::new();
    desk.write("node.yaml", NODE);
    let (_, unknown) = desk.json("check node.yaml --cpu 1");
    assert_eq!([&unknown["max_replicas"], &unknown["ceiling"]["cpu"], &unknown["nodes"][0]["free"]], [&Value::Null; 3]);
    assert_eq!(desk.json("check node.yaml --cpu 1 --empty").1["max_replicas"], 4);
}

#[test]
fn standard_input_is_a_snapshot_or_a_workload() {
    let desk = Desk::new();
    let from_files = desk.run("check cluster.json --workload deployment.yaml").stdout;
    assert_eq!(desk.pipe(&desk.read("cluster.json"), "check - --workload deployment.yaml").stdout, from_files);
    assert_eq!(desk.pipe(&desk.read("deployment.yaml"), "check cluster.json --workload -").stdout, from_files);
    assert_eq!(desk.run("check cluster.json cluster.json --workload deployment.yaml").stdout, from_files);
}

#[test]
fn flags_override_a_manifests_requests_and_count() {
    let workload = &Desk::new().check("--workload deployment.yaml --cpu 2 --replicas 2")["workloads"][0];
    assert_eq!([&workload["requests"]["cpu"], &workload["requests"]["memory"]], [2000, 4 * GIB + (128 << 20)]);
    assert_eq!(workload["asked"], 2);
}

#[test]
fn of_several_workloads_flags_change_the_focused_one() {
    let desk = Desk::new();
    desk.write(
        "other.yaml",
        desk.read("deployment.yaml").replace("checkout", "basket") + "---\nkind: Service\napiVersion: v1\n",
    );
    let asked = |report: &Value| [0, 1].map(|at| report["workloads"][at]["asked"].as_u64().unwrap());
    let unfocused = desk.check("--workload deployment.yaml --workload other.yaml --replicas 1");
    assert_eq!(asked(&unfocused), [1, 3]);
    assert!(has_warning(&unfocused, "one-workload-changed") && has_warning(&unfocused, "skipped-objects"));
    assert_eq!(asked(&desk.check("-f deployment.yaml -f other.yaml --replicas 1 --focus basket --growth 2")), [6, 2]);
    desk.assert_fails("check cluster.json -f deployment.yaml --focus nope", "there are: checkout");
}

#[test]
fn a_ratio_is_shown_beside_todays_verdict() {
    let report = Desk::new().check("--memory 26Gi --memory-ratio 1.5 --cpu-ratio 1.15");
    assert_eq!([&report["verdict"], &report["verdict_today"]], ["fits", "over-committed"]);
    assert_eq!(report["nodes"][0]["schedulable"]["cpu"], 8970);
    assert_eq!(Desk::new().check("--cpu 1 --reserved cpu=1")["nodes"][0]["allocatable"]["cpu"], 7000);
}

#[test]
fn priorities_evict_unless_protected() {
    let desk = Desk::new();
    let question = "--memory 20Gi --replicas 2 --priority-class high";
    assert_eq!(desk.check(question)["preemption"]["victims"], json!(["analytics/report-q6n8j"]));
    assert_eq!(desk.check(&format!("{question} --protect-namespace analytics"))["verdict"], "waits-for-jobs");
    assert_eq!(desk.check("--memory 26Gi --priority 5000 --protect-class high")["verdict"], "over-committed");
    assert_eq!(desk.check("--cpu 1 --priority -5")["workloads"][0]["priority"], -5);
}

#[test]
fn placement_flags_become_rules() {
    let desk = Desk::new();
    let most = |flags: &str| desk.check(&format!("--cpu 1 {flags}"))["max_replicas"].as_u64().unwrap();
    assert_eq!(most(""), 10);
    assert_eq!(most("--selector topology.kubernetes.io/zone=zone-a,kubernetes.io/hostname=worker-2"), 3);
    assert_eq!(most("--keep-apart topology.kubernetes.io/zone"), 2);
    assert_eq!(most("--spread kubernetes.io/hostname"), 8);
    assert_eq!(most("--uniform-by topology.kubernetes.io/zone"), 5);
    assert_eq!(most("--cordon worker-3"), 5);
    assert_eq!(most("--cordon worker-3 --tolerate node.kubernetes.io/unschedulable:NoSchedule"), 10);
    assert_eq!(most("--cordon worker-3 --tolerate all"), 10);
    assert_eq!(most("--resource licences=2 --pool licences=3/10"), 3);
}

#[test]
fn parallel_jobs_have_flags() {
    let desk = Desk::new();
    let placed = |flags: &str| desk.check(flags)["workloads"][0]["placed"].as_u64().unwrap();
    assert_eq!(placed("--cpu 1 --replicas 4 --max-tasks 64"), 10);
    assert_eq!(placed("--cpu 1 --replicas 3 --max-tasks 64 --tasks-per-node 3") / 3, 2);
    assert_eq!(placed("--cpu 1 --replicas 30 --gang"), 0);
    assert_eq!(desk.check("--cpu 16 --alternative cpu=4")["workloads"][0]["requests"]["cpu"], 4000);
}

#[test]
fn armada_reads_its_config_beside_the_snapshot() {
    let [snapshot, config, job] =
        ["snapshot.json", "scheduler-config.yaml", "gang-job.yaml"].map(|file| format!("tests/samples/armada/{file}"));
    let verdict =
        |pool: &str| Desk::new().json(&format!("check {snapshot} {config} -f {job} {pool}")).1["verdict"].clone();
    assert_eq!(verdict("--pool solver-licences=0"), "fits-with-preemption");
    assert_eq!(verdict(""), "unverified");
}

#[test]
fn text_shows_fifty_nodes_and_csv_has_them_all() {
    let desk = Desk::new();
    let nodes: Vec<_> = (0..60).map(|at| NODE.replace("name: a", &format!("name: host{at:02}"))).collect();
    desk.write("nodes.yaml", nodes.join("---\n"));
    for question in ["--cpu 5", "--cpu 1"] {
        let text = desk.run(&format!("check nodes.yaml --empty {question}")).stdout;
        assert!(text.contains("host49") && !text.contains("host50") && text.contains("10 nodes omitted"), "{text}");
    }
    let csv = desk.run("check nodes.yaml --empty --cpu 1 --output csv").stdout;
    assert_eq!(csv.lines().count(), 61);
    assert!(csv.lines().nth(1).unwrap().starts_with("host00,,,true,4,1,,"), "{csv}");
}

#[test]
fn names_stay_text_in_every_format() {
    let desk = Desk::new();
    desk.write("odd.json", desk.read("cluster.json").replace("worker-1", r"=1|<b>\u001b[2J\u009b"));
    let output = |format: &str| desk.run(&format!("check odd.json --memory 26Gi --output {format}")).stdout;
    for format in ["text", "markdown", "csv", "json"] {
        assert!(output(format).chars().all(|it| it == '\n' || !it.is_control()), "{format}");
    }
    assert!(output("markdown").contains(r"=1\|&lt;b&gt;") && !output("markdown").contains("<b>"));
    assert!(output("csv").contains("\n'=1|<b>"));
    assert_eq!(desk.json("check odd.json --cpu 1").1["nodes"][0]["name"], "=1|<b>\u{1b}[2J\u{9b}");
}

#[test]
fn likely_slips_are_pointed_out() {
    assert!(has_warning(&Desk::new().check("--memory 8"), "tiny-memory"));
    assert!(has_warning(&Desk::new().check("--cpu 1 --ratio-at both"), "flag-ignored"));
}
