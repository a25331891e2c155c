//! Shared pools: resources that belong to the whole cluster and to no node, such as licences. Armada calls them
//! floating resources. No snapshot shows how much of one is in use, so the scenario must say.

use std::rc::Rc;

use crate::Name;
use crate::framework::{Budget, BudgetKind, Charge, Plugin, Replica};
use crate::model::Snapshot;
use crate::scenario::{Scenario, ScenarioError};

pub(crate) struct SharedPools {
    pools: Vec<Rc<Budget>>,
}

impl SharedPools {
    /// The scenario's pools, then the floating resources of the snapshot's Armada config.
    pub(crate) fn new(snapshot: &Snapshot, scenario: &Scenario) -> Result<Self, ScenarioError> {
        let floating = snapshot.facts().armada.as_ref().map_or(&[][..], |config| &config.floating);
        let typed = scenario.pools.iter().map(|pool| (&pool.name, pool.total, pool.used));
        let configured = floating.iter().map(|resource| (&resource.name, None, None));
        let mut pools: Vec<Rc<Budget>> = Vec::new();
        for (name, total, mut used) in typed.chain(configured) {
            if pools.iter().any(|pool| pool.name == *name) {
                continue;
            }
            // The config gives a quantity for each Armada pool, and the snapshot does not say which pool it shows.
            let least_configured = floating.iter().filter(|each| each.name == *name).map(|each| each.quantity).min();
            let Some(total) = total.or(least_configured) else {
                return Err(ScenarioError::PoolWithoutTotal(name.clone()));
            };
            if scenario.empty {
                used.get_or_insert(0);
            }
            pools.push(Rc::new(Budget {
                id: name.clone(),
                name: name.clone(),
                kind: BudgetKind::SharedPool,
                total: total.max(0),
                used: used.map(|used| used.max(0)),
            }));
        }
        Ok(Self { pools })
    }
}

impl Plugin for SharedPools {
    fn floating_resources(&self) -> Vec<Name> {
        self.pools.iter().map(|pool| pool.name.clone()).collect()
    }

    fn add_charges(&self, replica: Replica<'_>, charges: &mut Vec<Charge>) {
        for pool in &self.pools {
            if let Some(each @ 1..) = replica.requests.get(&pool.name) {
                charges.push(Charge { budget: pool.clone(), each, adjustments: Vec::new(), precedes_pod: false });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amount::Resources;
    use crate::planner::Planner;
    use crate::report::Verdict;
    use crate::scenario::{SharedPool, Workload};
    use crate::testing::{cluster, node};

    fn outcome(total: Option<i64>, used: Option<i64>) -> Result<(Verdict, Option<u64>), ScenarioError> {
        let mut scenario = Scenario::of(Workload::envelope(Resources::cpu_memory(100, 0).with("licences", 2), 1));
        scenario.pools.push(SharedPool { name: "licences".into(), total, used });
        let answer = Planner::new(cluster([node("a")], []).finish().into()).evaluate(&scenario)?;
        Ok((answer.summary().verdict, answer.summary().max_replicas))
    }

    #[test]
    fn what_is_left_of_the_pool_limits_the_count() {
        assert_eq!(outcome(Some(10), Some(3)), Ok((Verdict::Fits, Some(3))));
        assert_eq!(outcome(Some(10), Some(9)), Ok((Verdict::OverCommitted, Some(0))));
    }

    #[test]
    fn a_pool_needs_a_total_and_is_unverified_without_its_use() {
        assert_eq!(outcome(Some(10), None), Ok((Verdict::Unverified, None)));
        assert_eq!(outcome(None, Some(0)), Err(ScenarioError::PoolWithoutTotal("licences".into())));
    }
}
