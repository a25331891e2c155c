//! How far the node autoscaler may grow each pool.

use std::sync::Arc;

use crate::Name;
use crate::amount::{Resources, format_quantity};
use crate::model::{KARPENTER_POOL_LABEL, Node, Requirement, Snapshot};
use crate::scenario::{Scenario, ScenarioError};
use crate::words::counted;

/// A pool, or the part of it in one zone.
#[derive(Default)]
pub(super) struct PoolLimit {
    pub pool: Name,
    zone: Option<Name>,
    is_karpenter: bool,
    most_nodes: Option<u32>,
    most_capacity: Resources,
    requirements: Vec<Requirement>,
    pub weight: i32,
}

impl PoolLimit {
    /// The snapshot's limits, with the scenario's in place of those for the same pools.
    pub(super) fn all(snapshot: &Snapshot, scenario: &Scenario) -> Result<Vec<Self>, ScenarioError> {
        let mut limits: Vec<Self> = Vec::new();
        for listed in &snapshot.facts().objects.autoscaled_pools {
            let (Some(pool), zone) = listed.pool_and_zone(snapshot.nodes()) else { continue };
            // A pool can have several groups whose names do not show their zones.
            match limits
                .iter_mut()
                .find(|known| known.pool == *pool && known.zone.as_ref() == zone && !listed.karpenter)
            {
                Some(known) => {
                    known.most_nodes = known.most_nodes.zip(listed.most_nodes).map(|(a, b)| a.saturating_add(b))
                }
                None => limits.push(Self {
                    pool: pool.clone(),
                    zone: zone.cloned(),
                    is_karpenter: listed.karpenter,
                    most_nodes: listed.most_nodes,
                    most_capacity: listed.limits.clone(),
                    requirements: listed.requirements.clone(),
                    weight: listed.weight,
                }),
            }
        }
        for maximum in &scenario.node_groups {
            let known = limits.extract_if(.., |known| known.pool == maximum.pool).last();
            let limit = Self {
                pool: maximum.pool.clone(),
                zone: None,
                most_nodes: Some(maximum.nodes),
                most_capacity: Resources::default(),
                ..known.unwrap_or_default()
            };
            if !snapshot.nodes().iter().any(|node| limit.includes(node)) {
                return Err(ScenarioError::UnknownPool(maximum.pool.clone()));
            }
            limits.push(limit);
        }
        Ok(limits)
    }

    pub(super) fn includes(&self, node: &Node) -> bool {
        let pool = if self.is_karpenter { node.labels.get(KARPENTER_POOL_LABEL) } else { Some(node.autoscaled_pool()) };
        pool == Some(&self.pool) && self.zone.as_ref().is_none_or(|zone| node.zone() == Some(zone))
    }

    /// Whether a new node could be like this one. A label that the node lacks is the cloud's to set.
    pub(super) fn may_copy(&self, node: &Node) -> bool {
        let accepts = |test: &Requirement| node.labels.get(&test.key).is_none_or(|value| test.accepts(Some(value)));
        self.includes(node) && self.requirements.iter().all(accepts)
    }

    /// How many more nodes like `model` it allows beside `nodes`, and the limit that decides, as a clause.
    pub(super) fn allowance(&self, nodes: &[Arc<Node>], model: &Node) -> (i64, String) {
        let own = || nodes.iter().filter(|node| self.includes(node));
        let place = self.zone.as_ref().map_or(String::new(), |zone| format!(" in {zone}"));
        let mut tightest = (i64::MAX, String::new());
        if let Some(most) = self.most_nodes {
            let clause = format!("the pool {}{place} is at its maximum of {}", self.pool, counted(most, "node"));
            tightest = (i64::from(most) - own().count() as i64, clause);
        }
        for (resource, most) in self.most_capacity.iter() {
            let capacity = |node: &Node| node.size.capacity_of(resource).map_or(0, |capacity| capacity.get());
            let used = own().map(|node| capacity(node)).fold(0, i64::saturating_add);
            if let Some(allowed) = (most - used).checked_div(capacity(model)).filter(|allowed| *allowed < tightest.0) {
                let most = format_quantity(resource, most);
                tightest = (
                    allowed,
                    format!("another node would take the pool {} past its {resource} limit of {most}", self.pool),
                );
            }
        }
        (tightest.0.max(0), tightest.1)
    }
}
