//! The scanner and parser against serde_json, on generated documents.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

use super::{JsonStream, State};
use crate::scan::{self, Skipped};
use crate::shape::Shape;
use crate::tree::{Kind, Value};

/// Texts rich in what the scanner must tell apart, and long enough to cross its blocks.
fn text() -> impl Strategy<Value = String> {
    let characters =
        prop::sample::select(vec!['"', '\\', '\\', '{', '}', '[', ']', '\n', ' ', 'a', 'é', '😀', '\u{1}']);
    prop::collection::vec(characters, 0..80).prop_map(String::from_iter)
}

fn document() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![Just(Json::Null), any::<bool>().prop_map(Json::from), any::<i64>().prop_map(Json::from)];
    prop_oneof![leaf, text().prop_map(Json::from)].prop_recursive(5, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Json::from),
            prop::collection::vec((text(), inner), 0..5).prop_map(Json::from_iter),
        ]
    })
}

fn print(json: &Json, is_pretty: bool) -> String {
    if is_pretty { format!("{json:#}") } else { json.to_string() }
}

fn with_scalars_as_text(json: &Json) -> Json {
    match json {
        Json::Array(items) => items.iter().map(with_scalars_as_text).collect(),
        Json::Object(map) => map.iter().map(|(key, value)| (key.clone(), with_scalars_as_text(value))).collect(),
        Json::Bool(_) | Json::Number(_) => json.to_string().into(),
        Json::Null | Json::String(_) => json.clone(),
    }
}

fn to_json(value: Value) -> Json {
    match value.kind() {
        Kind::Null => Json::Null,
        Kind::Scalar => value.text().into(),
        Kind::List => value.children().map(to_json).collect(),
        Kind::Map => value.children().map(|child| (child.key(), to_json(child))).collect(),
    }
}

/// The records of a text that arrives `step` bytes at a time, and the line it ends on.
fn read(text: &str, shape: &'static Shape, step: usize) -> (Vec<Json>, u32) {
    let (mut stream, mut records) = (JsonStream::new(shape), Vec::new());
    let (mut start, mut line) = (0, 1);
    for end in (step..text.len() + step).step_by(step) {
        let mut keep = |record: crate::format::Record| {
            records.push(to_json(record.value));
            Ok(())
        };
        let progress = stream.read(&text.as_bytes()[start..end.min(text.len())], line, &mut keep).unwrap();
        (start, line) = (start + progress.length, progress.line);
        assert_eq!(matches!(progress.state, State::Closed), end >= text.len());
    }
    (records, line)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn kept_values_are_those_of_serde_json(json in document(), is_pretty: bool, step in 1..300_usize) {
        let text = print(&json!([json]), is_pretty);
        let (records, line) = read(&text, &Shape::Any, step);
        prop_assert_eq!(records, [with_scalars_as_text(&json)]);
        prop_assert_eq!(line as usize, text.lines().count());
    }

    #[test]
    fn skipped_values_end_where_serde_json_ends_them(json in document(), is_pretty: bool, step in 1..300_usize) {
        let text = print(&json!([{"a": json, "kept": "yes", "z": [json]}]), is_pretty);
        let (records, line) = read(&text, &Shape::Only(&[("kept", Shape::Scalar)]), step);
        prop_assert_eq!(records, [json!({"kept": "yes"})]);
        prop_assert_eq!(line as usize, text.lines().count());
    }

    #[test]
    fn a_container_that_is_cut_is_never_closed(json in document(), cut: prop::sample::Index) {
        let text = print(&json!([json]), true);
        prop_assert_eq!(scan::container(&text.as_bytes()[..cut.index(text.len())], 100), Skipped::Unfinished);
    }
}

#[test]
fn escapes_carry_over_block_edges() {
    for padding in 50..70 {
        for backslashes in 0..6 {
            let text = json!([format!("{}{}\"]", "a".repeat(padding), "\\".repeat(backslashes))]).to_string();
            assert_eq!(scan::container(text.as_bytes(), 1), Skipped::Closed { length: text.len(), line_breaks: 0 });
        }
    }
}

#[test]
fn surrogate_pairs_join() {
    assert_eq!(read(r#"["\ud83d\ude00\u00e9\/"]"#, &Shape::Any, 5).0, [json!("😀é/")]);
}

#[test]
fn a_line_break_inside_a_skipped_string_is_found() {
    assert_eq!(scan::container(b"[\n\"a\nb\"]", 1), Skipped::OpenString { length: 4, line_breaks: 1 });
}

#[test]
fn every_byte_of_a_key_or_a_text_counts() {
    for length in 1..150 {
        let plain = vec![b'a'; length];
        assert!(scan::is_same_key(&plain, &plain) && !scan::is_same_key(&plain, &plain[1..]));
        assert_eq!(scan::ordinary_text(&plain), None);
        for at in 0..length {
            let mut marked = plain.clone();
            marked[at] = [b'\r', 0x1b, 0xc2][at % 3];
            assert!(!scan::is_same_key(&plain, &marked));
            assert_eq!(scan::ordinary_text(&marked), Some(at));
        }
    }
}
