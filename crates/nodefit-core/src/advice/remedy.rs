//! The smallest changes that turn a refusal into a fit.

use super::search::Trials;
use super::{Sizer, last_that_holds};
use crate::fit::{Arrival, Outlook, Question, units};
use crate::rules::Screening;
use crate::rules::kubernetes::{selects, untolerated};
use crate::words::amounts;
use crate::{
    Answer, Change, Code, Edit, Name, PlacementRule, Planner, Proof, Ratio, Remedy, RemedyKind, Scenario, Toleration,
    Verdict, counted, listed,
};

/// How many different sets of taints are tried.
const MOST_TAINT_SETS: usize = 6;

/// Collects the remedies that work.
pub(super) struct Adviser<'a> {
    pub planner: &'a Planner,
    pub scenario: &'a Scenario,
    pub answer: &'a Answer,
    pub trials: &'a Trials<Vec<Change>, Tried>,
    pub remedies: Vec<Remedy>,
}

/// What the scenario gives once it is changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Tried {
    pub fits: bool,
    /// After a change to the cluster, the most replicas of a lone workload that any order could place.
    pub room: Option<u64>,
}

/// What to look for, the mildest first.
pub(super) fn stages(verdict: Verdict) -> &'static [fn(&mut Adviser<'_>)] {
    match verdict {
        // Waiting is enough, so nothing is to be resized or bought.
        Verdict::WaitsForJobs => &[|adviser| adviser.wait()],
        verdict if verdict.is_refusal() => &[
            |adviser| adviser.uncordon(),
            |adviser| adviser.for_workload(|adviser, _| adviser.reorder()),
            |adviser| adviser.for_workload(Adviser::tolerate),
            |adviser| adviser.for_workload(Adviser::shrink),
            |adviser| adviser.for_workload(Adviser::fewer_replicas),
            |adviser| adviser.for_workload(Adviser::relax),
            |adviser| adviser.for_workload(|adviser, _| adviser.grow_pools()),
            |adviser| adviser.add_nodes(),
        ],
        _ => &[],
    }
}

