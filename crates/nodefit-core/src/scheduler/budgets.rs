//! What is left of each budget, and what a problem's groups need of it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    Basis, CachedCluster, Layout, Outlook, PodGroup, SchedulingContext, SchedulingProblem, Simulation, UNBOUNDED,
};
use crate::Name;
use crate::framework::{Budget, BudgetKind, Charge, Replica};
use crate::model::Pod;
use crate::report::Reason;

/// What a problem's groups need of one budget.
pub(crate) struct BudgetNeed {
    pub budget: Rc<Budget>,
    /// The most that they add to its use at any moment.
    pub needed: i64,
    pub room: i64,
}

impl BudgetNeed {
    pub(crate) fn is_short(&self) -> bool {
        self.needed > self.room.max(0)
    }
}

impl SchedulingContext {
    /// What is taken of a budget in this context's cluster.
    pub(crate) fn used_of(&self, budget: &Budget) -> Option<i64> {
        let BudgetKind::Quota { namespace, .. } = &budget.kind else { return budget.used };
        // A quota's status can lag behind its pods, and it also counts what no pod accounts for.
        let beyond_pods = (budget.used? - self.charged_to_pods(&self.untouched, namespace, budget)).max(0);
        Some(beyond_pods.saturating_add(self.charged_to_pods(&self.cluster, namespace, budget)))
    }

    fn room_of(&self, budget: &Budget, basis: Basis) -> i64 {
        if basis.empty {
            // The question on empty nodes is about room, which a quota is not.
            return if budget.is_quota() { i64::MAX } else { budget.total };
        }
        let if_unknown = if basis.outlook == Outlook::Hopeful { 0 } else { budget.total };
        budget.total - self.used_of(budget).unwrap_or(if_unknown)
    }

    fn charged_to_pods(&self, cluster: &CachedCluster, namespace: &Name, budget: &Budget) -> i64 {
        let by_namespace = cluster.charged.get_or(&self.objects_key(), Default::default);
        let mut by_namespace = by_namespace.borrow_mut();
        let by_budget = by_namespace.entry(namespace.clone()).or_insert_with(|| {
            let mut by_budget = FxHashMap::<Name, i64>::default();
            for pod in cluster.pods_in(namespace) {
                for charge in self.quota_charges(pod) {
                    let sum = by_budget.entry(charge.budget.id.clone()).or_default();
                    *sum = sum.saturating_add(charge.of_replicas(0, 1));
                }
            }
            by_budget
        });
        by_budget.get(&budget.id).copied().unwrap_or(0)
    }

    /// What a running pod is charged.
    fn quota_charges(&self, pod: &Pod) -> Vec<Charge> {
        let mut charges = self.profile.charges(Replica::of_pod(pod, &pod.footprint.requests()));
        charges.retain(|charge| charge.budget.is_quota());
        charges
    }
}

