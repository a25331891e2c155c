//! Puts into a plan those of the suggested requests that can be rolled out on today's cluster.

use std::rc::Rc;

use super::plan::Plan;
use crate::changes::Setup;
use crate::report::{Cause, Resize};
use crate::scenario::ScenarioError;

/// Leaving one workload out can push another's larger pods off their nodes, so it may take several rounds.
const MOST_ROUNDS: usize = 6;

pub(super) async fn add_resizes(plan: &mut Plan<'_>) -> Result<(), ScenarioError> {
    if !plan.scenario.savings.right_size || !plan.today.snapshot.facts().gaps.is_empty() {
        return Ok(());
    }
    plan.resize = plan.usage.iter().filter_map(|usage| usage.suggestion.clone()).collect();
    let stalls = Setup::new(&plan.today, Rc::default()).await.rollout_stalls(&plan.new_requests()).await;
    let mut stalls = stalls.into_iter();
    leave_out(plan, &mut |_| match stalls.next().flatten()? {
        Cause::NotAdmitted => Some("admission or a quota refuses its new pods".into()),
        _ => Some("its rollout has no node for the extra pod that it starts with".into()),
    });
    for round in 1..=MOST_ROUNDS {
        let question = plan.question(plan.edits()).await?;
        let edited = &question.edited;
        if question.fits() && edited.preemption.is_none() {
            return Ok(());
        }
        let is_blamed = |resize: &Resize| edited.blockers.iter().any(|blocker| blocker.workload == resize.workload);
        if round + 2 <= MOST_ROUNDS && plan.resize.iter().any(is_blamed) {
            leave_out(plan, &mut |resize| {
                let blocker = edited.blockers.iter().find(|blocker| blocker.workload == resize.workload)?;
                Some(blocker.message.clone())
            });
        } else {
            let grows = |resize: &Resize| resize.to.iter().any(|(resource, &to)| to > resize.from.amount(resource));
            let has_growth = plan.resize.iter().any(grows);
            leave_out(plan, &mut |resize| {
                (grows(resize) || !has_growth).then(|| "the cluster cannot be shown to take it".into())
            });
        }
    }
    leave_out(plan, &mut |_| Some("the cluster cannot be shown to take it".into()));
    Ok(())
}

/// Takes out each resize for which `why` gives a clause, and notes that beside its workload.
fn leave_out(plan: &mut Plan, why: &mut dyn FnMut(&Resize) -> Option<String>) {
    for resize in std::mem::take(&mut plan.resize) {
        let Some(why) = why(&resize) else {
            plan.resize.push(resize);
            continue;
        };
        if let Some(usage) = plan.usage.iter_mut().find(|usage| usage.workload == resize.workload) {
            usage.notes.push(format!("The plan leaves it as it is, since {why}."));
        }
    }
}
