//! 1,000 short nodes and 64 plans: the reasons stay at 1,000, and memory does not grow with the plans.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use nodefit_core::{
    CPU, Code, Coverage, Name, Node, NodeSize, Planner, Reason, ReasonSet, Resources, Scenario, SnapshotBuilder,
    Workload,
};

const NODES: usize = 1000;
const PLANS: u32 = 64;

struct Measured {
    reasons: usize,
    peak_bytes: u64,
}

fn measure(label: &str, count_reasons: impl FnOnce() -> usize) -> Measured {
    let (mut reasons, started) = (0, Instant::now());
    let peak_bytes = allocation_counter::measure(|| reasons = count_reasons()).bytes_max;
    println!("  {label:44}{reasons:>7} reasons{:>8} KiB at peak{:>10.1?}", peak_bytes / 1024, started.elapsed());
    Measured { reasons, peak_bytes }
}

/// What each plan finds on each node.
fn refusals(names: &[Name], plans: u32) -> impl Iterator<Item = (usize, Reason)> {
    let shortage = |plan: u32| Reason::shortage(Code::TooSmall, CPU.into(), plan.into(), 0);
    (1..=plans).flat_map(move |plan| (0..names.len()).map(move |node| (node, shortage(plan))))
}

fn reason_set(names: &[Name], plans: u32) -> usize {
    let mut set = ReasonSet::new(names.into());
    refusals(names, plans).for_each(|(node, reason)| set.insert(node, reason));
    set.len()
}

/// A job of 1 to `most_tasks` tasks, each too large for every node.
fn engine(names: &[Name], most_tasks: u32) -> usize {
    let mut builder = SnapshotBuilder::default();
    builder.facts.pod_list = Coverage::Complete;
    let size = NodeSize::from_allocatable(Resources::cpu_memory(1000, 1), Resources::default());
    names.iter().for_each(|name| builder.add_node(Node::new(name.clone(), size.clone())));
    let job = Workload { max_tasks: Some(most_tasks), ..Workload::envelope(Resources::cpu_memory(2000, 0), 1) };
    let answer = Planner::new(Arc::new(builder.finish())).evaluate(&Scenario::of(job));
    answer.expect("a valid scenario").reasons().len()
}

fn main() -> ExitCode {
    let names: Vec<Name> = (0..NODES).map(|at| format!("bh{at:04}").into()).collect();
    println!("Reasons of {NODES} nodes");
    measure(&format!("baseline: every refusal kept, {PLANS} plans"), || {
        refusals(&names, PLANS).collect::<Vec<_>>().len()
    });
    let mut all_met = true;
    for (label, count_reasons) in
        [("the reason set", reason_set as fn(&[Name], u32) -> usize), ("the whole engine", engine)]
    {
        let one = measure(&format!("{label}, 1 plan"), || count_reasons(&names, 1));
        let many = measure(&format!("{label}, {PLANS} plans"), || count_reasons(&names, PLANS));
        all_met &= many.reasons == NODES && many.peak_bytes <= one.peak_bytes;
    }
    println!("  {}: {NODES} reasons, and no more memory than for one plan", if all_met { "met" } else { "MISSED" });
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
