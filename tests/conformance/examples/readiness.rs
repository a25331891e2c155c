//! R1 to R20. The envelope is 2 CPU and 8Gi, and there is one Ready node of 4 and 16Gi, unless stated.

use nodefit_core::{Amounts, Headline, Kind, Phase, Readiness, RemedyKind, Resources, Scenario, Verdict};

use crate::support::cluster::{Cluster, PodSpec, cpu_memory, envelope, node, pod, size};

fn one_node(pods: impl IntoIterator<Item = PodSpec>) -> Cluster {
    Cluster::new([node("a", "4/16Gi")], pods)
}

fn steady(requests: &str) -> PodSpec {
    pod("steady", "a", requests)
}

fn busy() -> [PodSpec; 2] {
    [steady("500m/2Gi"), pod("train-x", "a", "2/8Gi").of(Kind::Job, "train")]
}

fn pending_for(seconds: i64) -> PodSpec {
    pod("waiting", "", "1/1Gi").pending_for(seconds)
}

/// With a platform margin of 1 CPU and 3Gi.
fn doctor_with(cluster: &Cluster, mut scenario: Scenario) -> Readiness {
    scenario.readiness.margin = size("1/3Gi");
    cluster.planner().readiness(&scenario).unwrap()
}

fn doctor(cluster: &Cluster) -> Readiness {
    doctor_with(cluster, Scenario::default())
}

fn assert_amounts(found: &Option<Amounts>, expected: &str) {
    assert_eq!(found.as_ref().map(cpu_memory), Some(size(expected)));
}

fn recommended(report: &Readiness) -> Vec<Option<Resources>> {
    report.nodes.iter().map(|node| node.recommended.as_ref().map(cpu_memory)).collect()
}

/// The first node's reasons, as the resource with what is available and what is missing.
fn shortages(report: &Readiness) -> Vec<(&str, i64, i64)> {
    let reasons = report.reasons.nodes[0].reasons.iter();
    reasons.map(|it| (it.resource.as_deref().unwrap(), it.available.unwrap(), it.missing.unwrap())).collect()
}

#[test]
fn r1_an_empty_node_fits_with_no_growth_hint() {
    let report = doctor(&one_node([]));
    assert_eq!((report.headline, report.verdict), (Headline::Ready, Verdict::Fits));
    assert_eq!((recommended(&report), report.growth_hint), (vec![Some(size("3/13Gi"))], None));
}

#[test]
fn r2_a_steady_neighbour_over_commits_memory() {
    let report = doctor(&one_node([steady("0/12Gi")]));
    assert_eq!(report.headline, Headline::OverCommitted);
    assert_eq!(shortages(&report), [("memory", 4 << 30, 4 << 30)]);
    assert!(report.headline.is_failure());
}

#[test]
fn r3_a_finished_pod_holds_nothing() {
    let finished = steady("0/12Gi").with(|pod| pod.status.phase = Phase::Finished);
    assert_eq!(doctor(&one_node([finished])).headline, Headline::Ready);
}

#[test]
fn r4_the_exact_limit_is_kept_apart_from_the_recommended_one() {
    let report = doctor(&one_node([steady("0/8Gi")]));
    assert_eq!(report.headline, Headline::Ready);
    assert_amounts(&report.nodes[0].steady_free, "4/8Gi");
    assert_amounts(&report.nodes[0].recommended, "3/5Gi");
}

#[test]
fn r5_only_the_short_resource_is_named() {
    let report = doctor(&one_node([steady("3/1Gi")]));
    assert_eq!((report.headline, shortages(&report)), (Headline::OverCommitted, vec![("cpu", 1000, 1000)]));
}

#[test]
fn r6_a_healthy_job_means_waiting_and_never_resizing() {
    let report = doctor(&one_node(busy()));
    assert_eq!((report.headline, report.verdict), (Headline::WaitingForJob, Verdict::WaitsForJobs));
    assert_amounts(&report.nodes[0].steady_free, "3500m/14Gi");
    assert_amounts(&report.nodes[0].now_free, "1500m/6Gi");
    assert_eq!(report.waits_for, ["default/train"]);
    assert_eq!(report.remedies.iter().map(|remedy| remedy.kind).collect::<Vec<_>>(), [RemedyKind::Wait]);
    assert!(!report.headline.is_failure());
}

#[test]
fn r7_a_pod_stuck_behind_a_job_is_waiting_too() {
    assert_eq!(doctor(&one_node(busy().into_iter().chain([pending_for(360)]))).headline, Headline::WaitingForJob);
}

