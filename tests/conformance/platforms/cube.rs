//! CubeSandbox's worked examples, O1 to O11, and the rest of its admission rules.

use nodefit_core::{
    CPU, Code, INSTANCE_TYPE_LABEL, MEMORY, MIB, NodeTerm, Operator, Ratio, RatioAt, Report, Requirement, Scenario,
    Snapshot, Verdict,
};
use serde_json::{Value, json};

use super::{envelope, import, import_error, planner, report, sample, warns};

const DESIGNS: [RatioAt; 3] = [RatioAt::Scheduler, RatioAt::Node, RatioAt::None];

pub(super) fn host(cores: u32, mebibytes: u32) -> String {
    format!("name,cores,memory MiB\nhost,{cores},{mebibytes}\n")
}

/// A list of one healthy node.
pub(super) fn node(cpu: i64, mebibytes: i64, more: Value) -> String {
    let mut node =
        json!({"InstanceID": "a", "InstanceType": "cubebox", "Healthy": true, "QuotaCpu": cpu, "QuotaMem": mebibytes});
    node.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    json!([node]).to_string()
}

fn master(settings: &str) -> String {
    format!("scheduler:\n  priority_select_num: 1\n  {}\n", settings.replace('\n', "\n  "))
}

pub(super) fn under(design: RatioAt, cpu: i64, mebibytes: i64) -> Scenario {
    let mut scenario = Scenario { empty: true, ..envelope(cpu, mebibytes) };
    scenario.policy.ratio_at = Some(design);
    scenario
}

fn schedulable(report: &Report, node: usize) -> (i64, i64) {
    let amounts = &report.nodes[node].schedulable;
    (amounts.amount(CPU), amounts.amount(MEMORY) / MIB)
}

fn admits(cluster: &Snapshot, design: RatioAt, cpu: i64, mebibytes: i64) -> bool {
    planner(cluster).verdict(&under(design, cpu, mebibytes)).unwrap() == Verdict::Fits
}

#[test]
fn o1_each_design_derives_its_own_capacity() {
    let found = DESIGNS.map(|design| {
        let report = report(&import(&[host(64, 131_072)]), &under(design, 2000, 2048));
        (schedulable(&report, 0), report.summary.max_replicas.unwrap())
    });
    assert_eq!(found, [((384_000, 327_680), 159), ((192_000, 262_144), 95), ((128_000, 163_840), 63)]);
}

#[test]
fn o2_a_ratio_at_the_scheduler_never_raises_the_cap() {
    let (cluster, mut scenario) = (import(&[host(8, 8192)]), under(RatioAt::Scheduler, 500, 256));
    assert_eq!(report(&cluster, &scenario).summary.max_replicas, Some(20));
    (scenario.policy.cpu_ratio, scenario.policy.memory_ratio) = (Some(Ratio::percent(900)), Some(Ratio::percent(900)));
    assert_eq!(report(&cluster, &scenario).summary.max_replicas, Some(20));
    let uncapped = import(&[node(16_000, 10_240, json!({}))]);
    let most = |cpu, memory| report(&uncapped, &under(RatioAt::Scheduler, cpu, memory)).summary.max_replicas;
    assert_eq!((most(500, 1), most(1, 256)), (Some(95), Some(79)));
}

#[test]
fn o3_a_limit_is_multiplied_once_or_in_a_mixed_upgrade_twice() {
    let cubelet = "host:\n  quota:\n    mcpu_limit: 24000\n".to_owned();
    for nodes in [host(64, 131_072), node(24_000, 163_840, json!({}))] {
        let cluster = import(&[&nodes, &cubelet]);
        let cpu = |design| schedulable(&report(&cluster, &under(design, 1, 1)), 0).0;
        assert_eq!(DESIGNS.map(cpu), [72_000, 72_000, 24_000]);
        assert_eq!(cpu(RatioAt::Both), 216_000);
        assert!(warns(&report(&cluster, &under(RatioAt::Both, 1, 1)), "ratio-applied-twice"));
    }
}

#[test]
fn o4_an_exact_fit_is_refused() {
    let cluster = import(&[node(24_000, 49_152, json!({"QuotaCpuUsage": 22_000}))]);
    assert!(!admits(&cluster, RatioAt::None, 2000, 512) && admits(&cluster, RatioAt::None, 1999, 512));
    assert_eq!(report(&cluster, &under(RatioAt::None, 2000, 512)).summary.ceiling.get(CPU), Some(&Some(1999)));
}

#[test]
fn o5_a_types_ratios_replace_the_global_pair_whole() {
    let config =
        master("overcommit_ratio: {cpu_ratio: 4, mem_ratio: 1.5}\novercommit_ratio_conf:\n  gpu: {cpu_ratio: 1}");
    let nodes = [json!({"InstanceID": "g", "InstanceType": "gpu"}), json!({})].map(|more| node(16_000, 10_240, more));
    let cluster = import(&[&nodes[0], &nodes[1], &config]);
    let mut scenario = under(RatioAt::Scheduler, 1, 1);
    let both = report(&cluster, &scenario);
    assert_eq!([0, 1].map(|at| schedulable(&both, at)), [(16_000, 20_480), (64_000, 15_360)]);
    assert!(warns(&both, "invalid-ratio") && warns(&both, "instance-type-assumed"));
    scenario.workloads[0].template.node_selector.insert(INSTANCE_TYPE_LABEL, "gpu");
    assert_eq!(report(&cluster, &scenario).feasible_nodes, ["g"]);
}

