//! Saving a question, asking it again, and comparing two.

use serde_json::json;

use crate::support::Desk;

const QUESTION: &str = "--workload deployment.yaml --cpu-ratio 1.15 --drain worker-3 --protect-namespace shop";

#[test]
fn a_saved_scenario_gives_the_same_report_with_or_without_its_cluster() {
    let desk = Desk::new();
    let report = desk.check(&format!("{QUESTION} --save question.json"));
    assert_eq!(desk.check("--scenario question.json"), report);
    desk.assert_fails("check --scenario question.json", "there is no cluster");
    desk.check(&format!("{QUESTION} --save whole.json --with-cluster"));
    assert_eq!(desk.json("check --scenario whole.json").1, report);
    assert!(!desk.read("whole.json").contains("registry.example.com"));
}

#[test]
fn flags_override_the_file_and_saving_over_it_keeps_its_cluster() {
    let desk = Desk::new();
    desk.check("--cpu 1 --memory 1Gi --cpu-ratio 2 --save saved.json --with-cluster");
    desk.json("check --scenario saved.json --cpu 2 --cpu-ratio 1 --save saved.json");
    assert_eq!(desk.json("check --scenario saved.json").1, desk.check("--cpu 2 --memory 1Gi --cpu-ratio 1"));
}

#[test]
fn a_file_of_the_first_format_still_opens() {
    let (_, report) = Desk::new().json("check --scenario crates/nodefit-cli/tests/fixtures/scenario-v1.json");
    assert_eq!([&report["verdict"], &report["max_replicas"]], [&json!("fits"), &json!(7)]);
}

#[test]
fn a_file_saved_another_way_gives_the_same_report() {
    let desk = Desk::new();
    let report = desk.check(&format!("{QUESTION} --save plain.json"));
    let text = format!("\u{feff}{}", desk.read("plain.json").replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        desk.write("other.json", bytes);
        assert_eq!(desk.check("--scenario other.json"), report);
    }
}

#[test]
fn a_damaged_or_newer_file_is_named_and_never_overwritten() {
    let desk = Desk::new();
    for (content, words) in [
        (r#"{"version": 99, "scenario": {"new": 1}}"#, "needs a newer nodefit"),
        (r#"{"scenario": {"new": 1}, "version": 99}"#, "needs a newer nodefit"),
        ("{\"version\": 1,\n\"scenario\": {\"workloads\": [{\"replica\": 2}]}}", "unknown field `replica`"),
        (r#"{"version": 1, "scenario": {"workl"#, "line 1"),
    ] {
        desk.write("bad.json", content);
        desk.assert_fails("check cluster.json --scenario bad.json", words);
        desk.assert_fails("check cluster.json --cpu 1 --save bad.json", "was not overwritten");
        assert_eq!(desk.read("bad.json"), content);
    }
    desk.assert_fails("check cluster.json --cpu 1 --save cluster.json", "was not overwritten");
}

#[test]
fn hidden_names_are_in_neither_the_report_nor_the_file() {
    let desk = Desk::new();
    let ran = desk.run(&format!(
        "check cluster.json {QUESTION} --ledger worker-2 --survive any --hide-names --save hidden.json --with-cluster"
    ));
    for name in ["worker", "shop", "checkout", "analytics", "zone-a", "proxy"] {
        assert!(!ran.stdout.contains(name) && !desk.read("hidden.json").contains(name), "{name}");
    }
    let (hidden, plain) = (desk.json("check --scenario hidden.json").1, desk.check(QUESTION));
    for field in ["verdict", "max_replicas", "ceiling"] {
        assert_eq!(hidden[field], plain[field]);
    }
    desk.assert_fails("check cluster.json --drain worker-9 --hide-names", "no node named \"...\"");
}

#[test]
fn a_comparison_has_both_answers() {
    let desk = Desk::new();
    desk.check("--cpu 1 --save before.json");
    let report = desk.check("--cpu 1 --cordon worker-3 --compare before.json");
    assert_eq!([&report["pinned"]["max_replicas"], &report["max_replicas"]], [10, 5]);
    let markdown = desk.run("check cluster.json --cpu 1 --cordon worker-3 --compare before.json -o markdown").stdout;
    assert!(markdown.contains("| Most replicas | 10 | 5 | changed |"), "{markdown}");
}

#[test]
fn a_comparison_says_what_differs() {
    let desk = Desk::new();
    desk.check("--cpu 1 --save before.json --with-cluster");
    assert_eq!(desk.check("--cpu 1 --compare before.json")["differences"], json!([]));
    let changed = "--cpu 1 --priority 5 --resize-node worker-1:cpu=16 --compare before.json";
    assert_eq!(
        desk.check(changed)["differences"],
        json!([
            {"setting": "Workload: priority", "pinned": "none", "current": "5"},
            {"setting": "What-if 1", "pinned": "none", "current": "Resize a node: worker-1 to 16 CPU"},
        ])
    );
    let markdown = desk.run(&format!("check cluster.json {changed} -o markdown")).stdout;
    assert!(markdown.contains("| Workload: priority | none | 5 |"), "{markdown}");
}
