use std::borrow::Cow;
use std::sync::Arc;

use crate::advice::{self, Estimates, Preparation, RemedySearch, ResilienceCheck, Search};
use crate::amount::Ratio;
use crate::answer::Answer;
use crate::model::{Platform, SelectorEvaluator, Snapshot};
use crate::question::Evaluator;
use crate::report::{
    Corner, Ratios, Readiness, Remedy, Report, RunningWorkload, Slider, Stretch, UpgradeReport, Verdict, Warning,
};
use crate::scenario::{Scenario, ScenarioError, Workload};
use crate::{Name, cluster, hiding};

/// Answers scenarios about one snapshot. It remembers what a slider leaves unchanged, so keep it between questions.
pub struct Planner {
    evaluator: Evaluator,
    estimates: Estimates,
}

impl Planner {
    /// It cannot evaluate device selectors, so a workload that depends on one is unverified.
    pub fn new(snapshot: Arc<Snapshot>) -> Self {
        Self { evaluator: Evaluator::new(snapshot, None), estimates: Estimates::default() }
    }

    /// One that can, given `nodefit_cel::evaluate`.
    pub fn with_selectors(snapshot: Arc<Snapshot>, selectors: SelectorEvaluator) -> Self {
        Self { evaluator: Evaluator::new(snapshot, Some(selectors)), estimates: Estimates::default() }
    }

    /// Like [`hide_names`](crate::hide_names). Device selectors are hidden too, and keep their results.
    pub fn hide_names(&self, scenario: &Scenario) -> (Snapshot, Scenario) {
        hiding::hide(self.snapshot(), scenario, self.evaluator.platforms.selectors())
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        &self.evaluator.snapshot
    }

    /// Whose rules answer this scenario.
    pub fn platform(&self, scenario: &Scenario) -> Platform {
        self.evaluator.platforms.of_workloads(scenario)
    }

    /// The verdict alone, which is the quickest question.
    pub fn verdict(&self, scenario: &Scenario) -> Result<Verdict, ScenarioError> {
        if scenario.node_autoscaler {
            return Ok(self.evaluate(scenario)?.summary().verdict);
        }
        self.evaluator.verdict(scenario)
    }

    /// The verdict with its reasons, ceilings and nodes.
    pub fn evaluate(&self, scenario: &Scenario) -> Result<Answer, ScenarioError> {
        self.estimates.answer(&self.evaluator, scenario)
    }

    /// [`Self::evaluate`], in steps.
    #[doc(hidden)]
    pub fn preparation(&self, scenario: &Scenario) -> Preparation {
        Preparation::new(self.evaluator.sharing_edits(), self.estimates.clone(), scenario.clone())
    }

