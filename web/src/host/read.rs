//! The page's side of reading input: it starts a job, and puts the snapshot together from the parts that come back.

use std::sync::Arc;

use js_sys::{Array, Uint8Array};
use nodefit_core::{Snapshot, SnapshotBuilder};
use nodefit_import::pieces::Piece;
use nodefit_import::{Choices, ColumnQuestion, Imported, TableReading};
use wasm_bindgen::prelude::*;
use yew::Callback;

use super::json::{from_json, to_json};
use super::reader::add_part;
use super::{Host, Source, Task, new_piece_id};

/// What input can be read as.
pub(crate) trait Readable: Sized + 'static {
    const IS_WORKLOADS: bool;

    /// `rest` is what `Reader::finish` returned.
    fn assemble(snapshot: Snapshot, rest: &[u8]) -> Result<Self, String>;
}

impl Readable for Piece {
    const IS_WORKLOADS: bool = false;

    fn assemble(snapshot: Snapshot, rest: &[u8]) -> Result<Self, String> {
        Ok(Self { id: new_piece_id(), header: from_json(rest)?, snapshot: Arc::new(snapshot) })
    }
}

impl Readable for Box<Imported> {
    const IS_WORKLOADS: bool = true;

    fn assemble(snapshot: Snapshot, rest: &[u8]) -> Result<Self, String> {
        let (workloads, summary, warnings) = from_json(rest)?;
        Ok(Self::new(Imported { snapshot, workloads, summary, warnings }))
    }
}

pub(crate) enum ReadEvent<T> {
    /// In bytes.
    Progress {
        done: f64,
        total: f64,
    },
    Done(T, Vec<TableReading>),
    /// With the table column in doubt, if that is the cause.
    Failed(String, Option<ColumnQuestion>, Vec<TableReading>),
}

impl Host {
    pub(crate) fn read<T: Readable>(
        &self,
        sources: &[Source],
        choices: &Choices,
        on_event: Callback<ReadEvent<T>>,
    ) -> Task {
        let (mut snapshot, mut question, mut tables) = (Ok(SnapshotBuilder::default()), None, Vec::new());
        Task::start(
            |listener| self.0.bridge.read(Source::array(sources), T::IS_WORKLOADS, &to_json(choices), listener),
            move |kind, data| match kind.as_str() {
                "progress" => {
                    let [done, total] = [0, 1].map(|at| data.unchecked_ref::<Array>().get(at).as_f64().unwrap_or(0.0));
                    on_event.emit(ReadEvent::Progress { done, total });
                }
                "part" => {
                    if let Ok(builder) = &mut snapshot
                        && let Err(message) = add_part(builder, &Uint8Array::from(data).to_vec())
                    {
                        snapshot = Err(message);
                    }
                }
                "done" => {
                    let snapshot = std::mem::replace(&mut snapshot, Err(String::new()));
                    let read = snapshot.and_then(|built| T::assemble(built.finish(), &Uint8Array::from(data).to_vec()));
                    on_event.emit(match read {
                        Ok(read) => ReadEvent::Done(read, std::mem::take(&mut tables)),
                        Err(message) => ReadEvent::Failed(message, None, Vec::new()),
                    });
                }
                "tables" => tables = from_json(data.as_string().unwrap_or_default().as_bytes()).unwrap_or_default(),
                "question" => question = data.as_string().and_then(|json| from_json(json.as_bytes()).ok()),
                _ => {
                    let message = data.as_string().unwrap_or_default();
                    on_event.emit(ReadEvent::Failed(message, question.take(), std::mem::take(&mut tables)));
                }
            },
        )
    }
}
