/// A fixed amount of work. Searches count steps and never read a clock, so their results repeat on any machine.
#[derive(Clone, Copy)]
pub struct Budget {
    steps_left: u64,
}

impl Budget {
    /// One step is about one look at one workload.
    pub const fn new(steps: u64) -> Self {
        Self { steps_left: steps }
    }

    pub(super) fn spend(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub(steps as u64);
    }

    pub(super) fn is_spent(self) -> bool {
        self.steps_left == 0
    }

    /// Runs `work` on at most one `parts`th of what is left, and keeps what it did not use.
    pub(super) fn share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Budget) -> T) -> T {
        let lent = self.steps_left.div_ceil(parts);
        let mut part = Budget::new(lent);
        let result = work(&mut part);
        self.steps_left -= lent - part.steps_left;
        result
    }
}
