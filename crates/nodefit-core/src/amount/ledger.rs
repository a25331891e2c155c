//! The stages of one resource on one node:
//!
//! ```text
//! capacity - reserved = allocatable     allocatable x ratio = schedulable     schedulable - held = free
//! ```
//!
//! Each stage is its own type, so a step can happen only once.
//!
//! ```
//! use nodefit_core::{Ratio, ledger::Capacity};
//! let schedulable = Capacity::new(4500).reserve(500).overcommit(Ratio::percent(115));
//! assert_eq!(schedulable.hold(600).get(), 4000);
//! ```
//!
//! A second reservation does not compile:
//!
//! ```compile_fail,E0599
//! use nodefit_core::ledger::Capacity;
//! Capacity::new(4500).reserve(500).reserve(500);
//! ```
//!
//! Nor does a second ratio:
//!
//! ```compile_fail,E0599
//! use nodefit_core::{Ratio, ledger::Capacity};
//! Capacity::new(4500).reserve(500).overcommit(Ratio::percent(200)).overcommit(Ratio::percent(200));
//! ```

use super::Ratio;

/// What the machine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity(i64);

/// What is left for workloads after the system's reservation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocatable(i64);

/// What the scheduler may promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedulable(i64);

/// What is not yet promised. Below zero, the node is over-packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Free(i64);

impl Capacity {
    pub fn new(amount: i64) -> Self {
        Self(amount.max(0))
    }

    pub fn reserve(self, reserved: i64) -> Allocatable {
        Allocatable((self.0 - reserved.max(0)).max(0))
    }

    pub fn get(self) -> i64 {
        self.0
    }
}

impl Allocatable {
    /// An amount that the platform has already taken its reservation from.
    pub(crate) fn reported(amount: i64) -> Self {
        Self(amount.max(0))
    }

    pub fn overcommit(self, ratio: Ratio) -> Schedulable {
        Schedulable(if ratio == Ratio::ONE { self.0 } else { ratio.times(self.0) })
    }

    pub fn get(self) -> i64 {
        self.0
    }
}

impl Schedulable {
    /// Rounded down, for a platform that counts in larger units.
    pub(crate) fn in_steps_of(self, step: i64) -> Self {
        Self(self.0 / step * step)
    }

    pub fn hold(self, held: i64) -> Free {
        Free(self.0 - held.max(0))
    }

    pub fn get(self) -> i64 {
        self.0
    }
}

impl Free {
    pub fn get(self) -> i64 {
        self.0
    }
}
