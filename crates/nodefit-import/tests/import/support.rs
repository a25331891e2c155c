use std::io::{Read, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use nodefit_core::{Snapshot, Workload};
use nodefit_import::{ImportError, Imported, Importer, read_snapshot, read_workloads};
use serde_json::{Value, json};

pub(crate) fn repository(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "..", path].iter().collect()
}

pub(crate) fn sample(path: &str) -> Vec<u8> {
    std::fs::read(repository("tests/samples").join(path)).unwrap()
}

/// A gzipped file of a Kubernetes recording, such as `gpu/describe.txt`.
pub(crate) fn recorded(path: &str) -> String {
    let file = std::fs::File::open(repository(&format!("tests/recordings/kubernetes/{path}.gz"))).unwrap();
    let mut text = String::new();
    GzDecoder::new(file).read_to_string(&mut text).unwrap();
    text
}

pub(crate) fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[track_caller]
pub(crate) fn snapshot(bytes: impl AsRef<[u8]>) -> Snapshot {
    read_snapshot("paste", bytes.as_ref()).unwrap().snapshot
}

#[track_caller]
pub(crate) fn merged(pieces: &[&str]) -> Imported {
    let mut importer = Importer::for_snapshot();
    pieces.iter().for_each(|piece| importer.read("paste", piece.as_bytes()).unwrap());
    importer.finish().unwrap()
}

#[track_caller]
pub(crate) fn workloads(text: &str) -> Vec<Workload> {
    read_workloads("paste", text.as_bytes()).unwrap().workloads
}

#[track_caller]
pub(crate) fn snapshot_error(bytes: impl AsRef<[u8]>) -> String {
    read_snapshot("paste", bytes.as_ref()).map(|imported| imported.summary).unwrap_err().to_string()
}

#[track_caller]
pub(crate) fn workload_error(text: &str) -> String {
    read_workloads("paste", text.as_bytes()).map(|imported| imported.summary).unwrap_err().to_string()
}

pub(crate) fn in_chunks(bytes: &[u8], size: usize) -> Result<Imported, ImportError> {
    let mut importer = Importer::for_snapshot();
    importer.begin("paste")?;
    bytes.chunks(size).try_for_each(|chunk| importer.feed(chunk))?;
    importer.finish()
}

#[track_caller]
pub(crate) fn assert_contains(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{:?} lacks {part:?}", text.as_ref());
}

pub(crate) fn node(name: &str) -> Value {
    let allocatable = json!({"cpu": "4", "memory": "16Gi", "pods": "110"});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": {"allocatable": allocatable}})
}

pub(crate) fn pod(name: &str, cpu: &str) -> Value {
    let spec = json!({"nodeName": "n1", "containers": [{"name": "app", "resources": {"requests": {"cpu": cpu}}}]});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec, "status": {"phase": "Running"}})
}

/// A list as kubectl prints it, with `kind` after the items.
pub(crate) fn list(items: &[Value]) -> String {
    format!("{:#}\n", json!({"apiVersion": "v1", "items": items, "kind": "List", "metadata": {}}))
}

/// A recorded YAML list with its items repeated under new names, long enough to be read in several batches.
pub(crate) fn long_yaml(case: &str, copies: usize) -> (String, Vec<String>) {
    let text = recorded(&format!("{case}/snapshot.yaml"));
    let (start, end) = (text.find("\n- ").unwrap() + 1, text.find("\nkind: List").unwrap() + 1);
    let copies: Vec<_> =
        (0..copies).map(|copy| text[start..end].replace("\n    name: ", &format!("\n    name: c{copy}-"))).collect();
    let wrap = |items: &str| [&text[..start], items, &text[end..]].concat();
    (wrap(&copies.concat()), copies.iter().map(|items| wrap(items)).collect())
}
