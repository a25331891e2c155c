//! The user's work, to and from a stored document.

use std::rc::Rc;
use std::sync::Arc;

use nodefit_core::{Document, Scenario, Snapshot};

use super::{Host, Incoming};

#[derive(Clone, Default)]
pub(super) struct Work {
    pub snapshot: Arc<Snapshot>,
    pub scenario: Rc<Scenario>,
}

impl Work {
    pub(super) fn document(&self, with_cluster: bool) -> String {
        to_json(&Document::new((*self.scenario).clone(), with_cluster.then(|| self.snapshot.to_part())))
    }

    pub(super) fn report(&self) -> Option<String> {
        None // AWAITS-PLANNER
    }
}

impl Host {
    /// Opens a stored document, with the cluster of another if one is given. Says whether a cluster came.
    pub(super) fn open(&self, json: &str, cluster_json: Option<&str>) -> Result<bool, String> {
        let document: Document = from_json(json.trim_start_matches('\u{feff}').as_bytes())?;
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

// Every caller goes through these two, because each further reader or writer type would compile the model's serde
// code again.

pub(super) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the model's maps have text keys")
}

pub(super) fn from_json<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    serde_json::from_slice(json).map_err(|error| error.to_string())
}
