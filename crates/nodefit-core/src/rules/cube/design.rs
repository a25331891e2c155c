//! What the choice of design means for a scenario.

use super::Cube;
use super::quota::Host;
use crate::{Planner, Platform, Ratio, RatioAt, Scenario, Warning};

impl Planner {
    /// The CPU or memory ratio of nodes that have none of their own: the scenario's, its preset's or the cluster's.
    pub fn ratio(&self, scenario: &Scenario, resource: &str) -> Ratio {
        let configured = || {
            let rules = Cube::new(self.snapshot(), &scenario.policy);
            match scenario.policy.ratio_at.filter(|_| self.platform(scenario) == Platform::CubeSandbox)? {
                RatioAt::None => None,
                RatioAt::Node => {
                    Some(Host::new(self.snapshot().nodes().first()?, rules.cubelets()).own_ratio(resource))
                }
                RatioAt::Scheduler | RatioAt::Both => Some(rules.master.ratio(None, resource)),
            }
        };
        scenario.policy.for_all(resource).ratio.or_else(configured).unwrap_or_default()
    }

    /// On CubeSandbox with no design chosen, the answer if the master applies its ratios after all.
    pub fn other_design(&self, scenario: &Scenario) -> Option<Warning> {
        if self.platform(scenario) != Platform::CubeSandbox || scenario.policy.ratio_at.is_some() {
            return None;
        }
        let mut other = scenario.clone();
        other.policy.ratio_at = Some(RatioAt::Scheduler);
        let answer = self.evaluate(&other).ok()?;
        let room = answer.summary().max_replicas.map_or(String::new(), |most| format!(", with room for {most}"));
        let message =
            format!("With the ratio at the scheduler, the verdict is {}{room}.", answer.summary().verdict.as_str());
        Some(Warning::new("other-design", message))
    }
}
