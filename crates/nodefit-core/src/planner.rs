use std::rc::Rc;
use std::sync::Arc;

use crate::answer::TodayCaches;
use crate::cluster::{self, Cache, Cluster, Edited, Target};
use crate::fit::{Ground, Question};
use crate::rules::{Rules, armada_takes};
use crate::{
    Answer, Edit, Name, Platform, Policy, REPORT_VERSION, RemedySearch, Report, RunningWorkload, Scenario,
    ScenarioError, Snapshot, Verdict, Workload,
};

/// The most combinations of alternatives that are tried.
const MOST_PLANS: usize = 256;

/// Answers scenarios about one snapshot. It remembers what a slider leaves unchanged, so keep it between questions.
pub struct Planner {
    snapshot: Arc<Snapshot>,
    cluster: Rc<Cluster>,
    has_armada_pods: bool,
    ready_only: bool,
    /// Without and with edits. An answer needs one of the first and two of the second: under its policy and today's.
    edited: Rc<[Cache<EditKey, Edited>; 2]>,
    pub(crate) today: TodayCaches,
    targets: Rc<Cache<(Name, crate::Kind), Result<Target, ScenarioError>>>,
}

/// Where displaced pods go depends on the policy and on what is assumed empty.
type EditKey = (Vec<Edit>, Vec<Target>, Option<(Policy, bool)>);

impl Planner {
    pub fn new(snapshot: Arc<Snapshot>) -> Self {
        let cluster = Rc::new(Cluster::of(&snapshot));
        let has_armada_pods = cluster.templates.iter().any(|template| template.armada.is_some());
        Self {
            snapshot,
            cluster,
            has_armada_pods,
            ready_only: false,
            edited: [2, 2].map(Cache::new).into(),
            today: TodayCaches::default(),
            targets: Cache::new(64).into(),
        }
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }

    /// Whose rules answer this scenario.
    pub fn platform(&self, scenario: &Scenario) -> Platform {
        match self.cluster_platform(scenario) {
            Platform::Kubernetes if armada_takes(&self.snapshot, self.has_armada_pods, &scenario.workloads) => {
                Platform::Armada
            }
            platform => platform,
        }
    }

    /// A table that names no platform holds CubeSandbox's hosts when the question chooses a CubeSandbox design.
    fn cluster_platform(&self, scenario: &Scenario) -> Platform {
        match self.snapshot.facts().tabular {
            true if scenario.policy.ratio_at.is_some() => Platform::CubeSandbox,
            _ => self.snapshot.platform(),
        }
    }

    /// The verdict alone, which is the quickest question.
    pub fn verdict(&self, scenario: &Scenario) -> Result<Verdict, ScenarioError> {
        Ok(self.choose(scenario)?.1)
    }

    /// The verdict with its reasons, ceilings and nodes.
    pub fn evaluate(&self, scenario: &Scenario) -> Result<Answer, ScenarioError> {
        Answer::new(self, scenario)
    }

    /// The answer in full, with advice.
    pub fn report(&self, scenario: &Scenario) -> Result<Report, ScenarioError> {
        let answer = self.evaluate(scenario)?;
        let mut summary = answer.summary().clone();
        summary.warnings.extend(self.other_design(scenario));
        let lacks_room = summary.verdict != Verdict::Fits || summary.verdict_today != Verdict::Fits;
        let (feasible_nodes, levels) = (answer.feasible_nodes(), answer.levels());
        Ok(Report {
            version: REPORT_VERSION,
            feasible_nodes,
            nodes: (0..answer.node_count()).map(|node| answer.node(node)).collect(),
            remedies: RemedySearch::new(self.twin(), scenario.clone(), Some(answer)).finish(),
            smallest_ratio: lacks_room.then(|| self.smallest_ratio(scenario)).flatten(),
            growth_ceiling: (scenario.workloads.len() > 1).then(|| self.growth_ceiling(scenario)).flatten(),
            levels,
            summary,
        })
    }

    /// The workloads in the snapshot, by name.
    pub fn running_workloads(&self) -> Vec<RunningWorkload> {
        cluster::running_workloads(&self.snapshot)
    }

    /// The pods that have no node, as `namespace/name`.
    pub fn pending_pods(&self) -> Vec<Name> {
        cluster::pending_pods(&self.snapshot)
    }

    /// A running workload or a single pod, given as `namespace/name`, as a workload that replaces it.
    pub fn workload_of(&self, name: &str) -> Result<Workload, ScenarioError> {
        cluster::workload_of(&self.snapshot, &name.into())
    }

    /// A planner for trying things out, whose edits do not push the user's out of the cache.
    pub(crate) fn scratch(&self, ready_only: bool) -> Self {
        Self {
            snapshot: self.snapshot.clone(),
            cluster: self.cluster.clone(),
            has_armada_pods: self.has_armada_pods,
            ready_only: ready_only || self.ready_only,
            edited: [1, 1].map(Cache::new).into(),
            today: TodayCaches::default(),
            targets: self.targets.clone(),
        }
    }

