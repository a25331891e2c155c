//! Reads what is pasted, dropped or opened, one input after another, and works out what each is.

mod cluster;
mod reading;
mod workloads;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use nodefit_import::pieces::Pieces;
use nodefit_import::{Choices, ColumnQuestion, TableReading};
use yew::prelude::*;

pub(crate) use self::cluster::Change;
pub(crate) use self::reading::Reading;
use crate::host::{Host, Options, OwnFile, ReadEvent, Readable, Source, Task};
use crate::state::{Action, Cluster, State};

/// Input that fails as one thing is tried as the other, unless reading it twice would keep the user waiting.
const LARGEST_TRIED_TWICE: f64 = 16.0 * 1024.0 * 1024.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Cluster,
    Workloads,
}

/// How input came, which decides what happens when it is not what its target takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    /// In the target's own box or file button. The other reading is offered.
    Addressed,
    /// Dropped or pasted elsewhere. It is taken for whatever it is.
    Anywhere,
    /// One key in the target's box. It takes the place of the box's earlier text.
    Keystroke,
}

#[derive(Clone)]
struct Input {
    target: Target,
    arrival: Arrival,
    sources: Vec<Source>,
    choices: Choices,
    /// The cluster to put it in, when it is read again in place of an earlier reading.
    base: Option<Rc<Cluster>>,
}

/// What was read, with how its tables were understood.
type Read<T> = Result<(T, Vec<TableReading>), Failure>;

/// Input that could not be read. Nothing was changed.
#[derive(Clone)]
pub(crate) struct Failure {
    pub message: String,
    /// The table column in doubt, if that is the cause.
    pub question: Option<ColumnQuestion>,
    tables: Vec<TableReading>,
}

impl Failure {
    fn plain(message: String) -> Self {
        Self { message, question: None, tables: Vec::new() }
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
    },
    Failed(Failure),
    /// These are what the other target takes. Nothing was changed.
    Misplaced(Vec<Source>),
    Changed(Rc<Change>),
}

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Loader {
    host: Host,
    /// An embed's author may have left manifests out.
    takes_manifests: bool,
    dispatcher: UseReducerDispatcher<State>,
    redraw: UseForceUpdateHandle,
    shared: Rc<RefCell<Shared>>,
}

struct Shared {
    slots: [Slot; 2],
    /// The state's cluster. A read that ends before the next render needs the latest.
    cluster: Rc<Cluster>,
    /// Pieces that have no nodes and are not about the cluster's.
    waiting: Pieces,
    /// The state's count of undos and redos when it was last seen.
    travels: u32,
}

#[derive(Default)]
struct Slot {
    status: Status,
    task: Option<Task>,
    /// What came while the task ran. Read together with it, two clusters would be merged.
    queue: VecDeque<Input>,
    draft: Option<Draft>,
    reading: Option<Rc<Reading>>,
}

/// The text in a target's box.
#[derive(Clone)]
struct Draft {
    text: Rc<str>,
    source: Source,
    /// The cluster before the text was first read.
    base: Rc<Cluster>,
}

#[hook]
pub(crate) fn use_loader(host: &Host, options: &Options, state: &UseReducerHandle<State>) -> Loader {
    let cluster = &state.work.cluster;
    let shared = use_mut_ref(|| Shared {
        slots: Default::default(),
        cluster: cluster.clone(),
        waiting: Pieces::default(),
        travels: 0,
    });
    let unmounted = shared.clone();
    // A task's callback holds the loader, so the tasks must be dropped for either to be freed.
    use_effect_with((), move |()| move || drop(take_slots(&unmounted)));

    shared.borrow_mut().cluster = cluster.clone();
    // After an undo, the boxes' text and the messages about it would describe work that is no longer on show.
    let travels = std::mem::replace(&mut shared.borrow_mut().travels, state.history.travels());
    if travels != state.history.travels() {
        drop(take_slots(&shared));
    }
    let takes_manifests =
        options.shows_control("manifest") && options.shows_panel("workload", true) && state.calculator.is_none();
    Loader { host: host.clone(), takes_manifests, dispatcher: state.dispatcher(), redraw: use_force_update(), shared }
}

/// The caller drops them once the borrow has ended, since dropping a task calls the host.
fn take_slots(shared: &RefCell<Shared>) -> [Slot; 2] {
    std::mem::take(&mut shared.borrow_mut().slots)
}

impl Loader {
    pub(crate) fn status(&self, target: Target) -> Status {
        self.slot(target, |slot| slot.status.clone())
    }

    pub(crate) fn is_reading(&self) -> bool {
        self.shared.borrow().slots.iter().any(|slot| slot.task.is_some())
    }

    /// What was typed in the target's box, for as long as it should stay there.
    pub(crate) fn draft(&self, target: Target) -> Option<Rc<str>> {
        self.slot(target, |slot| slot.draft.as_ref().map(|draft| draft.text.clone()))
    }

    /// Cancels a read and those behind it, or dismisses the message about one.
    pub(crate) fn clear(&self, target: Target) {
        self.slot(target, |slot| {
            slot.queue.clear();
            if matches!(slot.status, Status::Failed(_)) && slot.draft.is_none() {
                slot.reading = None;
            }
        });
        self.end(target, Status::Idle);
    }

