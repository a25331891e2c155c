//! Replaces the names in a snapshot and a scenario, so that they can be shared and still give the same answers.
//!
//! Both are walked twice: once to learn every name, and once to replace it.
//!
//! Every struct is taken apart with no `..`, even one that holds no name. So a new field does not compile until someone
//! has decided whether to hide it.

mod aliases;
mod cluster;
mod devices;
mod facts;
mod nomad;
mod objects;
mod scenario;
mod storage;
mod template;

use self::aliases::{Aliases, Sort};
use crate::model::{SelectorEvaluator, Snapshot};
use crate::report::Warning;
use crate::scenario::Scenario;

/// Copies with every name, label, selector and taint replaced. Nodes, pods and workloads keep their positions.
///
/// Amounts, ports, times, resource names, instance types and the platforms' own label keys stay. A workload that depends on a
/// device selector is then unverified. [`Planner::hide_names`](crate::Planner::hide_names) keeps the selectors' results.
pub fn hide_names(snapshot: &Snapshot, scenario: &Scenario) -> (Snapshot, Scenario) {
    hide(snapshot, scenario, None)
}

pub(crate) fn hide(
    snapshot: &Snapshot,
    scenario: &Scenario,
    selectors: Option<SelectorEvaluator>,
) -> (Snapshot, Scenario) {
    let mut aliases = Aliases::new(snapshot, selectors);
    aliases.learn_own_claims(snapshot, scenario);
    aliases.snapshot(snapshot);
    aliases.scenario(scenario.clone());
    aliases.assign();
    (aliases.snapshot(snapshot), aliases.scenario(scenario.clone()))
}

impl Warning {
    /// A warning about the input may quote any of it, so only its code is kept.
    pub fn without_names(&self) -> Self {
        let message = format!("The input had a warning ({}), whose words are hidden with the names.", self.code);
        Self { code: self.code.clone(), message }
    }
}
