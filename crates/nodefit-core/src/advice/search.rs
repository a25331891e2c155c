//! Searches that can pause between trials. One that needs a further trial is run again from its start with the
//! results so far, so each is written as plain code.
//!
//! A trial is one evaluation of a changed scenario. A bisection that needs ten, at one a step, is run ten times: the
//! fourth run looks up three results, makes one trial, and is cut short at the next.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::pausable::pause;

/// A search along sliders, done a little at a time so that a page can stay responsive.
#[doc(hidden)]
pub struct Search<T> {
    per_step: usize,
    /// Takes an allowance of new trials, and says whether it was enough.
    run: Box<dyn Fn(usize) -> (T, bool)>,
}

impl<T> Search<T> {
    /// Unless trials `are_slow`, one step makes them all.
    pub(super) fn new<K: Eq + Hash + 'static, V: Copy + 'static>(
        are_slow: bool,
        search: impl Fn(&Trials<K, V>) -> T + 'static,
    ) -> Self {
        let trials = Trials::default();
        let run = move |allowance| {
            trials.allow(allowance);
            (search(&trials), !trials.were_cut_short())
        };
        Self { per_step: if are_slow { 1 } else { usize::MAX }, run: Box::new(run) }
    }

    /// Gives the result once there is one.
    pub fn step(&mut self) -> Option<T> {
        let (result, is_final) = (self.run)(self.per_step);
        is_final.then_some(result)
    }

    /// Does whatever work is left.
    pub fn finish(self) -> T {
        (self.run)(usize::MAX).0
    }

    pub(super) async fn in_steps_of(mut self, trials: usize) -> T {
        self.per_step = self.per_step.max(trials);
        loop {
            pause().await;
            if let Some(result) = self.step() {
                return result;
            }
        }
    }
}

pub(super) struct Trials<K, V> {
    known: RefCell<FxHashMap<K, V>>,
    allowance: Cell<usize>,
    cut_short: Cell<bool>,
}

impl<K, V> Default for Trials<K, V> {
    fn default() -> Self {
        Self { known: RefCell::default(), allowance: Cell::new(0), cut_short: Cell::new(false) }
    }
}

impl<K: Eq + Hash, V: Copy> Trials<K, V> {
    /// Nothing, if this trial is new and beyond the allowance. `try_out` gives nothing for as long as it has more to
    /// do, and each call of it counts against the allowance.
    pub(super) fn get_or(&self, key: K, try_out: &dyn Fn() -> Option<V>) -> Option<V> {
        if let Some(known) = self.known.borrow().get(&key) {
            return Some(*known);
        }
        while self.allowance.get() > 0 {
            self.allowance.set(self.allowance.get() - 1);
            if let Some(result) = try_out() {
                self.known.borrow_mut().insert(key, result);
                return Some(result);
            }
        }
        self.cut_short.set(true);
        None
    }

    pub(super) fn allow(&self, trials: usize) {
        self.allowance.set(trials);
        self.cut_short.set(false);
    }

    /// If so, whatever was concluded since [`Self::allow`] is void.
    pub(super) fn were_cut_short(&self) -> bool {
        self.cut_short.get()
    }
}
