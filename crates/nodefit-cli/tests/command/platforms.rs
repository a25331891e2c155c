//! The flags and the command that Nomad, CubeSandbox and tables bring.

use serde_json::json;

use crate::support::{Desk, has_warning};

const CUBE: &str = "tests/samples/cubesandbox/cubeopscli-node-list.json tests/samples/cubesandbox/cubemaster-conf.yaml";

#[test]
fn cpu_is_in_mhz_on_nomad() {
    let case = "tests/recordings/nomad/reserved-cpu-exact";
    let check = |cpu| Desk::new().json(&format!("check {case}/nodes.json.gz {case}/allocations.json.gz --cpu {cpu}"));
    let ((fits, report), (refused, _)) = (check(3500), check(3501));
    assert_eq!((fits, refused, &report["nodes"][0]["allocatable"]["cpu"]), (0, 2, &json!(3500)));
}

#[test]
fn ratio_at_chooses_the_design() {
    let most = |flag| Desk::new().json(&format!("check {CUBE} --cpu 2 --memory 2Gi {flag}")).1["max_replicas"].clone();
    assert_eq!(["", "--ratio-at none", "--ratio-at scheduler"].map(most), [27, 27, 152].map(|count| json!(count)));
}

#[test]
fn an_upgrade_fails_when_the_workload_would_stop_fitting() {
    let desk = Desk::new();
    let (code, report) = desk.json(&format!("upgrade {CUBE} --cpu 2 --memory 2Gi --replicas 100"));
    assert_eq!(
        (code, &report["verdict"]["before"], &report["total"]["after"]["replicas"]),
        (2, &json!("fits"), &json!(27))
    );
    assert_eq!(report["nodes"][1]["limits"], json!({"mcpu_limit": 72000, "mem_limit": "96Gi", "mvm_limit": 96}));

    let mixed = desk.run(&format!("upgrade {CUBE} --to node --first nodes --upgraded-nodes 2"));
    assert_eq!(mixed.code, 0);
    assert!(mixed.stdout.contains("72 → 216 → 72") && mixed.stdout.contains("x9 CPU"), "{}", mixed.stdout);
    desk.assert_fails("upgrade cluster.json", "CubeSandbox");
}

#[test]
fn a_preset_is_a_what_if_with_a_note() {
    let report = Desk::new().check("--cpu 1 --memory 1Gi --preset kubevirt");
    let node = &report["nodes"][0];
    assert_eq!(node["schedulable"]["cpu"].as_i64(), node["allocatable"]["cpu"].as_i64().map(|cpu| cpu * 10));
    assert!(has_warning(&report, "preset") && has_warning(&report, "ratio-what-if"));
}

#[test]
fn an_error_about_a_column_gives_the_flag_that_settles_it() {
    let desk = Desk::new();
    desk.write("nodes.csv", "name,cpu,RAM\na,8,32\n");
    desk.write("asks.csv", "name,replicas,cpu,Mem\napi,1,1,4096\n");
    desk.assert_fails("check nodes.csv --cpu 1", "--column 'RAM=memory GiB'");
    desk.assert_fails("check nodes.csv --cpu 1 --column RAM=lots", "not a meaning");
    let flags = "--column 'RAM=memory GiB' --column 'mem=memory MiB' --empty";
    assert_eq!(desk.json(&format!("check nodes.csv --workload asks.csv {flags}")).1["max_replicas"], 8);
}
