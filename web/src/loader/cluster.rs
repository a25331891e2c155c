//! Puts what was read among the cluster's pieces. The rule itself is in `nodefit_import::pieces`.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use nodefit_core::{Scenario, Snapshot};
use nodefit_import::pieces::{Effect, Piece, Pieces};
use nodefit_import::{Choices, Imported, NO_NODES};

use super::{Arrival, Failure, Input, Loader, Read, Status, Target};
use crate::host::{Source, new_piece_id};
use crate::state::{Action, Cluster, Origin};

/// What the last piece did to the user's cluster, kept so that they can choose otherwise.
pub(crate) struct Change {
    pub effect: Effect,
    pub piece: Piece,
    pub earlier: Pieces,
    result: Weak<Snapshot>,
}

impl Change {
    pub(crate) fn led_to(&self, cluster: &Rc<Cluster>) -> bool {
        self.result.as_ptr() == Arc::as_ptr(&cluster.snapshot)
    }

    /// The piece for another list. It gets an ID of its own, since a stored piece never changes.
    pub(crate) fn piece_again(&self) -> Piece {
        Piece { id: new_piece_id(), ..self.piece.clone() }
    }
}

impl Loader {
    /// The cluster that an embed's author gives.
    pub(crate) fn supply_cluster(&self, sources: &[Source]) {
        self.read_alone(sources, Origin::Embedded, |cluster| Action::Load { cluster, control: None }.by_the_page());
    }

    /// A sample comes with its own question, and gives way to whatever the user brings.
    pub(crate) fn show_sample(&self, source: Source, scenario: Scenario) {
        let action = move |cluster| Action::Restore(Box::new(scenario.clone()), Some(cluster));
        self.read_alone(&[source], Origin::Sample, action);
    }

    /// Makes this the whole cluster, whatever there was.
    pub(crate) fn replace_cluster(&self, source: Source) {
        self.read_alone(&[source], Origin::Given, |cluster| Action::Load { cluster, control: None });
    }

    /// Takes a list that the user has chosen, as by removing a piece.
    pub(crate) fn choose_pieces(&self, pieces: Pieces) {
        self.slot(Target::Cluster, |slot| slot.draft = None);
        let status = match self.load(pieces, None) {
            Ok(_) => Status::Idle,
            Err(message) => failed(message),
        };
        if self.slot(Target::Cluster, |slot| slot.task.is_none()) {
            self.end(Target::Cluster, status);
        }
    }

    pub(crate) fn waiting(&self) -> Pieces {
        self.shared.borrow().waiting.clone()
    }

    pub(crate) fn discard_waiting(&self) {
        self.shared.borrow_mut().waiting = Pieces::default();
        self.redraw.force_update();
    }

    fn read_alone(&self, sources: &[Source], origin: Origin, action: impl Fn(Rc<Cluster>) -> Action + 'static) {
        self.slot(Target::Cluster, |slot| slot.draft = None);
        self.read(Target::Cluster, sources, &Choices::default(), move |loader, result: Read<Piece>| {
            let status = match result.map(|(piece, _)| piece) {
                Ok(piece) if !piece.has_nodes() => failed(format!("{}: {NO_NODES}", piece.name())),
                Ok(piece) => Cluster::of(Pieces::of(piece), origin).map_or_else(failed, |cluster| {
                    loader.dispatcher.dispatch(action(Rc::new(cluster)));
                    Status::Idle
                }),
                Err(failure) => Status::Failed(failure),
            };
            loader.end(Target::Cluster, status);
        });
    }

    pub(super) fn read_cluster(&self, input: Input) {
        let (sources, choices) = (input.sources.clone(), input.choices.clone());
        self.read(Target::Cluster, &sources, &choices, move |loader, result: Read<Piece>| {
            let base = loader.base_of(&input);
            let input = Input { base: Some(base.clone()), ..input.clone() };
            match result {
                Ok((piece, tables)) if piece.header.manifests.is_empty() => {
                    let status = loader.place(piece, input.arrival, &base).unwrap_or_else(failed);
                    loader.remember(Target::Cluster, &input, tables);
                    loader.end(Target::Cluster, status);
                }
                Ok((piece, _)) => loader.part_with_manifests(&input, &piece.header.manifests),
                Err(failure) if loader.takes_manifests && loader.may_try_other_target(&input, &failure) => {
                    loader.try_as_workloads(input, failure);
                }
                Err(failure) => loader.fail(Target::Cluster, &input, failure),
            }
        });
    }

