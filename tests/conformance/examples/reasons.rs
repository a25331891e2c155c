//! W1 to W12: the reason set, and jobs of several tasks.

use nodefit_core::{
    Code, Gang, Name, Reason, ReasonDigest, ReasonSet, Report, Scenario, SharedPool, Summary, Verdict, Workload,
};

use crate::support::cluster::{Cluster, envelope, node};

fn short_of(resource: &str) -> Reason {
    Reason::shortage(Code::OverCommitted, resource.into(), 1, 0)
}

fn after_plans(plans: usize, nodes: usize, resources: &[&str]) -> ReasonSet {
    let mut set = ReasonSet::new((0..nodes).map(|at| Name::from(format!("bh{at:04}"))).collect());
    for node in (0..plans).flat_map(|_| 0..nodes) {
        resources.iter().for_each(|resource| set.insert(node, short_of(resource)));
    }
    set
}

/// Lines shown, entries tallied and nodes omitted.
fn display(digest: &ReasonDigest) -> (usize, usize, usize) {
    (digest.nodes.len(), digest.omitted.iter().map(|tally| tally.nodes).sum(), digest.omitted_nodes)
}

fn entries(report: &Report) -> usize {
    report.nodes.iter().map(|node| node.reasons.len()).sum()
}

fn nodes_with_cpus(cpus: &[u32]) -> Cluster {
    Cluster::new(cpus.iter().enumerate().map(|(at, cpu)| node(&format!("n{at}"), &format!("{cpu}/64Gi"))), [])
}

fn tasks(requests: &str, least: u32, most: u32) -> Workload {
    Workload { max_tasks: Some(most), ..envelope(requests, least) }
}

fn compound(terms: [Workload; 2]) -> Scenario {
    let gang = Some(Gang { id: "job".into(), uniform_by: None });
    Scenario { workloads: terms.map(|term| Workload { gang: gang.clone(), ..term }).into(), ..Scenario::default() }
}

fn with_licences(scenario: Scenario, used: i64) -> Scenario {
    Scenario { pools: vec![SharedPool { name: "lic".into(), total: Some(10), used: Some(used) }], ..scenario }
}

fn outcome(summary: &Summary) -> (Verdict, u32) {
    (summary.verdict, summary.workloads[0].placed)
}

#[test]
fn w1_and_w3_each_reason_is_kept_once_however_many_plans() {
    assert_eq!(after_plans(2, 3, &["cpu"]).len(), 3);
    assert_eq!(after_plans(64, 2000, &["cpu"]).len(), 2000);
}

#[test]
fn w2_a_thousand_nodes_show_as_fifty_lines_and_a_count() {
    let set = after_plans(64, 1000, &["slots"]);
    let digest = set.digest();
    assert_eq!((set.len(), display(&digest)), (1000, (50, 950, 950)));
    assert_eq!([&digest.nodes[0].name, &digest.nodes[49].name], ["bh0000", "bh0049"]);

    let report = nodes_with_cpus(&[1; 1000]).ask(tasks("2/0", 1, 64));
    assert_eq!((entries(&report), display(&report.summary.reasons)), (1000, (50, 950, 950)));
}

#[test]
fn w4_a_main_reason_clears_the_set() {
    let mut set = after_plans(1, 1, &["cpu"]);
    assert_eq!(set.len(), 1);
    set.set_main(Reason::rule(Code::Rejected, None));
    assert_eq!(set.len(), 0);
    set.insert(0, short_of("cpu"));
    assert_eq!(set.len(), 1);
}

#[test]
fn w5_entries_keep_first_seen_order() {
    let (a, b) = (0, 1);
    let mut set = ReasonSet::new(["a".into(), "b".into()].into());
    for (node, resource) in [(b, "memory"), (a, "cpu"), (b, "memory"), (b, "cpu"), (a, "cpu")] {
        set.insert(node, short_of(resource));
    }
    let order: Vec<_> = set.iter().map(|(node, reason)| (node, reason.resource.as_deref().unwrap())).collect();
    assert_eq!(order, [(b, "memory"), (a, "cpu"), (b, "cpu")]);
    let digest = set.digest();
    let commonest = digest.commonest().unwrap();
    assert_eq!((digest.nodes[0].name.as_str(), commonest.resource.as_deref(), commonest.nodes), ("b", Some("cpu"), 2));
}

