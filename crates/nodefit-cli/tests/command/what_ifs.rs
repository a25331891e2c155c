//! Changes to the example cluster.

use serde_json::json;

use crate::support::Desk;

#[test]
fn a_resize_is_rolled_out_by_its_strategy() {
    let desk = Desk::new();
    assert_eq!(desk.check("--memory 13Gi --replicas 3")["verdict"], "over-committed");
    let by_default = desk.check("--resize shop/web --memory 13Gi");
    assert_eq!(by_default["verdict"], "fits-with-preemption");
    assert_eq!(
        [&by_default["ceiling"]["memory"], &by_default["ceiling_once_rolled_out"]["memory"]],
        [11_i64 << 30, 14848 << 20]
    );
    let resized = desk.check("--resize shop/web --memory 13Gi --surge 0 --max-unavailable 100%");
    assert_eq!(resized["verdict"], "fits-with-preemption", "the new pods come while the old ones are terminating");
    assert_eq!([&resized["workloads"][0]["asked"], &resized["workloads"][0]["requests"]["cpu"]], [3, 2000]);
    assert_ne!(desk.check("--resize shop/web --memory 13Gi --surge 2")["verdict"], "fits");
    assert_eq!(desk.check("--resize shop/web --workload deployment.yaml --memory 11Gi")["verdict"], "fits");
}

#[test]
fn a_pending_pod_is_a_workload() {
    let desk = Desk::new();
    assert_eq!(desk.check("--pending shop/search-0")["verdict"], "over-committed");
    desk.assert_fails("check cluster.json --pending shop/db-0", "there are: shop/search-0");
}

#[test]
fn a_drain_alone_is_a_question() {
    let desk = Desk::new();
    let (code, drained) = desk.json("check cluster.json --drain worker-3 --drain worker-3");
    assert_eq!((code, &drained["verdict"]), (0, &json!("fits")));
    assert_eq!(drained["displaced"]["moved"][0]["to"], "worker-2");
    assert_eq!(drained["nodes"].as_array().unwrap().len(), 3, "the drained node stays");
    let (code, lost) = desk.json("check cluster.json --lose-zone zone-a");
    assert_eq!((code, &lost["verdict_today"]), (2, &json!("fits")));
    assert_ne!(lost["displaced"]["pending"], json!([]));
}

#[test]
fn each_edit_changes_the_count() {
    let desk = Desk::new();
    for (edit, most) in [
        ("--add-nodes 2:worker-1", 24),
        ("--add-nodes 1:cpu=4,memory=16Gi", 13),
        ("--add-nodes 1:worker-1:cpu=2", 11),
        ("--remove-node worker-3", 3),
        ("--resize-node worker-3:cpu=10", 12),
        ("--resize-workload kube-system/logs:cpu=1", 7),
        ("--scale-workload shop/web:0", 16),
        ("--finish analytics/report", 12),
    ] {
        assert_eq!(desk.check(&format!("--cpu 1 {edit}"))["max_replicas"], most, "{edit}");
    }
}

#[test]
fn a_loss_that_is_not_survived_exits_2() {
    let desk = Desk::new();
    let (code, report) = desk.json("check cluster.json --survive zone");
    assert_eq!((code, &report["resilience"]["zones"]["worst"]["name"]), (2, &json!("zone-a")));
    let (code, report) = desk.json("check cluster.json --survive node --add-nodes 1:worker-1");
    let failures = json!([{"cause": "stateful-set", "losses": ["worker-1"], "workloads": ["shop/db"]}]);
    assert_eq!((code, &report["resilience"]["nodes"]["failures"]), (2, &failures));
    assert_eq!(desk.run("check cluster.json --survive node --add-nodes 1:worker-1 --finish shop/db").code, 0);
}

#[test]
fn a_ledger_opens_into_pods() {
    let ledger = &Desk::new().check("--ledger worker-2")["ledgers"][0];
    assert_eq!([&ledger["resources"][0]["steady"], &ledger["resources"][0]["batch"]], [2300, 2000]);
    assert_eq!(ledger["pods"].as_array().unwrap().len(), 3);
}
