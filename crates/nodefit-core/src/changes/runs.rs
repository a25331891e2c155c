//! A change is run several times, with ties and the order of pods left to chance. It completes only if every run does.
//!
//! This samples and does not prove. The runs are seeded, so one question always gets one answer.

use std::cmp::Reverse;

use super::events::{Run, Until};
use super::rehearsal::Rehearsal;
use super::{Event, Setup};
use crate::report::{Rehearsals, Stall};
use crate::scheduler::Simulation;

const MOST_RUNS: usize = 32;
/// Bounds runs times pods times nodes.
const MOST_WORK: usize = 600_000;
/// What it costs to make a pod ready for the scheduler, counted in nodes.
const WORK_PER_POD: usize = 50;

/// The run that is reported.
pub(crate) struct Rehearsed<'a> {
    pub(super) run: Run<'a>,
    pub(super) events: &'a [Event],
    pub(super) rehearsals: Option<Rehearsals>,
}

/// How a run ends, as far as two runs must agree to count as the same. Worse endings sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Stalls { by: Option<Stall>, at: Option<usize>, lost: usize },
    Preempts,
    Completes,
}

impl Run<'_> {
    fn ending(&self) -> Ending {
        let first = &self.obstacles[..self.at_first_stall];
        match first.first() {
            Some(obstacle) => Ending::Stalls {
                by: first.iter().filter_map(|each| each.cause.stall()).min(),
                at: obstacle.node,
                lost: first.iter().filter(|each| each.cause.stall().is_none()).count(),
            },
            None if self.state().evictions.victims.is_empty() => Ending::Completes,
            None => Ending::Preempts,
        }
    }
}

/// How many runs a change gets, given how its first has ended.
pub(super) fn runs_needed(first: &Rehearsal<'_>) -> usize {
    // Each pod takes one node's room, so none can be starved that had more nodes to choose from than there are pods.
    if first.chance.fewest_choices > first.placed {
        return 1;
    }
    (MOST_WORK / work_of(first)).clamp(1, MOST_RUNS)
}

/// A measure of a run's time that is the same on every machine.
pub(super) fn work_of(run: &Rehearsal<'_>) -> usize {
    run.placed.max(1) * (run.setup.context.cluster.nodes.len() + WORK_PER_POD)
}

/// `start` is the setup's simulation for these events.
pub(crate) async fn rehearse<'a>(setup: &'a Setup, start: &Simulation<'a>, events: &'a [Event]) -> Rehearsed<'a> {
    let play = |run: usize, until| Run::play(Rehearsal::new(setup, start.clone(), run as u32), events, until);
    let first = play(0, Until::End).await;
    let runs = runs_needed(first.state());
    let mut endings = vec![first.ending()];
    for run in 1..runs {
        endings.push(play(run, Until::FirstStall).await.ending());
    }
    let stalls = |ending: &Ending| matches!(ending, Ending::Stalls { .. });
    let stalled = endings.iter().filter(|ending| stalls(ending)).count() as u32;
    let rehearsals = (runs > 1).then_some(Rehearsals { tried: runs as u32, stalled });
    // Of the runs that stall, the commonest kind.
    let chosen = (0..runs).min_by_key(|&run| {
        let alike = endings.iter().filter(|&&other| other == endings[run]).count();
        if stalls(&endings[run]) { (None, Reverse(alike)) } else { (Some(endings[run]), Reverse(0)) }
    });
    let run = match chosen {
        Some(run @ 1..) => play(run, Until::End).await,
        _ => first,
    };
    Rehearsed { run, events, rehearsals }
}
