//! DefaultPreemption: which pods of lower priority are evicted, and on which node.
//!
//! On each node the scheduler takes every evictable pod away, then puts back as many as it can: first those whose
//! eviction would break a disruption budget, then the rest, each by priority and age. So the victims are not always
//! the fewest. On a full node with a 2-CPU pod of priority 5 and two 1-CPU pods of priority 1, a 2-CPU pod evicts the
//! two small ones, because the large one is put back first.

use std::sync::Arc;

use crate::framework::{NEVER_PREEMPTED, Preemption, PreemptionCandidate, Rank};
use crate::model::{Kind, Snapshot, Template};
use crate::report::Code;

pub(crate) struct DefaultPreemption {
    pub snapshot: Arc<Snapshot>,
}

impl Preemption for DefaultPreemption {
    /// A pod whose priority the input does not show is never evicted. Nor is a static pod: deleting its mirror stops nothing.
    fn preemption_priority(&self, template: &Template) -> i32 {
        if template.owner.as_ref().is_some_and(|owner| owner.kind == Kind::StaticPod) {
            return NEVER_PREEMPTED;
        }
        match (template.priority, &template.priority_class) {
            (Some(priority), _) => priority,
            (None, _) if template.opaque => NEVER_PREEMPTED,
            (None, Some(name)) => {
                let class = self.snapshot.facts().priority_classes.iter().find(|class| class.name == *name);
                class.map_or(NEVER_PREEMPTED, |class| class.value)
            }
            (None, None) => 0,
        }
    }

    fn select_victims(&self, candidate: &mut dyn PreemptionCandidate) -> Option<Rank> {
        // The scheduler skips a node whose first failing filter is one that it calls unresolvable.
        if candidate.has_room() && matches!(candidate.topology_refusal(), Some(Code::PodAffinity | Code::MissingLabel))
        {
            return None;
        }
        let mut evictable = candidate.evictable();
        let violators = candidate.disruption_budget_violators(&evictable);
        if !violators.is_empty() {
            evictable.retain(|id| !violators.contains(id));
            evictable.splice(0..0, violators.iter().copied());
        }
        if !candidate.evict_all_then_reprieve(&evictable) || candidate.victims().is_empty() {
            return None;
        }
        Some(rank(candidate, &violators))
    }
}

/// The scheduler prefers the node with the fewest broken budgets, then the lowest priority of its top victim, the
/// lowest sum of priorities, the fewest victims, and last the one whose top victims started latest.
fn rank(candidate: &dyn PreemptionCandidate, violators: &[u32]) -> Rank {
    let victims = candidate.victims();
    let mut violations = 0;
    let mut top_priority = i32::MIN;
    let mut oldest_at_top = i64::MAX;
    let mut priority_sum = 0;
    for &victim in victims {
        let priority = candidate.preemption_priority(victim);
        violations += i64::from(violators.contains(&victim));
        // The offset keeps a node with many victims of negative priority from looking cheap.
        priority_sum += i64::from(priority) + (1 << 31);
        if priority > top_priority {
            top_priority = priority;
            oldest_at_top = candidate.started(victim);
        } else if priority == top_priority {
            oldest_at_top = oldest_at_top.min(candidate.started(victim));
        }
    }
    [violations, top_priority.into(), priority_sum, victims.len() as i64, oldest_at_top.saturating_neg()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amount::Resources;
    use crate::model::{DisruptionBudget, Pod, SnapshotBuilder};
    use crate::scenario::Workload;
    use crate::testing::{app, cluster, evaluate, node, pod, selector_of};

    fn running(name: &str, node: &str, cpu: i64, priority: i32) -> Pod {
        pod(name, node, cpu, Template { priority: Some(priority), ..app(name) })
    }

    /// For a pod of 2 CPU and priority 10.
    fn victims(cluster: SnapshotBuilder) -> Vec<String> {
        let template = Template { priority: Some(10), ..Template::default() };
        let answer = evaluate(cluster, Workload { template, ..Workload::envelope(Resources::cpu_memory(2000, 0), 1) });
        answer.summary().preemption.as_ref().map(|preemption| preemption.victims.clone()).unwrap_or_default()
    }

    fn one_large_and_two_small() -> SnapshotBuilder {
        cluster([node("a")], [running("large", "a", 2000, 5), running("s1", "a", 1000, 1), running("s2", "a", 1000, 1)])
    }

    #[test]
    fn the_more_important_pod_is_spared_though_that_takes_more_victims() {
        assert_eq!(victims(one_large_and_two_small()), ["default/s1", "default/s2"]);
    }

    #[test]
    fn a_pod_under_a_spent_budget_is_spared_first() {
        let mut cluster = one_large_and_two_small();
        let selector = Some(selector_of("s1"));
        cluster.facts.budgets.push(DisruptionBudget { namespace: "default".into(), selector, ..Default::default() });
        assert_eq!(victims(cluster), ["default/large"]);
    }

    #[test]
    fn the_node_with_the_least_important_victim_is_taken_and_an_equal_is_never_evicted() {
        let pods = [running("five", "a", 4000, 5), running("two", "b", 4000, 2)];
        assert_eq!(victims(cluster([node("a"), node("b")], pods)), ["default/two"]);
        assert!(victims(cluster([node("a")], [running("equal", "a", 4000, 10)])).is_empty());
    }
}