#[test]
fn o6_an_invalid_ratio_falls_back_with_a_warning() {
    for invalid in [".nan", ".inf", "0", "-2", "fast"] {
        let config = master(&format!("overcommit_ratio: {{cpu_ratio: {invalid}, mem_ratio: 0.5}}"));
        let report = report(&import(&[node(16_000, 10_241, json!({})), config]), &under(RatioAt::Scheduler, 1, 1));
        assert_eq!(schedulable(&report, 0), (48_000, 5120), "{invalid}");
        assert!(warns(&report, "invalid-ratio"), "{invalid}");
    }
}

#[test]
fn o7_more_quota_can_fit_less() {
    let largest = [10_240, 10_241, 16_384].map(|quota| {
        let summary = report(&import(&[node(16_000, quota, json!({}))]), &under(RatioAt::None, 500, 256)).summary;
        summary.ceiling.get(MEMORY).copied().flatten().map(|bytes| bytes / MIB)
    });
    assert_eq!(largest, [Some(9215), None, Some(6143)]);
}

#[test]
fn o8_the_memory_guard_goes_by_the_quota_and_not_the_host() {
    let facts = json!({"cpu_count": 8, "mem_total_mb": 8192});
    let tenth = master("node_max_mem_reserved_conf:\n  cubebox: {max_mem_reserved_in_mb_percent: 0.1}");
    // As the node reports today, and as it would with the ratio: neither is multiplied twice.
    for (cpu, memory) in [(16_000, 10_240), (24_000, 16_384)] {
        let list = node(cpu, memory, json!({"MemUsage": 4096, "MemMBTotal": memory, "HostFacts": facts}));
        let refused = report(&import(&[&list]), &under(RatioAt::Node, 1000, 10_240));
        assert_eq!(schedulable(&refused, 0), (24_000, 16_384));
        assert_eq!(refused.nodes[0].reasons[0].code, Code::LoadGuard);
        let admitted = report(&import(&[&list, &tenth]), &under(RatioAt::Node, 1000, 10_240));
        assert_eq!(admitted.summary.verdict, Verdict::Fits);
        assert_eq!(admitted.summary.ceiling.get(MEMORY), Some(&Some((12_288 - 1639 - 1) * MIB)));
        assert!(warns(&admitted, "not-physically-backed"));
    }
}

#[test]
fn o9_the_cpu_guard_refuses_from_its_threshold() {
    let admitted = [79.9, 80.0]
        .map(|load| admits(&import(&[node(16_000, 10_240, json!({"CpuUtil": load}))]), RatioAt::None, 1, 1));
    assert_eq!(admitted, [true, false]);
}

#[test]
fn o10_the_cap_is_scaled_and_rounded_up() {
    let admitted = [22, 23].map(|running| {
        let list = node(16_000, 10_240, json!({"MaxMvmLimit": 25, "mvm_num": running}));
        admits(&import(&[list, master("node_max_mvm_num_reserve_num_percent: 0.9")]), RatioAt::None, 1, 1)
    });
    assert_eq!(admitted, [true, false]);
}

#[test]
fn o11_both_sample_lists_give_the_stated_counts() {
    for list in ["cubeopscli-node-list.json", "cubemastercli-node-list.json"] {
        let files = [list, "cubemaster-conf.yaml", "cubelet-conf.yaml", list];
        let cluster = import(&files.map(|file| sample(&format!("cubesandbox/{file}"))));
        let counts = |report: &Report| report.nodes.iter().map(|node| node.replicas.unwrap()).collect::<Vec<_>>();
        let (removed, scheduler) =
            (report(&cluster, &envelope(2000, 2048)), report(&cluster, &under(RatioAt::Scheduler, 2000, 2048)));
        assert_eq!((counts(&removed), removed.summary.max_replicas), (vec![23, 0, 4, 0], Some(27)));
        assert_eq!((counts(&scheduler), scheduler.summary.max_replicas), (vec![119, 24, 9, 0], Some(152)));
        let beside = removed.summary.warnings.iter().find(|warning| warning.code == "other-design");
        assert!(beside.unwrap().message.contains("room for 152"));
        assert!(
            warns(&removed, "ignored-key") && warns(&removed, "design-assumed") && !warns(&scheduler, "ignored-key")
        );
    }
}

#[test]
fn numbers_may_be_spelled_in_any_way_that_json_allows() {
    let list = node(16_000, 10_240, json!({"CpuUtil": 1})).replace("\"CpuUtil\":1", "\"CpuUtil\":8.0E+01");
    let wrapped = format!("{{\"ret\": {{\"ret_code\": 200.0}}, \"data\": {list}}}");
    assert_eq!(report(&import(&[wrapped]), &envelope(1, 1)).nodes[0].reasons[0].code, Code::LoadGuard);
}

