//! The right answers for `tests/samples/input` and `tests/samples/platforms`.

use crate::support::{Desk, has_warning};

/// The case, the arguments, the verdict, the most replicas, the replicas asked for, and a warning's code or `""`.
type Case<'a> = (&'a str, &'a str, &'a str, Option<u64>, u64, &'a str);

fn assert_answers(folder: &str, common_arguments: &str, cases: &[Case]) {
    for &(case, arguments, verdict, most, asked, warning) in cases {
        let desk = Desk::with(format!("tests/samples/{folder}/{case}"));
        let report = desk.json(&format!("check {common_arguments} {arguments}")).1;
        let workloads = report["workloads"].as_array().unwrap();
        let found = workloads.iter().map(|workload| workload["asked"].as_u64().unwrap()).sum::<u64>();
        let answer = (report["verdict"].as_str().unwrap(), report["max_replicas"].as_u64(), found);
        assert_eq!(answer, (verdict, most, asked), "{case}: {arguments}");
        assert!(warning.is_empty() || has_warning(&report, warning), "{case} lacks {warning}");
    }
}

#[test]
fn each_input_has_its_answer() {
    #[rustfmt::skip]
    let cases = [
        ("capacity-only", "d.txt --cpu 3", "too-large", Some(0), 1, "incomplete-input"),
        ("capacity-table", "n.txt --cpu 2", "over-committed", Some(0), 1, "incomplete-input"),
        ("describe-workload", "nodes.txt -f pod.txt", "over-committed", Some(0), 1, ""),
        ("dump-logs", "dump.txt --cpu 1 --memory 1Gi", "fits", Some(2), 1, "some-namespaces"),
        ("grep-totals", "p.txt --cpu 1 --memory 4Gi", "over-committed", Some(0), 1, "incomplete-input"),
        ("missing-page", "nodes.json page1.json page3.json --memory 8Gi", "unverified", None, 1, "incomplete-input"),
        ("missing-page", "nodes.json page1.json page2.json page3.json --memory 8Gi", "over-committed", Some(0), 1, ""),
        ("nomad-heredoc", "nodes.json allocations.json -f job.nomad.hcl", "fits", Some(40), 2, ""),
        ("operator-only", "cluster.yaml -f workload.yaml", "over-committed", Some(3), 4, ""),
        ("operator-silent", "cluster.yaml -f workload.yaml", "too-large", Some(0), 6, ""),
        ("operator-warned", "cluster.yaml -f workload.yaml", "too-large", Some(0), 5, ""),
        ("owned-objects", "cluster.yaml -f workload.yaml", "fits", Some(3), 2, ""),
        ("partial-pod-list", "nodes.json default.json --cpu 4 --memory 16Gi", "unverified", None, 1, "some-namespaces"),
        ("pods-on-unknown-nodes", "nodes.yaml pods.yaml --cpu 6", "unverified", None, 1, "pods-on-missing-nodes"),
        ("table-cells", "cluster.yaml -f workloads.md", "fits", Some(7), 5, "cell-interpreted"),
        ("table-count-header-unknown", "nodes.csv --empty -f workloads.csv", "too-large", Some(24), 60, "column-guessed"),
        ("table-count", "cluster.yaml -f workloads.md", "too-large", Some(3), 6, "cell-interpreted"),
        ("table-rows-below-total", "nodes.csv --empty --cpu 10", "too-large", Some(0), 1, "row-below-total"),
        ("table-status-down", "nodes.csv --empty --cpu 4", "blocked", Some(0), 1, ""),
        ("table-status-unknown-word", "nodes.csv --empty --cpu 4", "too-large", Some(0), 1, "status-unknown"),
        ("table-storage", "cluster.yaml -f workloads.md", "fits", Some(15), 3, "cell-interpreted"),
        ("table-sum-row", "nodes.md --empty --cpu 6", "too-large", Some(0), 1, "row-like-total"),
        ("table-workload-named-total", "nodes.csv --empty -f workloads.csv", "too-large", Some(22), 62, ""),
        ("xlsx-hidden-row", "nodes.xlsx --empty --cpu 32", "too-large", Some(0), 1, "row-hidden"),
        ("xlsx-merged-pool", "nodes.csv --empty -f workloads.xlsx", "too-large", Some(0), 13, ""),
        ("xlsx-merged-taint", "nodes.xlsx --empty --cpu 1", "blocked", Some(0), 1, ""),
        ("xlsx-percent-cells", "hosts.xlsx --cpu 8 --memory 32Gi", "over-committed", Some(0), 1, ""),
        ("xlsx-vm-sheet-as-hosts", "export.xlsx --empty --cpu 4 --replicas 12", "too-large", Some(8), 12, "sheet-left-out"),
        ("xlsx-workloads-sheet-as-nodes", "plan.xlsx --empty --cpu 16", "too-large", Some(0), 1, ""),
        ("yaml-1-1", "cluster.json -f merge-after-key.yaml", "too-large", Some(0), 1, ""),
        ("yaml-1-1", "cluster.json -f underscores.yaml", "fits", Some(8), 1, ""),
        ("yaml-1-1", "cluster.json -f octal.yaml", "too-large", Some(0), 1, ""),
        ("yaml-closing-bracket", "nodes.csv --empty -f web.yaml", "fits", Some(24), 3, ""),
        ("yaml-comment-after-quote", "nodes.csv --empty -f web.yaml", "fits", Some(24), 3, ""),
        ("yaml-quoted-json-annotation", "nodes.csv --empty -f web.yaml", "fits", Some(24), 3, ""),
    ];
    assert_answers("input", "", &cases);
}

