use std::rc::Rc;

use super::Work;

const MOST_STEPS: usize = 100;

/// Undo and redo.
#[derive(Clone, Default)]
pub(crate) struct History {
    past: Vec<Work>,
    future: Vec<Work>,
    /// The control that made the latest change.
    control: Option<&'static str>,
}

impl History {
    pub(crate) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub(super) fn record(&mut self, before: Work, now: &Work, control: Option<&'static str>) {
        self.future.clear();
        if !Rc::ptr_eq(&before.cluster, &now.cluster) {
            // Clusters can be huge, so only the previous one is kept.
            self.past.retain(|step| Rc::ptr_eq(&step.cluster, &before.cluster));
        }
        if control.is_none() || control != self.control {
            self.past.push(before);
        }
        if self.past.len() > MOST_STEPS {
            self.past.remove(0);
        }
        self.control = control;
    }

    pub(super) fn undo(&mut self, work: &mut Work) {
        self.control = None;
        self.future.extend(self.past.pop().map(|earlier| std::mem::replace(work, earlier)));
    }

    pub(super) fn redo(&mut self, work: &mut Work) {
        self.past.extend(self.future.pop().map(|later| std::mem::replace(work, later)));
    }
}
