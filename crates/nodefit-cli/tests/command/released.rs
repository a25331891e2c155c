//! What the command has released besides its flags and the engine's reports: see tests/released/README.md.

use crate::support::Desk;

/// `check.rs` and `doctor.rs` have the code of each verdict and headline.
#[test]
fn each_subcommand_keeps_its_exit_codes() {
    let desk = Desk::new();
    let upgrade = "upgrade examples/cubesandbox/nodes.json examples/cubesandbox/cubemaster.yaml";
    for (arguments, code) in [
        ("check cluster.json --cpu 1", 0),
        ("check missing.json --cpu 1", 1),
        ("check cluster.json --no-such-flag", 1),
        ("check cluster.json --cpu 64", 2),
        ("check cluster.json --survive zone", 2),
        ("doctor cluster.json", 0),
        ("doctor missing.json", 1),
        ("doctor cluster.json --cpu 64", 2),
        ("overview cluster.json", 0),
        ("overview missing.json", 1),
        ("savings cluster.json", 0),
        ("savings missing.json", 1),
        ("size --cpu 1 --replicas 9 --node cpu=4,memory=8Gi", 0),
        ("size --workload missing.yaml --node cpu=4,memory=8Gi", 1),
        ("size --cpu 64 --node cpu=4,memory=8Gi", 2),
        ("size --cpu 1 --replicas 9 --node cpu=4,memory=8Gi --planned-nodes 1", 2),
        (&format!("{upgrade} --cpu 1 --memory 1Gi"), 0),
        ("upgrade cluster.json", 1),
        (&format!("{upgrade} --cpu 1 --memory 1Gi --replicas 100000"), 2),
        ("completions bash", 0),
        ("completions no-such-shell", 1),
    ] {
        let ran = desk.run(arguments);
        assert_eq!(ran.code, code, "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn check_keeps_the_fields_that_its_flags_add_to_the_report() {
    let desk = Desk::new();
    desk.write("before.json", r#"{"version": 1, "scenario": {"workloads": [{"requests": {"cpu": "1"}}]}}"#);
    let report = desk.check("--cpu 1 --survive any --ledger worker-1 --compare before.json");
    for field in
        ["/resilience/nodes", "/pinned/verdict", "/ledgers/0/node", "/ledgers/0/resources/0", "/ledgers/0/pods/0"]
    {
        assert!(report.pointer(field).is_some(), "{field} is gone");
    }
}