    /// A planner that shares this one's edited clusters.
    pub(crate) fn twin(&self) -> Self {
        Self { edited: self.edited.clone(), ..self.scratch(false) }
    }

    /// Whether the scenario is sure to fit now.
    pub(crate) fn fits(&self, scenario: &Scenario) -> bool {
        plans(scenario).any(|plan| Question::new(self, plan).is_ok_and(|question| question.fits()))
    }

    /// The first plan that fits, or else the first with the mildest verdict.
    pub(crate) fn choose(&self, scenario: &Scenario) -> Result<(Rc<Scenario>, Verdict), ScenarioError> {
        let severity = |verdict: Verdict| (verdict.is_refusal(), verdict);
        let mut best: Option<(Rc<Scenario>, Verdict)> = None;
        for plan in plans(scenario) {
            let verdict = Question::new(self, plan.clone())?.judge().verdict;
            best = best.filter(|(_, best)| severity(*best) <= severity(verdict)).or(Some((plan, verdict)));
            if verdict == Verdict::Fits {
                break;
            }
        }
        Ok(best.unwrap_or_else(|| (scenario.clone().into(), Verdict::Unverified)))
    }

    /// The question for the plan that the answer is about.
    pub(crate) fn question(&self, scenario: &Scenario) -> Result<Question, ScenarioError> {
        let has_alternatives = scenario.workloads.iter().any(|workload| !workload.alternatives.is_empty());
        Question::new(self, if has_alternatives { self.choose(scenario)?.0 } else { scenario.clone().into() })
    }

    pub(crate) fn ground(&self, platform: Platform, scenario: Rc<Scenario>) -> Result<Ground, ScenarioError> {
        Ok(Ground {
            ready_only: self.ready_only,
            ..Ground::new(&self.snapshot, self.cluster.clone(), platform, scenario)?
        })
    }

    /// The running workload that `workload` takes the place of.
    pub(crate) fn target_of(&self, workload: &Workload, rules: &dyn Rules) -> Result<Option<Target>, ScenarioError> {
        let find = |name: &Name| {
            let found = self.targets.get_or(&(name.clone(), workload.kind), || {
                Target::find(self.snapshot.pods(), name, Some(workload.kind))
            });
            (*found).clone()
        };
        match &workload.resize {
            Some(name) => find(name).map(Some),
            None => Ok(rules.replaces(workload).and_then(|name| find(&name).ok())),
        }
    }

    pub(crate) fn edited(&self, scenario: &Rc<Scenario>, given_back: Vec<Target>) -> Result<Rc<Edited>, ScenarioError> {
        let setting = (!scenario.edits.is_empty()).then(|| (scenario.policy.clone(), scenario.empty));
        let key = (scenario.edits.clone(), given_back, setting);
        let cache = &self.edited[usize::from(!scenario.edits.is_empty())];
        if let Some(edited) = cache.get(&key) {
            return Ok(edited);
        }
        cache.make_room();
        // Displaced pods go back to the platform's own scheduler, even where Armada places the workload.
        let edited = Edited::new(&self.ground(self.cluster_platform(scenario), scenario.clone())?, &key.1)?;
        Ok(cache.put(key, edited))
    }
}

/// The scenario with each combination of its workloads' alternatives, in the order written.
pub(crate) fn plans(scenario: &Scenario) -> impl Iterator<Item = Rc<Scenario>> {
    let choices = |workload: &Workload| workload.alternatives.len() + 1;
    let count = scenario.workloads.iter().map(choices).fold(1, usize::saturating_mul).min(MOST_PLANS);
    let mut bare = scenario.clone();
    bare.workloads.iter_mut().for_each(|workload| workload.alternatives = Vec::new());
    (0..count).map(move |mut number| {
        let mut plan = bare.clone();
        for (workload, written) in plan.workloads.iter_mut().zip(&scenario.workloads).rev() {
            if let Some(alternative) = (number % choices(written)).checked_sub(1) {
                workload.requests.overlay(&written.alternatives[alternative]);
            }
            number /= choices(written);
        }
        Rc::new(plan)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CPU, GIB, Node, NodeSize, Ratio, Resources, SnapshotBuilder};

    #[test]
    fn a_request_can_change_under_a_ratio_without_the_edits_being_made_again() {
        let mut cluster = SnapshotBuilder::default();
        let size = NodeSize::from_capacity(Resources::cpu_memory(4000, 16 * GIB), &Resources::default());
        cluster.add_node(Node::new("worker", size));
        let planner = Planner::new(cluster.finish().into());
        let mut scenario = Scenario::of(Workload::envelope(Resources::cpu_memory(1000, GIB), 1));
        scenario.edits.push(Edit::Cordon { node: "worker".into() });
        scenario.policy.cpu_ratio = Some(Ratio::percent(200));

        let before = planner.evaluate(&scenario).unwrap();
        scenario.workloads[0].requests.set(CPU, 2000);
        let after = planner.evaluate(&scenario).unwrap();
        assert!(Rc::ptr_eq(&before.question().edited, &after.question().edited));
    }
}
