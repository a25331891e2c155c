//! The answer with the what-ifs taken away, which stands beside every what-if.

use crate::advice::Sizer;
use crate::cluster::Cache;
use crate::fit::{Outlook, Question};
use crate::{Amounts, Planner, Scenario, ScenarioError, Verdict};

pub(super) struct Today {
    /// With no ratios, reservations or edits.
    pub verdict: Verdict,
    /// With the edits kept, which shows a drain that works only under a ratio.
    pub without_policy: Verdict,
    /// When only the policy makes it fit, lower requests that fit without it.
    pub requests: Option<Amounts>,
}

/// Today's answers stay the same while a ratio's slider moves.
pub(crate) struct TodayCaches {
    verdicts: Cache<Scenario, Result<Verdict, ScenarioError>>,
    requests: Cache<Scenario, Option<Amounts>>,
}

impl Default for TodayCaches {
    fn default() -> Self {
        Self { verdicts: Cache::new(2), requests: Cache::new(1) }
    }
}

impl Today {
    /// `chosen` is the plan of `scenario` that got `verdict`.
    pub(super) fn new(
        planner: &Planner,
        scenario: &Scenario,
        chosen: &Scenario,
        verdict: Verdict,
    ) -> Result<Self, ScenarioError> {
        let plain = |scenario: &Scenario| Scenario { policy: scenario.policy.today(), ..scenario.clone() };
        let verdict_of = |other: Scenario| match other == *scenario {
            true => Ok(verdict),
            false => Result::clone(&planner.today.verdicts.get_or(&other, || planner.verdict(&other))),
        };
        let without_policy = verdict_of(plain(scenario))?;
        let requests =
            (verdict == Verdict::Fits && without_policy != Verdict::Fits).then(|| plain(chosen)).and_then(|plain| {
                Option::clone(&planner.today.requests.get_or(&plain, || lowered_requests(planner, &plain)))
            });
        Ok(Self { verdict: verdict_of(Scenario { edits: Vec::new(), ..plain(scenario) })?, without_policy, requests })
    }
}

/// The focused workload's requests, lowered until everything fits.
fn lowered_requests(planner: &Planner, scenario: &Scenario) -> Option<Amounts> {
    let question = Question::new(planner, scenario.clone().into()).ok()?;
    let (focus, trial) = (question.focus().filter(|_| question.is_sizable())?, question.trial(Outlook::Cautious));
    let mut requests = trial.asks[focus].requests.clone();
    requests.overlay(&Sizer::new(&trial, &trial.state(), focus).shrunk()?);
    Some((&requests).into())
}
