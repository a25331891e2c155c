//! One verdict from the two outlooks.
//!
//! What fits at the cautious outlook fits, and what is refused at the hopeful one is refused. Between them the verdict
//! is unverified. With no pod list, a 2-CPU pod for 4-CPU nodes is unverified and an 8-CPU pod is too large.

use super::{MOST_PENDING_BATCHES, Question};
use crate::changes::EditedCluster;
use crate::report::{Proof, Rehearsals, Stall, Verdict};
use crate::scheduler::{Evicting, Outlook, SchedulingProblem};

#[derive(Clone, Copy)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// The outlook that best explains the verdict.
    pub outlook: Outlook,
    /// The verdict under that outlook alone, which is never unverified.
    pub under_outlook: Verdict,
}

impl Question {
    pub(crate) async fn judge(&self) -> Judgement {
        let cautious = self.verdict_under(Outlook::Cautious).await;
        let mut judgement = Judgement { verdict: cautious, outlook: Outlook::Cautious, under_outlook: cautious };
        if cautious != Verdict::Fits && self.outlooks().len() > 1 {
            let hopeful = self.verdict_under(Outlook::Hopeful).await;
            if hopeful.is_refusal() {
                judgement = Judgement { verdict: hopeful, outlook: Outlook::Hopeful, under_outlook: hopeful };
            } else if hopeful != cautious {
                judgement =
                    Judgement { verdict: Verdict::Unverified, outlook: Outlook::Hopeful, under_outlook: hopeful };
            }
        }
        if self.gaps_could_change(judgement.verdict) {
            judgement.verdict = Verdict::Unverified;
        }
        judgement
    }

    async fn verdict_under(&self, outlook: Outlook) -> Verdict {
        let edited = &self.edited;
        if edited.stalled_by() == Some(Stall::Budget) {
            return Verdict::Blocked;
        }
        let verdict = self.problem(outlook).verdict().await;
        // The edits were rehearsed at the cautious outlook, so at the other their Pending pods may find nodes.
        let mut untried = edited.pending.iter().skip(MOST_PENDING_BATCHES);
        let is_sure = outlook == Outlook::Cautious
            || edited.stalls_whatever_the_room()
            || untried.any(|batch| !batch.is_in_doubt);
        match verdict {
            _ if verdict.is_refusal() => verdict,
            _ if edited.stalls() && is_sure => edited.refusal(),
            Verdict::WaitsForJobs if edited.stalls() || self.is_change() => Verdict::OverCommitted,
            Verdict::FitsWithPreemption if self.is_change() => {
                self.victims().filter(|victims| victims.stalls()).map_or(verdict, EditedCluster::refusal)
            }
            Verdict::Fits if edited.preemption.is_some() => Verdict::FitsWithPreemption,
            _ => verdict,
        }
    }

    fn gaps_could_change(&self, verdict: Verdict) -> bool {
        if !verdict.is_refusal() {
            return self.has_gaps();
        }
        // The nodes that its rules call for may be among those that were not read.
        if verdict == Verdict::Blocked
            && !self.edited.stalls_whatever_the_room()
            && !self.context.snapshot.facts().gaps.is_empty()
        {
            return true;
        }
        // Pods whose rules are unknown may be Pending only because they were placed without them.
        !self.edited.stalls_whatever_the_room()
            && self.edited.incomplete
            && self.edited.pending.iter().any(|batch| batch.group.template().opaque)
    }

    /// For a refusal of `problem`, which is one of this question's.
    pub(crate) async fn proof(&self, problem: &SchedulingProblem, verdict: Verdict) -> Proof {
        // The nodes that were not read may have room.
        if self.has_gaps() {
            return Proof::NoPlacementFound;
        }
        let is_by_chance = |runs: &Rehearsals| runs.stalled > 0 && runs.stalled < runs.tried;
        if self.edited.rehearsals.as_ref().is_some_and(is_by_chance)
            || problem.rehearsals().as_ref().is_some_and(is_by_chance)
        {
            return Proof::OrderDependent;
        }
        if self.edited.stalls_whatever_the_room() {
            return Proof::Impossible;
        }
        // Bounds on the room that is free now say nothing of an upgrade's other steps, or of room that is preempted.
        if self.edited.roll.is_some() || (self.is_change() && problem.fits_evicting(Evicting::LowerPriority)) {
            return Proof::NoPlacementFound;
        }
        let has_moved = self.edited.displaced.as_ref().is_some_and(|displaced| !displaced.moved.is_empty());
        if !has_moved || verdict == Verdict::TooLarge {
            return problem.proof().await;
        }
        // Another way of moving the displaced pods might have left room, so they are part of what must be proved.
        let Some(before) = &self.edited.before_placement else { return Proof::NoPlacementFound };
        let groups = before.displaced.iter().chain(&self.groups);
        SchedulingProblem::new(&self.context.on(before.cluster.clone()), groups, problem.basis.outlook).proof().await
    }
}