    /// The cluster that the input joins. Text that is typed over, or read again, takes the place of what it gave before.
    fn base_of(&self, input: &Input) -> Rc<Cluster> {
        let typed_over = self.slot(Target::Cluster, |slot| slot.draft.as_ref().map(|draft| draft.base.clone()));
        let base = input.base.clone().or(typed_over.filter(|_| input.arrival == Arrival::Keystroke));
        base.unwrap_or_else(|| self.shared.borrow().cluster.clone())
    }

    /// A chart's test pod would pass for the cluster's pod list, so the cluster is read again without those files.
    fn part_with_manifests(&self, input: &Input, positions: &[usize]) {
        let (mut sources, mut manifests) = (Vec::new(), Vec::new());
        for (at, source) in input.sources.iter().enumerate() {
            if positions.contains(&at) { manifests.push(source.clone()) } else { sources.push(source.clone()) }
        }
        if self.takes_manifests {
            self.take(Target::Workloads, Arrival::Addressed, manifests);
        }
        self.read_cluster(Input { sources, ..input.clone() });
    }

    fn try_as_workloads(&self, input: Input, as_cluster: Failure) {
        let (sources, choices) = (input.sources.clone(), input.choices.clone());
        self.read(Target::Cluster, &sources, &choices, move |loader, result: Read<Box<Imported>>| {
            let status = match result {
                Ok((imported, tables)) if input.arrival == Arrival::Anywhere => {
                    loader.use_workloads(*imported, tables, &input);
                    Status::Idle
                }
                Ok(_) => Status::Misplaced(input.sources.clone()),
                // It has no nodes and a fault at some line, so it is most likely a workload with that fault.
                Err(fault) if as_cluster.message.contains(NO_NODES) && fault.message.contains(", line ") => {
                    let can_be_settled = !fault.tables.is_empty() || fault.message.contains("variable");
                    if can_be_settled && input.arrival == Arrival::Anywhere {
                        loader.fail(Target::Workloads, &input, fault);
                        Status::Idle
                    } else if can_be_settled {
                        Status::Misplaced(input.sources.clone())
                    } else {
                        failed(fault.message)
                    }
                }
                Err(_) => return loader.fail(Target::Cluster, &input, as_cluster.clone()),
            };
            loader.end(Target::Cluster, status);
        });
    }

    fn place(&self, piece: Piece, arrival: Arrival, cluster: &Cluster) -> Result<Status, String> {
        let is_keystroke = arrival == Arrival::Keystroke;
        let control = is_keystroke.then_some("Cluster snapshot");
        let (earlier, waiting) = (cluster.users_pieces(), self.waiting());

        if piece.has_nodes()
            && !waiting.all().is_empty()
            && let Some((pieces, Effect::Added | Effect::Replaced)) = waiting.with(piece.clone())
        {
            self.load(pieces, control)?;
            self.discard_waiting();
            return Ok(Status::Idle);
        }
        let is_first = earlier.all().is_empty();
        let Some((pieces, effect)) = earlier.with(piece.clone()).filter(|_| piece.has_nodes() || !is_first) else {
            let waiting = waiting.with(piece.clone()).map_or_else(|| Pieces::of(piece), |(pieces, _)| pieces);
            self.shared.borrow_mut().waiting = waiting;
            return Ok(Status::Idle);
        };
        let result = Arc::downgrade(&self.load(pieces, control)?.snapshot);
        Ok(if is_first { Status::Idle } else { Status::Changed(Rc::new(Change { effect, piece, earlier, result })) })
    }

    fn load(&self, pieces: Pieces, control: Option<&'static str>) -> Result<Rc<Cluster>, String> {
        let cluster = Rc::new(Cluster::of(pieces, Origin::Given)?);
        self.shared.borrow_mut().cluster = cluster.clone();
        self.dispatcher.dispatch(Action::Load { cluster: cluster.clone(), control });
        Ok(cluster)
    }
}

fn failed(message: String) -> Status {
    Status::Failed(Failure::plain(message))
}
