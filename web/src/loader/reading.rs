//! The last input of each target, kept so that the user can have it read in another way.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use nodefit_core::Snapshot;
use nodefit_import::{Choices, TableReading};

use super::{Arrival, Draft, Input, Loader, Status, Target};

pub(crate) struct Reading {
    pub tables: Vec<TableReading>,
    input: Input,
    draft: Option<Draft>,
    /// The cluster once the read had ended. With any other on show, this is about something that has gone.
    result: Weak<Snapshot>,
    /// It is being read again, and `tables` are from before.
    pub is_outdated: bool,
}

impl Reading {
    pub(crate) fn choices(&self) -> &Choices {
        &self.input.choices
    }
}

impl Loader {
    pub(crate) fn reading(&self, target: Target) -> Option<Rc<Reading>> {
        let snapshot = Arc::as_ptr(&self.shared.borrow().cluster.snapshot);
        let reading = self.slot(target, |slot| slot.reading.clone());
        reading.filter(|reading| target == Target::Workloads || reading.result.as_ptr() == snapshot)
    }

    pub(crate) fn shows_tables(&self, target: Target) -> bool {
        self.reading(target).is_some_and(|reading| !reading.tables.is_empty())
    }

    /// Reads the last input again with a change to the choices. The result takes the place of the earlier one.
    pub(crate) fn read_again(&self, target: Target, change: &dyn Fn(&mut Choices)) {
        let Some(earlier) = self.reading(target) else { return };
        let mut input = Input { target, arrival: Arrival::Addressed, ..earlier.input.clone() };
        change(&mut input.choices);
        // A second choice may come before this one has been read, and must build on it.
        let (tables, draft, result) = (earlier.tables.clone(), earlier.draft.clone(), earlier.result.clone());
        self.slot(target, |slot| {
            slot.draft.clone_from(&draft);
            slot.reading = Some(Rc::new(Reading { tables, input: input.clone(), draft, result, is_outdated: true }));
        });
        self.read_as_addressed(input);
    }

    /// For a cluster, `input.base` must be the one from before the read.
    pub(super) fn remember(&self, target: Target, input: &Input, tables: Vec<TableReading>) {
        let result = Arc::downgrade(&self.shared.borrow().cluster.snapshot);
        self.slot(target, |slot| {
            let draft = slot.draft.clone().filter(|draft| input.sources.contains(&draft.source));
            slot.reading = Some(Rc::new(Reading { tables, input: input.clone(), draft, result, is_outdated: false }));
        });
    }

    pub(super) fn fail(&self, target: Target, input: &Input, failure: super::Failure) {
        self.remember(target, input, failure.tables.clone());
        self.end(target, Status::Failed(failure));
    }
}
