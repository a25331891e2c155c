//! The disruption budgets that evictions draw on. Preemption avoids breaking them, but is not stopped by them.

use std::rc::Rc;

use super::SchedulingContext;

pub(super) struct Disruptions {
    /// By template, the positions of the budgets that cover its pods.
    covering: Rc<Vec<Vec<usize>>>,
    /// By budget, the evictions that it still allows.
    allowed: Vec<i32>,
}

impl SchedulingContext {
    /// By template, the positions of the disruption budgets that cover its pods.
    pub(crate) fn covering_budgets(&self) -> Rc<Vec<Vec<usize>>> {
        self.cluster.disruption_budgets.get_or(&(), || {
            let mut covering = vec![Vec::new(); self.cluster.templates.len()];
            for (position, budget) in self.snapshot.facts().budgets.iter().enumerate() {
                let Some(selector) = &budget.selector else { continue };
                for template in self.cluster.selected_templates(&budget.namespace, selector) {
                    covering[template].push(position);
                }
            }
            covering
        })
    }
}

impl Disruptions {
    pub(super) fn new(context: &SchedulingContext) -> Self {
        let budgets = &context.snapshot.facts().budgets;
        Self { covering: context.covering_budgets(), allowed: budgets.iter().map(|budget| budget.allowed).collect() }
    }

    /// Those of `ids` whose eviction, in that order, would break a budget.
    pub(super) fn violators(&self, context: &SchedulingContext, ids: &[u32]) -> Vec<u32> {
        let mut violators = Vec::new();
        if self.allowed.is_empty() {
            return violators;
        }
        let mut drawn = Vec::new();
        for &id in ids {
            let mut breaks_one = false;
            for budget in drawn_on_by(&self.covering, context, id) {
                drawn.push(budget);
                let evictions = drawn.iter().filter(|&&earlier| earlier == budget).count();
                breaks_one |= evictions as i32 > self.allowed[budget];
            }
            if breaks_one {
                violators.push(id);
            }
        }
        violators
    }

    pub(super) fn record_eviction(&mut self, context: &SchedulingContext, id: u32) {
        for budget in drawn_on_by(&self.covering, context, id) {
            self.allowed[budget] = self.allowed[budget].saturating_sub(1);
        }
    }
}

/// To the scheduler an empty selector covers no pod, and a pod with no labels is covered by nothing. A budget that lists
/// the pod as disrupted has counted it already.
fn drawn_on_by<'a>(
    covering: &'a [Vec<usize>],
    context: &'a SchedulingContext,
    id: u32,
) -> impl Iterator<Item = usize> + 'a {
    let (cluster, budgets) = (&context.cluster, &context.snapshot.facts().budgets);
    let of_template = covering[cluster.template_of(id)].iter().copied();
    of_template.filter(move |&budget| {
        let (budget, pod) = (&budgets[budget], cluster.pod_at(id));
        budget.selector.as_ref().is_some_and(|selector| !selector.is_empty())
            && !pod.template.labels.is_empty()
            && !budget.disrupted.contains(&pod.name)
    })
}
