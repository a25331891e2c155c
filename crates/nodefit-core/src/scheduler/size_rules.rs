//! What admission and quotas allow of a replica's size, whatever room the nodes have.
//!
//! The workload is admitted again at each size that is tried, so defaults, limits and sidecars all play their part.
//! Each upper bound is about one resource, which lets the chart take them one at a time.

use super::{PodGroup, SchedulingProblem, Simulation};
use crate::Name;
use crate::amount::Resources;
use crate::bisect::last_that_holds_near;
use crate::framework::{Admission, Bound, BudgetKind, Rejection};
use crate::report::Gate;

/// Above any request that a limit range could sensibly ask for.
const HIGHEST_MINIMUM: i64 = 1 << 50;

pub(super) struct SizeRules<'a> {
    problem: &'a SchedulingProblem,
    /// With nothing placed.
    simulation: &'a Simulation<'a>,
    group: &'a PodGroup,
    workload: usize,
}

impl<'a> SizeRules<'a> {
    /// `None` when nothing but the nodes can refuse a size.
    pub(super) fn new(problem: &'a SchedulingProblem, simulation: &'a Simulation<'a>, group: usize) -> Option<Self> {
        let is_charged = problem.groups.iter().flat_map(|group| &group.charges).any(|charge| charge.budget.is_quota());
        let group = &problem.groups[group];
        let workload = group.workload.filter(|_| group.has_size_rules || is_charged)?;
        Some(Self { problem, simulation, group, workload })
    }

    fn admit(&self, totals: &Resources) -> Admission {
        let context = &self.problem.context;
        let workload = &context.scenario.workloads[self.workload];
        let mut admission = Admission::of(workload);
        admission.totals.overlay(totals);
        context.profile.admit(workload, admission)
    }

    /// The resource of each quota that would be short, or `None` for one that counts something else.
    fn short_quotas(&self, admission: &Admission) -> Vec<Option<Name>> {
        let readmit = |group: &PodGroup| match group.workload == Some(self.workload) {
            true => group.readmitted(&self.problem.context, admission),
            false => group.clone(),
        };
        let groups: Vec<_> = self.problem.groups.iter().map(readmit).collect();
        let mut short = Vec::new();
        for need in self.simulation.budget_needs(&groups.iter().collect::<Vec<_>>()) {
            if let BudgetKind::Quota { resource, .. } = &need.budget.kind
                && need.is_short()
            {
                short.push(resource.clone());
            }
        }
        short
    }

    /// The gate for which this much of a resource is too much.
    pub(super) fn excess(&self, resource: &str, total: i64) -> Option<Gate> {
        let admission = self.admit(&Resources::default().with(resource, total));
        let is_too_much =
            |rejection: &&Rejection| matches!(&rejection.bound, Some(Bound::TooMuch(it)) if it == resource);
        if let Some(rejection) = admission.rejections.iter().find(is_too_much) {
            return Some(rejection.reason.code.gate());
        }
        self.short_quotas(&admission).iter().any(|short| short.as_deref() == Some(resource)).then_some(Gate::Quota)
    }

    /// The least of a resource that is not too little, where some amount above zero is.
    pub(super) fn floor(&self, resource: &str) -> Option<i64> {
        let mut is_too_little = |total: i64| {
            let rejections = self.admit(&Resources::default().with(resource, total)).rejections;
            rejections.iter().any(|rejection| matches!(&rejection.bound, Some(Bound::TooLittle(it)) if it == resource))
        };
        if !is_too_little(1) || is_too_little(HIGHEST_MINIMUM) {
            return None;
        }
        Some(last_that_holds_near(1, HIGHEST_MINIMUM, &mut is_too_little) + 1)
    }

    /// Whether replicas with these requests are admitted, all of them. `set` is a resource that counts as set anew
    /// even if its amount stays.
    pub(super) fn allows(&self, requests: &Resources, set: Option<&str>) -> bool {
        let is_set = |(name, amount): &(&Name, i64)| {
            Some(name.as_str()) == set || self.group.requests().get(name) != Some(*amount)
        };
        let admission = self.admit(&requests.iter().filter(is_set).collect());
        admission.rejections.is_empty() && self.short_quotas(&admission).is_empty()
    }
}
