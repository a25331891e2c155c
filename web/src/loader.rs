//! Reads what is pasted, dropped or opened, and decides whether it replaces the cluster or adds to it.

use std::cell::RefCell;
use std::rc::Rc;

use nodefit_core::{Name, Scenario};
use nodefit_import::{ColumnQuestion, Imported, NO_NODES};
use yew::prelude::*;

use crate::host::{Host, ReadEvent, Reading, Source, Task};
use crate::state::{Action, Cluster, Origin, Receipt, State, workloads};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Cluster,
    Workloads,
}

/// Input that could not be read. Nothing was changed.
#[derive(Clone)]
pub(crate) struct Failure {
    pub message: String,
    pub sources: Vec<Source>,
    /// The table column in doubt, if that is the cause.
    pub question: Option<ColumnQuestion>,
}

impl Failure {
    /// It was understood, but is of no use without nodes: a pod list or a config.
    pub(crate) fn lacks_nodes(&self) -> bool {
        self.message.contains(NO_NODES)
    }
}

/// The read that is running for one target, or how the last one ended.
#[derive(Clone, Default)]
pub(crate) enum Status {
    #[default]
    Idle,
    Reading {
        done: f64,
        total: f64,
        sources: Vec<Source>,
    },
    Failed(Failure),
    /// The sources took the place of a cluster that the user gave, or were `merged` into it.
    Followed {
        earlier: Rc<Cluster>,
        merged: bool,
        sources: Vec<Source>,
    },
    /// What workloads were read, and what was skipped. It is shown while the first of them is in the scenario.
    Read {
        receipt: Receipt,
        first: Name,
    },
}

/// What becomes of a cluster once it is read.
#[derive(Clone)]
enum Plan {
    Replace(Origin),
    /// It is read again on top of this one, should it prove to be a further piece of it.
    Decide {
        earlier: Rc<Cluster>,
        nodes_replace: bool,
    },
    Merge(Rc<Cluster>),
}

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Loader {
    host: Host,
    cluster: Rc<Cluster>,
    dispatcher: UseReducerDispatcher<State>,
    redraw: UseForceUpdateHandle,
    slots: Rc<RefCell<[Slot; 2]>>,
}

#[derive(Default)]
struct Slot {
    status: Status,
    task: Option<Task>,
}

#[hook]
pub(crate) fn use_loader(host: &Host, state: &UseReducerHandle<State>) -> Loader {
    let slots = use_mut_ref(<[Slot; 2]>::default);
    let unmounted = slots.clone();
    // A task's callback holds the loader, so the tasks must be dropped for either to be freed.
    use_effect_with((), move |()| move || drop(unmounted.take()));
    let (cluster, dispatcher) = (state.work.cluster.clone(), state.dispatcher());
    Loader { host: host.clone(), cluster, dispatcher, redraw: use_force_update(), slots }
}

impl Loader {
    pub(crate) fn status(&self, target: Target) -> Status {
        self.slots.borrow()[target as usize].status.clone()
    }

    pub(crate) fn is_reading(&self) -> bool {
        self.slots.borrow().iter().any(|slot| slot.task.is_some())
    }

    /// Why the last cluster could not be read.
    pub(crate) fn failure(&self) -> Option<Failure> {
        match self.status(Target::Cluster) {
            Status::Failed(failure) => Some(failure),
            _ => None,
        }
    }

    /// Cancels a read, or dismisses the message about one.
    pub(crate) fn clear(&self, target: Target) {
        self.end(target, Status::Idle);
    }

    pub(crate) fn replace_cluster(&self, sources: Vec<Source>) {
        self.replace_as(Origin::Given, sources);
    }

    pub(crate) fn replace_as(&self, origin: Origin, sources: Vec<Source>) {
        self.read_cluster(sources, Plan::Replace(origin));
    }

    /// A sample comes with its own question, and gives way to whatever the user brings.
    pub(crate) fn show_sample(&self, source: Source, scenario: Scenario) {
        let then = move |loader: &Self, result: Outcome| {
            let status = result.map_or_else(Status::Failed, |imported| {
                let receipt = receipt(&imported, None);
                let cluster = Rc::new(Cluster::new(imported.snapshot, Origin::Sample, receipt));
                loader.dispatcher.dispatch(Action::Restore(Box::new(scenario.clone()), Some(cluster)));
                Status::Idle
            });
            loader.end(Target::Cluster, status);
        };
        self.read(Target::Cluster, Reading::Cluster, vec![source], Box::new(then));
    }

    pub(crate) fn add_to(&self, cluster: Rc<Cluster>, sources: Vec<Source>) {
        self.read_cluster(sources, Plan::Merge(cluster));
    }

    /// A whole cluster replaces the current one. Anything less joins it, as do the pieces still waiting for nodes.
    pub(crate) fn add_to_cluster(&self, sources: Vec<Source>) {
        let mut all = match self.status(Target::Cluster) {
            Status::Reading { sources, .. } => sources,
            Status::Failed(failure) if failure.lacks_nodes() => failure.sources,
            _ => Vec::new(),
        };
        all.extend(sources);
        self.read_cluster(all, self.plan(false));
    }

