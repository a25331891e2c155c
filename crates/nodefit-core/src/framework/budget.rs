//! Limits on what replicas take in all, wherever they land.

use std::rc::Rc;

use crate::Name;
use crate::report::{Code, Reason};

pub(crate) struct Budget {
    /// No other budget has it.
    pub id: Name,
    /// The pool's resource, or the quota's key.
    pub name: Name,
    pub kind: BudgetKind,
    pub total: i64,
    /// What is taken in the snapshot. Absent when unknown.
    pub used: Option<i64>,
}

pub(crate) enum BudgetKind {
    /// A resource that no node has. It is room, so empty nodes come with an unused pool.
    SharedPool,
    /// A rule of one namespace, whose running pods are charged too. One that leaves gives its charge back.
    Quota {
        namespace: Name,
        /// As `namespace/name`.
        quota: Name,
        /// The resource whose request the charge grows with, if any does.
        resource: Option<Name>,
    },
}

impl Budget {
    pub(crate) fn is_quota(&self) -> bool {
        matches!(self.kind, BudgetKind::Quota { .. })
    }

    pub(crate) fn shortage(&self, needed: i64, room: i64) -> Reason {
        match &self.kind {
            BudgetKind::SharedPool => Reason::shortage(Code::PoolExhausted, self.name.clone(), needed, room),
            BudgetKind::Quota { quota, .. } => {
                Reason { detail: Some(quota.clone()), ..Reason::shortage(Code::Quota, self.name.clone(), needed, room) }
            }
        }
    }
}

/// What a group's replicas take from one budget. Replicas are numbered from 0.
#[derive(Clone)]
pub(crate) struct Charge {
    pub budget: Rc<Budget>,
    pub each: i64,
    /// By rising number, the replicas that take more or less than `each`, with the difference. The first brings the
    /// workload's own objects, and one whose claim exists already needs no new storage.
    pub adjustments: Vec<(u32, i64)>,
    /// It is for objects that are created before the pod is submitted.
    pub precedes_pod: bool,
}

impl Charge {
    /// What `count` replicas take, from number `first` on.
    pub(crate) fn of_replicas(&self, first: u32, count: u32) -> i64 {
        let mut total = self.each.saturating_mul(count.into());
        for &(number, difference) in &self.adjustments {
            if number >= first && number - first < count {
                total = total.saturating_add(difference);
            }
        }
        total
    }

    /// How many replicas, from number `first` on, fit in `room`. `None` when there is no end to them.
    pub(crate) fn replicas_within(&self, first: u32, room: i64) -> Option<u64> {
        // A replica that takes nothing is admitted even when the budget is overdrawn.
        let mut room = room.max(0);
        let mut next = first;
        for &(number, difference) in self.adjustments.iter().filter(|(number, _)| *number >= first) {
            let before = self.each.saturating_mul((number - next).into());
            if before > room {
                break;
            }
            room -= before;
            let own = self.each.saturating_add(difference).max(0);
            if own > room {
                return Some((number - first).into());
            }
            room -= own;
            next = number.saturating_add(1);
        }
        (self.each > 0).then(|| u64::from(next - first) + (room / self.each) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_agrees_with_charging_one_by_one() {
        let budget =
            Budget { id: "pool".into(), name: "pool".into(), kind: BudgetKind::SharedPool, total: 0, used: None };
        let charge = Charge {
            budget: Rc::new(budget),
            each: 10,
            adjustments: vec![(0, 5), (1, -10), (4, -10)],
            precedes_pod: false,
        };
        for first in 0..6 {
            for room in -5..80 {
                let one_by_one = (1..).take_while(|&count| charge.of_replicas(first, count) <= room.max(0)).count();
                assert_eq!(charge.replicas_within(first, room), Some(one_by_one as u64), "from {first} in {room}");
            }
        }
    }
}