#[test]
fn the_default_table_asks_for_json() {
    assert!(import_error(&[sample("cubesandbox/cubeopscli-node-list.txt")]).contains("node list --json"));
}

#[test]
fn defaults_that_apply_silently_are_named() {
    let report = report(&import(&[node(16_000, 10_240, json!({}))]), &under(RatioAt::Scheduler, 1, 1));
    for code in ["default-ratio", "defaults-assumed", "load-not-reported", "physical-size-not-given"] {
        assert!(warns(&report, code), "{code}");
    }
}

#[test]
fn only_enabled_filters_refuse() {
    let list = node(16_000, 10_240, json!({"QuotaCpuUsage": 16_000, "SysDiskUsagePer": 80, "MaxMvmLimit": 20}));
    let most = |settings: &str| report(&import(&[&list, &master(settings)]), &envelope(1000, 256)).summary.max_replicas;
    assert_eq!(most("filter: {enable_filters: [cpu, mem]}"), Some(0));
    assert_eq!(most("filter: {enable_filters: [mem]}"), Some(20));
    assert_eq!(most("filter: {enable_filters: [mem, disk]}"), Some(0));
    assert_eq!(most("filter: {enable_filters: [mem, disk]}\ndisk_usage_max_percent: 90"), Some(20));
    assert_eq!(most("ignore_redis_allocation: true"), Some(20));
}

#[test]
fn a_request_at_the_masters_limit_is_refused() {
    let list = node(384_000, 1_048_576, json!({}));
    let cluster = import(&[&list]);
    assert!(admits(&cluster, RatioAt::None, 99_999, 307_199));
    assert!(!admits(&cluster, RatioAt::None, 100_000, 1) && !admits(&cluster, RatioAt::None, 1, 307_200));
    assert!(!admits(&import(&[list, master("max_mvm_cpu: \"8\"")]), RatioAt::None, 8000, 1));
}

#[test]
fn stale_metrics_refuse_a_node() {
    let nodes = [("a", "09:14:07"), ("b", "09:09:07"), ("c", "09:09:06")].map(|(id, time)| {
        node(16_000, 10_240, json!({"InstanceID": id, "MetricUpdateAt": format!("2026-08-20T{time}Z")}))
    });
    let cluster = import(&[nodes.join("\n"), master("metric_update_timeout: 4m60s")]);
    assert_eq!(report(&cluster, &envelope(1, 1)).feasible_nodes, ["a", "b"]);
}

#[test]
fn size_labels_follow_the_quota_and_compare_inclusively() {
    let large =
        master("large_size_affinity_conf:\n  cubebox: {enable: true, operator: Gt, cpu_lower_water_mark: \"20\"}");
    let cluster = import(&[node(16_000, 10_240, json!({})), large]);
    assert!(admits(&cluster, RatioAt::Scheduler, 19_999, 1) && !admits(&cluster, RatioAt::Scheduler, 20_000, 1));

    let selected = |design, bound: &str| {
        let test =
            Requirement { key: "kubernetes.io/memory-size".into(), operator: Operator::Gt, values: vec![bound.into()] };
        let mut scenario = under(design, 1, 1);
        scenario.workloads[0].template.node_affinity =
            Some(vec![NodeTerm { expressions: vec![test], fields: Vec::new() }]);
        report(&import(&[host(8, 8192)]), &scenario).summary.verdict == Verdict::Fits
    };
    assert_eq!(DESIGNS.map(|design| selected(design, "10Gi")), [true, true, true]);
    assert_eq!(DESIGNS.map(|design| selected(design, "16Gi")), [false, true, false]);
}

#[test]
fn a_cubelets_factors_replace_the_derived_ones() {
    let cubelet = |setting: &str| format!("host:\n  quota:\n    {setting}\n");
    let quota =
        |setting| report(&import(&[host(8, 8193), cubelet(setting)]), &Scenario { empty: true, ..envelope(1, 1) });
    assert_eq!(schedulable(&quota("cpu_overcommit_factor: 4"), 0), (32_000, 10_242));
    assert!(warns(&quota("mem_limit: plenty"), "ignored-key"));
    assert!(import_error(&[host(8, 8192), cubelet("mem_overcommit_factor: 3.5")]).contains("from 0 to 3"));
}

#[test]
fn the_smallest_ratio_is_found_where_larger_ones_fail() {
    let (cluster, mut scenario) = (import(&[host(8, 8192)]), under(RatioAt::Node, 1000, 8500));
    let smallest = planner(&cluster).smallest_ratio(&scenario).unwrap();
    assert_eq!((smallest.cpu, smallest.memory), (Ratio::ONE, Ratio::percent(116)));
    scenario.policy.memory_ratio = Some(Ratio::percent(200));
    assert_ne!(planner(&cluster).verdict(&scenario).unwrap(), Verdict::Fits);
}
