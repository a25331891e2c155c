//! From the nodes that the pods need to the nodes to buy: utilisation, spares and zones.

use nodefit_core::{CPU, MEMORY, Resources, SizingOptions};

use crate::SizingError;
use crate::error::MAX_ZONES;
use crate::packing::{Budget, Problem, Scope, Topology, nodes_for_any_order};
use crate::pool::Pool;
use crate::rules::Rules;

/// The work allowed for one search on one instance type. It is the same whatever else is ranked.
pub(crate) const SEARCH_BUDGET: Budget = Budget::new(1_500_000);
/// The same for simulated scheduling, in looks at one node.
pub(crate) const TRIAL_BUDGET: Budget = Budget::new(400_000_000);

#[derive(Clone, Copy)]
pub(crate) struct Margins {
    spare_nodes: u64,
    pub(crate) zones: u32,
    survive_zone_loss: bool,
    utilisation: Option<u32>,
}

impl Margins {
    pub(crate) fn new(options: &SizingOptions, zones_needed: u32) -> Result<Self, SizingError> {
        let SizingOptions { spare_nodes, survive_zone_loss, utilisation, .. } = *options;
        let zones = options.zones.unwrap_or(zones_needed.max(if survive_zone_loss { 3 } else { 1 }));
        if !(1 + u32::from(survive_zone_loss)..=MAX_ZONES).contains(&zones) {
            return Err(SizingError::Zones);
        }
        if utilisation.is_some_and(|percent| !(1..=100).contains(&percent)) {
            return Err(SizingError::Utilisation);
        }
        Ok(Self { spare_nodes: spare_nodes.into(), zones, survive_zone_loss, utilisation })
    }

    /// The fewest nodes on which all requests stay within the target. `None` if DaemonSets alone exceed it.
    pub(crate) fn for_utilisation(self, pool: &Pool, allocatable: &Resources) -> Option<u64> {
        let Some(percent) = self.utilisation else { return Some(0) };
        let total = pool.total_requests();
        let hundredths = |amounts: &Resources, resource| amounts.amount(resource).unsigned_abs() as u128 * 100;
        [CPU, MEMORY].into_iter().try_fold(0, |nodes: u64, resource| {
            let allowed = hundredths(allocatable, resource) / 100 * u128::from(percent);
            let each = allowed.checked_sub(hundredths(&pool.daemonsets, resource)).filter(|&each| each > 0)?;
            Some(nodes.max(u32::try_from(hundredths(&total, resource).div_ceil(each)).ok()?.into()))
        })
    }

    /// Enough nodes, equal in each zone, that `working` remain after the losses asked for.
    pub(crate) fn to_buy(self, working: u64) -> u64 {
        let surviving_zones = u64::from(self.zones - u32::from(self.survive_zone_loss));
        (working + self.spare_nodes).div_ceil(surviving_zones) * u64::from(self.zones)
    }

    pub(crate) fn topology(self, rules: &Rules) -> Topology {
        let zoned = rules.topology.iter().any(|rule| rule.scope == Scope::Zone);
        Topology { zones: if zoned { self.zones } else { 1 }, rules: rules.topology.clone() }
    }
}

/// The working nodes on which every pod is placed in any order. `None` if there is no such count, or none was found.
pub(crate) fn working_nodes(problem: &Problem, topology: &Topology, at_least: u64) -> Option<u64> {
    let by_room = nodes_for_any_order(problem, SEARCH_BUDGET)?;
    topology.nodes_in_trials(problem, by_room.max(at_least), TRIAL_BUDGET)
}