    /// With the nodes that the autoscaler would add among its edits. Searches along sliders keep those nodes.
    fn scaled<'a>(&self, scenario: &'a Scenario) -> Cow<'a, Scenario> {
        self.estimates.scaled(&self.evaluator, scenario)
    }

    /// The answer in full, with advice.
    pub fn report(&self, scenario: &Scenario) -> Result<Report, ScenarioError> {
        advice::report(&self.evaluator, &self.estimates, scenario)
    }

    /// The workloads in the snapshot, by name.
    pub fn running_workloads(&self) -> Vec<RunningWorkload> {
        cluster::running_workloads(self.snapshot())
    }

    /// The pods that have no node, as `namespace/name`.
    pub fn pending_pods(&self) -> Vec<Name> {
        cluster::pending_pods(self.snapshot())
    }

    /// A running workload or a single pod, given as `namespace/name`, as a workload that replaces it.
    pub fn workload_of(&self, name: &str) -> Result<Workload, ScenarioError> {
        cluster::workload_of(self.snapshot(), &name.into())
    }

    /// For a workload that is refused or must wait: changes that make it fit, the mildest first. Each has been tried.
    pub fn remedies(&self, scenario: &Scenario) -> Vec<Remedy> {
        self.remedy_search(scenario).finish()
    }

    /// [`Self::remedies`], in steps.
    #[doc(hidden)]
    pub fn remedy_search(&self, scenario: &Scenario) -> RemedySearch {
        RemedySearch::for_answer(&self.evaluator, &self.estimates, scenario, self.evaluate(scenario).ok())
    }

    /// The verdicts along a slider from `low` to `high`. Boundaries are found to a thousandth of the range, and more
    /// finely near `low`, where a slider's steps are small.
    #[doc(hidden)]
    pub fn track(&self, scenario: &Scenario, slider: &Slider, low: i64, high: i64) -> Vec<Stretch> {
        self.track_search(scenario, slider, low, high).finish()
    }

    /// [`Self::track`], in steps.
    #[doc(hidden)]
    pub fn track_search(&self, scenario: &Scenario, slider: &Slider, low: i64, high: i64) -> Search<Vec<Stretch>> {
        advice::track(&self.evaluator, &self.scaled(scenario), slider, low, high)
    }

    /// The corners of the CPU-by-memory region in which the focused workload fits, by rising CPU.
    /// It is empty when nothing fits or free room is unknown.
    pub fn frontier(&self, scenario: &Scenario) -> Vec<Corner> {
        advice::frontier(&self.evaluator, &self.scaled(scenario))
    }

    /// The least ratios for the policy, in steps of 0.01, at which everything fits. Its groups keep their own.
    pub fn smallest_ratio(&self, scenario: &Scenario) -> Option<Ratios> {
        self.smallest_ratio_search(scenario).finish()
    }

    /// [`Self::smallest_ratio`], in steps.
    #[doc(hidden)]
    pub fn smallest_ratio_search(&self, scenario: &Scenario) -> Search<Option<Ratios>> {
        advice::smallest_ratio(&self.evaluator, &self.scaled(scenario))
    }

    /// The largest growth, in steps of 0.01, at which everything fits.
    pub fn growth_ceiling(&self, scenario: &Scenario) -> Option<Ratio> {
        advice::growth_ceiling(&self.evaluator, &self.scaled(scenario))
    }

    /// Checks the scenario's workload, or else the envelope in the snapshot, or else 2 CPU and 8Gi, on the Ready nodes.
    pub fn readiness(&self, scenario: &Scenario) -> Result<Readiness, ScenarioError> {
        let (readiness, search) = self.readiness_before_remedies(scenario)?;
        Ok(Readiness { remedies: search.finish(), ..readiness })
    }

    /// The same with no remedies yet, and the search for them.
    #[doc(hidden)]
    pub fn readiness_before_remedies(&self, scenario: &Scenario) -> Result<(Readiness, RemedySearch), ScenarioError> {
        advice::readiness(&self.evaluator, scenario)
    }

    /// Starts the check on the cluster as the scenario leaves it: edited, and with its workloads placed.
    pub fn resilience(&self, scenario: &Scenario) -> Result<ResilienceCheck, ScenarioError> {
        ResilienceCheck::new(&self.evaluator, &self.scaled(scenario))
    }

    /// The CPU or memory ratio of nodes that have none of their own: the scenario's, its preset's or the cluster's.
    pub fn ratio(&self, scenario: &Scenario, resource: &str) -> Ratio {
        advice::ratio(&self.evaluator, scenario, resource)
    }

    /// On CubeSandbox with no design chosen, the answer if the master applies its ratios after all.
    #[doc(hidden)]
    pub fn other_design(&self, scenario: &Scenario) -> Option<Warning> {
        advice::other_design(&self.evaluator, scenario)
    }

    /// The scenario's [`Upgrade`](crate::Upgrade), node by node. Its edits play no part.
    pub fn upgrade(&self, scenario: &Scenario) -> Result<UpgradeReport, ScenarioError> {
        advice::cube_upgrade(&self.evaluator, scenario)
    }
}
