use std::rc::Rc;
use std::sync::Arc;

use super::workloads::is_rolling;
use super::{Question, plans};
use crate::Name;
use crate::changes::EditedCluster;
use crate::cluster::{Cluster, Target};
use crate::framework::Profile;
use crate::model::{Platform, SelectorEvaluator, Snapshot};
use crate::platforms::Platforms;
use crate::report::Verdict;
use crate::scenario::{MAX_REPLICAS, Scenario, ScenarioError, Workload};
use crate::scheduler::{CachedCluster, EditsKey, QuestionCache, SchedulingContext, TargetKey};

/// Turns scenarios about one snapshot into questions, and owns what is cached between them.
pub(crate) struct Evaluator {
    pub snapshot: Arc<Snapshot>,
    pub platforms: Platforms,
    pub cache: QuestionCache<EditedCluster>,
    pub(super) cluster: Rc<CachedCluster>,
}

impl Evaluator {
    pub(crate) fn new(snapshot: Arc<Snapshot>, selectors: Option<SelectorEvaluator>) -> Self {
        let cluster = CachedCluster::new(Cluster::of(&snapshot));
        let platforms = Platforms::new(&snapshot, &cluster, selectors);
        Self { platforms, snapshot, cache: QuestionCache::new(), cluster }
    }

    /// For a search that keeps the user's edits and policy.
    pub(crate) fn sharing_edits(&self) -> Self {
        self.with(self.platforms.clone(), self.cache.sharing_edits())
    }

    /// For a search that tries other edits or ratios, and must not push the user's out of the cache.
    pub(crate) fn for_other_edits(&self) -> Self {
        self.with(self.platforms.clone(), self.cache.for_other_edits())
    }

    /// One that refuses every node that is not Ready.
    pub(crate) fn on_ready_nodes(&self) -> Self {
        self.with(self.platforms.on_ready_nodes(), self.cache.for_other_edits())
    }

    fn with(&self, platforms: Platforms, cache: QuestionCache<EditedCluster>) -> Self {
        Self { snapshot: self.snapshot.clone(), platforms, cache, cluster: self.cluster.clone() }
    }

    pub(crate) fn verdict(&self, scenario: &Scenario) -> Result<Verdict, ScenarioError> {
        Ok(self.best_plan(scenario)?.1)
    }

    /// Whether the scenario is sure to fit now.
    pub(crate) fn fits(&self, scenario: &Scenario) -> bool {
        plans(scenario).any(|plan| self.question_of_plan(plan).is_ok_and(|question| question.fits()))
    }

    /// The question for the plan that the answer is about.
    pub(crate) fn question(&self, scenario: &Scenario) -> Result<Question, ScenarioError> {
        let plan = if scenario.has_alternatives() { self.best_plan(scenario)?.0 } else { Rc::new(scenario.clone()) };
        self.question_of_plan(plan)
    }

    /// The first plan that fits, or else the first with the mildest verdict.
    fn best_plan(&self, scenario: &Scenario) -> Result<(Rc<Scenario>, Verdict), ScenarioError> {
        let severity = |verdict: Verdict| (verdict.is_refusal(), verdict);
        let mut best: Option<(Rc<Scenario>, Verdict)> = None;
        for plan in plans(scenario) {
            let verdict = self.question_of_plan(plan.clone())?.judge().verdict;
            if best.as_ref().is_none_or(|(_, best)| severity(verdict) < severity(*best)) {
                best = Some((plan, verdict));
            }
            if verdict == Verdict::Fits {
                break;
            }
        }
        Ok(best.expect("every scenario has at least one plan"))
    }

    /// The workloads' alternatives play no part here.
    pub(crate) fn question_of_plan(&self, plan: Rc<Scenario>) -> Result<Question, ScenarioError> {
        let replicas = |workload: &Workload| u64::from(plan.replicas_of(workload)) + u64::from(workload.surge);
        if plan.workloads.iter().map(replicas).sum::<u64>() > MAX_REPLICAS.into() {
            return Err(ScenarioError::TooManyReplicas);
        }
        let mut context = self.context(self.platforms.of_workloads(&plan), plan.clone())?;
        let mut replaced = Vec::new();
        let mut stopped_at_once = Vec::new();
        for workload in &plan.workloads {
            let target = self.replaced_by(workload, &context.profile)?;
            if !is_rolling(workload) {
                stopped_at_once.extend(target.clone());
            }
            replaced.push(target);
        }
        let edited = self.edited(&plan, stopped_at_once, &context.profile)?;
        context.cluster = edited.cluster.clone();
        let mut question = Question::new(context, edited);
        for (position, (workload, target)) in plan.workloads.iter().zip(replaced).enumerate() {
            question.add_workload(position, workload, target, self.pending_pod(&plan, workload));
        }
        Ok(question)
    }

    /// On the cluster as it is before any edit.
    pub(crate) fn context(
        &self,
        platform: Platform,
        scenario: Rc<Scenario>,
    ) -> Result<SchedulingContext, ScenarioError> {
        let profile = self.platforms.profile(platform, &scenario)?;
        Ok(SchedulingContext::new(self.snapshot.clone(), self.cluster.clone(), profile, scenario))
    }

    /// The running workload that `workload` takes the place of. One that the scenario names must be there.
    fn replaced_by(&self, workload: &Workload, profile: &Profile) -> Result<Option<Target>, ScenarioError> {
        let find = |name: &Name| {
            let key = TargetKey { workload: name.clone(), kind: workload.kind };
            let found =
                self.cache.targets.get_or(&key, || Target::find(self.snapshot.pods(), name, Some(workload.kind)));
            Result::clone(&found)
        };
        match &workload.resize {
            Some(name) => find(name).map(Some),
            None => Ok(profile.replaces(workload).and_then(|name| find(&name).ok())),
        }
    }

    fn edited(
        &self,
        plan: &Rc<Scenario>,
        replaced: Vec<Target>,
        profile: &Profile,
    ) -> Result<Rc<EditedCluster>, ScenarioError> {
        let mut key = EditsKey { edits: plan.edits.clone(), replaced, ..EditsKey::default() };
        let mut cache = &self.cache.resized;
        if !plan.edits.is_empty() {
            key.policy = plan.policy.clone();
            key.assumes_empty = plan.empty;
            key.pools = plan.pools.clone();
            key.additions = profile.additions.clone();
            cache = &self.cache.edited;
        }
        if let Some(edited) = cache.get(&key) {
            return Ok(edited);
        }
        cache.make_room();
        // Displaced pods go back to the cluster's own scheduler, even where another places the workloads.
        let context = self.context(self.platforms.of_cluster(plan), plan.clone())?;
        let edited = EditedCluster::new(&context, &key.replaced)?;
        Ok(cache.put(key, edited))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amount::{CPU, GIB, Ratio, Resources};
    use crate::answer::Answer;
    use crate::scenario::Edit;
    use crate::testing::{cluster, node};

    #[test]
    fn a_request_can_change_under_a_ratio_without_the_edits_being_made_again() {
        let evaluator = Evaluator::new(cluster([node("worker")], []).finish().into(), None);
        let mut scenario = Scenario::of(Workload::envelope(Resources::cpu_memory(1000, GIB), 1));
        scenario.edits.push(Edit::Cordon { node: "worker".into() });
        scenario.policy.cpu_ratio = Some(Ratio::percent(200));

        let before = Answer::new(&evaluator, &scenario).unwrap();
        scenario.workloads[0].requests.set(CPU, 2000);
        let after = Answer::new(&evaluator, &scenario).unwrap();
        assert!(Rc::ptr_eq(&before.question().edited, &after.question().edited));
    }
}