#[test]
fn each_slip_is_an_error_that_names_it() {
    #[rustfmt::skip]
    let cases = [
        ("manifest-anti-affinity-misplaced", "nodes.csv --empty -f web.yaml", "\"podAntiAffinity\" belongs under \"affinity\""),
        ("manifest-replicas-misplaced", "nodes.csv --empty -f web.yaml", "line 12: Deployment \"web\" could not be read: \"replicas\" belongs under"),
        ("misplaced-field", "cluster.yaml -f workload.yaml", "\"nodeSelector\" belongs under the pod's spec"),
        ("nomad-count-in-task", "nodes.csv --empty -f job.nomad.hcl", "line 4: \"count\" belongs in a group block"),
        ("nomad-pack-template", "nodes.json allocations.json -f job.nomad.tpl", "this is a nomad-pack template"),
        ("table-thousands-as-fraction", "nodes.csv --empty -f workloads.csv", "write 65536 or 65.5360"),
        ("xlsx-date-cell", "nodes.xlsx --empty --memory 500Gi", "\"Memory (GiB)\" is a date"),
        ("xlsx-error-names-no-sheet", "plan.xlsx --empty --cpu 1", "line 2: on the sheet \"Overflow\""),
        ("xlsx-formula-without-value", "nodes.xlsx --empty --cpu 30", "is a formula with no stored value"),
    ];
    for (case, arguments, words) in cases {
        Desk::with(format!("tests/samples/input/{case}")).assert_fails(&format!("check {arguments}"), words);
    }
}

#[test]
fn each_armada_job_has_its_answer() {
    #[rustfmt::skip]
    let cases = [
        ("armada-default-tolerations", "job.yaml", "fits", Some(7), 1, "armada-server-assumed"),
        ("armada-executor-taints", "job.yaml", "blocked", Some(0), 1, "armada-server-assumed"),
        ("armada-index-resolution", "job.yaml", "too-large", Some(0), 1, "armada-server-assumed"),
        ("armada-pools", "job.yaml", "too-large", Some(1), 2, "armada-server-assumed"),
        ("armada-prefer-no-schedule", "job.yaml", "blocked", Some(0), 1, "armada-server-assumed"),
        ("armada-submit-validation", "limits-above-requests.yaml", "blocked", Some(0), 1, "armada-server-assumed"),
        ("armada-submit-validation", "requests-only.yaml", "blocked", Some(0), 1, "armada-server-assumed"),
        ("armada-submit-validation", "no-resources.yaml", "blocked", Some(0), 1, "armada-server-assumed"),
        ("armada-submit-validation", "whole-cpu-init.yaml", "blocked", Some(0), 1, "armada-server-assumed"),
        ("armada-unsupported-resource", "job.yaml", "blocked", Some(0), 1, "armada-server-assumed"),
        ("armada-untracked-label", "job.yaml", "blocked", Some(0), 1, "armada-server-assumed"),
    ];
    assert_answers("platforms", "cluster.json scheduler.yaml executor.yaml -f", &cases);
}

#[test]
fn each_nomad_job_and_sandbox_has_its_answer() {
    #[rustfmt::skip]
    let cases = [
        ("cube-profiles", "nodes.json conf.yaml --ratio-at none --cpu 2 --memory 2Gi", "unverified", None, 1, "profiles-unknown"),
        ("nomad-already-running", "nodes.json allocations.json -f job.nomad.hcl", "fits", Some(1), 1, ""),
        ("nomad-consul-implied", "nodes.json allocations.json -f job.nomad.hcl", "unverified", None, 1, "attributes-unknown"),
        ("nomad-device-models", "nodes.json allocations.json -f job.hcl", "too-large", Some(0), 1, ""),
        ("nomad-job-level-vault", "nodes.json allocations.json jobs.json details.json -f job.nomad.hcl", "blocked", Some(0), 1, ""),
        ("nomad-read-only-volume-2", "nodes.json allocations.json -f job.nomad.hcl", "blocked", Some(0), 1, ""),
        ("nomad-read-only-volume", "nodes.json allocations.json jobs.json details.json -f job.nomad.hcl", "blocked", Some(0), 1, ""),
        ("nomad-secret-block", "nodes.json allocations.json jobs.json details.json -f job.nomad.hcl", "blocked", Some(0), 1, ""),
        ("nomad-sidecar-task-defaults", "nodes.json allocations.json -f job.nomad.hcl", "too-large", Some(0), 1, "attributes-unknown"),
    ];
    assert_answers("platforms", "", &cases);
}

#[test]
fn a_running_job_is_not_said_to_be_counted_on_top() {
    let desk = Desk::with("tests/samples/platforms/nomad-already-running");
    let ran = desk.run("check nodes.json allocations.json -f job.nomad.hcl");
    assert!(ran.stdout.starts_with("Fits") && !ran.stdout.contains("on top"), "{}", ran.stdout);
}
