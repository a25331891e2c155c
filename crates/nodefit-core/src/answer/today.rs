//! The answer with the what-ifs taken away, which stands beside every what-if.

use super::Shrink;
use crate::pausable::pause;
use crate::question::Evaluator;
use crate::report::{Amounts, ContainerRequests, Verdict};
use crate::scenario::{Scenario, ScenarioError};
use crate::scheduler::Outlook;

pub(super) struct Today {
    /// With no ratios, reservations or edits.
    pub verdict: Verdict,
    /// With the edits kept, which shows a drain that works only under a ratio.
    pub without_policy: Verdict,
    /// When only the policy makes it fit, lower requests that fit without it.
    pub requests: Option<Amounts>,
    /// How to write `requests` in a manifest.
    pub containers: Vec<ContainerRequests>,
}

impl Today {
    /// `chosen` is the plan of `scenario` that got `verdict`.
    pub(super) async fn new(
        evaluator: &Evaluator,
        scenario: &Scenario,
        chosen: &Scenario,
        verdict: Verdict,
    ) -> Result<Self, ScenarioError> {
        let cache = &evaluator.cache;
        let under_todays_policy =
            |scenario: &Scenario| Scenario { policy: scenario.policy.today(), ..scenario.clone() };
        let verdict_of = async |other: Scenario| {
            if other == *scenario {
                return Ok(verdict);
            }
            if let Some(known) = cache.verdicts_today.get(&other) {
                return Result::clone(&known);
            }
            let found = evaluator.verdict(&other).await;
            Result::clone(&cache.verdicts_today.put(other, found))
        };
        let without_policy = verdict_of(under_todays_policy(scenario)).await?;
        let mut lowered = None;
        if verdict == Verdict::Fits && without_policy != Verdict::Fits {
            let plan = under_todays_policy(chosen);
            lowered = match cache.requests_today.get(&plan) {
                Some(known) => Option::clone(&known),
                None => {
                    let found = lowered_requests(evaluator, &plan).await;
                    Option::clone(&cache.requests_today.put(plan, found))
                }
            };
        }
        pause().await;
        let verdict = verdict_of(Scenario { edits: Vec::new(), ..under_todays_policy(scenario) }).await?;
        let (requests, containers) = lowered.unzip();
        Ok(Self { verdict, without_policy, requests, containers: containers.unwrap_or_default() })
    }
}

/// The focused workload's requests, lowered until everything fits.
async fn lowered_requests(evaluator: &Evaluator, plan: &Scenario) -> Option<(Amounts, Vec<ContainerRequests>)> {
    let question = evaluator.question_of_plan(plan.clone().into()).ok()?;
    let focus = question.sizable_focus()?;
    let problem = question.problem(Outlook::Cautious);
    let shrink = Shrink::find(&problem, focus).await?;
    let group = &problem.groups[focus];
    let workload = &plan.workloads[group.workload?];
    // An envelope is asked for without its runtime's overhead.
    let is_envelope = workload.footprint.containers.is_empty();
    let mut requests = if is_envelope { workload.requests.clone() } else { group.requests().clone() };
    requests.overlay(&shrink.requests);
    Some(((&requests).into(), shrink.containers))
}
