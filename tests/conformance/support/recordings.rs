//! The folders of recorded scheduler answers.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use nodefit_core::{Scenario, Snapshot};
use nodefit_import::{read_snapshot, read_workloads};
use serde::de::DeserializeOwned;

pub(crate) struct Recording {
    folder: PathBuf,
}

impl Recording {
    /// One recording, by its path under `tests/recordings`.
    pub(crate) fn at(path: &str) -> Self {
        Self { folder: repository().join("tests/recordings").join(path) }
    }

    pub(crate) fn has(&self, file: &str) -> bool {
        self.path(file).exists()
    }

    /// A file as it is stored, which may be compressed.
    pub(crate) fn bytes(&self, file: &str) -> Vec<u8> {
        std::fs::read(self.path(file)).unwrap()
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, file: &str) -> T {
        serde_json::from_slice(&self.bytes(file)).unwrap()
    }

    pub(crate) fn snapshot(&self, file: &str) -> Snapshot {
        read_snapshot(file, &self.bytes(file)).unwrap().snapshot
    }

    /// The recorded question, for one replica. A recording with no pods has none, so its nodes are empty.
    pub(crate) fn scenario(&self, file: &str, snapshot: &Snapshot) -> Scenario {
        let mut workloads = read_workloads(file, &self.bytes(file)).unwrap().workloads;
        workloads[0].replicas = 1;
        Scenario { workloads, empty: snapshot.pods().is_empty(), ..Scenario::default() }
    }

    fn path(&self, file: &str) -> PathBuf {
        let compressed = self.folder.join(format!("{file}.gz"));
        if compressed.exists() { compressed } else { self.folder.join(file) }
    }
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The Kubernetes recordings, and those in the folder that `NODEFIT_MORE_RECORDINGS` names.
pub(crate) fn kubernetes() -> Vec<Recording> {
    let mut recordings = in_folder(&repository().join("tests/recordings/kubernetes"));
    assert!(recordings.len() >= 127, "only {} recordings were found", recordings.len());
    recordings.extend(std::env::var_os("NODEFIT_MORE_RECORDINGS").iter().flat_map(|more| in_folder(more.as_ref())));
    recordings
}

/// Those of admission, volumes and devices, and those in the folder that `NODEFIT_MORE_GATE_RECORDINGS` names.
pub(crate) fn kubernetes_gates() -> Vec<Recording> {
    let mut recordings = in_folder(&repository().join("tests/recordings/kubernetes-gates"));
    assert!(recordings.len() >= 95, "only {} recordings were found", recordings.len());
    let more = std::env::var_os("NODEFIT_MORE_GATE_RECORDINGS");
    recordings.extend(more.iter().flat_map(|more| in_folder(more.as_ref())));
    recordings
}

/// The Nomad recordings, and those in the folder that `NODEFIT_MORE_NOMAD_RECORDINGS` names.
pub(crate) fn nomad() -> Vec<Recording> {
    let mut recordings = in_folder(&repository().join("tests/recordings/nomad"));
    assert!(recordings.len() >= 54, "only {} recordings were found", recordings.len());
    let more = std::env::var_os("NODEFIT_MORE_NOMAD_RECORDINGS");
    recordings.extend(more.iter().flat_map(|more| in_folder(more.as_ref())));
    recordings
}

pub(crate) fn in_folder(folder: &Path) -> Vec<Recording> {
    let mut folders: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.retain(|folder| folder.join("expected.json").exists());
    folders.sort();
    folders.into_iter().map(|folder| Recording { folder }).collect()
}

/// Tests every recording, then fails with the names of all that disagree.
pub(crate) fn test_each(recordings: &[Recording], mut test: impl FnMut(&Recording)) {
    assert!(!recordings.is_empty());
    let mut failed = Vec::new();
    for recording in recordings {
        if catch_unwind(AssertUnwindSafe(|| test(recording))).is_err() {
            eprintln!("in {}\n", recording.folder.display());
            failed.push(recording.folder.file_name().unwrap());
        }
    }
    assert!(failed.is_empty(), "{} of {} disagree: {failed:?}", failed.len(), recordings.len());
    println!("{} recordings agree", recordings.len());
}