#[test]
fn w6_and_w7_omitted_entries_and_nodes_are_counted_apart() {
    assert_eq!(display(&after_plans(1, 50, &["cpu"]).digest()), (50, 0, 0));
    assert_eq!(display(&after_plans(1, 51, &["cpu"]).digest()), (50, 1, 1));
    let both = after_plans(1, 60, &["cpu", "memory"]);
    assert_eq!((both.len(), display(&both.digest())), (120, (50, 20, 10)));
}

#[test]
fn w8_a_range_of_tasks_takes_what_there_is() {
    let cluster = nodes_with_cpus(&[2, 2, 1]);
    assert_eq!(outcome(&cluster.ask(tasks("1/0", 4, 6)).summary), (Verdict::Fits, 5));
    let refused = cluster.ask(tasks("1/0", 6, 8));
    assert!(refused.summary.verdict.is_refusal());
    assert_eq!((refused.summary.max_replicas, entries(&refused)), (Some(5), 3));
}

#[test]
fn w9_a_pool_is_tested_before_any_node() {
    let ask = |least| nodes_with_cpus(&[64, 64]).report(&with_licences(Scenario::of(tasks("1/0 lic=1", least, 6)), 7));
    let refused = ask(4);
    assert!(refused.summary.verdict.is_refusal());
    assert_eq!((entries(&refused), refused.summary.reasons.main.map(|main| main.code)), (0, Some(Code::PoolExhausted)));
    assert_eq!(outcome(&ask(2).summary), (Verdict::Fits, 3));
}

#[test]
fn w10_compound_terms_are_placed_together_whichever_is_written_first() {
    for terms in [[envelope("8/0", 1), envelope("2/0", 4)], [envelope("2/0", 4), envelope("8/0", 1)]] {
        let verdict = |cpus: &[u32]| nodes_with_cpus(cpus).report(&compound(terms.clone())).summary.verdict;
        assert_eq!((verdict(&[8, 8]), verdict(&[8, 6])), (Verdict::Fits, Verdict::TooLarge));
    }
}

#[test]
fn w11_a_pool_that_two_terms_need_is_named_once() {
    let scenario = with_licences(compound([envelope("1/0 lic=1", 2), envelope("2/0 lic=1", 2)]), 7);
    let report = nodes_with_cpus(&[64]).report(&scenario);
    assert!(report.summary.verdict.is_refusal());
    assert_eq!(report.summary.reasons.main, Some(Reason::shortage(Code::PoolExhausted, "lic".into(), 4, 3)));
    assert_eq!((entries(&report), report.summary.pools.len()), (0, 1));
}

#[test]
fn w12_each_alternative_has_its_own_reasons() {
    let workload = Workload { alternatives: vec![crate::support::cluster::size("4/0")], ..envelope("8/0", 1) };
    let second = nodes_with_cpus(&[6]).ask(workload.clone()).summary;
    assert_eq!((second.verdict, second.workloads[0].requests.amount("cpu")), (Verdict::Fits, 4000));
    assert_eq!(second.alternatives.iter().map(|it| it.chosen).collect::<Vec<_>>(), [false, true]);
    let neither = nodes_with_cpus(&[3]).ask(workload).summary;
    let needed = |digest: &ReasonDigest| {
        digest.nodes.iter().flat_map(|node| &node.reasons).map(|it| it.needed).collect::<Vec<_>>()
    };
    assert_eq!(
        neither.alternatives.iter().map(|it| needed(&it.reasons)).collect::<Vec<_>>(),
        [[Some(8000)], [Some(4000)]]
    );
}
