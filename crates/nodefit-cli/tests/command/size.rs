use serde_json::json;

use crate::support::{Desk, has_warning};

const WEBSERVICE: &str = "size --cpu 4 --memory 5G --replicas 9";
const MIMIR: &str = "--calculator examples/mimir/calculator.yaml";

#[test]
fn the_contracts_fields_include_spare_nodes() {
    let (code, report) = Desk::new().json(&format!("{WEBSERVICE} --node cpu=8,memory=29Gi,pods=58 --spare-nodes 2"));
    let option = &report["options"][0];
    assert_eq!((code, &option["instance"]), (0, &json!("custom")));
    assert_eq!(option["allocatable"], json!({"cpu": 8000, "memory": 29_i64 << 30, "pods": 58}));
    assert_eq!([&option["minimum_nodes"], &option["lower_bound"], &option["recommended_nodes"]], [7; 3]);
}

#[test]
fn named_types_come_best_first_and_daemonsets_replace_the_usual_ones() {
    let desk = Desk::new();
    let two = format!("{WEBSERVICE} --provider eks --instance c5.2xlarge --instance c5.4xlarge");
    let options = desk.json(&two).1["options"].take();
    assert_eq!([&options[0]["instance"], &options[1]["instance"]], ["c5.4xlarge", "c5.2xlarge"]);
    assert_eq!([&options[0]["allocatable"]["cpu"], &options[0]["ledger"][0]["room"]], [15_890, 15_695]);
    let ledger =
        &desk.json(&format!("{two} --daemonset cpu=100m --daemonset cpu=50m,memory=1Gi")).1["options"][0]["ledger"];
    assert_eq!([&ledger[0]["daemonsets"], &ledger[1]["daemonsets"], &ledger[2]["daemonsets"]], [150, 1 << 30, 2]);
    assert_eq!(desk.json(&format!("{two} --price c5.2xlarge:0.01")).1["options"][0]["instance"], "c5.2xlarge");
}

#[test]
fn a_docs_build_fails_once_a_published_size_no_longer_fits() {
    let desk = Desk::new();
    let published = |flags: &str| desk.run(&format!("size {MIMIR} --planned-nodes 5 {flags}"));
    assert_eq!(published("--instance m5.xlarge").code, 0);
    let grown = published("--instance m5.xlarge --input series=1,100,000");
    assert_eq!(
        (grown.code, grown.stdout.lines().next()),
        (2, Some("The planned count of 5 is too few. Buy 8 × m5.xlarge."))
    );
    let on_gke = published("--provider gke --instance n2-standard-4");
    assert!(on_gke.code == 2 && on_gke.stdout.contains("ingester misses by 34m CPU"), "{}", on_gke.stdout);
    assert_eq!(desk.check(&format!("{MIMIR} --input series=50M"))["workloads"][0]["asked"], 147);
}

#[test]
fn names_stay_text_and_can_be_hidden() {
    let desk = Desk::new();
    let flags = "size --workload deployment.yaml --node cpu=8,memory=32Gi";
    let name = desk.json(flags).1["workloads"][0]["name"].as_str().unwrap().to_owned();
    assert!(!desk.run(&format!("{flags} --hide-names --output json")).stdout.contains(&name));
    let own = format!("{WEBSERVICE} --provider kubeadm --shape '=1+1|<b>:cpu=64,memory=256Gi' --instance '=1+1|<b>'");
    assert!(desk.run(&format!("{own} --output csv")).stdout.contains("'=1+1"));
    assert!(!desk.run(&format!("{own} --output markdown")).stdout.contains("|<b>"));
    assert!(has_warning(&desk.json(&own).1, "daemonsets-unknown"));
}

#[test]
fn bad_usage_is_named() {
    let desk = Desk::new();
    for (flags, words) in [
        ("", "say which nodes to buy"),
        ("--provider eks --node cpu=8,memory=8Gi", "cannot be used with"),
        ("--node cpu=8", "needs both cpu and memory"),
        ("--node cpu=8,memory=32", "add a unit"),
        ("--provider gke --instance m5.large", "GKE has no instance type \"m5.large\""),
        ("--provider eks --daemonset mem=1Gi", "\"mem\" is not a Kubernetes resource"),
        ("--provider eks --reservation gke-1.37", "is not one of EKS's"),
        ("--provider eks --utilisation 0", "from 1 to 100"),
        ("--provider eks --vcpus 7", "has 7 vCPUs"),
    ] {
        desk.assert_fails(&format!("{WEBSERVICE} {flags}"), words);
    }
    desk.assert_fails("size --provider eks", "there is nothing to size");
    desk.assert_fails(&format!("size {MIMIR} --input interval=0"), "input \"interval\": it must be from 5 to 120 s");
    desk.assert_fails("size --calculator deployment.yaml", "deployment.yaml");
}
