//! Changes to the example cluster.

use serde_json::json;

use crate::support::Desk;

#[test]
fn a_resize_gives_its_own_requests_back_first() {
    let desk = Desk::new();
    assert_eq!(desk.check("--memory 13Gi --replicas 3")["verdict"], "over-committed");
    let resized = desk.check("--resize shop/web --memory 13Gi");
    assert_eq!((&resized["verdict"], &resized["workloads"][0]["asked"]), (&json!("fits"), &json!(3)));
    assert_eq!(resized["workloads"][0]["requests"]["cpu"], 2000);
    assert_ne!(desk.check("--resize shop/web --memory 13Gi --surge 2")["verdict"], "fits");
    assert_eq!(desk.check("--resize shop/web --workload deployment.yaml --memory 13Gi")["verdict"], "fits");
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
    assert_eq!(drained["nodes"].as_array().unwrap().len(), 2);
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
    assert_eq!(desk.run("check cluster.json --survive node --add-nodes 1:worker-1").code, 0);
    assert_eq!(desk.run("check cluster.json --survive any --add-nodes 1:worker-1").code, 2);
}

#[test]
fn a_ledger_opens_into_pods() {
    let ledger = &Desk::new().check("--ledger worker-2")["ledgers"][0];
    assert_eq!([&ledger["resources"][0]["steady"], &ledger["resources"][0]["batch"]], [2300, 2000]);
    assert_eq!(ledger["pods"].as_array().unwrap().len(), 3);
}
