use std::ops::{Add, AddAssign};

use super::{CPU, MEMORY, Resources, worth};
use crate::Name;
use crate::report::Amounts;

/// Millicores and bytes, for sums over many pods that should not allocate. They saturate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CpuMemory(pub [i64; 2]);

impl CpuMemory {
    /// In the order of the amounts, which is also that of a context's first two ledgers.
    pub(crate) const RESOURCES: [&'static str; 2] = [CPU, MEMORY];

    pub(crate) fn of(amount_of: impl Fn(&'static str) -> i64) -> Self {
        Self(Self::RESOURCES.map(amount_of))
    }

    pub(crate) fn worth(self) -> i64 {
        worth(|resource| match resource {
            CPU => self.0[0],
            MEMORY => self.0[1],
            _ => 0,
        })
    }

    pub(crate) fn max(self, other: Self) -> Self {
        Self([0, 1].map(|column| self.0[column].max(other.0[column])))
    }
}

impl Add for CpuMemory {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([0, 1].map(|column| self.0[column].saturating_add(other.0[column])))
    }
}

impl AddAssign for CpuMemory {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl From<CpuMemory> for Amounts {
    fn from(amounts: CpuMemory) -> Self {
        CpuMemory::RESOURCES.map(Name::new_static).into_iter().zip(amounts.0).collect()
    }
}

impl From<CpuMemory> for Resources {
    fn from(CpuMemory([cpu, memory]): CpuMemory) -> Self {
        Self::cpu_memory(cpu, memory)
    }
}