impl Adviser<'_> {
    pub(super) fn tried(&self, changes: &[Change]) -> Tried {
        let try_out = || {
            let mut changed = self.scenario.clone();
            changes.iter().for_each(|change| changed.apply(change));
            if changed.edits == self.scenario.edits {
                return Tried { fits: self.planner.fits(&changed), room: None };
            }
            let planner = self.planner.scratch(false);
            let room = Question::new(&planner, changed.clone().into()).ok().and_then(|question| question.room());
            Tried { fits: planner.fits(&changed), room }
        };
        self.trials.get_or(changes.to_vec(), &try_out).unwrap_or_default()
    }

    pub(super) fn works(&self, changes: &[Change]) -> bool {
        self.tried(changes).fits
    }

    pub(super) fn offer(&mut self, kind: RemedyKind, label: String, changes: Vec<Change>) -> bool {
        let works = self.works(&changes);
        self.remedies.extend(works.then_some(Remedy { kind, label, changes }));
        works
    }

    fn question(&self) -> &Question {
        self.answer.question()
    }

    fn wait(&mut self) {
        let jobs = &self.answer.summary().waits_for;
        let finish = Edit::Finish { workloads: jobs.iter().map(Name::from).collect() };
        self.offer(RemedyKind::Wait, format!("Wait for {} to finish", listed(jobs)), vec![Change::Edit(finish)]);
    }

    /// Pods that edits have displaced are no workload of the user's to change.
    fn for_workload(&mut self, advise: fn(&mut Self, usize)) {
        self.answer.subject().and_then(|ask| ask.workload).into_iter().for_each(|workload| advise(self, workload));
    }

    /// Names the workload where there are several.
    fn whose(&self, workload: usize) -> String {
        match self.scenario.workloads.as_slice() {
            [_] => String::new(),
            all => format!(" of {}", all[workload].name),
        }
    }

    fn reorder(&mut self) {
        if self.answer.summary().proof == Some(Proof::OrderDependent) && self.scenario.workloads.len() > 1 {
            let asks = &self.question().asks;
            let mut workloads: Vec<_> =
                units(asks, Arrival::LargestFirst).concat().iter().filter_map(|&at| asks[at].workload).collect();
            workloads.dedup();
            self.offer(
                RemedyKind::Reorder,
                "Install the largest workloads first".into(),
                vec![Change::Reorder { workloads }],
            );
        }
    }

    fn shrink(&mut self, workload: usize) {
        let whose = self.whose(workload);
        let trial = self.question().trial(Outlook::Cautious);
        let Some(ask) = trial.asks.iter().position(|ask| ask.workload == Some(workload)) else { return };
        let Some(requests) = Sizer::new(&trial, &trial.state(), ask).shrunk() else { return };
        let label = format!("Shrink each replica{whose} to {}", amounts(self.answer.summary().platform, &requests));
        self.offer(RemedyKind::Shrink, label, vec![Change::Requests { workload, requests }]);
    }

    fn fewer_replicas(&mut self, workload: usize) {
        let whose = self.whose(workload);
        let written = &self.scenario.workloads[workload];
        let asked = written.autoscaler_max.filter(|_| self.scenario.autoscale).unwrap_or(0).max(written.replicas);
        let change = |replicas: i64| vec![Change::Replicas { workload, replicas: replicas as u32 }];
        let replicas = last_that_holds(0, i64::from(asked) - 1, &mut |replicas| self.works(&change(replicas)));
        if replicas > 0 {
            let growth = if self.scenario.growth == Ratio::ONE { "" } else { " before growth" };
            self.offer(
                RemedyKind::FewerReplicas,
                format!("Ask for {}{whose}{growth}", counted(replicas, "replica")),
                change(replicas),
            );
        }
    }

    /// Taints that mark a sick or cordoned node are not worth tolerating.
    fn tolerate(&mut self, workload: usize) {
        let Some(ask) = self.answer.subject() else { return };
        let mut sets: Vec<Vec<Toleration>> = Vec::new();
        for node in
            self.question().ground.cluster.nodes.iter().filter(|node| !node.cordoned && selects(node, &ask.template))
        {
            let toleration = |taint: &crate::Taint| Toleration {
                key: taint.key.clone(),
                value: taint.value.clone(),
                effect: Some(taint.effect),
                any_value: false,
            };
            let set: Vec<_> = untolerated(node, &ask.template).map(toleration).collect();
            let is_usable = !set.is_empty() && !set.iter().any(|each| each.key.starts_with("node.kubernetes.io/"));
            if is_usable && !sets.contains(&set) && sets.len() < MOST_TAINT_SETS {
                sets.push(set);
            }
        }
        crate::sort_by(&mut sets, |left, right| left.len().cmp(&right.len()));
        let mut all: Vec<Toleration> = Vec::new();
        sets.iter().flatten().for_each(|each| all.extend((!all.contains(each)).then(|| each.clone())));
        for tolerations in sets.into_iter().chain((!all.is_empty()).then_some(all)) {
            let show = |each: &Toleration| {
                if each.value.is_empty() { each.key.to_string() } else { format!("{}={}", each.key, each.value) }
            };
            let names: Vec<_> = tolerations.iter().map(show).collect();
            let label =
                format!("Tolerate the {} {}", if names.len() == 1 { "taint" } else { "taints" }, listed(&names));
            if self.offer(RemedyKind::Tolerate, label, vec![Change::Tolerate { workload, tolerations }]) {
                return;
            }
        }
    }

    fn uncordon(&mut self) {
        let Some(ask) = self.answer.subject() else { return };
        let ground = &self.question().ground;
        let screen = ground.screen(&ask.template);
        let is_cordoned = |(_, screening): &(_, &Screening)| matches!(screening, Screening::Refuse(Code::Cordoned, _));
        let nodes = ground.cluster.nodes.iter().zip(&screen.nodes).filter(is_cordoned).map(|(node, _)| node);
        let mut names: Vec<_> =
            nodes.filter(|node| selects(node, &ask.template)).map(|node| node.name.clone()).collect();
        let changes = |names: &[Name]| {
            names.iter().map(|node| Change::Edit(Edit::Uncordon { node: node.clone() })).collect::<Vec<_>>()
        };
        if names.is_empty() || !self.works(&changes(&names)) {
            return;
        }
        names.truncate(
            last_that_holds(0, names.len() as i64 - 1, &mut |count| !self.works(&changes(&names[..count as usize])))
                as usize
                + 1,
        );
        // The last one was needed, and often it is enough.
        let last = names
            .split_last()
            .map(|(last, _)| vec![last.clone()])
            .filter(|last| names.len() > 1 && self.works(&changes(last)));
        let names = last.unwrap_or(names);
        self.offer(RemedyKind::Uncordon, format!("Uncordon {}", listed(&names)), changes(&names));
    }

    fn relax(&mut self, workload: usize) {
        let whose = self.whose(workload);
        let written = &self.scenario.workloads[workload];
        let template = &written.template;
        let selects_nodes =
            !template.node_selector.is_empty() || template.node_affinity.is_some() || template.node_name.is_some();
        let rules = [
            (selects_nodes, PlacementRule::NodeSelector, "node selector and affinity"),
            (!template.host_ports.is_empty(), PlacementRule::HostPorts, "host ports"),
            (!template.spread.is_empty(), PlacementRule::Spread, "required topology spread"),
            (!template.pod_affinity.is_empty(), PlacementRule::PodAffinity, "required pod affinity"),
            (!template.pod_anti_affinity.is_empty(), PlacementRule::PodAntiAffinity, "required pod anti-affinity"),
            (
                !template.domain_limits.is_empty(),
                PlacementRule::DomainLimits,
                "distinct hosts and property constraints",
            ),
            (
                written.gang.as_ref().is_some_and(|gang| gang.uniform_by.is_some()),
                PlacementRule::Uniformity,
                "gang's uniformity label",
            ),
            (written.tasks_per_node.is_some(), PlacementRule::TasksPerNode, "fixed number of tasks per node"),
        ];
        for (_, rule, words) in rules.into_iter().filter(|(is_set, ..)| *is_set) {
            self.offer(RemedyKind::Relax, format!("Drop the {words}{whose}"), vec![Change::Relax { workload, rule }]);
        }
    }

    fn grow_pools(&mut self) {
        let wanted = |pool: &crate::PoolOutcome| {
            Some((pool.name.clone(), pool.used?.saturating_add(pool.needed))).filter(|(_, total)| *total > pool.total)
        };
        let short: Vec<_> = self.answer.summary().pools.iter().filter_map(wanted).collect();
        if !short.is_empty() {
            let label = listed(&short.iter().map(|(pool, total)| format!("{pool} to {total}")).collect::<Vec<_>>());
            let changes = short.into_iter().map(|(pool, total)| Change::PoolTotal { pool, total }).collect();
            self.offer(RemedyKind::GrowPool, format!("Raise the pool {label}"), changes);
        }
    }
}
