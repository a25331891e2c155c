//! The user's work, to and from a stored document.

use std::rc::Rc;
use std::sync::Arc;

use nodefit_core::{Document, Planner, Scenario, Snapshot};
use nodefit_import::document_as_json;

use super::json::to_js_json;
use super::{Host, Incoming, from_json, to_json};

#[derive(Clone, Default)]
pub(super) struct Work {
    pub snapshot: Arc<Snapshot>,
    pub scenario: Rc<Scenario>,
}

impl Work {
    pub(super) fn document(&self, with_cluster: bool) -> String {
        to_json(&Document::new((*self.scenario).clone(), with_cluster.then(|| self.snapshot.to_part())))
    }

    pub(super) fn document_with_cluster(&self) -> js_sys::JsString {
        to_js_json(&Document::new((*self.scenario).clone(), Some(self.snapshot.to_part())))
    }

    /// There is none while a cluster is awaited, or when the scenario cannot be put to it.
    pub(super) fn report(&self) -> Option<String> {
        self.snapshot.nodes().first()?;
        Planner::new(self.snapshot.clone()).report(&self.scenario).ok().map(|report| to_json(&report))
    }
}

impl Host {
    /// Opens a stored document, with the cluster of another if one is given. Says whether a cluster came.
    pub(super) fn open(&self, json: &str, cluster_json: Option<&str>) -> Result<bool, String> {
        let document = read_document(json.trim_start_matches('\u{feff}'))?;
        let part = match cluster_json {
            Some(json) => from_json::<Document>(json.as_bytes())?.cluster,
            None => document.cluster,
        };
        let cluster = part.map(Snapshot::from_part).transpose().map_err(|error| error.to_string())?;
        let has_cluster = cluster.is_some();
        self.send(Incoming::Work { scenario: Box::new(document.scenario), cluster: cluster.map(Box::new) });
        Ok(has_cluster)
    }
}

/// The page writes JSON, but an author may write a scenario in YAML.
fn read_document(text: &str) -> Result<Document, String> {
    if text.trim_start().starts_with('{') {
        return from_json(text.as_bytes());
    }
    from_json(document_as_json(text.as_bytes()).map_err(|error| error.to_string())?.as_bytes())
}
