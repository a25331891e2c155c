//! ResourceQuota: a namespace's pods, claims and other objects may together take no more than each quota's hard limits.

mod measure;
mod scope;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::measure::Measure;
use super::lookup::Lookup;
use crate::Name;
use crate::amount::{CPU, MEMORY};
use crate::framework::{Admission, Bound, Budget, BudgetKind, Charge, Plugin, Rejection, Replica};
use crate::model::{self, Footprint, Pod, Requirement, Template};
use crate::report::{CheckName, Code};
use crate::scenario::{Scenario, Workload};
use crate::words::listed;

pub(crate) struct ResourceQuota {
    lookup: Rc<Lookup>,
    scenario: Rc<Scenario>,
    by_namespace: RefCell<FxHashMap<Name, Rc<[Quota]>>>,
}

struct Quota {
    /// `namespace/name`.
    name: Name,
    scopes: Vec<Requirement>,
    /// One for each key that a workload can use up.
    budgets: Vec<(Measure, Rc<Budget>)>,
}

impl Plugin for ResourceQuota {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        if admission.exists {
            return;
        }
        for quota in self.quotas(&workload.template.namespace).iter() {
            admission.has_size_rules = true;
            if scope::covers(&quota.scopes, &admission.template, admission.final_footprint()) {
                let mut rejections = quota.unstated(admission.final_footprint());
                admission.rejections.append(&mut rejections);
                admission.notes.add(CheckName::Quota, format!("The quota {} applies.", quota.name));
            } else {
                admission
                    .notes
                    .add(CheckName::Quota, format!("{} is outside the scopes of {}.", workload.name, quota.name));
            }
        }
    }

    fn admit_replacement(&self, pod: &mut Pod, rejections: &mut Vec<Rejection>) {
        for quota in covering(&self.quotas(&pod.template.namespace), &pod.template, &pod.footprint) {
            rejections.append(&mut quota.unstated(&pod.footprint));
        }
    }

    fn add_charges(&self, replica: Replica<'_>, charges: &mut Vec<Charge>) {
        let quotas = self.quotas(&replica.template.namespace);
        for quota in covering(&quotas, replica.template, replica.footprint) {
            for (measure, budget) in &quota.budgets {
                let (each, adjustments) = measure.charge(&self.lookup, &self.scenario, replica);
                if each > 0 || !adjustments.is_empty() {
                    let precedes_pod = measure.precedes_pod(replica);
                    charges.push(Charge { budget: budget.clone(), each, adjustments, precedes_pod });
                }
            }
        }
    }
}

impl ResourceQuota {
    pub(crate) fn new(lookup: Rc<Lookup>, scenario: Rc<Scenario>) -> Self {
        Self { lookup, scenario, by_namespace: RefCell::default() }
    }

    fn quotas(&self, namespace: &Name) -> Rc<[Quota]> {
        let mut by_namespace = self.by_namespace.borrow_mut();
        let make = || self.lookup.quotas(namespace).into_iter().map(|quota| Quota::new(&self.lookup, quota)).collect();
        by_namespace.entry(namespace.clone()).or_insert_with(make).clone()
    }
}

fn covering<'a>(
    quotas: &'a [Quota],
    template: &'a Template,
    footprint: &'a Footprint,
) -> impl Iterator<Item = &'a Quota> {
    quotas.iter().filter(|quota| scope::covers(&quota.scopes, template, footprint))
}

impl Quota {
    fn new(lookup: &Lookup, quota: model::ResourceQuota) -> Self {
        let name: Name = format!("{}/{}", quota.namespace, quota.name).into();
        let mut budgets = Vec::new();
        for item in &quota.items {
            let Some(measure) = Measure::of(&item.key, &quota.scopes) else { continue };
            let kind = BudgetKind::Quota {
                namespace: quota.namespace.clone(),
                quota: name.clone(),
                resource: measure.resource().cloned(),
            };
            let used = item.used.or_else(|| measure.used_without_status(lookup, &quota));
            let id = format!("{name} {}", item.key).into();
            budgets
                .push((measure, Rc::new(Budget { id, name: item.key.clone(), kind, total: item.hard.max(0), used })));
        }
        Self { name, scopes: quota.scopes, budgets }
    }

    /// A quota on CPU or memory makes every container state it, unless the pod has pod-level resources.
    fn unstated(&self, footprint: &Footprint) -> Vec<Rejection> {
        let mut rejections = Vec::new();
        if !footprint.pod_requests.is_empty() || !footprint.pod_limits.is_empty() {
            return rejections;
        }
        for (measure, budget) in &self.budgets {
            let Some(resource) = measure.resource().filter(|resource| [CPU, MEMORY].contains(&resource.as_str()))
            else {
                continue;
            };
            let is_limit = matches!(measure, Measure::Limit(_));
            let mut silent = Vec::new();
            for container in &footprint.containers {
                if (if is_limit { &container.limits } else { &container.requests }).get(resource).is_none() {
                    silent.push(container.title());
                }
            }
            if !silent.is_empty() {
                let (noun, bound) =
                    if is_limit { ("limit", None) } else { ("request", Some(Bound::Unset(resource.clone()))) };
                let cause = format!(
                    "{} bounds {}, so {} must have a {resource} {noun}",
                    self.name,
                    budget.name,
                    listed(&silent)
                );
                rejections.push(Rejection::new(Code::Quota, cause, bound));
            }
        }
        rejections
    }
}