#[test]
fn r8_over_commitment_outranks_the_pending_pod_and_never_advises_the_machines_size() {
    let cluster = one_node([steady("0/12Gi"), pending_for(360)]);
    let report = doctor(&cluster);
    assert_eq!((report.headline, &report.growth_hint), (Headline::OverCommitted, &None));
    assert!(!report.remedies.is_empty());
    for remedy in report.remedies {
        let mut scenario = Scenario::of(envelope("2/8Gi", 1));
        remedy.apply(&mut scenario);
        assert_eq!(cluster.report(&scenario).summary.verdict, Verdict::Fits, "{}", remedy.label);
    }
}

#[test]
fn r9_a_crash_loop_outranks_everything() {
    let crashing = pod("crashing", "a", "0/0").with(|pod| pod.status.crash_looping = true);
    assert_eq!(doctor(&one_node([steady("0/12Gi"), pending_for(360), crashing])).headline, Headline::PodFailure);
}

#[test]
fn r10_pending_is_stuck_only_past_five_minutes() {
    assert_eq!(doctor(&one_node([pending_for(300)])).headline, Headline::Ready);
    assert_eq!(doctor(&one_node([pending_for(301)])).headline, Headline::StuckPending);
}

#[test]
fn r11_no_pod_list_is_unverified_with_no_ceiling() {
    let mut with_gpu = Scenario::of(envelope("2/8Gi nvidia.com/gpu=1", 1));
    with_gpu.readiness.gpu_fallback = true;
    for scenario in [Scenario::default(), with_gpu] {
        let report = doctor_with(&one_node([]).without_pod_list(), scenario);
        assert_eq!(
            (report.headline, recommended(&report), report.growth_hint),
            (Headline::Unverified, vec![None], None)
        );
    }
}

#[test]
fn r12_a_refusal_on_allocatable_stands_without_a_pod_list() {
    assert_eq!(doctor(&Cluster::new([node("a", "1/16Gi")], []).without_pod_list()).headline, Headline::TooLarge);
}

#[test]
fn r13_a_disk_shortage_is_not_blamed_on_memory() {
    let cluster = Cluster::new([node("a", "4/16Gi ephemeral-storage=10Gi")], []);
    let report = doctor_with(&cluster, Scenario::of(envelope("2/8Gi ephemeral-storage=20Gi", 1)));
    assert_eq!(
        (report.headline, shortages(&report)),
        (Headline::TooLarge, vec![("ephemeral-storage", 10 << 30, 10 << 30)])
    );
}

#[test]
fn r14_gpu_fallback_is_a_setting_that_is_off_by_default() {
    let cluster = Cluster::new([node("a", "4/16Gi"), node("b", "1/2Gi nvidia.com/gpu=1")], []);
    let mut scenario = Scenario::of(envelope("2/8Gi nvidia.com/gpu=1", 1));
    assert_eq!(doctor_with(&cluster, scenario.clone()).headline, Headline::TooLarge);
    scenario.readiness.gpu_fallback = true;
    let report = doctor_with(&cluster, scenario);
    assert_eq!((report.headline, report.gpu_fallback), (Headline::Ready, true));
}

#[test]
fn r15_and_r16_the_growth_hint_comes_from_free_room() {
    let hint =
        |pods: Vec<PodSpec>| doctor(&Cluster::new([node("a", "32/64Gi")], pods)).growth_hint.map(|hint| hint.requests);
    assert_amounts(&hint(vec![]), "31/61Gi");
    assert_amounts(&hint(vec![steady("4/24Gi")]), "27/37Gi");
}

#[test]
fn r17_and_r18_recommended_sizes_round_down_and_may_not_be_viable() {
    let of = |a, b| recommended(&doctor(&Cluster::new([node("a", a), node("b", b)], [])));
    assert_eq!(of("15500m/63928Mi", "2/5Gi"), [Some(size("14/59Gi")), Some(size("1/2Gi"))]);
    assert_eq!(of("2/5368709119", "1999m/8Gi"), [None, None]);
}

#[test]
fn r19_nodes_are_never_added_together() {
    let cluster = Cluster::new([node("a", "8/16Gi"), node("b", "4/32Gi")], []);
    let report = doctor_with(&cluster, Scenario::of(envelope("8/32Gi", 1)));
    assert_eq!(
        (report.headline, recommended(&report)),
        (Headline::TooLarge, vec![Some(size("7/13Gi")), Some(size("3/29Gi"))])
    );
}

#[test]
fn r20_a_ceiling_never_mixes_two_nodes() {
    let report = doctor(&Cluster::new([node("a", "16/16Gi"), node("b", "8/64Gi")], [steady("12/0")]));
    assert_eq!(recommended(&report), [Some(size("3/13Gi")), Some(size("7/61Gi"))]);
}

#[test]
fn a_node_that_reports_no_disk_is_not_refused_for_it() {
    let report = doctor_with(&one_node([]), Scenario::of(envelope("2/8Gi ephemeral-storage=20Gi", 1)));
    assert_eq!(report.headline, Headline::Ready);
    assert!(report.findings.iter().any(|finding| finding.code == "disk-unchecked"));
}
