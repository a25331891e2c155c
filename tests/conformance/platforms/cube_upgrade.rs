//! CubeSandbox before, during and after an upgrade.

use nodefit_core::{
    CPU, MEMORY, MIB, RatioAt, Scenario, ScenarioError, Snapshot, Stages, Upgrade, UpgradeFigures, UpgradeReport,
    Verdict,
};
use serde_json::json;

use super::cube::{host, node, under};
use super::{envelope, import, planner, report, sample};

fn plan(cluster: &Snapshot, upgrade: Upgrade) -> UpgradeReport {
    planner(cluster).upgrade(&Scenario { upgrade, empty: true, ..envelope(2000, 2048) }).unwrap()
}

fn sizes(stages: &Stages<UpgradeFigures>) -> [(i64, i64, i64); 3] {
    stages.named().map(|(_, figures)| (figures.cpu, figures.memory / MIB, figures.sandboxes))
}

fn hazards(report: &UpgradeReport) -> Vec<&str> {
    report.hazards.iter().map(|hazard| hazard.code.as_str()).collect()
}

#[test]
fn an_old_master_over_new_nodes_multiplies_twice() {
    let upgrade = Upgrade { to_node: true, nodes_first: true, upgraded_nodes: Some(1) };
    let report = plan(&import(&[host(8, 8192)]), upgrade);
    assert_eq!(sizes(&report.nodes[0].stages), [(48_000, 20_480, 20), (72_000, 32_768, 32), (24_000, 16_384, 32)]);
    let labels: Vec<_> =
        report.nodes[0].labels.iter().map(|label| format!("{} {}", label.before, label.after)).collect();
    assert_eq!(labels, ["16000m 24000m", "10240Mi 16384Mi"]);
    assert!(hazards(&report).contains(&"ratio-applied-twice") && hazards(&report).contains(&"labels-change"));

    let not_yet = plan(&import(&[host(8, 8192)]), Upgrade { upgraded_nodes: Some(0), ..upgrade });
    assert_eq!(not_yet.total.during, not_yet.total.before);
    assert!(!hazards(&not_yet).contains(&"ratio-applied-twice"));
}

#[test]
fn the_slider_upgrades_one_node_at_a_time() {
    let cluster = import(&["name,count,cores,memory MiB\nhost,4,8,8192\n"]);
    let during = [0, 1, 4, 9].map(|count| {
        plan(&cluster, Upgrade { to_node: true, nodes_first: false, upgraded_nodes: Some(count) }).total.during.cpu
    });
    assert_eq!(during, [64_000, 72_000, 96_000, 96_000]);
}

#[test]
fn removing_the_ratio_loses_capacity() {
    let cluster = import(
        &["cubeopscli-node-list.json", "cubemaster-conf.yaml"].map(|file| sample(&format!("cubesandbox/{file}"))),
    );
    let report = plan(&cluster, Upgrade::default());
    assert_eq!(report.total.named().map(|(_, total)| total.replicas), [152, 27, 27].map(Some));
    assert_eq!(sizes(&report.nodes[1].stages), [(72_000, 98_304, 96), (24_000, 49_152, 96), (24_000, 49_152, 96)]);
    assert_eq!(hazards(&report), ["capacity-lost", "limits-order"]);
}

#[test]
fn sandboxes_beyond_the_new_quota_are_counted() {
    let list = node(24_000, 49_152, json!({"QuotaCpuUsage": 60_000, "QuotaMemUsage": 61_440, "mvm_num": 30}));
    let report = plan(&import(&[list]), Upgrade::default());
    assert_eq!((report.total.before.beyond_quota, report.total.after.beyond_quota), (0, 18));
    assert_eq!(
        report.verdict.map(|verdicts| (verdicts.before, verdicts.after)),
        Some((Verdict::Fits, Verdict::OverCommitted))
    );
    assert!(hazards(&report).contains(&"beyond-quota"));
}

#[test]
fn the_limits_keep_todays_capacity() {
    for (to_node, design) in [(false, RatioAt::None), (true, RatioAt::Node)] {
        let planned = plan(&import(&[host(64, 131_072)]), Upgrade { to_node, ..Upgrade::default() });
        let limits = serde_json::to_string(planned.nodes[0].limits.as_ref().unwrap()).unwrap();
        let limited = import(&[host(64, 131_072), format!("host:\n  quota: {limits}\n")]);
        let (after, before) = (report(&limited, &under(design, 2000, 2048)), planned.total.before);
        let kept = [CPU, MEMORY, "pods"].map(|resource| after.nodes[0].schedulable.amount(resource));
        assert_eq!(
            (kept, after.summary.max_replicas),
            ([before.cpu, before.memory, before.sandboxes], before.replicas)
        );
    }
}

#[test]
fn other_platforms_have_no_such_upgrade() {
    let cluster = import(&[sample("field/init-outweighs-app/nodes.json")]);
    assert_eq!(planner(&cluster).upgrade(&Scenario::default()), Err(ScenarioError::NotCubeSandbox));
}
