//! The searches against exhaustive ones, on problems small enough to try everything.

use std::collections::HashMap;

use nodefit_sizing::packing::{
    Budget, Fault, Fill, Item, Problem, Rule, RuleKind, Scope, Topology, check, node_count, nodes_for_any_order,
    tightest,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const AMPLE: Budget = Budget::new(1_000_000);

fn fits(problem: &Problem, counts: &[u32]) -> bool {
    let held = || problem.items.iter().zip(counts).filter(|(_, count)| **count > 0);
    held().all(|(item, &count)| count <= item.per_node && item.conflicts.iter().all(|&other| counts[other] == 0))
        && (0..problem.room.len())
            .all(|at| held().map(|(item, &count)| item.demand[at] * u64::from(count)).sum::<u64>() <= problem.room[at])
}

/// Every way to fill a node with at least one pod.
fn patterns(problem: &Problem) -> Vec<Vec<u32>> {
    let mut all = vec![Vec::new()];
    for item in &problem.items {
        all = all.iter().flat_map(|start| (0..=item.count).map(move |count| [&start[..], &[count]].concat())).collect();
    }
    all.retain(|counts| counts.iter().any(|&count| count > 0) && fits(problem, counts));
    all
}

/// `pick` chooses among the node counts reached by using each pattern next.
fn search(left: &[u32], patterns: &[Vec<u32>], pick: fn(u64, u64) -> u64, known: &mut HashMap<Vec<u32>, u64>) -> u64 {
    if let Some(&nodes) = known.get(left) {
        return nodes;
    }
    let rests = patterns.iter().filter_map(|used| left.iter().zip(used).map(|(a, &b)| a.checked_sub(b)).collect());
    let nodes = rests.map(|rest: Vec<u32>| 1 + search(&rest, patterns, pick, known)).reduce(pick).unwrap_or(0);
    known.insert(left.to_vec(), nodes);
    nodes
}

fn counts(problem: &Problem) -> Vec<u32> {
    problem.items.iter().map(|item| item.count).collect()
}

fn fewest_nodes(problem: &Problem) -> u64 {
    search(&counts(problem), &patterns(problem), u64::min, &mut HashMap::new())
}

/// One more than the most nodes that can all refuse some pod.
fn safe_nodes(problem: &Problem) -> u64 {
    let most_blocked = |item: usize| {
        let (mut others, mut blockers) = (counts(problem), patterns(problem));
        others[item] -= 1;
        blockers.retain(|pattern| {
            let mut more = pattern.clone();
            more[item] += 1;
            !fits(problem, &more)
        });
        search(&others, &blockers, u64::max, &mut HashMap::new())
    };
    1 + (0..problem.items.len()).map(most_blocked).max().unwrap()
}

fn problems() -> impl Strategy<Value = Problem> {
    let item = (prop::collection::vec(0..=20u64, 3), 1..=4u32, prop_oneof![3 => Just(u32::MAX), 1 => 1..=2u32]);
    (prop::collection::vec(20..=50u64, 3), prop::collection::vec(item, 1..=4), any::<bool>()).prop_map(
        |(room, items, conflict)| {
            let items =
                items.into_iter().map(|(demand, count, per_node)| Item { per_node, ..Item::plain(demand, count) });
            let mut items: Vec<Item> = items.collect();
            if conflict && items.len() > 1 {
                (items[0].conflicts, items[1].conflicts) = (vec![1], vec![0]);
            }
            Problem { room, items }
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_tightest_packing_is_optimal(problem in problems()) {
        let (found, optimum) = (tightest(&problem, AMPLE).unwrap(), fewest_nodes(&problem));
        prop_assert_eq!(check(&problem, &Topology::default(), &found.fills), Ok(()));
        prop_assert_eq!(node_count(&found.fills), optimum);
        prop_assert!(found.lower_bound <= optimum);
    }

    #[test]
    fn the_any_order_count_is_enough_and_at_most_one_too_many(problem in problems()) {
        let (nodes, safe) = (nodes_for_any_order(&problem, AMPLE).unwrap(), safe_nodes(&problem));
        prop_assert!((safe..=safe + 1).contains(&nodes), "{nodes} against {safe}");
    }

    #[test]
    fn a_search_cut_short_is_still_true(problem in problems(), steps in 0..2000u64) {
        let found = tightest(&problem, Budget::new(steps)).unwrap();
        prop_assert_eq!(check(&problem, &Topology::default(), &found.fills), Ok(()));
        prop_assert!(found.lower_bound <= fewest_nodes(&problem));
        prop_assert!(nodes_for_any_order(&problem, Budget::new(steps)).unwrap() >= safe_nodes(&problem));
    }

    #[test]
    fn amounts_near_the_top_of_the_range_change_nothing(problem in problems()) {
        let scale = |amounts: &[u64], extra: u64| amounts.iter().map(|&a| (a << 54) + extra * u64::from(a > 0)).collect();
        let items = problem.items.iter().map(|item| Item { demand: scale(&item.demand, 1), ..item.clone() });
        let huge = Problem { room: scale(&problem.room, 100), items: items.collect() };
        prop_assert_eq!(node_count(&tightest(&huge, AMPLE).unwrap().fills), fewest_nodes(&problem));
        prop_assert!(nodes_for_any_order(&huge, AMPLE).unwrap() >= safe_nodes(&problem));
    }
}

#[test]
fn the_checker_catches_each_kind_of_fault() {
    let apart = Item { per_node: 1, conflicts: vec![2], ..Item::plain(vec![1], 2) };
    let items = vec![Item::plain(vec![6], 2), apart, Item { conflicts: vec![1], ..Item::plain(vec![1], 1) }];
    let problem = Problem { room: vec![10], items };
    let fault = |nodes: &[[u32; 3]], rules: Vec<Rule>| {
        let fills: Vec<_> =
            nodes.iter().map(|counts| Fill { nodes: 1, counts: counts.to_vec(), zone: Some(0) }).collect();
        check(&problem, &Topology { zones: 2, rules }, &fills).err()
    };
    let valid = [[1, 1, 0], [1, 1, 0], [0, 0, 1]];
    assert_eq!(fault(&valid, vec![]), None);
    assert_eq!(fault(&valid[..2], vec![]), Some(Fault::WrongCount(2)));
    assert_eq!(fault(&[[2, 1, 0], [0, 1, 0], [0, 0, 1]], vec![]), Some(Fault::Overfull(0)));
    assert_eq!(fault(&[[1, 2, 0], [1, 0, 1]], vec![]), Some(Fault::TooManyOnNode(1)));
    assert_eq!(fault(&[[1, 1, 0], [1, 1, 1]], vec![]), Some(Fault::Conflict(1, 2)));
    let spread = RuleKind::Spread { max_skew: 1, min_domains: 1 };
    for (selected, scope, kind) in
        [(0, Scope::Zone, spread), (0, Scope::Zone, RuleKind::Apart), (2, Scope::Node, RuleKind::Beside)]
    {
        assert_eq!(
            fault(&valid, vec![Rule { item: 0, selects: vec![selected], scope, kind }]),
            Some(Fault::BrokenRule(0))
        );
    }
}