impl Simulation<'_> {
    fn budget_room(&self, budget: &Budget) -> i64 {
        let spent = self.spent.get(&budget.id).copied().unwrap_or(0);
        self.context.room_of(budget, self.basis).saturating_sub(spent)
    }

    /// How many more of the group's replicas one charge allows. `None` when there is no end to them.
    fn replicas_by_charge(&self, group: &PodGroup, charge: &Charge) -> Option<u64> {
        charge.replicas_within(self.next_number(group), self.budget_room(&charge.budget))
    }

    /// How many more replicas the budgets allow, and the budget that allows fewest. A quota wins a tie, since it is
    /// asked first.
    pub(super) fn tightest_budget<'g>(&self, group: &'g PodGroup) -> Option<(u64, &'g Rc<Budget>)> {
        let allowed = |charge: &'g Charge| {
            let replicas = self.replicas_by_charge(group, charge)?;
            Some((replicas.min(UNBOUNDED), &charge.budget))
        };
        group.charges.iter().filter_map(allowed).min_by_key(|(replicas, budget)| (*replicas, !budget.is_quota()))
    }

    pub(super) fn replicas_by_budgets(&self, group: &PodGroup) -> u64 {
        self.tightest_budget(group).map_or(UNBOUNDED, |(replicas, _)| replicas)
    }

    /// Whether a quota refuses something that is created before the next replica's pod.
    pub(super) fn is_out_of_quota_before_pod(&self, group: &PodGroup) -> bool {
        group.charges.iter().any(|charge| charge.precedes_pod && self.replicas_by_charge(group, charge) == Some(0))
    }

    /// Charges for one more replica.
    pub(super) fn spend(&mut self, group: &PodGroup) {
        for charge in &group.charges {
            let amount = charge.of_replicas(self.next_number(group), 1);
            let spent = self.spent.entry(charge.budget.id.clone()).or_default();
            *spent = spent.saturating_add(amount);
        }
    }

    /// Gives back the charges of a pod that is gone for good.
    pub(super) fn refund(&mut self, id: u32) {
        if self.context.snapshot.facts().objects.quotas.is_empty()
            && self.context.profile.additions.objects.quotas.is_empty()
        {
            return;
        }
        for charge in self.context.quota_charges(self.context.cluster.pod_at(id)) {
            let spent = self.spent.entry(charge.budget.id.clone()).or_default();
            *spent = spent.saturating_sub(charge.of_replicas(0, 1));
        }
    }

    /// For each budget that any of the groups is charged to, in order of arrival.
    pub(super) fn budget_needs(&self, groups: &[&PodGroup]) -> Vec<BudgetNeed> {
        let mut needs: Vec<BudgetNeed> = Vec::new();
        // By need, what the groups so far have added. A rolling update can lower it again.
        let mut added: Vec<i64> = Vec::new();
        let mut numbers = self.started.clone();
        for group in groups.iter().filter(|group| !group.charges.is_empty()) {
            let replicas = self.replicas_wanted(group);
            let mut unnumbered = 0;
            let next = group.workload.map_or(&mut unnumbered, |workload| numbers.entry(workload).or_default());
            let stopped = self.charges_of_stopped_replicas(group);
            for charge in &group.charges {
                let known = needs.iter().position(|need| need.budget.id == charge.budget.id);
                let position = known.unwrap_or_else(|| {
                    let room = self.budget_room(&charge.budget);
                    needs.push(BudgetNeed { budget: charge.budget.clone(), needed: 0, room });
                    added.push(0);
                    needs.len() - 1
                });
                let refund = stopped.get(&charge.budget.id).copied().unwrap_or(0);
                // A rollout's first pods start before any old one has stopped.
                let at_first = added[position].saturating_add(charge.of_replicas(*next, group.least_surge()));
                needs[position].needed = needs[position].needed.max(at_first);
                added[position] = added[position].saturating_add(charge.of_replicas(*next, replicas)) - refund;
                needs[position].needed = needs[position].needed.max(added[position]);
            }
            *next += replicas;
        }
        needs
    }

    /// The first shared pool that cannot serve all of `groups` together.
    pub(super) fn short_pool(&self, groups: &[&PodGroup]) -> Option<Reason> {
        let short = self.budget_needs(groups).into_iter().find(|need| need.is_short() && !need.budget.is_quota())?;
        Some(short.budget.shortage(short.needed, short.room))
    }

    fn replicas_wanted(&self, group: &PodGroup) -> u32 {
        if group.layout != Layout::EachNode {
            return group.replicas;
        }
        let statuses = &self.context.static_filter(group.template()).statuses;
        statuses.iter().filter(|status| status.refusal().is_none()).count() as u32
    }

    /// By budget, the least that a rolling update has got back when its last replica starts.
    fn charges_of_stopped_replicas(&self, group: &PodGroup) -> FxHashMap<Name, i64> {
        let Some(rollout) = group.rollout.as_ref().filter(|_| group.replicas > 0) else { return FxHashMap::default() };
        let mut by_budget = FxHashMap::<Name, Vec<i64>>::default();
        let pods = self.context.cluster.pods_in(&group.template().namespace);
        for pod in pods.into_iter().filter(|pod| pod.status.node.is_some() && rollout.old.includes(pod)) {
            for charge in self.context.quota_charges(pod) {
                by_budget.entry(charge.budget.id.clone()).or_default().push(charge.of_replicas(0, 1));
            }
        }
        let mut refunds = FxHashMap::default();
        for (budget, mut charges) in by_budget {
            // The largest are taken to be the ones that still run.
            charges.sort();
            charges.truncate(charges.len().saturating_sub(group.least_surge() as usize));
            refunds.insert(budget, charges.into_iter().fold(0, i64::saturating_add));
        }
        refunds
    }
}

impl SchedulingProblem {
    pub(crate) fn budget_needs(&self) -> Vec<BudgetNeed> {
        if self.groups.iter().all(|group| group.charges.is_empty()) {
            return Vec::new();
        }
        self.simulation().budget_needs(&self.groups.iter().collect::<Vec<_>>())
    }

    pub(crate) fn short_quota(&self) -> Option<BudgetNeed> {
        self.budget_needs().into_iter().find(|need| need.is_short() && need.budget.is_quota())
    }
}
