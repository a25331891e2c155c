//! The page's side of reading input: it starts a job, and puts the snapshot together from the parts that come back.

use std::sync::Arc;

use js_sys::{Array, JsString, Object, Reflect, Uint8Array};
use nodefit_core::{Snapshot, SnapshotBuilder};
use nodefit_import::{ColumnMapping, ColumnQuestion, Imported};
use wasm_bindgen::prelude::*;
use web_sys::File;
use yew::Callback;

use super::bridge::object;
use super::json::{from_json, to_json};
use super::reader::{add_part, encode};
use super::{Host, Task};

/// One piece of input. Its content stays on the JavaScript side, so size costs the page nothing.
#[derive(Clone, PartialEq)]
pub(crate) struct Source(pub(super) JsValue);

impl Source {
    pub(crate) fn file(file: File) -> Self {
        Self::new(&file.name(), &file)
    }

    pub(crate) fn text(name: &str, text: impl Into<JsString>) -> Self {
        Self::new(name, &text.into())
    }

    /// The same piece, to be read with one more of its table's columns mapped.
    pub(crate) fn with_column(&self, mapping: &ColumnMapping) -> Self {
        let earlier = Reflect::get(&self.0, &"columns".into()).ok().filter(Array::is_array);
        let columns = earlier
            .map_or_else(Array::new, |columns| Array::from(&columns))
            .concat(&Array::of1(&to_json(mapping).into()));
        let copy = Object::assign(&Object::new(), self.0.unchecked_ref());
        Self(Object::assign(&copy, object(&[("columns", &columns)]).unchecked_ref()).into())
    }

    fn new(name: &str, content: &JsValue) -> Self {
        Self(object(&[("name", &name.into()), ("content", content)]))
    }
}

pub(crate) enum Reading {
    Cluster,
    /// More pieces of a cluster that is already loaded.
    OnTopOf(Arc<Snapshot>),
    Workloads,
}

pub(crate) enum ReadEvent {
    /// In bytes.
    Progress {
        done: f64,
        total: f64,
    },
    Done(Box<Imported>),
    /// With the table column in doubt, if that is the cause.
    Failed(String, Option<ColumnQuestion>),
}

impl Host {
    pub(crate) fn read(&self, reading: Reading, sources: Vec<Source>, on_event: Callback<ReadEvent>) -> Task {
        let base = Array::new();
        if let Reading::OnTopOf(snapshot) = &reading {
            snapshot.parts().for_each(|part| _ = base.push(&encode(&part)));
        }
        let sources = sources.into_iter().map(|source| source.0).collect();
        let (mut snapshot, mut question) = (Ok(SnapshotBuilder::default()), None);
        Task::start(
            |listener| self.0.bridge.read(sources, matches!(reading, Reading::Workloads), base, listener),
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
                    on_event.emit(
                        assemble(snapshot, data)
                            .map_or_else(|message| ReadEvent::Failed(message, None), ReadEvent::Done),
                    );
                }
                "question" => question = data.as_string().and_then(|json| from_json(json.as_bytes()).ok()),
                _ => on_event.emit(ReadEvent::Failed(data.as_string().unwrap_or_default(), question.take())),
            },
        )
    }
}

fn assemble(snapshot: Result<SnapshotBuilder, String>, rest: JsValue) -> Result<Box<Imported>, String> {
    let (workloads, summary, warnings) = from_json(&Uint8Array::from(rest).to_vec())?;
    Ok(Box::new(Imported { snapshot: snapshot?.finish(), workloads, summary, warnings }))
}
