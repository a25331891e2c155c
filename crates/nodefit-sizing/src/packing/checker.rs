//! Checks a packing from first principles. It shares no arithmetic with the searches.

use super::problem::{Fill, Problem};
use super::topology::{Rule, RuleKind, Scope, Topology};

/// Why a packing is not valid. Numbers are indexes of items and resources.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("workload {0} does not get exactly its replicas")]
    WrongCount(usize),
    #[error("a node holds more of resource {0} than it has")]
    Overfull(usize),
    #[error("a node holds too many pods of workload {0}")]
    TooManyOnNode(usize),
    #[error("workloads {0} and {1} share a node")]
    Conflict(usize, usize),
    #[error("a placement rule of workload {0} is broken")]
    BrokenRule(usize),
}

pub fn check(problem: &Problem, topology: &Topology, fills: &[Fill]) -> Result<(), Fault> {
    for (index, item) in problem.items.iter().enumerate() {
        let placed: u64 = fills.iter().map(|fill| u64::from(fill.nodes) * u64::from(fill.counts[index])).sum();
        if placed != u64::from(item.count) {
            return Err(Fault::WrongCount(index));
        }
    }
    fills.iter().try_for_each(|fill| check_node(problem, &fill.counts))?;
    match topology.rules.iter().find(|rule| !holds(rule, topology.zones, fills)) {
        Some(rule) => Err(Fault::BrokenRule(rule.item)),
        None => Ok(()),
    }
}

fn check_node(problem: &Problem, counts: &[u32]) -> Result<(), Fault> {
    let mut used = vec![0u128; problem.room.len()];
    for (index, item) in problem.items.iter().enumerate().filter(|(index, _)| counts[*index] > 0) {
        if counts[index] > item.per_node {
            return Err(Fault::TooManyOnNode(index));
        }
        if let Some(&other) = item.conflicts.iter().find(|&&other| counts[other] > 0) {
            return Err(Fault::Conflict(index, other));
        }
        for (sum, &demand) in used.iter_mut().zip(&item.demand) {
            *sum += u128::from(demand) * u128::from(counts[index]);
        }
    }
    match used.iter().zip(&problem.room).position(|(&used, &room)| used > u128::from(room)) {
        Some(resource) => Err(Fault::Overfull(resource)),
        None => Ok(()),
    }
}

/// The rule's own pods and the pods it selects, in one domain.
#[derive(Clone, Copy, Default)]
struct Domain {
    own: u64,
    selected: u64,
}

fn holds(rule: &Rule, zones: u32, fills: &[Fill]) -> bool {
    let on_node = |fill: &Fill| Domain {
        own: fill.counts[rule.item].into(),
        selected: rule.selects.iter().map(|&item| u64::from(fill.counts[item])).sum(),
    };
    let (domains, domain_count) = match rule.scope {
        Scope::Node => (fills.iter().map(on_node).collect(), super::node_count(fills)),
        Scope::Zone => {
            let mut domains = vec![Domain::default(); zones as usize];
            for fill in fills {
                let Some(domain) = fill.zone.and_then(|zone| domains.get_mut(zone as usize)) else { return false };
                domain.own += on_node(fill).own * u64::from(fill.nodes);
                domain.selected += on_node(fill).selected * u64::from(fill.nodes);
            }
            (domains, u64::from(zones))
        }
    };
    let itself = u64::from(rule.selects.contains(&rule.item));
    let occupied = || domains.iter().filter(|domain| domain.own > 0);
    match rule.kind {
        RuleKind::Apart => occupied().all(|domain| domain.selected == itself),
        RuleKind::Beside if rule.selects == [rule.item] => {
            let nodes: u32 = fills.iter().filter(|fill| fill.counts[rule.item] > 0).map(|fill| fill.nodes).sum();
            if rule.scope == Scope::Node { nodes <= 1 } else { occupied().count() <= 1 }
        }
        RuleKind::Beside => occupied().all(|domain| domain.selected > 0),
        RuleKind::Spread { max_skew, min_domains } => {
            // Selected pods that do not carry the rule may arrive later, so only the rule's own pods are held to it.
            let emptiest = domains.iter().map(|domain| domain.selected).min();
            let floor = emptiest.filter(|_| domain_count >= u64::from(min_domains)).unwrap_or(0);
            occupied().all(|domain| domain.own * itself <= floor + u64::from(max_skew))
        }
    }
}
