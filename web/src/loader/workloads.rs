//! Makes what was read the scenario's workloads.

use std::rc::Rc;

use nodefit_import::pieces::Piece;
use nodefit_import::{Choices, Imported, TableReading};

use super::{Arrival, Failure, Input, Loader, Read, Status, Target};
use crate::host::Source;
use crate::state::{Action, Manifest};

impl Loader {
    /// The workloads that an embed's author gives.
    pub(crate) fn supply_workloads(&self, sources: &[Source]) {
        self.read(Target::Workloads, sources, &Choices::default(), |loader, result: Read<Box<Imported>>| {
            let status = result.map_or_else(Status::Failed, |(imported, _)| {
                let manifest = Rc::new(Manifest::new(*imported, None));
                loader.dispatcher.dispatch(Action::UseManifest { manifest, control: None }.by_the_page());
                Status::Idle
            });
            loader.end(Target::Workloads, status);
        });
    }

    pub(super) fn read_workloads(&self, input: Input) {
        let (sources, choices) = (input.sources.clone(), input.choices.clone());
        self.read(Target::Workloads, &sources, &choices, move |loader, result: Read<Box<Imported>>| match result {
            // Every pod of a snapshot would be taken for a workload.
            Ok((imported, _)) if imported.summary.skipped.iter().any(|skipped| skipped.what == "Node") => {
                loader.pass_to_cluster(&input);
            }
            Ok((imported, tables)) => {
                loader.use_workloads(*imported, tables, &input);
                loader.end(Target::Workloads, Status::Idle);
            }
            Err(failure) if loader.may_try_other_target(&input, &failure) => {
                loader.try_as_cluster(input.clone(), failure);
            }
            Err(failure) => loader.fail(Target::Workloads, &input, failure),
        });
    }

    /// Text from the box goes with the workloads, so that it comes and goes with them.
    pub(super) fn use_workloads(&self, imported: Imported, tables: Vec<TableReading>, input: &Input) {
        self.remember(Target::Workloads, input, tables);
        let draft =
            self.slot(Target::Workloads, |slot| slot.draft.take_if(|draft| input.sources.contains(&draft.source)));
        let manifest = Rc::new(Manifest::new(imported, draft.map(|draft| draft.text)));
        let control = (input.arrival == Arrival::Keystroke).then_some("Workload manifest");
        self.dispatcher.dispatch(Action::UseManifest { manifest, control });
    }

    fn try_as_cluster(&self, input: Input, as_workloads: Failure) {
        self.read(
            Target::Workloads,
            &input.sources.clone(),
            &Choices::default(),
            move |loader, result: Read<Piece>| {
                // A piece with a gap is as likely a manifest with a fault.
                if result.is_ok_and(|(piece, _)| piece.has_nodes() || piece.snapshot.facts().gaps.is_empty()) {
                    loader.pass_to_cluster(&input);
                } else {
                    loader.fail(Target::Workloads, &input, as_workloads.clone());
                }
            },
        );
    }

    fn pass_to_cluster(&self, input: &Input) {
        if input.arrival == Arrival::Anywhere {
            self.take_as_other(Target::Workloads, input.sources.clone());
        } else {
            self.end(Target::Workloads, Status::Misplaced(input.sources.clone()));
        }
    }
}
