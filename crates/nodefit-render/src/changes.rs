//! What holds a change up, an upgrade's steps, and the nodes that an autoscaler adds.

use nodefit_core::{Blocker, RollStep, StepOutcome, Summary};

use crate::phrase::{self, SHOWN};
use crate::{Page, Table, count};

pub(crate) fn write(page: &mut Page, summary: &Summary) {
    let blockers: Vec<_> = summary.blockers.iter().map(blocker).collect();
    page.heading("Blockers").list(phrase::first_of(&blockers, SHOWN));
    if let Some(roll) = &summary.roll {
        // A long upgrade shows only the steps that need attention.
        let is_shown = |step: &RollStep| roll.steps.len() <= SHOWN || step.outcome != StepOutcome::Replaced;
        let mut table = Table::new(&["Step", "Node", "Pods evicted", "Outcome", "Why"]);
        for (number, step) in (1..).zip(&roll.steps).filter(|(_, step)| is_shown(step)).take(SHOWN) {
            let reason = step.reason.clone().unwrap_or_default();
            table.row(vec![
                format!("{number}"),
                step.node.to_string(),
                step.evicted.to_string(),
                step_outcome(step.outcome).into(),
                reason,
            ]);
        }
        let left_out = roll.steps.len() - table.rows().len();
        page.heading("Upgrade").table(table);
        if left_out > 0 {
            page.paragraph(&format!("The JSON report has {} more.", count(left_out, "step")));
        }
        if !roll.completes {
            page.paragraph(AFTER_A_STALL);
        }
    }
    page.heading("Nodes that the autoscaler adds, by estimate").table(nodes_added_table(summary));
}

pub const AFTER_A_STALL: &str = "The steps after a stall are rehearsed as if it had been forced through.";

pub fn step_outcome(outcome: StepOutcome) -> &'static str {
    match outcome {
        StepOutcome::Replaced => "Replaced",
        StepOutcome::Waits => "Pods wait",
        StepOutcome::Stalls => "Stalls",
    }
}

/// As a sentence, with the nodes at which it holds.
pub fn blocker(blocker: &Blocker) -> String {
    let nodes: Vec<_> = blocker.nodes.iter().map(ToString::to_string).collect();
    let sentence = match nodes.as_slice() {
        [] => blocker.message.clone(),
        _ => format!("at {}, {}", phrase::first_of(&nodes, 3).join(", "), blocker.message),
    };
    // One that opens with a workload's name keeps its spelling.
    match sentence.split_once(' ') {
        Some((first, rest)) if !first.contains('/') => format!("{}{} {rest}.", first[..1].to_uppercase(), &first[1..]),
        _ => format!("{sentence}."),
    }
}

pub fn nodes_added_table(summary: &Summary) -> Table {
    let mut table = Table::new(&["Pool", "Zone", "Instance type", "Nodes"]);
    for added in summary.autoscaler.iter().flat_map(|estimate| &estimate.nodes_added) {
        let [zone, instance] =
            [&added.zone, &added.instance].map(|name| name.as_deref().unwrap_or_default().to_owned());
        table.row(vec![added.pool.to_string(), zone, instance, added.count.to_string()]);
    }
    table
}