    /// Text in the paste box replaces the box's earlier text, unless one of the two has no nodes.
    pub(crate) fn typed_cluster(&self, source: Source) {
        let mut sources = self.failure().filter(Failure::lacks_nodes).map_or(Vec::new(), |failure| failure.sources);
        sources.push(source);
        self.read_cluster(sources, self.plan(true));
    }

    fn plan(&self, nodes_replace: bool) -> Plan {
        match self.cluster.origin {
            Origin::Given => Plan::Decide { earlier: self.cluster.clone(), nodes_replace },
            Origin::Awaited | Origin::Sample | Origin::Embedded => Plan::Replace(Origin::Given),
        }
    }

    pub(crate) fn workloads(&self, sources: Vec<Source>) {
        self.read(
            Target::Workloads,
            Reading::Workloads,
            sources.clone(),
            Box::new(move |loader, result| {
                let status = match result {
                    Ok(imported) => {
                        let receipt = receipt(&imported, None);
                        let first = imported.workloads.first().map(|first| first.name.clone()).unwrap_or_default();
                        let change = Box::new(|scenario: &mut _| workloads::replace(scenario, imported.workloads));
                        loader.dispatcher.dispatch(Action::Edit { control: None, change });
                        Status::Read { receipt, first }
                    }
                    Err(failure) => Status::Failed(failure),
                };
                loader.end(Target::Workloads, status);
            }),
        );
    }

    fn read_cluster(&self, sources: Vec<Source>, plan: Plan) {
        let reading = match &plan {
            Plan::Merge(earlier) => Reading::OnTopOf(earlier.snapshot.clone()),
            _ => Reading::Cluster,
        };
        let then = {
            let sources = sources.clone();
            move |loader: &Self, result| loader.cluster_was_read(result, plan.clone(), sources.clone())
        };
        self.read(Target::Cluster, reading, sources, Box::new(then));
    }

    fn cluster_was_read(&self, result: Outcome, plan: Plan, sources: Vec<Source>) {
        if let Plan::Decide { earlier, nodes_replace } = &plan
            && result
                .as_ref()
                .map_or_else(Failure::lacks_nodes, |piece| !nodes_replace && earlier.is_continued_by(&piece.snapshot))
        {
            return self.add_to(earlier.clone(), sources);
        }
        let imported = match result {
            Ok(imported) => imported,
            Err(failure) => return self.end(Target::Cluster, Status::Failed(failure)),
        };
        let origin = if let Plan::Replace(origin) = plan { origin } else { Origin::Given };
        let (receipt, status) = match plan {
            Plan::Replace(_) => (receipt(&imported, None), Status::Idle),
            Plan::Decide { earlier, .. } => {
                (receipt(&imported, None), Status::Followed { earlier, merged: false, sources })
            }
            Plan::Merge(earlier) => {
                (receipt(&imported, Some(&earlier.receipt)), Status::Followed { earlier, merged: true, sources })
            }
        };
        self.dispatcher.dispatch(Action::Load(Rc::new(Cluster::new(imported.snapshot, origin, receipt))));
        self.end(Target::Cluster, status);
    }

    fn read(&self, target: Target, reading: Reading, sources: Vec<Source>, then: Then) {
        let status = Status::Reading { done: 0.0, total: 0.0, sources: sources.clone() };
        let (loader, asked) = (self.clone(), sources.clone());
        let on_event = move |event| match event {
            ReadEvent::Progress { done, total } => {
                loader.slots.borrow_mut()[target as usize].status =
                    Status::Reading { done, total, sources: asked.clone() };
                loader.redraw.force_update();
            }
            ReadEvent::Done(imported) => then(&loader, Ok(imported)),
            ReadEvent::Failed(message, question) => {
                then(&loader, Err(Failure { message, sources: asked.clone(), question }))
            }
        };
        self.fill(target, Slot { status, task: Some(self.host.read(reading, sources, on_event.into())) });
    }

    fn end(&self, target: Target, status: Status) {
        self.fill(target, Slot { status, task: None });
    }

    fn fill(&self, target: Target, slot: Slot) {
        // The old task is dropped after the borrow ends, since dropping it calls the host.
        let old = std::mem::replace(&mut self.slots.borrow_mut()[target as usize], slot);
        drop(old);
        self.redraw.force_update();
    }
}

type Outcome = Result<Box<Imported>, Failure>;
type Then = Box<dyn Fn(&Loader, Outcome)>;

fn receipt(imported: &Imported, earlier: Option<&Receipt>) -> Receipt {
    let summary = &imported.summary;
    let earlier_pieces = earlier.map_or(&[][..], |earlier| &earlier.pieces);
    Receipt {
        pieces: [earlier_pieces, &summary.pieces].concat(),
        read: summary.read.iter().map(ToString::to_string).collect(),
        skipped: summary.skipped.iter().map(ToString::to_string).collect(),
        missing: summary.missing.clone(),
        lines: summary.lines(),
        warnings: imported.warnings.iter().map(ToString::to_string).collect(),
    }
}