    /// Takes files, or text that did not go into a box.
    pub(crate) fn take(&self, target: Target, arrival: Arrival, sources: Vec<Source>) {
        self.slot(target, |slot| slot.draft = None);
        self.enqueue(Input { target, arrival, sources, choices: Choices::default(), base: None });
    }

    /// Takes the whole text of the target's box.
    pub(crate) fn take_typed(&self, target: Target, arrival: Arrival, text: &str) {
        let (source, cluster) = (Source::text(Source::PASTED, text), self.shared.borrow().cluster.clone());
        let earlier = self.slot(target, |slot| slot.draft.take()).filter(|_| arrival == Arrival::Keystroke);
        if earlier.is_some() {
            self.clear(target);
        }
        let base = earlier.map_or(cluster, |draft| draft.base);
        self.slot(target, |slot| slot.draft = Some(Draft { text: text.into(), source: source.clone(), base }));
        if !text.trim().is_empty() {
            let earlier = self.reading(target).filter(|_| arrival == Arrival::Keystroke);
            let mut choices = earlier.map(|reading| reading.choices().clone()).unwrap_or_default();
            // Typing may have moved the rows.
            choices.rows.clear();
            return self.enqueue(Input { target, arrival, sources: vec![source], choices, base: None });
        }
        if target == Target::Workloads {
            self.slot(target, |slot| slot.draft = None);
            self.dispatcher.dispatch(Action::ClearManifest);
        }
        self.clear(target);
    }

    /// Gives what was misplaced in one target to the other.
    pub(crate) fn take_as_other(&self, target: Target, sources: Vec<Source>) {
        self.slot(target, |slot| slot.draft = None);
        self.end(target, Status::Idle);
        let other = if target == Target::Cluster { Target::Workloads } else { Target::Cluster };
        self.take(other, Arrival::Addressed, sources);
    }

    fn enqueue(&self, input: Input) {
        let target = input.target;
        self.slot(target, |slot| slot.queue.push_back(input));
        if self.slot(target, |slot| slot.task.is_none()) {
            self.end(target, Status::Idle);
        }
    }

    fn begin(&self, input: Input) {
        if input.arrival == Arrival::Keystroke {
            return self.read_as_addressed(input);
        }
        let (loader, target, sources) = (self.clone(), input.target, input.sources.clone());
        let then = move |files: Vec<Option<OwnFile>>| loader.open_own_files(input.clone(), files);
        self.run(target, self.host.recognise(&sources, then.into()));
    }

    /// Opens the saved scenarios and calculators among the sources, and reads the rest.
    fn open_own_files(&self, mut input: Input, files: Vec<Option<OwnFile>>) {
        let sources = std::mem::take(&mut input.sources);
        for (source, file) in sources.iter().zip(files) {
            let Some(file) = file else {
                input.sources.push(source.clone());
                continue;
            };
            if let Err(cause) = self.host.open_own_file(&source.name(), &file) {
                let message = format!("{} could not be opened: {cause}.", source.name());
                return self.end(input.target, Status::Failed(Failure::plain(message)));
            }
            self.slot(input.target, |slot| slot.draft = None);
        }
        if input.sources.is_empty() { self.end(input.target, Status::Idle) } else { self.read_as_addressed(input) }
    }

    fn read_as_addressed(&self, input: Input) {
        match input.target {
            Target::Cluster => self.read_cluster(input),
            Target::Workloads => self.read_workloads(input),
        }
    }

    fn may_try_other_target(&self, input: &Input, failure: &Failure) -> bool {
        let size: f64 = input.sources.iter().map(Source::size).sum();
        // Input that the user has made choices about is known to be for this target.
        let is_settled = input.arrival == Arrival::Keystroke || input.choices != Choices::default();
        !is_settled && failure.question.is_none() && size <= LARGEST_TRIED_TWICE
    }

    /// Shows the read's progress at the target. `then` must start another read there, or call [`Self::end`].
    fn read<T: Readable>(
        &self,
        target: Target,
        sources: &[Source],
        choices: &Choices,
        then: impl Fn(&Self, Read<T>) + 'static,
    ) {
        let loader = self.clone();
        let on_event = move |event| match event {
            ReadEvent::Progress { done, total } => {
                loader.slot(target, |slot| slot.status = Status::Reading { done, total });
                loader.redraw.force_update();
            }
            ReadEvent::Done(read, tables) => then(&loader, Ok((read, tables))),
            ReadEvent::Failed(message, question, tables) => then(&loader, Err(Failure { message, question, tables })),
        };
        self.run(target, self.host.read(sources, choices, on_event.into()));
    }

    fn run(&self, target: Target, task: Task) {
        self.set(target, Status::Reading { done: 0.0, total: 0.0 }, Some(task));
    }

    fn end(&self, target: Target, status: Status) {
        self.set(target, status, None);
        if let Some(next) = self.slot(target, |slot| slot.queue.pop_front()) {
            self.begin(next);
        }
    }

    fn set(&self, target: Target, status: Status, task: Option<Task>) {
        // The old task is dropped after the borrow ends, since dropping it calls the host.
        let old = self.slot(target, |slot| {
            slot.status = status;
            std::mem::replace(&mut slot.task, task)
        });
        drop(old);
        self.redraw.force_update();
    }

    fn slot<T>(&self, target: Target, act: impl FnOnce(&mut Slot) -> T) -> T {
        act(&mut self.shared.borrow_mut().slots[target as usize])
    }
}
